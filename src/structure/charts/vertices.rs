//! Chooses the points at which a line is given.

use super::{categories::Category, ruler::Ruler, traces::Trace};

/// Points a unit apart are given only where that is at least this many ems.
const LEAST_PITCH: f32 = 0.55;
const MOST_STATIONS: usize = 80;
/// A line with more corners than this is dense, and is simplified.
const MOST_CORNERS: usize = 24;
/// For each of one or two dense lines; more lines share twice as many.
const MOST_POINTS: usize = 44;
/// A dense line is redrawn to within this share of the plot's height.
const REDRAWN_WITHIN: f32 = 0.02;
/// The width of a marker, at most, in ems.
const MARKER: f32 = 0.9;
/// How far, in pixels, a traced line strays from a straight one.
const JITTER: f32 = 1.6;

/// A place at which a line is read.
#[derive(Clone, Debug)]
pub(super) struct Station {
    pub label: Option<String>,
    pub x: f32,
    /// Its y, where it is one of the line's own points.
    pub y: Option<f32>,
}

fn distance_to_chord(point: (f32, f32), a: (f32, f32), b: (f32, f32)) -> f32 {
    let (chord, offset) = ((b.0 - a.0, b.1 - a.1), (point.0 - a.0, point.1 - a.1));
    let share =
        ((offset.0 * chord.0 + offset.1 * chord.1) / (chord.0.powi(2) + chord.1.powi(2)).max(1e-6)).clamp(0.0, 1.0);
    (offset.0 - share * chord.0).hypot(offset.1 - share * chord.1)
}

/// The indices of at most `most` points that redraw a line to within `tolerance`, with its ends and extremes.
///
/// Ramer, Douglas and Peucker's method, taking the worst point of the whole line at each step.
fn simplified(points: &[(f32, f32)], tolerance: f32, most: usize) -> Vec<usize> {
    let mut kept = vec![0, points.len() - 1];
    let refine = |kept: &mut Vec<usize>| {
        while kept.len() < most {
            let errors = kept.windows(2).flat_map(|ends| {
                (ends[0] + 1..ends[1]).map(|at| (distance_to_chord(points[at], points[ends[0]], points[ends[1]]), at))
            });
            let Some((_, worst)) = errors.filter(|&(error, _)| error > tolerance).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            kept.insert(kept.partition_point(|&at| at < worst), worst);
        }
    };
    refine(&mut kept);
    for sign in [1.0, -1.0] {
        let height = |&at: &usize| sign * points[at].1;
        let extreme = (0..points.len()).max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0);
        if kept.iter().all(|at| height(at) < height(&extreme) - JITTER) {
            kept.insert(kept.partition_point(|&at| at < extreme), extreme);
        }
    }
    // A new point moves the chords beside it.
    refine(&mut kept);
    kept.dedup();
    kept
}

/// A line's own corners or, when it is dense, enough points to redraw it. Its plot has this many `lines`, and
/// this `height` in pixels.
pub(super) fn corners(trace: &Trace, ruler: Option<&Ruler>, lines: usize, height: f32, em: f32) -> Vec<Station> {
    let mut kept = simplified(&trace.points, JITTER + 0.04 * em, MOST_CORNERS + 1);
    let is_dense = kept.len() > MOST_CORNERS;
    if is_dense {
        kept = simplified(
            &trace.points,
            (REDRAWN_WITHIN * height).max(JITTER),
            (2 * MOST_POINTS / lines).clamp(MOST_POINTS / 3, MOST_POINTS),
        );
    }
    // A marker has a corner on each side of its middle.
    let is_one = |&a: &usize, &b: &usize| {
        let (a, b) = (trace.points[a], trace.points[b]);
        !is_dense && (a.0 - b.0).hypot(a.1 - b.1) <= MARKER * em
    };
    // A line's round ends reach a little past its first and last points.
    let (first, last) = (trace.span().start + 1.0, trace.span().end - 1.0);
    let station = |corners: &[usize]| {
        let x = trace.points[corners[0]].0.midpoint(trace.points[corners[corners.len() - 1]].0).max(first).min(last);
        let y = if corners.len() == 1 { Some(trace.points[corners[0]].1) } else { None };
        Station { label: ruler.map(|ruler| ruler.label_at(x)), x, y }
    };
    kept.chunk_by(is_one).map(station).collect()
}

