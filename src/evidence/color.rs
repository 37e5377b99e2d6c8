//! Colours, and the palette of an image.

use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// An sRGB colour, written `#RRGGBB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The largest difference in any one channel, from 0 to 255.
    pub fn difference(self, other: Self) -> u8 {
        let [a, b] = [self.0, other.0];
        a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
    }

    /// Brightness from 0 to 255, with JPEG's weights.
    pub fn luma(self) -> u8 {
        let [r, g, b] = self.0.map(u32::from);
        ((77 * r + 150 * g + 29 * b) >> 8) as u8
    }

    /// The spread of the channels: 0 for a grey, 255 for a pure hue.
    pub fn chroma(self) -> u8 {
        let [r, g, b] = self.0;
        r.max(g).max(b) - r.min(g).min(b)
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub fn contrast_ratio(self, other: Self) -> f32 {
        let [a, b] = [self, other].map(|color| palette::Srgb::<u8>::from(color.0).into_format::<f32>());
        palette::color_difference::Wcag21RelativeContrast::relative_contrast(a, b)
    }

    /// Whether it is a red, as errors have, and no orange or pink.
    pub(crate) fn is_red(self) -> bool {
        let [r, g, b] = self.0;
        r.saturating_sub(g.max(b)) >= 80 && g.abs_diff(b) < 50
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02X}{g:02X}{b:02X}")
    }
}

impl FromStr for Color {
    type Err = palette::rgb::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<palette::Srgb<u8>>().map(|rgb| Self(rgb.into()))
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

impl TryFrom<String> for Color {
    type Error = palette::rgb::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "An sRGB colour.", "type": "string", "pattern": "^#[0-9A-F]{6}$"})
    }
}

/// The colours of the image.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Colors {
    /// The first colour of the palette.
    pub dominant: Color,
    /// Largest share first. The ratios sum to 1.
    pub palette: Vec<Swatch>,
}

/// One colour of the palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Swatch {
    /// The colour.
    pub hex: Color,
    /// Its share of the pixels.
    pub ratio: f64,
    /// A plain name, such as "dark blue".
    pub name: String,
    /// True when the image holds exactly this value as a flat area; false for the mean of similar colours.
    pub exact: bool,
}
