//! A scan or photograph whose rows run uphill or down is made level before it is read.

use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp_into};

use crate::{
    Evidence,
    evidence::Rect,
    geometry::median,
    segment::{Segments, sample::usual_color},
};

/// Angles are tried in steps of `STEP`, up to `MOST_STEPS` of them each way.
const STEP: f32 = 0.2;
const MOST_STEPS: i32 = 50;
/// The heights of letters, in pixels; how many it takes to show rows; and how many are enough.
const LETTER_HEIGHTS: std::ops::RangeInclusive<i32> = 5..=120;
const FEWEST_LETTERS: usize = 24;
const MOST_LETTERS: usize = 1500;
/// Letters lie in rows when they gather this many times more closely than at other angles, and than when level.
const CLEAR_ROWS: f32 = 1.4;
/// A row that drifts by less than this across the page, in heights of a letter, is as good as level.
const LEAST_DRIFT: f32 = 0.8;
/// A level edge inside the picture that is this long, as a share of its width, shows that it is not tilted.
const LEVEL_EDGE: f32 = 0.4;

/// How strongly the letters gather in rows of `thickness` pixels at this angle.
fn gathering(letters: &[Rect], degrees: f32, thickness: f32, bounds: Rect) -> f32 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut rows = vec![0.0f32; ((bounds.height + 2 * bounds.width) as f32 / thickness) as usize + 2];
    for letter in letters {
        let (x, y) = (letter.x as f32 + letter.width as f32 / 2.0, letter.y as f32 + letter.height as f32 / 2.0);
        let row = (x * sin + y * cos + bounds.width as f32) / thickness;
        rows[row as usize] += 1.0 - row.fract();
        rows[row as usize + 1] += row.fract();
    }
    rows.windows(2).map(|pair| (pair[0] + pair[1]).powi(2)).sum()
}

/// How a picture is tilted.
pub(crate) struct Skew {
    /// Anticlockwise.
    degrees: f32,
    bounds: Rect,
}

impl Skew {
    /// `None` for a picture that is level, or has no rows to tell by.
    pub fn of(segments: &Segments) -> Option<Self> {
        let bounds = segments.mask.bounds;
        let inner = bounds.grown(0, -bounds.height / 20);
        let is_level = |edge: &Rect| edge.width as f32 > LEVEL_EDGE * bounds.width as f32 && inner.contains(*edge);
        if segments.boundaries.iter().any(is_level) {
            return None;
        }
        let all = segments.blobs.iter().map(|blob| blob.rect).filter(|rect| LETTER_HEIGHTS.contains(&rect.height));
        let letters: Vec<Rect> = all.take(MOST_LETTERS).collect();
        let height =
            median(letters.iter().map(|letter| letter.height)).filter(|_| letters.len() >= FEWEST_LETTERS)? as f32;
        let span = Rect::around(letters.iter().copied())?;
        let letters: Vec<Rect> = letters.iter().map(|it| Rect { x: it.x - span.x, y: it.y - span.y, ..*it }).collect();
        let score = |degrees: f32| gathering(&letters, degrees, height / 4.0, span);
        let scores: Vec<(f32, f32)> =
            (-MOST_STEPS..=MOST_STEPS).map(|at| at as f32 * STEP).map(|at| (at, score(at))).collect();
        let (degrees, best) = scores.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_clear = best > CLEAR_ROWS * median(scores.iter().map(|score| score.1))?.max(score(0.0));
        let drift = degrees.to_radians().abs() * span.width as f32;
        (is_clear && drift > LEAST_DRIFT * height).then_some(Self { degrees, bounds })
    }

    fn levelled_size(&self) -> (u32, u32) {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let side = |a: i32, b: i32| (a as f32 * cos + b as f32 * sin.abs()).ceil() as u32;
        (side(self.bounds.width, self.bounds.height), side(self.bounds.height, self.bounds.width))
    }

    /// From the picture's pixels to the levelled one's.
    fn projection(&self) -> Projection {
        let (width, height) = self.levelled_size();
        Projection::translate((1 - self.bounds.width) as f32 / 2.0, (1 - self.bounds.height) as f32 / 2.0)
            .and_then(Projection::rotate(self.degrees.to_radians()))
            .and_then(Projection::translate((width as f32 - 1.0) / 2.0, (height as f32 - 1.0) / 2.0))
    }

