//! Puts nodes, routes and labels together as a diagram.

use super::{
    FoundDiagram, ink::Drawing, nodes::Part, routes::Route, skeleton::Strand, text::Paragraph, vector::Vector,
    wiring::End,
};
use crate::{
    evidence::{Diagram, DiagramKind, Edge, LooseEnd, Node, Rect},
    geometry::{assign, rows},
};

/// A label lies within this many ems of its connector.
const LABEL_REACH: f32 = 1.5;
/// A dashed line has at least this many gaps.
const FEWEST_GAPS: usize = 3;

/// A route, with what was found along it.
pub(super) struct Connector {
    pub route: Route,
    pub places: Vec<Vector>,
    pub label: Option<Paragraph>,
    pub is_dashed: bool,
}

/// Whether the ink along a line keeps fading and coming back, away from any text.
fn is_dashed(drawing: &Drawing, places: &[Vector], text: &[Rect]) -> bool {
    let strength = |place: &Vector| {
        let (x, y) = place.pixel();
        let sum = |(dx, dy): (i32, i32)| {
            (-2..=2).map(|at| u32::from(drawing.strength.get((x + at * dx, y + at * dy)))).sum::<u32>()
        };
        sum((1, 0)).min(sum((0, 1)))
    };
    let near: Vec<Rect> = text
        .iter()
        .copied()
        .filter(|rect| places.iter().step_by(4).any(|place| place.distance_to(*rect) < drawing.em))
        .collect();
    let is_bare = |place: &&Vector| near.iter().all(|&rect| place.distance_to(rect) > 0.4 * drawing.em);
    let strengths: Vec<u32> = places.iter().filter(is_bare).map(strength).collect();
    let mut sorted = strengths.clone();
    sorted.sort_unstable();
    let Some(&full) = sorted.get(sorted.len() * 2 / 3) else { return false };
    let is_gap = |strength: &u32| 2 * strength < full;
    let gaps = strengths.chunk_by(|a, b| is_gap(a) == is_gap(b)).filter(|run| is_gap(&run[0])).count();
    gaps >= FEWEST_GAPS && gaps as f32 * 3.0 * drawing.em >= strengths.len() as f32
}

/// Gives each route the nearest of the `loose` texts, which it takes away.
pub(super) fn connectors(
    drawing: &Drawing,
    strands: &[Strand],
    routes: Vec<Route>,
    loose: &mut Vec<Paragraph>,
    kind: DiagramKind,
) -> Vec<Connector> {
    let mut users = vec![0; strands.len()];
    routes.iter().flat_map(|route| &route.strands).for_each(|&strand| users[strand] += 1);
    let boxes: Vec<Rect> = strands
        .iter()
        .map(|strand| Rect::around(strand.places.iter().map(|place| place.rect())).unwrap_or_default())
        .collect();
    let (em, reach) = (drawing.em, drawing.ems(LABEL_REACH));
    let cost = |strand: usize, text: Rect| {
        let middle = Vector::of(text.center());
        let cost = |place: &Vector| {
            let gap = place.distance_to(text);
            // A message's label stands above it.
            let is_misplaced = kind == DiagramKind::Sequence && place.y < text.y as f32;
            (gap <= reach as f32)
                .then(|| gap + 0.3 * (*place - middle).length() + if is_misplaced { 2.0 * em } else { 0.0 })
        };
        let places =
            strands[strand].places.iter().step_by(2).filter(|_| boxes[strand].grown(reach, reach).intersects(text));
        // A label tells one branch from another, so it seldom belongs to their trunk.
        places.filter_map(cost).min_by(f32::total_cmp).map(|cost| cost + if users[strand] > 1 { 0.5 * em } else { 0.0 })
    };
    let pairs = routes
        .iter()
        .enumerate()
        .flat_map(|(at, route)| loose.iter().enumerate().map(move |(index, text)| (at, route, index, text.rect)));
    let costs = pairs.filter_map(|(at, route, index, text)| {
        Some((route.strands.iter().filter_map(|&strand| cost(strand, text)).min_by(f32::total_cmp)?, at, index))
    });
    let (labels, text): (_, Vec<Rect>) = (assign(costs), loose.iter().map(|text| text.rect).collect());
    let connector = |route: Route| {
        let places: Vec<Vector> = route.strands.iter().flat_map(|&strand| strands[strand].places.clone()).collect();
        Connector { is_dashed: is_dashed(drawing, &places, &text), route, places, label: None }
    };
    let mut connectors: Vec<Connector> = routes.into_iter().map(connector).collect();
    labels.into_iter().for_each(|(at, index)| connectors[at].label = Some(std::mem::take(&mut loose[index])));
    loose.retain(|text| !text.phrases.is_empty());
    connectors
}

