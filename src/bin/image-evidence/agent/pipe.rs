//! One tool call over a pipe, for plugins whose files may not be on this machine.
//!
//! The request is one line of JSON, followed by the bytes of each image that it lists, in order.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use image_evidence::{Error, ErrorKind, Picture, tools::Caller};
use serde::Deserialize;

use super::tool_args::ToolArgs;
use crate::{failure::Failure, stdio};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Print the tools' definitions as JSON instead
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    settings: ToolArgs,
}

#[derive(Deserialize)]
struct Request {
    name: String,
    arguments: serde_json::Map<String, serde_json::Value>,
    images: Vec<Image>,
}

#[derive(Deserialize)]
struct Image {
    /// As the arguments spell it.
    path: PathBuf,
    bytes: u64,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let toolbox = self.settings.toolbox()?;
        if self.list {
            return stdio::print(&serde_json::json!(toolbox.definitions()).to_string());
        }
        let (request, contents) = receive(io::stdin().lock()).map_err(|error| {
            // The cause may quote the line, at any length.
            Failure::Usage(format!("standard input does not hold a tool call: {:.200}", error.to_string()))
        })?;
        let load = |path: &Path| {
            let index = request.images.iter().position(|image| image.path == path);
            let bytes = index.map(|index| &contents[index]).ok_or_else(|| Error::new(ErrorKind::NotFound, "not sent"));
            bytes.and_then(|bytes| Picture::from_bytes(bytes)).map_err(|error| error.about(path))
        };
        stdio::print(&toolbox.call_from(&Caller::loading(&load), &request.name, request.arguments.into())?)
    }
}

fn receive(mut input: impl BufRead) -> io::Result<(Request, Vec<Vec<u8>>)> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    let content = |image: &Image| {
        let mut bytes = Vec::new();
        input.by_ref().take(image.bytes).read_to_end(&mut bytes).map(|_| bytes)
    };
    let contents = request.images.iter().map(content).collect::<io::Result<_>>()?;
    Ok((request, contents))
}
