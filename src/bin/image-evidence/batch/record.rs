//! One line of a batch's output.

use std::path::Path;

use image_evidence::{
    Evidence,
    evidence::{BatchError, BatchLine, Document},
    render,
};

/// A line to be written.
pub struct Record {
    /// Ends in a newline.
    pub line: String,
    pub failed: bool,
}

/// What became of one input.
pub enum Outcome {
    New(Record),
    /// The output file already holds this image.
    Kept {
        failed: bool,
    },
}

impl Record {
    pub fn success(image_evidence: Evidence) -> Self {
        Self { line: render::json(&Document { image_evidence }) + "\n", failed: false }
    }

    pub fn failure(path: &Path, code: String, message: String) -> Self {
        let problem = BatchError { path: path.to_string_lossy().into_owned(), code, message };
        Self { line: render::json(&BatchLine::<()>::Error(problem)) + "\n", failed: true }
    }
}
