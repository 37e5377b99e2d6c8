//! One line of a batch's output.

use std::path::Path;

use image_evidence::{Evidence, evidence::Document};
use serde::{Deserialize, Serialize};

/// A line to be written.
pub struct Record {
    /// Ends in a newline.
    pub line: String,
    pub failed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Problem<Code = String> {
    pub path: String,
    pub code: Code,
    pub message: String,
}

/// A line as it is stored, of whose evidence a reader takes the part `E`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stored<E, Code = String> {
    ImageEvidence(E),
    Error(Problem<Code>),
}

/// How every line begins.
pub const OPENINGS: [&str; 2] = [r#"{"image_evidence":{"#, r#"{"error":{"path":"#];

impl Record {
    pub fn success(image_evidence: Evidence) -> Self {
        Self::of(&Document { image_evidence }, false)
    }

    pub fn failure(path: &Path, code: impl Serialize, message: &str) -> Self {
        let problem = Problem { path: path.to_string_lossy().into_owned(), code, message: message.into() };
        Self::of(&Stored::<(), _>::Error(problem), true)
    }

    fn of(value: &impl Serialize, failed: bool) -> Self {
        Self { line: serde_json::to_string(value).expect("a record is plain data") + "\n", failed }
    }
}
