//! The images in a folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

/// The last five are not read. They are listed to get an error, so that no image is passed over in silence.
const EXTENSIONS: &[&str] = &[
    "png", "apng", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "dib", "tif", "tiff", "heic", "heif", "avif",
    "jxl", "svg",
];

/// Each image at any depth, by its extension, and each folder that could not be listed, with the cause.
pub fn images_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Option<String>)> {
    WalkDir::new(folder).into_iter().filter_map(move |entry| match entry {
        Ok(entry) => is_image(entry.path()).then(|| (entry.into_path(), None)),
        Err(error) => {
            let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
            Some((error.path().unwrap_or(folder).to_owned(), Some(cause)))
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
