//! Finds where lines, and the top edges of filled areas, cross one column of a plot.

use std::ops::Range;

use super::{
    page::Page,
    paint::{Paper, SAME_FILL, Tint, is_grey},
};
use crate::evidence::{Color, Rect};

/// Fainter pixels, in any channel, are grid lines and shading.
pub(super) const FAINTEST: u8 = 36;
/// A column with more strokes crosses text or texture.
const MOST_STROKES: usize = 24;
/// A run of pixels whose tint turns by more than this, in degrees, crosses two lines.
const TINT_STEP: f32 = 15.0;
/// A steady colour that is this tall, in ems, and wider than a line, is a fill. Markers are smaller.
const SHORTEST_FILL: f32 = 1.1;
/// A line that stays in one column for more pixels than this is steep.
const STEEP: usize = 12;
/// From one pixel of a fill to the next, in any channel.
const FILL_STEP: u8 = 5;

/// Where ink crosses one column of pixels.
#[derive(Clone, Debug)]
pub(super) struct Stroke {
    pub x: i32,
    pub rows: Range<i32>,
    pub color: Color,
    pub tint: Tint,
    pub strength: u8,
    /// Whether a fill lies just under it.
    pub tops_a_fill: bool,
    /// Whether it is only the edge of that fill, with no line along it.
    pub is_edge: bool,
}

/// For each pixel of a column, whether it belongs to a fill other than the paper.
fn fills(page: &Page, x: i32, top: i32, colors: &[Color], paper: Paper, em: f32) -> Vec<bool> {
    let (mut start, reach) = (0, (0.3 * em) as i32 + 2);
    let runs = colors.chunk_by(|a, b| a.difference(*b) <= FILL_STEP).map(|run| {
        start += run.len();
        start - run.len()..start
    });
    let middle = |run: &Range<usize>| run.start.midpoint(run.end);
    let is_wide = |run: &Range<usize>| {
        let is_same =
            |dx: i32| page.color((x + dx, top + middle(run) as i32)).difference(colors[middle(run)]) <= SAME_FILL / 2;
        is_same(-reach) && is_same(-reach / 2) || is_same(reach) && is_same(reach / 2)
    };
    let runs: Vec<Range<usize>> =
        runs.filter(|run| run.len() >= 3 && !paper.shows(colors[middle(run)]) && is_wide(run)).collect();
    let tall: Vec<Color> =
        runs.iter().filter(|run| run.len() as f32 >= SHORTEST_FILL * em).map(|run| colors[middle(run)]).collect();
    let mut is_fill = vec![false; colors.len()];
    // Grid lines cut a fill into shorter runs.
    for run in runs.into_iter().filter(|run| tall.iter().any(|tall| tall.difference(colors[middle(run)]) <= FILL_STEP))
    {
        is_fill[run].fill(true);
    }
    is_fill
}

/// How far a colour lies from any blend of two others, in the channel where that is furthest.
fn beyond(color: Color, a: Color, b: Color) -> u8 {
    let channel = |at: usize| color.0[at].abs_diff(color.0[at].clamp(a.0[at].min(b.0[at]), a.0[at].max(b.0[at])));
    channel(0).max(channel(1)).max(channel(2))
}

/// The strong middle of a run of inked pixels.
fn core(run: &[Stroke]) -> Option<Stroke> {
    let peak = (0..run.len()).max_by_key(|&at| run[at].strength)?;
    let is_strong = |pixel: &&Stroke| 5 * u32::from(pixel.strength) >= 3 * u32::from(run[peak].strength);
    // A steep line fades where it leaves the column, and is still the same line; a grid line that it meets is not.
    let is_own = |pixel: &&Stroke| {
        is_strong(pixel) && pixel.tint.angle_to(run[peak].tint) < 1.5 * TINT_STEP
            || run.len() > STEEP && pixel.tint.angle_to(run[peak].tint) < TINT_STEP / 2.0
    };
    let top = run[..=peak].iter().rev().take_while(is_own).last()?.rows.start;
    let bottom = run[peak..].iter().take_while(is_own).last()?.rows.end;
    Some(Stroke { rows: top..bottom, ..run[peak].clone() })
}

