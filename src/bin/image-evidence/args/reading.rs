//! The flags that choose what is written of one image, and how.

use image_evidence::{
    Error, Evidence, Picture,
    tools::{self, Detail, Style},
};

use super::format::Budget;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Format {
    /// All that was measured
    Json,
    /// The compact form for a model
    Text,
    /// The tables alone, for a spreadsheet
    Csv,
    /// The tables alone
    Markdown,
}

#[derive(clap::Args, Clone, Debug)]
pub struct ReadingArgs {
    /// How to write the result
    #[arg(long, default_value = "json")]
    format: Format,
    #[command(flatten)]
    budget: Budget,
    /// Also measure each element's box, fill, border, radius, shadow, padding, gaps and font
    #[arg(long, value_name = "style")]
    detail: Option<Detail>,
    /// The image's pixels to one CSS pixel [default: from the file's name or DPI]
    #[arg(long, value_name = "RATIO", requires = "detail")]
    density: Option<f32>,
}

impl ReadingArgs {
    pub fn add_detail(&self, picture: &Picture, evidence: &mut Evidence) -> Result<(), Error> {
        Detail::add(self.detail, self.density, picture, evidence)
    }

    pub fn style(&self) -> Style {
        let format = match self.format {
            Format::Json => tools::Format::Json,
            Format::Text => tools::Format::Text,
            Format::Csv => tools::Format::Csv,
            Format::Markdown => tools::Format::Markdown,
        };
        Style::for_command(format, self.budget.characters())
    }
}
