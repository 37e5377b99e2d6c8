//! Reads the text of a diagram a second time, with its connectors and outlines taken away.
//!
//! A label that touches a line is one blob with it, so at first it is missed, cut short, or run into its neighbours.

use std::collections::VecDeque;

use image::{Rgb, RgbImage};

use super::{
    arrowheads::holds_disc,
    dashes,
    ink::{Drawing, INK, is_reversed},
    skeleton::{Skeleton, Strand},
    text::without_strokes,
    vector::Vector,
};
use crate::structure::plane::{AROUND, Plane, pixels_of};
use crate::{
    evidence::{Block, Rect},
    geometry::{Grid, Sets},
    structure::text::part,
};

/// No stroke of a letter reaches this far, in ems.
const LONG_STROKE: f32 = 1.35;
/// A straight branch of a long stroke is no letter from this length, in ems.
const LONG_BRANCH: f32 = 0.8;
/// A disc of this radius, in ems, fits in a solid arrowhead and in no letter.
const ARROWHEAD_RADIUS: f32 = 0.14;
/// A block that is at least this sure, with no other ink beside it, is not read again.
const SURE: f32 = 0.9;
/// A second reading whose mean character is less sure than this is dropped.
const LEAST_CONFIDENCE: f32 = 0.75;

/// Whether a strand is a connector or an outline. The joins of a dashed one are not in `ink`.
fn is_long(strand: &Strand, ink: &Plane<bool>, em: f32) -> bool {
    let extent =
        Rect::around(strand.places.iter().map(|place| place.rect())).map_or(0, |rect| rect.width.max(rect.height));
    let is_inked = |place: &Vector| ink.get(place.pixel());
    let pieces = strand.places.chunk_by(|a, b| is_inked(a) == is_inked(b)).filter(|run| is_inked(&run[0]));
    // Letters that touch make a crooked strand, and those that stand over one another a straight one in two pieces.
    let is_line = pieces.clone().count() >= 3 || pieces.clone().any(|run| run.len() as f32 >= em);
    is_line
        && (extent as f32 >= 2.0 * LONG_STROKE * em || strand.chord() >= (LONG_STROKE * em).max(0.75 * strand.length()))
}

/// How many places at one end of a long strand lie past a sharp bend, where it has run on into a letter.
fn hook(strand: &Strand, end: usize, em: f32) -> usize {
    /// In degrees.
    const BEND: f32 = 38.0;
    let (step, place) = ((0.25 * em) as usize + 1, |steps: usize| strand.place(end, steps));
    let turn = |at: usize| (place(at) - place(at + 3 * step)).angle_to(place(at - step) - place(at));
    let furthest = ((2.5 * em) as usize).min(strand.places.len().saturating_sub(em as usize));
    let is_small = |&at: &usize| (0..at).all(|steps| (place(steps) - place(at)).length() < 1.1 * em);
    let Some(first) = (step..furthest).rev().filter(|&at| turn(at) > BEND).find(is_small) else { return 0 };
    (step.max(first - step)..=first).max_by(|&a, &b| turn(a).total_cmp(&turn(b))).unwrap_or(first) + 1
}

/// The ink that lies nearer to a short strand than to a long one.
fn letters(ink: &Plane<bool>, em: f32) -> Plane<bool> {
    let mut skeleton = Skeleton::of(dashes::joined(ink, em));
    skeleton.prune(1.0 + 0.15 * em, |_| true);
    let (meetings, strands) = (skeleton.meetings(), &skeleton.strands);
    // Solid arrowheads are thicker than any stroke of a letter.
    let is_thick = |place: &Vector| holds_disc(ink, *place, (ARROWHEAD_RADIUS * em).max(2.0));
    let is_arrow = |strand: &Strand| strand.chord() >= 0.7 * strand.length() && strand.places.iter().any(is_thick);
    let long: Vec<bool> = strands.iter().map(|strand| is_long(strand, ink, em) || is_arrow(strand)).collect();
    let long_ones_at = |vertex: usize| meetings[vertex].iter().filter(|tip| long[tip.0]).count();
    let is_stroke = |at: usize| {
        let (strand, touching) = (&strands[at], strands[at].vertices.map(long_ones_at));
        let is_straight = strand.chord() >= 0.9 * strand.length();
        let is_stub = touching.iter().any(|&count| count >= 2) && strand.chord() >= LONG_BRANCH * em;
        long[at] || is_straight && (is_stub || !touching.contains(&0))
    };
    let mut is_letter: Plane<Option<bool>> = Plane::new(ink.bounds);
    let mut queue = VecDeque::new();
    for (at, strand) in strands.iter().enumerate() {
        let [start, end] = [0, 1]
            .map(|end| if long[at] && long_ones_at(strand.vertices[end]) == 1 { hook(strand, end, em) } else { 0 });
        let has_head =
            [(0, start), (1, end)].map(|(end, hook)| (0..hook).any(|step| is_thick(&strand.place(end, step))));
        let (stroke, is_stroke) = (start..strand.places.len().saturating_sub(end), is_stroke(at));
        for (step, pixel) in strand.places.iter().map(|place| place.pixel()).enumerate() {
            is_letter
                .set(pixel, Some(!(is_stroke && (stroke.contains(&step) || has_head[usize::from(step >= start)]))));
            queue.push_back(pixel);
        }
    }
    while let Some((x, y)) = queue.pop_front() {
        for next in AROUND.map(|(dx, dy)| (x + dx, y + dy)) {
            if ink.get(next) && is_letter.get(next).is_none() {
                is_letter.set(next, is_letter.get((x, y)));
                queue.push_back(next);
            }
        }
    }
    let values = ink.values.iter().zip(is_letter.values).map(|(&is_ink, is_letter)| is_ink && is_letter != Some(false));
    Plane { bounds: ink.bounds, values: values.collect() }
}

