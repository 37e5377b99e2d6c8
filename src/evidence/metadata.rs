//! What the file says about itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where the image came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// The path as given; null for bytes and decoded images.
    pub path: Option<String>,
    /// SHA-256 of the file's bytes, or of the pixels for a decoded image.
    pub sha256: String,
}

/// Size and encoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Metadata {
    /// Pixels across, once upright.
    pub width: u32,
    /// Pixels down, once upright.
    pub height: u32,
    /// `PNG`, `JPEG`, `WebP`, `GIF`, `BMP` or `TIFF`; `raw` for a decoded image.
    pub format: String,
    /// The file's colour space. Colours in the evidence are always sRGB.
    #[serde(rename = "colorSpace")]
    pub color_space: String,
    /// Whether the file has an alpha channel.
    #[serde(rename = "hasAlpha")]
    pub has_alpha: bool,
}
