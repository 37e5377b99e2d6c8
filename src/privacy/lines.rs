//! Joins unordered blocks into the rows and wrapped lines that a secret may run over.

use std::ops::Range;

use regex::Regex;

use super::{
    names::{self, Holds},
    tokens,
    words::{self, is_plain, is_token_char, looks_random, until},
};
use crate::evidence::Block;

/// A character, as its block and its index there.
type Place = (usize, usize);

/// Lines shorter than this, in characters, are not taken to have reached a margin.
const MIN_WRAP_WIDTH: usize = 24;

/// The text of several blocks as one string. A tab stands for a wide gap.
#[derive(Default)]
pub(super) struct Passage {
    /// With full-width and typographic signs as their ASCII twins.
    text: String,
    /// The same characters as they were read.
    written: String,
    /// For each character, its offset in `text` and where it came from.
    origins: Vec<(usize, Option<Place>)>,
}

impl Passage {
    fn push(&mut self, c: char, place: Option<Place>) {
        self.origins.push((self.text.len(), place));
        self.written.push(c);
        self.text.push(words::ascii_twin(c));
    }

    fn append(&mut self, blocks: &[Block], block: usize) {
        blocks[block].text.chars().enumerate().for_each(|(index, c)| self.push(c, Some((block, index))));
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    fn origins_in(&self, bytes: Range<usize>) -> &[(usize, Option<Place>)] {
        let index = |offset| self.origins.partition_point(|&(at, _)| at < offset);
        &self.origins[index(bytes.start)..index(bytes.end)]
    }

    pub(super) fn places(&self, bytes: Range<usize>) -> Vec<Place> {
        self.origins_in(bytes).iter().filter_map(|&(_, place)| place).collect()
    }

    /// Leaves out an ordinary word that ends the line before a random string.
    pub(super) fn without_leading_word(&self, bytes: Range<usize>) -> Option<Range<usize>> {
        let origins = self.origins_in(bytes.clone());
        let block = |place: Option<Place>| place.map(|(block, _)| block);
        let first = block(origins.first()?.1);
        match origins.iter().find(|&&(_, place)| block(place) != first) {
            Some(&(at, _)) if is_plain(&self.text[bytes.start..at]) => Some(at..bytes.end),
            _ => Some(bytes),
        }
    }

    /// Matches of a pattern that is written with full-width signs, as ranges of [`Self::text`].
    pub(super) fn matches_as_written(&self, pattern: &Regex) -> Vec<Range<usize>> {
        if self.written == self.text {
            return Vec::new();
        }
        let starts: Vec<usize> = self.written.char_indices().map(|(at, _)| at).collect();
        let offset =
            |at| self.origins.get(starts.partition_point(|&start| start < at)).map_or(self.text.len(), |o| o.0);
        pattern.find_iter(&self.written).map(|found| offset(found.start())..offset(found.end())).collect()
    }
}

/// Blocks, and the neighbours of each.
pub(super) struct Page<'a> {
    blocks: &'a [Block],
    /// Indices of the blocks, from the top down.
    by_y: Vec<usize>,
    left: Vec<Option<usize>>,
    right: Vec<Option<usize>>,
    /// The leftmost block under each on the next line.
    below: Vec<Option<usize>>,
}

impl<'a> Page<'a> {
    pub(super) fn new(blocks: &'a [Block]) -> Self {
        let middle = |index: usize| blocks[index].rect.center().1;
        let mut by_y: Vec<usize> = (0..blocks.len()).collect();
        by_y.sort_by_key(|&index| (middle(index), blocks[index].rect.x));
        let none = vec![None; blocks.len()];
        let (mut left, mut right, mut below) = (none.clone(), none.clone(), none);
        for &index in &by_y {
            let (rect, y) = (blocks[index].rect, middle(index));
            let between = |top: i32, bottom: i32| {
                let range = by_y.partition_point(|&i| middle(i) < top)..by_y.partition_point(|&i| middle(i) <= bottom);
                by_y[range].iter().map(|&other| (other, blocks[other].rect))
            };
            let beside = between(y - rect.height / 2, y + rect.height / 2).filter(|(_, other)| other.x > rect.x);
            if let Some((next, _)) = beside.min_by_key(|(_, other)| other.x).filter(|&(next, _)| left[next].is_none()) {
                (right[index], left[next]) = (Some(next), Some(index));
            }
            let under = || between(rect.bottom(), y + 4 * rect.height).filter(|(_, other)| other.overlap_x(rect) > 0);
            if let Some((_, nearest)) = under().next() {
                let next_line = under().filter(|(_, other)| other.center().1 < nearest.bottom());
                below[index] = next_line.min_by_key(|(_, other)| other.x).map(|(other, _)| other);
            }
        }
        Self { blocks, by_y, left, right, below }
    }

    /// The blocks of each row, from left to right.
    pub(super) fn rows(&self) -> Vec<Passage> {
        let row = |first: usize| {
            let mut passage = Passage::default();
            for index in std::iter::successors(Some(first), |&index| self.right[index]) {
                self.append_with_gap(&mut passage, index);
            }
            passage
        };
        self.by_y.iter().copied().filter(|&index| self.left[index].is_none()).map(row).collect()
    }

