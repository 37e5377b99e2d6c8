//! Chooses each glyph's character, weighing what the network saw against what is likely beside its neighbours.

use super::decode::{FOREIGN_CLASS, ICON_CLASS, Spike, WIDE_CLASS};

/// Stands for a symbol that is no character.
pub(super) const ICON: char = '\u{FFFC}';
/// Stands for a letter of a script that the recogniser does not cover.
pub(super) const FOREIGN: char = '\u{FFFD}';

/// Written by `training/spelling.py`: for each three symbols, minus the log of the third's probability, in quarter nats.
static TRIPLES: &[u8; SYMBOLS * SYMBOLS * SYMBOLS] = include_bytes!("../../../models/triples.bin");
const SYMBOLS: usize = 96;
/// How far spelling may overrule the pixels. The network knows some spelling already.
const SPELLING_WEIGHT: f32 = 0.35;
/// The same in monospaced faces, which are drawn to keep look-alikes apart, and hold names that are no words.
const CODE_SPELLING_WEIGHT: f32 = 0.15;
/// Training shows accents and signs this many times more often than screens do.
const ACCENT_RARITY: f32 = 6.0;
const SIGN_RARITY: f32 = 2.5;
/// The least weight of `I` beside `l`, or the reverse.
const TWIN_FLOOR: f32 = 0.12;

/// What the second head makes of a glyph: a character and its probability.
pub(super) type WideGuess = Option<(char, f32)>;

fn symbol(character: char) -> usize {
    (character as usize).wrapping_sub(32).min(SYMBOLS - 1)
}

/// The characters that a glyph may be, with their weights before spelling.
fn candidates(spike: &Spike, wide: WideGuess, line_is_foreign: bool, monospaced: bool) -> Vec<(char, f32)> {
    let weigh = |&(class, probability): &(usize, f32)| match class {
        ICON_CLASS => Some((ICON, probability * if monospaced { 0.25 } else { 1.0 })),
        FOREIGN_CLASS => Some((FOREIGN, probability * if line_is_foreign { 4.0 } else { 0.03 })),
        WIDE_CLASS => wide.map(|(character, fit)| match character {
            // Icons fit no Han character well, so a very good fit is evidence in itself.
            '\u{4E00}'.. if fit > 0.97 => (character, probability * 6.0),
            '\u{3000}'.. | '‘'..='”' | '–' | '—' | '•' => (character, probability * fit.max(0.3)),
            _ if character.is_alphabetic() => (character, probability * fit / ACCENT_RARITY),
            _ => (character, probability * fit / SIGN_RARITY),
        }),
        _ => Some((char::from(class as u8 + 31), probability)),
    };
    let mut weighed: Vec<_> = spike.options.iter().filter_map(weigh).collect();
    // In many faces these two are one and the same stroke, however sure the network is.
    if let Some(&(seen @ ('l' | 'I'), weight)) = weighed.first() {
        let twin = if seen == 'l' { 'I' } else { 'l' };
        match weighed.iter_mut().find(|option| option.0 == twin) {
            Some(option) => option.1 = option.1.max(TWIN_FLOOR * weight),
            None => weighed.push((twin, TWIN_FLOOR * weight / 8.0)),
        }
    }
    weighed
}

/// Each glyph's character, and how sure that is.
pub(super) fn choose(spikes: &[Spike], wide_guesses: &[WideGuess], monospaced: bool) -> Vec<(char, f32)> {
    let spelling_weight = if monospaced { CODE_SPELLING_WEIGHT } else { SPELLING_WEIGHT };
    let foreign: f32 = spikes
        .iter()
        .flat_map(|spike| &spike.options)
        .filter(|option| option.0 == FOREIGN_CLASS)
        .map(|option| option.1)
        .sum();
    let line_is_foreign = foreign > 1.5 && foreign > 0.2 * spikes.len() as f32;
    let options: Vec<_> = spikes
        .iter()
        .zip(wide_guesses)
        .map(|(spike, &wide)| candidates(spike, wide, line_is_foreign, monospaced && spikes.len() >= 8))
        .collect();
    let heaviest =
        |options: &[(char, f32)]| options.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((FOREIGN, 0.0));
    // Two spaces stand for each end of the line.
    let mut symbols: Vec<usize> =
        [0, 0].into_iter().chain(options.iter().map(|options| symbol(heaviest(options).0))).chain([0]).collect();
    symbols[0] = symbol('.');
    let mut chosen = Vec::new();
    for (at, mut options) in options.into_iter().enumerate() {
        if options.len() > 1 {
            // Spelling only moves weight between ASCII characters.
            let ascii = |options: &[(char, f32)]| {
                options.iter().filter(|option| option.0.is_ascii()).map(|option| option.1).sum::<f32>()
            };
            let before = ascii(&options);
            for (character, weight) in options.iter_mut().filter(|option| option.0.is_ascii()) {
                symbols[at + 2] = symbol(*character);
                let triples = symbols[at..].windows(3).take(3);
                let cost: f32 =
                    triples.map(|t| f32::from(TRIPLES[(t[0] * SYMBOLS + t[1]) * SYMBOLS + t[2]]) / 4.0).sum();
                *weight *= (-spelling_weight * cost).exp();
            }
            let scale = before / ascii(&options).max(f32::MIN_POSITIVE);
            options.iter_mut().filter(|option| option.0.is_ascii()).for_each(|option| option.1 *= scale);
        }
        let (character, weight) = heaviest(&options);
        symbols[at + 2] = symbol(character);
        let share = weight / options.iter().map(|option| option.1).sum::<f32>().max(f32::MIN_POSITIVE);
        let fit = wide_guesses[at].filter(|wide| wide.0 == character).map_or(1.0, |wide| wide.1);
        chosen.push((character, share * fit * spikes[at].presence));
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Spells `text`, in which `?` is a glyph with these odds.
    fn spelled(text: &str, odds: &[(char, f32)]) -> String {
        let class = |character: char| symbol(character) + 1;
        let options =
            |c| if c == '?' { odds.iter().map(|&(c, p)| (class(c), p)).collect() } else { vec![(class(c), 1.0)] };
        let spikes: Vec<Spike> =
            text.chars().map(|c| Spike { center: 0.0, options: options(c), presence: 1.0 }).collect();
        choose(&spikes, &vec![None; spikes.len()], false).iter().map(|choice| choice.0).collect()
    }

    #[test]
    fn neighbours_settle_a_tie_but_not_a_clear_reading() {
        assert_eq!(spelled("?f you", &[('l', 0.6), ('I', 0.4)]), "If you");
        assert_eq!(spelled("ro?t", &[('0', 0.6), ('o', 0.4)]), "root");
        assert_eq!(spelled("ro?t", &[('0', 0.995), ('o', 0.005)]), "ro0t");
    }
}
