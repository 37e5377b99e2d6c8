//! What the file says about itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the image came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Source {
    /// The path as given; null for bytes and decoded images.
    pub path: Option<String>,
    /// SHA-256 of the file's bytes, or of the pixels for a decoded image.
    pub sha256: String,
}

/// Size and encoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Metadata {
    /// Pixels across, once upright.
    pub width: u32,
    /// Pixels down, once upright.
    pub height: u32,
    /// `PNG`, `JPEG`, `WebP`, `GIF`, `BMP` or `TIFF`; `raw` for a decoded image.
    pub format: String,
    /// How the file stores a pixel.
    pub color_mode: ColorMode,
    /// The file's colour space: `srgb` (also when it names none), `display-p3`, `adobe-rgb`, `bt2020`, `hdr`,
    /// `cmyk`, or `icc` for any other profile. Colours in the evidence are always sRGB.
    #[serde(rename = "colorSpace")]
    pub color_space: String,
    /// Whether the file has an alpha channel or a transparent colour.
    #[serde(rename = "hasAlpha")]
    pub has_alpha: bool,
    /// Pixels per inch across; null when the file does not say.
    pub dpi: Option<u32>,
    /// Frames of an animation, or pages of a TIFF. Only the first is read.
    pub frames: u32,
}

/// How a file stores a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColorMode {
    /// Red, green and blue, or a transform of them such as YCbCr.
    #[default]
    Rgb,
    /// One grey level.
    Gray,
    /// An index into a palette.
    Indexed,
    /// Four inks.
    Cmyk,
}
