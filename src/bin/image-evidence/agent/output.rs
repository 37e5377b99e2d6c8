//! The flags that choose how evidence is written.

use image_evidence::{
    Error, Evidence, Picture,
    evidence::{Document, Rect},
    query,
    render::{self, DEFAULT_BUDGET, MIN_BUDGET, Recall, TextOptions},
};
use serde::Serialize;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// All that was measured
    Json,
    /// The compact form for a model
    Text,
}

#[derive(clap::Args, Clone, Debug)]
pub struct FormatArgs {
    /// How to write the result
    #[arg(long, default_value = "json")]
    pub format: Format,
    /// The most characters of text to write, or 0 for all
    #[arg(long, value_name = "CHARS", default_value_t = DEFAULT_BUDGET, value_parser = parse_budget)]
    pub budget: usize,
}

impl FormatArgs {
    pub fn text_options(&self, recall: Recall) -> TextOptions {
        let mut options = TextOptions::default();
        (options.budget, options.recall) = ((self.budget > 0).then_some(self.budget), recall);
        options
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
        let image_evidence = match self.region {
            Some(region) => query::within(&evidence, picture, region)?,
            None => evidence,
        };
        Ok(match self.format.format {
            Format::Json => json(&Document { image_evidence }),
            Format::Text => render::text(&image_evidence, &self.format.text_options(Recall::Command)),
        })
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data")
}
