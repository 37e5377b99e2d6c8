//! The `capture` subcommand and the `capture_screen` tool.

use std::{path::PathBuf, time::Duration};

use image_evidence::{
    capture::{AuditLog, Patience, Screen, Target},
    evidence::Rect,
    query,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    output::{Format, FormatArgs, Style},
    questions::optional_region,
    tools::Definition,
};
use crate::{engine_args::EngineArgs, failure::Failure};

pub const TOOL: &str = "capture_screen";

const DESCRIPTION: &str = "Look at the live screen now, when the user says look at my screen or this window (看屏幕). \
    Reads it as read_image does. Take no more than is needed: give one of preset, window, region and monitor.";

const DEFAULT_TIMEOUT: u64 = 30;

/// In seconds. Clients commonly give a tool call up after 60.
const MAX_TOOL_TIMEOUT: u64 = 50;

const INTERVAL: Duration = Duration::from_millis(300);

/// What the user allows.
#[derive(clap::Args, Clone)]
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

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// A region that the user has named
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Part of a window's title or program name
    #[arg(long, value_name = "TITLE")]
    window: Option<String>,
    /// A box on the desktop as x,y,w,h; x and y may be negative
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    region: Option<Rect>,
    /// A monitor's number from 1, its name, or main
    #[arg(long)]
    monitor: Option<String>,
    /// Wait until this text appears
    #[arg(long, value_name = "TEXT")]
    wait_for: Option<String>,
    /// Wait for changes, and report only them
    #[arg(long)]
    #[serde(default)]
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

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let seconds = self.request.timeout.or((!self.request.watch).then_some(DEFAULT_TIMEOUT));
        let patience =
            Patience { timeout: seconds.map(Duration::from_secs), interval: INTERVAL, is_cancelled: &|| false };
        let camera = Camera::new(&self.rules, &self.engine)?;
        camera.run(&self.request, &self.format.style(Format::Json), patience, &mut |text| {
            crate::print(&text).map(|()| true)
        })
    }
}

pub struct Camera {
    screen: Screen,
    rules: Rules,
    audit: Option<AuditLog>,
}

impl Camera {
    pub fn new(rules: &Rules, engine: &EngineArgs) -> Result<Self, Failure> {
        let mut options = engine.options()?;
        options.privacy = engine.privacy.settings_for_captures();
        let audit = rules.audit_log.as_deref().map(AuditLog::open).transpose()?;
        Ok(Self { screen: Screen::with_options(&options)?, rules: rules.clone(), audit })
    }

    fn presets(&self) -> String {
        let presets: Vec<_> =
            self.rules.define_preset.iter().map(|(name, region)| format!("{name} ({region})")).collect();
        if presets.is_empty() { "none".into() } else { presets.join(", ") }
    }

    pub fn definition(&self) -> Definition {
        let limit = if self.rules.presets_only { " Nothing outside them may be captured." } else { "" };
        Definition::of::<Request>(TOOL, &format!("{DESCRIPTION} Presets: {}.{limit}", self.presets()), &[])
    }

    /// A tool call has one result, so a watch ends at the first change.
    pub fn call(&self, request: &Request, style: &Style, is_cancelled: &dyn Fn() -> bool) -> Result<String, Failure> {
        let seconds = request.timeout.unwrap_or(DEFAULT_TIMEOUT);
        if seconds > MAX_TOOL_TIMEOUT {
            return Err(Failure::Usage(format!("the timeout is {seconds}: give 0 to {MAX_TOOL_TIMEOUT} seconds")));
        }
        let patience = Patience { timeout: Some(Duration::from_secs(seconds)), interval: INTERVAL, is_cancelled };
        let mut result = format!("Nothing changed in {seconds} s.");
        self.run(request, style, patience, &mut |text| {
            result = text;
            Ok(false)
        })?;
        Ok(result)
    }

    fn target(&self, request: &Request) -> Result<Target, Failure> {
        let presets = &self.rules.define_preset;
        let target = match (&request.preset, &request.window, request.region, request.monitor.as_deref()) {
            (Some(name), None, None, None) => match presets.iter().find(|(own, _)| own == name) {
                Some((_, region)) => Target::Region(*region),
                None => {
                    return Err(Failure::Usage(format!("there is no preset {name:?}; presets: {}", self.presets())));
                }
            },
            (None, Some(title), None, None) => Target::Window(title.clone()),
            (None, None, Some(region), None) => Target::Region(region),
            (None, None, None, Some("main")) => Target::MainMonitor,
            (None, None, None, Some(name)) => Target::Monitor(name.into()),
            _ => return Err(Failure::Usage("give exactly one of preset, window, region and monitor".into())),
        };
        let is_listed =
            matches!(target, Target::Region(region) if presets.iter().any(|(_, preset)| preset.contains(region)));
        if self.rules.presets_only && !is_listed {
            return Err(Failure::Usage(format!(
                "the user allows captures only inside these presets: {}",
                self.presets()
            )));
        }
        Ok(target)
    }

    fn record(&self, area: Rect, output_bytes: usize) -> Result<(), Failure> {
        Ok(self.audit.iter().try_for_each(|audit| audit.record(area, output_bytes))?)
    }

    /// Hands each result to `emit`, which says whether to go on.
    fn run(
        &self,
        request: &Request,
        style: &Style,
        patience: Patience,
        emit: &mut dyn FnMut(String) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let target = self.target(request)?;
        let mut send = |area: Rect, text: String| self.record(area, text.len()).and_then(|()| emit(text));
        let capture = match (&request.wait_for, request.watch) {
            (None, false) => self.screen.read(&target)?,
            (Some(phrase), false) => match self.screen.wait_for(&target, phrase, patience)? {
                (mut capture, Some(found)) => {
                    capture.evidence.warnings.push(format!("The awaited text is at {}.", found.rect));
                    capture
                }
                (capture, None) => {
                    self.record(capture.area, 0)?;
                    let seconds = patience.timeout.unwrap_or_default().as_secs();
                    return Err(Failure::Failed(format!("{phrase:?} did not appear in {seconds} s")));
                }
            },
            (None, true) => {
                let mut sent = None;
                let area = self.screen.watch(&target, patience, |area, diff| {
                    matches!(sent.insert(send(area, style.answer(&diff))), Ok(true))
                })?;
                return sent.map_or_else(|| self.record(area, 0), |sent| sent.map(drop));
            }
            (Some(_), true) => return Err(Failure::Usage("give wait_for or watch, not both".into())),
        };
        send(capture.area, style.evidence(capture.evidence)).map(drop)
    }
}
