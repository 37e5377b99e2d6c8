//! What a file says of itself before its pixels.

use super::limits;
use crate::{Error, evidence::ColorMode};

pub(super) struct Header {
    pub width: u32,
    pub height: u32,
    pub color_mode: ColorMode,
    pub has_alpha: bool,
    pub dpi: Option<u32>,
    pub frames: u32,
    /// The primaries and transfer function of a PNG's `cICP` chunk, as ITU-T H.273 numbers them.
    pub code_points: Option<(u8, u8)>,
}

impl Header {
    /// The header of a plain, still RGB image, if its size is within the limits.
    pub fn of_size(width: u32, height: u32) -> Result<Self, Error> {
        limits::check_size(width, height)?;
        let color_mode = ColorMode::Rgb;
        Ok(Self { width, height, color_mode, has_alpha: false, dpi: None, frames: 1, code_points: None })
    }
}

pub(super) fn exif_dpi(chunk: Vec<u8>) -> Option<u32> {
    let fields = exif::Reader::new().read_raw(chunk).ok()?;
    let value = |tag| Some(&fields.get_field(tag, exif::In::PRIMARY)?.value);
    let exif::Value::Rational(resolution) = value(exif::Tag::XResolution)? else { return None };
    tiff_dpi(resolution.first()?.to_f64(), value(exif::Tag::ResolutionUnit).and_then(|unit| unit.get_uint(0)))
}

/// TIFF and EXIF number their units 1 for none, 2 for inches, which is the default, and 3 for centimetres.
pub(super) fn tiff_dpi(resolution: f64, unit: Option<u32>) -> Option<u32> {
    match unit {
        None | Some(2) => whole_dpi(resolution),
        Some(3) => whole_dpi(resolution * 2.54),
        Some(_) => None,
    }
}

pub(super) fn whole_dpi(dpi: f64) -> Option<u32> {
    (1.0..1e6).contains(&dpi).then(|| dpi.round() as u32)
}
