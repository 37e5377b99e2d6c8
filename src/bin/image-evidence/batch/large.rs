//! Large images take turns, since each needs hundreds of megabytes.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use image_evidence::input;

/// An image with more pixels is large.
const LARGE_PIXELS: u64 = 30_000_000;

/// Waits for the turn if the file's header says that it is large. Hold it from before decoding until the pixels go.
pub fn turn(path: &Path) -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    // A pipe can be read only once, so its size is not known.
    let is_large = if path.is_file() {
        input::stored_size(path).is_ok_and(|(width, height)| u64::from(width) * u64::from(height) > LARGE_PIXELS)
    } else {
        path.exists()
    };
    is_large.then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn the_header_alone_takes_the_turn() {
        let folder = tempfile::tempdir().unwrap();
        let takes_turn = |side: u32| {
            let path = folder.path().join("no-pixels.png");
            let mut writer = png::Encoder::new(File::create(&path).unwrap(), side, side).write_header().unwrap();
            writer.write_chunk(png::chunk::IDAT, &[]).unwrap();
            drop(writer);
            turn(&path).is_some()
        };
        assert_eq!([takes_turn(6000), takes_turn(5000)], [true, false]);
    }
}
