//! What the command offers to models and agents.

#[cfg(feature = "capture")]
mod capture;
mod mcp;
mod output;
mod pipe;
mod privacy;
mod questions;
mod reader;
mod tools;

use std::path::Path;

pub use self::{output::OutputArgs, privacy::PrivacyArgs};
use self::{
    output::{Format, FormatArgs},
    questions::{Color, Compare, Find, Question},
    reader::Reader,
    tools::{ToolArgs, Toolbox},
};
use crate::{engine_args::EngineArgs, failure::Failure};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find text, a colour, a smaller picture or a shape in an image
    Find(Asked<Find>),
    /// Measure the exact colour at a point or in a box
    Color(Asked<Color>),
    /// Say what changed between two images
    Diff(Asked<Compare>),
    /// Read the live screen
    #[cfg(feature = "capture")]
    Capture(capture::Args),
    /// Read the live screen (not in this build)
    #[cfg(not(feature = "capture"))]
    Capture {
        #[arg(hide = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Serve the tools for models over MCP, on standard input and output
    Mcp(ToolArgs),
    /// Answer one tool call from standard input, for a plugin
    Tool(pipe::Args),
}

#[derive(clap::Args)]
pub struct Asked<Q: clap::Args> {
    #[command(flatten)]
    question: Q,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl<Q: clap::Args + Question> Asked<Q> {
    fn run(&self) -> Result<(), Failure> {
        let (reader, style) = (Reader::new(self.engine.options()?), self.format.style(Format::Json));
        crate::print(&self.question.answer(&reader, &|path: &Path| Ok(crate::load(path)?), &style)?)
    }
}

impl Command {
    pub fn run(&self) -> Result<(), Failure> {
        match self {
            Self::Find(asked) => asked.run(),
            Self::Color(asked) => asked.run(),
            Self::Diff(asked) => asked.run(),
            #[cfg(feature = "capture")]
            Self::Capture(args) => args.run(),
            #[cfg(not(feature = "capture"))]
            Self::Capture { .. } => Err(no_capture()),
            Self::Mcp(args) => mcp::serve(Toolbox::new(args)?),
            Self::Tool(args) => args.run(),
        }
    }
}

#[cfg(not(feature = "capture"))]
fn no_capture() -> Failure {
    Failure::Usage(
        "this build cannot capture the screen: use a desktop binary, or build with `--features capture`".into(),
    )
}
