//! What a call needs from whoever makes it.

use std::path::Path;

use crate::{Cancel, Error, ErrorKind, Picture};

/// Gives the image that an argument names.
pub type Load<'a> = &'a (dyn Fn(&Path) -> Result<Picture, Error> + Sync);

/// Where a call's images come from, and how it is cancelled. By default they are any files that the user can read.
#[derive(Clone)]
#[non_exhaustive]
pub struct Caller<'a> {
    /// Gives the images.
    pub load: Load<'a>,
    /// Stops the call from another thread.
    pub cancel: Cancel,
}

impl<'a> Caller<'a> {
    /// A caller with its own source of images, such as a sandbox or a conversation's attachments.
    pub fn loading(load: Load<'a>) -> Self {
        Self { load, cancel: Cancel::default() }
    }
}

impl Default for Caller<'_> {
    fn default() -> Self {
        Self::loading(&open_file)
    }
}

fn open_file(path: &Path) -> Result<Picture, Error> {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let path = in_home.as_deref().unwrap_or(path);
    // Reading a pipe, or the standard input that carries a protocol, would never end.
    if path.metadata().is_ok_and(|facts| !facts.is_file()) {
        return Err(Error::new(ErrorKind::Io, "this is not a file").about(path));
    }
    Picture::open(path)
}
