//! Lines, with the labels and numbers around them, as series.

use super::{
    axis::{Scale, middle},
    categories::{self, Category},
    legend,
    page::{Page, distance},
    paint::{Paper, Tint},
    plot::Plot,
    traces::{self, Trace},
    values::{self, Mark, Reader},
};
use crate::{
    evidence::{Chart, ChartKind, Color, Orientation, Rect},
    segment::sample::background_of,
};

/// Where a line has no named places, it is read at this many even ones.
const UNNAMED_POINTS: usize = 9;

fn extent(traces: &[Trace]) -> Option<Rect> {
    Rect::around(traces.iter().flat_map(|trace| &trace.points).map(|&(x, y)| Rect::new(x as i32, y as i32, 1, 1)))
}

/// The label in a line's own colour just past its end.
fn end_label(page: &Page, trace: &Trace, em: f32) -> Option<usize> {
    let (x, y) = trace.points[trace.points.len() - 1];
    let end = Rect::new(x as i32, y as i32, 1, 1);
    let near = page.free_in(end.grown((2.5 * em) as i32, (2.0 * em) as i32)).filter(|(_, label)| {
        let angle = Tint::of(label.color, label.background).angle_to(Tint::of(trace.color, label.background));
        label.number.is_none() && label.rect.center().0 > end.x && angle < 12.0
    });
    near.min_by_key(|(_, label)| distance(label.rect, end) as i32).map(|(index, _)| index)
}

/// Gives each number that is printed by a point to the nearest point that it can belong to.
fn match_printed(page: &mut Page, marks: &mut [Mark], places: &[f32], scale: Option<Scale>, em: f32) {
    let mut matches: Vec<(f32, usize, usize)> = Vec::new();
    for (at, (mark, &x)) in marks.iter().zip(places).enumerate() {
        let point = Rect::new(x as i32, mark.to as i32, 1, 1);
        for (index, label) in page.free_in(point.grown(em as i32, (2.0 * em) as i32)) {
            let Some(number) = &label.number else { continue };
            if scale.is_none_or(|scale| values::agrees(scale, number.value, mark.to, 2.0 * em)) {
                let off =
                    scale.map_or(distance(label.rect, point), |scale| (scale.place(number.value) - mark.to).abs());
                matches.push((off + (middle(label.rect.transposed()) - x).abs(), index, at));
            }
        }
    }
    matches.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, index, at) in matches {
        if page.is_free(index) && marks[at].printed.is_none() {
            marks[at].printed = Some(index);
            page.take([index]);
        }
    }
}

/// Says where a line goes clearly higher or lower than at any of its labelled points.
fn unlisted_extremes(trace: &Trace, marks: &[&Mark], categories: &[Category], scale: Scale, em: f32) -> Option<String> {
    let extreme = |(word, sign): (&str, f32)| {
        let &(x, y) = trace.points.iter().min_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))?;
        let next = categories.partition_point(|category| category.place < x);
        let place = match (next.checked_sub(1).map(|at| &categories[at]), categories.get(next)) {
            (Some(before), Some(after)) => format!("between {} and {}", before.text, after.text),
            (Some(before), None) => format!("after {}", before.text),
            (None, after) => format!("before {}", after?.text),
        };
        let is_unlisted = marks.iter().all(|mark| sign * (mark.to - y) > 0.8 * em);
        is_unlisted.then(|| format!("{word} about {} {place}", scale.estimate(None, y)))
    };
    let found: Vec<String> = [("highest", 1.0), ("lowest", -1.0)].into_iter().filter_map(extreme).collect();
    (!found.is_empty()).then(|| found.join(", "))
}

