//! Tells when two paths are one file.

use std::path::{Path, PathBuf};

use same_file::Handle;

/// One spelling for `shot.png`, `../in/shot.png` and its path through a linked folder. A link to a file keeps its own.
pub fn normal(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    let real = (!absolute.is_symlink()).then(|| absolute.canonicalize().ok()).flatten();
    real.or_else(in_real_folder).unwrap_or(absolute)
}

/// What identifies a file under all its names. A pipe has none: opening it would block, or take its bytes.
pub fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Tests whether writing to `target` would change what a path holds, through any spelling or link.
pub fn is_overwritten_by(target: &Path) -> impl Fn(&Path) -> bool {
    let (spelling, existing) = (normal(target), handle(target));
    move |path| existing.is_some() && handle(path) == existing || normal(path) == spelling
}
