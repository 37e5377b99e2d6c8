//! The images that a batch is asked to read, in path order.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{failure::Failure, paths};

/// The last five are not read. They get an error line, so that no image is passed over in silence.
const EXTENSIONS: &[&str] = &[
    "png", "apng", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "dib", "tif", "tiff", "heic", "heif", "avif",
    "jxl", "svg",
];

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
            inputs.extend(walk(&path));
        } else {
            inputs.push(Input { path, unlisted: None });
        }
    }
    inputs.sort_by(|a, b| a.path.cmp(&b.path));
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(paths::normal(&input.path)));
    Ok(inputs)
}

fn walk(folder: &Path) -> impl Iterator<Item = Input> {
    WalkDir::new(folder).into_iter().filter_map(move |entry| match entry {
        Ok(entry) => is_image(entry.path()).then(|| Input { path: entry.into_path(), unlisted: None }),
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
            Some(Input { path: error.path().unwrap_or(folder).to_owned(), unlisted: Some(cause) })
        }
    })
}

fn is_image(path: &Path) -> bool {
    let has_extension =
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    // macOS leaves a file of attributes named `._shot.png` beside each image in archives and on foreign disks.
    let is_sidecar = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    // Opening a named pipe would wait for ever. A broken link stays, to be reported.
    has_extension && !is_sidecar && fs::metadata(path).map_or(true, |facts| facts.is_file())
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