fn read(page: &mut Page, traces: &[Trace], plot: Option<&Plot>, em: f32) -> Option<Chart> {
    let drawn = extent(traces)?;
    let area = plot.map_or(drawn, |plot| drawn.union(plot.axis.rect));
    let palette: Vec<Color> = traces.iter().map(|trace| trace.color).collect();
    let on_a_line = |rect: Rect| {
        let passes =
            |trace: &Trace, x: i32| trace.at(x as f32, 2.0).is_some_and(|y| (y - middle(rect)).abs() < 0.6 * em);
        traces.iter().any(|trace| passes(trace, rect.center().0))
    };
    let keyed = legend::labels(page, area, em, &palette, true, on_a_line);
    let named: Vec<_> =
        keyed.iter().zip(traces).map(|(key, trace)| key.or_else(|| end_label(page, trace, em))).collect();
    let names = legend::take(page, &named);
    let categories = match plot {
        Some(plot) => categories::below(page, drawn, plot.floor.max(plot.axis.low), em, plot.axis.step),
        None => categories::below(page, drawn, drawn.bottom() as f32 + em, em, drawn.height as f32),
    };
    let even = |at: usize| (None, drawn.x as f32 + (drawn.width * at as i32) as f32 / (UNNAMED_POINTS - 1) as f32);
    let stations: Vec<(Option<&String>, f32)> = match &categories[..] {
        [] | [_] => (0..UNNAMED_POINTS).map(even).collect(),
        _ => categories.iter().map(|category| (Some(&category.text), category.place)).collect(),
    };
    let (mut marks, mut places) = (Vec::new(), Vec::new());
    for (series, trace) in traces.iter().enumerate() {
        for &(label, x) in &stations {
            if let Some(to) = trace.at(x, if trace.span().contains(&x) { 1.5 * em } else { em }) {
                marks.push(Mark { series, label: label.cloned(), from: None, to, printed: None });
                places.push(x);
            }
        }
    }
    page.take(categories.iter().flat_map(|category| category.labels.clone()));
    let scale = plot.map(|plot| plot.axis.scale);
    match_printed(page, &mut marks, &places, scale, em);
    let scale = scale.or_else(|| values::scale_from_printed(page, &mut marks, Orientation::Vertical, None, em));
    let is_chart = match plot {
        Some(_) => categories.len() >= 2 || traces.iter().any(|trace| bends(trace, em)),
        None => categories.len() >= 3 && categories::are_even(&categories, em) && marks.len() >= categories.len(),
    };
    let reader = Reader { page, scale, baseline: 0.0, orientation: Orientation::Vertical };
    let series = traces.iter().zip(names).enumerate().filter_map(|(at, (trace, name))| {
        let own: Vec<&Mark> = marks.iter().filter(|mark| mark.series == at).collect();
        let mut series = Some(reader.series(&own, name, trace.color)).filter(|series| series.points.len() >= 2)?;
        series.trend = series.trend.or_else(|| unlisted_extremes(trace, &own, &categories, scale?, em));
        Some(series)
    });
    let unit = plot.and_then(|plot| plot.axis.unit.clone()).or_else(|| values::unit(page, &marks));
    Some(Chart::new(area, ChartKind::Line, unit, series.collect())).filter(|chart| is_chart && !chart.series.is_empty())
}

/// Whether most of a line slopes, as no border or underline does.
fn bends(trace: &Trace, em: f32) -> bool {
    let step = em as usize + 1;
    let pairs = || trace.points.iter().zip(trace.points.iter().skip(step));
    2 * pairs().filter(|(a, b)| (0.75..8.0 * em).contains(&(a.1 - b.1).abs())).count() > pairs().count()
}

/// The line chart that a value axis measures.
pub(super) fn measured(page: &mut Page, plot: &Plot) -> Option<Chart> {
    let bottom = if plot.floor > plot.axis.low + 2.0 { plot.floor as i32 + 2 } else { plot.area.bottom() };
    let area = Rect::from_edges(plot.area.x, plot.area.y, plot.area.right(), bottom);
    let mut traces = traces::find(page, area, plot.paper, plot.axis.em);
    // Past the last ticks lie frames and titles.
    let range = plot.axis.high - plot.axis.em..plot.axis.low + plot.axis.em;
    traces.retain(|trace| {
        trace.points.iter().any(|point| range.contains(&point.1))
            || trace.color.chroma() > 60
            || bends(trace, plot.axis.em)
    });
    read(page, &traces, Some(plot), plot.axis.em)
}

/// The boxes of long, thin, sloping strokes with text under them, which may be lines without a value axis.
pub(super) fn strokes(page: &Page) -> Vec<Rect> {
    let scene = page.scene;
    let is_line = |rect: Rect, pixels: i32| {
        rect.width >= scene.ems(8.0) && rect.height >= scene.ems(1.5) && pixels <= 16 * (rect.width + rect.height)
    };
    scene.segments.blobs.iter().filter(|blob| is_line(blob.rect, blob.pixels)).map(|blob| blob.rect).collect()
}

pub(super) fn unmeasured(page: &mut Page, stroke: Rect) -> Option<Chart> {
    let em = page.scene.em;
    let names = categories::below(page, stroke, stroke.bottom() as f32 + em, em, stroke.height as f32);
    if names.len() < 3 || !categories::are_even(&names, em) {
        return None;
    }
    let paper = background_of(page.scene.pixels, stroke.grown(2, 2));
    let area = stroke.grown(2, 2).intersection(page.scene.bounds);
    let mut traces = traces::find(page, area, Paper { page: paper, plot: paper }, em);
    traces.retain(|trace| bends(trace, em) && trace.span().end - trace.span().start >= 0.8 * stroke.width as f32);
    read(page, &traces, None, em)
}
