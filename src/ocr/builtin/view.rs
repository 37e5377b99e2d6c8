//! Second looks. Each shows the recogniser a part of the picture, changed so that its text is easier to read.

use image::{Rgb, RgbImage};

use crate::{
    evidence::{Block, Rect},
    segment::sample::rows,
};

/// A narrower view, in its own pixels, cannot hold a letter.
const LEAST_SIDE: i32 = 8;

pub(super) trait View: Sync {
    /// The picture to read.
    fn render(&self, pixels: &RgbImage) -> RgbImage;

    /// Moves blocks that were read in the view back to the picture.
    fn restore(&self, blocks: Vec<Block>) -> Vec<Block>;
}

#[derive(Clone, Copy)]
pub(super) enum Filter {
    /// Keeps white and yellow, the colours of captions.
    Bright,
    /// Keeps black.
    Dark,
    /// Keeps everything. At a smaller size, blur is sharper and grain calmer.
    Plain,
    /// Keeps everything at half the contrast, which sinks grain and moiré below the threshold for ink.
    Faded,
}

/// An area, filtered and made smaller.
pub(super) struct ShrunkView {
    pub area: Rect,
    pub filter: Filter,
    /// Pixels of the picture along the side of one of the view.
    pub shrink: i32,
}

impl Filter {
    fn apply(self, [r, g, b]: [u8; 3]) -> [u8; 3] {
        let ramp =
            |value: u8, from: i32, to: i32| [(255 * (i32::from(value) - from) / (to - from)).clamp(0, 255) as u8; 3];
        match self {
            Self::Bright => ramp(r.min(g), 190, 235),
            Self::Dark => ramp(r.max(g).max(b), 85, 40),
            Self::Plain => [r, g, b],
            Self::Faded => [r / 2, g / 2, b / 2],
        }
    }
}

impl ShrunkView {
    pub fn is_readable(&self) -> bool {
        self.area.width.min(self.area.height) >= LEAST_SIDE * self.shrink
    }
}

impl View for ShrunkView {
    fn render(&self, pixels: &RgbImage) -> RgbImage {
        let shrink = self.shrink as usize;
        let (width, height) = (self.area.width as usize / shrink, self.area.height as usize / shrink);
        let mut sums = vec![[0u32; 3]; width * height];
        for (y, row) in rows(pixels, self.area).take(height * shrink).enumerate() {
            for (sum, cell) in sums[y / shrink * width..].iter_mut().zip(row.chunks_exact(shrink)) {
                for value in cell.iter().map(|&pixel| self.filter.apply(pixel)) {
                    *sum = std::array::from_fn(|i| sum[i] + u32::from(value[i]));
                }
            }
        }
        let share = 65536 / (shrink * shrink) as u32;
        RgbImage::from_fn(width as u32, height as u32, |x, y| {
            Rgb(sums[y as usize * width + x as usize].map(|sum| ((sum * share) >> 16) as u8))
        })
    }

    fn restore(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let (Rect { x, y, .. }, scale) = (self.area, self.shrink);
        let restored =
            |rect: Rect| Rect::new(x + rect.x * scale, y + rect.y * scale, rect.width * scale, rect.height * scale);
        for block in &mut blocks {
            (block.rect, block.em) = (restored(block.rect), block.em.map(|em| em * scale as f32));
            for glyph in &mut block.glyphs {
                (glyph.rect, glyph.center_x) = (restored(glyph.rect), x as f32 + glyph.center_x * scale as f32);
            }
        }
        blocks
    }
}
