//! Boxes that are drawn on the screen and may be controls or icons, whatever the screen model made of them.

use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    scan::Scan,
    segment::Segments,
};

/// The least and the most that a symbol measures each way, in ems.
const SYMBOL: (f32, f32) = (0.4, 2.4);
/// The parts of one symbol are at most this many ems apart.
const PART_GAP: f32 = 0.15;
/// The least and the most height of a box that may be a control, in ems.
const BOX: (f32, f32) = (0.7, 4.5);

pub(crate) struct Spots {
    /// Small patches of ink outside words.
    pub symbols: Vec<Rect>,
    /// All that OCR read.
    pub read: Grid,
    /// Closed boxes.
    pub boxes: Vec<Rect>,
}

impl Spots {
    pub fn find(segments: &Segments, scan: &Scan, blocks: &[Block], em: f32) -> Self {
        let is_within = |(least, most): (f32, f32), length: i32| (least * em..=most * em).contains(&(length as f32));
        let words = blocks.iter().flat_map(|block| block.glyphs.split(|glyph| glyph.character == ' '));
        let words =
            words.filter(|word| word.len() > 1).filter_map(|word| Rect::around(word.iter().map(|glyph| glyph.rect)));
        let words = Grid::new(words.map(|word| word.grown(1, 1)));
        let blobs = segments.blobs.iter().map(|blob| blob.rect);
        let parts: Vec<Rect> =
            blobs.filter(|&rect| rect.width.max(rect.height) as f32 <= SYMBOL.1 * em && !words.holds(rect)).collect();
        let gap = (PART_GAP * em).ceil() as i32;
        let symbols = Grid::new(parts.iter().copied()).clusters(|part| part.grown(gap, gap)).gather(parts);
        let is_symbol = |rect: &Rect| is_within(SYMBOL, rect.width) && is_within(SYMBOL, rect.height);
        let boxes = scan
            .panels
            .iter()
            .map(|panel| panel.rect)
            .filter(|&rect| is_within(BOX, rect.height) && !words.holds(rect));
        Self {
            symbols: symbols.into_iter().filter_map(Rect::around).filter(is_symbol).collect(),
            read: Grid::new(blocks.iter().map(|block| block.rect)),
            boxes: boxes.collect(),
        }
    }
}
