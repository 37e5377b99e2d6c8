//! How large an image may be.

use crate::{Error, ErrorKind};

/// The most pixels that an image may have. A 200-megapixel phone photo fits.
pub const MAX_PIXELS: u64 = 200_000_000;

/// The longest that either side may be, in pixels.
pub const MAX_SIDE: u32 = 200_000;

/// The most bytes that a file may have.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

pub(crate) fn check_size(width: u32, height: u32) -> Result<(), Error> {
    if width == 0 || height == 0 {
        return Err(Error::new(ErrorKind::Corrupt, format!("the image has no pixels: its size is {width}x{height}")));
    }
    if u64::from(width) * u64::from(height) > MAX_PIXELS || width.max(height) > MAX_SIDE {
        let message = format!(
            "the image is {width}x{height} pixels, past the limit of {} megapixels and {MAX_SIDE} pixels a side; \
             crop it or scale it down",
            MAX_PIXELS / 1_000_000
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

pub(super) fn check_file(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_FILE_BYTES {
        let message = format!("the file is past the limit of {} GiB; save it as PNG or JPEG", MAX_FILE_BYTES >> 30);
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}
