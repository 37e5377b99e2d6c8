//! Masks secrets in the text that was read.
//!
//! A mask is as long as what it hides, `[masked****]` or, below eight characters, asterisks alone. Every
//! character keeps its place, so code and tables that are rebuilt from positions stay aligned.

mod assignments;
mod lines;
mod names;
mod personal;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use std::ops::Range;

use regex::Regex;

use self::lines::{Page, Passage};
pub(crate) use self::words::ascii_twin;
use crate::{Error, ErrorKind, evidence::Block};

/// What is masked. The default masks credentials alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    /// API keys, tokens, private keys, and passwords in URLs and assignments.
    pub credentials: bool,
    /// E-mail addresses, and phone, ID and card numbers.
    pub personal: bool,
    /// Regular expressions, in the syntax of the `regex` crate. All of each match is masked.
    pub patterns: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { credentials: true, personal: false, patterns: Vec::new() }
    }
}

pub(crate) struct Masker {
    credentials: bool,
    personal: bool,
    patterns: Vec<Regex>,
}

impl Masker {
    pub(crate) fn new(settings: &Settings) -> Result<Self, Error> {
        let compile = |pattern: &String| {
            Regex::new(pattern)
                .map_err(|cause| Error::new(ErrorKind::InvalidArgument, format!("bad mask pattern: {cause}")))
        };
        let patterns = settings.patterns.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { credentials: settings.credentials, personal: settings.personal, patterns })
    }

    /// Masks `text` and `glyphs` alike, and returns how many secrets there were.
    pub(crate) fn mask(&self, blocks: &mut [Block]) -> usize {
        let mut hidden: Vec<Vec<bool>> = blocks.iter().map(|block| vec![false; block.text.chars().count()]).collect();
        let mut count = 0;
        for places in self.secrets(&Page::new(blocks)) {
            // Several rules may find one secret.
            count += usize::from(!places.is_empty() && places.iter().all(|&(block, index)| !hidden[block][index]));
            for (block, index) in places {
                hidden[block][index] = true;
            }
        }
        for (block, hidden) in blocks.iter_mut().zip(hidden).filter(|(_, hidden)| hidden.contains(&true)) {
            overwrite(block, &hidden);
        }
        count
    }

    /// Each secret as the block and index of its characters. Those over several lines come first.
    fn secrets(&self, page: &Page) -> Vec<Vec<(usize, usize)>> {
        let mut secrets = if self.credentials { page.private_keys() } else { Vec::new() };
        for passage in page.wrapped_lines().iter().chain(&page.rows()) {
            secrets.extend(self.find(passage).into_iter().map(|range| passage.places(range)));
        }
        if self.credentials {
            secrets.extend(page.captioned_values());
        }
        secrets
    }

    /// Byte ranges in the passage's text.
    fn find(&self, passage: &Passage) -> Vec<Range<usize>> {
        let text = passage.text();
        let mut found = Vec::new();
        if self.credentials {
            found.extend(assignments::find(text));
            found.extend(tokens::with_known_prefix(text));
            found.extend(tokens::random_strings(text).filter_map(|range| passage.without_leading_word(range)));
        }
        if self.personal {
            found.extend(personal::find(text));
        }
        for pattern in &self.patterns {
            found.extend(pattern.find_iter(text).map(|found| found.range()));
            found.extend(passage.matches_as_written(pattern));
        }
        found
    }
}

fn overwrite(block: &mut Block, hidden: &[bool]) {
    let mut characters: Vec<char> = block.text.chars().collect();
    let mut start = 0;
    for run in hidden.chunk_by(|a, b| a == b) {
        if run[0] {
            let mask = match run.len().checked_sub("[masked]".len()) {
                Some(rest) => format!("[masked{}]", "*".repeat(rest)),
                None => "*".repeat(run.len()),
            };
            characters.splice(start..start + run.len(), mask.chars());
        }
        start += run.len();
    }
    for ((glyph, &character), _) in block.glyphs.iter_mut().zip(&characters).zip(hidden).filter(|(_, hidden)| **hidden)
    {
        (glyph.character, glyph.confidence) = (character, 1.0);
    }
    block.text = characters.into_iter().collect();
}
