//! Follows connectors from end to end, through crossings and forks.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use super::{
    skeleton::Tip,
    vector::Vector,
    wiring::{End, STRETCH, Wiring},
};

/// A line goes straight on when it turns by less than this, in degrees.
const STRAIGHT: f32 = 40.0;
/// At a fork a line turns by at most this: a little more than a right angle.
const SHARPEST_TURN: f32 = 115.0;
/// Bounds the work in a tangle.
const MOST_STRANDS: usize = 200;

/// A connector from one end to another.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub from: End,
    pub to: End,
    pub strands: Vec<usize>,
    /// Its length in pixels, with a surcharge for each turn at a junction.
    cost: u32,
}

/// The tips by which a line may leave the junction that it reaches at `arrival`, each with its turn in degrees.
fn onward(wiring: &Wiring, tips: &[Tip], arrival: Tip, em: f32) -> Vec<(Tip, f32)> {
    let heading = |(strand, end): Tip| wiring.skeleton.strands[strand].heading(end, STRETCH * em);
    let turn = |a: Tip, b: Tip| 180.0 - heading(a).angle_to(heading(b));
    let mut ways: Vec<(Tip, f32)> =
        tips.iter().filter(|&&tip| tip != arrival).map(|&tip| (tip, turn(arrival, tip))).collect();
    ways.retain(|&(_, turn)| turn <= SHARPEST_TURN);
    ways.sort_by(|a, b| a.1.total_cmp(&b.1));
    if tips.len() >= 4 && ways.first().is_some_and(|&(_, turn)| turn < STRAIGHT) {
        // Four arms are two lines that cross, or a trunk with three branches; the detour is a last resort.
        ways[1..].iter_mut().for_each(|way| way.1 = f32::INFINITY);
    }
    ways
}

/// The cheapest route from `start` to each end that it leads to. Turns at crossings are taken only if `turning`.
fn routes_from(
    wiring: &Wiring,
    meetings: &[Vec<Tip>],
    ends: &HashMap<Tip, End>,
    start: End,
    turning: bool,
    em: f32,
) -> Vec<Route> {
    let strands = &wiring.skeleton.strands;
    let mut queue = BinaryHeap::from([Reverse((0, start.tip, Vec::new()))]);
    let (mut seen, mut routes) = (Vec::new(), Vec::new());
    while let Some(Reverse((cost, (strand, end), mut path))) = queue.pop().filter(|_| seen.len() < MOST_STRANDS) {
        if seen.contains(&strand) {
            continue;
        }
        seen.push(strand);
        path.push(strand);
        let (cost, arrival) = (cost + strands[strand].places.len() as u32, (strand, 1 - end));
        if let Some(&to) = ends.get(&arrival) {
            routes.push(Route { from: start, to, strands: path, cost });
            continue;
        }
        for (tip, turn) in onward(wiring, &meetings[strands[strand].vertices[1 - end]], arrival, em) {
            if turning || turn.is_finite() {
                queue.push(Reverse((cost + (turn.min(180.0) / 10.0 * em) as u32, tip, path.clone())));
            }
        }
    }
    routes.sort_by_key(|route| route.cost);
    routes
}

/// The connectors whose two ends are on parts, and the ends on parts that lead to no other.
///
/// Where lines share a trunk, each arrowhead is joined to its nearest tail, and each tail to its nearest arrowhead.
pub(super) fn find(wiring: &Wiring, em: f32) -> (Vec<Route>, Vec<(End, Vector)>) {
    let meetings = wiring.skeleton.meetings();
    let ends: HashMap<Tip, End> = wiring.ends.iter().map(|end| (end.tip, *end)).collect();
    let (mut routes, mut lost) = (Vec::<Route>::new(), Vec::new());
    let mut starts: Vec<End> = wiring.ends.iter().copied().filter(|end| end.part.is_some()).collect();
    starts.sort_by_key(|end| !end.has_arrowhead);
    starts.truncate(4 * super::MOST_NODES);
    for start in starts {
        let is_used = routes.iter().any(|route| route.from.tip == start.tip || route.to.tip == start.tip);
        let all = |turning: bool| routes_from(wiring, &meetings, &ends, start, turning, em);
        let straight = all(false);
        let is_attached =
            |route: &Route| route.to.part.is_some() && (route.to.part != start.part || straight.len() == 1);
        let is_arrow = |route: &Route| is_attached(route) && route.to.has_arrowhead != start.has_arrowhead;
        // Without arrowheads, the branches of a tree leave their parent and reach their children the same way.
        let is_branch = |route: &Route| is_attached(route) && route.to.heading.angle_to(start.heading) > 135.0;
        let only = straight.iter().filter(|route| is_attached(route)).count() == 1;
        // Two arrowheads side by side are more likely the outer branches of a trunk than one line that turns back.
        let is_plain = |route: &Route| is_attached(route) && only && straight.len() == 1;
        let is_hairpin = |route: &Route| {
            route.to.has_arrowhead == start.has_arrowhead && route.to.heading.angle_to(start.heading) < STRAIGHT
        };
        let turning =
            || all(true).into_iter().find(|route| is_arrow(route) || !start.has_arrowhead && is_branch(route));
        let best = (straight.iter().find(|route| is_arrow(route) || is_plain(route) && !is_hairpin(route)).cloned())
            .or_else(|| turning().filter(|_| !is_used))
            .or_else(|| straight.iter().find(|route| is_attached(route) && only && !is_used).cloned());
        match best {
            Some(route) if route.from.has_arrowhead && !route.to.has_arrowhead => {
                routes.push(Route { from: route.to, to: route.from, ..route })
            }
            Some(route) => routes.push(route),
            None if is_used => {}
            None => lost.extend(straight.last().map(|route| (start, route.to.place))),
        }
    }
    let key = |route: &Route| (route.from.tip.min(route.to.tip), route.from.tip.max(route.to.tip));
    routes.sort_by_key(key);
    routes.dedup_by_key(|route| key(route));
    (routes, lost)
}
