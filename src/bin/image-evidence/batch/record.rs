//! One line of a batch's output.

use std::path::Path;

use image_evidence::{Evidence, evidence::Document, render};
use serde::{Deserialize, Serialize};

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

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub code: String,
    pub message: String,
}

/// A line as it is stored, of whose evidence a reader takes the part `E`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stored<E> {
    ImageEvidence(E),
    Error(Problem),
}

/// How every line begins.
pub const OPENINGS: [&str; 2] = [r#"{"image_evidence":{"#, r#"{"error":{"path":"#];

impl Record {
    pub fn success(image_evidence: Evidence) -> Self {
        Self { line: render::json(&Document { image_evidence }) + "\n", failed: false }
    }

    pub fn failure(path: &Path, code: String, message: String) -> Self {
        let problem = Problem { path: path.to_string_lossy().into_owned(), code, message };
        Self { line: render::json(&Stored::<()>::Error(problem)) + "\n", failed: true }
    }
}
