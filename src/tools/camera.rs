//! The `capture_screen` tool, and the user's rules for it.

use std::{path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    arguments::{invalid, optional_region},
    definition::Definition,
    style::Style,
};
use crate::{
    Cancel, Error, ErrorKind, Options,
    capture::{AuditLog, Patience, Screen, Target},
    evidence::Rect,
    privacy,
};

pub(super) const TOOL: &str = "capture_screen";

const DESCRIPTION: &str = "Look at the live screen now, when the user says look at my screen or this window (看屏幕). \
    Reads it as read_image does. Take no more than is needed: give one of preset, window, region and monitor.";

/// In seconds.
const DEFAULT_TIMEOUT: u64 = 30;

/// In seconds. Clients commonly give a tool call up after 60.
const MAX_TOOL_TIMEOUT: u64 = 50;

const INTERVAL: Duration = Duration::from_millis(300);

/// What the user allows. The default allows the whole screen, and masks personal details as well as credentials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaptureRules {
    /// Regions of the screen, each with its name.
    pub presets: Vec<(String, Rect)>,
    /// Whether nothing outside the presets may be captured.
    pub presets_only: bool,
    /// The file to which the time, region and output size of each capture are appended.
    pub audit_log: Option<PathBuf>,
    /// Whether personal details are masked, whatever the engine's options say of them.
    pub mask_personal: bool,
}

impl Default for CaptureRules {
    fn default() -> Self {
        Self { presets: Vec::new(), presets_only: false, audit_log: None, mask_personal: true }
    }
}

/// What to capture. Give one of `preset`, `window`, `region` and `monitor`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaptureRequest {
    /// A region that the user has named
    pub preset: Option<String>,
    /// Part of a window's title or program name
    pub window: Option<String>,
    /// A box on the desktop as x,y,w,h; x and y may be negative
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    pub region: Option<Rect>,
    /// A monitor's number from 1, its name, or main
    pub monitor: Option<String>,
    /// Wait until this text appears
    pub wait_for: Option<String>,
    /// Wait for changes, and report only them
    #[serde(default)]
    pub watch: bool,
    /// Seconds to wait
    pub timeout: Option<u64>,
}

/// Captures the screen within the user's rules.
pub struct Camera {
    screen: Screen,
    rules: CaptureRules,
    audit: Option<AuditLog>,
}

impl Camera {
    /// Loads the engine, and opens the audit log.
    pub fn new(rules: CaptureRules, options: &Options) -> Result<Self, Error> {
        let personal = options.privacy.personal || rules.mask_personal;
        let options = Options { privacy: privacy::Settings { personal, ..options.privacy.clone() }, ..options.clone() };
        let audit = rules.audit_log.as_deref().map(AuditLog::open).transpose()?;
        Ok(Self { screen: Screen::with_options(&options)?, rules, audit })
    }

    /// Hands each result to `emit`, which says whether to go on. A watch with no timeout goes on until it says no.
    pub fn stream(
        &self,
        request: &CaptureRequest,
        style: &Style,
        emit: impl FnMut(String) -> bool,
    ) -> Result<(), Error> {
        let seconds = request.timeout.or((!request.watch).then_some(DEFAULT_TIMEOUT));
        let patience =
            Patience { timeout: seconds.map(Duration::from_secs), interval: INTERVAL, is_cancelled: &|| false };
        self.run(request, style, patience, emit)
    }

    /// Says what `action` changes in a preset, waiting up to `wait` after it for a change to show.
    pub fn changes_from(
        &self,
        preset: &str,
        wait: Duration,
        style: &Style,
        action: impl FnOnce(),
    ) -> Result<String, Error> {
        let target = self.target(&CaptureRequest { preset: Some(preset.into()), ..CaptureRequest::default() })?;
        let patience = Patience { timeout: Some(wait), interval: INTERVAL, is_cancelled: &|| false };
        let (area, changes) = self.screen.changes_from(&target, patience, action)?;
        let text = changes.map_or_else(|| nothing_changed(wait.as_secs()), |changes| style.answer(&changes));
        self.record(area, text.len()).map(|()| text)
    }

