//! The flags of the subcommands that serve tools, and the tools that they make.

use std::{path::Path, time::Duration};

use image_evidence::{
    Error,
    tools::{Caller, Definition, Settings, Toolbox},
};
use serde_json::Value;

use super::{ask::VisionArgs, capture};
use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
    sources::Sources,
};

/// The user's settings. No argument of a tool can change them.
#[derive(clap::Args)]
pub struct ToolArgs {
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    vision: VisionArgs,
    /// Offer models the capture_screen tool
    #[arg(long)]
    allow_capture: bool,
    #[command(flatten)]
    capture: capture::Rules,
}

impl ToolArgs {
    pub fn tools(&self) -> Result<Tools, Failure> {
        let mut settings = Settings::default();
        (settings.engine, settings.style) = (self.engine.options(), self.format.for_model());
        settings.vision = self.vision.server();
        if self.allow_capture {
            self.capture.allow(&self.engine, &mut settings)?;
        }
        Ok(Tools { toolbox: Toolbox::new(settings)?, sources: self.sources.clone() })
    }

    /// Says what `action` changes in a preset, waiting that long for a change to show.
    pub fn changes_from(&self, preset: (&str, Duration), action: impl FnOnce()) -> Result<String, Failure> {
        self.capture.changes_from(&self.engine, preset, &self.format.for_model(), action)
    }
}

/// The library's tools, with the sources of images that the user allows.
pub struct Tools {
    toolbox: Toolbox,
    sources: Sources,
}

impl Tools {
    pub fn definitions(&self) -> Vec<Definition> {
        let mut definitions = self.toolbox.definitions();
        for definition in definitions.iter_mut().filter(|definition| definition.name == "read_image") {
            definition.description.push_str(self.sources.advice());
        }
        definitions
    }

    /// Answers a call whose files come from `files`.
    pub fn call(&self, files: &Caller, name: &str, arguments: Value) -> Result<String, Error> {
        let load = |name: &Path| self.sources.load(name, files.load);
        let mut caller = files.clone();
        caller.load = &load;
        self.toolbox.call_from(&caller, name, arguments)
    }
}
