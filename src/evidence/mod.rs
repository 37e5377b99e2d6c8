//! The typed result, from which the JSON schema is generated.

mod barcode;
mod batch_line;
mod chart;
mod color;
mod control;
mod diagram;
mod fault;
mod geometry;
mod layout;
mod metadata;
mod style;
mod table;
mod text;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    barcode::*, batch_line::*, chart::*, color::*, control::*, diagram::*, fault::*, geometry::*, layout::*,
    metadata::*, style::*, table::*, text::*, tree::*,
};

/// The version of the format that this release writes.
pub const SCHEMA_VERSION: &str = "1.1";

/// Evidence as it is stored and printed: `{"image_evidence": …}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    /// The evidence.
    pub image_evidence: Evidence,
}

/// Everything that was measured in one image.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// The version of this format.
    pub schema_version: String,
    /// Where the image came from.
    pub source: Source,
    /// Size and encoding.
    pub metadata: Metadata,
    /// The part of the image that this evidence covers; absent when it is the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Rect>,
    /// The text.
    pub ocr: Ocr,
    /// The palette.
    pub colors: Colors,
    /// Lines, regions and shapes.
    pub layout: Layout,
    /// Editors, terminals and listings.
    pub code: Vec<Code>,
    /// Tables.
    pub tables: Vec<Table>,
    /// Buttons, fields, switches and tabs.
    pub controls: Vec<Control>,
    /// The icons that have a name. The others are in `unread`.
    #[serde(default)]
    pub icons: Vec<Icon>,
    /// Charts.
    pub charts: Vec<Chart>,
    /// Flowcharts, architecture sketches and sequence diagrams.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagrams: Vec<Diagram>,
    /// QR codes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub barcodes: Vec<Barcode>,
    /// Photographs and drawings.
    pub pictures: Vec<PictureArea>,
    /// Boxes and arrows that a person drew on the image.
    pub annotations: Vec<Annotation>,
    /// What was seen and not read.
    pub unread: Vec<Unread>,
    /// Mistakes in the layout, from the top.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// How the page is drawn, when that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<Styles>,
    /// What stands on the page, in reading order. Format 1.0 has none.
    #[serde(default)]
    pub tree: Vec<PageNode>,
    /// How many secrets were masked in the text.
    pub masked: usize,
    /// Where the image shows the masked text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub masks: Vec<Rect>,
    /// The same for all evidence from one release, OCR engine and set of masking settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// What else the reader should know, in sentences.
    pub warnings: Vec<String>,
}