    fn presets(&self) -> String {
        let presets: Vec<_> = self.rules.presets.iter().map(|(name, region)| format!("{name} ({region})")).collect();
        if presets.is_empty() { "none".into() } else { presets.join(", ") }
    }

    pub(super) fn definition(&self) -> Definition {
        let limit = if self.rules.presets_only { " Nothing outside them may be captured." } else { "" };
        Definition::of::<CaptureRequest>(TOOL, &format!("{DESCRIPTION} Presets: {}.{limit}", self.presets()), &[])
    }

    /// A tool call has one result, so a watch ends at the first change.
    pub(super) fn call(&self, request: &CaptureRequest, style: &Style, cancel: &Cancel) -> Result<String, Error> {
        let seconds = request.timeout.unwrap_or(DEFAULT_TIMEOUT);
        if seconds > MAX_TOOL_TIMEOUT {
            return Err(invalid(format!("the timeout is {seconds}: give 0 to {MAX_TOOL_TIMEOUT} seconds")));
        }
        let patience = Patience {
            timeout: Some(Duration::from_secs(seconds)),
            interval: INTERVAL,
            is_cancelled: &|| cancel.is_cancelled(),
        };
        let mut result = nothing_changed(seconds);
        self.run(request, style, patience, |text| {
            result = text;
            false
        })?;
        Ok(result)
    }

    fn target(&self, request: &CaptureRequest) -> Result<Target, Error> {
        let presets = &self.rules.presets;
        let target = match (&request.preset, &request.window, request.region, request.monitor.as_deref()) {
            (Some(name), None, None, None) => match presets.iter().find(|(own, _)| own == name) {
                Some((_, region)) => Target::Region(*region),
                None => {
                    return Err(invalid(format!("there is no preset {name:?}; presets: {}", self.presets())));
                }
            },
            (None, Some(title), None, None) => Target::Window(title.clone()),
            (None, None, Some(region), None) => Target::Region(region),
            (None, None, None, Some("main")) => Target::MainMonitor,
            (None, None, None, Some(name)) => Target::Monitor(name.into()),
            _ => return Err(invalid("give exactly one of preset, window, region and monitor")),
        };
        let is_listed =
            matches!(target, Target::Region(region) if presets.iter().any(|(_, preset)| preset.contains(region)));
        if self.rules.presets_only && !is_listed {
            return Err(invalid(format!("the user allows captures only inside these presets: {}", self.presets())));
        }
        Ok(target)
    }

    fn record(&self, area: Rect, output_bytes: usize) -> Result<(), Error> {
        self.audit.iter().try_for_each(|audit| audit.record(area, output_bytes))
    }

    /// Hands each result to `emit`, which says whether to go on.
    fn run(
        &self,
        request: &CaptureRequest,
        style: &Style,
        patience: Patience,
        mut emit: impl FnMut(String) -> bool,
    ) -> Result<(), Error> {
        let target = self.target(request)?;
        let mut send = |area: Rect, text: String| self.record(area, text.len()).map(|()| emit(text));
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
                    return Err(Error::new(ErrorKind::Capture, format!("{phrase:?} did not appear in {seconds} s")));
                }
            },
            (None, true) => {
                let mut sent = None;
                let area = self.screen.watch(&target, patience, |area, diff| {
                    matches!(sent.insert(send(area, style.answer(&diff))), Ok(true))
                })?;
                return sent.map_or_else(|| self.record(area, 0), |sent| sent.map(drop));
            }
            (Some(_), true) => return Err(invalid("give wait_for or watch, not both")),
        };
        send(capture.area, style.evidence(capture.evidence)).map(drop)
    }
}

fn nothing_changed(seconds: u64) -> String {
    format!("Nothing changed in {seconds} s.")
}
