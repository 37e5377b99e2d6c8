//! Reads crops, and reads the stretches that it is unsure of again at a finer scale.

use std::ops::Range;

use super::{
    crop::Crop,
    letter::{Letter, mean_confidence, trimmed},
    reader::Reader,
};
use crate::{Cancel, Error};

/// A letter with less confidence is read again. A wrong digit costs the user more than a wrong letter.
const SURE_LETTER: f32 = 0.9;
const SURE_DIGIT: f32 = 0.98;
/// This many letters on each side of a doubt are read again with it, and then the rest of their words.
const CONTEXT: usize = 3;
/// They are scaled this much wider, which gives each glyph more steps.
const WIDENING: f32 = 1.15;
/// Where the first reading has a lower mean confidence, it is of a picture or another script, and is left as it is.
const HOPELESS: f32 = 0.6;

pub(super) struct Recogniser(Reader);

fn is_unsure(letters: &[Letter], at: usize) -> bool {
    let near = &letters[at.saturating_sub(1)..(at + 2).min(letters.len())];
    let in_number = near.iter().any(|letter| letter.character.is_ascii_digit());
    letters[at].confidence < if in_number { SURE_DIGIT } else { SURE_LETTER }
}

/// The runs of `letters` to read again. Each ends where a line can be cut: at a space, or between Han characters.
fn unsure_runs(letters: &[Letter]) -> Vec<Range<usize>> {
    let is_gap = |at: usize| {
        let [before, after] = [letters[at - 1], letters[at]].map(|letter| letter.character);
        before.min(after) >= '\u{4E00}' && before.max(after) <= '\u{9FFF}'
    };
    let is_space = |at: usize| letters[at].character == ' ';
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..letters.len()).filter(|&at| is_unsure(letters, at)) {
        let reached = runs.last().map_or(0, |run| run.end);
        if at + CONTEXT < reached {
            continue;
        }
        let start = (reached.max(1)..=at.saturating_sub(CONTEXT)).rfind(|&at| is_space(at - 1) || is_gap(at));
        let end = (at + CONTEXT + 1..letters.len()).find(|&at| is_space(at) || is_gap(at)).unwrap_or(letters.len());
        match runs.last_mut() {
            Some(last) if start.is_none_or(|start| start <= last.end + 1) => last.end = end,
            _ => runs.push(start.unwrap_or(0)..end),
        }
    }
    runs
}

/// The x's between which a run was read.
fn reach(letters: &[Letter], run: &Range<usize>) -> Range<f32> {
    let border = |inner: usize, outer: Option<&Letter>, end: f32| match outer {
        None => end,
        Some(outer) if outer.character == ' ' => outer.x,
        Some(outer) => outer.x.midpoint(letters[inner].x),
    };
    let before = run.start.checked_sub(1).map(|at| &letters[at]);
    border(run.start, before, f32::MIN)..border(run.end - 1, letters.get(run.end), f32::MAX)
}

/// The surer of two readings. Where they differ, its weakest letter is no surer than their contest leaves it.
fn surer(first: &[Letter], second: &[Letter]) -> Vec<Letter> {
    let certainty = |letters: &[Letter]| letters.iter().map(|letter| letter.confidence).product::<f32>();
    let is_better = !second.is_empty() && certainty(second) > certainty(first);
    let mut kept = if is_better { second } else { first }.to_vec();
    let share = certainty(&kept) / (certainty(first) + certainty(second)).max(f32::MIN_POSITIVE);
    let differ = first.iter().map(|letter| letter.character).ne(second.iter().map(|letter| letter.character));
    if let Some(weakest) =
        kept.iter_mut().min_by(|a, b| a.confidence.total_cmp(&b.confidence)).filter(|_| differ && !second.is_empty())
    {
        weakest.confidence = weakest.confidence.min(share.max(0.5));
    }
    kept
}

impl Recogniser {
    pub fn new() -> Self {
        Self(Reader::new())
    }

    /// The letters of each crop.
    pub fn read(&self, crops: &[Crop], cancel: &Cancel) -> Result<Vec<Vec<Letter>>, Error> {
        let mut lines = self.0.read(crops, cancel)?;
        let is_text = |letters: &[Letter]| {
            // A lone character gains nothing from more steps.
            letters.len() > 1
                && mean_confidence(letters) > HOPELESS
                && letters.iter().any(|letter| letter.character.is_alphanumeric())
        };
        let runs =
            |(line, letters): (usize, &Vec<Letter>)| unsure_runs(letters).into_iter().map(move |run| (line, run));
        let unsure: Vec<_> = lines.iter().enumerate().filter(|(_, letters)| is_text(letters)).flat_map(runs).collect();
        let parts: Vec<Crop> =
            unsure.iter().map(|(line, run)| crops[*line].part(reach(&lines[*line], run), WIDENING)).collect();
        for ((line, run), second) in unsure.into_iter().zip(self.0.read(&parts, cancel)?).rev() {
            let kept = surer(&lines[line][run.clone()], trimmed(&second));
            lines[line].splice(run, kept);
        }
        Ok(lines)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A capital is a doubt.
    fn letters(text: &str) -> Vec<Letter> {
        let letter = |(character, x): (char, u8)| Letter {
            character,
            x: x.into(),
            confidence: if character.is_uppercase() { 0.5 } else { 1.0 },
            ..Letter::default()
        };
        text.chars().zip(0..).map(letter).collect()
    }

    #[test]
    fn only_the_words_round_a_doubt_are_read_again() {
        let again = |text: &str| -> Vec<String> {
            let words = |run: Range<usize>| text.chars().take(run.end).skip(run.start).collect();
            unsure_runs(&letters(text)).into_iter().map(words).collect()
        };
        assert_eq!(again("first second thIrd fourth fifth sixth lasT"), ["second thIrd fourth", "lasT"]);
        assert_eq!(again("天地玄黄宇宙洪荒X日月盈昃辰宿"), ["宙洪荒X日月盈"]);
        assert_eq!(again("all is clear"), [""; 0]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn runs_hold_every_doubt_and_do_not_meet(text in "[aaaaX 字字]{1,60}") {
            let letters = letters(&text);
            let runs = unsure_runs(&letters);
            prop_assert!(runs.windows(2).all(|pair| pair[0].end < pair[1].start));
            let is_held = |at: usize| runs.iter().any(|run| run.contains(&at));
            prop_assert!((0..letters.len()).all(|at| letters[at].character != 'X' || is_held(at)));
        }
    }
}
