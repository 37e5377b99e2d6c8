//! Where a batch's lines go, and what an earlier run left there.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufReader, Seek, Write},
    path::Path,
};

use super::{history::History, record::Record};
use crate::failure::Failure;

pub struct Output {
    name: String,
    /// Standard output, a pipe or a device.
    stream: Option<Box<dyn Write>>,
    /// The output file, or a copy of the stream that is kept for the report.
    file: Option<File>,
}

impl Output {
    /// Opens `path`, or standard output if that `is_free`. With `keep`, the lines can be read back wherever they went.
    pub fn open(path: Option<&Path>, fingerprint: &str, keep: bool, is_free: bool) -> Result<(Self, History), Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let failed = |error| Failure::writing(&name, &error);
        let stream: Box<dyn Write> = match path {
            None if is_free => Box::new(io::stdout()),
            None => Box::new(io::sink()),
            Some(path) if fs::metadata(path).is_ok_and(|facts| !facts.is_file()) => {
                Box::new(File::options().write(true).open(path).map_err(failed)?)
            }
            Some(path) => {
                let file =
                    File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
                // Some network file systems have no locks, which is no reason to stop.
                if let Err(TryLockError::WouldBlock) = file.try_lock() {
                    return Err(Failure::Usage(format!("another run is writing to {name}")));
                }
                let earlier = resume(&file, &name, fingerprint)?;
                return Ok((Self { name, stream: None, file: Some(file) }, earlier));
            }
        };
        let copy =
            keep.then(tempfile::tempfile).transpose().map_err(|error| Failure::writing("a temporary file", &error))?;
        Ok((Self { name, stream: Some(stream), file: copy }, History::default()))
    }

    /// Unbuffered, so that a killed run loses at most the line in hand.
    pub fn write(&mut self, record: &Record) -> Result<(), Failure> {
        let line = record.line.as_bytes();
        if let Some(stream) = &mut self.stream {
            match stream.write_all(line).map_err(|error| Failure::writing(&self.name, &error)) {
                // The report is still wanted when the reader of the lines has left.
                Err(Failure::ClosedPipe) if self.file.is_some() => self.stream = None,
                written => written?,
            }
        }
        let written = self.file.as_mut().map_or(Ok(()), |file| file.write_all(line));
        written.map_err(|error| {
            Failure::writing(if self.stream.is_some() { "a temporary file" } else { &self.name }, &error)
        })
    }

    /// All the lines, those of earlier runs too.
    pub fn into_records(self) -> Result<BufReader<File>, Failure> {
        let mut file = self.file.expect("the output was opened to be kept");
        file.rewind().map_err(|error| Failure::writing(&self.name, &error))?;
        Ok(BufReader::new(file))
    }
}

/// Reads the file's records, and leaves it positioned after the last whole one.
fn resume(mut file: &File, name: &str, fingerprint: &str) -> Result<History, Failure> {
    let history = History::read(BufReader::new(file), fingerprint).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => {
            Failure::Usage(format!("{name} holds something other than a batch's output; choose another file"))
        }
        _ => Failure::writing(name, &error),
    })?;
    let end = history.whole_length;
    file.set_len(end)
        .and_then(|()| file.seek(io::SeekFrom::Start(end)))
        .map_err(|error| Failure::writing(name, &error))?;
    Ok(history)
}
