//! Slices, with the names and numbers in and around them, as a series.

use super::{
    disc::{Disc, Slice},
    legend,
    number::{self, Number},
    page::{Label, Page},
};
use crate::{
    evidence::{Chart, ChartKind, Color, Point, Rect, Series},
    geometry::median,
};

/// A caption lies within this many ems of the rim, at the end of a leader line.
const REACH: f32 = 6.5;
/// A slice with no name is more than this share of the whole.
const THINNEST_NAMELESS: f32 = 0.006;
/// Labels on fills this close, in any channel, may be one caption.
const SAME_GROUND: u8 = 20;
/// How far a caption may stand past its slice, in turns: a first guess at its value, a value that fits, and a name.
const GUESS_REACH: f32 = 0.02;
const VALUE_REACH: f32 = 0.12;
const NAME_REACH: f32 = 0.04;

/// Lines of text that go together.
struct Caption {
    labels: Vec<usize>,
    name: Option<String>,
    number: Option<Number>,
    /// The turn of its point nearest the disc or, inside, of its middle.
    turn: f32,
    /// Pixels past the rim; negative inside.
    out: f32,
}

/// `first`, and the labels that follow it along its line up to a number.
fn along_line(page: &Page, first: usize, gap: f32) -> Vec<usize> {
    let label = &page.labels[first];
    let ahead = Rect::new(label.rect.right(), label.rect.center().1, (gap * label.em) as i32, 1);
    let next = page.free_in(ahead).filter(|&(index, _)| index != first).min_by_key(|(_, other)| other.rect.x);
    let has_value = number::split_off(&label.text).1.is_some_and(|number| !number.unit.is_empty());
    let is_value =
        |next: &Label| next.number.is_some() && next.background.difference(label.background) < 2 * SAME_GROUND;
    [first].into_iter().chain(next.filter(|(_, next)| !has_value && is_value(next)).map(|(index, _)| index)).collect()
}

fn captions(page: &mut Page, disc: &Disc, em: f32) -> Vec<Caption> {
    let (circle, reach) = (disc.circle, (REACH * em) as i32);
    let area = circle.rect().grown(reach, reach).intersection(page.card_around(circle.rect()));
    let mut near: Vec<usize> = page.free_in(area).map(|(index, _)| index).collect();
    near.sort_by_key(|&index| (page.labels[index].number.is_some(), page.labels[index].rect.y));
    let mut captions = Vec::new();
    page.attempt(|page| {
        for first in near {
            if !page.is_free(first) {
                continue;
            }
            let background = page.labels[first].background;
            let mut labels = Vec::new();
            for line in page.paragraph(first, |label| label.background.difference(background) < SAME_GROUND) {
                labels.extend(along_line(page, line, 1.5));
                if number::split_off(&page.text(&labels)).1.is_some() {
                    break;
                }
            }
            page.take(labels.iter().copied());
            let (rect, (name, number)) = (page.rect(&labels), number::split_off(&page.text(&labels)));
            let nearest = (
                circle.x.clamp(rect.x as f32, rect.right() as f32),
                circle.y.clamp(rect.y as f32, rect.bottom() as f32),
            );
            let centre = circle.polar((rect.center().0 as f32, rect.center().1 as f32));
            let (turn, from_centre) = if centre.1 < circle.radius { centre } else { circle.polar(nearest) };
            // What stands in a ring's hole is its total, and a pie's numbers may stand there only near the rim.
            if from_centre >= 0.6 * disc.hole && from_centre - circle.radius <= reach as f32 {
                captions.push(Caption { labels, name, number, turn, out: from_centre - circle.radius });
            }
        }
        None::<()>
    });
    captions
}

/// How far, in turns, a caption is from the middle of a slice, and from the slice itself.
fn offsets(caption: &Caption, slice: &Slice) -> (f32, f32) {
    let from_middle = ((caption.turn - slice.start - slice.share / 2.0 + 0.5).rem_euclid(1.0) - 0.5).abs();
    (from_middle, (from_middle - slice.share / 2.0).max(0.0))
}

/// For each slice, the caption of least `cost`; no caption serves twice.
fn matched(captions: &[Caption], count: usize, cost: impl Fn(&Caption, usize) -> Option<f32>) -> Vec<Option<usize>> {
    let pairs = (0..captions.len()).flat_map(|caption| (0..count).map(move |slice| (caption, slice)));
    let mut pairs: Vec<_> = pairs.filter_map(|(at, slice)| Some((cost(&captions[at], slice)?, at, slice))).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut found = vec![None; count];
    for (_, caption, slice) in pairs {
        if found[slice].is_none() && !found.contains(&Some(caption)) {
            found[slice] = Some(caption);
        }
    }
    found
}

/// Whether `value` is this share of `total`, allowing for rounding.
fn is_share(value: f64, share: f32, total: f64) -> bool {
    (value / total - f64::from(share)).abs() <= 0.011 + 0.02 * f64::from(share)
}

/// What the printed numbers add up to, if they follow the slices' sizes.
fn total(printed: &[(&Number, f32)]) -> Option<f64> {
    let agreeing = |total: f64| printed.iter().filter(|(number, share)| is_share(number.value, *share, total)).count();
    let implied = printed.iter().map(|(number, share)| number.value / f64::from(*share));
    let percent = printed.iter().any(|(number, _)| number.unit == "%").then_some(100.0);
    let best =
        implied.filter(|&total| total > 0.0 && agreeing(total) >= 2).chain(percent).max_by_key(|&t| agreeing(t))?;
    (2 * agreeing(best) >= printed.len()).then_some(best)
}

