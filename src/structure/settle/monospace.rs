//! Short words and capitals do not show their face, but they do keep to the columns of the code round them.

use crate::{
    evidence::{Block, Glyph},
    geometry::Grid,
    structure::{
        code::{letters, pitch},
        scene::font_size,
    },
};

/// A block is near code that lies within this many ems across, and down.
const REACH: (f32, f32) = (16.0, 8.0);
/// A monospaced block with this many letters shows its pitch.
const TELLING_LETTERS: usize = 4;
/// The fewest steps between letters that show a face: with small letters, and in capitals, which are all alike in width.
const FEWEST_STEPS: [f32; 2] = [4.0, 15.0];

/// For each block, the distance between the columns of the code near it, in pixels.
pub(super) fn pitches_around(blocks: &[Block]) -> Vec<Option<f32>> {
    let code: Vec<&Block> =
        blocks.iter().filter(|block| block.monospaced && letters(block) >= TELLING_LETTERS).collect();
    let grid = Grid::new(code.iter().map(|block| block.rect));
    let around = |block: &Block| {
        let near = block.rect.grown((REACH.0 * font_size(block)) as i32, (REACH.1 * font_size(block)) as i32);
        pitch(grid.touching(near).map(|index| code[index])).filter(|_| block.rotation.is_none())
    };
    blocks.iter().map(around).collect()
}

fn keeps_pitch(block: &Block, pitch: f32) -> bool {
    let columns = |glyph: &Glyph| (glyph.center_x - block.glyphs[0].center_x) / pitch;
    let inked = block.glyphs.iter().filter(|glyph| glyph.character != ' ');
    let offsets: f32 = inked.map(|glyph| (columns(glyph) - columns(glyph).round()).abs()).sum();
    let steps = (block.glyphs.len() - 1) as f32;
    // An error in the pitch adds up along the line, so both limits, in columns, grow with it.
    let (most_drift, most_offsets) = (0.15 + 0.01 * steps, (0.12 + 0.003 * steps) * steps);
    block.text.is_ascii()
        && steps >= FEWEST_STEPS[usize::from(!block.text.contains(|c: char| c.is_ascii_lowercase()))]
        && (columns(&block.glyphs[block.glyphs.len() - 1]) - steps).abs() < most_drift
        && offsets < most_offsets
}

pub(super) fn adopt_aligned(blocks: &mut [Block], pitches: &[Option<f32>]) {
    for (block, pitch) in blocks.iter_mut().zip(pitches) {
        block.monospaced |= pitch.is_some_and(|pitch| keeps_pitch(block, pitch));
    }
}
