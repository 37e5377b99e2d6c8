//! Follows the lines of a line chart from left to right.

use std::ops::Range;

use super::{
    page::Page,
    paint::{Paper, Tint},
};
use crate::{
    evidence::{Color, Rect},
    geometry::median,
    segment::sample::median_color,
};

/// Fainter pixels, in any channel, are grid lines and shading.
const FAINTEST: u8 = 36;
/// Wider plots are sampled at every few columns.
const MOST_COLUMNS: i32 = 700;
/// A column with more strokes crosses text or texture.
const MOST_STROKES: usize = 24;
const MOST_TRACES: usize = 16;
/// How many earlier strokes each may follow from.
const LOOKBACK: usize = 40;
/// In degrees.
const SAME_TINT: f32 = 10.0;

/// Where ink crosses one column of pixels.
#[derive(Clone, Debug)]
struct Stroke {
    x: i32,
    rows: Range<i32>,
    color: Color,
    tint: Tint,
    strength: u8,
}

impl Stroke {
    fn is_grey(&self) -> bool {
        self.color.chroma() < 24
    }
}

pub(super) struct Trace {
    pub color: Color,
    /// As (x, y), from the left; never empty.
    pub points: Vec<(f32, f32)>,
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

fn strokes_in_column(page: &Page, x: i32, area: Rect, paper: Paper) -> Vec<Stroke> {
    let stroke = |y: i32| {
        let color = page.color((x, y));
        let strength = color.difference(paper.plot).min(color.difference(paper.page));
        (strength >= FAINTEST).then(|| Stroke { x, rows: y..y + 1, color, tint: Tint::of(color, paper.plot), strength })
    };
    let pixels: Vec<Stroke> = (area.y..area.bottom()).filter_map(stroke).collect();
    let text: Vec<Rect> = page.text_in(Rect { x, width: 1, ..area }).collect();
    let core = |run: &[Stroke]| {
        let peak = (0..run.len()).max_by_key(|&at| run[at].strength)?;
        let is_strong = |pixel: &&Stroke| 5 * u32::from(pixel.strength) >= 3 * u32::from(run[peak].strength);
        let top = run[..=peak].iter().rev().take_while(is_strong).last()?.rows.start;
        let rows = top..run[peak..].iter().take_while(is_strong).last()?.rows.end;
        let in_text = text.iter().any(|text| text.y - 1 <= rows.start && rows.end <= text.bottom() + 1);
        let is_upright_rule = run[peak].is_grey() && 2 * rows.len() as i32 > area.height;
        (!in_text && !is_upright_rule).then(|| Stroke { rows, ..run[peak].clone() })
    };
    let runs = pixels.chunk_by(|a, b| a.rows.end == b.rows.start && a.tint.angle_to(b.tint) < 1.5 * SAME_TINT);
    Some(runs.filter_map(core).collect::<Vec<_>>()).filter(|found| found.len() <= MOST_STROKES).unwrap_or_default()
}

/// Without the grey strokes that lie level across much of the plot: grid lines and axes.
fn without_rules(mut strokes: Vec<Stroke>, area: Rect, columns: usize) -> Vec<Stroke> {
    let row = |stroke: &Stroke| (stroke.rows.start.midpoint(stroke.rows.end) - area.y) as usize;
    let mut counts = vec![0; area.height as usize + 1];
    strokes.iter().filter(|stroke| stroke.is_grey()).for_each(|stroke| counts[row(stroke)] += 1);
    strokes.retain(|stroke| !stroke.is_grey() || 4 * counts[row(stroke)] < columns);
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
    // Unread text and the dots of a grid are grey, and make broken chains too.
    let needed = if color.chroma() < 24 { 0.62 } else { 0.2 };
    if unbroken < needed || (span as f32) < (6.0 * em).max(0.2 * area.width as f32) {
        return None;
    }
    let thickness = median(chain.iter().map(|stroke| stroke.rows.len() as i32))?;
    let climb = median(chain.windows(2).map(|pair| (pair[0].rows.start - pair[1].rows.start).abs()))?;
    let is_area = thickness as f32 > em && 8 * climb < thickness;
    let y = |rows: &Range<i32>| if is_area { rows.start as f32 } else { (rows.start + rows.end) as f32 / 2.0 };
    Some(Trace { color, points: chain.iter().map(|stroke| (stroke.x as f32 + 0.5, y(&stroke.rows))).collect() })
}

/// Whether `other` is only a fringe of `trace`, as JPEG and anti-aliasing leave.
fn is_fringe(trace: &Trace, other: &Trace, paper: Color, em: f32) -> bool {
    let near = |&&(x, y): &&(f32, f32)| trace.at(x, em).is_some_and(|own| (own - y).abs() <= 2.0 + 0.25 * em);
    let is_distinct = Tint::of(trace.color, paper).angle_to(Tint::of(other.color, paper)) > 2.0 * SAME_TINT
        && 2 * u32::from(other.color.difference(paper)) > u32::from(trace.color.difference(paper));
    !is_distinct && 5 * other.points.iter().filter(near).count() > 3 * other.points.len()
}

/// The lines drawn in `area`, strongest first.
pub(super) fn find(page: &Page, area: Rect, paper: Paper, em: f32) -> Vec<Trace> {
    let stride = 1 + area.width / MOST_COLUMNS;
    let columns = (area.x..area.right()).step_by(stride as usize);
    let strokes = columns.clone().flat_map(|x| strokes_in_column(page, x, area, paper)).collect();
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
    traces
}
