//! Names some of the text that was read, without copying it.

use std::ops::Range;

/// Consecutive characters of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// The index of the block.
    pub block: usize,
    /// In Unicode code points of its text, which are also indices of its glyphs.
    pub characters: Range<usize>,
}
