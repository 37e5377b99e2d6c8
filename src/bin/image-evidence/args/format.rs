//! The flags that choose how evidence is written.

use image_evidence::{
    render::{DEFAULT_BUDGET, MIN_BUDGET},
    tools::{self, Style},
};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Format {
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
    #[command(flatten)]
    budget: Budget,
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(super) struct Budget {
    /// The most characters of text to write, or 0 for all
    #[arg(long, value_name = "CHARS", default_value_t = DEFAULT_BUDGET, value_parser = parse_budget)]
    budget: usize,
}

impl Budget {
    pub fn characters(self) -> Option<usize> {
        (self.budget > 0).then_some(self.budget)
    }
}

impl FormatArgs {
    fn chosen(&self, default: Format) -> (tools::Format, Option<usize>) {
        let format = match self.format.unwrap_or(default) {
            Format::Json => tools::Format::Json,
            Format::Text => tools::Format::Text,
        };
        (format, self.budget.characters())
    }

    pub fn for_command(&self) -> Style {
        let (format, budget) = self.chosen(Format::Json);
        Style::for_command(format, budget)
    }

    pub fn for_model(&self) -> Style {
        let (format, budget) = self.chosen(Format::Text);
        Style::for_model(format, budget)
    }
}

fn parse_budget(text: &str) -> Result<usize, String> {
    let budget = text.parse().ok().filter(|&budget| budget == 0 || budget >= MIN_BUDGET);
    budget.ok_or_else(|| format!("give at least {MIN_BUDGET}, or 0 for no limit"))
}
