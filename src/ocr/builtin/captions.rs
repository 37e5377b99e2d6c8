//! Finds photographs that may have a caption on them. Texture drowns the edges of the letters, so each is read again
//! through filters that keep a caption's colour.

use super::{
    view::{Filter, ShrunkView},
    worth::is_sure,
};
use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::Segments,
};

/// The side of a tile, in pixels.
const TILE: i32 = 24;
/// A tile with more edge pixels than this is busy.
const BUSY: i32 = 36;
/// An area with fewer busy tiles is an icon or a thumbnail.
const FEWEST_TILES: usize = 40;
/// In a photograph, at least one tile in this many is busy.
const TILES_TO_BUSY: i64 = 5;
/// Text that was read with more confidence explains its edges.
const EXPLAINED_FROM: f32 = 0.9;
/// Views are shrunk until their shorter side is about this many pixels; captions are large.
const SHORT_SIDE: i32 = 640;

pub(super) fn views(segments: &Segments, read: &[Block]) -> Vec<ShrunkView> {
    let (mut unexplained, bounds) = (segments.mask.clone(), segments.mask.bounds);
    read.iter()
        .filter(|block| is_sure(block) || block.confidence > EXPLAINED_FROM)
        .for_each(|block| unexplained.fill(block.rect.grown(2, 2), false));
    let row = |y| (0..bounds.width).step_by(TILE as usize).map(move |x| Rect::new(x, y, TILE, TILE));
    let tiles = (0..bounds.height).step_by(TILE as usize).flat_map(row);
    let busy: Vec<Rect> = tiles.filter(|&tile| unexplained.count(tile) > BUSY).collect();
    let clusters = Grid::new(busy.iter().copied()).clusters(|tile| tile.grown(TILE + 1, TILE + 1)).gather(busy);
    let areas = clusters.into_iter().filter(|tiles| tiles.len() >= FEWEST_TILES).filter_map(|tiles| {
        Rect::around(tiles.iter().copied())
            .filter(|area| area.area() <= TILES_TO_BUSY * i64::from(TILE * TILE) * tiles.len() as i64)
    });
    let views_of = |area: Rect| {
        let area = area.grown(TILE, TILE).intersection(bounds);
        let shrink = (area.width.min(area.height) / SHORT_SIDE).max(1);
        [(Filter::Bright, shrink), (Filter::Dark, shrink), (Filter::Plain, 2 * shrink), (Filter::Faded, shrink)]
            .map(|(filter, shrink)| ShrunkView { area, filter, shrink })
    };
    areas.flat_map(views_of).filter(ShrunkView::is_readable).collect()
}
