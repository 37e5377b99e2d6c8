use image_evidence::{
    Evidence,
    evidence::{Chart, ChartKind, Series},
};

use crate::{drawn, read, text_form};

#[track_caller]
fn only_chart(evidence: &Evidence) -> &Chart {
    let [chart] = &evidence.charts[..] else { panic!("not one chart:\n{}", text_form(evidence)) };
    chart
}

/// Every value is there under its label, to 5% or to 1% of the largest, and no other is.
#[track_caller]
fn check(figure: &str, kind: ChartKind) -> Chart {
    let (evidence, truth) = drawn(figure);
    let (chart, text) = (only_chart(&evidence), text_form(&evidence));
    assert_eq!((chart.kind, &chart.title), (kind, &truth.title), "{text}");
    let mut points: Vec<_> = chart.series.iter().flat_map(|series| &series.points).collect();
    let slack = truth.values.iter().map(|(_, value)| value / 100.0).fold(0.0, f64::max);
    for (label, value) in &truth.values {
        let is_near = |read: f64| (read - value).abs() <= slack.max(0.05 * value);
        let found =
            points.iter().position(|point| point.label.as_ref() == Some(label) && point.value.is_some_and(is_near));
        points.remove(found.unwrap_or_else(|| panic!("{label} = {value} is not in:\n{text}")));
    }
    assert!(points.is_empty(), "{points:?} were not drawn:\n{text}");
    for name in truth.names {
        assert!(chart.series.iter().any(|series| series.name.as_ref() == Some(&name)), "{name} is not in:\n{text}");
    }
    chart.clone()
}

#[track_caller]
fn assert_values(series: &Series, expected: [f64; 4]) {
    let values: Vec<f64> = series.points.iter().filter_map(|point| point.value).collect();
    let is_near = |(read, drawn): (&f64, f64)| (read / drawn - 1.0).abs() < 0.03;
    assert!(values.len() == 4 && values.iter().zip(expected).all(is_near), "{values:?} for {expected:?}");
}

#[test]
fn upright_stacked_and_level_bars() {
    assert!(!check("chart-echarts-bar", ChartKind::Bar).stacked);
    assert!(check("chart-chartjs-stacked", ChartKind::Bar).stacked);
    check("chart-matplotlib-level", ChartKind::Bar);
}

#[test]
fn a_line_is_read_between_its_ticks_too() {
    check("chart-echarts-line", ChartKind::Line);
}

#[test]
fn areas() {
    check("chart-echarts-area", ChartKind::Area);
}

#[test]
fn a_pie() {
    check("chart-echarts-pie", ChartKind::Pie);
}

#[test]
fn dots_are_not_joined_into_lines() {
    check("chart-chartjs-scatter", ChartKind::Scatter);
}

#[test]
fn a_line_over_bars_is_read_from_the_right_axis() {
    let chart = check("chart-echarts-combo", ChartKind::Bar);
    let drawn: Vec<_> = chart.series.iter().map(|series| (series.kind, series.right_axis)).collect();
    assert_eq!(drawn, [(None, false), (Some(ChartKind::Line), true)]);
}

#[test]
fn a_heat_map_is_a_table() {
    check("chart-echarts-heat", ChartKind::HeatMap);
}

#[test]
fn numbers_side_by_side_do_not_stall_the_search_for_an_axis() {
    let (evidence, truth) = drawn("chart-matplotlib-heat");
    assert!(text_form(&evidence).contains(&truth.title.unwrap()));
}

#[test]
fn the_bars_of_a_histogram_are_ranges() {
    check("chart-matplotlib-histogram", ChartKind::Histogram);
}

#[test]
fn a_logarithmic_axis() {
    assert!(check("chart-matplotlib-log", ChartKind::Line).logarithmic);
}

#[test]
fn a_spike_in_a_dense_curve_is_kept_and_pointed_out() {
    let (evidence, truth) = drawn("chart-matplotlib-curve");
    let (step, loss) = truth.spike.map(|(step, loss)| (step.parse::<f64>().unwrap(), loss)).unwrap();
    let [series] = &only_chart(&evidence).series[..] else { panic!("{}", text_form(&evidence)) };
    let points = series.points.iter().map(|point| (point.label.as_ref().unwrap(), point.value.unwrap()));
    let mut near = points.filter(|(x, y)| (x.parse::<f64>().unwrap() - step).abs() <= 40.0 && (y - loss).abs() <= 0.1);
    let (x, _) = near.next().unwrap_or_else(|| panic!("no {loss} at {step}:\n{}", text_form(&evidence)));
    assert!(series.trend.as_ref().unwrap().contains(&format!("spikes at {x}")));
}

#[test]
fn bytes_are_not_billions_and_a_note_in_the_plot_is_kept() {
    let evidence = read("bytes-and-note.png");
    assert_eq!(only_chart(&evidence).unit.as_deref(), Some("B"));
    assert_values(&only_chart(&evidence).series[0], [700.0, 500.0, 200.0, 150.0]);
    assert!(text_form(&evidence).contains("Error: data is incomplete"));
}

#[test]
fn each_line_is_read_from_the_axis_in_its_colour() {
    let evidence = read("two-axes.png");
    let named = |name| only_chart(&evidence).series.iter().find(|series| series.name.as_deref() == Some(name)).unwrap();
    assert_values(named("Orders"), [10.0, 30.0, 20.0, 40.0]);
    assert_values(named("Latency"), [900.0, 700.0, 750.0, 500.0]);
}

#[test]
fn each_chart_of_a_dashboard_has_its_own_title() {
    let charts = read("dashboard.png").charts;
    let titled = |title| charts.iter().find(|chart| chart.title.as_deref() == Some(title)).unwrap();
    assert_values(&titled("Builds").series[0], [12.0, 30.0, 22.0, 8.0]);
    assert_values(&titled("Failures").series[0], [400.0, 100.0, 300.0, 200.0]);
}
