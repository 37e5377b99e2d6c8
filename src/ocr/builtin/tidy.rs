//! Corrections that take a whole line to see.

use super::{network::Letter, spelling::ICON};
use crate::segment::sample::median;

/// Away from Chinese, wide punctuation is ASCII with room round it; and code has no curly quotes.
fn narrow_punctuation(letters: &mut [Letter]) {
    if letters.iter().any(|letter| ('\u{4E00}'..='\u{9FFF}').contains(&letter.character)) {
        return;
    }
    let is_code = 2 * letters.iter().filter(|letter| letter.monospaced).count() > letters.len();
    for letter in letters {
        letter.character = match letter.character {
            wide @ '！'..='～' => char::from((wide as u32 - 0xFEE0) as u8),
            '“' | '”' if is_code && letter.confidence < 0.9 => '"',
            other => other,
        };
    }
}

/// Capitals set wide apart read as many short words. Only the widest gaps are spaces.
fn close_tracking(letters: &mut Vec<Letter>) {
    let words = || letters.split(|letter| letter.character == ' ');
    let singles = words()
        .filter(|word| matches!(word, [letter] if letter.character.is_ascii_uppercase() && !letter.monospaced))
        .count();
    let has_long_word = words().any(|word| word.len() > 1);
    if singles < 2 || !has_long_word || letters.iter().any(|letter| letter.character.is_lowercase()) {
        return;
    }
    let xs: Vec<f32> = words().flatten().map(|letter| letter.x).collect();
    let usual = median(xs.windows(2).map(|pair| pair[1] - pair[0])).unwrap_or(0.0);
    letters.retain(|letter| {
        let next = xs.partition_point(|&x| x < letter.x);
        letter.character != ' ' || next == 0 || next == xs.len() || xs[next] - xs[next - 1] > 1.35 * usual
    });
}

/// Some letters have one shape in both cases. Among capitals, a doubtful one is a capital too.
fn match_capitals(letters: &mut [Letter]) {
    let has_one_shape = |letter: &Letter| "cosuvwxz".contains(letter.character);
    for word in letters.split_mut(|letter| !letter.character.is_ascii_alphabetic()) {
        let capitals = word.iter().filter(|letter| letter.character.is_ascii_uppercase()).count();
        let is_sure_small = |letter: &Letter| {
            letter.character.is_ascii_lowercase() && !(has_one_shape(letter) && letter.confidence < 0.9)
        };
        if capitals >= 3 && !word.iter().any(is_sure_small) {
            word.iter_mut().for_each(|letter| letter.character.make_ascii_uppercase());
        }
    }
}

/// A doubtful character or two, set apart at either end of a line that reads well, is an icon.
fn mark_end_icons(letters: &mut [Letter]) {
    let is_space = |letter: &Letter| letter.character == ' ';
    let (Some(first), Some(last)) = (letters.iter().position(is_space), letters.iter().rposition(is_space)) else {
        return;
    };
    let usual = median(letters.iter().map(|letter| letter.confidence)).unwrap_or(0.0);
    for end in [0..first, last + 1..letters.len()] {
        let word = &mut letters[end];
        if usual > 0.97 && word.len() <= 2 && word.iter().map(|letter| letter.confidence).product::<f32>() < 0.45 {
            word.iter_mut().for_each(|letter| letter.character = ICON);
        }
    }
}

pub(super) fn tidy(letters: &mut Vec<Letter>) {
    narrow_punctuation(letters);
    match_capitals(letters);
    close_tracking(letters);
    mark_end_icons(letters);
}
