//! Tables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rect;

/// Text in rows and columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Table {
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Rows of equal length. A merged cell's text is in its top-left slot.
    pub rows: Vec<Vec<String>>,
}
