//! Telling marks from the paper behind them, and one colour of mark from another.

use std::ops::Range;

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    segment::sample::{color_at, median_color, spread},
};

/// Colours within this, in every channel, are one fill, JPEG noise included.
pub(super) const SAME_FILL: u8 = 22;
/// A larger step in brightness ends a run. Hue may change faster, since JPEG smears it over narrow marks.
const STEP: u8 = 12;

/// A fill that differs from the page by more than this is a mark; up to it, it may be the plot's shading.
pub(super) const STRONG_FILL: u8 = 45;
/// Colours within this of the paper are paper.
const NEAR_PAPER: u8 = 18;
/// Colours within this are the same flat one.
pub(super) const FLAT: u8 = 6;

pub(super) fn is_grey(color: Color) -> bool {
    color.chroma() < 24
}

/// The background of the page and that of the plot, which may be shaded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paper {
    pub page: Color,
    pub plot: Color,
}

impl Paper {
    pub fn of(pixels: &RgbImage, page: Color, area: Rect) -> Self {
        let row = |y| spread(area.x, area.right()).map(move |x| color_at(pixels, x, y));
        let samples: Vec<Color> = spread(area.y, area.bottom()).flat_map(row).collect();
        let count = |color: Color| samples.iter().filter(|other| other.difference(color) <= FLAT).count();
        let pale = median_color(
            samples.iter().copied().filter(|color| (FLAT + 1..=STRONG_FILL).contains(&color.difference(page))),
        );
        let usual = median_color(samples.iter().copied());
        // Pale bars leave the page showing between them, and a shaded plot does not.
        let is_shade = count(pale) > (2 * count(page)).max(samples.len() / 10) && pale.difference(page) <= STRONG_FILL;
        // An area may fill most of a plot, but shading is never vivid.
        let plot =
            if is_shade { pale } else { Some(usual).filter(|&c| 4 * count(c) > 3 * samples.len()).unwrap_or(page) };
        let plot = if plot.chroma() > page.chroma().saturating_add(SAME_FILL + 8) { page } else { plot };
        Self { page, plot }
    }

    pub fn shows(self, color: Color) -> bool {
        color.difference(self.page).min(color.difference(self.plot)) <= NEAR_PAPER
    }
}

/// The way in which a colour departs from the paper. A thin, blurred stroke keeps it, though it loses strength.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tint([f32; 3]);

impl Tint {
    pub fn of(color: Color, paper: Color) -> Self {
        let offset: [f32; 3] = std::array::from_fn(|i| f32::from(color.0[i]) - f32::from(paper.0[i]));
        let length = offset.iter().map(|channel| channel * channel).sum::<f32>().sqrt().max(1.0);
        Self(offset.map(|channel| channel / length))
    }

    /// Nearly the angle between the two, in degrees.
    pub fn angle_to(self, other: Self) -> f32 {
        (0..3).map(|i| (self.0[i] - other.0[i]).powi(2)).sum::<f32>().sqrt().to_degrees()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stretch {
    pub span: Range<i32>,
    pub color: Color,
}

/// The stretches of steady colour that are at least `shortest` long. Edges, outlines and noise fall between them.
pub(super) fn runs(colors: &[Color], shortest: usize) -> Vec<Stretch> {
    let (mut runs, mut end) = (Vec::<Stretch>::new(), 0);
    for steady in colors.chunk_by(|a, b| a.luma().abs_diff(b.luma()) <= STEP && a.difference(*b) <= 3 * STEP) {
        let span = end..end + steady.len() as i32;
        end = span.end;
        if steady.len() < shortest {
            continue;
        }
        let color = median_color(steady.iter().copied());
        let only_noise = |last: &Stretch| {
            let between = &colors[last.span.end as usize..span.start as usize];
            last.color.difference(color) <= SAME_FILL && between.iter().all(|c| c.difference(color) <= 2 * SAME_FILL)
        };
        match runs.last_mut() {
            Some(last) if only_noise(last) => {
                last.color = if span.len() > last.span.len() { color } else { last.color };
                last.span.end = span.end;
            }
            _ => runs.push(Stretch { span, color }),
        }
    }
    runs
}

/// The index of `color` in `palette`, which gains it if it is new.
pub(super) fn index_in(palette: &mut Vec<Color>, color: Color, tolerance: u8) -> usize {
    let nearest = (0..palette.len()).min_by_key(|&index| palette[index].difference(color));
    nearest.filter(|&index| palette[index].difference(color) <= tolerance).unwrap_or_else(|| {
        palette.push(color);
        palette.len() - 1
    })
}
