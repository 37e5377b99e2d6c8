//! Which characters are doubtful. One score decides: the chance that their word is wrong. `training/calibrate.py` fits it.

use crate::{
    evidence::{Block, Glyph, Mark, Span},
    structure::{ink, scene::is_wide},
};

/// A word is right about as often as the product of its characters' confidences, to this power.
const CALIBRATION: f32 = 0.7;
/// From this chance of being wrong a word is doubtful, and one with a digit in it. A wrong number does more harm, and
/// its context seldom shows it.
const DOUBTFUL_WORD: f32 = 0.3;
const DOUBTFUL_NUMBER: f32 = 0.05;
/// Of a doubtful word, the least sure character is marked, and any with less confidence than this.
const UNSURE: f32 = 0.6;
/// Smaller body text, in pixels, is too small to trust.
const SMALLEST_TRUSTED: f32 = 8.5;

/// For each glyph, whether it is marked.
fn marked(glyphs: &[Glyph]) -> Vec<bool> {
    let is_apart = |glyph: &Glyph| glyph.character == ' ' || is_wide(glyph.character);
    let words = glyphs.chunk_by(|a, b| !is_apart(a) && !is_apart(b));
    let marks = |word: &[Glyph]| {
        let confidences = || word.iter().map(|glyph| glyph.confidence);
        let has_digit = word.iter().any(|glyph| glyph.character.is_numeric());
        let limit = if has_digit { DOUBTFUL_NUMBER } else { DOUBTFUL_WORD };
        let is_doubtful = 1.0 - confidences().product::<f32>().powf(CALIBRATION) > limit && word[0].character != ' ';
        let least = confidences().fold(1.0, f32::min).max(UNSURE);
        let is_marked = |glyph: &Glyph| is_doubtful && glyph.confidence <= least || glyph.character == '\u{FFFD}';
        word.iter().map(is_marked).collect::<Vec<_>>()
    };
    words.flat_map(marks).collect()
}

pub(super) fn spans(block: &Block) -> Vec<Span> {
    let mut end = 0;
    let span = |run: &[bool]| {
        end += run.len();
        run[0].then(|| ink::span(block, end - run.len()..end, None, Some(Mark::Doubtful)))
    };
    marked(&block.glyphs).chunk_by(|a, b| a == b).filter_map(span).collect()
}

/// A sentence, if the body text's `em` is too small to trust.
pub(crate) fn small_text(em: f32) -> Option<String> {
    (em < SMALLEST_TRUSTED).then(|| {
        format!("The text is very small ({em:.0} px): digits and punctuation may be misread. A larger capture would read better.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    /// What is marked in `text` when the characters at some places have these confidences.
    fn doubted(text: &str, confidences: &[(usize, f32)]) -> Vec<String> {
        let mut line = block(text, 0, 0);
        line.glyphs.iter_mut().for_each(|glyph| glyph.confidence = 1.0);
        confidences.iter().for_each(|&(at, confidence)| line.glyphs[at].confidence = confidence);
        spans(&line).into_iter().map(|span| span.text).collect()
    }

    #[test]
    fn a_slight_doubt_marks_a_number_but_not_a_word() {
        assert_eq!(doubted("paid 28,036.60", &[(1, 0.8), (7, 0.8)]), [","]);
    }

    #[test]
    fn many_slight_doubts_add_up() {
        assert_eq!(doubted("shipping today", &[(0, 0.8), (1, 0.8), (2, 0.7), (3, 0.8), (10, 0.8)]), ["i"]);
    }
}
