//! The live screen. Pixels stay in memory, and only until they are read.
//!
//! On Windows the program must have declared itself aware of DPI, or a scaled display gives a cropped window.

mod audit;
mod display;

use std::{
    thread,
    time::{Duration, Instant},
};

pub use self::audit::AuditLog;
use crate::{
    Engine, Error, ErrorKind, Evidence, Options, Picture,
    evidence::Rect,
    query::{self, Scope, TextMatch, diff},
};

/// What to capture. Boxes are in the desktop's coordinates, which are negative left of and above the main monitor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// The main monitor.
    MainMonitor,
    /// A monitor, by its name or its number from 1.
    Monitor(String),
    /// The one window whose title or program's name holds this text.
    Window(String),
    /// A box on one monitor.
    Region(Rect),
}

/// One capture, read.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Where on the desktop it was taken. Boxes in the evidence start from this one's corner.
    pub area: Rect,
    /// What it shows.
    pub evidence: Evidence,
}

/// How long to keep looking, and how often.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    /// When to give up; `None` for never.
    pub timeout: Option<Duration>,
    /// The pause between two looks.
    pub interval: Duration,
    /// Asked before each look; true gives up.
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Patience<'_> {
    /// Pauses before the next look. False when there is to be none.
    fn pause(&self, start: Instant) -> bool {
        let left = self.timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(start.elapsed()));
        thread::sleep(self.interval.min(left));
        !left.is_zero() && !(self.is_cancelled)()
    }
}

/// Captures and reads the screen.
pub struct Screen {
    engine: Engine,
}

impl Screen {
    /// Masks personal details as well as credentials, since a screen shows what nobody chose to share.
    pub fn new() -> Result<Self, Error> {
        let mut options = Options::default();
        options.privacy.personal = true;
        Self::with_options(&options)
    }

    /// Masks what `options` say, and no more.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        Ok(Self { engine: Engine::with_options(options)? })
    }

    /// Captures once.
    pub fn read(&self, target: &Target) -> Result<Capture, Error> {
        let (area, picture) = display::grab(target)?;
        if picture.pixels().iter().all(|&level| level == 0) {
            let causes = "the screen is locked or asleep, the content is protected, or capture is not permitted";
            return Err(Error::new(ErrorKind::Capture, format!("the capture of {area} is all black: {causes}")));
        }
        self.describe(area, &picture)
    }

    fn describe(&self, area: Rect, picture: &Picture) -> Result<Capture, Error> {
        let mut evidence = self.engine.read(picture)?;
        let scale = f64::from(picture.pixels().width()) / f64::from(area.width);
        let divide = if (scale - 1.0).abs() > 0.01 { format!("divide by {scale:.2}, then ") } else { String::new() };
        let Rect { x, y, .. } = area;
        evidence.warnings.push(format!("Captured from the screen. For desktop coordinates, {divide}add {x},{y}."));
        Ok(Capture { area, evidence })
    }

    /// Captures until `phrase` is on the screen, or patience runs out. Gives the last capture, and the phrase's place.
    ///
    /// A window that is not open yet is waited for too.
    pub fn wait_for(
        &self,
        target: &Target,
        phrase: &str,
        patience: Patience,
    ) -> Result<(Capture, Option<TextMatch>), Error> {
        let start = Instant::now();
        let mut last: Option<(String, Capture)> = None;
        loop {
            match display::grab(target) {
                Ok((_, picture)) if last.as_ref().is_some_and(|(digest, _)| *digest == picture.source().sha256) => {}
                Ok((area, picture)) => {
                    let capture = self.describe(area, &picture)?;
                    let mut matches =
                        query::find_text(&capture.evidence, phrase, &Scope::default())?.matches.into_iter();
                    if let Some(found) = matches.find(|found| found.exact || is_misreading(&found.text, phrase)) {
                        return Ok((capture, Some(found)));
                    }
                    last = Some((picture.source().sha256.clone(), capture));
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            if !patience.pause(start) {
                // Once more, so that a black screen or a missing window is named.
                return Ok((self.read(target)?, None));
            }
        }
    }

    /// Calls `report` with the area and the changes whenever there are some, until it returns false or patience runs
    /// out. Gives the area that was watched last.
    pub fn watch(
        &self,
        target: &Target,
        patience: Patience,
        mut report: impl FnMut(Rect, diff::Diff) -> bool,
    ) -> Result<Rect, Error> {
        let start = Instant::now();
        let (mut area, mut picture) = display::grab(target)?;
        let mut evidence = self.engine.read(&picture)?;
        while patience.pause(start) {
            let next;
            (area, next) = display::grab(target)?;
            if next.source().sha256 != picture.source().sha256 {
                let read = self.engine.read(&next)?;
                let changes = diff::compare((&picture, &evidence), (&next, &read));
                (picture, evidence) = (next, read);
                if !changes.changes.iter().all(is_caret) && !report(area, changes) {
                    break;
                }
            }
        }
        Ok(area)
    }

    /// What `action` changes. After it the screen is watched until it has changed and come to rest, or patience runs
    /// out. Gives the area, and the changes if there are any.
    pub fn changes_from(
        &self,
        target: &Target,
        patience: Patience,
        action: impl FnOnce(),
    ) -> Result<(Rect, Option<diff::Diff>), Error> {
        let (area, before) = display::grab(target)?;
        action();
        let (start, mut after) = (Instant::now(), display::grab(target)?.1);
        let mut compared = before.source().sha256.clone();
        loop {
            let is_last = !patience.pause(start);
            let previous = std::mem::replace(&mut after, display::grab(target)?.1);
            let digest = &after.source().sha256;
            if (is_last || *digest == previous.source().sha256) && *digest != compared {
                let (old, new) = rayon::join(|| self.engine.read(&before), || self.engine.read(&after));
                let changes = diff::compare((&before, &old?), (&after, &new?));
                if !changes.changes.iter().all(is_caret) {
                    return Ok((area, Some(changes)));
                }
                compared.clone_from(digest);
            }
            if is_last {
                return Ok((area, None));
            }
        }
    }
}

/// Whether two texts differ only as look-alike characters do. "Step 2" is no misreading of "Step 3".
fn is_misreading(read: &str, phrase: &str) -> bool {
    let key = |text: &str| {
        let text: String = text.to_lowercase().split_whitespace().collect();
        text.replace(['1', 'i', '|'], "l").replace('0', "o").replace('5', "s")
    };
    key(read) == key(phrase)
}

/// A blinking text cursor is no news.
fn is_caret(change: &diff::Change) -> bool {
    let is_text = change.subjects.iter().any(|subject| subject.kind == "text");
    !is_text && change.rect.width <= 3 && change.rect.height <= 64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_look_alikes_end_a_wait() {
        assert!(is_misreading("Bui1d done", "build done"));
        assert!(!is_misreading("Step 2 done", "Step 3 done"));
    }
}
