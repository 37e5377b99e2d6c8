//! What a decoder gives.

use image::{DynamicImage, metadata::Orientation};

pub(super) struct Decoded {
    pub image: DynamicImage,
    pub icc: Option<Vec<u8>>,
    pub exif: Option<Vec<u8>>,
    pub orientation: Orientation,
}
