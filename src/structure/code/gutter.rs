//! Line numbers beside code.

use crate::{
    evidence::{Block, Part},
    segment::sample::median,
    structure::scene::part,
};

/// The number that a row starts with: its value, its length in characters, and the x of its last digit.
fn leading_number(block: &Block) -> Option<(u32, usize, f32)> {
    let digits = block.text.split(' ').next()?;
    let number = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some((number, digits.len(), block.glyphs[digits.len() - 1].center_x))
}

/// If the rows are numbered, takes the numbers out of `rows`, marks their blocks, and returns each row's number.
pub(super) fn take(blocks: &mut Vec<Block>, rows: &mut [Vec<usize>], pitch: f32) -> Option<Vec<Option<u32>>> {
    let leading: Vec<_> = rows.iter().map(|row| leading_number(&blocks[row[0]])).collect();
    let edge = median(leading.iter().flatten().map(|number| number.2))?;
    let numbers: Vec<Option<u32>> =
        leading.iter().map(|found| found.filter(|n| (n.2 - edge).abs() < 1.3 * pitch).map(|n| n.0)).collect();
    let present: Vec<u32> = numbers.iter().flatten().copied().collect();
    let consecutive = present.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
    if consecutive == 0 || 10 * present.len() < 6 * rows.len() || 10 * consecutive < 6 * (present.len() - 1) {
        return None;
    }
    for row in rows.iter_mut() {
        // Whatever lies left of the numbers' edge is gutter, even if it was misread.
        while let Some(&first) = row.first() {
            let block = &blocks[first];
            let inside = block.glyphs.iter().take_while(|glyph| glyph.center_x < edge + 0.6 * pitch).count();
            let Some(number) = part(block, 0..inside) else { break };
            let code = part(block, inside..block.glyphs.len());
            blocks[first] = Block { part_of: Some(Part::Gutter), ..number };
            row.remove(0);
            if let Some(code) = code {
                row.insert(0, blocks.len());
                blocks.push(code);
            }
        }
    }
    Some(numbers)
}
