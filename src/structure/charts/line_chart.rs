//! Lines, with the labels and numbers around them, as series.

use super::{
    axis::{Axis, Scale, middle},
    categories::{self, Category},
    legend,
    page::{Page, distance},
    paint::{Paper, Tint, is_grey},
    plot::Plot,
    ruler::Ruler,
    second_axis,
    traces::{self, Trace},
    values::{self, Mark, Reader},
    vertices::{self, Station},
};
use crate::{
    evidence::{Chart, ChartKind, Color, Orientation, Rect, Series},
    segment::sample::background_of,
};

/// A series with more points than this has its extremes pointed out.
const MOST_AT_A_GLANCE: usize = 8;
/// No frame or title has a greater chroma.
const VIVID: u8 = 60;
/// A label is in a line's colour when their tints are within this many degrees.
const SAME_TINT: f32 = 12.0;
/// A spike stands out from both its neighbours by this share of the plot's height.
const SPIKE: f32 = 0.15;

fn extent(traces: &[Trace]) -> Option<Rect> {
    Rect::around(traces.iter().flat_map(|trace| &trace.points).map(|&(x, y)| Rect::new(x as i32, y as i32, 1, 1)))
}

/// The label in a line's own colour just past its end.
fn end_label(page: &Page, trace: &Trace, em: f32) -> Option<usize> {
    let (x, y) = trace.points[trace.points.len() - 1];
    let end = Rect::new(x as i32, y as i32, 1, 1);
    let near = page.free_in(end.grown((2.5 * em) as i32, (2.0 * em) as i32)).filter(|(_, label)| {
        let angle = Tint::of(label.color, label.background).angle_to(Tint::of(trace.color, label.background));
        label.number.is_none() && label.rect.center().0 > end.x && angle < SAME_TINT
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

/// Says where a long series is highest and lowest, and where else it spikes.
fn landmarks(marks: &[&Mark], places: &[f32], height: f32, em: f32) -> Option<String> {
    let extreme = |sign: f32| (0..marks.len()).min_by(|&a, &b| (sign * marks[a].to).total_cmp(&(sign * marks[b].to)));
    let (highest, lowest) = (extreme(1.0)?, extreme(-1.0)?);
    let spike = |at: usize| {
        let rises = [at - 1, at + 1].map(|other| marks[other].to - marks[at].to);
        let is_narrow = places[at + 1] - places[at - 1] < 3.0 * em;
        let word = if rises[0] > 0.0 { "spikes" } else { "dips" };
        (is_narrow && rises[0] * rises[1] > 0.0 && rises[0].abs().min(rises[1].abs()) > SPIKE * height)
            .then_some((word, at))
    };
    let spikes: Vec<_> = (1..marks.len() - 1).filter_map(spike).collect();
    // Many spikes are noise.
    let spikes = spikes.iter().copied().filter(|_| spikes.len() <= 3);
    let words = [("highest", highest), ("lowest", lowest)].into_iter().chain(spikes);
    let words: Vec<String> =
        words.map(|(word, at)| Some(format!("{word} at {}", marks[at].label.as_ref()?))).collect::<Option<_>>()?;
    (marks.len() > MOST_AT_A_GLANCE && marks[lowest].to - marks[highest].to > em).then(|| words.join(", "))
}

/// The name of each line, from the legend or from the label at its end.
pub(super) fn names(page: &mut Page, traces: &[Trace], area: Rect, em: f32) -> Vec<Option<String>> {
    let palette: Vec<Color> = traces.iter().map(|trace| trace.color).collect();
    let on_a_line = |rect: Rect| {
        let passes =
            |trace: &Trace, x: i32| trace.at(x as f32, 2.0).is_some_and(|y| (y - middle(rect)).abs() < 0.6 * em);
        traces.iter().any(|trace| passes(trace, rect.center().0))
    };
    let keyed = legend::labels(page, area, em, &palette, true, on_a_line);
    let named: Vec<_> =
        keyed.iter().zip(traces).map(|(key, trace)| key.or_else(|| end_label(page, trace, em))).collect();
    legend::take(page, &named)
}

pub(super) fn at_categories(categories: &[Category]) -> Vec<Station> {
    categories
        .iter()
        .map(|category| Station { label: Some(category.text.clone()), x: category.place, y: None })
        .collect()
}

/// The marks of line number `series` at those stations that it passes, each with its x.
pub(super) fn marks_at(trace: &Trace, series: usize, stations: &[Station], em: f32) -> Vec<(Mark, f32)> {
    let mark = |station: &Station| {
        let to =
            station.y.or_else(|| trace.at(station.x, if trace.span().contains(&station.x) { 1.5 * em } else { em }))?;
        Some((Mark { series, label: station.label.clone(), from: None, to, printed: None }, station.x))
    };
    stations.iter().filter_map(mark).collect()
}

/// Slanted labels point only roughly at their places. Moves the ruler so that the lines end on whole values.
fn snapped(ruler: Ruler, drawn: Rect, em: f32) -> Ruler {
    let off = |x: i32| x as f32 - ruler.scale.place(ruler.scale.value(x as f32).round());
    let (start, end) = (off(drawn.x), off(drawn.right()));
    let is_shifted = ruler.pitch() > 1.5 * em && (start - end).abs() < 0.8 * em && start.midpoint(end).abs() < 0.7 * em;
    Ruler { scale: ruler.scale.shifted(if is_shifted { start.midpoint(end) } else { 0.0 }), ..ruler }
}

fn read(page: &mut Page, traces: &[Trace], plot: Option<&Plot>, right: Option<&Axis>, em: f32) -> Option<Chart> {
    let drawn = extent(traces)?;
    let area = plot.map_or(drawn, |plot| drawn.union(plot.axis.rect));
    let (names, height) = (names(page, traces, area, em), area.height as f32);
    let categories = match plot {
        Some(plot) => categories::below(page, drawn, plot.floor.max(plot.axis.low), em, plot.axis.step),
        None => categories::below(page, drawn, drawn.bottom() as f32 + em, em, drawn.height as f32),
    };
    let ruler = Ruler::of(&categories, em).map(|ruler| snapped(ruler, drawn, em));
    let shared = match &ruler {
        Some(ruler) => vertices::regular(traces, ruler, &categories, height, em),
        None => (categories.len() >= 2).then(|| at_categories(&categories)),
    };
    let of_trace = |(series, trace): (usize, &Trace)| {
        let stations =
            shared.clone().unwrap_or_else(|| vertices::corners(trace, ruler.as_ref(), traces.len(), height, em));
        marks_at(trace, series, &stations, em)
    };
    let (mut marks, places): (Vec<Mark>, Vec<f32>) = traces.iter().enumerate().flat_map(of_trace).unzip();
    if ruler.is_some() {
        page.take_ticks(&categories::labels(&categories));
    }
    page.take(categories::labels(&categories));
    let scale = plot.map(|plot| plot.axis.scale);
    match_printed(page, &mut marks, &places, scale, em);
    let scale = scale.or_else(|| values::scale_from_printed(page, &mut marks, Orientation::Vertical, None, em));
    let is_chart = match plot {
        Some(_) => categories.len() >= 2 || traces.iter().any(|trace| bends(trace, em)),
        None => categories.len() >= 3 && categories::are_even(&categories, em) && marks.len() >= categories.len(),
    };
    let series = traces.iter().zip(names).enumerate().filter_map(|(at, (trace, name))| {
        let (own, places): (Vec<&Mark>, Vec<f32>) =
            marks.iter().zip(&places).filter(|(mark, _)| mark.series == at).unzip();
        let side = plot.zip(right).map(|(plot, right)| {
            (right, second_axis::is_on_the_right(page, plot, right, name.as_deref(), trace.color))
        });
        let right_axis = matches!(side, Some((_, Some(true))));
        let scale = right.filter(|_| right_axis).map(|right| right.scale).or(scale);
        let reader = Reader { page, scale, baseline: 0.0, orientation: Orientation::Vertical };
        let series = Some(reader.series(&own, name, trace.color)).filter(|series| series.points.len() >= 2)?;
        let doubt = side.filter(|(_, is_right)| is_right.is_none()).map(|(right, _)| {
            let [first, last] = [own[0], own[own.len() - 1]].map(|mark| right.scale.estimate(None, mark.to));
            format!("its axis is unclear: these values are by the left; by the right it runs from {first} to {last}")
        });
        let unlisted = || unlisted_extremes(trace, &own, &categories, scale?, em).filter(|_| shared.is_some());
        let trend = series.trend.clone().or(doubt).or_else(unlisted).or_else(|| landmarks(&own, &places, height, em));
        let others =
            (at == 0 && trace.has_unread_neighbours).then(|| "other lines overlap and were not read".to_owned());
        let trend = trend.into_iter().chain(others).reduce(|a, b| format!("{a}, {b}"));
        Some(Series { trend, right_axis, ..series })
    });
    let unit = plot.and_then(|plot| plot.axis.unit.clone()).or_else(|| values::unit(page, &marks));
    let kind = if 2 * traces.iter().filter(|trace| trace.is_filled).count() >= traces.len() {
        ChartKind::Area
    } else {
        ChartKind::Line
    };
    Some(Chart::new(area, kind, unit, series.collect())).filter(|chart| is_chart && !chart.series.is_empty())
}

/// Whether most of a line slopes, as no border or underline does.
pub(super) fn bends(trace: &Trace, em: f32) -> bool {
    let step = em as usize + 1;
    let pairs = || trace.points.iter().zip(trace.points.iter().skip(step));
    2 * pairs().filter(|(a, b)| (0.75..8.0 * em).contains(&(a.1 - b.1).abs())).count() > pairs().count()
}

/// The lines in a plot, without its frames and rules.
pub(super) fn traces_in(page: &Page, plot: &Plot) -> Vec<Trace> {
    let (em, floor) = (plot.axis.em, plot.floor.max(plot.axis.low));
    let bottom = if plot.floor > plot.axis.low + 2.0 { plot.floor as i32 + 2 } else { plot.area.bottom() };
    let area = Rect::from_edges(plot.area.x, plot.area.y, plot.area.right(), bottom);
    let mut traces = traces::find(page, area, plot.paper, em);
    let width = |trace: &Trace| trace.span().end - trace.span().start;
    let widest = traces.iter().map(width).fold(0.0, f32::max);
    let has_fill = traces.iter().any(|trace| trace.is_filled);
    // Past the last ticks lie frames, titles and unread labels; a legend's frame is short and level.
    let range = plot.axis.high - em..plot.axis.low + em;
    traces.retain(|trace| {
        let is_under = 2 * trace.points.iter().filter(|point| point.1 > floor + 2.0).count() > trace.points.len();
        let is_frame = width(trace) < 0.6 * widest && !bends(trace, em);
        let is_placed = trace.points.iter().any(|point| range.contains(&point.1))
            || trace.color.chroma() > VIVID
            || bends(trace, em);
        let is_at_zero = |point: &(f32, f32)| (point.1 - plot.axis.scale.place(0.0)).abs() <= 3.0;
        let is_foot_of_fill = has_fill
            && !trace.is_filled
            && 10 * trace.points.iter().filter(|point| is_at_zero(point)).count() > 9 * trace.points.len();
        is_placed && !is_foot_of_fill && !(is_grey(trace.color) && (is_under || is_frame))
    });
    traces
}

/// The line chart that a value axis measures, with any second axis on its `right`.
pub(super) fn measured(page: &mut Page, plot: &Plot, right: Option<&Axis>) -> Option<Chart> {
    read(page, &traces_in(page, plot), Some(plot), right, plot.axis.em)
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
    read(page, &traces, None, None, em)
}
