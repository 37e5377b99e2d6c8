//! Bars, with the labels and numbers around them, as series.

use super::{
    axis::{Axis, Scale, middle, values_down},
    bars::{self, Bar, Baseline, Segment},
    categories::{self, Category},
    legend, line_chart,
    page::Page,
    paint::{Paper, SAME_FILL, STRONG_FILL, index_in},
    plot::Plot,
    ruler::Ruler,
    traces::Trace,
    values::{self, Mark, Reader},
    vertices::Station,
};
use crate::{
    evidence::{Chart, ChartKind, Color, Orientation, Rect, Series},
    geometry::median,
    segment::sample::strip_color,
};

/// Keeps the run of bars that no wide gap parts from `near`.
fn cluster(bars: Vec<Bar>, near: i32, em: f32) -> Vec<Bar> {
    let gaps = || bars.windows(2).map(|pair| pair[1].across.start - pair[0].across.end);
    let mut sorted: Vec<i32> = gaps().collect();
    sorted.sort_unstable();
    let usual = sorted.iter().rev().nth(1).copied().unwrap_or(i32::MAX / 8);
    let widest = (5 * usual + 5 * bars.first().map_or(0, Bar::thickness)).max((14.0 * em) as i32);
    let runs = bars.chunk_by(|a, b| b.across.start - a.across.end <= widest);
    runs.min_by_key(|run| run.iter().map(|bar| (bar.across.start - near).abs()).min()).unwrap_or_default().to_vec()
}

/// Whether the bars hold words, as buttons, tabs and chat bubbles do.
fn hold_words(page: &Page, bars: &[Bar], orientation: Orientation) -> bool {
    let holds_words = |bar: &&Bar| {
        let rect = values_down(bar.rect(), orientation);
        page.free_in(rect).any(|(_, label)| label.number.is_none() && label.rect.share_inside(rect) > 0.8)
    };
    2 * bars.iter().filter(holds_words).count() > bars.len()
}

fn lengths_vary(bars: &[Bar], by: f32) -> bool {
    let ends = || bars.iter().map(|bar| bar.segments[0].to);
    ends().fold(f32::MIN, f32::max) - ends().fold(f32::MAX, f32::min) > by
}

/// Whether thin bars stand at no regular steps, as the upright bits of a jagged line do.
fn are_scribbles(bars: &[Bar], em: f32) -> bool {
    let mut steps: Vec<f32> = bars.windows(2).map(|pair| pair[1].middle() - pair[0].middle()).collect();
    let count = steps.len();
    // Grouped bars have two steps: within a group, and between groups.
    for _ in 0..2 {
        let usual = median(steps.iter().copied()).unwrap_or(0.0);
        steps.retain(|step| (step - usual).abs() > 1.5);
    }
    let is_thin = median(bars.iter().map(Bar::thickness)).is_some_and(|thickness| (thickness as f32) < 0.5 * em);
    is_thin && count >= 4 && 3 * steps.len() > count
}

/// The bars that a value axis measures.
pub(super) fn measured(page: &Page, plot: &Plot) -> Option<(Baseline, Vec<Bar>)> {
    let axis = &plot.axis;
    let outward = axis.step * (axis.low - axis.high).signum();
    let zero = Some(axis.scale.place(0.0)).filter(|zero| (zero - axis.low) / outward < 2.2);
    let near = values_down(axis.rect, axis.orientation).center().0;
    zero.into_iter().chain([plot.floor, axis.low + outward]).find_map(|place| {
        let area = plot.area.union(Rect { y: place as i32 - 4, height: 8, ..plot.area });
        let line = Baseline { orientation: axis.orientation, place, area, paper: plot.paper, em: axis.em };
        let bars = cluster(bars::on(page, line), near, axis.em);
        let is_tall = bars.iter().any(|bar| bar.length() >= (2.0 * axis.em).max(0.15 * (axis.high - axis.low).abs()));
        // Bars that lie the other way are cut lengthwise by this baseline.
        let crosses = |pair: &[Bar]| pair[1].across.start < pair[0].across.end - 2;
        let is_cut = bars.windows(2).all(crosses) || !lengths_vary(&bars, 1.5) && bars.windows(2).any(crosses);
        (bars.len() >= 2 && is_tall && !is_cut && !are_scribbles(&bars, axis.em)).then_some((line, bars))
    })
}

