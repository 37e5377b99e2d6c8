//! Turns the ink that nodes and text leave into a network of connectors, and finds what each end touches.

use super::{
    arrowheads, dashes,
    ink::Drawing,
    nodes::Part,
    skeleton::{Skeleton, Strand, Tip},
    text::Phrase,
    vector::Vector,
};
use crate::structure::plane::Plane;
use crate::{
    evidence::Rect,
    geometry::{Grid, Sets},
};

/// Shorter dead ends, in ems, are the barbs of arrowheads and the remains of outlines.
const SPUR: f32 = 0.9;
/// An end this near a node, in ems, touches it.
const TOUCH: f32 = 0.45;
/// An end may stop this many ems short of the node that it points at; an arrowhead, further.
const REACH: f32 = 1.3;
/// A heading is taken over this many ems.
pub(super) const STRETCH: f32 = 1.1;
/// Junctions this near, in ems, are one crossing.
const CROSSING: f32 = 0.6;
/// Lines that cross at a shallow angle share up to this many ems.
const SHALLOW_CROSSING: f32 = 3.5;
/// A line goes on across a bare gap of up to this many ems, where a border was erased or a dash is missing.
const BARE_GAP: f32 = 1.3;
/// Holes up to this size, in ems, are the insides of hollow arrowheads.
const HOLE: f32 = 0.9;

/// Where a connector stops.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub tip: Tip,
    pub place: Vector,
    pub heading: Vector,
    pub has_arrowhead: bool,
    /// The index of the part that it touches.
    pub part: Option<usize>,
}

pub(super) struct Wiring {
    pub skeleton: Skeleton,
    pub ends: Vec<End>,
}

/// The nodes, for asking which is near a place.
struct Nodes<'a> {
    parts: &'a [Part],
    grid: Grid,
    em: f32,
}

impl Nodes<'_> {
    fn within(&self, place: Vector, ems: f32) -> Option<usize> {
        let reach = (ems * self.em).ceil() as i32;
        let near = self.grid.touching(place.rect().grown(reach, reach)).filter(|&at| !self.parts[at].is_group);
        let gaps = near.map(|at| (self.parts[at].shape.outline.distance_to(place), at));
        gaps.filter(|&(gap, _)| gap <= ems * self.em).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    fn ahead(&self, end: &End) -> Option<usize> {
        let reach = REACH * self.em * if end.has_arrowhead { 1.6 } else { 1.0 };
        let mut ray = end.place.line_to(end.place + end.heading * reach).step_by(2);
        let groups =
            self.grid.touching(end.place.rect().grown(self.em as i32, self.em as i32)).map(|at| &self.parts[at]);
        let mut borders = groups.filter(|part| part.is_group).flat_map(|group| border(group.rect(), self.em));
        let stops_at_group = borders.any(|strip| end.place.distance_to(strip) <= TOUCH * self.em);
        ray.find_map(|place| self.within(place, TOUCH / 2.0))
            .filter(|_| !stops_at_group)
            .or_else(|| self.within(end.place, 1.5 * TOUCH))
    }
}

/// Makes one vertex of the junctions that a single crossing leaves.
fn merge_crossings(skeleton: &mut Skeleton, em: f32) {
    let (meetings, strands) = (skeleton.meetings(), &skeleton.strands);
    let is_narrow_fork = |own: usize, vertex: usize| {
        let others: Vec<Vector> = meetings[vertex]
            .iter()
            .filter(|tip| tip.0 != own)
            .map(|&(at, end)| strands[at].heading(end, 2.0 * em))
            .collect();
        matches!(others[..], [a, b] if a.angle_to(b) < 50.0)
    };
    let is_inner = |(at, strand): (usize, &Strand)| {
        strand.vertices.iter().all(|&vertex| meetings[vertex].len() > 2)
            && (strand.length() <= CROSSING * em
                || strand.length() <= SHALLOW_CROSSING * em
                    && strand.vertices.iter().all(|&vertex| is_narrow_fork(at, vertex)))
    };
    let inner: Vec<bool> = strands.iter().enumerate().map(is_inner).collect();
    let (mut sets, mut flags) = (Sets::new(skeleton.vertices), inner.iter());
    strands
        .iter()
        .zip(&inner)
        .filter(|(_, inner)| **inner)
        .for_each(|(strand, _)| sets.join(strand.vertices[0], strand.vertices[1]));
    skeleton.strands.retain(|_| flags.next() == Some(&false));
    skeleton.strands.iter_mut().for_each(|strand| strand.vertices = strand.vertices.map(|vertex| sets.root(vertex)));
    skeleton.splice();
}

