//! How the image is divided, and what stands in it besides text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Rect};

/// Lines, regions and shapes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Layout {
    /// How many of `lines` are horizontal.
    pub horizontal_lines: usize,
    /// How many of `lines` are vertical.
    pub vertical_lines: usize,
    /// Rules, borders and dividers. Strokes of text are not among them.
    pub lines: Vec<Line>,
    /// A tree, in reading order: each region comes before those inside it.
    pub regions: Vec<Region>,
    /// Solid shapes that hold no text.
    pub shapes: Vec<Shape>,
    /// Every box that a fill or a border draws, whatever it is. Not stored.
    #[serde(skip)]
    pub(crate) boxes: Vec<Rect>,
}

impl Layout {
    /// Sets the lines and their counts.
    pub(crate) fn set_lines(&mut self, lines: Vec<Line>) {
        self.horizontal_lines = lines.iter().filter(|line| line.orientation == Orientation::Horizontal).count();
        (self.vertical_lines, self.lines) = (lines.len() - self.horizontal_lines, lines);
    }
}

/// The direction of a line or of a chart's bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Orientation {
    /// Left to right.
    Horizontal,
    /// Top to bottom.
    Vertical,
}

/// A straight line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Line {
    /// Its direction.
    pub orientation: Orientation,
    /// Its length and thickness.
    #[serde(flatten)]
    pub rect: Rect,
    /// Its colour.
    pub color: Color,
}

/// An area of the screen with its own fill, border or column of content.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Region {
    /// Counted from 1, in reading order.
    pub id: u32,
    /// The region around it.
    pub parent: Option<u32>,
    /// What its shape and place suggest.
    pub kind: RegionKind,
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Its fill.
    pub background: Color,
}

/// The kind of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RegionKind {
    /// A pane or column.
    Panel,
    /// A strip about one line of text high, or one icon wide.
    Bar,
    /// A box that floats inside its parent.
    Card,
    /// A box in front of a dimmed or empty page.
    Dialog,
    /// A message in a chat.
    Bubble,
    /// A photograph or drawing, described in `pictures`.
    Picture,
}

/// A solid shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shape {
    /// Its outline.
    pub kind: ShapeKind,
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Its colour.
    pub fill: Color,
}

/// The outline of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeKind {
    /// With square or rounded corners.
    Rectangle,
    /// A circle or an ellipse.
    Ellipse,
    /// Any other outline.
    Other,
}

/// A photograph or drawing. Objects in it are not identified.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PictureArea {
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Where each colour lies.
    pub patches: Vec<Patch>,
}

/// Part of a picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Patch {
    /// In words, such as "top" or "bottom left".
    pub place: String,
    /// Its mean colour.
    pub color: Color,
    /// False when it is smooth.
    pub textured: bool,
}

/// Something that takes up room and was not read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unread {
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Why.
    pub reason: UnreadReason,
}

/// Why an area was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UnreadReason {
    /// A photograph or drawing.
    Picture,
    /// A small symbol.
    Icon,
    /// It looks like text, but is too small to read.
    TextTooSmall,
    /// It looks like text in a script that the engine does not cover.
    UnknownScript,
    /// It looks like text, but no reading was sure enough to report.
    Illegible,
    /// The text here is reported, but some characters are doubtful.
    Doubtful,
    /// The whole image is one colour, or nearly.
    Blank,
}
