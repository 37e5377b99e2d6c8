//! Follows the lines of a line chart from left to right.

use std::ops::Range;

use super::{
    page::Page,
    paint::{Paper, Tint, is_grey},
    strokes::{self, Stroke},
};
use crate::{
    evidence::{Color, Rect},
    geometry::median,
    segment::sample::median_color,
};

/// Wider plots are sampled at every few columns.
const MOST_COLUMNS: i32 = 1100;
const MOST_TRACES: usize = 16;
/// How many earlier strokes each may follow from.
const LOOKBACK: usize = 40;
/// In degrees.
const SAME_TINT: f32 = 10.0;
/// The share of a line that is unbroken, at least: if it is grey, as unread text and dotted grids are, and if not.
const UNBROKEN: (f32, f32) = (0.62, 0.2);

pub(super) struct Trace {
    pub color: Color,
    /// As (x, y), from the left; never empty.
    pub points: Vec<(f32, f32)>,
    /// The share of its span in which it was seen without a break.
    pub unbroken: f32,
    /// Whether most of it has a fill under it.
    pub is_filled: bool,
    /// Whether most of it is only the edge of that fill.
    pub is_edge: bool,
    /// Whether its plot has other lines that were too tangled to follow.
    pub has_unread_neighbours: bool,
}

impl Trace {
    pub fn span(&self) -> Range<f32> {
        self.points[0].0..self.points[self.points.len() - 1].0
    }

    /// Its y at `x`, if it was seen within `reach` of there.
    pub fn at(&self, x: f32, reach: f32) -> Option<f32> {
        let next = self.points.partition_point(|point| point.0 < x).min(self.points.len() - 1);
        let (a, b) = (self.points[next.saturating_sub(1)], self.points[next]);
        let share = ((x - a.0) / (b.0 - a.0).max(1.0)).clamp(0.0, 1.0);
        let is_hidden_but_level = (a.0..b.0).contains(&x) && (a.1 - b.1).abs() <= 3.0;
        ((a.0 - x).abs().min((b.0 - x).abs()) <= reach || is_hidden_but_level).then_some(a.1 + share * (b.1 - a.1))
    }
}

/// Without the grey strokes that lie level across much of the plot: grid lines and axes.
fn without_rules(mut strokes: Vec<Stroke>, area: Rect, columns: usize) -> Vec<Stroke> {
    let row = |stroke: &Stroke| (stroke.rows.start.midpoint(stroke.rows.end) - area.y).clamp(0, area.height) as usize;
    let mut counts = vec![0; area.height as usize + 1];
    strokes.iter().filter(|stroke| is_grey(stroke.color)).for_each(|stroke| counts[row(stroke)] += 1);
    strokes.retain(|stroke| !is_grey(stroke.color) || 4 * counts[row(stroke)] < columns);
    strokes
}

/// The tint that the most ink has.
fn commonest_tint(strokes: &[Stroke]) -> Option<Tint> {
    let some = |count: usize| strokes.iter().step_by((strokes.len() / count) | 1);
    let weight = |tint: Tint| {
        let like = some(400).filter(|other| other.tint.angle_to(tint) < SAME_TINT / 2.0);
        like.map(|other| u32::from(other.strength)).sum::<u32>()
    };
    some(60).map(|stroke| stroke.tint).max_by_key(|&tint| weight(tint))
}

/// The indices of the longest and smoothest chain of strokes of about this tint.
fn best_chain(strokes: &[Stroke], tint: Tint, stride: i32) -> Vec<usize> {
    let like: Vec<usize> = (0..strokes.len()).filter(|&at| strokes[at].tint.angle_to(tint) < 2.0 * SAME_TINT).collect();
    let mut best: Vec<(f32, Option<usize>)> = Vec::with_capacity(like.len());
    for (at, stroke) in like.iter().map(|&index| &strokes[index]).enumerate() {
        let from = |before: usize| {
            let other = &strokes[like[before]];
            let jump = (stroke.rows.start - other.rows.end).max(other.rows.start - stroke.rows.end).max(0);
            let skipped = (stroke.x - other.x) / stride - 1;
            let cost = 0.02 * skipped as f32
                + (jump * jump) as f32 / (jump + 2 * (skipped + 1) * stride) as f32 / stride as f32;
            (skipped >= 0).then_some((best[before].0 - cost, Some(before)))
        };
        let links = (at.saturating_sub(LOOKBACK)..at).filter_map(from);
        let (score, link) = links.fold((0.0, None), |a, b| if b.0 > a.0 { b } else { a });
        best.push((score + 1.0 - 0.7 * stroke.tint.angle_to(tint) / SAME_TINT, link));
    }
    let end = (0..best.len()).max_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let mut chain: Vec<usize> = std::iter::successors(end, |&at| best[at].1).map(|at| like[at]).collect();
    chain.reverse();
    chain
}

