//! A character as a reader saw it, and the look of a run of them.

use crate::{
    evidence::{Block, Mark},
    geometry::median,
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Letter {
    pub character: char,
    /// Of its centre, in pixels: in the picture or, for a line that the finder marked, from the line's start.
    pub x: f32,
    pub confidence: f32,
    pub monospaced: bool,
    pub bold: bool,
    pub serif: bool,
    /// As CSS counts it.
    pub weight: f32,
    /// In pixels of the picture.
    pub em: f32,
}

pub(super) fn mean_confidence(letters: &[Letter]) -> f32 {
    letters.iter().map(|letter| letter.confidence).sum::<f32>() / letters.len().max(1) as f32
}

/// Without spaces at its ends.
pub(super) fn trimmed(letters: &[Letter]) -> &[Letter] {
    let is_ink = |letter: &Letter| letter.character != ' ';
    let first = letters.iter().position(is_ink).unwrap_or(0);
    &letters[first..letters.iter().rposition(is_ink).map_or(0, |last| last + 1)]
}

/// Whether the Latin letters are in a monospaced face, by their shapes.
pub(super) fn look_monospaced(letters: &[Letter]) -> bool {
    let latin = || letters.iter().filter(|letter| letter.character.is_ascii_graphic());
    3 * latin().filter(|letter| letter.monospaced).count() > 2 * latin().count()
}

/// Gives `block` the size, weight and serifs of its `letters`.
pub(super) fn set_style(block: &mut Block, letters: &[Letter]) {
    let inked = || letters.iter().filter(|letter| letter.character != ' ');
    // Signs say little of their face.
    let has_words = inked().any(|letter| letter.character.is_alphanumeric());
    let telling = || inked().filter(|letter| letter.character.is_alphanumeric() || !has_words);
    block.em = median(telling().map(|letter| letter.em));
    let weight = median(telling().map(|letter| letter.weight));
    block.font_weight = weight.map(|weight| 100 * (weight / 100.0).round().clamp(1.0, 9.0) as u16);
    block.serif = 2 * telling().filter(|letter| letter.serif).count() > telling().count();
    if letters.len() > 1 && inked().filter(|letter| !letter.bold).count() <= letters.len() / 8 {
        block.marks.push(Mark::Bold);
    }
}
