//! Masks secrets in the text that was read.
//!
//! A secret is a value that is named or shaped like one, and that could be one.

mod apply;
mod assignments;
mod captions;
mod issuers;
mod names;
mod neighbours;
mod passage;
mod personal;
mod places;
mod random;
#[cfg(test)]
mod tests;
mod values;
mod vocabulary;
mod words;
mod wraps;

use std::ops::Range;

use regex::Regex;

pub(crate) use self::{apply::apply, words::ascii_twin};
use self::{neighbours::Neighbours, passage::Passage};
use crate::{Error, ErrorKind, evidence::Block, geometry::Sets};

/// A value on the line under its name is at most this many heights of text further down.
const NEXT_LINE_PITCH: i32 = 4;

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

/// A block's index, and a range of its characters.
pub(crate) type Characters = (usize, Range<usize>);

/// A value, and the name that the page's structure gives it: a field's caption, a dialog's title, a column's heading.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub name: String,
    /// In reading order. A placeholder is no value.
    pub value: Vec<Characters>,
}

/// The characters of one secret. They overlap those of no other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Secret {
    pub ranges: Vec<Characters>,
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

    /// The secrets in `blocks`, which may be in any order. [`apply`] masks them.
    pub(crate) fn find(&self, blocks: &[Block], named: &[Named]) -> Vec<Secret> {
        if !self.credentials && !self.personal && self.patterns.is_empty() {
            return Vec::new();
        }
        let page = Neighbours::new(blocks);
        let mut found = Vec::new();
        for passage in wraps::joined_lines(&page).into_iter().chain(page.rows()) {
            found.extend(self.find_in(&passage).into_iter().map(|range| passage.characters(range)));
        }
        if self.credentials {
            let named = named.iter().filter_map(|named| captions::in_named(blocks, named));
            let apart = named.chain(captions::by_position(&page)).chain(on_next_lines(&page));
            found.extend(apart.map(|secret| wraps::with_tail(&page, secret)));
            found.extend(wraps::private_keys(&page));
        }
        merged(found)
    }

    /// Byte ranges in the passage's text.
    fn find_in(&self, passage: &Passage) -> Vec<Range<usize>> {
        let text = passage.text();
        let mut found = Vec::new();
        if self.credentials {
            found.extend(assignments::find(text));
            found.extend(places::find(text));
            found.extend(issuers::find(text));
            for whole in random::unnamed(text) {
                let is_still_random = |rest: &Range<usize>| random::unnamed(&text[rest.clone()]).next().is_some();
                found.extend(
                    passage
                        .past_leading_word(whole.clone())
                        .map_or(Some(whole), |rest| Some(rest).filter(is_still_random)),
                );
            }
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

/// Values on the line under their name, as in YAML.
fn on_next_lines(page: &Neighbours) -> Vec<Vec<Characters>> {
    let has_name = |index: &usize| !names::find(&page.blocks[*index].text).is_empty();
    let pairs = page.order.iter().copied().filter(has_name);
    let passages = pairs.filter_map(|index| Some(page.two_lines(index, page.below_within(index, NEXT_LINE_PITCH)?)));
    let values = |passage: Passage| {
        let second_line = passage.text().find('\n').unwrap_or_default();
        let below = assignments::find(passage.text()).into_iter().filter(move |range| range.start > second_line);
        below.map(move |range| passage.characters(range))
    };
    passages.flat_map(values).collect()
}

/// Several rules may find one secret, or parts of it. Finds that share a character become one.
fn merged(found: Vec<Vec<Characters>>) -> Vec<Secret> {
    let mut sets = Sets::new(found.len());
    let numbered = found.into_iter().enumerate().flat_map(|(find, all)| all.into_iter().map(move |own| (own, find)));
    let mut all: Vec<(Characters, usize)> = numbered.filter(|((_, range), _)| !range.is_empty()).collect();
    all.sort_by_key(|((block, range), _)| (*block, range.start));
    all.dedup_by(|((block, range), find), ((kept_block, kept), kept_find)| {
        let overlaps = block == kept_block && range.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(range.end);
            sets.join(*find, *kept_find);
        }
        overlaps
    });
    all.sort_by_cached_key(|&(_, find)| sets.root(find));
    let secrets = all.chunk_by(|a, b| sets.root(a.1) == sets.root(b.1));
    secrets.map(|parts| Secret { ranges: parts.iter().map(|(range, _)| range.clone()).collect() }).collect()
}
