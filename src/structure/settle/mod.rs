//! Makes OCR's blocks into the page's text, before any finder sees it: what is no text goes, and blocks end where
//! their controls do.

mod branches;
mod gutters;
mod look_alikes;
mod monospace;
mod numerals;

use rayon::prelude::*;

use super::{
    ink,
    scene::{Scene, font_size},
    text::{Text, part},
};
use crate::{
    evidence::{Block, ControlKind, Glyph, Rect},
    geometry::Grid,
};

/// Letters whose middles are this many ems apart are not of one word, even with no space read between them.
const WORD_BREAK: f32 = 1.3;

/// The parts of `block` between the glyphs that are `dropped`, cut also where one of the `boxes` has a side.
fn cut(block: Block, dropped: &[bool], boxes: &Grid) -> Vec<Block> {
    let em = font_size(&block);
    let is_parted = |a: &Glyph, b: &Glyph| {
        let between =
            Rect::from_edges(a.center_x as i32, block.rect.center().1, b.center_x as i32, block.rect.center().1 + 1);
        boxes.rects_touching(between).any(|rect| !rect.contains(between))
    };
    let (mut parts, mut start, mut last) = (Vec::new(), 0, None::<usize>);
    for (at, glyph) in block.glyphs.iter().enumerate().filter(|(_, glyph)| glyph.character != ' ') {
        let starts_box = last.is_some_and(|last| {
            let before = &block.glyphs[last];
            (at > last + 1 || glyph.center_x - before.center_x > WORD_BREAK * em) && is_parted(before, glyph)
        });
        if dropped[at] || starts_box {
            parts.extend(part(&block, start..at));
            start = at + usize::from(dropped[at]);
        }
        last = Some(at);
    }
    if start == 0 {
        return vec![block];
    }
    parts.extend(part(&block, start..block.glyphs.len()));
    parts
}

/// Also takes out of the scene's sight the icons and switches that turn out to be text.
pub(crate) fn settle(scene: &mut Scene, mut blocks: Vec<Block>) -> Text {
    blocks.retain(|block| !block.glyphs.is_empty());
    let read = Text::new(numerals::join_strokes(blocks));
    let dropped = look_alikes::sort_out(scene, &read);
    let holds_words = |kind: Option<ControlKind>| kind.is_none_or(|kind| kind == ControlKind::Tab || !kind.has_state());
    let boxes = Grid::new(scene.sight.elements.iter().filter(|it| holds_words(it.kind)).map(|element| element.rect));
    let parts = |(block, dropped): (&Block, &Vec<bool>)| {
        if block.rotation.is_some() && !dropped.contains(&true) {
            vec![block.clone()]
        } else {
            cut(block.clone(), dropped, &boxes)
        }
    };
    let mut blocks = gutters::part_columns(scene, read.iter().zip(&dropped).flat_map(parts).collect());
    blocks.par_iter_mut().for_each(|block| ink::measure_roughly(scene.pixels, block));
    let pitches = monospace::pitches_around(&blocks);
    monospace::adopt_aligned(&mut blocks, &pitches);
    Text::new(branches::restore(scene.pixels, blocks, &pitches))
}
