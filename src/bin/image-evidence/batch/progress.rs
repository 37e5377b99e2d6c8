//! The progress bar and the closing summary, on standard error.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressStyle};

use super::record::Outcome;

pub struct Progress {
    bar: ProgressBar,
    shares_terminal: bool,
    read: usize,
    failed: usize,
    kept: usize,
}

pub struct Summary {
    pub text: String,
    pub has_failures: bool,
    /// Scripts hear nothing of a plain success.
    pub is_wanted: bool,
}

/// A bar that shows only when standard error is a terminal.
pub fn bar(length: usize, activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len}, {eta} left{msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is valid")).with_prefix(activity)
}

impl Progress {
    pub fn new(images: usize) -> Self {
        Self { bar: bar(images, "reading"), shares_terminal: io::stdout().is_terminal(), read: 0, failed: 0, kept: 0 }
    }

    /// Runs `write` with the bar out of its way.
    pub fn aside<R>(&self, write: impl FnOnce() -> R) -> R {
        if self.shares_terminal { self.bar.suspend(write) } else { write() }
    }

    pub fn count(&mut self, outcome: &Outcome) {
        let failed = match outcome {
            Outcome::New(record) => record.failed,
            Outcome::Kept { failed } => {
                self.kept += 1;
                self.bar.reset_eta();
                *failed
            }
        };
        if failed {
            self.failed += 1;
            self.bar.set_message(format!(", {} failed", self.failed));
        } else {
            self.read += 1;
        }
        self.bar.inc(1);
    }

    pub fn finish(self) -> Summary {
        self.bar.finish_and_clear();
        let Self { read, failed, kept, .. } = self;
        let seconds = self.bar.elapsed().as_secs_f64();
        let text = match (read + failed, kept) {
            (0, _) => "no images were found".into(),
            (_, 0) => format!("{read} read, {failed} failed, in {seconds:.1} s"),
            _ => format!("{read} read, {failed} failed, in {seconds:.1} s; {kept} of these were already in the output"),
        };
        let is_wanted = io::stderr().is_terminal() || kept > 0 || read == 0;
        Summary { text, has_failures: failed > 0, is_wanted }
    }
}
