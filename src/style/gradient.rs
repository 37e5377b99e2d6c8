//! Fits CSS's `linear-gradient` to a fill.

use super::{Canvas, blend::mix};
use crate::{
    evidence::{Color, Gradient, Rect},
    geometry::Grid,
    segment::sample::color_at,
};

/// The fill is sampled on a lattice of this many points each way, this many pixels in from its edge.
const LATTICE: (i32, i32) = (16, 1);
/// With fewer samples clear of the contents, nothing is said.
const FEWEST_SAMPLES: usize = 24;
/// The share of the samples that must fit. The others may lie in corners, or in the shadows of the contents.
const LEAST_FITTING: f32 = 0.8;
/// The ends differ by at least this many times the image's noise.
const FAINTEST: u8 = 3;
/// An angle this many degrees from a multiple of 45 is taken to be that.
const SNAP: f32 = 4.0;

/// Where it is, from the middle of the box, and its colour.
type Sample = ((f32, f32), Color);

/// The points of a lattice over `rect` that are clear of `contents`.
pub(super) fn samples(canvas: Canvas, rect: Rect, contents: &Grid) -> Vec<Sample> {
    let (count, inner) = (LATTICE.0, rect.grown(-LATTICE.1, -LATTICE.1));
    let along = move |start: i32, length: i32| (0..count).map(move |step| start + step * (length - 1) / (count - 1));
    let points = along(inner.y, inner.height).flat_map(|y| along(inner.x, inner.width).map(move |x| (x, y)));
    let centred = |at: i32, start: i32, length: i32| (at - start) as f32 + 0.5 - length as f32 / 2.0;
    points
        .filter(|&(x, y)| contents.touching(Rect::new(x, y, 1, 1).grown(1, 1)).next().is_none())
        .map(|(x, y)| {
            ((centred(x, rect.x, rect.width), centred(y, rect.y, rect.height)), color_at(canvas.pixels, x, y))
        })
        .collect()
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}

fn covariance<T>(items: &[T], a: impl Fn(&T) -> f32, b: impl Fn(&T) -> f32) -> f32 {
    let (mean_a, mean_b) = (mean(items.iter().map(&a)), mean(items.iter().map(&b)));
    mean(items.iter().map(|item| (a(item) - mean_a) * (b(item) - mean_b)))
}

/// CSS's angle of the slope of the channel that changes most, by least squares. It points right or down.
fn angle(samples: &[Sample]) -> f32 {
    let (x, y) = (|it: &Sample| it.0.0, |it: &Sample| it.0.1);
    let (xx, xy, yy) = (covariance(samples, x, x), covariance(samples, x, y), covariance(samples, y, y));
    let slopes = [0, 1, 2].map(|channel| {
        let level = |it: &Sample| f32::from(it.1.0[channel]);
        let (xl, yl) = (covariance(samples, x, level), covariance(samples, y, level));
        (xl * yy - yl * xy, yl * xx - xl * xy)
    });
    let (right, down) = slopes.into_iter().max_by(|a, b| a.0.hypot(a.1).total_cmp(&b.0.hypot(b.1))).unwrap_or_default();
    let degrees = right.atan2(-down).to_degrees();
    let snapped = (degrees / 45.0).round() * 45.0;
    let degrees = if (degrees - snapped).abs() <= SNAP { snapped } else { degrees.round() };
    (degrees - 1.0).rem_euclid(180.0) + 1.0
}

/// The colours at `from` and `to` of the straight line through `points`, which are (position, colour).
fn line(points: &[(f32, Color)], from: f32, to: f32) -> [Color; 2] {
    let own: Vec<_> = points.iter().copied().filter(|point| (from..=to).contains(&point.0)).collect();
    let (middle, variance) = (mean(own.iter().map(|it| it.0)), covariance(&own, |it| it.0, |it| it.0));
    [from, to].map(|at| {
        Color([0, 1, 2].map(|channel| {
            let level = |it: &(f32, Color)| f32::from(it.1.0[channel]);
            let slope = covariance(&own, |it| it.0, level) / variance.max(f32::EPSILON);
            (mean(own.iter().map(level)) + slope * (at - middle)).round() as u8
        }))
    })
}

/// Where a point lies along the gradient's line, from 0 to 1.
fn position(angle: f32, rect: Rect, (x, y): (f32, f32)) -> f32 {
    let (sin, cos) = angle.to_radians().sin_cos();
    0.5 + (x * sin - y * cos) / (rect.width as f32 * sin.abs() + rect.height as f32 * cos.abs())
}

/// The gradient with two or three `stops` that is nearest to the samples.
fn nearest(samples: &[Sample], rect: Rect, stops: usize) -> Gradient {
    let angle = angle(samples);
    let points: Vec<_> = samples.iter().map(|&(at, color)| (position(angle, rect, at), color)).collect();
    let stops = if stops == 2 {
        line(&points, 0.0, 1.0).to_vec()
    } else {
        let ([first, before], [after, last]) = (line(&points, 0.0, 0.5), line(&points, 0.5, 1.0));
        vec![first, mix(before, after, 0.5), last]
    };
    Gradient { angle: angle as u16, stops }
}

fn misfit(gradient: &Gradient, rect: Rect, (at, color): Sample) -> u8 {
    let along = position(f32::from(gradient.angle), rect, at) * (gradient.stops.len() - 1) as f32;
    let index = (along as usize).min(gradient.stops.len() - 2);
    mix(gradient.stops[index], gradient.stops[index + 1], along - index as f32).difference(color)
}

/// The gradient that fills `rect`, if one does.
pub(super) fn fit(canvas: Canvas, rect: Rect, contents: &Grid) -> Option<Gradient> {
    let all = samples(canvas, rect, contents);
    let fitting = (all.len() as f32 * LEAST_FITTING) as usize;
    let with_stops = |stops: usize| {
        let (mut ranked, mut gradient) = (all.clone(), nearest(&all, rect, stops));
        // The samples that fit worst drag the first fits off.
        for _ in 0..2 {
            ranked.sort_by_cached_key(|&sample| misfit(&gradient, rect, sample));
            gradient = nearest(&ranked[..fitting], rect, stops);
        }
        let fits = all.iter().filter(|&&sample| misfit(&gradient, rect, sample) <= canvas.noise()).count() >= fitting;
        let shows = gradient.stops.iter().any(|stop| stop.difference(gradient.stops[0]) > FAINTEST * canvas.noise());
        (fits && shows).then_some(gradient)
    };
    let is_flat = |first: &Sample| all.iter().filter(|sample| sample.1 == first.1).count() >= fitting;
    if all.len() < FEWEST_SAMPLES || is_flat(&all[all.len() / 2]) {
        return None;
    }
    with_stops(2).or_else(|| with_stops(3))
}
