//! Decides between two readings of the same place.

use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::{Grid, Sets},
    ocr::Reading,
};

/// Roughly the number of letters that a block gets right less those that it gets wrong. A Han character counts double.
fn worth(block: &Block) -> f32 {
    let weight = |glyph: &Glyph| match glyph.character {
        ' ' => 0.0,
        c if c.is_ascii_alphanumeric() => 1.0,
        c if c.is_alphanumeric() => 2.0,
        _ => 0.6,
    };
    block.glyphs.iter().map(|glyph| weight(glyph) * (2.0 * glyph.confidence - 1.0)).sum()
}

/// Whether a block is too long and too confident to be a chance pattern.
pub(super) fn is_sure(block: &Block) -> bool {
    let letters = block.glyphs.iter().filter(|glyph| glyph.character.is_alphanumeric()).count();
    let mean = block.mean_confidence();
    let varied =
        block.glyphs.iter().any(|glyph| glyph.character.is_alphanumeric() && !"lI1iOo0".contains(glyph.character));
    varied && (letters >= 2 && mean >= 0.96 || letters >= 3 && mean >= 0.9 || letters >= 6 && mean >= 0.8)
}

/// Slanted text fills little of its box, so it is judged letter by letter.
fn overlap(a: &Block, b: &Block) -> bool {
    let covers = |a: &Block, b: &Block| {
        let inside = |glyph: &&Glyph| b.glyphs.iter().any(|other| other.rect.contains_point(glyph.rect.center()));
        a.glyphs.iter().filter(inside).count() * 3 > a.glyphs.len()
    };
    let shared = a.rect.share_inside(b.rect).max(b.rect.share_inside(a.rect));
    if a.rotation.or(b.rotation).is_some() { covers(a, b) || covers(b, a) } else { shared > 0.35 }
}

/// Lets `challengers` replace the blocks that they overlap, wherever they are together worth more.
pub(super) fn merge(reading: &mut Reading, challengers: Vec<Block>) {
    if challengers.is_empty() {
        return;
    }
    let held = reading.blocks.len();
    let all: Vec<Block> = reading.blocks.drain(..).chain(challengers).collect();
    let (grid, mut sets) = (Grid::new(all.iter().map(|block| block.rect)), Sets::new(all.len()));
    for (index, block) in all.iter().enumerate().skip(held) {
        grid.touching(block.rect)
            .filter(|&other| other < held && overlap(block, &all[other]))
            .for_each(|other| sets.join(index, other));
    }
    let mut won: Vec<Rect> = Vec::new();
    for rivals in sets.gather(all.into_iter().enumerate()) {
        let (old, new): (Vec<_>, Vec<_>) = rivals.into_iter().partition(|&(index, _)| index < held);
        let total = |side: &[(usize, Block)]| side.iter().map(|(_, block)| worth(block)).sum::<f32>();
        let replace = old.is_empty() || !new.is_empty() && total(&new) > total(&old) + 0.2;
        won.extend(new.iter().filter(|_| replace).map(|(_, block)| block.rect));
        reading.blocks.extend(if replace { new } else { old }.into_iter().map(|(_, block)| block));
    }
    let won = Grid::new(won);
    let read_share = |rect: Rect| won.rects_touching(rect).map(|text| rect.share_inside(text)).sum::<f32>();
    reading.unread.retain(|unread| read_share(unread.rect) < 0.25);
}

/// Where one turned view says far more than all the level text, the page is turned, and level text on it is misread.
pub(super) fn yield_to_turned(level: &mut Vec<Block>, turned: &[Vec<Block>]) {
    let total = |blocks: &[Block]| blocks.iter().map(worth).sum::<f32>();
    let least = 2.0 * total(level);
    if let Some(page) = turned.iter().find(|blocks| blocks.len() > 1 && total(blocks) > least) {
        let text = Grid::new(page.iter().map(|block| block.rect));
        level.retain(|block| !text.touching(block.rect).any(|other| overlap(block, &page[other])));
    }
}

/// Of blocks that lie on one another, keeps the one that is worth most.
pub(super) fn drop_duplicates(blocks: &mut Vec<Block>) {
    let (grid, worths) =
        (Grid::new(blocks.iter().map(|block| block.rect)), blocks.iter().map(worth).collect::<Vec<_>>());
    let is_beaten = |own: usize| {
        let beats = |other: usize| {
            (worths[other], other) > (worths[own], own) && blocks[own].rect.share_inside(blocks[other].rect) > 0.7
        };
        grid.touching(blocks[own].rect).any(|other| beats(other) && overlap(&blocks[own], &blocks[other]))
    };
    let mut beaten = (0..blocks.len()).map(is_beaten).collect::<Vec<_>>().into_iter();
    blocks.retain(|_| beaten.next() == Some(false));
}

/// Merges several readings that may overlap one another.
pub(super) fn merge_all(reading: &mut Reading, mut rounds: Vec<Vec<Block>>) {
    // By halves, so that many small readings cost no more than a few large ones.
    while rounds.len() > 1 {
        let later = rounds.split_off(rounds.len().div_ceil(2));
        for (blocks, challengers) in rounds.iter_mut().zip(later) {
            let mut pair = Reading { blocks: std::mem::take(blocks), unread: Vec::new() };
            merge(&mut pair, challengers);
            *blocks = pair.blocks;
        }
    }
    merge(reading, rounds.pop().unwrap_or_default());
}