/// Sets of solid boxes of one thickness that start on one line, with the bars that were then found there.
pub(super) fn unmeasured(page: &Page) -> Vec<(Baseline, Vec<Bar>)> {
    let scene = page.scene;
    let boxes =
        scene.scan.shapes.iter().map(|shape| shape.rect).chain(scene.scan.panels.iter().map(|panel| panel.rect));
    let mut found = Vec::new();
    for orientation in [Orientation::Vertical, Orientation::Horizontal] {
        let foot = |rect: &Rect| if orientation == Orientation::Vertical { rect.bottom() } else { rect.y };
        let mut boxes: Vec<Rect> = boxes.clone().map(|rect| values_down(rect, orientation)).collect();
        boxes.sort_by_key(foot);
        for level in boxes.chunk_by_mut(|a, b| foot(b) - foot(a) <= 2) {
            level.sort_by_key(|rect| rect.width);
            for alike in level.chunk_by_mut(|a, b| b.width - a.width <= 3) {
                alike.sort_by_key(|rect| rect.x);
                let rows = alike.chunk_by(|a, b| b.x - a.right() <= (3 * a.width).max(scene.ems(8.0)));
                found.extend(rows.filter_map(|row| standing(page, row, median(row.iter().map(foot))?, orientation)));
            }
        }
    }
    found
}

fn standing(page: &Page, boxes: &[Rect], foot: i32, orientation: Orientation) -> Option<(Baseline, Vec<Bar>)> {
    let (all, em, thickness) = (Rect::around(boxes.iter().copied())?, page.scene.em, boxes[0].width);
    let shortest = boxes.iter().map(|rect| rect.height).min()?;
    if all.width < 2 * thickness || (all.height as f32) < 2.5 * em || ((all.height - shortest) as f32) < 0.5 * em {
        return None;
    }
    let card = values_down(page.card_around(values_down(all.grown(4, 6), orientation)), orientation).grown(-2, -2);
    let area = all.grown(all.width.max(6 * thickness), 3 * all.height).intersection(card);
    let beside = |x: i32| strip_color(page.scene.pixels, values_down(Rect { x, width: 1, ..all }, orientation));
    let behind = if orientation == Orientation::Vertical { foot + 4 } else { foot - 4 };
    let behind = strip_color(page.scene.pixels, values_down(Rect { y: behind, height: 1, ..all }, orientation));
    let plot = [all.x - 3, all.right() + 2].map(beside).into_iter().min_by_key(|color| color.difference(behind))?;
    let paper = Paper { page: behind, plot: if plot.difference(behind) <= STRONG_FILL { plot } else { behind } };
    let line = Baseline { orientation, place: foot as f32, area, paper, em };
    let bars = cluster(bars::on(page, line), all.center().0, em);
    let longest = bars.iter().map(Bar::length).fold(0.0, f32::max);
    // Progress bars and sliders all end where their track does.
    let on_tracks = bars.iter().all(|bar| longest - bar.length() <= 2.0 && bar.segments.len() <= 2);
    (bars.len() >= 2 && lengths_vary(&bars, 0.5 * em) && !on_tracks && !hold_words(page, &bars, orientation))
        .then_some((line, bars))
}

