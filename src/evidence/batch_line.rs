//! One line of a batch's output.

use serde::{Deserialize, Serialize};

/// A line as it is stored, of whose evidence a reader takes the part `E`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BatchLine<E> {
    /// An image that was read.
    ImageEvidence(E),
    /// One that was not.
    Error(BatchError),
}

/// Why an image of a batch was not read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BatchError {
    /// The image.
    pub path: String,
    /// An [`ErrorKind`](crate::ErrorKind), or `internal`.
    pub code: String,
    /// The cause.
    pub message: String,
}

/// How every line begins.
pub const BATCH_OPENINGS: [&str; 2] = [r#"{"image_evidence":{"#, r#"{"error":{"path":"#];
