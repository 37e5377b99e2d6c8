//! How the page is drawn, in CSS's terms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Rect, State};

/// The page as nested elements. Boxes are in the image's pixels, and all other lengths in CSS pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Styles {
    /// Pixels of the image to one CSS pixel. Null when that is not known, and lengths are then the image's pixels.
    pub density: Option<f32>,
    /// The whole image.
    pub page: Element,
}

/// A box, a line of text, or anything else that takes up room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Element {
    /// `page`, `box`, `text`, `icon`, `rule`, `table`, `chart`, `diagram`, `barcode`, `unread`, or the kind of a control
    /// or region. A `group` is not drawn: it holds a row or column among its siblings.
    pub kind: String,
    /// With its border. That of text is its line box.
    #[serde(flatten)]
    pub rect: Rect,
    /// The characters of text, or the name of an icon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Of a checkbox, radio or toggle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// Of the ink of text or an icon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// Of text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub font: Option<Font>,
    /// Of a box.
    #[serde(flatten)]
    pub paint: Paint,
    /// From inside the border to the children: top, right, bottom, left. Null where they leave room to spare.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub padding: Option<[Option<f32>; 4]>,
    /// How the children stand, when they do not overlap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<Flow>,
    /// In the order of the flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Element>,
}

/// How a box is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Paint {
    /// A flat fill.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background: Option<Color>,
    /// A fill that changes along a straight line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gradient: Option<Gradient>,
    /// Its border.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub border: Option<Border>,
    /// Clockwise from the top left; absent when all are square.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub border_radius: Option<[f32; 4]>,
    /// The one shadow that comes nearest to what is drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub box_shadow: Option<Shadow>,
}

/// CSS's `linear-gradient`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Gradient {
    /// Degrees clockwise: 0 runs up, and 90 to the right.
    pub angle: u16,
    /// Evenly spaced.
    pub stops: Vec<Color>,
}

/// A box's border.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Border {
    /// Its thickness.
    pub width: f32,
    /// Its colour.
    pub color: Color,
    /// Whether it is drawn in dashes or dots.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dashed: bool,
    /// Which sides have it: top, right, bottom, left.
    pub sides: [bool; 4],
}

/// CSS's `box-shadow`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shadow {
    /// The offset to the right.
    pub x: f32,
    /// The offset down.
    pub y: f32,
    /// The blur radius.
    pub blur: f32,
    /// How much larger than the box it is on each side.
    pub spread: f32,
    /// Its colour.
    pub color: Color,
    /// From 0 to 1.
    pub opacity: f32,
}

/// How a line of text is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Font {
    /// The em.
    pub size: f32,
    /// 400 is regular, and 700 bold.
    pub weight: u16,
    /// The kind of typeface.
    pub family: Family,
    /// From one baseline to the next. A line that stands alone has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line_height: Option<f32>,
    /// WCAG's ratio against the background, from 1 to 21.
    pub contrast: f32,
    /// False when the strokes are too thin to show their full colour, so that it may be a little stronger.
    pub exact_color: bool,
}

/// CSS's generic font families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// Without serifs.
    SansSerif,
    /// With serifs.
    Serif,
    /// With characters of one width.
    Monospace,
}

/// Children in a row or a column, as in CSS's flexbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Flow {
    /// The way in which they follow each other.
    pub direction: Direction,
    /// From each to the next.
    pub gaps: Vec<f32>,
    /// How they line up across that direction, if they do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub align: Option<Align>,
}

/// CSS's `flex-direction`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// From left to right.
    Row,
    /// From top to bottom.
    Column,
}

/// CSS's `align-items`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Align {
    /// At both ends.
    Stretch,
    /// At the top or left.
    Start,
    /// By their middles.
    Center,
    /// At the bottom or right.
    End,
}
