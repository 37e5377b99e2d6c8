//! Where the first look left ink that may be text, for the line finder to look at.

use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::Segments,
};

/// The side of a tile, in pixels. One with more edge pixels than `BUSY` may hold letters that cling to something else.
const TILE: i32 = 16;
const BUSY: i32 = 40;
/// In heights of the body text: the most that a blob of letters is high and long, and the least that a word is long.
const LARGEST_LETTERS: (i32, i32) = (6, 12);
const SHORTEST_WORD: f32 = 1.6;
/// Ink that is about as long as it is broad is an icon, unless it is this many heights of the body text long.
const LARGEST_ICON: i32 = 5;
const WORD_SHAPE: f32 = 1.6;
/// Narrower ink, in pixels, and ink with less contrast, of 255, holds no letters.
const NARROWEST: i32 = 6;
const FAINTEST: u8 = 20;

/// Boxes round the clusters of ink that the `settled` text does not explain.
fn loose_ink(segments: &Segments, settled: &Grid, body: i32) -> Vec<Rect> {
    let is_small = |rect: Rect| {
        rect.width.min(rect.height) <= LARGEST_LETTERS.0 * body
            && rect.width.max(rect.height) <= LARGEST_LETTERS.1 * body
    };
    let (mut large, mut pieces) = (segments.mask.clone(), Vec::new());
    (0..settled.len()).for_each(|index| large.fill(settled.rect(index), false));
    for blob in segments.blobs.iter().filter(|blob| is_small(blob.rect)) {
        large.fill(blob.rect.grown(1, 1), false);
        if blob.contrast >= FAINTEST && !settled.holds(blob.rect) {
            pieces.push(blob.rect);
        }
    }
    let row = |y| (0..large.bounds.width).step_by(TILE as usize).map(move |x| Rect::new(x, y, TILE, TILE));
    pieces
        .extend((0..large.bounds.height).step_by(TILE as usize).flat_map(row).filter(|&tile| large.count(tile) > BUSY));
    let reach = |rect: Rect| (rect.width.min(rect.height).min(3 * body) * 2 / 3).max(body / 3).max(4);
    let clusters = Grid::new(pieces.iter().copied()).clusters(|rect| rect.grown(reach(rect), reach(rect)));
    let may_be_text = |ink: &Rect| {
        let (long, short) = (ink.width.max(ink.height), ink.width.min(ink.height));
        let is_word = long as f32 >= (SHORTEST_WORD * body as f32).max(WORD_SHAPE * short as f32);
        // Rotated words are about as high as they are wide.
        short >= NARROWEST && (is_word || long >= LARGEST_ICON * body || settled.len() == 0)
    };
    let is_slanted_word = |cluster: &[Rect], ink: Rect| cluster.len() >= 4 && ink.width.min(ink.height) >= 3 * body / 2;
    let boxes = clusters.gather(pieces).into_iter().filter_map(|cluster| {
        Rect::around(cluster.iter().copied()).filter(|ink| may_be_text(ink) || is_slanted_word(&cluster, *ink))
    });
    boxes.collect()
}

/// Areas that do not overlap. `settled` is the text that is beyond doubt, and `body` the height of most text, in pixels.
pub(super) fn find(segments: &Segments, settled: &[&Block], body: i32) -> Vec<Rect> {
    let settled = Grid::new(settled.iter().map(|block| block.rect.grown(2, 2)));
    // A line that was read in part is looked at whole.
    let with_its_lines = |ink: Rect| {
        let beside = settled.rects_touching(ink.grown(body, 0)).filter(|line| 2 * line.overlap_y(ink) > line.height);
        beside.fold(ink, Rect::union).grown(body, 2 * body / 3).intersection(segments.mask.bounds)
    };
    let mut areas: Vec<Rect> = loose_ink(segments, &settled, body).into_iter().map(with_its_lines).collect();
    loop {
        let (count, touching) = (areas.len(), Grid::new(areas.iter().copied()).clusters(|area| area));
        areas = touching.gather(areas).into_iter().filter_map(Rect::around).collect();
        if areas.len() == count {
            return areas;
        }
    }
}
