//! Turns the letters of a line into blocks of text, and says what else the line held.

use image::RgbImage;

use super::{
    cells,
    group::Group,
    letter::{Letter, look_monospaced, mean_confidence, set_style, trimmed},
    pitch, size,
    spelling::{FOREIGN, ICON},
    tidy::tidy,
};
use crate::{
    evidence::{Block, Glyph, Rect, Unread, UnreadReason},
    ocr::Reading,
    segment::sample::has_plain_background,
};

/// Lower text, in pixels of ink, is often beyond reading.
const SMALL_PRINT: i32 = 8;

/// The box of the blobs that lie between two x's.
fn ink_between(group: &Group, left: f32, right: f32) -> Option<Rect> {
    let span = Rect::from_edges(left as i32, group.rect.y, right as i32, group.rect.bottom());
    let inside = |rect: &Rect| rect.share_inside(span) > 0.5 || rect.overlap_x(span) > group.rect.height / 2;
    Rect::around(group.blobs.iter().map(|blob| blob.rect).filter(inside)).map(|ink| ink.intersection(span.grown(2, 0)))
}

fn block(pixels: &RgbImage, group: &Group, letters: &[Letter], rect: Rect) -> Option<Block> {
    let monospaced = pitch::keeps_to_a_grid(letters).unwrap_or_else(|| look_monospaced(letters));
    let mut letters = letters.to_vec();
    letters.dedup_by(|a, b| a.character == ' ' && b.character == ' ');
    let mut rect = rect;
    if let Some((spaced, pitch)) = monospaced.then(|| pitch::respaced(&letters)).flatten() {
        // The cell before the first letter may hold an underscore too.
        letters = [vec![Letter { character: ' ', x: spaced[0].x - pitch, ..spaced[0] }], spaced].concat();
        cells::check(pixels, group, &mut letters, pitch);
        let first = letters.iter().position(|letter| letter.character != ' ')?;
        if first != 1 {
            let left = ((letters[first].x - pitch / 2.0) as i32).clamp(0, rect.right() - 1);
            rect = Rect::from_edges(left, rect.y, rect.right(), rect.bottom());
        }
        letters = trimmed(&letters).to_vec();
    }
    let border = |at: usize| match at {
        0 => rect.x,
        _ if at == letters.len() => rect.right(),
        _ => (letters[at - 1].x.midpoint(letters[at].x).round() as i32).clamp(rect.x, rect.right()),
    };
    let glyph = |(at, letter): (usize, &Letter)| Glyph {
        character: letter.character,
        rect: Rect::from_edges(border(at), rect.y, border(at + 1), rect.bottom()),
        center_x: letter.x,
        confidence: letter.confidence,
    };
    let mut block = Block::from_glyphs(rect, letters.iter().enumerate().map(glyph).collect());
    block.monospaced = monospaced;
    set_style(&mut block, &letters);
    Some(block)
}

/// Why a run of letters should not be reported as text, if it should not.
fn doubt(pixels: &RgbImage, letters: &[Letter], rect: Rect, body_height: i32) -> Option<UnreadReason> {
    let count = letters.iter().filter(|letter| letter.character != ' ').count();
    let foreign = letters.iter().filter(|letter| letter.character == FOREIGN).count();
    let confidence = mean_confidence(letters);
    let letter_count = letters.iter().filter(|letter| letter.character.is_alphanumeric()).count();
    let signs = letters.iter().filter(|letter| "^~*\"'`|".contains(letter.character)).count();
    // On a photograph, chance patterns pass for a few letters.
    let needed = match letter_count {
        _ if letter_count < 6 && !has_plain_background(pixels, rect) => [2.0, 2.0, 0.96, 0.9, 0.85, 0.8][letter_count],
        0 | 1 if rect.height > 2 * body_height => 0.97,
        // Letters that are cut off or smeared come out mixed with signs.
        2.. if count >= 5 && 3 * signs >= count && !letters.iter().any(|letter| letter.monospaced) => 0.85,
        _ => 0.62,
    };
    if count >= 3 && 3 * foreign >= count && confidence > 0.6 {
        Some(UnreadReason::UnknownScript)
    } else if confidence >= needed && 2 * foreign < count {
        None
    } else if rect.width < 5 * rect.height / 2 || count < 3 || rect.height < 4 {
        Some(UnreadReason::Icon)
    } else if rect.height < SMALL_PRINT {
        Some(UnreadReason::TextTooSmall)
    } else {
        Some(UnreadReason::Illegible)
    }
}

/// What `letters` say about `group`.
pub(super) fn interpret(pixels: &RgbImage, group: &Group, mut letters: Vec<Letter>, body_height: i32) -> Reading {
    size::settle(group, &mut letters, body_height);
    cells::settle_case(pixels, group.rect, &mut letters);
    tidy(&mut letters, group.rect.height);
    let mut reading = Reading::default();
    let is_large = |rect: Rect| 3 * rect.width.min(rect.height) >= 2 * body_height;
    if letters.is_empty() && is_large(group.rect) {
        let reason =
            if group.rect.width > 3 * group.rect.height { UnreadReason::Illegible } else { UnreadReason::Icon };
        reading.unread.push(Unread { rect: group.rect, reason });
    }
    let (mut start, reach) = (0, 0.85 * group.rect.height.max(body_height) as f32);
    let runs: Vec<&[Letter]> = letters.chunk_by(|a, b| a.character != ICON && b.character != ICON).collect();
    let is_only_run = runs.len() == 1;
    for run in runs {
        let end = start + run.len();
        // A run reaches to the space, or else halfway to the icon, on each side.
        let limit = |inner: usize, outer: Option<usize>, edge: i32| match outer.and_then(|outer| letters.get(outer)) {
            // Ink far past the last letter was not read, and is no part of the block.
            None => (edge as f32).clamp(letters[inner].x - reach, letters[inner].x + reach),
            Some(outer) if outer.character == ' ' => outer.x,
            Some(_) if letters[inner].character == ' ' => letters[inner].x,
            Some(outer) => outer.x.midpoint(letters[inner].x),
        };
        let (left, right) =
            (limit(start, start.checked_sub(1), group.rect.x), limit(end - 1, Some(end), group.rect.right()));
        start = end;
        let run = trimmed(run);
        let Some(rect) = ink_between(group, left, right).filter(|rect| !run.is_empty() && !rect.is_empty()) else {
            continue;
        };
        let reason =
            if run[0].character == ICON { Some(UnreadReason::Icon) } else { doubt(pixels, run, rect, body_height) };
        match reason {
            None => reading.blocks.extend(block(pixels, group, run, rect)),
            Some(UnreadReason::Icon) if !is_large(rect) => {}
            // The network does not count every letter of a script that it cannot read.
            Some(reason @ UnreadReason::UnknownScript) if is_only_run => {
                reading.unread.push(Unread { rect: group.rect, reason })
            }
            Some(reason) => reading.unread.push(Unread { rect, reason }),
        }
    }
    reading
}
