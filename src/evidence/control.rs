//! Controls and icons of an interface, and marks that a person drew over it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Rect};

/// Something that can be clicked or typed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Control {
    /// Its box. That of a checkbox, radio or toggle leaves out the label.
    #[serde(flatten)]
    pub rect: Rect,
    /// What it is.
    pub kind: ControlKind,
    /// The text on a button, or the caption beside any other control.
    pub label: Option<String>,
    /// Of a checkbox, radio, toggle or tab. Null for the others, and for a checkbox that is partly set.
    pub state: Option<State>,
    /// What an input or select holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The hint that an empty input or select shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    /// Whether it is greyed out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    /// Its fill.
    pub color: Color,
}

/// The kind of a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ControlKind {
    /// A push button.
    Button,
    /// A text field.
    Input,
    /// A box with or without a tick.
    Checkbox,
    /// A ring with or without a dot.
    Radio,
    /// A switch with a knob.
    Toggle,
    /// A drop-down list.
    Select,
    /// A knob on a track.
    Slider,
    /// One of a strip of tabs. The current one is on.
    Tab,
}

impl ControlKind {
    /// Whether a control of this kind is on or off.
    pub(crate) fn has_state(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio | Self::Toggle | Self::Tab)
    }
}

/// A small symbol that has a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Icon {
    /// The box around its ink.
    #[serde(flatten)]
    pub rect: Rect,
    /// What it shows, such as `warning` or `chevron-down`.
    pub name: String,
    /// The colour of its ink.
    pub color: Color,
}

impl Icon {
    /// The character that stands for it when it is alone in a cell.
    pub(crate) fn as_sign(&self) -> Option<char> {
        match self.name.as_str() {
            "check" => Some('✓'),
            "close" | "error" => Some('✗'),
            _ => None,
        }
    }
}

/// Whether a control is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum State {
    /// Ticked, chosen or switched on.
    On,
    /// Not.
    Off,
}

/// A box, circle or arrow drawn over a screenshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Annotation {
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// What was drawn.
    pub kind: AnnotationKind,
    /// The pen's colour.
    pub color: Color,
    /// The text that it encloses or points at; empty when there is none.
    pub text: String,
    /// A number or note that was written beside it with the same pen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Where an arrow points, as (x, y).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tip: Option<(i32, i32)>,
}

/// The kind of an annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnnotationKind {
    /// A rectangle.
    Box,
    /// An ellipse, or a loop drawn by hand.
    Circle,
    /// An arrow.
    Arrow,
}
