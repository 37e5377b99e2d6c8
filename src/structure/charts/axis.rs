//! Value axes: rows and columns of numbers whose places follow their values.

use std::cmp::Reverse;

use super::{
    number::{self, rounded},
    page::Page,
};
use crate::{
    evidence::{Color, Orientation, Rect},
    geometry::{Sets, median},
    structure::tables::aligned,
};

/// Neighbouring ticks are at most this many ems apart.
const WIDEST_STEP: f32 = 30.0;
/// A mark can be placed to within about this many pixels.
const RESOLUTION: f32 = 2.0;

/// Turns a place along an axis, in pixels, into a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    slope: f64,
    intercept: f64,
    logarithmic: bool,
}

impl Scale {
    /// The least-squares line through pairs of place and value.
    pub fn fit(pairs: &[(f32, f64)], logarithmic: bool) -> Option<Self> {
        let points =
            || pairs.iter().map(|&(at, value)| (f64::from(at), if logarithmic { value.log10() } else { value }));
        let count = pairs.len() as f64;
        let (x, y) = points().fold((0.0, 0.0), |sum, point| (sum.0 + point.0 / count, sum.1 + point.1 / count));
        let slope =
            points().map(|p| (p.0 - x) * (p.1 - y)).sum::<f64>() / points().map(|p| (p.0 - x).powi(2)).sum::<f64>();
        slope.is_normal().then_some(Self { slope, intercept: y - slope * x, logarithmic })
    }

    pub fn value(self, place: f32) -> f64 {
        let linear = self.intercept + self.slope * f64::from(place);
        if self.logarithmic { 10f64.powf(linear) } else { linear }
    }

    /// Not finite for a value that a logarithmic axis lacks.
    pub fn place(self, value: f64) -> f32 {
        ((if self.logarithmic { value.log10() } else { value } - self.intercept) / self.slope) as f32
    }

    /// The value between two places, or at `to` alone, with no more digits than a pixel can tell.
    pub fn estimate(self, from: Option<f32>, to: f32) -> f64 {
        let resolution = self.value(to + RESOLUTION) - self.value(to);
        let value = self.value(to) - from.map_or(0.0, |from| self.value(from));
        // A mark that can be seen is not nothing.
        rounded(value, if value.abs() < resolution.abs() { resolution / 4.0 } else { resolution })
    }

    pub fn is_logarithmic(self) -> bool {
        self.logarithmic
    }

    pub fn shifted(self, pixels: f32) -> Self {
        Self { intercept: self.intercept - self.slope * f64::from(pixels), ..self }
    }

