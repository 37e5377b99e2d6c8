//! Cuts a line out of the picture as the recogniser wants it: ink positive, background zero, whatever the theme.
//! `training/degrade.py` imitates this.

use std::ops::Range;

use image::RgbImage;

use super::{
    backdrop::{Stretch, stretches},
    ink_pitch,
    tilt::Tilt,
};
use crate::{
    evidence::{Color, Rect},
    segment::sample::rows,
};

pub(super) const HEIGHT: usize = 20;
/// Pixels of a crop to one frame of the reader.
pub(super) const FRAME: usize = 4;
const SIDE_PADDING: usize = 4;
/// Lines are widened a little, which gives thin letters such as `ll` and `...` a blank step between them.
const STRETCH: f32 = 1.06;
/// Monospaced lines are narrowed to this many pixels a character, but by no more than `LEAST_STRETCH`.
const PITCH: f32 = 9.7;
const LEAST_STRETCH: f32 = 0.72;
/// A stretch with less contrast, of 255, may hold only noise, so it is not brought up to full strength.
const FAINTEST_INK: f32 = 90.0;
/// Ink of the wrong sign counts this much when a crop is brought to full strength.
const NEGATIVE_SHARE: f32 = 0.7;

pub(super) struct Crop {
    /// Rows of `columns` values, as yet unscaled.
    plane: Vec<f32>,
    columns: usize,
    /// How much wider than high it is scaled.
    stretch: f32,
    /// In pixels of the picture: the x of the plane's left, and the side of one of its values.
    left: f32,
    step: f32,
}

/// The distance of `pixel` from `background`, negative where it is darker.
pub(super) fn signed_distance(pixel: [u8; 3], background: Color) -> f32 {
    let [r, g, b] = std::array::from_fn(|i| f32::from(pixel[i]) - f32::from(background.0[i]));
    (0.3 * r.abs() + 0.5 * g.abs() + 0.2 * b.abs()).copysign(0.3 * r + 0.55 * g + 0.15 * b)
}

/// For each output sample, the first input that it draws on and the weights, under a triangle filter.
fn taps(inputs: usize, outputs: usize, mut visit: impl FnMut(usize, usize, &[f32])) {
    let step = inputs as f32 / outputs as f32;
    let (support, mut weights) = (step.max(1.0), Vec::new());
    for output in 0..outputs {
        let center = (output as f32 + 0.5) * step;
        let first = (center - support + 0.5).max(0.0) as usize;
        let last = ((center + support + 0.5) as usize).min(inputs);
        weights.clear();
        weights.extend((first..last).map(|i| (1.0 - (i as f32 + 0.5 - center).abs() / support).max(0.0)));
        let total: f32 = weights.iter().sum::<f32>().max(f32::EPSILON);
        weights.iter_mut().for_each(|weight| *weight /= total);
        visit(output, first, &weights);
    }
}

impl Crop {
    pub fn new(plane: Vec<f32>, columns: usize, stretch: f32, left: f32, step: f32) -> Self {
        Self { plane, columns, stretch, left, step }
    }

    pub fn tilted(pixels: &RgbImage, tilt: &Tilt) -> Self {
        let level = tilt.level(pixels, 2);
        let crop = Self::level(&level, Rect::of_size(level.dimensions()).grown(-2, -2));
        Self { left: crop.left + (tilt.band.x - 2) as f32, ..crop }
    }

