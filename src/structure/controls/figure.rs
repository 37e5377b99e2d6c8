//! Tells a checkbox, radio button or toggle from its pixels.

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    segment::sample::{background_of, color_at, median_color},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Figure {
    EmptyBox,
    TickedBox,
    EmptyRing,
    DottedRing,
    TickedRing,
    /// A box or disc of one colour: a swatch, or an empty control in a dark theme.
    Solid {
        round: bool,
    },
    Toggle {
        on: bool,
    },
}

struct Patch<'a> {
    pixels: &'a RgbImage,
    rect: Rect,
}

impl Patch<'_> {
    /// The colour at (u, v), each from -1 at the left or top edge to 1 at the right or bottom.
    fn at(&self, u: f32, v: f32) -> Color {
        let place = |start: i32, length: i32, t: f32| {
            start + ((t + 1.0) / 2.0 * length as f32).clamp(0.0, length as f32 - 1.0) as i32
        };
        color_at(self.pixels, place(self.rect.x, self.rect.width, u), place(self.rect.y, self.rect.height, v))
    }

    /// Eight colours round (u, 0), at a radius given as a share of half the height.
    fn ring(&self, u: f32, radius: f32) -> [Color; 8] {
        let squeeze = self.rect.height as f32 / self.rect.width as f32;
        std::array::from_fn(|step| {
            let (sin, cos) = (step as f32 * std::f32::consts::FRAC_PI_4 + 0.39).sin_cos();
            self.at(u + radius * cos * squeeze, radius * sin)
        })
    }

    /// For each row, how far the ink stands in from the left and from the right, as shares of the height.
    fn insets(&self, is_ink: impl Fn(Color) -> bool, turn: bool) -> Vec<[f32; 2]> {
        let rect = if turn { self.rect.transposed() } else { self.rect };
        let inked =
            |x: i32, y: i32| is_ink(if turn { color_at(self.pixels, y, x) } else { color_at(self.pixels, x, y) });
        let row = |y: i32| {
            let from_left = (rect.x..rect.right()).take_while(|&x| !inked(x, y)).count();
            let from_right = (rect.x..rect.right()).rev().take_while(|&x| !inked(x, y)).count();
            [from_left, from_right].map(|inset| inset as f32 / rect.height as f32)
        };
        (rect.y + 1..rect.bottom() - 1).map(row).collect()
    }
}

fn spread(colors: &[Color]) -> u8 {
    let usual = median_color(colors.iter().copied());
    colors.iter().map(|color| color.difference(usual)).max().unwrap_or(0)
}

/// The mean distance between measured insets and those of corners with this radius, in heights.
fn misfit(insets: &[[f32; 2]], radius: f32) -> f32 {
    let error = |(row, pair): (usize, &[f32; 2])| {
        let from_end = 0.5 - ((row as f32 + 1.5) / (insets.len() + 2) as f32 - 0.5).abs();
        let expected = radius - (radius.powi(2) - (radius - from_end).max(0.0).powi(2)).sqrt();
        (pair[0] - expected).abs() + (pair[1] - expected).abs()
    };
    insets.iter().enumerate().map(error).sum::<f32>() / (2 * insets.len()) as f32
}

/// Whether marks at these (u, v) fall from the left to a low point and rise to the upper right.
fn is_tick(marks: &[(f32, f32)]) -> bool {
    let mean = |keep: &dyn Fn(&(f32, f32)) -> bool| {
        let (count, u, v) = marks
            .iter()
            .filter(|mark| keep(mark))
            .fold((0.0, 0.0, 0.0), |sum, mark| (sum.0 + 1.0, sum.1 + mark.0, sum.2 + mark.1));
        (u / count, v / count)
    };
    let extreme = |key: fn(&(f32, f32)) -> f32| marks.iter().map(key).fold(f32::MIN, f32::max);
    let (left, right, low) = (-extreme(|m| -m.0), extreme(|m| m.0), extreme(|m| m.1));
    let (start, corner, end) =
        (mean(&|m| m.0 < left + 0.15), mean(&|m| m.1 > low - 0.12), mean(&|m| m.0 > right - 0.15));
    let off = |&(u, v): &(f32, f32)| {
        let tip = if u < corner.0 { start } else { end };
        ((u - corner.0) * (tip.1 - corner.1) - (v - corner.1) * (tip.0 - corner.0)).abs()
            / f32::hypot(tip.0 - corner.0, tip.1 - corner.1)
    };
    let strays = marks.iter().filter(|mark| off(mark) > 0.3).count();
    right - left > 0.6
        && (-0.45..0.08).contains(&corner.0)
        && corner.1 > start.1 + 0.12
        && end.1 < start.1 - 0.12
        && 12 * strays <= marks.len()
}

