//! How results are written.

use serde::Serialize;

use super::arguments::invalid;
use crate::{
    Error, Evidence, Picture,
    evidence::{Document, Rect, Table},
    query::{self, Answer},
    render::{self, DEFAULT_BUDGET, Recall, TextOptions},
    style,
};

/// dsh replaces a tool result of more than 50,000 bytes with a preview.
const MAX_TOOL_JSON_BYTES: usize = 48_000;

/// The most images of a folder that a model may have searched in one call, which then takes about a minute.
const MAX_TOOL_IMAGES: usize = 500;

/// The form of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// All that was measured.
    Json,
    /// The compact form for a model.
    Text,
    /// An image's tables alone, with an empty line between them. Other results are given as text.
    Csv,
    /// The same in Markdown.
    Markdown,
}

/// What is measured besides the usual evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Each element's box, paint, font and spacing.
    Style,
}

impl Detail {
    /// Adds any `detail` to the `evidence` of the whole `picture`. `density` is as for [`style::measure`].
    pub fn add(
        detail: Option<Self>,
        density: Option<f32>,
        picture: &Picture,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        if detail == Some(Self::Style) {
            evidence.style = Some(style::measure(picture, evidence, density)?);
        }
        Ok(())
    }
}

impl std::str::FromStr for Detail {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        (name == "style")
            .then_some(Self::Style)
            .ok_or_else(|| invalid(format!("there is no detail {name:?}: give style, or none")))
    }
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
        let tables = |write: fn(&Table) -> String| {
            image_evidence.tables.iter().map(write).collect::<Vec<_>>().join("\n").trim_end_matches('\n').to_owned()
        };
        match self.format {
            Format::Csv => return tables(|table| render::csv(table, &[])),
            Format::Markdown => return tables(render::markdown),
            Format::Json | Format::Text => {}
        }
        let mut document = Document { image_evidence };
        self.json(&document).unwrap_or_else(|| {
            if self.format == Format::Json {
                document.image_evidence.warnings.push("The JSON is too long; ask for a region to get it.".into());
            }
            render::text(&document.image_evidence, &self.text)
        })
    }

    /// The most images that one search may read.
    pub(super) fn most_images(&self) -> usize {
        if self.text.recall == Recall::Tool { MAX_TOOL_IMAGES } else { usize::MAX }
    }

    pub(super) fn answer(&self, answer: &impl Answer) -> String {
        self.json(answer).unwrap_or_else(|| answer.text(&self.text))
    }

    fn json(&self, value: &impl Serialize) -> Option<String> {
        let json = (self.format == Format::Json).then(|| render::json(value));
        json.filter(|json| json.len() <= self.max_json_bytes)
    }
}
