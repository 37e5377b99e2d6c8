//! One tool call over a pipe, for plugins whose files may not be on this machine.
//!
//! The request is one line of JSON, followed by the bytes of each image that it lists, in order.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use image_evidence::{Error, ErrorKind, Picture, input::name, tools::Caller};
use serde::Deserialize;
use serde_json::Value;

use super::tool_args::ToolArgs;
use crate::{failure::Failure, stdio};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Print the tools' definitions as JSON instead
    #[arg(long)]
    list: bool,
    /// Print as JSON the paths that this name of an image may mean instead
    #[arg(long, value_name = "NAME", conflicts_with = "list", allow_hyphen_values = true)]
    paths: Option<PathBuf>,
    /// Instead capture this preset, print "ready", and when standard input closes say what has changed
    #[arg(long, value_name = "PRESET", conflicts_with_all = ["list", "paths"])]
    changes: Option<String>,
    /// How long a change may take to show after that
    #[arg(long, value_name = "SECONDS", default_value_t = 2, requires = "changes")]
    wait: u64,
    #[command(flatten)]
    settings: ToolArgs,
}

#[derive(Deserialize)]
struct Request {
    name: String,
    arguments: serde_json::Map<String, Value>,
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
        if let Some(name) = &self.paths {
            let paths = name::paths(name);
            return stdio::print(&paths.iter().filter_map(|path| path.to_str()).collect::<Value>().to_string());
        }
        if let Some(preset) = &self.changes {
            return stdio::print(&self.settings.changes_from((preset, Duration::from_secs(self.wait)), await_plugin)?);
        }
        let tools = self.settings.tools()?;
        if self.list {
            return stdio::print(&serde_json::json!(tools.definitions()).to_string());
        }
        let (request, contents) = receive(io::stdin().lock()).map_err(|error| {
            // The cause may quote the line, at any length.
            Failure::Usage(format!("standard input does not hold a tool call: {:.200}", error.to_string()))
        })?;
        let load = |path: &Path| {
            if let Some(picture) = name::inline(path) {
                return picture;
            }
            let index = request.images.iter().position(|image| image.path == path);
            let bytes = index.map(|index| &contents[index]).ok_or_else(|| Error::new(ErrorKind::NotFound, "not sent"));
            bytes.and_then(|bytes| Picture::from_bytes(bytes)).map_err(|error| error.about(path))
        };
        stdio::print(&tools.call(&Caller::loading(&load), &request.name, request.arguments.into())?)
    }
}

/// Either failure means that the plugin has left, which printing the result finds out too.
fn await_plugin() {
    let _ = stdio::print("ready");
    let _ = io::copy(&mut io::stdin().lock(), &mut io::sink());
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