fn trace(chain: &[&Stroke], area: Rect, stride: i32, em: f32) -> Option<Trace> {
    let span = chain.last()?.x - chain[0].x + stride;
    let touches = |pair: &&[&Stroke]| {
        let (a, b) = (pair[0], pair[1]);
        b.x - a.x == stride && a.rows.start <= b.rows.end + stride && b.rows.start <= a.rows.end + stride
    };
    let unbroken = (chain.windows(2).filter(touches).count() as i32 * stride) as f32 / span as f32;
    let strength = median(chain.iter().map(|stroke| stroke.strength))?;
    let color = median_color(chain.iter().filter(|stroke| stroke.strength >= strength).map(|stroke| stroke.color));
    let needed = if is_grey(color) { UNBROKEN.0 } else { UNBROKEN.1 };
    if unbroken < needed || (span as f32) < (6.0 * em).max(0.2 * area.width as f32) {
        return None;
    }
    let mostly = |test: fn(&Stroke) -> bool| 2 * chain.iter().filter(|stroke| test(stroke)).count() > chain.len();
    let (is_filled, is_edge) = (mostly(|stroke| stroke.tops_a_fill), mostly(|stroke| stroke.is_edge));
    // A fill may have an outline, whose sides are no part of the line.
    let side = if is_filled { ((0.15 * em) as usize + 1).min(chain.len() / 4) } else { 0 };
    Some(Trace {
        color,
        points: points(&chain[side..chain.len() - side], stride, em),
        unbroken,
        is_filled,
        is_edge,
        has_unread_neighbours: false,
    })
}

/// The middle of each stroke; but where a line shoots up or down within a column, the tip that it reaches.
fn points(chain: &[&Stroke], stride: i32, em: f32) -> Vec<(f32, f32)> {
    let reach = (0.6 * em) as usize / stride as usize + 1;
    let point = |at: usize| {
        let (rows, near) = (&chain[at].rows, &chain[at.saturating_sub(reach)..chain.len().min(at + reach + 1)]);
        let (tops, bottoms) = (near.iter().map(|stroke| stroke.rows.start), near.iter().map(|stroke| stroke.rows.end));
        let half = near.iter().map(|stroke| stroke.rows.len()).min().unwrap_or(1) as f32 / 2.0;
        let beyond = |by: i32| rows.len() as f32 > 1.2 * em && by as f32 > 0.6 * em;
        let y = if tops.clone().min() == Some(rows.start) && beyond(median(tops).unwrap_or(0) - rows.start) {
            rows.start as f32 + half.min(1.0)
        } else if bottoms.clone().max() == Some(rows.end) && beyond(rows.end - median(bottoms).unwrap_or(0)) {
            rows.end as f32 - half.min(1.0)
        } else {
            (rows.start + rows.end) as f32 / 2.0
        };
        (chain[at].x as f32 + 0.5, y)
    };
    (0..chain.len()).map(point).collect()
}

/// Whether `other` is only a fringe of `trace`, as JPEG and anti-aliasing leave.
fn is_fringe(trace: &Trace, other: &Trace, paper: Color, em: f32) -> bool {
    let near = |&&(x, y): &&(f32, f32)| trace.at(x, em).is_some_and(|own| (own - y).abs() <= 2.0 + 0.25 * em);
    // The edge of a fill follows the lines of whichever areas overlap there.
    if other.is_edge || trace.is_filled && is_grey(other.color) {
        return 4 * other.points.iter().filter(near).count() > other.points.len();
    }
    let is_distinct = !trace.is_filled
        && Tint::of(trace.color, paper).angle_to(Tint::of(other.color, paper)) > 2.0 * SAME_TINT
        && 2 * u32::from(other.color.difference(paper)) > u32::from(trace.color.difference(paper));
    !is_distinct && 5 * other.points.iter().filter(near).count() > 3 * other.points.len()
}

/// Without the lines that run through a crowd of others, where no line can be followed.
fn without_tangles(traces: Vec<Trace>, em: f32) -> Vec<Trace> {
    const CROWD: usize = 5;
    let is_tangled = |trace: &Trace| {
        let company = |&(x, y): &(f32, f32)| {
            traces.iter().filter(|other| other.at(x, em).is_some_and(|own| (own - y).abs() < 0.7 * em)).count()
        };
        let some = trace.points.iter().step_by(trace.points.len() / 50 + 1);
        traces.len() >= CROWD && median(some.map(company)).is_some_and(|count| count > 2)
    };
    let tangled: Vec<bool> = traces.iter().map(is_tangled).collect();
    let hidden = tangled.contains(&true);
    let clear = traces.into_iter().zip(tangled).filter(|(_, is_tangled)| !is_tangled);
    clear.map(|(trace, _)| Trace { has_unread_neighbours: hidden, ..trace }).collect()
}

/// The lines drawn in `area`, strongest first.
pub(super) fn find(page: &Page, area: Rect, paper: Paper, em: f32) -> Vec<Trace> {
    let stride = 1 + area.width / MOST_COLUMNS;
    let columns = (area.x..area.right()).step_by(stride as usize);
    let strokes = columns.clone().flat_map(|x| strokes::in_column(page, x, area, paper, em)).collect();
    let mut strokes = without_rules(strokes, area, columns.count());
    let mut traces: Vec<Trace> = Vec::new();
    for _ in 0..MOST_TRACES {
        let Some(tint) = commonest_tint(&strokes) else { break };
        let chain = best_chain(&strokes, tint, stride);
        if let Some(found) = trace(&chain.iter().map(|&at| &strokes[at]).collect::<Vec<_>>(), area, stride, em) {
            let mut at = 0..;
            strokes.retain(|_| at.next().is_some_and(|at| chain.binary_search(&at).is_err()));
            if !traces.iter().any(|trace| is_fringe(trace, &found, paper.plot, em)) {
                traces.push(found);
            }
        } else {
            strokes.retain(|stroke| stroke.tint.angle_to(tint) >= SAME_TINT / 2.0);
        }
    }
    without_tangles(traces, em)
}
