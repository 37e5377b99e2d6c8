//! Charts, as series of values.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Orientation, Rect};

/// A bar, line or pie chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Chart {
    /// Its box, with its labels.
    #[serde(flatten)]
    pub rect: Rect,
    /// What is drawn.
    pub kind: ChartKind,
    /// The direction in which bars grow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orientation: Option<Orientation>,
    /// Whether the bars of the series stand on one another.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stacked: bool,
    /// Its title.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The title of the horizontal axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub x_title: Option<String>,
    /// The title of the vertical axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub y_title: Option<String>,
    /// The sign printed with the values, such as "%" or "$".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// One for each colour of bar or line; a pie has one.
    pub series: Vec<Series>,
}

impl Chart {
    /// A chart with no titles yet.
    pub(crate) fn new(rect: Rect, kind: ChartKind, unit: Option<String>, series: Vec<Series>) -> Self {
        Self { rect, kind, orientation: None, stacked: false, title: None, x_title: None, y_title: None, unit, series }
    }
}

/// The kind of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChartKind {
    /// Vertical or horizontal bars.
    Bar,
    /// Lines.
    Line,
    /// A pie or ring.
    Pie,
}

/// The values of one colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Series {
    /// From the legend.
    pub name: Option<String>,
    /// Its colour; for a pie, that of the largest slice.
    pub color: Color,
    /// Left to right, top to bottom, or clockwise.
    pub points: Vec<Point>,
    /// How the series moves, in words; given when there are no values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trend: Option<String>,
}

/// One bar, vertex or slice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Point {
    /// Its category.
    pub label: Option<String>,
    /// As printed or as the axis reads: 41% is 41. Null when there is neither.
    pub value: Option<f64>,
    /// True when the value was measured from the drawing, not printed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
    /// With no value, its place in the series by size; 1 is the largest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    /// Its colour, where that differs from the series'.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
}