/// The number that is printed in a segment or, for a bar of one fill, just past its end.
fn printed(page: &Page, line: Baseline, bar: &Bar, at: usize, scale: Option<Scale>) -> Option<usize> {
    let (segment, em) = (bar.segments[at], line.em);
    let past = if at + 1 == bar.segments.len() { 2.2 * em * (segment.to - segment.from).signum() } else { 0.0 };
    let area = bar.between(segment.from, segment.to + past);
    let is_own = |rect: Rect| {
        let within = (area.y..area.bottom()).contains(&rect.center().1) || past != 0.0;
        within && (rect.center().0 as f32 - bar.middle()).abs() <= (bar.thickness() as f32 / 2.0).max(0.4 * em)
    };
    let agrees = |value: f64| {
        let start = |scale: Scale| if at > 0 { scale.value(segment.from) } else { 0.0 };
        scale.is_none_or(|scale| values::agrees(scale, start(scale) + value, segment.to, em))
    };
    let inside = bar.between(segment.from, segment.to);
    let numbers = page.free_in(values_down(area, line.orientation)).filter_map(|(index, label)| {
        let rect = values_down(label.rect, line.orientation);
        // Past the end of a stack stands its total.
        let is_total = scale.is_none() && at > 0 && !inside.contains_point(rect.center());
        (is_own(rect) && !is_total && agrees(label.number.as_ref()?.value)).then_some((index, rect))
    });
    numbers.min_by_key(|&(_, rect)| (middle(rect) - segment.to).abs() as i32).map(|(index, _)| index)
}

/// For each bar, the category that is nearest, if one is near enough.
fn assign(bars: &[Bar], categories: &[Category], is_grouped: bool) -> Vec<Option<usize>> {
    let least = |places: &mut dyn Iterator<Item = f32>| {
        let places: Vec<f32> = places.collect();
        let mut steps: Vec<f32> = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 2.0).collect();
        steps.sort_by(f32::total_cmp);
        steps.get(steps.len() / 3).copied().unwrap_or(f32::MAX)
    };
    let pitch = least(&mut categories.iter().map(|category| category.place));
    let pitch = if is_grouped { pitch } else { pitch.min(least(&mut bars.iter().map(Bar::middle))) };
    let nearest = |bar: &Bar| {
        let off = |at: &usize| (categories[*at].place - bar.middle()).abs();
        (0..categories.len()).min_by(|a, b| off(a).total_cmp(&off(b))).filter(|at| off(at) <= 0.52 * pitch)
    };
    bars.iter().map(nearest).collect()
}

/// The lines that are drawn over upright bars, whose slivers they take out of those bars.
fn overlaid(page: &Page, plot: &Plot, bars: &mut [Bar]) -> Vec<Trace> {
    /// The share of such a line that is seen without a break, at least. The tops of bars have gaps between them.
    const UNBROKEN: f32 = 0.7;
    let (em, reach) = (plot.axis.em, bars[bars.len() - 1].middle() - bars[0].middle());
    let mut traces = line_chart::traces_in(page, plot);
    traces.retain(|trace| {
        let is_long = trace.span().end - trace.span().start >= 0.7 * reach;
        is_long && !trace.is_edge && trace.unbroken >= UNBROKEN && line_chart::bends(trace, em)
    });
    for bar in bars {
        let x = bar.middle();
        let passes =
            |segment: &Segment| traces.iter().any(|trace| trace.at(x, em).is_some_and(|y| (y - segment.to).abs() < em));
        let (first, rest) = (bar.segments[0], bar.segments.split_off(1));
        bar.segments.extend(rest.into_iter().filter(|segment| {
            (segment.to - segment.from).abs() > em && segment.color != first.color || !passes(segment)
        }));
    }
    traces
}

/// The lines over a bar chart as series. They are read from the `right` axis where there is one.
fn line_series(
    page: &mut Page,
    traces: &[Trace],
    stations: &[Station],
    plot: &Plot,
    right: Option<&Axis>,
    area: Rect,
) -> Vec<Series> {
    let em = plot.axis.em;
    let names = line_chart::names(page, traces, area, em);
    let reader = Reader {
        page,
        scale: Some(right.unwrap_or(&plot.axis).scale),
        baseline: 0.0,
        orientation: Orientation::Vertical,
    };
    let series = |(trace, name): (&Trace, Option<String>)| {
        let marks = line_chart::marks_at(trace, 0, stations, em);
        let series = reader.series(&marks.iter().map(|(mark, _)| mark).collect::<Vec<_>>(), name, trace.color);
        Series { kind: Some(ChartKind::Line), right_axis: right.is_some(), ..series }
    };
    traces.iter().zip(names).map(series).filter(|series| series.points.len() >= 2).collect()
}