/// Joins the pieces of a steep line that another line is drawn over.
fn rejoin_crossed(strokes: &mut Vec<Stroke>, em: f32) {
    let mut at = 0;
    while at < strokes.len() {
        let upper = &strokes[at];
        let near = strokes[at + 1..].iter().take_while(|lower| ((lower.rows.start - upper.rows.end) as f32) < 0.6 * em);
        let is_rest = |lower: &Stroke| {
            upper.rows.len().max(lower.rows.len()) > STEEP
                && !is_grey(lower.color)
                && lower.tint.angle_to(upper.tint) < TINT_STEP
        };
        match near.into_iter().position(is_rest) {
            Some(past) => strokes[at].rows.end = strokes.remove(at + 1 + past).rows.end,
            None => at += 1,
        }
    }
}

pub(super) fn in_column(page: &Page, x: i32, area: Rect, paper: Paper, em: f32) -> Vec<Stroke> {
    let colors: Vec<Color> = (area.y..area.bottom()).map(|y| page.color((x, y))).collect();
    let is_fill = fills(page, x, area.y, &colors, paper, em);
    let is_ground = |at: usize| is_fill[at] || paper.shows(colors[at]);
    let (mut strokes, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..colors.len())
        .find(|&at| !is_ground(at) || at > end && is_fill[at] && colors[at].difference(colors[at - 1]) > SAME_FILL)
    {
        end = (start..colors.len()).find(|&at| is_ground(at)).unwrap_or(colors.len());
        let fill = |at: usize| is_fill.get(at).is_some_and(|&is_fill| is_fill).then(|| colors[at]);
        let (above, below) = (fill(start.wrapping_sub(1)), fill(end));
        let stroke = |at: usize, strength: u8, is_edge: bool| {
            let (y, color) = (area.y + at as i32, colors[at]);
            let tops_a_fill =
                below.is_some_and(|below| above.is_none_or(|above| above.difference(below) > SAME_FILL / 2));
            Stroke { x, rows: y..y + 1, color, tint: Tint::of(color, paper.plot), strength, tops_a_fill, is_edge }
        };
        let inked = |at: usize| {
            let (strength, least) = match (above, below) {
                (None, None) => (colors[at].difference(paper.plot).min(colors[at].difference(paper.page)), FAINTEST),
                _ => (beyond(colors[at], above.unwrap_or(paper.plot), below.unwrap_or(paper.plot)), 2 * FAINTEST / 3),
            };
            (strength >= least).then(|| stroke(at, strength, false))
        };
        let pixels: Vec<Stroke> = (start..end).filter_map(inked).collect();
        let runs = pixels.chunk_by(|a, b| a.rows.end == b.rows.start && a.tint.angle_to(b.tint) < TINT_STEP);
        strokes.extend(runs.filter_map(core));
        if let Some(below) = below.filter(|&below| pixels.is_empty() && !is_grey(below)) {
            let edge = Stroke {
                rows: area.y + start as i32 - 1..area.y + end as i32 + 1,
                ..stroke(end, below.difference(paper.plot), true)
            };
            strokes.extend(edge.tops_a_fill.then_some(edge));
        }
    }
    rejoin_crossed(&mut strokes, em);
    let text: Vec<Rect> = page.text_in(Rect { x, width: 1, ..area }).collect();
    strokes.retain(|stroke| {
        let is_in_text =
            text.iter().any(|text| text.y - 1 <= stroke.rows.start && stroke.rows.end <= text.bottom() + 1);
        let is_upright_rule = is_grey(stroke.color) && 2 * stroke.rows.len() as i32 > area.height;
        !is_in_text && !is_upright_rule
    });
    if strokes.len() <= MOST_STROKES { strokes } else { Vec::new() }
}
