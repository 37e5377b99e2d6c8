//! The names along a chart's category axis.

use super::{
    axis::middle,
    bars::Bar,
    page::{Label, Page},
};
use crate::{evidence::Rect, geometry::median, structure::tables::aligned};

/// Names begin within this many ems of their axis.
pub(super) const REACH: f32 = 2.6;

#[derive(Clone, Debug)]
pub(super) struct Category {
    pub text: String,
    /// Along the axis, in pixels.
    pub place: f32,
    pub labels: Vec<usize>,
}

/// The indices of all their labels.
pub(super) fn labels(categories: &[Category]) -> Vec<usize> {
    categories.iter().flat_map(|category| category.labels.clone()).collect()
}

/// The x that a label under an axis points at. Slanted text points with its upper end.
fn anchor(label: &Label, em: f32) -> f32 {
    match label.rotation {
        10..=75 => label.rect.right() as f32 - 0.3 * em,
        -75..=-10 => label.rect.x as f32 + 0.3 * em,
        _ => middle(label.rect.transposed()),
    }
}

/// Slanted labels may also be centred on their places. Takes the anchors that are the more evenly spaced.
fn anchors(labels: &[&Label], marks: Rect, em: f32) -> Vec<f32> {
    let ends: Vec<f32> = labels.iter().map(|label| anchor(label, em)).collect();
    let middles: Vec<f32> = labels.iter().map(|label| middle(label.rect.transposed())).collect();
    let fault = |places: &[f32]| {
        let uneven: f32 = places.windows(3).map(|three| (three[0] + three[2] - 2.0 * three[1]).abs().min(em)).sum();
        let lopsided = places[0] + places[places.len() - 1] - (marks.x + marks.right()) as f32;
        uneven + lopsided.abs().min(2.0 * em) / 2.0
    };
    if fault(&middles) < fault(&ends) { middles } else { ends }
}

/// The first row of labels under `floor`, from the left. Where a tick went unread, it may be `slack` further down.
pub(super) fn below(page: &Page, marks: Rect, floor: f32, em: f32, slack: f32) -> Vec<Category> {
    let margin = (1.5 * em) as i32;
    let strip =
        |depth: f32| Rect::from_edges(marks.x - margin, floor as i32, marks.right() + margin, (floor + depth) as i32);
    let row_within = |depth: f32| {
        let under = |(_, label): &(usize, &Label)| {
            label.rect.y as f32 >= floor - if label.rotation == 0 { 1.0 } else { 0.5 * em }
                && (strip(0.0).x..strip(0.0).right()).contains(&(anchor(label, em) as i32))
        };
        let mut found: Vec<(usize, &Label)> = page.free_in(strip(depth)).filter(under).collect();
        found.sort_by_key(|(_, label)| label.rect.y);
        let level = |top: i32| {
            let leeway = |label: &Label| (em * if label.rotation == 0 { 0.7 } else { 1.6 }) as i32;
            found.iter().filter(move |(_, label)| (top..=top + leeway(label)).contains(&label.rect.y))
        };
        let top = found.iter().map(|(_, label)| label.rect.y).find(|&top| level(top).count() >= 2);
        let is_centred = |label: &Label| (label.rect.center().0 - marks.center().0).abs() as f32 <= em;
        let lone = || found.first().filter(|(_, label)| is_centred(label) && label.rect.y as f32 - floor < 1.3 * em);
        Some(level(top.or_else(|| Some(lone()?.1.rect.y))?).copied().collect::<Vec<_>>())
    };
    let found = row_within(REACH * em).or_else(|| row_within(REACH * em + slack).filter(|row| row.len() >= 3));
    let Some(mut row) = found else { return Vec::new() };
    row.sort_by(|a, b| anchor(a.1, em).total_cmp(&anchor(b.1, em)));
    let places = anchors(&row.iter().map(|(_, label)| *label).collect::<Vec<_>>(), marks, em);
    let pitch = places.windows(2).map(|pair| pair[1] - pair[0]).fold(f32::MAX, f32::min);
    let category = |((index, first), place): ((usize, &Label), f32)| {
        // The axis's title stands under the middle name, a little further off than a second line does.
        let is_title = |label: &Label| {
            let gap = (label.rect.y - first.rect.y) as f32;
            (label.rect.center().0 - marks.center().0).abs() as f32 <= em && gap > 1.35 * em
        };
        let is_count = first.number.is_some() && row.iter().all(|(_, label)| label.number.is_some());
        let wraps = |label: &Label| {
            aligned(first.rect, label.rect, em)
                && label.rect.width as f32 <= 1.1 * pitch
                && !is_title(label)
                && !is_count
        };
        let labels = page.paragraph(index, wraps);
        Category { text: page.text(&labels), place, labels }
    };
    row.iter().copied().zip(places).map(category).collect()
}

/// The labels left of `floor` beside level bars or, with none there, just above each bar; from the top.
pub(super) fn beside(page: &Page, marks: Rect, floor: f32, bars: &[Bar], em: f32) -> Vec<Category> {
    let ems = |count: f32| (count * em) as i32;
    let strip = Rect::from_edges(floor as i32 - ems(16.0), marks.y - ems(0.5), floor as i32, marks.bottom() + ems(0.5));
    let is_nearest = |label: &Label| {
        let between = Rect::from_edges(label.rect.right() + 1, label.rect.y + 2, floor as i32, label.rect.bottom() - 2);
        label.rotation.abs() < 80 && label.rect.right() as f32 <= floor + 2.0 && page.free_in(between).next().is_none()
    };
    let mut column: Vec<(usize, &Label)> = page.free_in(strip).filter(|(_, label)| is_nearest(label)).collect();
    if let Some(nearest) = column.iter().map(|(_, label)| label.rect).max_by_key(|rect| rect.right()) {
        column.retain(|(_, label)| aligned(label.rect, nearest, 2.0 * em) || label.rect.overlap_x(nearest) > 0);
    }
    column.sort_by_key(|(_, label)| label.rect.y);
    let on_bar = |label: &Label| {
        let at = bars.partition_point(|bar| bar.middle() < middle(label.rect) - 0.3 * em);
        bars.get(at).is_some_and(|bar| bar.middle() <= middle(label.rect) + 0.3 * em).then_some(at)
    };
    let wraps = |a: &(usize, &Label), b: &(usize, &Label)| {
        b.1.rect.y - a.1.rect.bottom() <= ems(0.7) && (on_bar(a.1).is_none() || on_bar(b.1).is_none())
    };
    let category = |labels: Vec<usize>, place: Option<f32>| Category {
        text: page.text(&labels),
        place: place.unwrap_or(middle(page.rect(&labels))),
        labels,
    };
    let names = column.chunk_by(wraps).map(|lines| category(lines.iter().map(|(index, _)| *index).collect(), None));
    let names: Vec<Category> = names.collect();
    let above = |bar: &Bar| {
        let corner = Rect::new(floor as i32, bar.across.start - ems(1.0), ems(1.0), ems(1.0));
        let (index, _) = page.free_in(corner).find(|(_, label)| label.rect.x as f32 >= floor - em)?;
        Some(category(vec![index], Some(bar.middle())))
    };
    let above: Vec<Category> = bars.iter().filter_map(above).collect();
    if above.len() > names.len().max(1) { above } else { names }
}

pub(super) fn are_even(categories: &[Category], em: f32) -> bool {
    let steps = || categories.windows(2).map(|pair| pair[1].place - pair[0].place);
    median(steps())
        .is_some_and(|usual| 4 * steps().filter(|step| (step - usual).abs() > 0.5 * em).count() < categories.len())
}
