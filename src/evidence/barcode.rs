//! Machine-readable codes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rect;

/// A code that was decoded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Barcode {
    /// Its box, without the blank margin.
    #[serde(flatten)]
    pub rect: Rect,
    /// Its symbology.
    pub kind: BarcodeKind,
    /// What it holds. This is text from the image: secrets in it are masked, and links are never followed.
    pub text: String,
}

/// The symbology of a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BarcodeKind {
    /// A QR code.
    Qr,
}
