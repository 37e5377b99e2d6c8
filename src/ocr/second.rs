//! A second reading, by PP-OCRv6, of the areas that the built-in engine left unread.

use image::RgbImage;

use super::{Reading, merge::Rules, paddle::Paddle};
use crate::{
    Cancel, Error, Evidence,
    evidence::{Block, Rect, Unread, UnreadReason},
    geometry::Grid,
    segment::Segments,
};

/// The least mean confidence at which the second reading is believed.
const LEAST_CONFIDENCE: f32 = 0.85;

/// Pixels of context around an area. The detector misses text that touches its edge.
const CONTEXT: i32 = 16;

/// Below this mean confidence a line was not really read. Above it, PP-OCRv6 is no surer of the doubtful character.
const POORLY_READ: f32 = 0.93;

/// The engines' confidences differ in kind, so every character counts alike and a tie goes to the first reading.
const RULES: Rules = Rules { weight: |c| if c == ' ' { 0.0 } else { 1.0 }, are_rivals, margin: 0.0, read_share: 0.5 };

/// The unread areas that may hold text.
pub(crate) fn open_areas(evidence: &Evidence) -> Vec<Unread> {
    let is_poor = |block: &&Block| block.mean_confidence() < POORLY_READ && block.glyphs.len() >= 4;
    let poor = Grid::new(evidence.ocr.blocks.iter().filter(is_poor).map(|block| block.rect));
    let is_open = |unread: &Unread| match unread.reason {
        UnreadReason::Icon | UnreadReason::Blank => false,
        UnreadReason::Doubtful => poor.rects_touching(unread.rect).any(|block| block == unread.rect),
        _ => true,
    };
    evidence.unread.iter().copied().filter(is_open).collect()
}

/// Improves `first` with what `paddle` reads in `unread`.
pub(crate) fn fill_in(
    paddle: &Paddle,
    pixels: &RgbImage,
    segments: &Segments,
    first: Reading,
    unread: &[Unread],
    cancel: &Cancel,
) -> Result<Reading, Error> {
    let areas = areas(unread, &first.blocks, Rect::of_size(pixels.dimensions()));
    Ok(merge(first, paddle.read_areas(pixels, segments, &areas, cancel)?.blocks, unread))
}

/// Boxes that do not overlap, around the unread areas and the rest of their lines.
fn areas(unread: &[Unread], blocks: &[Block], bounds: Rect) -> Vec<Rect> {
    let text = Grid::new(blocks.iter().map(|block| block.rect));
    let widened = |area: &Unread| {
        let reach = area.rect.grown(area.rect.height.min(4 * CONTEXT), 0);
        text.rects_touching(reach).fold(reach, Rect::union).grown(CONTEXT, CONTEXT).intersection(bounds)
    };
    let mut areas: Vec<Rect> = unread.iter().map(widened).filter(|area| !area.is_empty()).collect();
    loop {
        let groups = Grid::new(areas.iter().copied()).clusters(|area| area).gather(areas.iter().copied());
        if groups.len() == areas.len() {
            return areas;
        }
        areas = groups.into_iter().filter_map(Rect::around).collect();
    }
}

/// Merges those blocks of the second reading that were asked for and can be believed.
fn merge(mut first: Reading, mut second: Vec<Block>, unread: &[Unread]) -> Reading {
    let asked = Grid::new(unread.iter().map(|area| area.rect));
    second.retain(|block| {
        let reasons: Vec<_> = asked.touching(block.rect).map(|index| unread[index].reason).collect();
        let is_credible = !reasons.contains(&UnreadReason::UnknownScript) || has_foreign_letters(block);
        !reasons.is_empty() && is_credible && block.mean_confidence() >= LEAST_CONFIDENCE
    });
    RULES.merge(&mut first, second);
    first
}

/// Compares the middles of lines, since a detector's boxes reach into the lines above and below.
fn are_rivals(a: &Block, b: &Block) -> bool {
    let middle = |block: &Block| block.rect.grown(0, -block.rect.height.min(block.rect.width) / 4);
    middle(a).intersects(middle(b))
}

/// PP-OCRv6 has no Cyrillic, Hangul or Arabic, and reads them as Latin letters that look alike.
fn has_foreign_letters(block: &Block) -> bool {
    let letters = || block.text.chars().filter(|character| character.is_alphabetic());
    let is_kana = |letter: &char| matches!(letter, '\u{3040}'..='\u{30FF}');
    letters().any(|letter| is_kana(&letter))
        || 2 * letters().filter(|letter| !letter.is_ascii()).count() > letters().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::Glyph;

    fn block(text: &str, x: i32, y: i32, confidence: f32) -> Block {
        let rect = Rect::new(x, y, 10 * text.chars().count() as i32, 16);
        Block::from_glyphs(
            rect,
            text.chars().map(|character| Glyph { character, rect, center_x: 0.0, confidence }).collect(),
        )
    }

    #[test]
    fn only_unread_text_is_replaced_and_only_by_a_better_reading() {
        let unread = |y, reason| Unread { rect: Rect::new(0, y, 60, 16), reason };
        let first = Reading {
            blocks: vec![block("__init__", 0, 0, 0.99), block("設定", 0, 30, 0.9), block("l1l1l1", 0, 60, 0.9)],
            unread: vec![unread(30, UnreadReason::UnknownScript), unread(90, UnreadReason::UnknownScript)],
        };
        let asked = [first.unread.clone(), vec![unread(60, UnreadReason::Doubtful)]].concat();
        let second = [("__init___", 0), ("設定をひらく", 30), ("111", 60), ("Ocтopo", 90)];
        let merged = merge(first, second.map(|(text, y)| block(text, 0, y, 0.99)).into(), &asked);
        let texts: Vec<_> = merged.blocks.iter().map(|block| block.text.as_str()).collect();
        assert_eq!(texts, ["__init__", "設定をひらく", "l1l1l1"]);
        assert_eq!(merged.unread, [unread(90, UnreadReason::UnknownScript)]);
    }

    #[test]
    fn areas_take_in_the_rest_of_their_line_and_never_overlap() {
        let unread =
            [100, 120, 400].map(|y| Unread { rect: Rect::new(100, y, 40, 16), reason: UnreadReason::Illegible });
        let found = areas(&unread, &[block("a long line of text", 145, 100, 1.0)], Rect::new(0, 0, 800, 420));
        assert_eq!(found, [Rect::from_edges(68, 84, 351, 152), Rect::from_edges(68, 384, 172, 420)]);
    }
}