fn toggle(patch: &Patch) -> Option<Figure> {
    let reach = 1.0 - patch.rect.height as f32 / patch.rect.width as f32;
    let ends = [-reach, reach].map(|u| patch.ring(u, 0.25));
    let [left, right] = ends.map(median_color);
    let contrast = left.difference(right);
    // A knob is grey, white or of its track's hue.
    let is_motley = left.chroma().min(right.chroma()) > 130 && contrast > 110;
    if contrast < 14 || is_motley || ends.iter().any(|ring| spread(ring) > contrast / 2) {
        return None;
    }
    // The knob bulges towards the middle of the track.
    let leftness = |v: f32| -> f32 {
        let share = |color: Color| {
            (f32::from(color.difference(right)) - f32::from(color.difference(left))) / f32::from(contrast)
        };
        (0..=40).map(|step| share(patch.at(reach * (step as f32 / 20.0 - 1.0), v))).sum()
    };
    let bulges = [-0.45, 0.45].map(|v| leftness(0.0) - leftness(v));
    (bulges[0] * bulges[1] > 0.0 && (bulges[0] + bulges[1]).abs() > 1.0)
        .then_some(Figure::Toggle { on: bulges[0] < 0.0 })
}

/// What `rect` shows, and its most colourful part.
pub(super) fn identify(pixels: &RgbImage, rect: Rect) -> Option<(Figure, Color)> {
    let (patch, paper) = (Patch { pixels, rect }, background_of(pixels, rect.grown(3, 3)));
    let depth = 2.0 / rect.height as f32;
    let rim_at = |u: f32, v: f32| {
        [1.0, 1.0 - 1.5 * depth].map(|r| patch.at(u * r, v * r)).into_iter().max_by_key(|color| color.difference(paper))
    };
    let rim =
        median_color([(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)].into_iter().filter_map(|(u, v)| rim_at(u, v)));
    let threshold = (f32::from(rim.difference(paper)) * 0.3).max(4.0) as u8;
    let is_ink = |color: Color| color.difference(paper) > threshold;
    let (rows, slack) = (patch.insets(is_ink, false), 0.018 + 0.3 / rect.height as f32);
    if 10 * rect.width >= 14 * rect.height {
        // A knob may be larger than its track, so only the symmetry from top to bottom is sure.
        let lopsided: f32 =
            rows.iter().zip(rows.iter().rev()).map(|(a, b)| (a[0] - b[0]).abs() + (a[1] - b[1]).abs()).sum();
        let rounded = rows[0][0].min(rows[0][1]) > 0.06;
        let color = [-0.5, 0.5]
            .map(|u| patch.at(u, 0.0))
            .into_iter()
            .max_by_key(|color| (color.chroma(), color.difference(paper)))?;
        return toggle(&patch).filter(|_| rounded && lopsided < 0.25 * rows.len() as f32).map(|figure| (figure, color));
    }
    let columns = patch.insets(is_ink, true);
    let fit = |radius: f32| misfit(&rows, radius).max(misfit(&columns, radius));
    let (as_box, as_ring) = (fit(0.08).min(fit(0.22)), fit(0.5));
    let round = as_ring < as_box;
    if as_box.min(as_ring) > slack {
        return None;
    }

    let steps = || (-7..=7).map(|step| step as f32 * 0.09);
    let points =
        steps().flat_map(|v| steps().map(move |u| (u, v))).filter(|&(u, v): &(f32, f32)| !round || u.hypot(v) < 0.66);
    let inside: Vec<_> = points.map(|(u, v)| ((u, v), patch.at(u, v))).collect();
    let fill = median_color(inside.iter().map(|point| point.1));
    let strongest = inside.iter().map(|point| point.1.difference(fill)).max()?;
    let marks: Vec<_> =
        inside.iter().filter(|point| point.1.difference(fill) > strongest / 2).map(|point| point.0).collect();
    let color = [fill, patch.at(0.0, 0.0), rim].into_iter().max_by_key(|color| color.chroma())?;
    let is_concentric = || {
        let rings = [0.15, 0.45, 0.6, 0.72, 0.85].map(|radius| patch.ring(0.0, radius));
        let center = median_color(rings[0]);
        let differs = |ring: &[Color; 8]| ring.iter().filter(|color| color.difference(center) > 40).count() >= 7;
        let (u, v) = marks.iter().fold((0.0, 0.0), |sum, mark| (sum.0 + mark.0, sum.1 + mark.1));
        spread(&rings[0]) < 45
            && is_ink(center) | is_ink(fill) | is_ink(median_color(rings[3]))
            && rings[1..].iter().any(differs)
            && f32::hypot(u, v) < 0.2 * marks.len() as f32
    };
    let figure = match round {
        _ if strongest >= 45 && is_tick(&marks) => {
            if round {
                Figure::TickedRing
            } else {
                Figure::TickedBox
            }
        }
        true if is_concentric() && is_ink(patch.at(0.0, 0.0)) | is_ink(median_color(patch.ring(0.0, 0.6))) => {
            Figure::DottedRing
        }
        _ if strongest > 22.max(rim.difference(fill) / 3) => return None,
        _ if rim.difference(fill) < 14 => Figure::Solid { round },
        true => Figure::EmptyRing,
        false => Figure::EmptyBox,
    };
    Some((figure, color))
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    /// Draws a figure from a function of (u, v), anti-aliased, and identifies it.
    fn identified(width: i32, height: i32, ink: impl Fn(f32, f32) -> bool) -> Option<Figure> {
        let rect = Rect::new(10, 10, width, height);
        let pixels = RgbImage::from_fn(width as u32 + 20, height as u32 + 20, |x, y| {
            let place = |pixel: u32, sub: u32, length: i32| {
                (pixel as f32 - 10.0 + (sub as f32 + 0.5) / 4.0 - length as f32 / 2.0) * 2.0 / height as f32
            };
            Rgb([255
                - 12 * (0..16).filter(|sub| ink(place(x, sub % 4, width), place(y, sub / 4, height))).count() as u8;
                3])
        });
        identify(&pixels, rect).map(|found| found.0)
    }

    #[test]
    fn figures_hold_from_one_to_three_times_the_size() {
        for side in [14, 28, 42] {
            let frame = |u: f32, v: f32| (0.85..1.0).contains(&u.abs().max(v.abs()));
            let ring = |u: f32, v: f32| (0.85..1.0).contains(&u.hypot(v));
            let tick = |u: f32, v: f32| u.abs() < 0.55 && (v - 0.4 + (u + 0.15).abs()).abs() < 0.17;
            assert_eq!(identified(side, side, frame), Some(Figure::EmptyBox));
            assert_eq!(identified(side, side, |u, v| frame(u, v) || tick(u, v)), Some(Figure::TickedBox));
            assert_eq!(identified(side, side, ring), Some(Figure::EmptyRing));
            assert_eq!(identified(side, side, |u, v| ring(u, v) || u.hypot(v) < 0.55), Some(Figure::DottedRing));
            let track = |u: f32, v: f32| (u.abs() - 1.0).max(0.0).hypot(v) < 1.0;
            assert_eq!(
                identified(2 * side, side, |u, v| track(u, v) && (u - 1.0).hypot(v) > 0.75),
                Some(Figure::Toggle { on: true })
            );
        }
    }

    #[test]
    fn icons_are_not_controls() {
        let frame = |u: f32, v: f32| (0.85..1.0).contains(&u.abs().max(v.abs()));
        assert_eq!(identified(20, 20, |u, v| frame(u, v) || u.abs().min(v.abs()) < 0.1), None);
        assert_eq!(
            identified(20, 20, |u, v| (0.85..1.0).contains(&u.hypot(v)) || u.abs() < 0.1 && v.abs() < 0.55),
            None
        );
        assert_eq!(identified(20, 20, |u, v| v < 1.0 && u.abs() < (v + 1.0) / 2.0), None);
    }
}
