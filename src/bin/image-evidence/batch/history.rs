//! What an output file holds: for each path, its last record.

use std::{
    collections::{HashMap, HashSet},
    fs,
    io::{self, BufRead, Read, Seek},
    path::{Path, PathBuf},
};

use image_evidence::{
    evidence::{BATCH_OPENINGS, BatchLine, Source},
    input,
};
use serde::Deserialize;

use crate::paths;

#[derive(Deserialize)]
struct Identity {
    source: Source,
    /// Release 0.1.0 wrote none.
    fingerprint: Option<String>,
}

#[derive(PartialEq)]
enum Holds {
    /// Evidence that this run would write too, of the bytes with this digest.
    Evidence(String),
    /// Evidence from another release, engine or masking.
    Outdated,
    /// An error, with its code.
    Failure(String),
}

/// Names that are not Unicode may be written alike, so their records are told apart by their digests.
type Key = (PathBuf, Option<String>);

fn key(path: &str, digest: Option<&str>) -> Key {
    (paths::normal(Path::new(path)), digest.filter(|_| path.contains('\u{FFFD}')).map(String::from))
}

#[derive(Default)]
pub struct History {
    /// With the index of its line.
    last: HashMap<Key, (usize, Holds)>,
    /// The bytes up to the end of the last whole line.
    pub whole_length: u64,
}

impl History {
    /// `fingerprint` is that of this run's engine. What is not a batch's output is [`io::ErrorKind::InvalidData`].
    pub fn read(mut file: impl BufRead, fingerprint: &str) -> io::Result<Self> {
        let (mut history, mut line) = (Self::default(), Vec::new());
        for index in 0.. {
            // The opening comes first, so that a large file of another kind is never read in.
            line.clear();
            file.by_ref().take(BATCH_OPENINGS[0].len() as u64).read_until(b'\n', &mut line)?;
            // After a power cut, a file may end in zeros.
            let start = if index > 0 { line.split(|&byte| byte == 0).next().unwrap_or_default() } else { &line };
            if !BATCH_OPENINGS.iter().any(|opening| opening.bytes().zip(start).all(|(ours, &theirs)| ours == theirs)) {
                return Err(io::ErrorKind::InvalidData.into());
            }
            file.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                break;
            }
            let (key, holds) = match serde_json::from_slice(&line).map_err(|_| io::ErrorKind::InvalidData)? {
                BatchLine::<Identity>::Error(problem) => (key(&problem.path, None), Holds::Failure(problem.code)),
                BatchLine::ImageEvidence(Identity { source, fingerprint: own }) => (
                    key(source.path.as_deref().unwrap_or_default(), Some(&source.sha256)),
                    if own.as_deref() == Some(fingerprint) { Holds::Evidence(source.sha256) } else { Holds::Outdated },
                ),
            };
            history.last.insert(key, (index, holds));
            history.whole_length += line.len() as u64;
        }
        Ok(history)
    }

    fn last_of(&self, path: &Path, digest: Option<&str>) -> Option<&Holds> {
        self.last.get(&key(&path.to_string_lossy(), digest)).map(|(_, holds)| holds)
    }

    /// Whether the last record for this path is what reading the file now would give.
    pub fn has_evidence(&self, path: &Path) -> bool {
        let is_readable =
            || fs::metadata(path).is_ok_and(|facts| facts.is_file() && facts.len() <= input::MAX_FILE_BYTES);
        let bytes = (!self.last.is_empty() && is_readable()).then(|| fs::read(path).ok()).flatten();
        let digest = bytes.map(|bytes| input::sha256(&bytes));
        digest.is_some_and(|digest| self.last_of(path, Some(&digest)) == Some(&Holds::Evidence(digest)))
    }

    /// Whether the last record for this path is a failure with this code.
    pub fn has_failure(&self, path: &Path, code: &str) -> bool {
        self.last_of(path, None) == Some(&Holds::Failure(code.into()))
    }

    /// The indices of the lines that are the last for their path, and not outdated.
    fn current_lines(&self) -> HashSet<usize> {
        self.last.values().filter(|(_, holds)| *holds != Holds::Outdated).map(|&(index, _)| index).collect()
    }
}

/// How many current records there are, and their lines.
pub fn current_records(
    records: &mut (impl BufRead + Seek),
    fingerprint: &str,
) -> io::Result<(usize, impl Iterator<Item = io::Result<String>>)> {
    records.rewind()?;
    let current = History::read(&mut *records, fingerprint)?.current_lines();
    records.rewind()?;
    Ok((
        current.len(),
        records.lines().enumerate().filter(move |(index, _)| current.contains(index)).map(|(_, line)| line),
    ))
}
