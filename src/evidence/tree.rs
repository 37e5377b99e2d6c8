//! The page as a tree, whose nodes point into the evidence's lists.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing on the page, and what stands in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PageNode {
    /// What it is, and so which list it is in.
    pub kind: NodeKind,
    /// Its place in that list, from 0.
    pub index: usize,
    /// In reading order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<PageNode>,
}

impl PageNode {
    pub(crate) fn new(kind: NodeKind, index: usize, children: Vec<Self>) -> Self {
        Self { kind, index, children }
    }

    pub(crate) fn leaf(kind: NodeKind, index: usize) -> Self {
        Self::new(kind, index, Vec::new())
    }

    /// This node and all below it, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children.iter().rev())))
    }
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeKind {
    /// One of `ocr.blocks`. Each is in the tree once.
    Text,
    /// One of `layout.regions`.
    Region,
    /// One of `code`, which holds lines, and any table that is drawn with characters.
    Code,
    /// One of the `lines` of the code around it.
    Line,
    /// One of `tables`, which holds rows.
    Table,
    /// One of the `rows` of the table around it, which holds the cells that are not empty.
    Row,
    /// One cell of the row around it.
    Cell,
    /// One of `controls`, which holds its label, its value and its icons.
    Control,
    /// One of `icons`.
    Icon,
    /// One of `charts`, which holds the text that it accounts for.
    Chart,
    /// One of `diagrams`, which holds its labels.
    Diagram,
    /// One of `barcodes`.
    Barcode,
    /// One of `layout.shapes`.
    Shape,
    /// One of `unread`.
    Unread,
}
