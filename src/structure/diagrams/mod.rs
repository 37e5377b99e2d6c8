//! Reads a diagram as a graph.
//!
//! Nodes are the closed faces that hold text. With them and the text erased, the ink that is left is thinned to a
//! skeleton, which is followed from each node through crossings, forks and labels to another.

mod arrowheads;
mod dashes;
mod faces;
mod flood;
mod frames;
mod graph;
mod icons;
mod ink;
mod lettering;
mod nodes;
mod outline;
mod routes;
mod sequence;
mod shapes;
mod skeleton;
mod text;
mod vector;
mod wiring;

pub(crate) use self::lettering::read_again;
use self::{
    ink::Drawing,
    nodes::{Part, TITLE_REACH},
    routes::Route,
    skeleton::Strand,
    text::Paragraph,
    wiring::{End, Wiring},
};
use super::{run::Run, scene::Scene};
use crate::evidence::{Block, Diagram, DiagramKind, NodeShape, Rect};

/// Bounds the work on a page that is no diagram.
const MOST_NODES: usize = 300;
/// A connector stops within this many ems of the bare text or the group that it points at.
const END_REACH: f32 = 1.3;
/// Shorter lines, in ems, are not reported as loose ends, and do not make nodes of bare text.
const SHORTEST_CONNECTOR: f32 = 1.5;

/// A diagram, and the text that its text form writes out. All other text stays plain text.
pub(super) struct FoundDiagram {
    pub diagram: Diagram,
    pub said: Vec<Run>,
}

/// Attaches the ends that touch no node to a caption, a group's border, or bare text, which becomes a node.
fn attach_free_ends(drawing: &Drawing, wiring: &mut Wiring, parts: &mut Vec<Part>, loose: &[Paragraph]) {
    let reach = END_REACH * drawing.em;
    for end in wiring.ends.iter_mut().filter(|end| end.part.is_none()) {
        let ray = end.place.line_to(end.place + end.heading * reach);
        let steps_to = |rect: Rect| ray.clone().position(|place| place.distance_to(rect) <= 0.4 * drawing.em);
        let steps_to_part = |part: &Part| match part.is_group {
            true => wiring::border(part.rect(), drawing.em).into_iter().filter_map(steps_to).min(),
            false => steps_to(part.text.rect).filter(|_| !part.text.phrases.is_empty()),
        };
        let part = parts.iter().enumerate().filter_map(|(at, part)| Some((steps_to_part(part)?, at))).min();
        let is_long =
            wiring.skeleton.strands[end.tip.0].length() >= SHORTEST_CONNECTOR * drawing.em || end.has_arrowhead;
        let text = loose
            .iter()
            .filter(|_| is_long)
            .filter_map(|text| Some((steps_to(text.rect)?, text)))
            .min_by_key(|hit| hit.0);
        end.part = part.map(|(_, at)| at).or_else(|| {
            parts.push(Part::of_text(text?.1.clone())?);
            Some(parts.len() - 1)
        });
    }
}

/// Tells connectors from what is left of outlines and shadows.
fn is_connector(route: &Route, strands: &[Strand], parts: &[Part], kind: DiagramKind, em: f32) -> bool {
    let (Some(from), Some(to)) = (route.from.part, route.to.part) else { return false };
    let (a, b, own) = (&parts[from], &parts[to], route.strands.iter().map(|&strand| &strands[strand]));
    if from == to {
        let swings_out = own.flat_map(|strand| &strand.places).any(|&place| a.shape.outline.distance_to(place) > em);
        return route.to.has_arrowhead && !route.from.has_arrowhead && swings_out;
    }
    let is_nested = a.shape.encloses(b.rect()) || b.shape.encloses(a.rect());
    let is_blank = |part: &Part| !part.is_group && part.text.phrases.is_empty();
    let is_line = kind == DiagramKind::Graph && own.map(Strand::length).sum::<f32>() >= SHORTEST_CONNECTOR / 2.0 * em;
    !(is_nested || is_blank(a) && is_blank(b)) && (route.to.has_arrowhead || is_line)
}

