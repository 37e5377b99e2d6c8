//! Line numbers beside code.

use crate::{
    evidence::Block,
    geometry::median,
    structure::{run::Run, text::Text},
};

/// How far a number's last digit may be from the gutter's edge, and the code starts at the earliest, in columns.
const RAGGED: f32 = 1.3;
const NARROWEST_MARGIN: f32 = 0.6;
/// Text that ends further left of the numbers than this many columns is another pane's.
const WIDEST: f32 = 8.0;
/// The share of the rows that have a number, and of the numbers that follow the one before.
const REGULAR: f32 = 0.6;
/// Numbers from `HIGH` up are line numbers only when so many follow the one before.
const HIGH: u32 = 1000;
const FEWEST_HIGH: usize = 3;

/// The number that a row starts with: its value, its length in characters, and the x of its last digit.
fn leading_number(block: &Block) -> Option<(u32, usize, f32)> {
    let digits = block.text.split(' ').next()?;
    let number = digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some((number, digits.len(), block.glyphs[digits.len() - 1].center_x))
}

pub(super) struct Gutter {
    /// One for each row.
    pub numbers: Vec<Option<u32>>,
    /// The x at which the code starts, at the earliest.
    right: f32,
}

impl Gutter {
    /// The gutter, if the rows are numbered. Rows above the first number and below the last, such as a file's name, are dropped.
    pub fn find(blocks: &[Block], rows: &mut Vec<Vec<usize>>, pitch: f32) -> Option<Self> {
        let leading: Vec<_> = rows.iter().map(|row| leading_number(&blocks[row[0]])).collect();
        let edge = median(leading.iter().flatten().map(|number| number.2))?;
        let numbers: Vec<Option<u32>> =
            leading.iter().map(|found| found.filter(|n| (n.2 - edge).abs() < RAGGED * pitch).map(|n| n.0)).collect();
        let present: Vec<u32> = numbers.iter().flatten().copied().collect();
        let consecutive = present.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
        let are_most = |count: usize, of: usize| count as f32 >= REGULAR * of as f32;
        // Two or three process ids may follow each other, but an editor seldom shows so few lines so far down.
        let is_id = consecutive < FEWEST_HIGH && present.iter().all(|&number| number >= HIGH);
        if consecutive == 0
            || is_id
            || !are_most(present.len(), rows.len())
            || !are_most(consecutive, present.len() - 1)
        {
            return None;
        }
        let is_in_gutter =
            |at: &usize| numbers[*at].is_some() || (blocks[rows[*at][0]].rect.right() as f32 - edge).abs() < pitch;
        let numbered = (0..rows.len()).find(is_in_gutter)?..=(0..rows.len()).rfind(is_in_gutter)?;
        let is_near = |&id: &usize| blocks[id].rect.right() as f32 > edge - WIDEST * pitch;
        let near = numbered.map(|at| (rows[at].iter().copied().filter(is_near).collect::<Vec<_>>(), numbers[at]));
        let (kept, numbers) = near.filter(|(row, _)| !row.is_empty()).unzip();
        *rows = kept;
        Some(Self { numbers, right: edge + NARROWEST_MARGIN * pitch })
    }

    /// The part of a block that lies in the gutter, even if it was misread, and the rest.
    pub fn split(&self, text: &Text, block: usize) -> [Run; 2] {
        let glyphs = &text[block].glyphs;
        let inside = glyphs.iter().take_while(|glyph| glyph.center_x < self.right).count();
        let spaces = glyphs[inside..].iter().take_while(|glyph| glyph.character == ' ').count();
        [0..inside, inside + spaces..glyphs.len()].map(|characters| Run { block, characters })
    }
}
