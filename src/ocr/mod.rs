//! Engines that read text.

pub(crate) mod builtin;
mod choice;
mod fit;
mod frame;
mod merge;
pub mod models;
#[cfg(feature = "ocrs")]
mod ocrs;
pub(crate) mod paddle;
pub(crate) mod second;

use std::path::Path;

use image::RgbImage;

pub use self::choice::Choice;
use crate::{
    Cancel, Error,
    evidence::{Block, Unread},
    segment::Segments,
};

/// What an engine found, in no particular order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    /// Made with [`Block::from_glyphs`], so each character has its position. Colours are measured later.
    pub blocks: Vec<Block>,
    pub unread: Vec<Unread>,
}

pub(crate) trait OcrEngine: Send + Sync {
    /// Names the engine and its weights.
    fn name(&self) -> String;

    fn read(&self, pixels: &RgbImage, segments: &Segments, cancel: &Cancel) -> Result<Reading, Error>;
}

/// The engine that reads the whole image.
pub(crate) fn load(choice: Choice, models: Option<&Path>) -> Result<Box<dyn OcrEngine>, Error> {
    Ok(match choice {
        Choice::Builtin | Choice::BuiltinThenPaddle => Box::new(builtin::Builtin::new()),
        Choice::Paddle => Box::new(paddle::Paddle::find(models)?.loaded()?),
        #[cfg(feature = "ocrs")]
        Choice::Ocrs => Box::new(ocrs::Ocrs::load(models)?),
        #[cfg(not(feature = "ocrs"))]
        Choice::Ocrs => {
            return Err(Error::new(crate::ErrorKind::InvalidArgument, "this build lacks the `ocrs` feature"));
        }
    })
}
