//! How the command ends when it does not succeed.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use image_evidence::{ErrorKind, render::printable};

/// Why the command stopped.
#[derive(Debug)]
pub enum Failure {
    /// The call was wrong. Exit status 2.
    Usage(String),
    /// The work could not be done. Exit status 1.
    Failed(String),
    /// Whoever read the output has left, which is no error.
    ClosedPipe,
}

impl Failure {
    /// The failure to write to `target`.
    pub fn writing(target: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Failed(format!("cannot write to {target}: {error}")),
        }
    }

    /// Prints the message and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Usage(message) => (2, message),
            Self::Failed(message) => (1, message),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        let _ = writeln!(io::stderr(), "image-evidence: {}", printable(&message));
        ExitCode::from(status)
    }
}

impl From<image_evidence::Error> for Failure {
    fn from(error: image_evidence::Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidArgument => Self::Usage(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
