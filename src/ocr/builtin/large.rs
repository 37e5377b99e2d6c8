//! Titles. At their size a straight stroke passes for a rule and `目` for a frame, so they are read again, shrunk.

use image::RgbImage;

use super::stencil::View;
use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::{Segments, sample::has_plain_background},
};

/// Lower text, in pixels, has no strokes that are long enough.
const LARGE: i32 = 36;
/// The height to which it is shrunk, roughly.
const SHRUNK: i32 = 24;

/// Each view, and the least height in the picture of the text that it is for.
pub(super) fn views(pixels: &RgbImage, segments: &Segments, read: &[Block]) -> Vec<(View, i32)> {
    let text = Grid::new(read.iter().filter(|block| block.confidence > 0.5).map(|block| block.rect.grown(2, 2)));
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
        let shrink = (height / SHRUNK).max(2);
        (area.width.min(area.height) >= 8 * shrink).then(|| (View::shrunk(area, shrink), height * 2 / 3))
    };
    rows.gather(seeds).into_iter().filter_map(view).collect()
}