    pub fn level(pixels: &RgbImage, ink: Rect) -> Self {
        let source = ink.grown(1, 0).intersection(Rect::of_size(pixels.dimensions()));
        let (columns, height) = (source.width as usize, source.height as usize);
        let stretches = stretches(pixels, source);
        let mut plane = vec![0.0; columns * height];
        for Stretch { columns: span, background } in &stretches {
            let (mut skew, mut strongest) = (0.0, 0.0f32);
            for (y, (out, row)) in plane.chunks_mut(columns).zip(rows(pixels, source)).enumerate() {
                let out = &mut out[span.clone()];
                out.iter_mut()
                    .zip(&row[span.clone()])
                    .for_each(|(out, &pixel)| *out = signed_distance(pixel, *background));
                // The box may reach past the top or bottom of a highlight.
                let at_rim = y.min(height - 1 - y) <= height / 5;
                if at_rim
                    && stretches.len() > 1
                    && 10 * out.iter().filter(|value| value.abs() > 12.0).count() > 9 * out.len()
                {
                    out.fill(0.0);
                }
                skew += out.iter().map(|value| value * value.abs()).sum::<f32>();
                strongest = out.iter().fold(strongest, |strongest, value| strongest.max(value.abs()));
            }
            let gain = (255.0 / strongest.max(FAINTEST_INK)).copysign(skew);
            plane.chunks_mut(columns).flat_map(|row| &mut row[span.clone()]).for_each(|value| *value *= gain);
        }
        let narrowed = |pitch: f32| (PITCH * height as f32 / (pitch * HEIGHT as f32)).clamp(LEAST_STRETCH, STRETCH);
        let stretch = ink_pitch::pitch(&plane, columns).map_or(STRETCH, narrowed);
        Self::new(plane, columns, stretch, source.x as f32, 1.0)
    }

    /// What lies between two x's of the picture, to be scaled `widening` times as wide.
    pub fn part(&self, xs: Range<f32>, widening: f32) -> Self {
        let column = |x: f32| ((x - self.left) / self.step).round() as usize;
        let start = column(xs.start).min(self.columns - 1);
        let end = column(xs.end).clamp(start + 1, self.columns);
        let plane = self.plane.chunks(self.columns).flat_map(|row| &row[start..end]).copied().collect();
        Self::new(plane, end - start, widening * self.stretch, self.left + start as f32 * self.step, self.step)
    }

    fn rows(&self) -> usize {
        self.plane.len() / self.columns
    }

    /// Without padding.
    fn inner_width(&self) -> usize {
        ((self.columns * HEIGHT) as f32 / self.rows() as f32 * self.stretch).round().max(2.0) as usize
    }

    /// A multiple of `FRAME`.
    pub fn width(&self) -> usize {
        (self.inner_width() + 2 * SIDE_PADDING).next_multiple_of(FRAME)
    }

    /// Writes it, with values from -1 to 1, into a strip of `HEIGHT` rows, from `start` on.
    pub fn draw(&self, strip: &mut [f32], start: usize) {
        let (columns, width) = (self.columns, strip.len() / HEIGHT);
        let mut flattened = vec![0.0; HEIGHT * columns];
        taps(self.rows(), HEIGHT, |y, first, weights| {
            for (row, weight) in self.plane[first * columns..].chunks(columns).zip(weights) {
                flattened[y * columns..].iter_mut().zip(row).for_each(|(out, value)| *out += weight * value);
            }
        });
        let (left, inner) = (start + SIDE_PADDING, self.inner_width());
        let mut contrast = 1.0f32;
        taps(columns, inner, |x, first, weights| {
            for y in 0..HEIGHT {
                let value = flattened[y * columns + first..].iter().zip(weights).map(|(v, weight)| v * weight).sum();
                strip[y * width + left + x] = value;
                contrast = contrast.max(value).max(-NEGATIVE_SHARE * value);
            }
        });
        let drawn = strip.chunks_mut(width).flat_map(|row| &mut row[left..left + inner]);
        drawn.for_each(|value| *value = (*value / contrast).max(-1.0));
    }

    /// The x in the picture of an x in the crop.
    pub fn picture_x(&self, x: f32) -> f32 {
        self.left + (x - SIDE_PADDING as f32) * self.step * self.columns as f32 / self.inner_width() as f32
    }

    /// In pixels of the picture.
    pub fn picture_height(&self) -> f32 {
        self.rows() as f32 * self.step
    }
}
