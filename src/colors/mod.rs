//! The palette of an image, and plain names for colours.

use image::RgbImage;

use crate::evidence::{Color, Colors};

pub(crate) fn measure(_pixels: &RgbImage) -> Colors {
    Colors::default()
}

/// A plain name, such as "red" or "dark blue".
pub(crate) fn name(color: Color) -> String {
    color.to_string()
}
