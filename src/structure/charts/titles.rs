//! The title of a chart and those of its axes.

use super::page::{Label, Page};
use crate::evidence::{Chart, ChartKind, Rect};

/// An axis's title lies within this many ems of its labels.
const AXIS_REACH: f32 = 3.2;
/// A subtitle may stand between the plot and the title.
const TITLE_REACH: f32 = 7.0;
/// A title that is neither bold nor centred is this many times the size of the ticks.
const LARGER: f32 = 1.12;
/// The lines of one title differ in colour by less than this, in any channel.
const SAME_INK: u8 = 60;

fn take(page: &mut Page, labels: Vec<usize>) -> Option<String> {
    let text = (!labels.is_empty()).then(|| page.text(&labels));
    page.take(labels);
    text
}

/// The sideways text left of `labelled`, or right of it, in the order in which it reads.
fn sideways(page: &Page, labelled: Rect, on_the_right: bool, em: f32) -> Vec<usize> {
    let reach = (AXIS_REACH * em) as i32;
    let x = if on_the_right { labelled.right() - em as i32 } else { labelled.x - reach };
    let beside = page.free_in(Rect { x, width: reach + em as i32, ..labelled });
    let mut found: Vec<(usize, &Label)> = beside.filter(|(_, label)| label.rotation.abs() >= 80).collect();
    let nearest = found
        .iter()
        .map(|(_, label)| label.rect)
        .max_by_key(|rect| if on_the_right { -rect.x } else { rect.right() })
        .unwrap_or_default();
    found.retain(|(_, label)| label.rect.overlap_x(nearest) > 0);
    found.sort_by_key(|(_, label)| -i32::from(label.rotation.signum()) * label.rect.y);
    found.into_iter().map(|(index, _)| index).collect()
}

/// Sets the titles of a chart, whose box so far is its plot. `axes` is that box with the axes' labels.
pub(super) fn add(page: &mut Page, chart: &mut Chart, axes: Rect, em: f32) {
    let (plot, card) = (chart.rect, page.card_around(axes));
    let is_words = |label: &Label| label.rotation == 0 && label.number.is_none() && label.text.chars().count() > 1;
    let is_centred = |label: &Label| 8 * (label.rect.center().0 - plot.center().0).abs() <= plot.width;
    if chart.kind != ChartKind::Pie {
        let below = Rect { y: axes.bottom(), height: (AXIS_REACH * em) as i32, ..plot }.intersection(card);
        let under = page.free_in(below).filter(|(_, label)| is_words(label) && is_centred(label));
        let under = under.min_by_key(|(_, label)| label.rect.y).map(|(index, _)| index);
        chart.x_title = take(page, Vec::from_iter(under));
        chart.y_title = take(page, sideways(page, axes, false, em));
        if chart.series.iter().any(|series| series.right_axis) {
            chart.right_title = take(page, sideways(page, plot, true, em));
        }
    }
    // A legend may stand level with a title that starts at the left.
    let (top, bottom) = (axes.y - (TITLE_REACH * em) as i32, plot.y.min(axes.y + (1.5 * em) as i32));
    let above = Rect::from_edges(axes.x - em as i32, top, axes.right(), bottom).intersection(card);
    let is_at_the_left = |label: &Label| label.rect.x <= plot.x + (2.0 * em) as i32;
    let is_above = |label: &Label| label.rect.bottom() <= 2 + if is_at_the_left(label) { bottom } else { axes.y };
    let stands_out = |label: &Label| label.em >= LARGER * em || label.bold || is_centred(label);
    let candidates = page.free_in(above).filter(|(_, l)| is_words(l) && stands_out(l) && is_above(l));
    let candidates: Vec<(usize, &Label)> = candidates.collect();
    let largest = candidates.iter().map(|(_, label)| label.em).fold(0.0, f32::max);
    let large = || candidates.iter().filter(|(_, label)| label.em >= 0.88 * largest);
    let Some(lowest) = large().max_by_key(|(_, label)| (label.rect.y / em.max(1.0) as i32, label.rect.width)) else {
        return;
    };
    let is_like = |label: &Label| label.em >= 0.8 * largest && label.color.difference(lowest.1.color) < SAME_INK;
    let titles = large().map(|&(index, _)| page.paragraph(index, is_like)).filter(|lines| lines.contains(&lowest.0));
    let lines = titles.max_by_key(Vec::len).unwrap_or_default();
    chart.title = take(page, lines);
}
