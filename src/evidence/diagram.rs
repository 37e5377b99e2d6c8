//! Diagrams, as graphs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Rect};

/// Nodes, and the connectors between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagram {
    /// The box around its nodes and connectors.
    #[serde(flatten)]
    pub rect: Rect,
    /// How its edges are to be read.
    #[serde(default)]
    pub kind: DiagramKind,
    /// From the top, and from the left. A group is a node that others name as their `group`.
    pub nodes: Vec<Node>,
    /// In the order of the nodes that they leave; a sequence diagram's are in time order.
    pub edges: Vec<Edge>,
    /// Connectors that were followed from one node and lost before they reached another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loose_ends: Vec<LooseEnd>,
}

/// The kind of a diagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DiagramKind {
    /// A flowchart, architecture sketch, mind map, or class or entity diagram.
    #[default]
    Graph,
    /// Messages between lifelines.
    Sequence,
}

/// A shape, icon or bare text that connectors join, or a group of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Node {
    /// Counted from 1 within its diagram.
    pub id: u32,
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// Its text or caption; empty when it has none.
    pub label: String,
    /// Its outline.
    pub shape: NodeShape,
    /// Its fill, where it has an outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The lines under the name of a class or entity.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<String>,
    /// The id of the innermost group that encloses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<u32>,
}

/// The outline of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeShape {
    /// With square or slightly rounded corners.
    Box,
    /// With round ends.
    Rounded,
    /// A circle or an ellipse.
    Ellipse,
    /// A decision.
    Diamond,
    /// A store.
    Cylinder,
    /// A small picture, with or without a caption.
    Icon,
    /// Text with no outline.
    Text,
    /// Any other outline.
    Other,
}

/// A connector between two nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Edge {
    /// The id of the node that it leaves; with no arrowhead, of the earlier node.
    pub from: u32,
    /// The id of the node that it reaches.
    pub to: u32,
    /// The text on or beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Whether it has an arrowhead at `to`.
    pub directed: bool,
    /// Whether it has one at `from` too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub two_way: bool,
    /// Whether it is dashed or dotted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dashed: bool,
}

/// A connector of which only one end is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LooseEnd {
    /// The id of the node at the known end.
    pub node: u32,
    /// Whether an arrowhead points at that node.
    pub incoming: bool,
    /// The x at which the connector was lost.
    pub x: i32,
    /// The y at which it was lost.
    pub y: i32,
}
