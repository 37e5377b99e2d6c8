//! Works out which of the labels that a chart took it really says, so that none is lost.

use super::{FoundChart, number, page::Page};
use crate::evidence::Chart;

/// Sorts the `taken` labels into those that `chart` holds, its ticks, and the rest, which stay plain text.
pub(super) fn for_text(page: &Page, chart: Chart, taken: &[usize]) -> FoundChart {
    let points = || chart.series.iter().flat_map(|series| &series.points);
    let titles = [&chart.title, &chart.x_title, &chart.y_title, &chart.right_title];
    let names = chart.series.iter().map(|series| &series.name).chain(points().map(|point| &point.label));
    let words: Vec<&String> = titles.into_iter().chain(names).flatten().collect();
    let has_words = |text: &str| words.iter().any(|words| words.contains(text));
    let has_value = |value: f64| points().any(|point| !point.estimated && point.value == Some(value));
    let is_said = |text: &str| {
        let (name, number) = number::split_off(text);
        has_words(text)
            || number::parse(text).is_some_and(|number| has_value(number.value))
            || number.is_some_and(|number| has_value(number.value)) && name.is_none_or(|name| has_words(&name))
    };
    let has_values = points().any(|point| point.value.is_some());
    let (mut said, mut ticks) = (Vec::new(), Vec::new());
    for &index in taken {
        let label = &page.labels[index];
        if page.is_tick[index] {
            ticks.extend(has_values.then(|| label.run.clone()));
        } else if is_said(&label.text) {
            said.push(label.run.clone());
        }
    }
    ticks.extend(page.tick_marks.iter().filter(|mark| mark.rect.intersects(chart.rect)).map(|mark| mark.run.clone()));
    FoundChart { chart, said, ticks }
}
