//! A chart as a heading and lines.

use super::{escape, note, noted, spelled};
use crate::{
    colors,
    evidence::{Chart, ChartKind, Point, Series},
};

/// The note that opens a chart: its kind, box, titles and unit.
pub(super) fn heading(chart: &Chart) -> String {
    if chart.kind == ChartKind::Unknown {
        return format!("«chart {}, of a kind that is not understood: no values were read»", chart.rect);
    }
    let stacked = chart.stacked.then(|| "stacked".to_string());
    let kind = [stacked, chart.orientation.map(spelled), Some(spelled(chart.kind))];
    let mut parts = vec![format!("{} chart {}", kind.into_iter().flatten().collect::<Vec<_>>().join(" "), chart.rect)];
    let texts = [
        ("title", &chart.title),
        ("x", &chart.x_title),
        ("y", &chart.y_title),
        ("unit", &chart.unit),
        ("right axis", &chart.right_title),
        ("right unit", &chart.right_unit),
    ];
    for (name, text) in texts {
        parts.extend(text.as_ref().map(|text| format!("{name} {}", escape::quoted(text))));
    }
    parts.extend(chart.logarithmic.then(|| "log scale".into()));
    let points = || chart.series.iter().flat_map(|series| &series.points);
    if points().any(|point| point.estimated && point.value.is_some()) {
        parts.push("~ is estimated from the drawing".into());
    }
    if points().any(|point| point.rank.is_some()) {
        parts.push("no readable scale: #1 is the largest".into());
    }
    note(&parts)
}

/// The lines under the heading: a table where series share their labels, or else one line for each series.
pub(super) fn lines(chart: &Chart) -> Vec<String> {
    let Some(labels) = shared_labels(chart) else {
        return chart.series.iter().map(|series| listed(chart, series)).collect();
    };
    let cell = |series: &Series, label: &str| {
        series.points.iter().find(|point| point.label.as_deref() == Some(label)).map(amount).unwrap_or_default()
    };
    let row = |first: String, cells: Vec<String>| {
        let cells: Vec<String> = [first].into_iter().chain(cells).map(|cell| cell.replace('|', "\\|")).collect();
        format!("|{}|", cells.join("|"))
    };
    let name = |series: &Series| escape::content(series.name.as_deref().unwrap_or_default());
    if chart.kind == ChartKind::HeatMap {
        let head = row(String::new(), labels.iter().map(|label| escape::content(label)).collect());
        let body = chart.series.iter().map(|s| row(name(s), labels.iter().map(|label| cell(s, label)).collect()));
        return [head].into_iter().chain(body).collect();
    }
    let column = |series: &Series| noted(name(series), &description(chart, series)).trim_start().to_owned();
    let head = row(String::new(), chart.series.iter().map(column).collect());
    let body = labels.iter().map(|l| row(escape::content(l), chart.series.iter().map(|s| cell(s, l)).collect()));
    [head].into_iter().chain(body).collect()
}

/// The labels of the longest series, if there are several series, and all theirs are among those and fill most cells.
fn shared_labels(chart: &Chart) -> Option<Vec<&str>> {
    let longest = chart.series.iter().max_by_key(|series| series.points.len())?;
    let labels: Vec<&str> = longest.points.iter().map(|point| point.label.as_deref()).collect::<Option<_>>()?;
    let fits = |series: &Series| {
        let column = |point: &Point| labels.iter().position(|&label| point.label.as_deref() == Some(label));
        let columns: Option<Vec<usize>> = series.points.iter().map(column).collect();
        columns.is_some_and(|columns| columns.is_sorted_by(|a, b| a < b))
    };
    let filled: usize = chart.series.iter().map(|series| series.points.len()).sum();
    let is_table = chart.series.len() > 1 && 2 * filled > labels.len() * chart.series.len();
    (is_table && chart.series.iter().all(fits)).then_some(labels)
}

/// What is said of a series besides its name.
fn description(chart: &Chart, series: &Series) -> Vec<String> {
    let has_one_color = !matches!(chart.kind, ChartKind::Pie | ChartKind::HeatMap);
    let mut parts = Vec::from_iter(has_one_color.then(|| colors::name(series.color)));
    parts.extend(series.kind.map(spelled));
    parts.extend(series.right_axis.then(|| "on the right axis".into()));
    parts.extend(series.trend.as_deref().map(escape::content));
    parts
}

fn amount(point: &Point) -> String {
    let about = if point.estimated { "~" } else { "" };
    let amount = match (&point.printed, point.value, point.rank) {
        (Some(printed), ..) => escape::content(printed),
        (_, Some(value), _) => format!("{about}{value}"),
        (_, _, Some(rank)) => format!("#{rank}"),
        _ => "?".into(),
    };
    noted(amount, &Vec::from_iter(point.color.map(colors::name)))
}

fn listed(chart: &Chart, series: &Series) -> String {
    let point = |point: &Point| {
        point.label.as_ref().map(|label| format!("{}: ", escape::content(label))).unwrap_or_default() + &amount(point)
    };
    let mut parts = Vec::from_iter(series.name.as_deref().map(escape::quoted));
    parts.extend(description(chart, series));
    let points = series.points.iter().map(point).collect::<Vec<_>>().join("; ");
    if parts.is_empty() { points } else { format!("{} {points}", note(&parts)).trim_end().to_owned() }
}