/// Whether bars touch, as a histogram's do, along an axis of numbers that are not simply their names.
fn are_bins(bars: &[Bar], ruler: &Ruler, em: f32) -> bool {
    let touch =
        bars.windows(2).filter(|pair| (pair[1].across.start - pair[0].across.end) as f32 <= 2.0 + 0.15 * em).count();
    let is_centred =
        |&(place, _): &(f32, f64)| bars.iter().any(|bar| (bar.middle() - place).abs() < 0.2 * bar.thickness() as f32);
    ruler.calendar.is_none()
        && bars.len() >= 4
        && 5 * touch >= 4 * (bars.len() - 1)
        && !ruler.ticks.iter().all(is_centred)
}

/// The range of values that a bar of a histogram covers. Its edges are shared with its neighbours.
fn bin(bar: &Bar, ruler: &Ruler, pitch: f32) -> String {
    let edge = |side: f32| ruler.rough_label_at(bar.middle() + side * pitch / 2.0, pitch / 8.0);
    format!("{}–{}", edge(-1.0), edge(1.0))
}

pub(super) fn read(
    page: &mut Page,
    line: Baseline,
    mut bars: Vec<Bar>,
    plot: Option<&Plot>,
    right: Option<&Axis>,
) -> Option<Chart> {
    let Baseline { orientation, em, .. } = line;
    let upright_plot = plot.filter(|_| orientation == Orientation::Vertical && !bars.is_empty());
    let traces = upright_plot.map_or(Vec::new(), |plot| overlaid(page, plot, &mut bars));
    let bars = &bars[..];
    let extent = Rect::around(bars.iter().map(Bar::rect))?;
    let tolerance = if bars[0].thickness() < 8 { 2 * SAME_FILL } else { SAME_FILL };
    let mut by_size: Vec<_> = bars.iter().flat_map(|bar| &bar.segments).collect();
    by_size.sort_by(|a, b| (b.to - b.from).abs().total_cmp(&(a.to - a.from).abs()));
    let mut palette: Vec<Color> = Vec::new();
    for segment in by_size {
        // A sliver takes on the colour of the lines beside it.
        index_in(&mut palette, segment.color, if (segment.to - segment.from).abs() < 4.5 { 255 } else { tolerance });
    }
    let on_a_bar = |rect: Rect| bars.iter().any(|bar| values_down(bar.rect(), orientation).intersects(rect));
    let area = plot.map_or(extent, |plot| extent.union(values_down(plot.axis.rect, orientation)));
    let area = right.map_or(area, |right| area.union(right.rect));
    let names =
        legend::take(page, &legend::labels(page, values_down(area, orientation), em, &palette, false, on_a_bar));

    let scale = plot.map(|plot| plot.axis.scale);
    let mut marks = Vec::new();
    for bar in bars {
        for (at, segment) in bar.segments.iter().enumerate() {
            let number = printed(page, line, bar, at, scale);
            page.take(number);
            let (series, from) = (index_in(&mut palette, segment.color, 255), (at > 0).then_some(segment.from));
            marks.push(Mark { series, label: None, from, to: segment.to, printed: number });
        }
    }
    let categories = if orientation == Orientation::Vertical {
        let floor = plot.map_or(line.place, |plot| plot.floor.max(line.place)).max(extent.bottom() as f32);
        let found = categories::below(page, extent, floor, em, plot.map_or(0.0, |plot| plot.axis.step));
        if found.is_empty() { categories::below(page, extent, line.place, em, 0.0) } else { found }
    } else {
        let floor = plot.map_or(line.place, |plot| plot.floor.min(line.place)).min(extent.y as f32);
        categories::beside(page, extent.transposed(), floor, bars, em)
    };
    let mut first_colors = Vec::new();
    bars.iter().for_each(|bar| _ = index_in(&mut first_colors, bar.segments[0].color, tolerance));
    let is_grouped = first_colors.len() > 1 && bars.len() > categories.len();
    let assigned = assign(bars, &categories, is_grouped && (first_colors.len() < bars.len() || categories.len() == 1));
    let of_segments = bars.iter().zip(&assigned).flat_map(|(bar, category)| bar.segments.iter().map(move |_| category));
    for (mark, category) in marks.iter_mut().zip(of_segments) {
        mark.label = category.map(|at| categories[at].text.clone());
        page.take(category.iter().flat_map(|&at| categories[at].labels.clone()));
    }

    // Between the ticks of an axis that counts, each bar has the label that the axis implies.
    let ruler = Ruler::of(&categories, em).filter(|_| orientation == Orientation::Vertical && !is_grouped);
    let is_histogram = ruler.as_ref().is_some_and(|ruler| are_bins(bars, ruler, em));
    if let Some(ruler) = &ruler {
        let pitch = median(bars.windows(2).map(|pair| pair[1].middle() - pair[0].middle())).unwrap_or(em);
        let of_segments = bars.iter().flat_map(|bar| bar.segments.iter().map(move |_| bar));
        for (mark, bar) in marks.iter_mut().zip(of_segments).filter(|(mark, _)| is_histogram || mark.label.is_none()) {
            mark.label = Some(if is_histogram {
                bin(bar, ruler, pitch)
            } else {
                ruler.rough_label_at(bar.middle(), pitch / 3.0)
            });
        }
        if is_histogram {
            page.take_ticks(&categories::labels(&categories));
        }
    }

    let labelled = assigned.iter().flatten().count();
    let scale = scale.or_else(|| values::scale_from_printed(page, &mut marks, orientation, Some(line.place), em));
    let is_chart = match (plot, scale) {
        (Some(plot), _) => {
            let is_solid = bars[0].thickness() >= 3
                && bars.iter().all(|bar| bar.segments.iter().filter(|s| (s.to - s.from).abs() < 0.5 * em).count() <= 4);
            let from_zero = (plot.axis.scale.place(0.0) - line.place).abs() < 1.0;
            let spread = assigned.iter().flatten().min() != assigned.iter().flatten().max();
            is_solid && (spread || from_zero && labelled > 0 || bars.len() >= 3 && lengths_vary(bars, em))
        }
        (None, Some(_)) => 2 * labelled >= bars.len() || bars.len() >= 4,
        (None, None) => bars.len() >= 3 && 4 * labelled >= 3 * bars.len() && categories::are_even(&categories, em),
    };
    let stacked = bars.iter().any(|bar| bar.segments.len() > 1);
    let shares_category = assigned.windows(2).any(|pair| pair[0].is_some() && pair[0] == pair[1]);
    let is_one_series = !stacked && !shares_category && (labelled > 0 || names.iter().all(Option::is_none));
    let reader = Reader { page, scale, baseline: line.place, orientation };
    let mut series = if is_one_series && (palette.len() == bars.len() || names.iter().flatten().count() < 2) {
        vec![reader.as_one(&marks, &palette, &names)]
    } else {
        reader.by_color(&marks, &palette, &names)
    };
    let unit = plot.and_then(|plot| plot.axis.unit.clone()).or_else(|| values::unit(page, &marks));
    if let Some(plot) = upright_plot.filter(|_| !traces.is_empty()) {
        let at_bar = |(bar, category): (&Bar, &Option<usize>)| Station {
            label: category.map(|at| categories[at].text.clone()),
            x: bar.middle(),
            y: None,
        };
        let stations = if shares_category {
            line_chart::at_categories(&categories)
        } else {
            bars.iter().zip(&assigned).map(at_bar).collect()
        };
        series.extend(line_series(page, &traces, &stations, plot, right, area));
    }
    let chart = Chart::new(
        values_down(area, orientation),
        if is_histogram { ChartKind::Histogram } else { ChartKind::Bar },
        unit,
        series,
    );
    is_chart.then_some(Chart { orientation: Some(orientation), stacked, ..chart })
}
