//! Tells the ends of connectors that have an arrowhead: solid, hollow or open.

use super::{
    skeleton::{Skeleton, Strand, Tip},
    vector::Vector,
};
use crate::geometry::median;
use crate::structure::plane::{Plane, pixels_of};

/// In ems.
const LENGTH: f32 = 1.0;
/// From the line to a barb's tip, at most, in ems.
const HALF_WIDTH: f32 = 0.55;
/// The ink on each side of the line, at least, in square ems.
const BARB_AREA: f32 = 0.008;

/// Whether all is ink within `radius` pixels of a place.
pub(super) fn holds_disc(ink: &Plane<bool>, place: Vector, radius: f32) -> bool {
    let (middle, reach) = (Vector::of(place.pixel()), radius as i32);
    pixels_of(place.rect().grown(reach, reach))
        .all(|pixel| ink.get(pixel) || (Vector::of(pixel) - middle).length() > radius)
}

/// Half the usual width of a strand's ink, in pixels.
fn half_width(strand: &Strand, ink: &Plane<bool>, em: f32) -> f32 {
    let width = |at: usize| {
        let along = (strand.place(0, at + 3) - strand.place(0, at.saturating_sub(3))).unit();
        let across = Vector { x: -along.y, y: along.x };
        let side = |sign: f32| {
            (1..em as i32)
                .take_while(|&out| ink.get((strand.places[at] + across * (sign * out as f32)).pixel()))
                .count()
        };
        ink.get(strand.places[at].pixel()).then(|| 1 + side(1.0) + side(-1.0))
    };
    let mut widths: Vec<usize> =
        (0..strand.places.len()).step_by(strand.places.len() / 40 + 1).filter_map(width).collect();
    // On a short strand the head itself is much of the length.
    widths.sort_unstable();
    widths.truncate(widths.len() * 2 / 3 + 1);
    median(widths).unwrap_or(1) as f32 / 2.0
}

/// For each tip, whether ink stands out on both sides of its line there, and is nearer to it than to any other line.
pub(super) fn at(skeleton: &Skeleton, ink: &Plane<bool>, tips: &[Tip], em: f32) -> Vec<bool> {
    // Shorter strands may be barbs themselves.
    let mut lines = Plane::<u16>::new(ink.bounds);
    for (index, strand) in skeleton.strands.iter().enumerate().filter(|(_, strand)| strand.length() > LENGTH * em) {
        strand.places.iter().for_each(|place| lines.set(place.pixel(), index as u16 | 0x8000));
    }
    let has_head = |(index, end): Tip, skipped: usize| {
        let strand = &skeleton.strands[index];
        let (base, stretch) = (strand.place(end, skipped), (1.2 * LENGTH * em) as usize);
        let heading = (base - strand.place(end, skipped + stretch)).unit();
        let tip = base + heading * heading.dot(strand.place(end, 0) - base);
        let own: Vec<Vector> =
            tip.line_to(base).chain((skipped..=skipped + stretch).map(|step| strand.place(end, step))).collect();
        let near =
            pixels_of(tip.rect().grown((LENGTH * em) as i32, (LENGTH * em) as i32)).filter(|&pixel| ink.get(pixel));
        let near: Vec<_> = near.collect();
        let is_foreign = |pixel: &&(i32, i32)| ![0, index as u16 | 0x8000].contains(&lines.get(**pixel));
        let others: Vec<Vector> = near.iter().filter(is_foreign).map(|&pixel| Vector::of(pixel)).collect();
        let (clear, mut sides) = (half_width(strand, ink, em) + 0.9 + 0.02 * em, [0.0; 2]);
        for place in near.into_iter().map(Vector::of) {
            let gap = |other: &Vector| (place - *other).length();
            let Some(&nearest) = own.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))) else { continue };
            let (out, along) = (heading.cross(place - nearest), heading.dot(place - tip));
            let is_barb = (clear..=HALF_WIDTH * em).contains(&out.abs()) && (-LENGTH * em..=0.5 * em).contains(&along);
            if is_barb && others.iter().all(|other| gap(other) > gap(&nearest).min(clear + 1.0)) {
                sides[usize::from(out > 0.0)] += 1.0;
            }
        }
        sides.iter().all(|&area| area >= (BARB_AREA * em * em).max(2.0))
    };
    // Thinning may bend the tip into a barb, so the line is also tried as it runs before its head.
    let skipped = |tip: Tip| ((0.6 * LENGTH * em) as usize).min(skeleton.strands[tip.0].places.len() / 2);
    // Solid heads that touch one another hide their barbs.
    let is_solid = |(index, end): Tip| {
        let strand = &skeleton.strands[index];
        let radius = (1.5 * half_width(strand, ink, em) + 1.0).max(0.12 * em).max(2.3);
        (0..((LENGTH * em) as usize).min(strand.places.len() / 2))
            .any(|step| holds_disc(ink, strand.place(end, step), radius))
    };
    tips.iter().map(|&tip| is_solid(tip) || has_head(tip, 0) || has_head(tip, skipped(tip))).collect()
}
