//! Reads the level text of a picture, and regroups what it failed to read.

use image::RgbImage;
use rayon::prelude::*;

use super::{blocks, contest, crop::Crop, group::Group, lines::Finder, network::Network, tilt::Tilt};
use crate::{
    Error,
    evidence::{Rect, UnreadReason},
    ocr::Reading,
    segment::{Segments, sample::has_plain_background},
};

/// Lines read at a time, which bounds the memory that a dense page takes.
const LINES_AT_ONCE: usize = 256;
/// How often a group that did not read is taken apart.
const RETRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Down to lone marks.
    Everything,
    /// Only groups shaped like words.
    Words,
}

/// What the groups say, and the groups that did not read well.
fn read_groups(
    network: &Network,
    pixels: &RgbImage,
    groups: Vec<(Group, Rect)>,
    finder: &Finder,
) -> Result<(Reading, Vec<Group>), Error> {
    let (mut reading, mut failed) = (Reading::default(), Vec::new());
    let body_height = finder.body_height;
    let crop = |(group, rect): &(Group, Rect)| match Tilt::of(group.rect, &group.blobs, finder.mask) {
        Some(tilt) => Crop::tilted(pixels, &tilt),
        None => Crop::level(pixels, *rect),
    };
    for groups in groups.chunks(LINES_AT_ONCE) {
        let crops: Vec<Crop> = groups.par_iter().map(crop).collect();
        for ((group, _), letters) in groups.iter().zip(network.read(&crops)?) {
            let own = blocks::interpret(pixels, group, letters, body_height);
            // Taken apart, a foreign line would yield the few letters that look Latin.
            let is_foreign = own.unread.iter().any(|unread| unread.reason == UnreadReason::UnknownScript);
            let is_poor = !own.unread.is_empty()
                || own.blocks.is_empty()
                || own.blocks.iter().any(|block| block.confidence < 0.6);
            // Cut into pieces, a line that is nearly right would only get worse.
            let is_nearly_right =
                own.unread.is_empty() && own.blocks.first().is_some_and(|block| block.mean_confidence() > 0.95);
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
    network: &Network,
    pixels: &RgbImage,
    segments: &Segments,
    scope: Scope,
) -> Result<(Reading, i32), Error> {
    let (finder, mut groups) = Finder::find(segments);
    groups.retain(|group| scope == Scope::Everything || group.is_wordlike() && group.rect.height >= 7);
    let mut retries: Vec<_> = groups.iter().filter_map(|group| finder.as_small_print(group)).collect();
    let (mut reading, mut failed) = read_groups(network, pixels, finder.boxes(groups), &finder)?;
    let first_failures = if scope == Scope::Everything { failed.clone() } else { Vec::new() };
    for _ in 0..RETRIES {
        retries.extend(failed.iter().flat_map(|group| finder.regroup(group)));
        let groups = std::mem::take(&mut retries);
        let (mut retried, failed_again) = read_groups(network, pixels, groups, &finder)?;
        // The insides of icons and QR codes pass for a few characters.
        retried.blocks.retain(|block| block.confidence > 0.55 || block.glyphs.len() > 4);
        contest::merge(&mut reading, retried.blocks);
        failed = failed_again;
    }
    let lines: Vec<Rect> =
        reading.blocks.iter().filter(|block| block.confidence > 0.3).map(|block| block.rect).collect();
    let mut remainders = finder.remainders(&first_failures, &lines);
    remainders.retain(|(_, rect)| has_plain_background(pixels, *rect));
    let mut found = read_groups(network, pixels, remainders, &finder)?.0.blocks;
    found.retain(|block| {
        contest::is_sure(block) || block.confidence > 0.97 && block.text.parse::<u32>().is_ok_and(|number| number > 0)
    });
    contest::merge(&mut reading, found);
    Ok((reading, finder.body_height))
}
