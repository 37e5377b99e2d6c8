//! What a call needs from whoever makes it.

use std::path::Path;

use crate::{Cancel, Error, ErrorKind, Picture, input::name};

/// Gives the image that an argument names.
pub type Load<'a> = &'a (dyn Fn(&Path) -> Result<Picture, Error> + Sync);

/// Where a call's images come from, and how it is cancelled. By default they are any files that the user can read,
/// under any of [their names](name), and `data:` URLs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Caller<'a> {
    /// Gives the images.
    pub load: Load<'a>,
    /// Stops the call from another thread.
    pub cancel: Cancel,
    /// Whether a search may take a folder, or a batch's output, from this machine's files.
    pub opens_folders: bool,
}

impl<'a> Caller<'a> {
    /// A caller with its own source of images, such as a sandbox or a conversation's attachments.
    pub fn loading(load: Load<'a>) -> Self {
        Self { load, cancel: Cancel::default(), opens_folders: false }
    }

    /// The same caller, for which a search may take a folder or a batch's output.
    pub fn opening_folders(self) -> Self {
        Self { opens_folders: true, ..self }
    }
}

impl Default for Caller<'_> {
    fn default() -> Self {
        Self::loading(&open_file).opening_folders()
    }
}

fn open_file(name: &Path) -> Result<Picture, Error> {
    name::inline(name).unwrap_or_else(|| {
        let path = name::locate(name);
        // Reading a pipe, or the standard input that carries a protocol, would never end.
        if path.metadata().is_ok_and(|facts| !facts.is_file()) {
            return Err(Error::new(ErrorKind::Io, "this is not a file").about(&path));
        }
        Picture::open(path)
    })
}
