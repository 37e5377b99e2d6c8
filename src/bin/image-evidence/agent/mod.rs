//! What the command offers to models and agents.

mod ask;
#[cfg_attr(not(feature = "capture"), path = "no_capture.rs")]
mod capture;
mod mcp;
mod pipe;
mod questions;
mod tool_args;
mod transport;

use self::{
    questions::{Asked, Color, Compare, Find},
    tool_args::ToolArgs,
};
use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find text, an icon, a colour, a smaller picture or a shape in an image, or text in a folder
    Find(Asked<Find>),
    /// Measure the exact colour at a point or in a box
    Color(Asked<Color>),
    /// Say what changed between two images
    Diff(Asked<Compare>),
    /// Ask a vision model of your choice about an image
    Ask(ask::Args),
    #[cfg_attr(feature = "capture", command(about = "Read the live screen"))]
    #[cfg_attr(not(feature = "capture"), command(about = "Read the live screen (not in this build)"))]
    Capture(capture::Args),
    /// Serve the tools for models over MCP, on standard input and output
    Mcp(ToolArgs),
    /// Answer one tool call from standard input, for a plugin
    Tool(pipe::Args),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Find(asked) => asked.run(),
            Self::Color(asked) => asked.run(),
            Self::Diff(asked) => asked.run(),
            Self::Ask(args) => args.run(),
            Self::Capture(args) => args.run(),
            Self::Mcp(args) => mcp::serve(args.tools()?),
            Self::Tool(args) => args.run(),
        }
    }
}
