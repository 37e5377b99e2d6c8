//! The font of a line of text, and where CSS would put its box.

use super::{
    Canvas,
    blend::{mix, share},
};
use crate::{
    evidence::{Block, Color, Family, Mark, Rect},
    segment::sample::{colors_in, rows},
    structure::scene::{font_size, is_wide},
};

/// The middle of a line box is this many ems above the baseline: half of ascent less descent, in common fonts.
const MIDDLE_ABOVE_BASELINE: f32 = 0.35;
/// The middle of a Han character is this many ems above it.
const HAN_ABOVE_BASELINE: f32 = 0.37;
/// The room beside a letter's ink, in ems: beside a stem, a curve, and a slant or an arm.
const BEARINGS: [f32; 3] = [0.08, 0.05, 0.015];
/// A column belongs to the text from this share of full ink.
const LEAST_INK: f32 = 0.2;
/// The full colour shows when this many pixels have it, and this share of the inked ones.
const SOLID: (usize, f32) = (4, 0.04);
/// The strongest pixel is the text's colour if it is this near to the colour that was read for the block.
const NEAR_READ_COLOR: u8 = 48;

/// The em, in pixels.
pub(crate) fn size(block: &Block) -> f32 {
    block.font_size.map_or_else(|| font_size(block), |size| size as f32).max(1.0)
}

/// CSS's number.
pub(crate) fn weight(block: &Block) -> u16 {
    block.font_weight.unwrap_or(if block.marks.contains(&Mark::Bold) { 700 } else { 400 })
}

pub(super) fn family(block: &Block) -> Family {
    match (block.monospaced, block.serif) {
        (true, _) => Family::Monospace,
        (_, true) => Family::Serif,
        _ => Family::SansSerif,
    }
}

/// What the pixels of a block show. Lengths are the image's pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lettering {
    /// Where the pen starts and ends, which is a little outside the ink.
    pub left: f32,
    pub right: f32,
    /// The y of the middle of its line box.
    pub middle: f32,
    pub color: Color,
    /// Whether some strokes are thick enough to show that colour in full.
    pub is_solid: bool,
    /// The area of its ink.
    pub ink: f32,
}

fn bearing(character: Option<char>, stems: &str, slants: &str) -> f32 {
    match character {
        Some(c) if stems.contains(c) => BEARINGS[0],
        Some(c) if slants.contains(c) => BEARINGS[2],
        _ => BEARINGS[1],
    }
}

/// The text's colour, and whether it is solid. Subpixel smoothing fills each channel in other pixels.
fn full_color(canvas: Canvas, block: &Block) -> (Color, bool) {
    let (ground, read) = (block.background, block.color);
    let inked = || colors_in(canvas.pixels, block.rect).filter(|&color| color != ground);
    let further = |best: Color, color: Color| {
        let pick =
            |i: usize| if read.0[i] < ground.0[i] { best.0[i].min(color.0[i]) } else { best.0[i].max(color.0[i]) };
        Color(std::array::from_fn(pick))
    };
    let strongest = inked().fold(ground, further);
    if canvas.is_lossy || strongest.difference(read) > NEAR_READ_COLOR {
        return (read, false);
    }
    let solid = inked().filter(|&color| color == strongest).count();
    (strongest, solid >= SOLID.0 && solid as f32 >= SOLID.1 * inked().count() as f32)
}

impl Lettering {
    pub fn of(canvas: Canvas, block: &Block) -> Self {
        let (rect, em) = (block.rect.intersection(canvas.bounds()), size(block));
        let (color, is_solid) = full_color(canvas, block);
        let (mut by_row, mut by_column) = (Vec::new(), vec![0f32; rect.width as usize]);
        for row in rows(canvas.pixels, rect) {
            let inks = row.iter().map(|&pixel| share(Color(pixel), block.background, color).clamp(0.0, 1.0));
            by_row.push(inks.zip(&mut by_column).map(|(ink, most)| (*most = most.max(ink), ink).1).sum::<f32>());
        }
        let is_inked = |&ink: &f32| ink >= LEAST_INK;
        let first = by_column.iter().position(is_inked).map_or(0.0, |x| x as f32 + 1.0 - by_column[x]);
        let last = by_column.iter().rposition(is_inked).map_or(rect.width as f32, |x| x as f32 + by_column[x]);
        // Most letters end at the baseline, so the ink falls off most there.
        let fall = |&y: &usize| by_row[y] - by_row.get(y + 1).unwrap_or(&0.0);
        let last_row = (by_row.len() / 2..by_row.len()).max_by(|a, b| fall(a).total_cmp(&fall(b)));
        let baseline = match block.text.chars().any(is_wide) {
            true => rect.height as f32 / 2.0 + HAN_ABOVE_BASELINE * em,
            false => last_row.map_or(0.0, |y| y as f32 + 1.0),
        };
        let before = bearing(block.text.chars().next(), "BDEFHIKLMNPRUbhiklmnpru1", "AJTVWXYfjtvwxy");
        let after = bearing(block.text.chars().next_back(), "HIMNUdhilmnqu1.,:!", "AKTVWXYfkrtvwxy");
        Self {
            left: rect.x as f32 + first - before * em,
            right: rect.x as f32 + last + after * em,
            middle: rect.y as f32 + baseline - MIDDLE_ABOVE_BASELINE * em,
            color,
            is_solid,
            ink: by_row.iter().sum(),
        }
    }

    /// Its box at this line height.
    pub fn line_box(&self, height: f32) -> Rect {
        let (left, top) = (self.left.round() as i32, (self.middle - height / 2.0).round() as i32);
        Rect::new(left, top, (self.right.round() as i32 - left).max(1), (height.round() as i32).max(1))
    }

    /// Thin strokes fall short of their colour. If one of `solid` lies just beyond theirs, takes that.
    pub(super) fn borrow_color(&mut self, ground: Color, solid: &[Color]) {
        /// The least share of its colour that thin text shows, and how far off that line it may be, in levels.
        const THIN: (f32, u8) = (0.8, 3);
        let shown = |&full: &Color| {
            let part = share(self.color, ground, full);
            let is_on_the_way =
                (THIN.0..=1.0).contains(&part) && mix(ground, full, part).difference(self.color) <= THIN.1;
            is_on_the_way.then_some((part, full))
        };
        if let Some((_, full)) = solid.iter().filter_map(shown).max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.color = full;
        }
    }
}
