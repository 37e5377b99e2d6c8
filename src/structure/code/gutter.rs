//! Line numbers beside code.

use crate::{
    evidence::{Block, Part},
    geometry::median,
    structure::scene::part,
};

/// The number that a row starts with: its value, its length in characters, and the x of its last digit.
fn leading_number(block: &Block) -> Option<(u32, usize, f32)> {
    let digits = block.text.split(' ').next()?;
    let number = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some((number, digits.len(), block.glyphs[digits.len() - 1].center_x))
}

pub(super) struct Gutter {
    /// One for each row.
    numbers: Vec<Option<u32>>,
    /// The x at which the code starts, at the earliest.
    right: f32,
}

impl Gutter {
    /// The gutter, if the rows are numbered. Rows above the first number and below the last, such as a file's name, are dropped.
    pub fn find(blocks: &[Block], rows: &mut Vec<Vec<usize>>, pitch: f32) -> Option<Self> {
        let leading: Vec<_> = rows.iter().map(|row| leading_number(&blocks[row[0]])).collect();
        let edge = median(leading.iter().flatten().map(|number| number.2))?;
        let numbers: Vec<Option<u32>> =
            leading.iter().map(|found| found.filter(|n| (n.2 - edge).abs() < 1.3 * pitch).map(|n| n.0)).collect();
        let present: Vec<u32> = numbers.iter().flatten().copied().collect();
        let consecutive = present.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
        if consecutive == 0 || 10 * present.len() < 6 * rows.len() || 10 * consecutive < 6 * (present.len() - 1) {
            return None;
        }
        let is_in_gutter =
            |at: &usize| numbers[*at].is_some() || (blocks[rows[*at][0]].rect.right() as f32 - edge).abs() < pitch;
        let numbered = (0..rows.len()).find(is_in_gutter)?..=(0..rows.len()).rfind(is_in_gutter)?;
        *rows = rows[numbered.clone()].to_vec();
        Some(Self { numbers: numbers[numbered].to_vec(), right: edge + 0.6 * pitch })
    }

    /// Takes the numbers out of `rows`, marks their blocks, and returns each row's number.
    pub fn take(self, blocks: &mut Vec<Block>, rows: &mut [Vec<usize>]) -> Vec<Option<u32>> {
        for row in rows.iter_mut() {
            // Whatever lies left of the numbers' edge is gutter, even if it was misread.
            while let Some(&first) = row.first() {
                let block = &blocks[first];
                let inside = block.glyphs.iter().take_while(|glyph| glyph.center_x < self.right).count();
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
        self.numbers
    }
}
