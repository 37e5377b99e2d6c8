//! An even sample of an image's pixels.

use image::RgbImage;

use crate::evidence::Color;

/// At 1080p this is one pixel in 36, so a 60x24 button gives 40 samples.
const MOST_SAMPLES: u64 = 65_536;

/// How far right and down, in pixels, a flat colour must reach. Strokes of body text are thinner.
const FLAT_REACH: u32 = 3;

/// A band of a gradient is flat too, but this many pixels to either side of it the colour has drifted a little.
const BAND_REACH: u32 = 16;
const BAND_DRIFT: std::ops::RangeInclusive<u8> = 1..=12;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub color: Color,
    pub flat: bool,
}

/// One pixel from each cell of a grid. Its place in the cell varies, so that stripes and checks do not fool it.
pub(super) fn take(pixels: &RgbImage) -> Vec<Sample> {
    let (width, height) = pixels.dimensions();
    let step = ((u64::from(width) * u64::from(height)) as f64 / MOST_SAMPLES as f64).sqrt().ceil() as u32;
    let (columns, rows) = (width.div_ceil(step), height.div_ceil(step));
    let mut samples = Vec::with_capacity(columns as usize * rows as usize);
    for row in 0..rows {
        // One y for the whole row of cells keeps the reads in a few rows of memory.
        let y = place(row, rows, height, row);
        let below = (y + FLAT_REACH).min(height - 1);
        samples.extend((0..columns).map(|column| {
            let x = place(column, columns, width, row * columns + column);
            let right = (x + FLAT_REACH).min(width - 1);
            let color = pixels[(x, y)];
            let flat = [(right, y), (x, below), (right, below)].into_iter().all(|corner| pixels[corner] == color);
            Sample { color: Color(color.0), flat: flat && !is_band(pixels, x, y) }
        }));
    }
    samples
}

fn is_band(pixels: &RgbImage, x: u32, y: u32) -> bool {
    let at = |x: u32, y: u32| Color(pixels[(x.min(pixels.width() - 1), y.min(pixels.height() - 1))].0);
    let drifts = |other: Color| BAND_DRIFT.contains(&other.difference(at(x, y)));
    let lies_between = |before: Color, after: Color| before != after && drifts(before) && drifts(after);
    // The first and last band have both of their neighbours on one side.
    let sides = |place: u32, length: u32| match place.checked_sub(BAND_REACH) {
        None => [place + BAND_REACH, place + 2 * BAND_REACH],
        Some(before) if place + BAND_REACH >= length => [before, before.saturating_sub(BAND_REACH)],
        Some(before) => [before, place + BAND_REACH],
    };
    let ([left, right], [above, below]) = (sides(x, pixels.width()), sides(y, pixels.height()));
    lies_between(at(left, y), at(right, y)) || lies_between(at(x, above), at(x, below))
}

/// A position in cell `cell` of the `cells` that divide `length`, moved within it by the golden ratio's sequence.
fn place(cell: u32, cells: u32, length: u32, turn: u32) -> u32 {
    let within = f64::from(turn.wrapping_mul(0x9E37_79B9) | 1 << 16) / 2f64.powi(32);
    (((f64::from(cell) + within) * (f64::from(length) / f64::from(cells))) as u32).min(length - 1)
}
