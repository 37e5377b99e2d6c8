//! The library's one error type.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// Why a call failed. The message names the cause and, where there is one, the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kind of an [`Error`]. Serialises as the `code` of a batch's error line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no such file.
    NotFound,
    /// The file exists but could not be read.
    Io,
    /// The bytes are not an image in a format that is read.
    UnsupportedFormat,
    /// The image is cut short or damaged.
    Corrupt,
    /// The image is past a stated limit.
    TooLarge,
    /// An option or argument is out of range.
    InvalidArgument,
    /// An OCR model is missing, damaged or failed to run.
    Model,
    /// The screen could not be captured.
    Capture,
    /// A server that the user has named did not answer, or refused.
    Server,
    /// The caller gave up, through [`Cancel`](crate::Cancel).
    Cancelled,
}

impl Error {
    /// An error of your own, such as a [`Load`](crate::tools::Load) may give.
    pub fn new(kind: ErrorKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// The same error, with its message led by the file that it concerns.
    pub fn about(self, path: &Path) -> Self {
        Self::new(self.kind, format!("{}: {}", path.display(), self.message))
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
