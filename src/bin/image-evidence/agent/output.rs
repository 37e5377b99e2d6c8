//! The flags that choose how evidence is written.

use image_evidence::{
    Error, Evidence, Picture,
    evidence::{Document, Rect},
    query::{self, Answer},
    render::{self, DEFAULT_BUDGET, MIN_BUDGET, Recall, TextOptions},
};
use serde::Serialize;

/// dsh replaces a tool result of more than 50,000 bytes with a preview.
const MAX_TOOL_JSON_BYTES: usize = 48_000;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// All that was measured
    Json,
    /// The compact form for a model
    Text,
}

#[derive(clap::Args, Clone, Debug)]
pub struct FormatArgs {
    /// How to write the result [default: json; for a model's tools, text]
    #[arg(long)]
    format: Option<Format>,
    /// The most characters of text to write, or 0 for all
    #[arg(long, value_name = "CHARS", default_value_t = DEFAULT_BUDGET, value_parser = parse_budget)]
    budget: usize,
}

impl FormatArgs {
    pub fn style(&self, default: Format) -> Style {
        let mut text = TextOptions::default();
        (text.budget, text.recall) = ((self.budget > 0).then_some(self.budget), Recall::Command);
        Style { format: self.format.unwrap_or(default), text, max_json_bytes: usize::MAX }
    }
}

/// How results are written.
pub struct Style {
    format: Format,
    text: TextOptions,
    /// JSON cannot be cut, so a longer one gives way to the text form.
    max_json_bytes: usize,
}

impl Style {
    pub fn for_tools(mut self) -> Self {
        self.text.recall = Recall::Tool;
        if self.text.budget.is_some() {
            self.max_json_bytes = MAX_TOOL_JSON_BYTES;
        }
        self
    }

    /// The `evidence` of the whole `picture`, or of a `region` of it.
    pub fn part(&self, evidence: Evidence, picture: &Picture, region: Option<Rect>) -> Result<String, Error> {
        Ok(self.evidence(match region {
            Some(region) => query::within(&evidence, picture, region)?,
            None => evidence,
        }))
    }

    pub fn evidence(&self, image_evidence: Evidence) -> String {
        let mut document = Document { image_evidence };
        self.json(&document).unwrap_or_else(|| {
            if self.format == Format::Json {
                document.image_evidence.warnings.push("The JSON is too long; ask for a region to get it.".into());
            }
            render::text(&document.image_evidence, &self.text)
        })
    }

    pub fn answer(&self, answer: &impl Answer) -> String {
        self.json(answer).unwrap_or_else(|| answer.text(&self.text))
    }

    fn json(&self, value: &impl Serialize) -> Option<String> {
        let json = (self.format == Format::Json).then(|| serde_json::to_string(value).expect("results are plain data"));
        json.filter(|json| json.len() <= self.max_json_bytes)
    }
}

fn parse_budget(text: &str) -> Result<usize, String> {
    let budget = text.parse().ok().filter(|&budget| budget == 0 || budget >= MIN_BUDGET);
    budget.ok_or_else(|| format!("give at least {MIN_BUDGET}, or 0 for no limit"))
}

#[derive(clap::Args, Clone, Debug)]
pub struct OutputArgs {
    #[command(flatten)]
    format: FormatArgs,
    /// Report only this part, in the whole image's coordinates
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
}

impl OutputArgs {
    /// The `evidence` of the whole `picture`, as the flags ask for it.
    pub fn write(&self, evidence: Evidence, picture: &Picture) -> Result<String, Error> {
        self.format.style(Format::Json).part(evidence, picture, self.region)
    }
}
