//! Lifts text off photographs. Where texture drowns the edges of letters, their colour or size may still part them.

use image::{Rgb, RgbImage};

use super::contest::is_sure;
use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::{Segments, sample::rows},
};

const TILE: i32 = 24;
/// A tile with more edge pixels than this is busy.
const BUSY: i32 = 36;
/// An area with fewer busy tiles is an icon or a thumbnail.
const FEWEST_TILES: usize = 40;
/// Views are shrunk until their shorter side is about this many pixels; captions are large.
const SHORT_SIDE: i32 = 640;

#[derive(Clone, Copy)]
enum Filter {
    /// Keeps white and yellow, the colours of captions.
    Bright,
    /// Keeps black.
    Dark,
    /// Keeps everything. At a smaller size, blur is sharper and grain calmer.
    Plain,
    /// Keeps everything at half the contrast, which sinks grain and moiré below the threshold for ink.
    Faded,
}

pub(super) struct View {
    area: Rect,
    filter: Filter,
    /// Pixels of the picture along the side of one of the view.
    shrink: i32,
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

impl View {
    /// `area` as it is, but `shrink` times smaller.
    pub fn shrunk(area: Rect, shrink: i32) -> Self {
        Self { area, filter: Filter::Plain, shrink }
    }

    pub fn render(&self, pixels: &RgbImage) -> RgbImage {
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

    /// Moves blocks that were read in the view back to the picture.
    pub fn restore(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let (Rect { x, y, .. }, scale) = (self.area, self.shrink);
        let restored =
            |rect: Rect| Rect::new(x + rect.x * scale, y + rect.y * scale, rect.width * scale, rect.height * scale);
        for block in &mut blocks {
            block.rect = restored(block.rect);
            for glyph in &mut block.glyphs {
                (glyph.rect, glyph.center_x) = (restored(glyph.rect), x as f32 + glyph.center_x * scale as f32);
            }
        }
        blocks
    }
}

pub(super) fn views(segments: &Segments, read: &[Block]) -> Vec<View> {
    let (mut unexplained, bounds) = (segments.mask.clone(), segments.mask.bounds);
    read.iter()
        .filter(|block| is_sure(block) || block.confidence > 0.9)
        .for_each(|block| unexplained.fill(block.rect.grown(2, 2), false));
    let row = |y| (0..bounds.width).step_by(TILE as usize).map(move |x| Rect::new(x, y, TILE, TILE));
    let tiles = (0..bounds.height).step_by(TILE as usize).flat_map(row);
    let busy: Vec<Rect> = tiles.filter(|&tile| unexplained.count(tile) > BUSY).collect();
    let clusters = Grid::new(busy.iter().copied()).clusters(|tile| tile.grown(TILE + 1, TILE + 1)).gather(busy);
    let areas = clusters.into_iter().filter(|tiles| tiles.len() >= FEWEST_TILES).filter_map(|tiles| {
        Rect::around(tiles.iter().copied())
            .filter(|area| area.area() <= 5 * i64::from(TILE * TILE) * tiles.len() as i64)
    });
    let views_of = |area: Rect| {
        let area = area.grown(TILE, TILE).intersection(bounds);
        let shrink = (area.width.min(area.height) / SHORT_SIDE).max(1);
        [(Filter::Bright, shrink), (Filter::Dark, shrink), (Filter::Plain, 2 * shrink), (Filter::Faded, shrink)]
            .map(|(filter, shrink)| View { area, filter, shrink })
    };
    areas.flat_map(views_of).filter(|view| view.area.width.min(view.area.height) >= 8 * view.shrink).collect()
}
