//! A diagram as a heading, its nodes and a list of edges.

use std::collections::HashMap;

use super::{escape, noted, spelled};
use crate::{
    colors,
    evidence::{Diagram, DiagramKind, Edge, Node, NodeShape},
};

/// The note that opens a diagram.
pub(super) fn heading(diagram: &Diagram) -> String {
    match diagram.kind {
        DiagramKind::Graph => format!("«diagram {}»", diagram.rect),
        DiagramKind::Sequence => format!("«sequence diagram {}, in time order»", diagram.rect),
    }
}

/// What each node is called. Those that have no label, or share one, are told apart by their ids.
fn names(nodes: &[Node]) -> HashMap<u32, String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    nodes.iter().for_each(|node| *uses.entry(&node.label).or_default() += 1);
    let name = |node: &Node| match (escape::content(&node.label), uses[node.label.as_str()]) {
        (label, _) if label.is_empty() => format!("«{} #{}»", spelled(node.shape), node.id),
        (label, 1) => label,
        (label, _) => format!("{label} «#{}»", node.id),
    };
    nodes.iter().map(|node| (node.id, name(node))).collect()
}

/// The value that more than half of the items have.
fn majority<T: PartialEq + Clone>(values: &[T]) -> Option<T> {
    let count = |value: &T| values.iter().filter(|other| *other == value).count();
    values.iter().find(|value| 2 * count(value) > values.len()).cloned()
}

/// `-yes->`, `<->`, or with no arrowhead `--`; a dashed edge has dots.
fn arrow(edge: &Edge) -> String {
    let stroke = if edge.dashed { ".." } else { "-" };
    let label = edge.label.as_ref().map(|label| escape::content(label) + stroke);
    let label = label.unwrap_or_else(|| if edge.directed { "" } else { stroke }.into());
    format!("{}{stroke}{label}{}", if edge.two_way { "<" } else { "" }, if edge.directed { ">" } else { "" })
}

/// The lines under the heading: groups with their members, nodes that the edges do not tell all of, then the edges.
pub(super) fn lines(diagram: &Diagram) -> Vec<String> {
    let (nodes, names) = (&diagram.nodes, names(&diagram.nodes));
    let name = |id: u32| names.get(&id).map_or("?", String::as_str);
    let is_group = |node: &Node| nodes.iter().any(|other| other.group == Some(node.id));
    let fill = |node: &Node| node.color.map(colors::name);
    let usual_fill = majority(&nodes.iter().filter(|node| !is_group(node)).map(fill).collect::<Vec<_>>()).flatten();
    let notes = |node: &Node| {
        let is_telling = !matches!(node.shape, NodeShape::Box | NodeShape::Text | NodeShape::Other);
        let shape = (is_telling && !node.label.is_empty()).then(|| spelled(node.shape));
        Vec::from_iter(fill(node).filter(|fill| Some(fill) != usual_fill.as_ref()).into_iter().chain(shape))
    };
    let described = |node: &Node| noted(name(node.id).into(), &if is_group(node) { Vec::new() } else { notes(node) });
    let listed = |members: &mut dyn Iterator<Item = &Node>| members.map(described).collect::<Vec<_>>().join("; ");

    let mut lines = Vec::new();
    for group in nodes.iter().filter(|node| is_group(node)) {
        let members = listed(&mut nodes.iter().filter(|node| node.group == Some(group.id)));
        lines.push(format!("«group» {} «holds» {members}", name(group.id)));
    }
    let is_joined = |node: &Node| diagram.edges.iter().any(|edge| edge.from == node.id || edge.to == node.id);
    let is_untold = |node: &&Node| !is_joined(node) && node.rows.is_empty() || !notes(node).is_empty();
    let loose = listed(&mut nodes.iter().filter(|node| node.group.is_none() && !is_group(node)).filter(is_untold));
    lines.extend((!loose.is_empty()).then(|| format!("«nodes» {loose}")));
    for node in nodes.iter().filter(|node| !node.rows.is_empty()) {
        lines.push(format!("{} «has» {}", name(node.id), escape::content(&node.rows.join("; "))));
    }
    lines.extend(diagram.edges.iter().map(|edge| format!("{} {} {}", name(edge.from), arrow(edge), name(edge.to))));
    lines.extend(diagram.loose_ends.iter().map(|end| {
        let what = if end.incoming { "has an arrow from an unclear source" } else { "has a line to an unclear end" };
        format!("{} «{what}, lost at {},{}»", name(end.node), end.x, end.y)
    }));
    lines
}
