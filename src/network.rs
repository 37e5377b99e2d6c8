//! Loading the embedded networks.

use std::sync::OnceLock;

use rten::{Model, ModelOptions};

use crate::{Error, ErrorKind};

pub(crate) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Model, format!("a built-in network failed: {cause}"))
}

pub(crate) fn load(onnx: &'static [u8]) -> Result<Model, Error> {
    ModelOptions::with_all_ops().prepack_weights(true).load_static_slice(onnx).map_err(failed)
}

/// A network that is loaded at its first use, which many images never make.
pub(crate) struct Embedded {
    onnx: &'static [u8],
    loaded: OnceLock<Model>,
}

impl Embedded {
    pub fn new(onnx: &'static [u8]) -> Self {
        Self { onnx, loaded: OnceLock::new() }
    }

    pub fn model(&self) -> Result<&Model, Error> {
        // Not `get_or_init`: loading runs on rayon, which may hand this thread another image that then waits for itself.
        match self.loaded.get() {
            Some(model) => Ok(model),
            None => load(self.onnx).map(|model| self.loaded.get_or_init(|| model)),
        }
    }
}
