//! Loading the embedded networks.

use rten::{Model, ModelOptions};

use crate::{Error, ErrorKind};

pub(crate) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Model, format!("a built-in network failed: {cause}"))
}

pub(crate) fn load(onnx: &'static [u8]) -> Result<Model, Error> {
    ModelOptions::with_all_ops().prepack_weights(true).load_static_slice(onnx).map_err(failed)
}