/// Parts the connectors that meet only because they leave or reach a node at one place.
fn part_at_nodes(skeleton: &mut Skeleton, nodes: &Nodes) {
    let (em, meetings) = (nodes.em, skeleton.meetings());
    let (mut is_stub, mut parted) = (vec![false; skeleton.strands.len()], Vec::new());
    for tips in meetings.iter().filter(|tips| tips.len() > 2) {
        let strands = &skeleton.strands;
        let leads_to_node = |&(at, end): &Tip| {
            let strand = &strands[at];
            meetings[strand.vertices[1 - end]].len() == 1
                && strand.length() <= STRETCH * em
                && nodes.within(strand.place(1 - end, 0), TOUCH).is_some()
        };
        let (stubs, long): (Vec<Tip>, Vec<Tip>) = tips.iter().copied().partition(leads_to_node);
        let heading = |&(at, end): &Tip| strands[at].heading(end, STRETCH * em);
        let passes_by = long.iter().any(|a| long.iter().any(|b| heading(a).angle_to(heading(b)) > 160.0));
        let touches = nodes.within(strands[tips[0].0].place(tips[0].1, 0), TOUCH).is_some();
        if !long.is_empty() && (touches || !stubs.is_empty() && !passes_by) {
            stubs.iter().for_each(|&(at, _)| is_stub[at] = true);
            parted.extend(long);
        }
    }
    parted.into_iter().for_each(|tip| skeleton.detach(tip));
    let mut flags = is_stub.into_iter();
    skeleton.strands.retain(|_| flags.next() == Some(false));
    // Two that meet right at the outline make a sharp bend instead of a junction.
    let (step, mut at) = ((STRETCH * em) as usize, 0);
    while let Some(strand) = skeleton.strands.get(at) {
        let places = &strand.places;
        let turn = |i: usize| (places[i] - places[i - step]).angle_to(places[i + step] - places[i]);
        let bends = (step..places.len().saturating_sub(step))
            .filter(|&i| turn(i) > 65.0 && nodes.within(places[i], TOUCH).is_some());
        if let Some(bend) = bends.max_by(|&a, &b| turn(a).total_cmp(&turn(b))) {
            let rest = Strand { places: places[bend..].to_vec(), vertices: strand.vertices };
            skeleton.strands[at].places.truncate(bend + 1);
            skeleton.strands.push(rest);
            skeleton.detach((at, 1));
            skeleton.detach((skeleton.strands.len() - 1, 0));
        } else {
            at += 1;
        }
    }
}

fn ends_of(skeleton: &Skeleton, ink: &Plane<bool>, nodes: &Nodes) -> Vec<End> {
    let tips: Vec<Tip> = skeleton.meetings().iter().filter(|tips| tips.len() == 1).map(|tips| tips[0]).collect();
    let end = |(&(at, end), has_arrowhead): (&Tip, bool)| {
        let (place, heading) =
            (skeleton.strands[at].place(end, 0), skeleton.strands[at].heading(end, STRETCH * nodes.em));
        // Both ends of a stub are near its node, but one leads away.
        let leads_in = |&part: &usize| {
            let gap = |place: Vector| nodes.parts[part].shape.outline.distance_to(place);
            gap(place) <= gap(skeleton.strands[at].place(1 - end, 0)) || skeleton.strands[at].length() > 2.0 * nodes.em
        };
        End { tip: (at, end), place, heading, has_arrowhead, part: nodes.within(place, TOUCH).filter(leads_in) }
    };
    tips.iter().zip(arrowheads::at(skeleton, ink, &tips, nodes.em)).map(end).collect()
}

