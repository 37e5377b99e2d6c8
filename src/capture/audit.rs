//! A record of what was captured when.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::{Error, ErrorKind, evidence::Rect};

/// A file with one JSON line for each capture: its time, its region and the size of the output, never the content.
pub struct AuditLog {
    file: File,
    path: PathBuf,
}

impl AuditLog {
    /// Opens the file for appending, and makes it if need be.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::options().create(true).append(true).open(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { file, path: path.into() })
    }

    /// Adds a line. Call it before the output is handed over, so that nothing goes out unrecorded.
    pub fn record(&self, region: Rect, output_bytes: usize) -> Result<(), Error> {
        let unix_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let line = serde_json::json!({"unix_time": unix_time, "region": region, "output_bytes": output_bytes});
        (&self.file).write_all(format!("{line}\n").as_bytes()).map_err(|error| unwritable(&self.path, &error))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write the audit log {}: {error}", path.display()))
}
