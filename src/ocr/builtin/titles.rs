//! Titles. At their size a straight stroke passes for a rule and `目` for a frame, so they are read again, shrunk.

use image::RgbImage;

use super::view::{Filter, ShrunkView, View};
use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::{Segments, sample::has_plain_background},
};

/// Lower text, in pixels, has no strokes that are long enough.
const LARGE: i32 = 36;
/// The height to which it is shrunk, roughly.
const SHRUNK: i32 = 24;
/// Text that was read with no more confidence does not count as read.
const LEAST_CONFIDENCE: f32 = 0.5;

pub(super) struct TitleView {
    shrunk: ShrunkView,
    /// Lower text, in pixels of the picture, is not the title, and reads better at full size.
    least_height: i32,
}

impl View for TitleView {
    fn render(&self, pixels: &RgbImage) -> RgbImage {
        self.shrunk.render(pixels)
    }

    fn restore(&self, blocks: Vec<Block>) -> Vec<Block> {
        let is_title = |block: &Block| block.rect.height >= self.least_height && block.confidence > LEAST_CONFIDENCE;
        self.shrunk.restore(blocks).into_iter().filter(is_title).collect()
    }
}

pub(super) fn views(pixels: &RgbImage, segments: &Segments, read: &[Block]) -> Vec<TitleView> {
    let text =
        Grid::new(read.iter().filter(|block| block.confidence > LEAST_CONFIDENCE).map(|block| block.rect.grown(2, 2)));
    let is_loose = |rect: &Rect| !text.rects_touching(*rect).any(|block| block.contains(*rect));
    let strokes = Grid::new(
        segments
            .boundaries
            .iter()
            .copied()
            .filter(|edge| edge.width.max(edge.height) >= LARGE * 2 / 3)
            .filter(is_loose),
    );
    let lost_a_stroke = |rect: &Rect| {
        let band = rect.grown(2 * rect.height, rect.height / 4);
        strokes.rects_touching(band).any(|stroke| band.contains(stroke) && stroke.width <= 3 * rect.height / 2)
    };
    let lines = read.iter().filter(|block| block.rotation.is_none()).map(|block| block.rect);
    let glyphs = segments
        .blobs
        .iter()
        .map(|blob| blob.rect)
        .filter(|rect| rect.height >= LARGE)
        .filter(is_loose)
        .filter(|&rect| !text.rects_touching(rect).any(|block| block.share_inside(rect) > 0.7));
    let seeds = lines.chain(glyphs).filter(|rect| rect.height >= LARGE).filter(lost_a_stroke);
    let seeds: Vec<Rect> = seeds.filter(|&rect| has_plain_background(pixels, rect)).collect();
    let rows = Grid::new(seeds.iter().copied()).clusters(|rect| rect.grown(3 * rect.height, -rect.height / 3));
    let view = |row: Vec<Rect>| {
        let height = row.iter().map(|rect| rect.height).max()?;
        let area = Rect::around(row)?.grown(3 * height, height / 2).intersection(segments.mask.bounds);
        let shrunk = ShrunkView { area, filter: Filter::Plain, shrink: (height / SHRUNK).max(2) };
        shrunk.is_readable().then_some(TitleView { shrunk, least_height: height * 2 / 3 })
    };
    rows.gather(seeds).into_iter().filter_map(view).collect()
}
