//! Tells strokes from the fills behind them.

use image::RgbImage;

use crate::structure::plane::{Pixel, Plane};
use crate::{
    evidence::{Block, Color, Rect},
    geometry::median,
    segment::sample::{background_of, colors_in, rows, usual_color},
    structure::scene::font_size,
};

/// Anything wider than twice this, in ems, is a fill.
const STROKE_RADIUS: f32 = 0.36;
/// Weaker strokes, of 255, are graph paper, shadows and JPEG noise.
pub(super) const INK: u8 = 44;
/// The outline of a pale box may be as weak as this.
const PALE_INK: u8 = 18;
/// Paper is ruled when more than this share of it is pale ink.
const RULED_PAPER: f32 = 0.05;

/// The part of an image that holds a diagram.
pub(super) struct Drawing<'a> {
    pub pixels: &'a RgbImage,
    pub area: Rect,
    /// The size of its text, in pixels.
    pub em: f32,
    pub paper: Color,
    /// Whether strokes are light on dark.
    pub is_dark: bool,
    /// How far each pixel stands out from the fill around it, away from the paper's brightness.
    pub strength: Plane<u8>,
    /// The least strength that is not the paper's own pattern.
    faintest: u8,
}

/// Whether text is light on a dark fill on light paper, or the reverse. Its letters are not ink.
pub(super) fn is_reversed(pixels: &RgbImage, text: Rect, paper_is_dark: bool) -> bool {
    let fill = i64::from(background_of(pixels, text).luma());
    let offset: i64 = colors_in(pixels, text).map(|color| i64::from(color.luma()) - fill).sum();
    (offset > 0) != paper_is_dark
}

impl<'a> Drawing<'a> {
    /// `None` when the area holds no words.
    pub fn new(pixels: &'a RgbImage, blocks: &[Block], area: Rect) -> Option<Self> {
        /// The area that is asked about may be this many ems too small.
        const MARGIN: f32 = 2.5;
        let is_word = |block: &&Block| block.text.chars().filter(|c| c.is_alphanumeric()).count() >= 2;
        let inside = || blocks.iter().filter(|block| block.rect.intersects(area));
        let em = median(inside().filter(is_word).map(font_size)).or_else(|| median(inside().map(font_size)))?.max(8.0);
        let margin = (MARGIN * em) as i32;
        let area = area.grown(margin, margin).intersection(Rect::of_size(pixels.dimensions()));
        let is_dark = usual_color(pixels, area).luma() < 110;
        let depth = |&[r, g, b]: &[u8; 3]| if is_dark { r.max(g).max(b) } else { 255 - r.min(g).min(b) };
        let mut values = Vec::with_capacity(area.area() as usize);
        rows(pixels, area).for_each(|row| values.extend(row.iter().map(depth)));
        // The top-hat transform: what an opening takes away.
        let mut strength = Plane { bounds: area, values };
        // Reversed letters would cut their fill into pieces as thin as strokes.
        for text in inside().map(|block| block.rect).filter(|&text| is_reversed(pixels, text, is_dark)) {
            strength.fill(text.grown(2, 2), depth(&background_of(pixels, text).0));
        }
        let fills = strength.clone().opened((STROKE_RADIUS * em).round() as i32);
        strength.values.iter_mut().zip(fills.values).for_each(|(depth, fill)| *depth -= fill);
        let pale = strength.values.iter().filter(|strength| (PALE_INK..INK).contains(strength)).count();
        let faintest = if pale as f32 > RULED_PAPER * strength.values.len() as f32 { INK } else { PALE_INK };
        let paper = background_of(pixels, area.grown(-4, -2));
        (!area.is_empty()).then_some(Self { pixels, area, em, paper, is_dark, strength, faintest })
    }

    /// This many text heights, in pixels.
    pub fn ems(&self, count: f32) -> i32 {
        (count * self.em).round() as i32
    }

    pub fn ink(&self) -> Plane<bool> {
        self.strength.map(|strength| strength >= INK)
    }

    /// All ink, however pale.
    pub fn marks(&self) -> Plane<bool> {
        self.strength.map(|strength| strength >= self.faintest)
    }

    /// Whether there is ink here, however pale.
    pub fn is_marked(&self, pixel: Pixel) -> bool {
        self.strength.get(pixel) >= self.faintest
    }

    /// The share of a level strip's columns that hold a mark; of an upright strip's, the rows.
    pub fn coverage(&self, strip: Rect) -> f32 {
        let is_level = strip.width >= strip.height;
        let level = if is_level { strip } else { strip.transposed() };
        let has_mark =
            |&x: &i32| (level.y..level.bottom()).any(|y| self.is_marked(if is_level { (x, y) } else { (y, x) }));
        (level.x..level.right()).filter(has_mark).count() as f32 / level.width.max(1) as f32
    }
}
