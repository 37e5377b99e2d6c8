//! In monospaced text, spaces are counted from the character grid.

use super::letter::Letter;
use crate::geometry::median;

/// The distance between columns, if the Latin letters keep to a grid.
fn fitted_pitch(letters: &[Letter]) -> Option<f32> {
    let is_narrow = |letter: &Letter| letter.character.is_ascii_graphic();
    let steps: Vec<f32> =
        letters.windows(2).filter(|pair| pair.iter().all(is_narrow)).map(|pair| pair[1].x - pair[0].x).collect();
    let rough = median(steps.iter().copied()).filter(|_| steps.len() >= 2)?;
    let regular: Vec<f32> = steps.iter().copied().filter(|step| (step / rough - 1.0).abs() < 0.3).collect();
    (10 * regular.len() >= 8 * steps.len()).then(|| regular.iter().sum::<f32>() / regular.len() as f32)
}

/// Whether thin and broad letters take the same room; `None` when the line has too few of either to tell.
pub(super) fn keeps_to_a_grid(letters: &[Letter]) -> Option<bool> {
    let step = |counts: fn(char) -> bool| {
        let is_latin = |three: &&[Letter]| three.iter().all(|letter| letter.character.is_ascii());
        let around = letters
            .windows(3)
            .filter(is_latin)
            .filter(|three| counts(three[1].character) && three[0].character != ' ' && three[2].character != ' ');
        let steps: Vec<f32> = around.map(|three| three[2].x - three[0].x).collect();
        (steps.len() >= 3).then(|| median(steps)).flatten()
    };
    let ratio =
        step(|c| "iljtfrI.,:;'()[]/!|".contains(c))? / step(|c| c.is_ascii_alphanumeric() && !"iljtfrI".contains(c))?;
    // A line that mixes the two kinds falls between.
    (!(0.88..0.97).contains(&ratio)).then_some(ratio >= 0.97 && letters.iter().any(|letter| letter.monospaced))
}

/// The letters, with as many spaces between them as there are empty columns, and the pitch. `None` when they are off the grid.
pub(super) fn respaced(letters: &[Letter]) -> Option<(Vec<Letter>, f32)> {
    let pitch = fitted_pitch(letters)?;
    let mut spaced: Vec<Letter> = Vec::new();
    let mut read_space = None;
    for &letter in letters {
        if letter.character == ' ' {
            read_space = Some(letter);
            continue;
        }
        if let Some(&last) = spaced.last() {
            let columns = (letter.x - last.x) / pitch;
            let on_grid =
                last.character.is_ascii() && letter.character.is_ascii() && (last.monospaced || letter.monospaced);
            if on_grid && columns < 0.5 {
                // One glyph read twice.
                spaced.pop();
                spaced.push(if letter.confidence > last.confidence { letter } else { last });
                continue;
            }
            // Two columns with no space read may hide a letter that was missed; the reader's doubt then stays.
            let spaces = if on_grid && (columns - columns.round()).abs() < 0.35 {
                columns.round() as usize - 1
            } else {
                usize::from(read_space.is_some())
            };
            let confidence = read_space.map_or(0.8, |space| space.confidence.max(0.98));
            let x = |space: usize| last.x + (letter.x - last.x) * space as f32 / (spaces + 1) as f32;
            spaced.extend((1..=spaces).map(|space| Letter { character: ' ', x: x(space), confidence, ..letter }));
        }
        spaced.push(letter);
        read_space = None;
    }
    Some((spaced, pitch))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respace(placed: &[(char, f32)]) -> Option<String> {
        let letter = |&(character, x)| Letter { character, x, confidence: 0.9, monospaced: true, ..Letter::default() };
        Some(
            respaced(&placed.iter().map(letter).collect::<Vec<_>>())?.0.iter().map(|letter| letter.character).collect(),
        )
    }

    #[test]
    fn spaces_follow_the_columns() {
        let placed =
            [('a', 0.0), ('b', 8.2), (' ', 12.0), ('c', 15.9), ('d', 24.0), (' ', 36.0), ('e', 48.1), ('f', 56.0)];
        assert_eq!(respace(&placed).as_deref(), Some("abcd  ef"));
    }

    #[test]
    fn proportional_text_is_left_alone() {
        assert_eq!(respace(&[('i', 0.0), ('l', 3.0), ('m', 11.0), ('W', 25.0), ('i', 33.0)]), None);
    }
}
