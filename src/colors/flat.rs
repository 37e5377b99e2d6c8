//! Colours that fill an area with one exact value.

use std::cmp::Reverse;

use super::{MAIN_SHARE, Share, is_accent, sample::Sample};
use crate::evidence::Color;

const MOST_MAIN: usize = 8;
const MOST_ACCENTS: usize = 4;

/// Only this many of the commonest colours are weighed, which bounds the work on a smooth photograph.
const MOST_CANDIDATES: usize = 256;

/// The flat pixels that an accent needs: about a ticked checkbox.
const ACCENT_PIXELS: f32 = 120.0;

/// The difference in a channel that compression and dithering make to a flat colour.
const NOISE: u8 = 2;

/// The flat colours worth listing, with no samples counted yet.
pub(super) fn find(samples: &[Sample], pixels_per_sample: f32) -> Vec<Share> {
    let counts = count(samples);
    let (mut found, mut accents) = (Vec::new(), 0);
    for &(color, count) in &counts {
        // A wide band of a gradient is outweighed by the bands beside it.
        let around: usize = counts.iter().filter(|(other, _)| other.difference(color) <= NOISE).map(|(_, n)| n).sum();
        if 2 * count <= around {
            continue;
        }
        let is_main = count as f32 >= MAIN_SHARE * samples.len() as f32 && found.len() < MOST_MAIN;
        let is_large_enough = count >= 3 && count as f32 * pixels_per_sample >= ACCENT_PIXELS;
        if is_main || (accents < MOST_ACCENTS && is_large_enough && is_accent(color, &found)) {
            accents += usize::from(!is_main);
            found.push(Share { color, samples: 0, exact: true });
        }
    }
    found
}

/// The commonest colours among the flat samples, commonest first.
fn count(samples: &[Sample]) -> Vec<(Color, usize)> {
    let runs = samples.chunk_by(|a, b| (a.color, a.flat) == (b.color, b.flat));
    let mut runs: Vec<_> = runs.filter(|run| run[0].flat).map(|run| (run[0].color, run.len())).collect();
    runs.sort_unstable_by_key(|&(Color([r, g, b]), _)| u32::from_be_bytes([0, r, g, b]));
    let by_color = runs.chunk_by(|a, b| a.0 == b.0);
    let mut counts: Vec<(Color, usize)> =
        by_color.map(|runs| (runs[0].0, runs.iter().map(|run| run.1).sum())).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.truncate(MOST_CANDIDATES);
    counts
}

/// Counts the samples that have one of the flat colours, and returns the others.
pub(super) fn claim(flats: &mut [Share], samples: &[Sample]) -> Vec<Color> {
    let mut rest = Vec::new();
    for run in samples.chunk_by(|a, b| a.color == b.color) {
        let color = run[0].color;
        let close = flats.iter_mut().filter(|flat| flat.color.difference(color) <= NOISE);
        match close.min_by_key(|flat| flat.color.difference(color)) {
            Some(flat) => flat.samples += run.len(),
            None => rest.extend(std::iter::repeat_n(color, run.len())),
        }
    }
    rest
}
