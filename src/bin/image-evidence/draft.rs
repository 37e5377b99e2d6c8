//! Files that take their name only once they are whole.

use std::{io, path::Path};

use tempfile::NamedTempFile;

/// A temporary file beside `path`, to be renamed to it with `persist`.
pub fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // As any new file has, less the umask. A temporary one would be for its owner alone.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(".image-evidence-").tempfile_in(path.parent().unwrap_or(Path::new(".")))
}
