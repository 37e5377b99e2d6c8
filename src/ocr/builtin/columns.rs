//! Chinese that is set in columns also reads across, character by character. The language tells which way is meant.

use super::pairs::fluency;
use crate::{
    evidence::{Block, Mark},
    geometry::Grid,
};

/// In heights of a character: the widest gap down a column, and the least step across columns.
const WIDEST_GAP: f32 = 0.6;
const LEAST_STEP: f32 = 1.25;
/// A column that also reads across is one when it is this fluent, in nats.
const FLUENT: f32 = 1.0;

/// Whether a block is Han characters that stand apart, or one alone.
fn is_sparse_han(block: &Block) -> bool {
    let characters = || block.text.chars().filter(|&character| character != ' ');
    let step = (block.rect.width - block.rect.height) as f32 / (characters().count().max(2) - 1) as f32;
    let is_sparse = characters().count() == 1 || step > LEAST_STEP * block.rect.height as f32;
    is_sparse && characters().all(|character| character >= '\u{3000}')
}

/// For each block, whether it may be a cut across columns.
pub(super) fn stacked(blocks: &[Block]) -> Vec<bool> {
    let sparse = Grid::new(blocks.iter().filter(|block| is_sparse_han(block)).map(|block| block.rect));
    let has_neighbour = |block: &Block| {
        sparse.touching(block.rect.grown(0, (WIDEST_GAP * block.rect.height as f32) as i32)).count() > 1
    };
    blocks.iter().map(|block| is_sparse_han(block) && has_neighbour(block)).collect()
}

/// Of a `new` column and the `level` characters that it is made of, keeps one.
pub(super) fn settle(level: &mut Vec<Block>, new: &mut Vec<Block>) {
    let is_column = |block: &Block| block.marks.contains(&Mark::Vertical);
    let grid = Grid::new(level.iter().map(|block| block.rect));
    let mut is_replaced = vec![false; level.len()];
    new.retain(|block| {
        let is_part = |&other: &usize| is_sparse_han(&level[other]);
        let parts: Vec<usize> = grid.touching(block.rect).filter(|_| is_column(block)).filter(is_part).collect();
        let is_kept = parts.len() < 2 || fluency(&block.text) >= FLUENT;
        parts.into_iter().filter(|_| is_kept).for_each(|part| is_replaced[part] = true);
        is_kept
    });
    // A cut across several columns goes only if all of it was read again.
    let columns = Grid::new(new.iter().filter(|block| is_column(block)).map(|block| block.rect));
    let is_covered = |block: &Block| {
        block.glyphs.iter().all(|glyph| glyph.character == ' ' || columns.touching(glyph.rect).next().is_some())
    };
    let mut is_replaced = is_replaced.into_iter();
    level.retain(|block| !(is_replaced.next() == Some(true) && is_covered(block)));
}
