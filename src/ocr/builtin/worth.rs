//! Judges the built-in engine's readings: which are sure, and which of two to keep.

use crate::{
    evidence::{Block, Glyph},
    geometry::Grid,
    ocr::merge::Rules,
};

/// Level blocks read the same text when more than this share of one lies inside the other.
const RIVAL_SHARE: f32 = 0.35;
/// A block with more than this share inside a better one repeats it.
const DUPLICATE_SHARE: f32 = 0.7;
/// The page is turned when a turned view is worth this many times all the level text.
const TURNED_PAGE_WORTH: f32 = 2.0;
/// Counts of letters, each with the mean confidence from which so many are no chance pattern.
const SURE_FROM: [(usize, f32); 3] = [(2, 0.96), (3, 0.9), (6, 0.8)];

pub(super) const RULES: Rules = Rules { weight, are_rivals, margin: 0.2, read_share: 0.25 };

/// A Han character says more than a letter, and a sign is easily made of noise.
fn weight(character: char) -> f32 {
    match character {
        ' ' => 0.0,
        c if c.is_ascii_alphanumeric() => 1.0,
        c if c.is_alphanumeric() => 2.0,
        _ => 0.6,
    }
}

/// Slanted text fills little of its box, so it is judged letter by letter.
fn are_rivals(a: &Block, b: &Block) -> bool {
    let covers = |a: &Block, b: &Block| {
        let inside = |glyph: &&Glyph| b.glyphs.iter().any(|other| other.rect.contains_point(glyph.rect.center()));
        a.glyphs.iter().filter(inside).count() * 3 > a.glyphs.len()
    };
    let shared = a.rect.share_inside(b.rect).max(b.rect.share_inside(a.rect));
    if a.rotation.or(b.rotation).is_some() { covers(a, b) || covers(b, a) } else { shared > RIVAL_SHARE }
}

/// Whether a block is too long and too confident to be a chance pattern.
pub(super) fn is_sure(block: &Block) -> bool {
    let letters = || block.text.chars().filter(|character| character.is_alphanumeric());
    let (count, mean) = (letters().count(), block.mean_confidence());
    // Any stroke or ring reads as one of these.
    letters().any(|letter| !"lI1iOo0".contains(letter))
        && SURE_FROM.iter().any(|&(least_count, least_mean)| count >= least_count && mean >= least_mean)
}

/// On a page that is turned, level text is misread. Drops what lies on the text of the turned view.
pub(super) fn drop_if_page_is_turned(level: &mut Vec<Block>, turned: &[Vec<Block>]) {
    let total = |blocks: &[Block]| blocks.iter().map(|block| RULES.worth(block)).sum::<f32>();
    let least = TURNED_PAGE_WORTH * total(level);
    if let Some(page) = turned.iter().find(|blocks| blocks.len() > 1 && total(blocks) > least) {
        let text = Grid::new(page.iter().map(|block| block.rect));
        level.retain(|block| !text.touching(block.rect).any(|other| are_rivals(block, &page[other])));
    }
}

/// Of blocks that lie on one another, keeps the one that is worth most.
pub(super) fn drop_duplicates(blocks: &mut Vec<Block>) {
    let grid = Grid::new(blocks.iter().map(|block| block.rect));
    let worths: Vec<f32> = blocks.iter().map(|block| RULES.worth(block)).collect();
    let is_beaten = |own: usize| {
        let beats = |other: usize| {
            (worths[other], other) > (worths[own], own)
                && blocks[own].rect.share_inside(blocks[other].rect) > DUPLICATE_SHARE
        };
        grid.touching(blocks[own].rect).any(|other| beats(other) && are_rivals(&blocks[own], &blocks[other]))
    };
    let mut beaten = (0..blocks.len()).map(is_beaten).collect::<Vec<_>>().into_iter();
    blocks.retain(|_| beaten.next() == Some(false));
}