    /// Whether values grow upward, or to the right.
    pub fn grows(self, orientation: Orientation) -> bool {
        (self.slope > 0.0) == (orientation == Orientation::Horizontal)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub orientation: Orientation,
    pub scale: Scale,
    /// Its labels, with any that were misread.
    pub ticks: Vec<usize>,
    /// Around the labels.
    pub rect: Rect,
    /// The places of the least and the greatest tick.
    pub low: f32,
    pub high: f32,
    /// Pixels from one tick to the next.
    pub step: f32,
    pub em: f32,
    pub unit: Option<String>,
    pub background: Color,
}

/// Turns a box so that values run down it and categories across; the same call turns it back.
pub(super) fn values_down(rect: Rect, orientation: Orientation) -> Rect {
    if orientation == Orientation::Vertical { rect } else { rect.transposed() }
}

/// The middle of a box from top to bottom, in fractions of a pixel.
pub(super) fn middle(rect: Rect) -> f32 {
    rect.y as f32 + rect.height as f32 / 2.0
}

/// The unit that most of these labels' numbers have.
pub(super) fn usual_unit(page: &Page, labels: &[usize]) -> Option<String> {
    let units = labels.iter().filter_map(|&index| Some(page.labels[index].number.as_ref()?.unit.as_str()));
    median(units).filter(|unit| !unit.is_empty()).map(str::to_owned)
}

/// Sets of numbers that stand in line, each in order of place.
fn chains(page: &Page, orientation: Orientation) -> Vec<Vec<usize>> {
    let mut sets = Sets::new(page.labels.len());
    for (index, label) in page.labels.iter().enumerate().filter(|(_, label)| label.number.is_some()) {
        let own = values_down(label.rect, orientation);
        let ahead = |ems: f32| Rect { y: own.bottom(), height: (ems * label.em) as i32, ..own };
        let next = |ems: f32| {
            let numbers =
                page.free_in(values_down(ahead(ems), orientation)).filter(|(_, other)| other.number.is_some());
            let numbers = numbers.map(|(index, other)| (index, values_down(other.rect, orientation)));
            numbers.filter(|&(_, rect)| rect.y >= own.bottom() && aligned(own, rect, label.em)).min_by_key(|n| n.1.y)
        };
        if let Some((next, _)) = next(4.0).or_else(|| next(WIDEST_STEP)) {
            sets.join(index, next);
        }
    }
    let mut chains = sets.gather(0..page.labels.len());
    chains.retain(|chain| chain.len() >= 3 || chain.len() == 2 && page.labels[chain[0]].is_power);
    chains.iter_mut().for_each(|chain| chain.sort_by_key(|&index| values_down(page.labels[index].rect, orientation).y));
    chains
}

/// The ticks that agree with ticks `a` and `b`: evenly spaced, at round values, with few misread between them.
fn agreeing(ticks: &[(f32, f64)], [a, b]: [usize; 2], scale: Scale, tolerance: f32) -> Vec<usize> {
    let step = (ticks[a].1 - ticks[b].1).abs();
    let agrees = |at: usize| {
        let (place, value) = ticks[at];
        let steps = if scale.logarithmic { value / 10f64.powf(value.log10().floor()) } else { 2.0 * value / step };
        (steps - steps.round()).abs() < 0.01 && (scale.place(value) - place).abs() <= tolerance
    };
    let walk = |onward: &mut dyn Iterator<Item = usize>| {
        let mut misses = 0;
        let near = onward.map(|at| (at, agrees(at))).take_while(|&(_, agrees)| {
            misses = if agrees { 0 } else { misses + 1 };
            misses < 4
        });
        near.filter_map(|(at, agrees)| agrees.then_some(at)).collect::<Vec<_>>()
    };
    let mut found = walk(&mut (0..a).rev());
    found.reverse();
    found.extend(walk(&mut (a..ticks.len())));
    found
}

fn axes_along(page: &Page, chain: &[usize], orientation: Orientation) -> Vec<Axis> {
    let labels = || chain.iter().map(|&index| &page.labels[index]);
    let (values, unit) = number::in_one_unit(&labels().filter_map(|label| label.number.as_ref()).collect::<Vec<_>>());
    let ticks: Vec<(f32, f64)> =
        labels().map(|label| middle(values_down(label.rect, orientation))).zip(values).collect();
    // Powers of ten can be nothing but an axis, so two are enough.
    let is_of_powers = labels().all(|label| label.is_power);
    let em = median(labels().map(|label| label.em)).unwrap_or(page.scene.em);
    let tolerance = 1.0 + em * if orientation == Orientation::Vertical { 0.2 } else { 0.4 };
    let mut fits: Vec<(Vec<usize>, bool)> = Vec::new();
    for (a, b) in (0..ticks.len()).flat_map(|a| (a + 1..ticks.len().min(a + 3)).map(move |b| (a, b))) {
        let is_known = |(fit, _): &(Vec<usize>, bool)| [a, b].iter().all(|at| fit.binary_search(at).is_ok());
        if fits.iter().rev().take(4).any(is_known) {
            continue;
        }
        for logarithmic in [false, true].into_iter().filter(|&logarithmic| logarithmic || !is_of_powers) {
            let scale = Scale::fit(&[ticks[a], ticks[b]], logarithmic).filter(|scale| scale.grows(orientation));
            let fit = scale.map(|scale| agreeing(&ticks, [a, b], scale, tolerance));
            fits.extend(fit.filter(|fit| fit.len() >= if is_of_powers { 2 } else { 3 }).map(|fit| (fit, logarithmic)));
        }
    }
    fits.sort_by_key(|(fit, _)| Reverse(fit.len()));
    let mut used = vec![false; chain.len()];
    let axis = |(fit, logarithmic): (Vec<usize>, bool)| {
        let (first, last) = (fit[0], fit[fit.len() - 1]);
        if used[first..=last].contains(&true) || 2 * fit.len() <= last - first {
            return None;
        }
        used[first..=last].fill(true);
        let pairs: Vec<(f32, f64)> = fit.iter().map(|&at| ticks[at]).collect();
        let scale = Scale::fit(&pairs, logarithmic)?;
        // Numbers that stand side by side are no ticks of an upright axis.
        let step = Some(pairs.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(f32::MAX, f32::min))
            .filter(|&step| step >= 0.5 * em)?;
        let [low, high] = if orientation == Orientation::Vertical { [last, first] } else { [first, last] };
        Some(Axis {
            orientation,
            scale,
            ticks: chain[first..=last].to_vec(),
            rect: page.rect(&chain[first..=last]),
            low: scale.place(ticks[low].1),
            high: scale.place(ticks[high].1),
            step,
            em,
            unit: if last - first + 1 == chain.len() { unit.clone() } else { usual_unit(page, &chain[first..=last]) },
            background: page.labels[chain[fit[fit.len() / 2]]].background,
        })
    };
    fits.into_iter().filter_map(axis).map(|axis| with_factor(page, axis)).collect()
}

/// Applies a factor such as "1e6" that is printed once, at the axis's end.
fn with_factor(page: &Page, mut axis: Axis) -> Axis {
    let end = Rect { y: axis.high as i32, height: 1, ..values_down(axis.rect, axis.orientation) };
    let near = end.grown((3.0 * axis.em) as i32, (axis.step + 2.0 * axis.em) as i32);
    let exponent = |text: &str| text.strip_prefix(['1', 'l'])?.strip_prefix('e')?.replace('−', "-").parse::<i8>().ok();
    let printed = page.free_in(values_down(near, axis.orientation)).find_map(|(at, l)| Some((at, exponent(&l.text)?)));
    if let Some((index, exponent)) = printed.filter(|(index, _)| !axis.ticks.contains(index) && !axis.scale.logarithmic)
    {
        let factor = 10f64.powi(exponent.into());
        axis.scale = Scale { slope: axis.scale.slope * factor, intercept: axis.scale.intercept * factor, ..axis.scale };
        axis.ticks.push(index);
    }
    axis
}

/// Every run of numbers that could be a value axis, upright ones first.
pub(super) fn find(page: &Page) -> Vec<Axis> {
    let along = |orientation| {
        chains(page, orientation).into_iter().flat_map(move |chain| axes_along(page, &chain, orientation))
    };
    along(Orientation::Vertical).chain(along(Orientation::Horizontal)).collect()
}
