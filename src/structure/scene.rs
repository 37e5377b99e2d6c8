//! The measurements that every finder reads.

use image::RgbImage;

use crate::{
    evidence::{Block, Rect},
    geometry::{Grid, median},
    scan::Scan,
    screen::{Sight, Trait},
    segment::Segments,
};

/// The font size, in pixels, that is assumed in an image without text.
const DEFAULT_EM: f32 = 14.0;
/// No block counts for more characters than this towards the usual font size.
const LONG_BLOCK: usize = 40;
/// The height of a line's ink in ems: with both ascenders and descenders, with one of them, and with neither.
const INK_HEIGHTS: [f32; 3] = [0.95, 0.76, 0.56];
/// A line or shape that lies this much inside text is one of its strokes.
const STROKE_SHARE: f32 = 0.8;

pub(crate) struct Scene<'a> {
    pub pixels: &'a RgbImage,
    pub segments: &'a Segments,
    /// Without the strokes of text.
    pub scan: Scan,
    pub sight: Sight,
    pub bounds: Rect,
    /// The font size of most of the text, in pixels. Tolerances are multiples of it.
    pub em: f32,
}

impl<'a> Scene<'a> {
    pub fn new(pixels: &'a RgbImage, segments: &'a Segments, mut scan: Scan, sight: Sight, blocks: &[Block]) -> Self {
        let text = Grid::new(blocks.iter().map(|block| block.rect.grown(2, 2)));
        let in_text = |rect: Rect| text.rects_touching(rect).any(|block| rect.share_inside(block) > STROKE_SHARE);
        scan.lines.retain(|line| !in_text(line.rect));
        scan.shapes.retain(|shape| !in_text(shape.rect));
        scan.panels.retain(|panel| !text.rects_touching(panel.rect).any(|block| block.contains(panel.rect)));
        Self { pixels, segments, scan, sight, bounds: Rect::of_size(pixels.dimensions()), em: body_em(blocks) }
    }

    /// This many body text heights, in pixels.
    pub fn ems(&self, count: f32) -> i32 {
        (count * self.em).round() as i32
    }

    /// The screen model's mean probability of a trait over a box.
    pub fn chance(&self, of: Trait, rect: Rect) -> f32 {
        self.sight.cells.chance(of, rect)
    }

    /// Whether the screen model finds a trait likelier than not over a box.
    pub fn sees(&self, of: Trait, rect: Rect) -> bool {
        self.chance(of, rect) > 0.5
    }

    /// The boxes of tags and badges.
    pub fn tags(&self) -> impl Iterator<Item = Rect> {
        self.sight.elements.iter().filter(|element| element.kind.is_none()).map(|element| element.rect)
    }

    /// Where the screen model sees a trait: areas of at least `least` ems each way, joined over gaps of `reach` ems.
    pub fn areas(&self, of: Trait, least: f32, reach: f32) -> Vec<Rect> {
        let areas = self.sight.cells.areas(of, 0.5, self.ems(least), self.ems(reach));
        areas.into_iter().map(|area| area.intersection(self.bounds)).collect()
    }
}

pub(crate) fn is_wide(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | '\u{FF00}'..='\u{FF60}')
}

/// A block's font size in pixels, from the height of its ink and which letters it has.
pub(crate) fn font_size(block: &Block) -> f32 {
    let has = |test: &dyn Fn(char) -> bool| block.text.chars().any(test);
    let tall = has(&|c| c.is_uppercase() || c.is_numeric() || "bdfhiklt([{}])|/\\!?#$%&@'\"".contains(c));
    let deep = has(&|c| "gjpqy([{}])|_@".contains(c));
    let missing = if has(&is_wide) { 0 } else { usize::from(!tall) + usize::from(!deep) };
    let height = match block.rotation {
        Some(_) => block.rect.width.min(block.rect.height),
        // A character such as 一 is a full em wide, and only a stroke high.
        None if block.text.chars().all(is_wide) => {
            block.rect.height.max(block.rect.width / block.text.chars().count().max(1) as i32 * 9 / 10)
        }
        None => block.rect.height,
    };
    height as f32 / INK_HEIGHTS[missing]
}

/// The font size of the middle character, with blocks ordered by size.
pub(super) fn usual_font_size<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Option<f32> {
    // A row of dashes or dots is no measure of its font.
    let level =
        blocks.into_iter().filter(|block| block.rotation.is_none() && block.text.contains(char::is_alphanumeric));
    median(level.flat_map(|block| std::iter::repeat_n(font_size(block), block.glyphs.len().min(LONG_BLOCK))))
}

/// The font size of the body text, in pixels.
pub(crate) fn body_em(blocks: &[Block]) -> f32 {
    usual_font_size(blocks).unwrap_or(DEFAULT_EM)
}
