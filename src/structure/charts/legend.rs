//! Legends: labels with a key of colour just before them.

use super::{
    page::{Label, Page, distance},
    paint::{SAME_FILL, Tint},
};
use crate::{
    evidence::{Color, Rect},
    segment::sample::median_color,
};

/// A legend lies within this many ems of its plot; sideways labels may come between.
const REACH: f32 = 18.0;
/// In ems.
const LONGEST_KEY: f32 = 4.0;
/// A key ends within this many ems of its name.
const KEY_GAP: f32 = 1.8;
/// A stroke in a key differs from the paper by more than this, in any channel.
const FAINTEST_KEY: u8 = 30;
/// In degrees.
const SAME_TINT: f32 = 14.0;

/// The box and colour of the swatch or stroke before a label.
fn key(page: &Page, label: &Label) -> Option<(Rect, Color)> {
    let (em, y) = (label.em, label.rect.center().1);
    let half = (0.3 * em).ceil() as i32;
    let strength = |color: &Color| color.difference(label.background);
    // A swatch is sampled in its middle, clear of any outline, and a stroke wherever it is.
    let ink = |x: i32| {
        let column = |reach: i32| (y - reach..=y + reach).map(move |y| page.color((x, y)));
        let is_solid = column(2).all(|color| strength(&color) > SAME_FILL);
        if is_solid {
            Some(page.color((x, y)))
        } else {
            column(half).max_by_key(strength).filter(|c| strength(c) > FAINTEST_KEY)
        }
    };
    let end = (label.rect.x - (KEY_GAP * em) as i32..label.rect.x - 1).rfind(|&x| ink(x).is_some())? + 1;
    let (mut start, mut colors) = (end, Vec::new());
    for x in (end - (LONGEST_KEY * em) as i32 - half - 2..end).rev() {
        if start - x > half + 1 {
            let rect = Rect::from_edges(start, y - half, end, y + half + 1);
            let is_text =
                page.text_in(rect).any(|text| 2 * text.overlap_x(rect) > rect.width && text.width > 2 * rect.width);
            return (colors.len() as f32 >= 0.3 * em && !is_text).then(|| (rect, median_color(colors)));
        }
        if let Some(color) = ink(x).filter(|_| colors.len() < 4 || page.text_in(Rect::new(x, y, 1, 1)).next().is_none())
        {
            start = x;
            colors.push(color);
        }
    }
    None
}

/// For each colour, the label that names it. `thin` marks match by tint; a key is never `on_a_mark`.
pub(super) fn labels(
    page: &Page,
    plot: Rect,
    em: f32,
    palette: &[Color],
    thin: bool,
    on_a_mark: impl Fn(Rect) -> bool,
) -> Vec<Option<usize>> {
    // One colour needs no legend, and a link or icon further off may share it.
    let reach = (em * if palette.len() > 1 { REACH } else { REACH / 2.0 }) as i32;
    let area = plot.grown(reach, reach).intersection(page.card_around(plot.grown(1, 1)));
    let mut matches: Vec<(f32, usize, usize)> = Vec::new();
    for (index, label) in page.free_in(area).filter(|(_, label)| label.rotation == 0 && label.em < 2.0 * em) {
        let Some((rect, key)) = key(page, label).filter(|&(rect, _)| !on_a_mark(rect)) else { continue };
        let misfit = |&color: &Color| {
            let difference = f32::from(key.difference(color)) / f32::from(2 * SAME_FILL);
            let angle = Tint::of(key, label.background).angle_to(Tint::of(color, label.background)) / SAME_TINT;
            if thin { angle + difference / 8.0 } else { difference }
        };
        let best = palette.iter().map(misfit).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((at, misfit)) = best.filter(|&(_, misfit)| misfit <= 1.0) {
            matches.push((misfit + distance(rect, plot) / reach as f32, index, at));
        }
    }
    matches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut labels = vec![None; palette.len()];
    for (_, index, at) in matches {
        if labels[at].is_none() && !labels.contains(&Some(index)) {
            labels[at] = Some(index);
        }
    }
    labels
}

/// Takes a legend's labels, and returns their text.
pub(super) fn take(page: &mut Page, labels: &[Option<usize>]) -> Vec<Option<String>> {
    page.take(labels.iter().flatten().copied());
    labels.iter().map(|label| label.map(|index| page.labels[index].text.clone())).collect()
}

/// Whether a key is a solid swatch rather than a stroke.
pub(super) fn is_swatch(page: &Page, key: Rect) -> bool {
    let (x, y) = key.center();
    [-2, 2].iter().all(|dy| page.color((x, y + dy)).difference(page.color((x, y))) <= 2 * SAME_FILL)
        && page.color((x, y)).difference(page.color((key.right() + 1, y))) > SAME_FILL
}
