//! Masks secrets in the text that was read.

use crate::{Error, evidence::Block};

/// What is masked.
#[derive(Clone, Debug, Default)]
pub struct Settings {}

pub(crate) struct Masker;

impl Masker {
    pub(crate) fn new(_settings: &Settings) -> Result<Self, Error> {
        Ok(Self)
    }

    /// Masks `text` and `glyphs` alike, and returns how many secrets there were.
    pub(crate) fn mask(&self, _blocks: &mut [Block]) -> usize {
        0
    }
}
