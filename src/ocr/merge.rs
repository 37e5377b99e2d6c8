//! Chooses between two readings of the same place: the one that is likely to have more characters right.

use super::Reading;
use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::{Grid, Sets},
};

/// How two readings are compared.
pub(super) struct Rules {
    /// How much a character counts, when a Latin letter counts 1.
    pub weight: fn(char) -> f32,
    /// Whether two blocks whose boxes touch are readings of the same text.
    pub are_rivals: fn(&Block, &Block) -> bool,
    /// By how many letters a new reading must be better than the one that it replaces.
    pub margin: f32,
    /// The share of an unread area that new text must cover for the area to count as read.
    pub read_share: f32,
}

impl Rules {
    /// The characters that are likely to be right, less those likely to be wrong.
    pub fn worth(&self, block: &Block) -> f32 {
        let net = |glyph: &Glyph| (self.weight)(glyph.character) * (2.0 * glyph.confidence - 1.0);
        block.glyphs.iter().map(net).sum()
    }

    /// Adds the `new` blocks to `reading`. Where they have rivals there, the side that is worth more stays.
    pub fn merge(&self, reading: &mut Reading, new: Vec<Block>) {
        if new.is_empty() {
            return;
        }
        let held = reading.blocks.len();
        let all: Vec<Block> = reading.blocks.drain(..).chain(new).collect();
        let (grid, mut sets) = (Grid::new(all.iter().map(|block| block.rect)), Sets::new(all.len()));
        for (index, block) in all.iter().enumerate().skip(held) {
            grid.touching(block.rect)
                .filter(|&other| other < held && (self.are_rivals)(block, &all[other]))
                .for_each(|other| sets.join(index, other));
        }
        let mut added: Vec<Rect> = Vec::new();
        for rivals in sets.gather(all.into_iter().enumerate()) {
            let (old, new): (Vec<_>, Vec<_>) = rivals.into_iter().partition(|&(index, _)| index < held);
            let total = |side: &[(usize, Block)]| side.iter().map(|(_, block)| self.worth(block)).sum::<f32>();
            let replace = old.is_empty() || !new.is_empty() && total(&new) > total(&old) + self.margin;
            added.extend(new.iter().filter(|_| replace).map(|(_, block)| block.rect));
            reading.blocks.extend(if replace { new } else { old }.into_iter().map(|(_, block)| block));
        }
        let added = Grid::new(added);
        let covered = |rect: Rect| added.rects_touching(rect).map(|text| rect.share_inside(text)).sum::<f32>();
        reading.unread.retain(|unread| covered(unread.rect) < self.read_share);
    }

    /// Merges several new readings, which may overlap one another.
    pub fn merge_all(&self, reading: &mut Reading, mut new: Vec<Vec<Block>>) {
        // By halves, so that many small readings cost no more than a few large ones.
        while new.len() > 1 {
            let later = new.split_off(new.len().div_ceil(2));
            for (blocks, others) in new.iter_mut().zip(later) {
                let mut pair = Reading { blocks: std::mem::take(blocks), unread: Vec::new() };
                self.merge(&mut pair, others);
                *blocks = pair.blocks;
            }
        }
        self.merge(reading, new.pop().unwrap_or_default());
    }
}
