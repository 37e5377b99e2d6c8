//! Stands in for `capture` in a build without it.

use std::time::Duration;

use image_evidence::tools::{Settings, Style};

use crate::{args::EngineArgs, failure::Failure};

#[derive(clap::Args)]
pub struct Rules {}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[arg(hide = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl Rules {
    pub fn allow(&self, _: &EngineArgs, _: &mut Settings) -> Result<(), Failure> {
        refuse()
    }

    pub fn changes_from(
        &self,
        _: &EngineArgs,
        _: (&str, Duration),
        _: &Style,
        _: impl FnOnce(),
    ) -> Result<String, Failure> {
        refuse()
    }
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        refuse()
    }
}

fn refuse<T>() -> Result<T, Failure> {
    Err(Failure::Usage(
        "this build cannot capture the screen: use a desktop binary, or build with `--features capture`".into(),
    ))
}
