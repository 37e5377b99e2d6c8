//! Joins the dashes and dots of broken lines, so that they can be followed like solid ones.

use super::vector::Vector;
use crate::structure::plane::{Patch, Plane, pixels_of};

/// In ems.
const LONGEST_DASH: f32 = 1.3;
/// The greatest standard deviation of a dash across its axis, in ems.
const THICKEST_DASH: f32 = 0.07;
/// In ems.
const LONGEST_GAP: f32 = 0.65;
/// The next dash lies within this many degrees of a dash's axis.
const CONE: f32 = 35.0;

/// A patch's middle, its long axis, and its standard deviations along and across that.
fn moments(patch: &Patch) -> (Vector, Vector, f32, f32) {
    let (places, share) = (patch.pixels.iter().map(|&pixel| Vector::of(pixel)), 1.0 / patch.pixels.len() as f32);
    let middle = places.clone().fold(Vector::default(), |sum, place| sum + place * share);
    let mean = |term: fn(Vector) -> f32| places.clone().map(|place| term(place - middle)).sum::<f32>() * share;
    let (xx, xy, yy) = (mean(|d| d.x * d.x), mean(|d| d.x * d.y), mean(|d| d.y * d.y));
    let (angle, spread) = ((2.0 * xy).atan2(xx - yy) / 2.0, (xx - yy).hypot(2.0 * xy));
    let deviation = |sign: f32| ((xx + yy + sign * spread) / 2.0).max(0.0).sqrt();
    (middle, Vector { x: angle.cos(), y: angle.sin() }, deviation(1.0), deviation(-1.0))
}

/// `ink`, with a thin line from each dash to the ink that is next on either side of it.
pub(super) fn joined(ink: &Plane<bool>, em: f32) -> Plane<bool> {
    let mut joined = ink.clone();
    for patch in ink.patches(|side| side as f32 <= LONGEST_DASH * em) {
        let (middle, axis, along, across) = moments(&patch);
        if across > 0.4 + THICKEST_DASH * em {
            continue;
        }
        let gap = (0.3 * em + 5.0 * along).min(LONGEST_GAP * em).ceil() as i32;
        let is_foreign = |&(x, y): &(i32, i32)| {
            ink.get((x, y)) && patch.pixels.binary_search_by_key(&(y, x), |p| (p.1, p.0)).is_err()
        };
        let others: Vec<Vector> = pixels_of(patch.rect.grown(gap, gap)).filter(is_foreign).map(Vector::of).collect();
        let nearest = |toward: Vector, cone: f32| {
            let ahead = others.iter().copied().filter(|&other| (other - middle).angle_to(toward) <= cone);
            // A place in line with the dash is preferred to a nearer one beside it.
            let cost = |other: &Vector| {
                (*other - middle).length() + if cone < 90.0 { (*other - middle).cross(toward).abs() } else { 0.0 }
            };
            ahead.min_by(|a, b| cost(a).total_cmp(&cost(b)))
        };
        // A dot has no axis of its own: its line runs toward its nearest neighbour.
        let is_dot = along < 2.0 * across + 0.6;
        let Some(axis) = (if is_dot { nearest(axis, 180.0).map(|next| (next - middle).unit()) } else { Some(axis) })
        else {
            continue;
        };
        for next in
            [axis, axis * -1.0].into_iter().filter_map(|toward| nearest(toward, if is_dot { 2.0 * CONE } else { CONE }))
        {
            middle.line_to(next).for_each(|place| joined.set(place.pixel(), true));
        }
    }
    joined
}
