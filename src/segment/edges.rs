//! Where the colour changes sharply, judged against the strongest change nearby.

use image::RgbImage;
use rayon::prelude::*;

use super::Bitmap;
use crate::evidence::Rect;

const TILE: usize = 8;
/// Steps below this, of 255, are shading or noise.
const FAINTEST: u8 = 11;
/// JPEG ringing stays below this share of the edge that causes it.
const RINGING: f32 = 0.22;

/// A set bit means that the pixel differs from its neighbour below (`horizontal`) or to the right (`vertical`).
pub(super) struct Edges {
    pub horizontal: Bitmap,
    pub vertical: Bitmap,
}

/// A row's steps towards the pixel below and the pixel to the right, one tile at a time.
struct RowSteps<'a> {
    row: &'a [u8],
    below: &'a [u8],
}

impl<'a> RowSteps<'a> {
    fn new(pixels: &'a RgbImage, y: usize) -> Self {
        let stride = 3 * pixels.width() as usize;
        let row = |y: usize| &pixels.as_raw()[y * stride..][..stride];
        Self { row: row(y), below: row((y + 1).min(pixels.height() as usize - 1)) }
    }

    /// `None` when the tile is flat, as most of a screenshot is.
    #[inline(always)]
    fn tile(&self, column: usize) -> Option<[[u8; TILE]; 2]> {
        let (row, below) = (&self.row[3 * TILE * column..], &self.below[3 * TILE * column..]);
        match (row.first_chunk(), below.first_chunk(), row[3..].first_chunk()) {
            (Some(here), Some(below), Some(right)) => {
                (here != below || here != right).then(|| [steps(here, below), steps(here, right)])
            }
            _ => {
                let padded =
                    |bytes: &[u8], skip: usize| std::array::from_fn(|i| bytes[(i + skip).min(bytes.len() - 3 + i % 3)]);
                let mut down = steps(&padded(row, 0), &padded(below, 0));
                down[row.len() / 3..].fill(0);
                Some([down, steps(&padded(row, 0), &padded(row, 3))])
            }
        }
    }
}

/// Channel differences, weighted nearly as brightness is, but so that blue on black still counts.
#[inline(always)]
fn steps(a: &[u8; 3 * TILE], b: &[u8; 3 * TILE]) -> [u8; TILE] {
    let d: [u16; 3 * TILE] = std::array::from_fn(|i| a[i].abs_diff(b[i]).into());
    std::array::from_fn(|i| ((5 * d[3 * i] + 7 * d[3 * i + 1] + 4 * d[3 * i + 2]) >> 4) as u8)
}

pub(super) fn find(pixels: &RgbImage) -> Edges {
    let (width, height) = (pixels.width() as usize, pixels.height() as usize);
    let (columns, rows) = (width.div_ceil(TILE), height.div_ceil(TILE));
    let rows_of = |band: usize| band * TILE..((band + 1) * TILE).min(height);

    let mut strongest = vec![0u8; columns * rows];
    strongest.par_chunks_mut(columns).enumerate().with_min_len(16).for_each(|(band, strongest)| {
        for row in rows_of(band).map(|y| RowSteps::new(pixels, y)) {
            for (column, strongest) in strongest.iter_mut().enumerate() {
                if let Some(steps) = row.tile(column) {
                    *strongest = steps.as_flattened().iter().fold(*strongest, |a, &b| a.max(b));
                }
            }
        }
    });

    let mut horizontal = Bitmap::new(Rect::of_size(pixels.dimensions()));
    let mut vertical = horizontal.clone();
    let stride = horizontal.stride;
    let bands = horizontal.words.par_chunks_mut(TILE * stride).zip(vertical.words.par_chunks_mut(TILE * stride));
    bands.enumerate().with_min_len(16).for_each(|(band, (horizontal, vertical))| {
        let band_rows: Vec<_> = rows_of(band).map(|y| RowSteps::new(pixels, y)).collect();
        for column in (0..columns).filter(|column| strongest[band * columns + column] > FAINTEST) {
            let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let nearby = around(band, rows).flat_map(|row| &strongest[row * columns..][around(column, columns)]);
            let threshold = FAINTEST.max((f32::from(nearby.copied().max().unwrap_or(0)) * RINGING) as u8);
            let bits = |steps: [u8; TILE]| steps.iter().rfold(0, |bits, &step| bits << 1 | u64::from(step > threshold));
            for (y, row) in band_rows.iter().enumerate() {
                if let Some([down, right]) = row.tile(column) {
                    let (word, shift) = (y * stride + column / 8, column % 8 * TILE);
                    horizontal[word] |= bits(down) << shift;
                    vertical[word] |= bits(right) << shift;
                }
            }
        }
    });
    Edges { horizontal, vertical }
}