/// Numbers the parts that are `kept` in reading order, and writes the connectors between them as edges.
pub(super) fn assemble(
    parts: &[Part],
    kept: &[usize],
    mut connectors: Vec<Connector>,
    lost: &[(End, Vector)],
    kind: DiagramKind,
) -> Option<FoundDiagram> {
    let row_box =
        |&at: &usize| if parts[at].is_group { Rect { height: 1, ..parts[at].rect() } } else { parts[at].rect() };
    let order = rows(kept.iter().copied(), row_box).concat();
    let id = |part: Option<usize>| order.iter().position(|&at| Some(at) == part).map(|at| at as u32 + 1);
    let node = |(id_of_own, &at): (u32, &usize)| {
        let (part, (label, rows)) = (&parts[at], parts[at].label_and_rows());
        let around =
            kept.iter().copied().filter(|&other| parts[other].is_group && parts[other].shape.encloses(part.rect()));
        let group = id(around.min_by_key(|&other| parts[other].rect().area()));
        Node { id: id_of_own, rect: part.rect(), label, shape: part.shape.kind, color: part.shape.fill, rows, group }
    };
    let nodes: Vec<Node> = (1..).zip(&order).map(node).collect();
    connectors.retain(|connector| id(connector.route.from.part).and(id(connector.route.to.part)).is_some());
    connectors.sort_by_key(|connector| connector.route.from.place.y.min(connector.route.to.place.y) as i32);
    let edge = |connector: &Connector| {
        let Route { from, to, .. } = connector.route;
        let (a, b, is_one_way) = (id(from.part)?, id(to.part)?, from.has_arrowhead != to.has_arrowhead);
        Some(Edge {
            from: if is_one_way { a } else { a.min(b) },
            to: if is_one_way { b } else { a.max(b) },
            label: connector.label.as_ref().map(Paragraph::text),
            directed: to.has_arrowhead,
            two_way: from.has_arrowhead,
            dashed: connector.is_dashed,
        })
    };
    let mut edges: Vec<Edge> = connectors.iter().filter_map(edge).collect();
    if kind == DiagramKind::Graph {
        edges.sort_by_key(|edge| (edge.from, edge.to));
        edges.dedup();
    }
    let loose_end = |&(end, place): &(End, Vector)| {
        Some(LooseEnd { node: id(end.part)?, incoming: end.has_arrowhead, x: place.pixel().0, y: place.pixel().1 })
    };
    let texts = kept
        .iter()
        .map(|&at| &parts[at].text)
        .chain(connectors.iter().filter_map(|connector| connector.label.as_ref()));
    let phrases: Vec<_> = texts.flat_map(|text| &text.phrases).collect();
    let lines = connectors.iter().flat_map(|connector| &connector.places).map(|place| place.rect());
    let rect =
        Rect::around(nodes.iter().map(|node| node.rect).chain(phrases.iter().map(|phrase| phrase.rect)).chain(lines))?;
    let diagram = Diagram { rect, kind, nodes, edges, loose_ends: lost.iter().filter_map(loose_end).collect() };
    Some(FoundDiagram { diagram, said: phrases.iter().map(|phrase| phrase.run.clone()).collect() })
}
