//! The `capture` subcommand, and the flags that rule the `capture_screen` tool.

use std::{path::PathBuf, time::Duration};

use image_evidence::{
    evidence::Rect,
    query,
    tools::{Camera, CaptureRequest, CaptureRules, Settings, Style},
};

use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
    stdio,
};

/// What the user allows.
#[derive(clap::Args)]
pub struct Rules {
    /// Name a region of the screen; may be repeated, or separated by semicolons
    #[arg(long, value_name = "NAME=X,Y,W,H", env = "IMAGE_EVIDENCE_PRESETS", value_delimiter = ';', value_parser = parse_preset)]
    define_preset: Vec<(String, Rect)>,
    /// Capture nothing outside the presets
    #[arg(long, requires = "define_preset")]
    presets_only: bool,
    /// Append the time, region and output size of each capture to this file
    #[arg(long, value_name = "FILE")]
    audit_log: Option<PathBuf>,
}

fn parse_preset(text: &str) -> Result<(String, Rect), String> {
    let (name, region) = text.split_once('=').ok_or("give NAME=X,Y,W,H")?;
    Ok((name.trim().into(), query::parse_region(region).map_err(|error| error.to_string())?))
}

#[derive(clap::Args)]
struct Request {
    /// A region that the user has named
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Part of a window's title or program name
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
    /// A box on the desktop as x,y,w,h; x and y may be negative
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// A monitor's number from 1, its name, or main
    #[arg(long)]
    monitor: Option<String>,
    /// Wait until this text appears
    #[arg(long, value_name = "TEXT")]
    wait_for: Option<String>,
    /// Wait for changes, and report only them
    #[arg(long)]
    watch: bool,
    /// Seconds to wait
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Rules {
    pub fn allow(&self, engine: &EngineArgs, settings: &mut Settings) -> Result<(), Failure> {
        settings.capture = Some(self.prepare(engine));
        Ok(())
    }

    /// Says what `action` changes in a preset.
    pub fn changes_from(
        &self,
        engine: &EngineArgs,
        (preset, wait): (&str, Duration),
        style: &Style,
        action: impl FnOnce(),
    ) -> Result<String, Failure> {
        Ok(Camera::new(self.prepare(engine), &engine.options())?.changes_from(preset, wait, style, action)?)
    }

    fn prepare(&self, engine: &EngineArgs) -> CaptureRules {
        #[cfg(windows)]
        declare_dpi_awareness();
        let mut rules = CaptureRules::default();
        (rules.presets, rules.presets_only) = (self.define_preset.clone(), self.presets_only);
        (rules.audit_log, rules.mask_personal) = (self.audit_log.clone(), !engine.privacy.is_chosen());
        rules
    }
}

/// xcap crops a window by DWM's bounds, in real pixels, and by its rectangle, which Windows scales unless this is done.
#[cfg(windows)]
fn declare_dpi_awareness() {
    use windows_sys::Win32::UI::HiDpi::{DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext};
    // SAFETY: it takes a constant. It fails only when the awareness is already set, and that one then holds.
    unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let camera = Camera::new(self.rules.prepare(&self.engine), &self.engine.options())?;
        let Request { preset, window, region, monitor, wait_for, watch, timeout } = self.request;
        let request = CaptureRequest { preset, window, region, monitor, wait_for, watch, timeout };
        let mut printed = Ok(());
        camera.stream(&request, &self.format.for_command(), |text| {
            printed = stdio::print(&text);
            printed.is_ok()
        })?;
        printed
    }
}
