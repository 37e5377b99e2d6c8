//! Keys that are known by the prefix that their issuer gives them.

use std::{ops::Range, sync::LazyLock};

use super::{
    random::{is_hex, is_public, is_random, may_hold_random, secret_end},
    words::{has_digit, has_lowercase, has_uppercase, head, is_token_char, within_one_edit},
};

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Mixed,
    Hex,
    Capitals,
}

struct Prefix {
    text: &'static str,
    alphabet: Alphabet,
    /// The fewest characters after it.
    shortest: usize,
}

static PREFIXES: LazyLock<Vec<Prefix>> = LazyLock::new(|| {
    let rows = include_str!("issuers.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    rows.flat_map(|line| parse(line).expect("the built-in table is valid")).collect()
});

fn parse(line: &'static str) -> Option<Vec<Prefix>> {
    let [_issuer, alphabet, shortest, prefixes] = line.split(" | ").collect::<Vec<_>>().try_into().ok()?;
    let alphabet = match alphabet {
        "mixed" => Alphabet::Mixed,
        "hex" => Alphabet::Hex,
        "capitals" => Alphabet::Capitals,
        _ => return None,
    };
    let shortest = shortest.parse().ok()?;
    Some(prefixes.split(' ').map(|text| Prefix { text, alphabet, shortest }).collect())
}

/// After a misread prefix, a shorter run of hexadecimal digits is more likely a digest.
const SHORTEST_HEX_AFTER_MISREADING: usize = 30;
/// A key shows its randomness within this many bytes.
const OPENING: usize = 64;

/// Whether `text` starts with a prefix that would not come about by chance inside another key.
pub(super) fn starts_with_prefix(text: &str) -> bool {
    PREFIXES.iter().any(|prefix| (prefix.text.len() > 3 || prefix.text == "sk-") && text.starts_with(prefix.text))
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (start, c) in text.char_indices() {
        let starts_word = !previous.is_ascii_alphanumeric() && c.is_ascii_alphanumeric();
        previous = c;
        // Two words, in case OCR put a space in the key.
        let may_be_key = || head(&text[start..], OPENING).split(' ').take(2).any(may_hold_random);
        if starts_word && found.last().is_none_or(|last| last.end <= start) && may_be_key() {
            found.extend(PREFIXES.iter().find_map(|prefix| prefix.key_end(text, start)).map(|end| start..end));
        }
    }
    found
}

impl Prefix {
    /// Where the key that starts at `start` ends, if it has this prefix, give or take one character.
    fn key_end(&self, text: &str, start: usize) -> Option<usize> {
        let rest = &text[start..];
        let is_exact = rest.starts_with(self.text);
        // One edit leaves the first or the second character in one of the first two places.
        let may_be_misread =
            self.text.len() > 2 && rest.bytes().take(2).any(|byte| self.text.as_bytes()[..2].contains(&byte));
        if !is_exact && (!may_be_misread || is_public(text, start)) {
            return None;
        }
        let ends = rest.char_indices().map(|(at, _)| at).skip(self.text.len() - 1).take(3);
        ends.filter(|&at| within_one_edit(&rest[..at], self.text)).find_map(|at| {
            let body = start + at;
            let mut end = secret_end(text, body);
            if self.alphabet == Alphabet::Capitals && end < body + self.shortest && text[end..].starts_with(' ') {
                end = secret_end(text, end + 1);
            }
            self.is_body(&text[body..end], is_exact).then_some(end)
        })
    }

    fn is_body(&self, body: &str, is_exact: bool) -> bool {
        let signs = body.chars().filter(|&c| !is_token_char(c) && !". =".contains(c)).count();
        let longest_part = body.split(['-', '_', '.', '/']).filter(|part| is_random(part)).map(str::len).max();
        if body.len() < self.shortest || signs > 2 + body.len() / 20 {
            return false;
        }
        match self.alphabet {
            Alphabet::Capitals => {
                let others =
                    body.chars().filter(|&c| !c.is_ascii_uppercase() && !c.is_ascii_digit() && c != '-').count();
                let is_about_as_long = body.len() <= self.shortest + 4 || is_exact && self.shortest > 20;
                others <= 1 + body.len() / 20
                    && is_about_as_long
                    && (is_random(body) || is_exact && !has_lowercase(body))
                    && (is_exact || has_digit(body))
            }
            Alphabet::Hex if is_exact => is_hex(&body.replace('_', "")) && may_hold_random(body),
            Alphabet::Hex => {
                self.shortest < SHORTEST_HEX_AFTER_MISREADING
                    && body.len() >= SHORTEST_HEX_AFTER_MISREADING
                    && is_hex(body)
                    && body.matches('-').count() < 4
            }
            // A prefix that is also a word, as in `app-` and a digest, needs a body of both cases.
            Alphabet::Mixed if is_exact && (self.shortest <= 20 || self.text.len() > 4) => longest_part >= Some(8),
            Alphabet::Mixed => {
                // Services start their public IDs with a few letters and a sign too.
                let is_like_an_id = self.text.len() <= 4 && !self.text.ends_with(|c: char| c.is_ascii_alphanumeric());
                (is_exact || !is_like_an_id && body.len() >= 16)
                    && has_lowercase(body)
                    && has_uppercase(body)
                    && is_random(body)
                    && longest_part >= Some(12)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_issuer_s_key_is_found_whole() {
        for prefix in PREFIXES.iter() {
            let characters = match prefix.alphabet {
                Alphabet::Mixed => "q7Xk2LmP9vRt4WzB",
                Alphabet::Hex => "3f9a1c7e5b2d48f0",
                Alphabet::Capitals => "Q7XK2LMP4VRT4WZB",
            };
            let body: String = characters.chars().cycle().take(prefix.shortest.max(16)).collect();
            let text = format!("got {}{body} back", prefix.text);
            assert_eq!(
                find(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(),
                [&text[4..text.len() - 5]]
            );
        }
    }
}
