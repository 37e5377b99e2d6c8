//! The palette of an image, and plain names for colours.
//!
//! Flat areas are counted by their exact value. What is left, such as photographs, gradients and the
//! edges of text, is clustered by k-means in Lab. Both work on a sample of the pixels.

mod clusters;
mod flat;
mod names;
mod sample;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use image::RgbImage;
use palette::{FromColor, Lab, Srgb, color_difference::EuclideanDistance};

pub(crate) use self::names::name;
use crate::evidence::{Color, Colors, Swatch};

/// Ratios are whole numbers of these parts.
const PARTS: usize = 10_000;

/// The share of the image from which any colour is listed.
const MAIN_SHARE: f32 = 0.005;

/// A smaller colour is listed as an accent when it is vivid and unlike the rest. In Lab units.
const ACCENT_CHROMA: f32 = 25.0;
const ACCENT_DISTANCE: f32 = 25.0;

/// A colour and the samples that it stands for.
#[derive(Clone, Copy, Debug)]
struct Share {
    color: Color,
    samples: usize,
    exact: bool,
}

pub(crate) fn measure(pixels: &RgbImage) -> Colors {
    let samples = sample::take(pixels);
    let pixels_per_sample = (pixels.len() / 3) as f32 / samples.len() as f32;
    let mut shares = flat::find(&samples, pixels_per_sample);
    let rest = flat::claim(&mut shares, &samples);
    clusters::add(&mut shares, &rest, samples.len());
    shares.sort_by_key(|share| (Reverse(share.samples), share.color));

    let mut parts: Vec<usize> = shares.iter().map(|share| (share.samples * PARTS / samples.len()).max(1)).collect();
    parts[0] = PARTS - parts[1..].iter().sum::<usize>();
    let mut palette: Vec<Swatch> = std::iter::zip(shares, parts)
        .map(|(Share { color, exact, .. }, parts)| Swatch {
            hex: color,
            ratio: parts as f64 / PARTS as f64,
            name: name(color),
            exact,
        })
        .collect();
    palette.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    Colors { dominant: palette[0].hex, palette }
}

fn lab(color: Color) -> Lab {
    Lab::from_color(Srgb::from(color.0).into_linear::<f32>())
}

fn is_accent(color: Color, listed: &[Share]) -> bool {
    let color = lab(color);
    color.a.hypot(color.b) >= ACCENT_CHROMA
        && listed.iter().all(|other| lab(other.color).distance(color) >= ACCENT_DISTANCE)
}
