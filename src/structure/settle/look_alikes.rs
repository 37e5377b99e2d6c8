//! Decides, where OCR read a character and the screen model sees an icon, a switch or no text, which of them is right.

use std::ops::Range;

use crate::{
    evidence::{Block, ControlKind, Glyph, Rect},
    geometry::{Grid, on_one_row},
    screen::{SeenIcon, Trait},
    structure::{
        scene::{Scene, is_wide},
        text::Text,
    },
};

/// OCR is sure of a character from this confidence.
const SURE: f32 = 0.9;
/// From this many sure letters, what was read is a word. No icon passes for one.
const WORD: usize = 3;
/// A letter whose middle is within this share of the width from an icon's side is the icon's neighbour.
const EDGE: f32 = 0.1;
/// Below this probability of text, the model is sure that a lone sign is none.
const NO_TEXT: f32 = 0.15;
/// In a photograph, chance patterns pass for up to this many letters.
const CHANCE_LETTERS: usize = 4;
/// Even so few letters there are text if the whole block has this confidence.
const CREDIBLE: f32 = 0.8;

/// How many Latin letters the text is worth. A Han character counts as two.
fn letters<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>) -> usize {
    let characters = glyphs.into_iter().map(|glyph| glyph.character);
    characters.filter(|c| c.is_alphanumeric()).map(|c| 1 + usize::from(is_wide(c))).sum()
}

fn are_sure(glyphs: &[Glyph]) -> bool {
    glyphs.iter().all(|glyph| glyph.confidence >= SURE)
}

/// The characters that were read in `rect`, by block.
fn read_in(text: &Text, rect: Rect) -> impl Iterator<Item = (usize, Range<usize>)> {
    text.touching(rect).filter_map(move |id| {
        let (block, margin) = (&text[id], EDGE * rect.width as f32);
        let middle = rect.x as f32 + margin..rect.right() as f32 - margin;
        let is_in = |glyph: &Glyph| glyph.character != ' ' && middle.contains(&glyph.center_x);
        let range = block.glyphs.iter().position(is_in)?..block.glyphs.iter().rposition(is_in)? + 1;
        on_one_row(block.rect, rect).then_some((id, range))
    })
}

/// Whether these characters are a word, or stand in the middle of one.
fn is_in_a_word(block: &Block, range: &Range<usize>) -> bool {
    let own = &block.glyphs[range.clone()];
    let is_letter =
        |at: Option<usize>| at.and_then(|at| block.glyphs.get(at)).is_some_and(|g| g.character.is_alphanumeric());
    let is_enclosed = is_letter(range.start.checked_sub(1)) && is_letter(Some(range.end));
    are_sure(own) && (letters(own) >= WORD || is_enclosed && letters(own) > 0)
}

/// For each block, which glyphs are no text; and those of `icons` that are no text either.
pub(super) fn sort_out(scene: &Scene, text: &Text, mut icons: Vec<SeenIcon>) -> (Vec<Vec<bool>>, Vec<SeenIcon>) {
    let mut dropped: Vec<Vec<bool>> = text.iter().map(|block| vec![false; block.glyphs.len()]).collect();
    icons.retain(|icon| {
        let is_text = |(id, range): (usize, Range<usize>)| {
            let (block, own) = (&text[id], &text[id].glyphs[range.clone()]);
            // A terminal's ticks and arrows are characters.
            let is_typed = block.monospaced && block.glyphs.len() > own.len() && !own[0].character.is_ascii();
            let is_unsure_icon = icon.name.is_none() || scene.sees(Trait::Text, icon.rect);
            is_in_a_word(block, &range) || are_sure(own) && (is_typed || is_unsure_icon && letters(own) > 0)
        };
        !read_in(text, icon.rect).any(is_text)
    });
    let is_switch =
        |kind| matches!(kind, ControlKind::Checkbox | ControlKind::Radio | ControlKind::Toggle | ControlKind::Slider);
    let switches = scene.sight.elements.iter().filter(|it| it.kind.is_some_and(is_switch)).map(|element| element.rect);
    for rect in icons.iter().map(|icon| icon.rect).chain(switches) {
        for (id, range) in read_in(text, rect).filter(|(id, range)| !is_in_a_word(&text[*id], range)) {
            dropped[id][range].fill(true);
        }
    }
    let pictures = Grid::new(crate::structure::pictures::areas(scene));
    for (block, dropped) in text.iter().zip(&mut dropped) {
        let count = letters(&block.glyphs);
        if pictures.holds(block.rect) && count <= CHANCE_LETTERS && (count < 2 || block.confidence <= CREDIBLE) {
            dropped.fill(true);
        }
        let mut start = 0;
        for word in block.glyphs.split(|glyph| glyph.character == ' ') {
            let is_sign = if are_sure(word) { letters(word) == 0 && !block.monospaced } else { letters(word) < WORD };
            let rect = Rect::around(word.iter().map(|glyph| glyph.rect)).filter(|_| is_sign && word.len() <= WORD);
            if rect.is_some_and(|rect| scene.chance(Trait::Text, rect) < NO_TEXT && !scene.sees(Trait::Code, rect)) {
                dropped[start..start + word.len()].fill(true);
            }
            start += word.len() + 1;
        }
    }
    (dropped, icons)
}