fn letter_count<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> f32 {
    let glyphs = blocks.into_iter().flat_map(|block| &block.glyphs);
    glyphs.filter(|glyph| glyph.character.is_alphanumeric()).map(|glyph| 2.0 * glyph.confidence - 1.0).sum()
}

fn moved(mut block: Block, by: Rect) -> Block {
    let shift = |rect: Rect| Rect { x: rect.x + by.x, y: rect.y + by.y, ..rect };
    block.rect = shift(block.rect);
    for glyph in &mut block.glyphs {
        (glyph.rect, glyph.center_x) = (shift(glyph.rect), glyph.center_x + by.x as f32);
    }
    block
}

/// Replaces and adds to the `blocks` of the diagram in `area`. `read` is the OCR engine. Call it before masking.
pub(crate) fn read_again<E>(
    pixels: &RgbImage,
    blocks: &mut Vec<Block>,
    area: Rect,
    read: impl FnOnce(&RgbImage) -> Result<Vec<Block>, E>,
) -> Result<(), E> {
    let Some(drawing) = Drawing::new(pixels, blocks, area) else { return Ok(()) };
    let (area, mut ink) = (drawing.area, drawing.ink());
    let is_clean = |block: &Block| without_strokes(block, 0..block.glyphs.len()) == Some(0..block.glyphs.len());
    let mut is_settled = Vec::new();
    for block in blocks.iter() {
        let (own, near) = (block.rect.grown(2, 2), block.rect.grown(drawing.ems(0.7), 3));
        let is_alone = || !pixels_of(near).any(|pixel| ink.get(pixel) && !own.contains_point(pixel));
        let is_reversed =
            block.rect.intersects(area) && is_clean(block) && is_reversed(pixels, block.rect, drawing.is_dark);
        is_settled.push(
            !area.contains(block.rect) || is_reversed || block.confidence >= SURE && is_clean(block) && is_alone(),
        );
        if is_settled.last() == Some(&true) {
            ink.fill(own, false);
        }
    }
    let letters = letters(&ink, drawing.em);
    let mut page = RgbImage::from_pixel(area.width as u32, area.height as u32, Rgb([255; 3]));
    // The soft rim of a letter is too weak to be ink, and the reader needs it.
    for pixel in
        letters.pixels().into_iter().flat_map(|(x, y)| pixels_of(Rect::new(x - 1, y - 1, 3, 3).intersection(area)))
    {
        let strength = drawing.strength.get(pixel);
        if letters.get(pixel) || strength < INK {
            page.put_pixel((pixel.0 - area.x) as u32, (pixel.1 - area.y) as u32, Rgb([255 - strength; 3]));
        }
    }
    let trimmed = |block: Block| match without_strokes(&block, 0..block.glyphs.len())? {
        kept if kept.len() == block.glyphs.len() || block.rotation.is_some() => Some(block),
        kept => part(&block, kept),
    };
    let is_text = |block: &Block| {
        let is_sized = (0.4 * drawing.em..2.5 * drawing.em).contains(&(block.rect.height.min(block.rect.width) as f32));
        block.mean_confidence() >= LEAST_CONFIDENCE && is_sized
    };
    let second: Vec<Block> =
        read(&page)?.into_iter().map(|block| moved(block, area)).filter_map(trimmed).filter(is_text).collect();

    // Of readings that overlap, those with more sure letters stay. One of nothing but strokes goes.
    let (count, all) = (blocks.len(), blocks.drain(..).chain(second).collect::<Vec<_>>());
    let grid = Grid::new(all.iter().map(|block| block.rect.grown(0, -block.rect.height / 4)));
    let mut sets = Sets::new(all.len());
    (count..all.len())
        .for_each(|new| grid.touching(all[new].rect).filter(|&old| old < count).for_each(|old| sets.join(new, old)));
    for rivals in sets.gather(all.into_iter().enumerate()) {
        let is_fixed = rivals.iter().any(|&(at, _)| is_settled.get(at) == Some(&true));
        let (old, new): (Vec<_>, Vec<_>) = rivals.into_iter().partition(|&(at, _)| at < count);
        let [old, new] = [old, new].map(|side| side.into_iter().map(|(_, block)| block).collect::<Vec<_>>());
        let count = |plane: &Plane<bool>| {
            old.iter().flat_map(|block| pixels_of(block.rect)).filter(|&pixel| plane.get(pixel)).count()
        };
        let (all_ink, letter_ink) = (count(&ink), count(&letters));
        // A stroke in a block may have been read as letters, so a second reading of it may be shorter.
        let share = match (old.iter().all(is_clean), (all_ink - letter_ink) as f32 > drawing.em) {
            (false, _) => 0.6,
            (_, true) => 0.9,
            _ => 1.0,
        };
        let needed = share * letter_count(&old);
        let is_better = if new.is_empty() { 10 * letter_ink < all_ink } else { letter_count(&new) >= needed };
        blocks.extend(if is_better && !is_fixed { new } else { old });
    }
    Ok(())
}