/// The diagram in `area`, which may be a few ems off. `None` when no nodes are joined or grouped.
///
/// Labels that touch connectors are seldom read at first: give `blocks` to [`read_again`] before this.
pub(super) fn read(scene: &Scene, blocks: &[Block], area: Rect) -> Option<FoundDiagram> {
    let drawing = &Drawing::new(scene.pixels, blocks, area)?;
    let (phrases, strokes) = (text::phrases(scene, blocks, drawing), frames::upright_strokes(drawing));
    let (mut parts, mut loose) = nodes::find(scene, drawing, &strokes, &phrases);
    let lifelines = sequence::lifelines(drawing, &parts, &strokes);
    let kind = if lifelines.is_empty() { DiagramKind::Graph } else { DiagramKind::Sequence };
    let mut ink = wiring::connector_ink(drawing, &parts, &phrases);
    lifelines.iter().for_each(|line| line.erase(&mut ink, drawing, &strokes));
    let mut wiring = wiring::trace(&ink, &parts, &phrases, drawing.em);
    match kind {
        DiagramKind::Graph => attach_free_ends(drawing, &mut wiring, &mut parts, &loose),
        DiagramKind::Sequence => {
            let participant = |end: &End| lifelines.iter().find(|line| line.holds(end, drawing)).map(|line| line.part);
            wiring.ends.iter_mut().for_each(|end| end.part = participant(end));
        }
    }

    let (mut routes, mut lost) = routes::find(&wiring, drawing.em);
    let strands = &wiring.skeleton.strands;
    routes.retain(|route| is_connector(route, strands, &parts, kind, drawing.em));
    // Among arrows, a plain line that stops at bare text was lost at its label.
    let has_arrows = routes.iter().any(|route| route.to.has_arrowhead);
    let is_text = |end: &End| end.part.is_some_and(|at| parts[at].shape.kind == NodeShape::Text);
    let is_lost =
        |route: &mut Route| has_arrows && !route.to.has_arrowhead && is_text(&route.from) != is_text(&route.to);
    for Route { from, to, .. } in routes.extract_if(.., is_lost) {
        lost.push(if is_text(&to) { (from, to.place) } else { (to, from.place) });
    }
    let is_far = |end: &End, place| {
        end.part.is_some_and(|at| parts[at].shape.outline.distance_to(place) >= SHORTEST_CONNECTOR * drawing.em)
    };
    lost.retain(|(end, place)| is_far(end, *place) && (kind == DiagramKind::Graph || end.has_arrowhead));
    let is_joined = |at: usize| routes.iter().any(|route| route.from.part == Some(at) || route.to.part == Some(at));
    let joined: Vec<bool> = (0..parts.len()).map(is_joined).collect();
    let is_node =
        |text: &Paragraph| parts.iter().zip(&joined).any(|(part, &joined)| joined && part.text.rect == text.rect);
    loose.retain(|text| !is_node(text));
    let mut connectors = graph::connectors(drawing, strands, routes, &mut loose, kind);
    nodes::name(&mut parts, &mut loose, |part, text| {
        let (rect, reach) = (part.rect(), drawing.ems(TITLE_REACH));
        let is_centred = (text.center().0 - rect.center().0).abs() <= reach / 2;
        (part.is_group && is_centred && -rect.overlap_y(text) <= reach).then(|| -rect.overlap_y(text))
    });

    // A nameless box around one node stands for that node.
    let sole_member = |at: usize| {
        let members: Vec<usize> =
            (0..parts.len()).filter(|&other| parts[at].shape.encloses(parts[other].rect())).collect();
        (parts[at].text.phrases.is_empty() && members.len() == 1).then(|| members[0])
    };
    let mut joined = vec![false; parts.len()];
    for end in connectors.iter_mut().flat_map(|connector| [&mut connector.route.from, &mut connector.route.to]) {
        end.part = end.part.map(|at| sole_member(at).unwrap_or(at));
        end.part.inspect(|&at| joined[at] = true);
    }
    // Blank shapes and bare text are nodes only when something leads to them.
    let is_named = |part: &Part| !part.text.phrases.is_empty() && part.shape.kind != NodeShape::Text;
    let is_kept = |&at: &usize| {
        let members = parts.iter().filter(|part| is_named(part) && parts[at].shape.encloses(part.rect())).count();
        let is_subset = members >= 2 && members < parts.iter().filter(|part| is_named(part)).count();
        (joined[at] || is_named(&parts[at]) || is_subset) && lifelines.iter().all(|line| line.twin != Some(at))
    };
    let kept: Vec<usize> = (0..parts.len()).filter(is_kept).collect();
    let mut found = graph::assemble(&parts, &kept, connectors, &lost, kind)?;
    for twin in lifelines.iter().filter_map(|line| line.twin) {
        found.said.extend(parts[twin].text.phrases.iter().map(|phrase| phrase.run.clone()));
        found.diagram.rect = found.diagram.rect.union(parts[twin].rect());
    }
    let Diagram { nodes, edges, .. } = &found.diagram;
    (!edges.is_empty() || nodes.iter().any(|node| node.group.is_some())).then_some(found)
}
