//! Where the colour changes sharply, judged against the strongest change nearby.

use image::RgbImage;
use rayon::prelude::*;

use super::Bitmap;
use crate::evidence::Rect;

const TILE: usize = 8;
/// Steps up to this, of 255, are not ink.
const SHARP: u8 = 11;
/// Steps up to this are shading or noise.
const FAINT: u8 = 2;
/// JPEG ringing stays below this share of the edge that causes it.
const RINGING: f32 = 0.22;
/// In a lossless picture only the outer fringe of anti-aliasing is dropped, so dim text beside bright text survives.
const FRINGE: f32 = 0.13;

/// A set bit means that the pixel differs from its neighbour below (`horizontal`) or to the right (`vertical`).
pub(super) struct Edges {
    pub horizontal: Bitmap,
    pub vertical: Bitmap,
}

impl Edges {
    pub fn either(&self) -> Bitmap {
        self.horizontal.union(&self.vertical)
    }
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

#[inline(always)]
fn bits_above(steps: [u8; TILE], threshold: u8) -> u64 {
    // The product gathers the low bit of each byte in the top byte.
    u64::from_le_bytes(steps.map(|step| u8::from(step > threshold))).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Whether strong edges are surrounded by tiny steps, as after JPEG or rescaling.
fn is_noisy(pixels: &RgbImage, strongest: &[u8], columns: usize) -> bool {
    let strong_tiles = strongest.iter().enumerate().filter(|&(_, &step)| step > 60).step_by(strongest.len() / 8000 + 1);
    let row_of = |tile: usize| (tile / columns * TILE + tile % TILE).min(pixels.height() as usize - 1);
    let steps = strong_tiles
        .filter_map(|(tile, _)| RowSteps::new(pixels, row_of(tile)).tile(tile % columns))
        .flatten()
        .flatten();
    let (tiny, none) = steps
        .fold((0, 0), |(tiny, none), step| (tiny + u32::from((1..=6).contains(&step)), none + u32::from(step == 0)));
    2 * tiny > none
}

/// The edges sharp enough to be ink, and all edges however faint.
pub(super) fn find(pixels: &RgbImage) -> [Edges; 2] {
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

    let floor = if is_noisy(pixels, &strongest, columns) { RINGING } else { FRINGE };

    let blank = Bitmap::new(Rect::of_size(pixels.dimensions()));
    let band_words = TILE * blank.stride;
    let stride = blank.stride;
    let [mut sharp, mut faint] = [(); 2].map(|()| Edges { horizontal: blank.clone(), vertical: blank.clone() });
    let planes = [&mut sharp.horizontal, &mut sharp.vertical, &mut faint.horizontal, &mut faint.vertical];
    let bands = planes.map(|plane| plane.words.par_chunks_mut(band_words));
    let bands: (_, _, _, _) = bands.into();
    bands.into_par_iter().enumerate().with_min_len(16).for_each(|(band, planes)| {
        let band_rows: Vec<_> = rows_of(band).map(|y| RowSteps::new(pixels, y)).collect();
        for column in (0..columns).filter(|column| strongest[band * columns + column] > FAINT) {
            let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let nearby = around(band, rows).flat_map(|row| &strongest[row * columns..][around(column, columns)]);
            let threshold = SHARP.max((f32::from(nearby.copied().max().unwrap_or(0)) * floor) as u8);
            for (y, row) in band_rows.iter().enumerate() {
                if let Some([down, right]) = row.tile(column) {
                    let (word, shift) = (y * stride + column / 8, column % 8 * TILE);
                    planes.0[word] |= bits_above(down, threshold) << shift;
                    planes.1[word] |= bits_above(right, threshold) << shift;
                    planes.2[word] |= bits_above(down, FAINT) << shift;
                    planes.3[word] |= bits_above(right, FAINT) << shift;
                }
            }
        }
    });
    [sharp, faint]
}
