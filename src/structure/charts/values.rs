//! Gives each mark its printed value, or an estimate, or with neither its rank.

use super::{
    axis::{Scale, usual_unit},
    page::Page,
};
use crate::evidence::{Color, Orientation, Point, Series};

/// A bar, a segment of one, or a point of a line.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub series: usize,
    pub label: Option<String>,
    /// Where it starts, if it stands on another.
    pub from: Option<f32>,
    /// Its place along the value axis.
    pub to: f32,
    /// The label that gives its value.
    pub printed: Option<usize>,
}

impl Mark {
    fn printed_value(&self, page: &Page) -> Option<f64> {
        Some(page.labels[self.printed?].number.as_ref()?.value)
    }

    /// Where it would end if it stood on the baseline.
    fn grounded(&self, baseline: f32) -> f32 {
        self.from.map_or(self.to, |from| baseline + self.to - from)
    }
}

/// Whether a printed value lies where it is drawn, allowing for its rounding. If not, it was misread.
pub(super) fn agrees(scale: Scale, value: f64, place: f32, em: f32) -> bool {
    let drawn = scale.value(place);
    (scale.place(value) - place).abs() <= 2.0 + 0.2 * em || (drawn - value).abs() <= (0.04 * value.abs()).min(0.5)
}

/// The scale that most printed values agree on. Those that do not are dropped from their marks.
pub(super) fn scale_from_printed(
    page: &Page,
    marks: &mut [Mark],
    orientation: Orientation,
    baseline: Option<f32>,
    em: f32,
) -> Option<Scale> {
    let pair = |mark: &Mark| Some((mark.grounded(baseline.unwrap_or(0.0)), mark.printed_value(page)?));
    let pairs: Vec<(f32, f64)> = marks.iter().filter_map(pair).collect();
    let agreeing = |scale: Scale| pairs.iter().copied().filter(move |&(place, value)| agrees(scale, value, place, em));
    let some = &pairs[..pairs.len().min(12)];
    let from_zero = some.iter().filter_map(|&pair| Some(([(baseline?, 0.0), pair], 2)));
    let free = some.iter().enumerate().flat_map(|(at, &a)| some[..at].iter().map(move |&b| ([a, b], 3)));
    let fits = free.chain(from_zero).filter_map(|(two, least)| {
        let scale = Scale::fit(&two, false).filter(|scale| scale.grows(orientation))?;
        let count = agreeing(scale).count();
        (count >= least && 5 * count >= 3 * pairs.len()).then_some((count, scale))
    });
    let scale = fits.max_by_key(|&(count, _)| count).map(|(_, scale)| scale);
    for mark in marks {
        let fits = scale.zip(pair(mark)).is_some_and(|(scale, (place, value))| agrees(scale, value, place, em));
        mark.printed = mark.printed.filter(|_| fits);
    }
    scale
}

pub(super) fn unit(page: &Page, marks: &[Mark]) -> Option<String> {
    usual_unit(page, &marks.iter().filter_map(|mark| mark.printed).collect::<Vec<_>>())
}

/// How a run of sizes, in pixels, moves.
fn trend(sizes: &[f32]) -> String {
    let range = sizes.iter().fold(f32::MIN, |a, &b| a.max(b)) - sizes.iter().fold(f32::MAX, |a, &b| a.min(b));
    let noise = (0.03 * range).max(1.5);
    let mut rises: Vec<bool> = sizes.windows(2).filter(|p| (p[1] - p[0]).abs() > noise).map(|p| p[1] > p[0]).collect();
    rises.dedup();
    let overall = sizes.last().zip(sizes.first()).map_or(0.0, |(last, first)| last - first);
    let words = match (&rises[..], overall.abs() > noise, overall > 0.0) {
        ([], false, _) => "level",
        ([] | [_], _, true) => "rises",
        ([] | [_], _, false) => "falls",
        ([true, false], ..) => "rises, then falls",
        ([false, true], ..) => "falls, then rises",
        (_, false, _) => "goes up and down, and ends where it began",
        (_, _, true) => "goes up and down, and ends higher",
        (_, _, false) => "goes up and down, and ends lower",
    };
    words.into()
}

/// How marks turn into points.
pub(super) struct Reader<'a> {
    pub page: &'a Page<'a>,
    pub scale: Option<Scale>,
    pub baseline: f32,
    pub orientation: Orientation,
}

impl Reader<'_> {
    pub fn series(&self, marks: &[&Mark], name: Option<String>, color: Color) -> Series {
        let sign = if self.orientation == Orientation::Vertical { -1.0 } else { 1.0 };
        let sizes: Vec<f32> = marks.iter().map(|mark| sign * mark.grounded(self.baseline)).collect();
        let point = |(mark, size): (&&Mark, &f32)| {
            let printed = mark.printed_value(self.page);
            let value = printed.or(self.scale.map(|scale| scale.estimate(mark.from, mark.to)));
            Point {
                label: mark.label.clone(),
                value,
                estimated: value.is_some() && printed.is_none(),
                rank: value.is_none().then(|| 1 + sizes.iter().filter(|&&other| other > size + 1.0).count()),
                printed: mark.printed.and_then(|index| self.page.labels[index].number.as_ref()?.spelling()),
                ..Point::default()
            }
        };
        let points = marks.iter().zip(&sizes).map(point).collect();
        let trend = (self.scale.is_none() && sizes.len() > 1).then(|| trend(&sizes));
        Series { trend, ..Series::new(name, color, points) }
    }

    /// One series for each colour, in the order in which they first appear.
    pub fn by_color(&self, marks: &[Mark], palette: &[Color], names: &[Option<String>]) -> Vec<Series> {
        let mut order: Vec<usize> = (0..palette.len()).filter(|&at| marks.iter().any(|m| m.series == at)).collect();
        order.sort_by_key(|&at| marks.iter().position(|mark| mark.series == at));
        let own = |at: usize| marks.iter().filter(|mark| mark.series == at).collect::<Vec<_>>();
        order.into_iter().map(|at| self.series(&own(at), names[at].clone(), palette[at])).collect()
    }

    /// One series whose points keep their own colours, and take the legend's names where they have no other.
    pub fn as_one(&self, marks: &[Mark], palette: &[Color], names: &[Option<String>]) -> Series {
        let count = |at: usize| marks.iter().filter(|mark| mark.series == at).count();
        let usual = (0..palette.len()).rev().max_by_key(|&at| count(at)).unwrap_or(0);
        let name = names[usual].clone().filter(|_| count(usual) > 1);
        let mut series = self.series(&marks.iter().collect::<Vec<_>>(), name, palette[usual]);
        for (point, mark) in series.points.iter_mut().zip(marks) {
            point.color = (mark.series != usual).then_some(palette[mark.series]);
            point.label = point.label.take().or(names[mark.series].clone().filter(|_| count(mark.series) == 1));
        }
        series
    }
}
