use image_evidence::evidence::{Diagram, DiagramKind, Edge, NodeShape};

use crate::{Truth, drawn, text_form};

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn spelled(diagram: &Diagram, edge: &Edge) -> [String; 3] {
    let name = |id: u32| diagram.nodes.iter().find(|node| node.id == id).unwrap().label.clone();
    [name(edge.from), name(edge.to), edge.label.clone().unwrap_or_default()]
}

fn only_diagram(figure: &str) -> (Diagram, Truth, String) {
    let (evidence, truth) = drawn(figure);
    let text = text_form(&evidence);
    let [diagram] = &evidence.diagrams[..] else { panic!("not one diagram:\n{text}") };
    (diagram.clone(), truth, text)
}

/// Every arrow is there with its direction, label and dashes, and no other is.
#[track_caller]
fn check(figure: &str) -> (Diagram, Truth) {
    let (diagram, truth, text) = only_diagram(figure);
    let edges = || diagram.edges.iter().map(|edge| (edge, spelled(&diagram, edge)));
    assert_eq!(sorted(edges().map(|(_, spelled)| spelled)), sorted(truth.edges.clone()), "{text}");
    assert!(edges().all(|(edge, _)| edge.directed && !edge.two_way) && diagram.loose_ends.is_empty(), "{text}");
    if let Some(dashed) = truth.dashed.clone() {
        let found = edges().filter(|(edge, _)| edge.dashed).map(|(_, [from, to, _])| [from, to]);
        assert_eq!(sorted(found), sorted(dashed), "{text}");
    }
    (diagram, truth)
}

#[test]
fn curved_connectors_with_labels_on_and_beside_them() {
    check("diagram-mermaid-flow");
    check("diagram-graphviz-flow");
}

#[test]
fn elbowed_connectors_that_share_a_trunk() {
    check("diagram-drawn-elbows");
}

#[test]
fn a_group_holds_its_members_and_connectors_cross_its_border() {
    let (diagram, truth, text) = only_diagram("diagram-mermaid-groups");
    let ends = |edge: &[String; 3]| edge[..2].to_vec();
    let found: Vec<_> = diagram.edges.iter().map(|edge| ends(&spelled(&diagram, edge))).collect();
    let into_group = truth.edges.iter().find(|edge| edge[1] == "Worker").unwrap();
    assert!(found.contains(&ends(into_group)), "{text}");
    // A dotted line crosses another beside its label, which is not read. Both are reported as lost, and not guessed.
    assert_eq!(diagram.loose_ends.len(), 3, "{text}");
    let group = diagram.nodes.iter().find(|node| node.label == truth.group[0]).unwrap();
    let members = diagram.nodes.iter().filter(|node| node.group == Some(group.id));
    assert_eq!(sorted(members.map(|node| &node.label)), sorted(&truth.group[1..]));
}

#[test]
fn icons_are_named_by_their_captions() {
    assert!(check("diagram-drawn-icons").0.nodes.iter().all(|node| node.shape == NodeShape::Icon));
}

#[test]
fn bare_text_is_a_node_when_arrows_join_it() {
    assert!(check("diagram-graphviz-plain").0.nodes.iter().all(|node| node.shape == NodeShape::Text));
}

#[test]
fn classes_have_rows() {
    assert!(check("diagram-mermaid-classes").0.nodes.iter().all(|node| node.rows.len() == 2));
}

#[test]
fn messages_are_in_time_order() {
    let (diagram, truth, text) = only_diagram("diagram-mermaid-sequence");
    assert_eq!(diagram.kind, DiagramKind::Sequence);
    let found: Vec<_> = diagram.edges.iter().map(|edge| spelled(&diagram, edge)).collect();
    assert!(found.iter().map(|edge| &edge[..2]).eq(truth.edges.iter().map(|edge| &edge[..2])), "{text}");
    // A lifeline runs through the last label, which is not read.
    assert_eq!(found[..4], truth.edges[..4]);
}

#[test]
fn the_branches_of_a_mind_map_have_no_direction() {
    let (diagram, truth, text) = only_diagram("diagram-mermaid-mindmap");
    let found = diagram.edges.iter().map(|edge| sorted(spelled(&diagram, edge)));
    assert_eq!(sorted(found), sorted(truth.branches.into_iter().map(sorted)), "{text}");
    assert!(diagram.edges.iter().all(|edge| !edge.directed), "{text}");
}
