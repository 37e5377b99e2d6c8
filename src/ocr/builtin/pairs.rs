//! Chooses between look-alike Han characters by how often each stands beside its neighbours.

use std::sync::LazyLock;

/// What the second head names, by class.
pub(super) static ALPHABET: LazyLock<Vec<char>> =
    LazyLock::new(|| include_str!("../../../models/alphabet.txt").chars().collect());
/// Written by `training/pairs.py`: sorted `u32`s of two 14-bit classes and a 4-bit score in half nats.
static PAIRS: &[u8] = include_bytes!("../../../models/pairs.bin");
/// In place of the second class: the score is the first one's own frequency.
const ALONE: usize = 0x3FFF;
/// How far the language may overrule the pixels. The network has seen common characters more often already.
const PAIR_WEIGHT: f32 = 0.8;
const FREQUENCY_WEIGHT: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Guess {
    pub class: usize,
    pub probability: f32,
}

/// The few classes worth weighing, likeliest first. Never empty.
pub(super) fn likeliest(probabilities: &[f32]) -> Vec<Guess> {
    let above = |floor: f32| -> Vec<Guess> {
        let all = probabilities.iter().enumerate().map(|(class, &probability)| Guess { class, probability });
        all.filter(|guess| guess.probability > floor).collect()
    };
    let mut guesses = above(0.0005);
    guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    guesses.truncate(8);
    if guesses.is_empty() { vec![Guess { class: 0, probability: f32::MIN_POSITIVE }] } else { guesses }
}

fn nats(first: usize, second: usize) -> Option<f32> {
    let (entries, key) = (PAIRS.as_chunks().0, (first << 14 | second) as u32);
    let at = entries.binary_search_by_key(&key, |&entry| u32::from_le_bytes(entry) >> 4).ok()?;
    Some(f32::from(entries[at][0] & 15) / 2.0)
}

/// How much likelier than chance it is that each character follows the one before, as a mean in nats.
pub(super) fn fluency(text: &str) -> f32 {
    let class = |character: char| ALPHABET.iter().position(|&known| known == character);
    let classes: Vec<Option<usize>> = text.chars().filter(|&character| character != ' ').map(class).collect();
    let total: f32 = classes.windows(2).filter_map(|pair| nats(pair[0]?, pair[1]?)).sum();
    total / (classes.len().max(2) - 1) as f32
}

/// The best guess at each place of a run of characters, given its neighbours, by the forward-backward algorithm.
pub(super) fn choose(options: &[Vec<Guess>]) -> Vec<Guess> {
    // Punctuation and signs have no entry, and count as fairly common.
    let own = |guess: &Guess| guess.probability * (FREQUENCY_WEIGHT * nats(guess.class, ALONE).unwrap_or(2.5)).exp();
    let bond = |a: &Guess, b: &Guess| (PAIR_WEIGHT * nats(a.class, b.class).unwrap_or(0.0)).exp();
    let support = |order: Vec<usize>, bond: &dyn Fn(&Guess, &Guess) -> f32| {
        let mut support: Vec<Vec<f32>> = options.iter().map(|guesses| vec![1.0; guesses.len()]).collect();
        for step in order.windows(2).filter(|step| options[step[1]].len() > 1) {
            let (from, to) = (step[0], step[1]);
            let sources: Vec<_> = options[from].iter().zip(&support[from]).map(|(g, s)| (g, s * own(g))).collect();
            let total: f32 = sources.iter().map(|source| source.1).sum();
            support[to] =
                options[to].iter().map(|b| sources.iter().map(|(a, w)| w / total * bond(a, b)).sum()).collect();
        }
        support
    };
    let before = support((0..options.len()).collect(), &bond);
    let after = support((0..options.len()).rev().collect(), &|b, a| bond(a, b));
    let best = |(at, guesses): (usize, &Vec<Guess>)| {
        let weights: Vec<f32> = (0..guesses.len()).map(|i| own(&guesses[i]) * before[at][i] * after[at][i]).collect();
        let best = (0..guesses.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
        let considered: f32 = guesses.iter().map(|guess| guess.probability).sum();
        Guess { class: guesses[best].class, probability: considered * weights[best] / weights.iter().sum::<f32>() }
    };
    options.iter().enumerate().map(best).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_settles_a_tie_but_not_a_clear_reading() {
        let alphabet = &*ALPHABET;
        let guess = |c, probability| Guess { class: alphabet.iter().position(|&a| a == c).unwrap(), probability };
        let first = |options: &[Vec<Guess>]| alphabet[choose(options)[0].class];
        assert_eq!(first(&[vec![guess('巳', 0.6), guess('已', 0.4)], vec![guess('经', 1.0)]]), '已');
        assert_eq!(first(&[vec![guess('巳', 0.9994), guess('已', 0.0006)], vec![guess('经', 1.0)]]), '巳');
    }
}
