//! How results are written.

use serde::Serialize;

use crate::{
    Error, Evidence, Picture,
    evidence::{Document, Rect},
    query::{self, Answer},
    render::{self, DEFAULT_BUDGET, Recall, TextOptions},
};

/// dsh replaces a tool result of more than 50,000 bytes with a preview.
const MAX_TOOL_JSON_BYTES: usize = 48_000;

/// The form of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// All that was measured.
    Json,
    /// The compact form for a model.
    Text,
}

/// A format and a budget. The default is the text form for a model, within [`DEFAULT_BUDGET`].
#[derive(Clone, Debug)]
pub struct Style {
    format: Format,
    text: TextOptions,
    /// JSON cannot be cut, so a longer one gives way to the text form.
    max_json_bytes: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self::for_model(Format::Text, Some(DEFAULT_BUDGET))
    }
}

impl Style {
    /// For a tool's result. With a `budget` of characters, JSON that is too long gives way to the text form.
    pub fn for_model(format: Format, budget: Option<usize>) -> Self {
        let text = TextOptions { budget, recall: Recall::Tool };
        Self { format, text, max_json_bytes: budget.map_or(usize::MAX, |_| MAX_TOOL_JSON_BYTES) }
    }

    /// For the command's output. The `budget` bounds only the text form.
    pub fn for_command(format: Format, budget: Option<usize>) -> Self {
        let text = TextOptions { budget, recall: Recall::Command };
        Self { format, text, max_json_bytes: usize::MAX }
    }

    /// The `evidence` of the whole `picture`, or of a `region` of it.
    pub fn part(&self, evidence: Evidence, picture: &Picture, region: Option<Rect>) -> Result<String, Error> {
        Ok(self.evidence(match region {
            Some(region) => query::within(&evidence, picture, region)?,
            None => evidence,
        }))
    }

    pub(super) fn evidence(&self, image_evidence: Evidence) -> String {
        let mut document = Document { image_evidence };
        self.json(&document).unwrap_or_else(|| {
            if self.format == Format::Json {
                document.image_evidence.warnings.push("The JSON is too long; ask for a region to get it.".into());
            }
            render::text(&document.image_evidence, &self.text)
        })
    }

    pub(super) fn answer(&self, answer: &impl Answer) -> String {
        self.json(answer).unwrap_or_else(|| answer.text(&self.text))
    }

    fn json(&self, value: &impl Serialize) -> Option<String> {
        let json = (self.format == Format::Json).then(|| render::json(value));
        json.filter(|json| json.len() <= self.max_json_bytes)
    }
}
