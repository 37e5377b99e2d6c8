//! The flags of the subcommands that serve tools.

use image_evidence::tools::{Settings, Toolbox};

use super::capture;
use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
};

/// The user's settings. No argument of a tool can change them.
#[derive(clap::Args)]
pub struct ToolArgs {
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Offer models the capture_screen tool
    #[arg(long)]
    allow_capture: bool,
    #[command(flatten)]
    capture: capture::Rules,
}

impl ToolArgs {
    pub fn toolbox(&self) -> Result<Toolbox, Failure> {
        let mut settings = Settings::default();
        (settings.engine, settings.style) = (self.engine.options(), self.format.for_model());
        if self.allow_capture {
            self.capture.allow(&self.engine, &mut settings)?;
        }
        Ok(Toolbox::new(settings)?)
    }
}
