//! Where a batch's lines go, and what an earlier run left there.

use std::{
    collections::HashMap,
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Read, Seek, Write},
    path::{Path, PathBuf},
};

use image_evidence::{evidence::Source, input};
use serde::Deserialize;

use super::{
    inputs::absolute,
    record::{OPENINGS, Record, Stored},
};
use crate::failure::Failure;

pub struct Output {
    name: String,
    /// Standard output, a pipe or a device.
    stream: Option<Box<dyn Write>>,
    /// The output file, or a copy of the stream that is kept for the report.
    file: Option<File>,
}

impl Output {
    /// Opens `path`, or standard output. With `keep`, the lines can be read back whatever they were written to.
    pub fn open(path: Option<&Path>, engine: &str, keep: bool) -> Result<(Self, Earlier), Failure> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let failed = |error| Failure::writing(&name, &error);
        let stream: Box<dyn Write> = match path {
            None => Box::new(io::stdout()),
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
                let earlier = Earlier::resume(&file, &name, engine)?;
                return Ok((Self { name, stream: None, file: Some(file) }, earlier));
            }
        };
        let copy =
            keep.then(tempfile::tempfile).transpose().map_err(|error| Failure::writing("a temporary file", &error))?;
        Ok((Self { name, stream: Some(stream), file: copy }, Earlier::default()))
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

/// For each path in the output file, the digests of its records; none for a failure.
///
/// One path may have several: an image that changed, or names that are not Unicode and so are written alike.
#[derive(Default)]
pub struct Earlier(HashMap<PathBuf, Vec<Option<String>>>);

#[derive(Deserialize)]
struct Identity {
    source: Source,
    ocr: EngineName,
}

#[derive(Deserialize)]
struct EngineName {
    engine: String,
}

impl Earlier {
    /// Reads the file's records, and leaves it positioned after the last whole one.
    fn resume(mut file: &File, name: &str, engine: &str) -> Result<Self, Failure> {
        let failed = |error| Failure::writing(name, &error);
        let foreign =
            || Failure::Usage(format!("{name} holds something other than a batch's output; choose another file"));
        let (mut earlier, mut whole, mut reader) = (Self::default(), 0, BufReader::new(file));
        let mut line = Vec::new();
        loop {
            // The opening comes first, so that a large file of another kind is never read in.
            line.clear();
            reader.by_ref().take(OPENINGS[0].len() as u64).read_until(b'\n', &mut line).map_err(failed)?;
            // After a power cut, a file may end in zeros.
            let start = if whole > 0 { line.split(|&byte| byte == 0).next().unwrap_or_default() } else { &line };
            if !OPENINGS.iter().any(|opening| opening.bytes().zip(start).all(|(ours, &theirs)| ours == theirs)) {
                return Err(foreign());
            }
            reader.read_until(b'\n', &mut line).map_err(failed)?;
            if !line.ends_with(b"\n") {
                break;
            }
            let (path, digest) = match serde_json::from_slice::<Stored<Identity>>(&line).map_err(|_| foreign())? {
                Stored::ImageEvidence(Identity { ocr, .. }) if ocr.engine != engine => {
                    let message = format!("{name} was written by the engine {}, not {engine}", ocr.engine);
                    return Err(Failure::Usage(message + "; choose another file"));
                }
                Stored::ImageEvidence(Identity { source, .. }) => {
                    (source.path.unwrap_or_default(), Some(source.sha256))
                }
                Stored::Error(problem) => (problem.path, None),
            };
            earlier.0.entry(absolute(Path::new(&path))).or_default().push(digest);
            whole += line.len() as u64;
        }
        file.set_len(whole).and_then(|()| file.seek(io::SeekFrom::Start(whole))).map_err(failed)?;
        Ok(earlier)
    }

    /// Whether the record of this image is a failure; none if the image is still to be read.
    pub fn has_failed(&self, path: &Path) -> Option<bool> {
        let digests = self.0.get(&absolute(Path::new(&*path.to_string_lossy())))?;
        let is_recorded = |bytes: Vec<u8>| digests.contains(&Some(input::sha256(&bytes)));
        if digests.iter().any(Option::is_some) && fs::read(path).is_ok_and(is_recorded) {
            return Some(false);
        }
        // A file that was mended since, such as a download that has now finished, is read after all.
        (digests.contains(&None) && image_evidence::Picture::open(path).is_err()).then_some(true)
    }
}
