//! Reads the level text of a picture, and regroups what it failed to read.

use image::RgbImage;
use rayon::prelude::*;

use super::{
    blocks,
    crop::Crop,
    group::{Group, LOWEST_WORD},
    lines::Finder,
    recogniser::Recogniser,
    tilt::Tilt,
    worth::{RULES, is_sure},
};
use crate::{
    Cancel, Error,
    evidence::{Rect, UnreadReason},
    ocr::Reading,
    segment::{Segments, sample::has_plain_background},
};

/// Lines read at a time, which bounds the memory that a dense page takes.
const LINES_AT_ONCE: usize = 256;
/// How often a group that did not read is taken apart.
const RETRIES: usize = 3;
/// A group is taken apart when a block of it has less confidence, unless its mean character is above `NEARLY_RIGHT`.
const POOR_CONFIDENCE: f32 = 0.6;
const NEARLY_RIGHT: f32 = 0.95;
/// What is read from the pieces needs more confidence than this, unless it has more than `FEW_CHARACTERS`.
const PIECE_CONFIDENCE: f32 = 0.55;
const FEW_CHARACTERS: usize = 4;
/// The ink of a block with no more confidence counts as unread.
const READ_CONFIDENCE: f32 = 0.3;
/// A number that is left beside the lines needs more confidence than this.
const LONE_NUMBER_CONFIDENCE: f32 = 0.97;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Down to lone marks.
    Everything,
    /// Only groups shaped like words.
    Words,
}

/// What the groups say, and the groups that did not read well.
fn read_groups(
    recogniser: &Recogniser,
    pixels: &RgbImage,
    groups: Vec<(Group, Rect)>,
    finder: &Finder,
    cancel: &Cancel,
) -> Result<(Reading, Vec<Group>), Error> {
    let (mut reading, mut failed) = (Reading::default(), Vec::new());
    let body_height = finder.body_height;
    let crop = |(group, rect): &(Group, Rect)| match Tilt::of(group.rect, &group.blobs, finder.mask) {
        Some(tilt) => Crop::tilted(pixels, &tilt),
        None => Crop::level(pixels, *rect),
    };
    for groups in groups.chunks(LINES_AT_ONCE) {
        let crops: Vec<Crop> = groups.par_iter().map(crop).collect();
        for ((group, _), letters) in groups.iter().zip(recogniser.read(&crops, cancel)?) {
            let own = blocks::interpret(pixels, group, letters, body_height);
            // Taken apart, a foreign line would yield the few letters that look Latin.
            let is_foreign = own.unread.iter().any(|unread| unread.reason == UnreadReason::UnknownScript);
            let is_poor = !own.unread.is_empty()
                || own.blocks.is_empty()
                || own.blocks.iter().any(|block| block.confidence < POOR_CONFIDENCE);
            // Cut into pieces, a line that is nearly right would only get worse.
            let is_nearly_right =
                own.unread.is_empty() && own.blocks.first().is_some_and(|block| block.mean_confidence() > NEARLY_RIGHT);
            if is_poor && !is_foreign && (!is_nearly_right || group.trimmed().is_some()) {
                failed.push(group.clone());
            }
            reading.blocks.extend(own.blocks);
            reading.unread.extend(own.unread);
        }
    }
    Ok((reading, failed))
}

/// The reading, and the height of most of its text in pixels.
pub(super) fn read(
    recogniser: &Recogniser,
    pixels: &RgbImage,
    segments: &Segments,
    scope: Scope,
    cancel: &Cancel,
) -> Result<(Reading, i32), Error> {
    cancel.check()?;
    let (finder, mut groups) = Finder::find(segments);
    groups.retain(|group| scope == Scope::Everything || group.is_wordlike() && group.rect.height >= LOWEST_WORD);
    let mut retries: Vec<_> = groups.iter().filter_map(|group| finder.as_small_print(group)).collect();
    let (mut reading, mut failed) = read_groups(recogniser, pixels, finder.boxes(groups), &finder, cancel)?;
    let first_failures = if scope == Scope::Everything { failed.clone() } else { Vec::new() };
    for _ in 0..RETRIES {
        retries.extend(failed.iter().flat_map(|group| finder.regroup(group)));
        let groups = std::mem::take(&mut retries);
        let (mut retried, failed_again) = read_groups(recogniser, pixels, groups, &finder, cancel)?;
        // The insides of icons and QR codes pass for a few characters.
        retried.blocks.retain(|block| block.confidence > PIECE_CONFIDENCE || block.glyphs.len() > FEW_CHARACTERS);
        RULES.merge(&mut reading, retried.blocks);
        failed = failed_again;
    }
    let lines: Vec<Rect> =
        reading.blocks.iter().filter(|block| block.confidence > READ_CONFIDENCE).map(|block| block.rect).collect();
    let mut remainders = finder.remainders(&first_failures, &lines);
    remainders.retain(|(_, rect)| has_plain_background(pixels, *rect));
    let mut found = read_groups(recogniser, pixels, remainders, &finder, cancel)?.0.blocks;
    found.retain(|block| {
        is_sure(block)
            || block.confidence > LONE_NUMBER_CONFIDENCE && block.text.parse::<u32>().is_ok_and(|number| number > 0)
    });
    RULES.merge(&mut reading, found);
    Ok((reading, finder.body_height))
}
