//! The text of several blocks as one string, with the way back to them.

use std::ops::Range;

use regex::Regex;

use super::{Characters, random::is_wordy, words::ascii_twin};
use crate::evidence::Block;

/// A character, as its block and its index there.
type Origin = (usize, usize);

#[derive(Default)]
pub(super) struct Passage {
    /// With full-width and typographic signs as their ASCII twins.
    text: String,
    /// The same characters as they were read.
    written: String,
    /// For each character, its offset in `text` and where it came from.
    origins: Vec<(usize, Option<Origin>)>,
}

impl Passage {
    fn push(&mut self, c: char, origin: Option<Origin>) {
        self.origins.push((self.text.len(), origin));
        self.written.push(c);
        self.text.push(ascii_twin(c));
    }

    /// Adds what parts two blocks: a space, a tab for a wide gap, or a newline.
    pub fn part_with(&mut self, separator: char) {
        if !self.text.is_empty() {
            self.push(separator, None);
        }
    }

    pub fn append(&mut self, blocks: &[Block], block: usize) {
        self.append_part(blocks, &(block, 0..usize::MAX));
    }

    /// Characters that the blocks do not have are left out.
    pub fn append_part(&mut self, blocks: &[Block], (block, range): &Characters) {
        let characters = blocks.get(*block).into_iter().flat_map(|block| block.text.chars()).enumerate();
        characters
            .filter(|(index, _)| range.contains(index))
            .for_each(|(index, c)| self.push(c, Some((*block, index))));
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn origins_in(&self, bytes: Range<usize>) -> &[(usize, Option<Origin>)] {
        let index = |offset| self.origins.partition_point(|&(at, _)| at < offset);
        &self.origins[index(bytes.start)..index(bytes.end)]
    }

    /// Where these bytes of the text came from.
    pub fn characters(&self, bytes: Range<usize>) -> Vec<Characters> {
        let origins: Vec<Origin> = self.origins_in(bytes).iter().filter_map(|&(_, origin)| origin).collect();
        let runs = origins.chunk_by(|a, b| *b == (a.0, a.1 + 1));
        runs.map(|run| (run[0].0, run[0].1..run[0].1 + run.len())).collect()
    }

    /// What follows an ordinary word that ends its line, if these bytes start with one.
    pub fn past_leading_word(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let origins = self.origins_in(bytes.clone());
        let block = |origin: Option<Origin>| origin.map(|(block, _)| block);
        let first = block(origins.first()?.1);
        let &(at, _) = origins.iter().find(|&&(_, origin)| block(origin) != first)?;
        is_wordy(&self.text[bytes.start..at]).then_some(at..bytes.end)
    }

    /// Matches of a pattern that is written with full-width signs, as ranges of [`Self::text`].
    pub fn matches_as_written(&self, pattern: &Regex) -> Vec<Range<usize>> {
        if self.written == self.text {
            return Vec::new();
        }
        let starts: Vec<usize> = self.written.char_indices().map(|(at, _)| at).collect();
        let offset =
            |at| self.origins.get(starts.partition_point(|&start| start < at)).map_or(self.text.len(), |o| o.0);
        pattern.find_iter(&self.written).map(|found| offset(found.start())..offset(found.end())).collect()
    }
}
