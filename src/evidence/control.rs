//! Controls of an interface, and marks that a person drew over it.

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
    /// Null for buttons and inputs.
    pub state: Option<State>,
    /// What an input holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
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

/// A box or arrow drawn over a screenshot.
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
}

/// The kind of an annotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnnotationKind {
    /// A rectangle or loop.
    Box,
    /// An arrow.
    Arrow,
}
