//! Engines that read text.

pub(crate) mod builtin;
mod choice;

use image::RgbImage;

pub use self::choice::Choice;
use crate::{
    Error,
    evidence::{Block, Unread},
    segment::Segments,
};

/// What an engine found, in no particular order.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// Made with [`Block::from_glyphs`], so each character has its position. Colours are measured later.
    pub blocks: Vec<Block>,
    pub unread: Vec<Unread>,
}

pub(crate) trait OcrEngine: Send + Sync {
    /// Names the engine and its weights.
    fn name(&self) -> String;

    fn read(&self, pixels: &RgbImage, segments: &Segments) -> Result<Reading, Error>;
}
