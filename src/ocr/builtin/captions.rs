//! Finds photographs that may have a caption on them. Texture drowns the edges of the letters, so each is read again
//! through filters that keep a caption's colour.

use image::RgbImage;

use super::{
    view::{Filter, ShrunkView},
    worth::is_sure,
};
use crate::{
    evidence::{Rect, UnreadReason},
    geometry::Grid,
    ocr::Reading,
    segment::{Segments, sample::has_plain_background},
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
/// A column of icons passes for a photograph. The second look may find misread text beside it, but with more icons
/// than this it takes longer than the first, so those on a plain background explain their edges too.
const MOST_ICONS: usize = 1000;
/// Views are shrunk until their shorter side is about this many pixels; captions are large.
const SHORT_SIDE: i32 = 640;

pub(super) fn views(pixels: &RgbImage, segments: &Segments, reading: &Reading) -> Vec<ShrunkView> {
    let (mut unexplained, bounds) = (segments.mask.clone(), segments.mask.bounds);
    reading
        .blocks
        .iter()
        .filter(|block| is_sure(block) || block.confidence > EXPLAINED_FROM)
        .for_each(|block| unexplained.fill(block.rect.grown(2, 2), false));
    let icons = reading.unread.iter().filter(|unread| unread.reason == UnreadReason::Icon).map(|icon| icon.rect);
    if icons.clone().count() > MOST_ICONS {
        let plain = icons.filter(|&icon| icon.width.max(icon.height) <= TILE && has_plain_background(pixels, icon));
        plain.for_each(|icon| unexplained.fill(icon.grown(2, 2), false));
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{evidence::Unread, segment::segment, testing::painted};

    #[test]
    fn a_long_column_of_icons_is_no_photograph() {
        let icons: Vec<Rect> = (0..=MOST_ICONS as i32).map(|row| Rect::new(6, 6 + TILE * row, 11, 11)).collect();
        let ring = painted(40, TILE as u32, &[(icons[0], [0; 3]), (icons[0].grown(-2, -2), [255; 3])]);
        let pixels = RgbImage::from_fn(40, TILE as u32 * icons.len() as u32, |x, y| ring[(x, y % TILE as u32)]);
        let unread = icons.iter().map(|&rect| Unread { rect, reason: UnreadReason::Icon }).collect();
        let count = |unread| views(&pixels, &segment(&pixels), &Reading { blocks: Vec::new(), unread }).len();
        assert_eq!([count(Vec::new()), count(unread)], [4, 0]);
    }
}
