//! The ticks of a logarithmic axis that are printed as powers of ten. Their small exponents are often misread.

use std::sync::LazyLock;

use regex::Regex;

use super::{number::Number, page::Label};
use crate::geometry::{Grid, median};

/// Neighbouring ticks are at most this many ems apart.
const WIDEST_STEP: f32 = 25.0;

static POWER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?<mantissa>[1-9]) ?[×x] ?)?10\^?(?<minus>[-−⁻])?(?<exponent>[^0-9%.,\s]|[0-9]?$)")
        .expect("the pattern is valid")
});

/// The mantissa, the exponent if it is legible, and whether this can only be a power.
fn parse(text: &str) -> Option<(f64, Option<i32>, bool)> {
    let found = POWER.captures(text).filter(|found| found[0].len() == text.len())?;
    let sign = found["exponent"].chars().next();
    let digit = sign.and_then(|sign| {
        let raised =
            "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == sign).or("°l".chars().position(|digit| digit == sign));
        raised.map(|digit| digit as i32).or(sign.to_digit(10).map(|digit| digit as i32))
    });
    let mantissa = found.name("mantissa").and_then(|digit| digit.as_str().parse().ok());
    let is_power =
        mantissa.is_some() || found.name("minus").is_some() || sign.is_some_and(|sign| "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(sign));
    Some((
        mantissa.unwrap_or(1.0),
        digit.map(|digit| if found.name("minus").is_some() { -digit } else { digit }),
        is_power,
    ))
}

/// Gives each column of powers the values that most of its exponents agree on.
pub(super) fn settle(labels: &mut [Label]) {
    let is_candidate = |label: &Label| label.rotation == 0 && label.text.contains("10");
    let powers: Vec<_> = (0..labels.len())
        .filter(|&at| is_candidate(&labels[at]))
        .filter_map(|at| Some((at, parse(&labels[at].text)?)))
        .collect();
    let Some(em) = median(powers.iter().map(|&(at, _)| labels[at].em)) else { return };
    let grid = Grid::new(powers.iter().map(|&(at, _)| labels[at].rect));
    for mut column in grid.clusters(|rect| rect.grown(0, (WIDEST_STEP * em) as i32)).gather(powers) {
        if column.len() < 2 || !column.iter().any(|(_, (.., is_power))| *is_power) {
            continue;
        }
        column.sort_by_key(|&(at, _)| -labels[at].rect.y);
        // Going up, a new decade starts wherever the mantissa fails to rise. Bare powers may skip decades.
        let is_bare = column.iter().all(|(_, (mantissa, ..))| *mantissa == 1.0);
        let best = (1..=if is_bare { 4 } else { 1 }).rev().filter_map(|skip| {
            let mut decades = vec![0];
            column.windows(2).for_each(|pair| {
                decades.push(decades[decades.len() - 1] + skip * i32::from(pair[1].1.0 <= pair[0].1.0))
            });
            let votes: Vec<i32> = column
                .iter()
                .zip(&decades)
                .filter_map(|((_, (_, exponent, _)), decade)| Some((*exponent)? - decade))
                .collect();
            let counted = votes.iter().map(|&vote| (votes.iter().filter(|&&other| other == vote).count(), vote));
            counted
                .max()
                .filter(|&(count, _)| count >= 2 && 2 * count >= votes.len())
                .map(|(count, first)| (count, first, decades))
        });
        let best = best.max_by_key(|&(count, ..)| count);
        for (step, &(at, (mantissa, ..))) in column.iter().enumerate() {
            let value = best.as_ref().map(|(_, first, decades)| mantissa * 10f64.powi(first + decades[step]));
            labels[at].number = value.map(|value| Number { value, unit: String::new(), text: labels[at].text.clone() });
            labels[at].is_power = true;
        }
    }
}