pub(super) fn read(page: &mut Page, disc: &Disc) -> Option<(Chart, f32)> {
    let (rect, slices) = (disc.circle.rect(), &disc.slices);
    let around = page.free_in(rect.grown(rect.width / 2, rect.height / 4));
    let em = median(around.map(|(_, label)| label.em)).unwrap_or(page.scene.em);
    let palette: Vec<Color> = slices.iter().map(|slice| slice.color).collect();
    let on_the_disc = |key: Rect| disc.circle.polar((key.x as f32, key.center().1 as f32)).1 < disc.circle.radius + 2.0;
    let is_leader = |key: Rect| on_the_disc(key) || !legend::is_swatch(page, key);
    let keyed = legend::labels(page, rect, em, &palette, false, is_leader);
    let keyed: Vec<Vec<usize>> =
        keyed.iter().map(|key| key.map_or(Vec::new(), |key| along_line(page, key, 12.0))).collect();
    page.take(keyed.concat());
    let captions = captions(page, disc, em);

    let nearness = |caption: &Caption, slice: usize, furthest: f32| {
        let (from_middle, from_slice) = offsets(caption, &slices[slice]);
        (from_slice <= furthest).then_some(4.0 * from_slice + from_middle / 4.0 + caption.out.max(0.0) / em / 100.0)
    };
    let in_legend: Vec<_> = keyed.iter().map(|labels| number::split_off(&page.text(labels))).collect();
    let nearest =
        matched(&captions, slices.len(), |caption, at| caption.number.as_ref().and(nearness(caption, at, GUESS_REACH)));
    let first_guess = |at: usize| nearest[at].and_then(|c| captions[c].number.as_ref()).or(in_legend[at].1.as_ref());
    let total =
        total(&(0..slices.len()).filter_map(|at| Some((first_guess(at)?, slices[at].share))).collect::<Vec<_>>());
    let fits = |number: &Number, at: usize| total.is_some_and(|total| is_share(number.value, slices[at].share, total));
    let valued = matched(&captions, slices.len(), |caption, at| {
        caption.number.as_ref().filter(|number| fits(number, at)).and(nearness(caption, at, VALUE_REACH))
    });
    let has_name = |at: usize| !keyed[at].is_empty() || valued[at].is_some_and(|own| captions[own].name.is_some());
    let named = matched(&captions, slices.len(), |caption, at| {
        let is_spare = !valued.iter().flatten().any(|&own| std::ptr::eq(&captions[own], caption));
        let is_opposite = caption.out < 0.0 || offsets(caption, &slices[at]).0 <= 0.08;
        let is_close = caption.out <= 3.0 * em || caption.number.is_some();
        let is_short = caption.labels.len() <= 3 && page.labels[caption.labels[0]].em <= 1.3 * em;
        let may_name = caption.name.is_some() && is_spare && is_opposite && is_close && is_short && !has_name(at);
        nearness(caption, at, NAME_REACH).filter(|_| may_name)
    });

    let largest = slices.iter().max_by(|a, b| a.share.total_cmp(&b.share))?.color;
    let printed = |at: usize| {
        valued[at].and_then(|own| captions[own].number.as_ref()).or(in_legend[at].1.as_ref().filter(|n| fits(n, at)))
    };
    let point = |at: usize| {
        let legend_name = match &in_legend[at] {
            (Some(name), Some(number)) if fits(number, at) => Some(name.clone()),
            _ => keyed[at].first().map(|&label| page.labels[label].text.clone()),
        };
        // A number that is no share of the total is part of the name, unless it is a misread percentage.
        let whole = |caption: &Caption| match &caption.number {
            Some(number) if number.unit.is_empty() && total.is_none() => Some(page.text(&caption.labels)),
            _ => caption.name.clone(),
        };
        let own_name = valued[at].and_then(|own| captions[own].name.clone());
        let total = total.unwrap_or(100.0);
        let estimate = number::rounded(f64::from(slices[at].share) * total, total / 900.0);
        Point {
            label: own_name.or(legend_name).or_else(|| whole(&captions[named[at]?])),
            value: Some(printed(at).map_or(estimate, |number| number.value)),
            estimated: printed(at).is_none(),
            printed: printed(at).and_then(Number::spelling),
            color: Some(slices[at].color).filter(|&color| color != largest),
            ..Point::default()
        }
    };
    // JPEG blends two slices into a sliver between them.
    let is_slice = |(at, point): &(usize, Point)| point.label.is_some() || slices[*at].share > THINNEST_NAMELESS;
    let points: Vec<Point> =
        (0..slices.len()).map(point).enumerate().filter(is_slice).map(|(_, point)| point).collect();
    let count = |test: fn(&Point) -> bool| points.iter().filter(|point| test(point)).count();
    // A logo or a progress ring has slices too, but no numbers that follow them, and no name for each.
    let is_chart = count(|point| !point.estimated) >= 2
        || keyed.iter().filter(|labels| !labels.is_empty()).count() >= 2.max(slices.len() / 2)
        || count(|point| point.label.is_some()) >= 3.max(slices.len() * 3 / 4);
    let unit = match total {
        Some(_) => median((0..slices.len()).filter_map(printed).map(|number| number.unit.as_str())),
        None => Some("%"),
    };
    let unit = unit.filter(|unit| !unit.is_empty()).map(str::to_owned);
    page.take(valued.iter().chain(&named).flatten().flat_map(|&at| captions[at].labels.clone()));
    let series = Series::new(None, largest, points);
    is_chart.then(|| (Chart::new(rect, ChartKind::Pie, unit, vec![series]), em))
}
