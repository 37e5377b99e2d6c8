//! The radius of each corner: the one that best predicts the pixels along the corner's diagonal.

use super::{Canvas, blend::mix, frame::Frame};
use crate::{evidence::Color, geometry::median, segment::sample::color_at};

/// An arc crosses the diagonal this share of its radius in from the corner: 1 - 1/√2.
const ARC_DEPTH: f32 = 0.293;
/// No larger radius is tried, in ems, but for that of a pill or disc.
const LARGEST: f32 = 4.0;
/// Corners whose radii differ by no more than this many pixels, or this share, are taken to be alike.
const ALIKE: (f32, f32) = (2.0, 0.15);
/// A corner shows only if some radius fits worse than the best by this much, in levels summed over the pixels.
const LEAST_EVIDENCE: u32 = 4;

/// One corner, seen as if it were the top left.
struct Corner<'a> {
    canvas: Canvas<'a>,
    /// Where the two sides would meet, as (x, y).
    apex: (f32, f32),
    /// The signs of x and y going into the box.
    inward: (f32, f32),
    fill: Color,
    /// Its width and colour.
    border: (f32, Color),
}

impl Corner<'_> {
    /// The colour of the pixel that is so many pixels in, and how far in its middle really is.
    fn pixel(&self, across: i32, down: i32) -> (Color, f32, f32) {
        let place = |apex: f32, sign: f32, steps: i32| {
            let pixel = (apex + sign * (steps as f32 + 0.5)).floor();
            (pixel as i32, (pixel + 0.5 - apex) * sign)
        };
        let ((x, u), (y, v)) = (place(self.apex.0, self.inward.0, across), place(self.apex.1, self.inward.1, down));
        (color_at(self.canvas.pixels, x, y), u, v)
    }

    fn misfit(&self, pixels: &[(Color, f32, f32)], radius: f32) -> u32 {
        // A shadow makes the outside darkest next to the arc.
        let depth = (ARC_DEPTH * radius - 1.3).floor() as i32;
        let (outside, (width, border)) = (self.pixel(depth, depth).0, self.border);
        let error = |&(color, u, v): &(Color, f32, f32)| {
            let (du, dv) = (radius - u, radius - v);
            let inside = if du > 0.0 && dv > 0.0 { radius - (du * du + dv * dv).sqrt() } else { u.min(v) };
            let cover = |depth: f32| (inside - depth + 0.5).clamp(0.0, 1.0);
            let expected = match (cover(0.0), cover(width)) {
                (_, 1.0) => self.fill,
                (0.0, _) => outside,
                (outer, inner) => mix(outside, mix(border, self.fill, inner / outer), outer),
            };
            // A level's difference along the whole diagonal must not outweigh the corner itself.
            u32::from(expected.difference(color).saturating_sub(1))
        };
        pixels.iter().map(error).sum()
    }

    fn radius(&self, radii: &[f32]) -> Option<f32> {
        let depth = (ARC_DEPTH * radii.last()? + self.border.0) as i32 + 2;
        let diagonal = (0..depth).flat_map(|step| [(step, step), (step + 1, step), (step, step + 1)]);
        let pixels: Vec<_> = diagonal.map(|(across, down)| self.pixel(across, down)).collect();
        let misfits: Vec<(u32, f32)> = radii.iter().map(|&radius| (self.misfit(&pixels, radius), radius)).collect();
        let (best, worst) = (misfits.iter().min_by_key(|it| it.0)?, misfits.iter().map(|it| it.0).max()?);
        (worst - best.0 >= LEAST_EVIDENCE).then_some(best.1)
    }
}

/// Clockwise from the top left, in pixels; `None` when all are square.
pub(super) fn radii(canvas: Canvas, frame: &Frame) -> Option<[f32; 4]> {
    let half = frame.rect.width.min(frame.rect.height) as f32 / 2.0;
    let largest = (LARGEST * canvas.em).min(half).ceil() as i32;
    // A pill is far lower than this; only a disc may be larger.
    let is_round = frame.rect.width.abs_diff(frame.rect.height) <= 1 || half <= largest as f32;
    let tried: Vec<f32> = (0..largest).map(|radius| radius as f32).chain(is_round.then_some(half)).collect();
    let [top, right, bottom, left] = [0, 1, 2, 3];
    let found = [(top, left), (top, right), (bottom, right), (bottom, left)].map(|(level, upright)| {
        let Some((fill, _)) = frame.inside[level].zip(frame.inside[upright]) else { return Some(0.0) };
        let apex = (frame.edges[upright], frame.edges[level]);
        let inward = (if upright == left { 1.0 } else { -1.0 }, if level == top { 1.0 } else { -1.0 });
        // A gradient's colour is that of the side which it does not run along.
        let other = frame.inside[upright]?;
        let fill = if frame.inside[top] == frame.inside[bottom] { other } else { fill };
        let fill = if fill.difference(frame.fill) <= canvas.noise() { frame.fill } else { fill };
        let border = frame.border.filter(|border| border.sides[level] && border.sides[upright]);
        let border = border.map_or((0.0, fill), |border| (border.width, border.color));
        Corner { canvas, apex, inward, fill, border }.radius(&tried)
    });
    let alike = |radius: f32| {
        let near = move |other: &f32| (other - radius).abs() <= ALIKE.0.max(ALIKE.1 * radius);
        found.into_iter().flatten().filter(near).collect::<Vec<f32>>()
    };
    let usual = median(found.into_iter().flatten())?;
    // One corner in four that is unlike the rest more likely has something drawn over it.
    let settled = |own: Option<f32>| {
        let peers = Some(alike(own.unwrap_or(usual))).filter(|peers| peers.len() > 1 || alike(usual).len() < 3);
        let peers = peers.unwrap_or_else(|| alike(usual));
        peers.iter().sum::<f32>() / peers.len() as f32
    };
    Some(found.map(settled)).filter(|radii| radii.iter().any(|&radius| radius >= 1.0))
}
