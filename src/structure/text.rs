//! The text of a page, which no finder can change. A block's index is its id.

use std::ops::{Deref, Range};

use super::{run::Run, scene::is_wide};
use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::{self, Grid},
};

pub(crate) struct Text {
    blocks: Vec<Block>,
    grid: Grid,
}

impl Deref for Text {
    type Target = [Block];

    fn deref(&self) -> &[Block] {
        &self.blocks
    }
}

impl Text {
    /// Each block has a glyph for each of its characters, and at least one.
    pub fn new(blocks: Vec<Block>) -> Self {
        Self { grid: Grid::new(blocks.iter().map(|block| block.rect)), blocks }
    }

    /// The blocks that share a pixel with `area`.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.grid.touching(area)
    }

    /// The boxes of the blocks that share a pixel with `area`.
    pub fn rects_touching(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.grid.rects_touching(area)
    }

    /// The level blocks whose middles lie in `area`.
    pub fn inside(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.touching(area)
            .filter(move |&id| self[id].rotation.is_none() && area.contains_point(self[id].rect.center()))
    }

    /// Sorts blocks into rows from the top, each from the left.
    pub fn rows(&self, ids: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        geometry::rows(ids, |&id| self[id].rect)
    }

    /// The words of these blocks on one line, in reading order; `None` when there are none.
    pub fn words(&self, ids: impl IntoIterator<Item = usize>) -> Option<String> {
        let mut words = String::new();
        self.rows(ids).concat().iter().for_each(|&id| append(&mut words, &self[id].text));
        Some(words).filter(|words| !words.is_empty())
    }

    /// All of one block.
    pub fn whole(&self, id: usize) -> Run {
        Run { block: id, characters: 0..self[id].glyphs.len() }
    }

    pub fn glyphs(&self, run: &Run) -> &[Glyph] {
        &self[run.block].glyphs[run.characters.clone()]
    }
}

/// Adds `more` after a space, which Chinese does without.
pub(crate) fn append(text: &mut String, more: &str) {
    if !(text.is_empty() || text.ends_with(is_wide) && more.starts_with(is_wide)) {
        text.push(' ');
    }
    text.push_str(more);
}

/// The block made of some of `block`'s characters, without spaces at its ends; `None` when that leaves nothing.
pub(crate) fn part(block: &Block, characters: Range<usize>) -> Option<Block> {
    let is_ink = |at: &usize| block.glyphs[*at].character != ' ';
    let (first, last) = (characters.clone().find(is_ink)?, characters.rev().find(is_ink)?);
    if last + 1 - first == block.glyphs.len() {
        return Some(block.clone());
    }
    let glyphs = block.glyphs[first..=last].to_vec();
    let own = Block::from_glyphs(Rect::around(glyphs.iter().map(|glyph| glyph.rect))?, glyphs);
    let Block { color, background, rotation, monospaced, serif, font_weight, em, .. } = *block;
    Some(Block { color, background, rotation, monospaced, serif, font_weight, em, marks: block.marks.clone(), ..own })
}
