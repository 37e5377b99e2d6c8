//! What every step of structure looks at, and the measures that they share.

use std::ops::Range;

use image::RgbImage;

use crate::{
    evidence::{Block, Rect, Region},
    geometry::{self, Grid},
    scan::Scan,
    segment::Segments,
};

pub(super) struct Scene<'a> {
    pub pixels: &'a RgbImage,
    pub segments: &'a Segments,
    /// Without the strokes of text.
    pub scan: Scan,
    pub bounds: Rect,
    /// The font size of most of the text, in pixels. Thresholds are multiples of it.
    pub em: f32,
    /// Empty until regions are found. Region `n` is at index `n - 1`.
    pub regions: Vec<Region>,
}

impl Scene<'_> {
    /// This many body text heights, in pixels.
    pub fn ems(&self, count: f32) -> i32 {
        (count * self.em).round() as i32
    }
}

pub(super) fn is_wide(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | '\u{FF00}'..='\u{FF60}')
}

/// A block's font size in pixels, from the height of its ink and which letters it has.
pub(super) fn font_size(block: &Block) -> f32 {
    let has = |test: &dyn Fn(char) -> bool| block.text.chars().any(test);
    let tall = has(&|c| c.is_uppercase() || c.is_numeric() || "bdfhiklt([{}])|/\\!?#$%&@'\"".contains(c));
    let deep = has(&|c| "gjpqy([{}])|_@".contains(c));
    let ink = match (has(&is_wide), tall, deep) {
        (true, ..) | (_, true, true) => 0.95,
        (_, false, false) => 0.56,
        _ => 0.76,
    };
    let height = if block.rotation.is_some() { block.rect.width.min(block.rect.height) } else { block.rect.height };
    height as f32 / ink
}

/// The font size of the middle character, with blocks ordered by size.
pub(super) fn usual_font_size<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Option<f32> {
    let level = blocks.into_iter().filter(|block| block.rotation.is_none());
    geometry::median(level.flat_map(|block| std::iter::repeat_n(font_size(block), block.glyphs.len().min(40))))
}

/// Sorts `members`, which index `blocks`, into rows from the top, each from the left.
pub(super) fn rows(blocks: &[Block], members: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
    geometry::rows(members, |&index| blocks[index].rect)
}

/// The text of these blocks on one line, in reading order.
pub(super) fn text_of(blocks: &[Block], members: impl IntoIterator<Item = usize>) -> String {
    rows(blocks, members).concat().iter().map(|&index| blocks[index].text.as_str()).collect::<Vec<_>>().join(" ")
}

/// The block made of some of `block`'s characters, without spaces at its ends; `None` when that leaves nothing.
pub(super) fn part(block: &Block, characters: Range<usize>) -> Option<Block> {
    let is_ink = |at: &usize| block.glyphs[*at].character != ' ';
    let (first, last) = (characters.clone().find(is_ink)?, characters.rev().find(is_ink)?);
    let glyphs = block.glyphs[first..=last].to_vec();
    let own = Block::from_glyphs(Rect::around(glyphs.iter().map(|glyph| glyph.rect))?, glyphs);
    Some(Block { text: own.text, rect: own.rect, glyphs: own.glyphs, confidence: own.confidence, ..block.clone() })
}

/// Cells and tabs share a side with boxes of their own height or width.
pub(super) fn is_tiled(panels: &Grid, rect: Rect) -> bool {
    let adjoins = |other: Rect| {
        let stacked = (other.x - rect.x).abs() <= 2
            && (other.width - rect.width).abs() <= 3
            && other.overlap_y(rect) < rect.height / 4;
        let abreast = (other.y - rect.y).abs() <= 2
            && (other.height - rect.height).abs() <= 3
            && other.overlap_x(rect) < rect.width / 4;
        stacked || abreast
    };
    panels.rects_touching(rect.grown(3, 3)).filter(|&other| adjoins(other)).count() >= 2
}
