//! Corrections that take a whole line to see.

use super::{
    letter::Letter,
    spelling::{FOREIGN, ICON},
};
use crate::geometry::median;

fn is_han(letter: &Letter) -> bool {
    ('\u{4E00}'..='\u{9FFF}').contains(&letter.character)
}

fn is_code(letters: &[Letter]) -> bool {
    2 * letters.iter().filter(|letter| letter.monospaced).count() > letters.len()
}

/// Away from Chinese, `个` is an arrow.
fn point_upwards(letters: &mut [Letter]) {
    let has_digit = letters.iter().any(|letter| letter.character.is_ascii_digit());
    if let [first, rest @ ..] = letters
        && first.character == '个'
        && has_digit
        && !rest.iter().any(is_han)
    {
        first.character = '↑';
    }
}

/// Away from Chinese, wide punctuation is ASCII with room round it; and code has no curly quotes or long dashes.
fn narrow_punctuation(letters: &mut [Letter]) {
    if letters.iter().any(is_han) {
        return;
    }
    let is_code = is_code(letters);
    for letter in letters {
        letter.character = match letter.character {
            wide @ '！'..='～' => char::from((wide as u32 - 0xFEE0) as u8),
            '–' | '—' if is_code && letter.confidence < 0.9 => '-',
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

/// A few doubtful characters, set apart at either end of a line that reads well, are an icon. So is a divider.
fn mark_end_icons(letters: &mut [Letter]) {
    let is_space = |letter: &Letter| letter.character == ' ';
    let (Some(first), Some(last)) = (letters.iter().position(is_space), letters.iter().rposition(is_space)) else {
        return;
    };
    let usual = median(letters.iter().map(|letter| letter.confidence)).unwrap_or(0.0);
    let (is_code, han_count) = (is_code(letters), letters.iter().filter(|letter| is_han(letter)).count());
    for end in [0..first, last + 1..letters.len()] {
        let word = &mut letters[end];
        let certainty: f32 = word.iter().map(|letter| letter.confidence).product();
        let is_icon = match word {
            _ if is_code => {
                word.len() <= 2 && certainty < 0.45 && word.iter().any(|letter| !letter.character.is_ascii())
            }
            [only] if only.character == '|' => true,
            [only] if !only.character.is_ascii_alphanumeric() && (han_count < 3 || !is_han(only)) => certainty < 0.7,
            _ => word.len() <= 2 && certainty < 0.45 || word.len() <= 4 && certainty < 0.15,
        };
        if usual > 0.97 && is_icon {
            word.iter_mut().for_each(|letter| letter.character = ICON);
        }
    }
}

/// `I` and `l` are one stroke in many faces, and no word starts with three of the latter.
fn capitalise_triple_l(letters: &mut [Letter]) {
    for word in letters.split_mut(|letter| !letter.character.is_ascii_alphabetic()) {
        if word.len() > 4 && word[..3].iter().all(|letter| letter.character == 'l' && !letter.monospaced) {
            word[0].character = 'I';
        }
    }
}

/// In prose, a long dash or an arrow may be read as a hyphen and itself, or as a piece of a box.
fn join_dashes(letters: &mut Vec<Letter>) {
    if is_code(letters) || letters.iter().any(|letter| "│┌┐└┘├┤┬┴┼".contains(letter.character)) {
        return;
    }
    letters.iter_mut().filter(|letter| letter.character == '─').for_each(|letter| letter.character = '—');
    letters.dedup_by(|next, kept| {
        let is_one = kept.character == '-' && "→—".contains(next.character)
            || "←—".contains(kept.character) && next.character == '-';
        if is_one && kept.character == '-' {
            *kept = *next;
        }
        is_one
    });
}

/// Han characters are as wide as the line is high, so two that stand much closer are one, seen twice.
fn drop_echoes(letters: &mut Vec<Letter>, line_height: i32) {
    letters.dedup_by(|next, kept| {
        let is_echo = is_han(next) && next.character == kept.character && next.x - kept.x < 0.45 * line_height as f32;
        if is_echo {
            (kept.x, kept.confidence) = (kept.x.midpoint(next.x), kept.confidence.max(next.confidence));
        }
        is_echo
    });
}

/// Amid a script that is not covered, what looks like an icon is a letter too.
fn spread_foreign(letters: &mut [Letter]) {
    let foreign = letters.iter().filter(|letter| letter.character == FOREIGN).count();
    if foreign >= 2 && 4 * foreign >= letters.len() {
        letters.iter_mut().filter(|letter| letter.character == ICON).for_each(|letter| letter.character = FOREIGN);
    }
}

/// In Chinese fonts the two double quotes are all but alike. The one after an opening one closes it.
fn pair_quotes(letters: &mut [Letter]) {
    let mut is_open = false;
    for letter in letters.iter_mut().filter(|letter| "“”".contains(letter.character)) {
        if is_open && letter.confidence < 0.95 {
            letter.character = '”';
        }
        is_open = letter.character == '“';
    }
}

/// A doubtful space inside a word is loose setting, if the line's sure spaces are clearly wider.
fn close_loose_words(letters: &mut Vec<Letter>) {
    let spaces = |keep: fn(&[Letter]) -> bool| {
        let around = letters.windows(3).filter(move |three| three[1].character == ' ' && keep(three));
        around.map(|three| (three[1].x, three[2].x - three[0].x))
    };
    let sure: Vec<f32> = spaces(|three| three[1].confidence > 0.9).map(|(_, width)| width).collect();
    let Some(usual) = median(sure.iter().copied()).filter(|_| sure.len() >= 2) else { return };
    let is_doubtful = |three: &[Letter]| {
        three[1].confidence < 0.75 && [three[0], three[2]].iter().all(|letter| letter.character.is_ascii_lowercase())
    };
    let loose: Vec<f32> = spaces(is_doubtful).filter(|&(_, width)| width < 0.78 * usual).map(|(x, _)| x).collect();
    letters.retain(|letter| letter.character != ' ' || !loose.contains(&letter.x));
}

pub(super) fn tidy(letters: &mut Vec<Letter>, line_height: i32) {
    drop_echoes(letters, line_height);
    join_dashes(letters);
    point_upwards(letters);
    narrow_punctuation(letters);
    pair_quotes(letters);
    match_capitals(letters);
    capitalise_triple_l(letters);
    close_loose_words(letters);
    close_tracking(letters);
    mark_end_icons(letters);
    spread_foreign(letters);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tidies proportional letters that stand `step` pixels apart in a line 20 px high. A `?` doubts the one before it.
    fn tidied(text: &str, step: f32) -> String {
        let mut letters: Vec<Letter> = Vec::new();
        for character in text.chars() {
            match letters.last_mut() {
                Some(last) if character == '?' => last.confidence = 0.6,
                _ => letters.push(Letter {
                    character,
                    x: step * letters.len() as f32,
                    confidence: 1.0,
                    ..Letter::default()
                }),
            }
        }
        tidy(&mut letters, 20);
        letters.iter().map(|letter| letter.character).collect()
    }

    #[test]
    fn a_narrow_doubtful_space_is_closed() {
        let letter = |(character, x): (char, f32)| Letter {
            character,
            x,
            confidence: if x == 8.0 { 0.6 } else { 1.0 },
            ..Letter::default()
        };
        let xs = [0.0, 5.0, 8.0, 11.0, 16.0, 21.0, 26.0, 31.0, 36.0];
        let mut letters: Vec<Letter> = "ar e a on".chars().zip(xs).map(letter).collect();
        tidy(&mut letters, 12);
        assert_eq!(letters.iter().map(|letter| letter.character).collect::<String>(), "are a on");
    }

    #[test]
    fn what_the_whole_line_shows_is_corrected() {
        let cases = [
            ("lang.lllegalState", 9.0, "lang.IllegalState"),
            ("one -→ two ─ three", 9.0, "one → two — three"),
            ("田? Processes", 9.0, "\u{FFFC} Processes"),
            ("| Next page", 9.0, "\u{FFFC} Next page"),
            ("2018 年 8 月首发 日?", 20.0, "2018 年 8 月首发 日"),
            ("中中心", 6.0, "中心"),
            ("个 12%", 9.0, "↑ 12%"),
            ("谢谢", 20.0, "谢谢"),
        ];
        for (read, step, expected) in cases {
            assert_eq!(tidied(read, step), expected);
        }
    }
}