    fn append_with_gap(&self, passage: &mut Passage, index: usize) {
        if let Some(left) = self.left[index] {
            let (rect, before) = (self.blocks[index].rect, self.blocks[left].rect);
            passage.push(if rect.x - before.right() > 2 * rect.height { '\t' } else { ' ' }, None);
        }
        passage.append(self.blocks, index);
    }

    /// Lines that seem to go on in the middle of a word, each joined to the rest.
    pub(super) fn wrapped_lines(&self) -> Vec<Passage> {
        let mut used = vec![false; self.blocks.len()];
        let mut passages = Vec::new();
        for &first in &self.by_y {
            let mut next = self.continuation(first).filter(|_| !used[first]);
            if next.is_some() {
                let mut passage = Passage::default();
                self.left[first].inspect(|&left| passage.append(self.blocks, left));
                self.append_with_gap(&mut passage, first);
                while let Some(index) = next {
                    passage.append(self.blocks, index);
                    next = self.continuation(index).filter(|_| !used[index]);
                    used[index] = true;
                }
                passages.push(passage);
            }
        }
        passages
    }

    fn continuation(&self, index: usize) -> Option<usize> {
        // The line may start some blocks further left.
        let line = std::iter::successors(Some(index), |&index| self.left[index]).take(3);
        line.filter_map(|start| Some((start, self.below[start]?))).find_map(|(start, next)| {
            let (above, under) = (&self.blocks[index], &self.blocks[next]);
            let height = above.rect.height.max(under.rect.height);
            let word = until(&under.text, char::is_whitespace);
            let head = until(word, |c| !is_token_char(c) && c != '.');
            let after = &word[head.len()..];
            let is_assignment = after.starts_with(':') || (after.starts_with('=') && !looks_random(head));
            let is_prompt = word.ends_with(['$', '#', '>', '%']) || after.contains(":~");
            let is_list_item = word == "-" || word.starts_with("--") || word.starts_with("//");
            if -above.rect.overlap_y(under.rect) > height * 3 / 2
                || (is_assignment && !word.contains('@'))
                || is_prompt
                || is_list_item
                || above.text.ends_with("-----")
                || tokens::starts_with_known_prefix(word)
            {
                return None;
            }
            let at_margin = start == index
                && above.text.chars().count() >= MIN_WRAP_WIDTH
                && under.rect.right() <= above.rect.right() + height;
            let closes_quote =
                ['"', '\''].iter().any(|&q| above.text.matches(q).count() % 2 == 1 && under.text.contains(q));
            let is_piece = !is_plain(head) || word.contains('@') || closes_quote;
            let is_random = head.len() >= 8 && looks_random(head) && (start == index || !words::is_hex(head));
            (is_random || (at_margin && is_piece)).then_some(next)
        })
    }

    fn whole(&self, index: usize) -> impl Iterator<Item = Place> + use<> {
        (0..self.blocks[index].text.chars().count()).map(move |at| (index, at))
    }

    /// The lines between `BEGIN … PRIVATE KEY` and its `END`.
    pub(super) fn private_keys(&self) -> Vec<Vec<Place>> {
        let has = |index: usize, word: &str| {
            let letters: String = self.blocks[index].text.chars().filter(char::is_ascii_alphanumeric).collect();
            (0..letters.len()).any(|at| words::within_one_edit(&letters[at..letters.len().min(at + word.len())], word))
        };
        let is_rule = |index: usize| self.blocks[index].text.contains("--");
        let is_body = |&index: &usize| {
            let text = &self.blocks[index].text;
            !is_rule(index) && text.matches(' ').count() <= 1 + text.len() / 16
        };
        let headers =
            self.by_y.iter().filter(|&&index| is_rule(index) && has(index, "PRIVATEKEY") && has(index, "BEGIN"));
        let body = |&header: &usize| {
            let lines = std::iter::successors(self.below[header], |&index| self.below[index]);
            lines.take_while(is_body).flat_map(|index| self.whole(index)).collect()
        };
        headers.map(body).collect()
    }

    /// Values in forms and tables, beside or under a caption such as "API key".
    pub(super) fn captioned_values(&self) -> Vec<Vec<Place>> {
        let mut found = Vec::new();
        for (index, caption) in self.blocks.iter().enumerate().filter(|(_, block)| block.text.len() <= 40) {
            let Some(holds) = names::named(caption.text.trim_end_matches([':', '：', '*', ' '])) else {
                continue;
            };
            let is_value = |&other: &usize| {
                let text = &self.blocks[other].text;
                let has_digit = text.contains(|c: char| c.is_ascii_digit());
                let is_one_word = text.is_ascii() && !text.contains([' ', '(', ':']);
                is_one_word
                    && match holds {
                        Holds::Password => text.len() >= 6 && has_digit && !text.contains('.'),
                        Holds::Token => text.len() >= 16 && looks_random(text),
                    }
            };
            let values = [self.right[index], self.below[index]].into_iter().flatten().filter(is_value);
            found.extend(values.map(|other| self.whole(other).collect()));
        }
        found
    }
}