/// How far nine tenths of a line, and all of it, lie from the straight lines between its stations, in pixels.
fn errors(trace: &Trace, stations: &[Station], em: f32) -> (f32, f32) {
    let places: Vec<(f32, f32)> =
        stations.iter().filter_map(|station| Some((station.x, trace.at(station.x, 1.5 * em)?))).collect();
    if places.len() < 2 {
        return (f32::MAX, f32::MAX);
    }
    let error = |&point: &(f32, f32)| {
        let next = places.partition_point(|place| place.0 < point.0).clamp(1, places.len() - 1);
        distance_to_chord(point, places[next - 1], places[next])
    };
    let mut errors: Vec<f32> = trace.points.iter().map(error).collect();
    errors.sort_by(f32::total_cmp);
    (errors[errors.len() * 9 / 10], errors[errors.len() - 1])
}

/// Stations every `stride` units along the ruler, with the printed labels where there are any.
fn every(stride: i64, ruler: &Ruler, categories: &[Category], span: (f32, f32)) -> Vec<Station> {
    let (first, stride) = (ruler.ticks[0].1, stride as f64);
    let index = |x: f32| ((ruler.scale.value(x) - first) / stride).round() as i64;
    let station = |index: i64| {
        let value = first + index as f64 * stride;
        let tick = ruler.ticks.iter().find(|tick| tick.1 == value);
        let printed = tick.and_then(|tick| categories.iter().find(|category| category.place == tick.0));
        let label = printed.map_or_else(|| ruler.label(value), |category| category.text.clone());
        Station { label: Some(label), x: ruler.scale.place(value), y: None }
    };
    (index(span.0)..=index(span.1)).take(MOST_STATIONS + 1).map(station).collect()
}

/// The evenly spaced stations, such as years or hours, that the lines' vertices lie on. `None` when there are none.
pub(super) fn regular(
    traces: &[Trace],
    ruler: &Ruler,
    categories: &[Category],
    height: f32,
    em: f32,
) -> Option<Vec<Station>> {
    let step = ruler.whole_step()?;
    let span = traces
        .iter()
        .map(Trace::span)
        .fold((f32::MAX, f32::MIN), |all, own| (all.0.min(own.start), all.1.max(own.end)));
    let is_clock = ruler.calendar.as_ref().is_some_and(|calendar| calendar.is_clock());
    let strides = if is_clock { vec![60, 30, 15, 10, 5, 1] } else { vec![1] };
    // Ticks that are several units apart may still be all the points that there are.
    let sparse = (step >= 4).then_some((step, JITTER));
    let loose = strides
        .into_iter()
        .filter(|stride| step % stride == 0)
        .map(|stride| (stride, JITTER + REDRAWN_WITHIN * height));
    sparse.into_iter().chain(loose).find_map(|(stride, tolerance)| {
        let stations = every(stride, ruler, categories, span);
        let redraws = |trace: &&Trace| {
            let (most, all) = errors(trace, &stations, em);
            most <= tolerance && all <= (5.0 * tolerance).max(em)
        };
        let is_spaced = stride as f32 * ruler.pitch() >= LEAST_PITCH * em && stations.len() <= MOST_STATIONS;
        let needed = if tolerance > JITTER { traces.len().div_ceil(2) } else { traces.len() };
        (is_spaced && traces.iter().filter(redraws).count() >= needed).then_some(stations)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_simplified_line_stays_near_every_point(ys in prop::collection::vec(0f32..200.0, 2..40), tolerance in 1f32..30.0) {
            let points: Vec<(f32, f32)> = ys.iter().zip(0..).map(|(&y, x)| (7.0 * x as f32, y)).collect();
            let kept = simplified(&points, tolerance, usize::MAX);
            prop_assert_eq!((kept[0], kept[kept.len() - 1]), (0, points.len() - 1));
            for ends in kept.windows(2) {
                let error = |at: usize| distance_to_chord(points[at], points[ends[0]], points[ends[1]]);
                prop_assert!((ends[0]..ends[1]).all(|at| error(at) <= tolerance));
            }
        }
    }
}