/// Joins the ends that face one another across a label or a small gap. Returns whether there were any.
fn bridge(skeleton: &mut Skeleton, ends: &[End], text: &Grid, nodes: &Nodes) -> bool {
    let em = nodes.em;
    let free: Vec<&End> = ends.iter().filter(|end| end.part.is_none()).collect();
    let grid = Grid::new(free.iter().map(|end| end.place.rect()));
    let cost = |a: &End, b: &End| {
        let (gap, line) = (b.place - a.place, a.place.line_to(b.place));
        let is_short = |end: &End| skeleton.strands[end.tip.0].length() < 0.5 * em;
        let turn = |end: &End, toward: Vector| end.heading.angle_to(toward) * if is_short(end) { 0.6 } else { 1.0 };
        let turns = [turn(a, gap), turn(b, gap * -1.0)];
        let bare = line.clone().filter(|place| text.touching(place.rect()).next().is_none()).count() as f32;
        let is_hidden = gap.length() - bare > 0.3 * em;
        let sharpest = if gap.length() < 0.4 * em {
            100.0
        } else if is_hidden {
            70.0
        } else {
            30.0
        };
        // An arrowhead is the end of its line, unless it is all that shows between a label and a node.
        let stops =
            |end: &End| end.has_arrowhead && skeleton.strands[end.tip.0].length() > 1.5 * em && gap.length() > 0.4 * em;
        let fits = bare <= BARE_GAP * em && turns[0].max(turns[1]) <= sharpest && !stops(a) && !stops(b);
        (fits && a.tip.0 != b.tip.0 && !line.step_by(3).any(|place| nodes.within(place, 0.0).is_some()))
            .then_some(turns[0] + turns[1] + 20.0 * bare / em + 2.0 * gap.length() / em)
    };
    let mut pairs = Vec::new();
    for (at, end) in free.iter().enumerate() {
        let reach = (BARE_GAP * em) as i32;
        let near = end.place.rect().grown(reach, reach);
        let area = text.rects_touching(near).fold(near, |area, label| area.union(label.grown(reach, 2 * reach)));
        pairs.extend(
            grid.touching(area)
                .filter(|&other| other > at)
                .filter_map(|other| Some((cost(end, free[other])?, at, other))),
        );
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut is_joined = vec![false; free.len()];
    for (_, a, b) in pairs {
        if !is_joined[a] && !is_joined[b] {
            (is_joined[a], is_joined[b]) = (true, true);
            let [(first, first_end), (second, second_end)] = [free[a].tip, free[b].tip];
            skeleton.strands[second].vertices[second_end] = skeleton.strands[first].vertices[first_end];
        }
    }
    skeleton.splice();
    is_joined.contains(&true)
}

/// The strips that a group's border covers.
pub(super) fn border(rect: Rect, em: f32) -> [Rect; 4] {
    let width = (0.15 * em).ceil() as i32 + 1;
    let (top, left) = (Rect { height: width, ..rect }, Rect { width, ..rect });
    [top, Rect { y: rect.bottom() - width, ..top }, left, Rect { x: rect.right() - width, ..left }]
        .map(|strip| strip.grown(1, 1))
}

/// The ink that is neither text, nor a node, nor a border.
pub(super) fn connector_ink(drawing: &Drawing, parts: &[Part], phrases: &[Phrase]) -> Plane<bool> {
    let mut ink = drawing.ink();
    for part in parts {
        if part.is_group {
            border(part.rect(), drawing.em).into_iter().for_each(|strip| ink.fill(strip, false));
        } else {
            part.shape.outline.erase(&mut ink, 1 + drawing.ems(0.03));
        }
    }
    phrases.iter().for_each(|phrase| ink.fill(phrase.rect.grown(2, 2), false));
    ink
}

pub(super) fn trace(ink: &Plane<bool>, parts: &[Part], phrases: &[Phrase], em: f32) -> Wiring {
    let nodes = Nodes { parts, grid: Grid::new(parts.iter().map(Part::rect)), em };
    // The sharp corners of an outline outlast its erasure.
    let mut solid = ink.clone();
    for scrap in ink.patches(|side| side as f32 <= TOUCH * em) {
        if nodes.within(Vector::of(scrap.rect.center()), 0.75 * TOUCH).is_some() {
            solid.fill(scrap.rect, false);
        }
    }
    let mut solid = dashes::joined(&solid, em);
    for hole in solid.map(|is_ink| !is_ink).patches(|side| side as f32 <= HOLE * em) {
        hole.pixels.into_iter().for_each(|pixel| solid.set(pixel, true));
    }
    let margin = (0.2 * em) as i32 + 2;
    let text = Grid::new(phrases.iter().map(|phrase| phrase.rect.grown(margin, margin)));
    let mut skeleton = Skeleton::of(solid);
    skeleton.prune(0.25 * em, |_| true);
    skeleton.prune(SPUR * em, |tip| nodes.within(tip, TOUCH / 2.0).is_none());
    part_at_nodes(&mut skeleton, &nodes);
    merge_crossings(&mut skeleton, em);
    skeleton.strands.retain(|strand| strand.length() >= 0.15 * em);
    let mut ends = ends_of(&skeleton, ink, &nodes);
    if bridge(&mut skeleton, &ends, &text, &nodes) {
        ends = ends_of(&skeleton, ink, &nodes);
    }
    ends.iter_mut().for_each(|end| end.part = end.part.or_else(|| nodes.ahead(end)));
    Wiring { skeleton, ends }
}
