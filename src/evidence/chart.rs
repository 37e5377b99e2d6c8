//! Charts, as series of values.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Orientation, Rect};

/// A chart or plot.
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
    /// The title of a second value axis, on the right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right_title: Option<String>,
    /// The sign printed with the values of that axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right_unit: Option<String>,
    /// Whether the value axis is logarithmic.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub logarithmic: bool,
    /// One for each colour of mark; a pie has one, and a heat map one for each row.
    pub series: Vec<Series>,
}

impl Chart {
    /// A chart with no titles yet.
    pub(crate) fn new(rect: Rect, kind: ChartKind, unit: Option<String>, series: Vec<Series>) -> Self {
        Self {
            rect,
            kind,
            orientation: None,
            stacked: false,
            title: None,
            x_title: None,
            y_title: None,
            unit,
            right_title: None,
            right_unit: None,
            logarithmic: false,
            series,
        }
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
    /// Lines with a fill under them.
    Area,
    /// Separate points; the label of each is its x.
    Scatter,
    /// Bars that touch, along an axis of numbers; the label of each is its range.
    Histogram,
    /// A grid of coloured cells.
    HeatMap,
    /// A chart that was seen and not understood. It has no series, and its text is kept as plain text.
    Unknown,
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
    /// In words, what the points alone do not show: how a series with no values moves, or where the extremes lie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trend: Option<String>,
    /// How it is drawn, where that differs from the chart's kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<ChartKind>,
    /// Whether its values are read from the axis on the right.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub right_axis: bool,
}

impl Series {
    pub(crate) fn new(name: Option<String>, color: Color, points: Vec<Point>) -> Self {
        Self { name, color, points, trend: None, kind: None, right_axis: false }
    }
}

/// One bar, vertex or slice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Point {
    /// Its category.
    pub label: Option<String>,
    /// As printed or as the axis reads: 41% is 41. Null when there is neither.
    pub value: Option<f64>,
    /// The value as it is printed, where that is more than the plain number: "$1.2M".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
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