    pub fn levelled(&self, pixels: &RgbImage) -> RgbImage {
        let ((width, height), paper) = (self.levelled_size(), Rgb(usual_color(pixels, self.bounds).0));
        let mut level = RgbImage::new(width, height);
        warp_into(pixels, self.projection(), Interpolation::Bicubic, Border::Constant(paper), &mut level);
        level
    }

    /// The box in the picture round a box of the levelled one.
    fn restored(&self, rect: Rect) -> Rect {
        let (back, right, bottom) = (self.projection().invert(), rect.right() - 1, rect.bottom() - 1);
        let corner = |(x, y): (i32, i32)| {
            let (x, y) = back * (x as f32, y as f32);
            let inside = |at: f32, side: i32| (at.round() as i32).clamp(0, side - 1);
            Rect::new(inside(x, self.bounds.width), inside(y, self.bounds.height), 1, 1)
        };
        Rect::around([(rect.x, rect.y), (right, rect.y), (rect.x, bottom), (right, bottom)].map(corner)).unwrap_or(rect)
    }

    /// Moves evidence of the levelled picture to its places in the real one.
    pub fn restore(&self, evidence: &mut Evidence) {
        let restore = |rect: &mut Rect| *rect = self.restored(*rect);
        let point = |x: i32, y: i32| self.restored(Rect::new(x, y, 1, 1));
        for glyph in evidence.ocr.blocks.iter_mut().flat_map(|block| &mut block.glyphs) {
            restore(&mut glyph.rect);
            glyph.center_x = glyph.rect.center().0 as f32;
        }
        for code in &mut evidence.code {
            code.lines.iter_mut().for_each(|line| line.y = point(code.rect.center().0, line.y).y);
        }
        for diagram in &mut evidence.diagrams {
            diagram.nodes.iter_mut().for_each(|node| restore(&mut node.rect));
            diagram.loose_ends.iter_mut().for_each(|end| (end.x, end.y) = point(end.x, end.y).center());
        }
        macro_rules! restore_each {
            ($($list:expr),*) => { $($list.iter_mut().for_each(|item| restore(&mut item.rect));)* };
        }
        let Evidence { ocr, layout, code, tables, controls, icons, charts, diagrams, .. } = evidence;
        restore_each!(
            ocr.blocks,
            layout.lines,
            layout.regions,
            layout.shapes,
            code,
            tables,
            controls,
            icons,
            charts,
            diagrams
        );
        restore_each!(evidence.barcodes, evidence.pictures, evidence.annotations, evidence.unread, evidence.faults);
        evidence.masks.iter_mut().chain(&mut evidence.layout.boxes).for_each(restore);
        let way = if self.degrees > 0.0 { "anticlockwise" } else { "clockwise" };
        evidence
            .warnings
            .push(format!("The page is tilted {:.1}° {way}, and was made level to be read.", self.degrees.abs()));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{segment::segment, testing::painted};

    /// Rows of blots, and the box of the first.
    fn page(degrees: f32) -> (RgbImage, Rect) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let blot = |at: i32| {
            let (x, y) = ((at % 20 * 19 - 190) as f32, (at / 20 * 31 - 50) as f32);
            (Rect::new((220.0 + x * cos + y * sin) as i32, (110.0 + y * cos - x * sin) as i32, 7, 10), [0; 3])
        };
        (painted(440, 220, &(0..80).map(blot).collect::<Vec<_>>()), blot(0).0)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, ..crate::testing::seeded() })]
        #[test]
        fn a_tilt_is_measured_undone_and_restored(degrees in prop_oneof![-9.0f32..-2.0, 2.0f32..9.0]) {
            let (pixels, first) = page(degrees);
            let skew = Skew::of(&segment(&pixels)).unwrap();
            prop_assert!((skew.degrees - degrees).abs() <= 1.5 * STEP);
            let level = segment(&skew.levelled(&pixels));
            prop_assert!(Skew::of(&level).is_none());
            prop_assert!(level.blobs.iter().any(|blob| skew.restored(blob.rect).iou(first) > 0.4));
        }
    }
}
