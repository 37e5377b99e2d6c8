//! Cuts a line out of the picture as the recogniser wants it: ink positive, background zero, whatever the theme.
//! `training/degrade.py` imitates this.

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
/// Pixels of a crop to one frame of the network.
pub(super) const FRAME: usize = 4;
const SIDE_PADDING: usize = 4;
/// Lines are widened a little, which gives thin letters such as `ll` and `...` a blank step between them.
const STRETCH: f32 = 1.06;
/// Monospaced lines are narrowed to this many pixels a character, but by no more than `LEAST_STRETCH`.
const PITCH: f32 = 9.7;
const LEAST_STRETCH: f32 = 0.72;
/// A stretch with less contrast, of 255, may hold only noise, so it is not brought up to full strength.
const FAINTEST_INK: f32 = 90.0;

pub(super) struct Crop {
    /// `HEIGHT` rows of `width` values from -1 to 1.
    pub values: Vec<f32>,
    /// A multiple of `FRAME`.
    pub width: usize,
    source: Rect,
    /// Pixels of the picture to one of the crop.
    pixel_size: f32,
}

/// The distance of `pixel` from `background`, negative where it is darker.
fn signed_distance(pixel: [u8; 3], background: Color) -> f32 {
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
    pub fn tilted(pixels: &RgbImage, tilt: &Tilt) -> Self {
        let level = tilt.level(pixels, 2);
        let crop = Self::level(&level, Rect::of_size(level.dimensions()).grown(-2, -2));
        Self { source: Rect { x: crop.source.x + tilt.band.x - 2, ..crop.source }, ..crop }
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
        Self::scaled(&plane, source)
    }

    fn scaled(plane: &[f32], source: Rect) -> Self {
        let (columns, height) = (source.width as usize, source.height as usize);
        let mut flattened = vec![0.0; HEIGHT * columns];
        taps(height, HEIGHT, |y, first, weights| {
            for (row, weight) in plane[first * columns..].chunks(columns).zip(weights) {
                flattened[y * columns..].iter_mut().zip(row).for_each(|(out, value)| *out += weight * value);
            }
        });
        let scale = HEIGHT as f32 / height as f32;
        let stretch = ink_pitch::pitch(plane, columns)
            .map_or(STRETCH, |pitch| (PITCH / (pitch * scale)).clamp(LEAST_STRETCH, STRETCH));
        let inner = (columns as f32 * scale * stretch).round().max(2.0) as usize;
        let width = (inner + 2 * SIDE_PADDING).next_multiple_of(FRAME);
        let (mut values, mut contrast) = (vec![0.0; HEIGHT * width], 1.0f32);
        taps(columns, inner, |x, first, weights| {
            for y in 0..HEIGHT {
                let value = flattened[y * columns + first..].iter().zip(weights).map(|(v, weight)| v * weight).sum();
                values[y * width + SIDE_PADDING + x] = value;
                contrast = contrast.max(value);
            }
        });
        values.iter_mut().for_each(|value| *value = (*value / contrast).max(-1.0));
        Self { values, width, source, pixel_size: columns as f32 / inner as f32 }
    }

    /// The x in the picture of an x in the crop.
    pub fn picture_x(&self, x: f32) -> f32 {
        self.source.x as f32 + (x - SIDE_PADDING as f32) * self.pixel_size
    }
}
