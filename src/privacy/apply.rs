//! Writes masks over the secrets that were found.

use std::ops::Range;

use super::Secret;
use crate::evidence::{Block, Rect};

/// Masks `secrets` in the blocks' text, glyphs and spans, and returns the boxes in which the picture shows them.
///
/// A mask is as long as what it hides, `[masked****]` or, below eight characters, asterisks alone. Every character
/// keeps its place, so code and tables that are rebuilt from positions stay aligned.
pub(crate) fn apply(blocks: &mut [Block], secrets: &[Secret]) -> Vec<Rect> {
    let ranges = secrets.iter().flat_map(|secret| &secret.ranges);
    ranges.map(|(block, range)| overwrite(&mut blocks[*block], range.clone())).collect()
}

fn overwrite(block: &mut Block, range: Range<usize>) -> Rect {
    let mask = match range.len().checked_sub("[masked]".len()) {
        Some(rest) => format!("[masked{}]", "*".repeat(rest)),
        None => "*".repeat(range.len()),
    };
    let mut characters: Vec<char> = block.text.chars().collect();
    characters.splice(range.clone(), mask.chars());
    for span in &mut block.spans {
        span.text = characters.iter().skip(span.start).take(span.text.chars().count()).collect();
    }
    block.text = characters.into_iter().collect();
    let glyphs = block.glyphs.get_mut(range).unwrap_or_default();
    glyphs
        .iter_mut()
        .zip(mask.chars())
        .for_each(|(glyph, character)| (glyph.character, glyph.confidence) = (character, 1.0));
    // A glyph's cell is only estimated, so the box reaches a third of the text's height further on every side.
    let cells = Rect::around(glyphs.iter().map(|glyph| glyph.rect)).unwrap_or(block.rect);
    let height = glyphs.first().map_or(cells.height, |glyph| glyph.rect.height.max(glyph.rect.width));
    cells.grown(height / 3, height / 3).intersection(block.rect.grown(2, 2))
}
