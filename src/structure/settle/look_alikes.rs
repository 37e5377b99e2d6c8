//! Decides, where OCR read a character and the screen model sees an icon, a switch or no text, which of them is right.

use std::ops::Range;

use crate::{
    evidence::{Block, ControlKind, Glyph, Rect},
    geometry::{Grid, on_one_row},
    screen::{Sight, Trait},
    structure::{
        scene::{Scene, is_wide},
        text::Text,
    },
};

/// OCR is sure of a character from this confidence.
const SURE: f32 = 0.9;
/// Characters with this mean confidence were read, not guessed.
const LEGIBLE: f32 = 0.75;
/// From this many legible letters, what was read is a word. No icon passes for one.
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

/// Whether these characters are text whatever stands over them: a word, part of one, or part of a line of code.
fn is_running_text(block: &Block, range: &Range<usize>) -> bool {
    let own = &block.glyphs[range.clone()];
    let is_legible = own.iter().map(|glyph| glyph.confidence).sum::<f32>() >= LEGIBLE * own.len() as f32;
    let neighbours = [range.start.checked_sub(1), Some(range.end)].map(|at| at.and_then(|at| block.glyphs.get(at)));
    let attached = neighbours.iter().flatten().filter(|glyph| glyph.character != ' ').count();
    let is_code = block.monospaced && letters(&block.glyphs) > letters(own) + WORD;
    let is_punctuation = letters(&block.glyphs) >= WORD && own.iter().all(|glyph| "-_.".contains(glyph.character));
    is_legible && (letters(own) >= WORD || attached == 2 || is_punctuation)
        || are_sure(own) && (is_code || attached > 0)
}

fn is_switch(kind: Option<ControlKind>) -> bool {
    matches!(kind, Some(ControlKind::Checkbox | ControlKind::Radio | ControlKind::Toggle | ControlKind::Slider))
}

/// Says for each block which glyphs are no text, and takes out of the scene's sight what is text after all.
pub(super) fn sort_out(scene: &mut Scene, text: &Text) -> Vec<Vec<bool>> {
    // Beside code, every sign counts.
    let pitches = super::monospace::pitches_around(text);
    let is_code_sign = |id: usize| pitches[id].is_some() && text[id].text.chars().all(|c| "{}[]();,".contains(c));
    let Sight { cells, elements, icons } = &mut scene.sight;
    icons.retain(|icon| {
        let is_text = |(id, range): (usize, Range<usize>)| {
            let own = &text[id].glyphs[range.clone()];
            let is_number = own.iter().all(|glyph| glyph.character.is_ascii_digit() && glyph.confidence >= LEGIBLE);
            let is_unsure_icon = icon.name.is_none()
                || cells.chance(Trait::Text, icon.rect) > cells.chance(Trait::Icon, icon.rect) / 2.0;
            is_number && are_sure(own)
                || is_code_sign(id)
                || is_running_text(&text[id], &range)
                || is_unsure_icon && (are_sure(own) && letters(own) > 0 || is_number)
        };
        !read_in(text, icon.rect).any(is_text)
    });
    elements.retain(|element| {
        // A toggle may have a word written on it.
        let is_inscription =
            |id: usize| element.kind == Some(ControlKind::Toggle) && element.rect.contains(text[id].rect);
        let is_text = |(id, range): (usize, Range<usize>)| is_running_text(&text[id], &range) && !is_inscription(id);
        !is_switch(element.kind) || !read_in(text, element.rect).any(is_text)
    });
    let mut dropped: Vec<Vec<bool>> = text.iter().map(|block| vec![false; block.glyphs.len()]).collect();
    let switches = elements.iter().filter(|element| is_switch(element.kind)).map(|element| element.rect);
    for rect in icons.iter().map(|icon| icon.rect).chain(switches) {
        for (id, range) in read_in(text, rect).filter(|(id, range)| !is_running_text(&text[*id], range)) {
            dropped[id][range].fill(true);
        }
    }
    let pictures = Grid::new(crate::structure::pictures::areas(scene));
    for (id, dropped) in dropped.iter_mut().enumerate().filter(|(id, _)| !is_code_sign(*id)) {
        let block = &text[id];
        let count = letters(&block.glyphs);
        if pictures.holds(block.rect) && count <= CHANCE_LETTERS && (count < 2 || block.confidence <= CREDIBLE) {
            dropped.fill(true);
        }
        let mut start = 0;
        for word in block.glyphs.split(|glyph| glyph.character == ' ') {
            let is_sign = if are_sure(word) {
                letters(word) == 0 && block.glyphs.len() == word.len()
            } else {
                letters(word) < WORD
            };
            let is_sign = is_sign && !word.iter().any(|glyph| glyph.character.is_ascii_digit());
            let rect = Rect::around(word.iter().map(|glyph| glyph.rect)).filter(|_| is_sign && word.len() <= WORD);
            if rect.is_some_and(|rect| scene.chance(Trait::Text, rect) < NO_TEXT && !scene.sees(Trait::Code, rect)) {
                dropped[start..start + word.len()].fill(true);
            }
            start += word.len() + 1;
        }
    }
    dropped
}
