//! The images that a batch is asked to read, in path order.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use image_evidence::input;

use crate::{failure::Failure, paths};

pub struct Input {
    pub path: PathBuf,
    /// Why this folder's contents could not be listed.
    pub unlisted: Option<String>,
}

pub fn collect(named: &[PathBuf], list: Option<&Path>) -> Result<Vec<Input>, Failure> {
    let listed = list.map(read_list).transpose()?.unwrap_or_default();
    let mut inputs = Vec::new();
    for path in named.iter().cloned().chain(listed) {
        if path.is_dir() {
            inputs.extend(input::images_in(&path).map(|(path, unlisted)| Input { path, unlisted }));
        } else {
            inputs.push(Input { path, unlisted: None });
        }
    }
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(paths::normal(&input.path)));
    Ok(inputs)
}

fn read_list(list: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut bytes = Vec::new();
    let read = match list.to_str() {
        Some("-") => io::stdin().read_to_end(&mut bytes),
        _ => fs::File::open(list).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map_err(|error| Failure::Usage(format!("cannot read the list {}: {error}", list.display())))?;
    // A byte order mark switches this to UTF-16, which is what Windows PowerShell's `>` writes.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(Failure::Usage(format!("the list {} is not text in UTF-8; save it as UTF-8", list.display())));
    }
    let separators: &[char] = if text.contains('\0') { &['\0'] } else { &['\n', '\r'] };
    Ok(text.split(separators).filter(|line| !line.trim().is_empty()).map(listed_path).collect())
}

/// Spaces and quotes around a path, as Explorer's "Copy as path" gives, count only if such a file exists.
fn listed_path(line: &str) -> PathBuf {
    let bare = line.trim().trim_matches('"');
    if bare == line || Path::new(line).exists() { line.into() } else { bare.into() }
}
