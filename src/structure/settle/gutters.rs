//! Parts lines that were read across the narrow gutter between two columns.

use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    structure::{
        scene::{Scene, font_size},
        tables::{Piece, pieces},
        text::part,
    },
};

/// In ems: the narrowest gutter, and the shortest line that may span two columns.
const NARROWEST: f32 = 0.85;
const SHORTEST_LINE: f32 = 16.0;
/// A gap is a gutter when text starts just after it on this many lines, within this many ems above and below.
const FEWEST_LINES: usize = 3;
const REACH: f32 = 4.0;
/// Letters that stand at one margin start within this many ems of each other.
const IN_LINE: f32 = 0.15;

pub(super) fn part_columns(scene: &Scene, blocks: Vec<Block>) -> Vec<Block> {
    let cut = |(id, block): (usize, &Block)| {
        let is_long = !block.monospaced && block.rotation.is_none() && block.rect.width >= scene.ems(SHORTEST_LINE);
        if is_long { pieces(scene, block, id, NARROWEST * font_size(block)) } else { Vec::new() }
    };
    let cuts: Vec<Vec<Piece>> = blocks.iter().enumerate().map(cut).collect();
    let starts =
        blocks.iter().map(|block| block.rect).chain(cuts.iter().flat_map(|cut| cut.iter().skip(1)).map(|it| it.rect));
    let starts = Grid::new(starts.map(|rect| Rect { width: 1, ..rect }));
    let is_at_a_margin = |piece: &&Piece| {
        starts.touching(Rect { width: 1, ..piece.rect }.grown(scene.ems(IN_LINE), scene.ems(REACH))).count()
            >= FEWEST_LINES
    };
    let mut parted = Vec::new();
    for (block, cut) in blocks.iter().zip(&cuts) {
        let (mut start, mut left) = (0, block.rect.x);
        for (before, piece) in cut.iter().zip(cut.iter().skip(1)).filter(|(_, piece)| is_at_a_margin(piece)) {
            let rect = Rect { x: left, width: before.rect.right() - left, ..block.rect };
            parted.extend(part(block, start..piece.characters.start).map(|part| Block { rect, ..part }));
            (start, left) = (piece.characters.start, piece.rect.x);
        }
        let rect = Rect { x: left, width: block.rect.right() - left, ..block.rect };
        parted.extend(part(block, start..block.glyphs.len()).map(|part| Block { rect, ..part }));
    }
    parted
}
