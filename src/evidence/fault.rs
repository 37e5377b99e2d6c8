//! Mistakes in a page's layout.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rect;

/// Something that is very likely not drawn as its author meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    #[serde(flatten)]
    pub kind: FaultKind,
    /// Where.
    #[serde(flatten)]
    pub rect: Rect,
    /// The text that is at fault, or the first text in the element that is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// What is wrong. Lengths are the image's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Texts are drawn over each other, so what was read there may be wrong.
    Overlap,
    /// Text runs over the edge of its box.
    Overflow,
    /// Text is cut off by the edge of its box.
    CutOff,
    /// A browser's sign for an image that did not load.
    BrokenImage,
    /// Text is too like its background to read.
    LowContrast {
        /// WCAG's contrast ratio.
        ratio: f32,
    },
    /// One of a row or column of like elements is out of line.
    Misaligned {
        /// How far right of the others it is.
        dx: i32,
        /// How far below them it is.
        dy: i32,
    },
    /// The gap before one of a row or column of like elements is unlike the others.
    UnevenGap {
        /// This gap.
        gap: i32,
        /// The others.
        usual: i32,
    },
}
