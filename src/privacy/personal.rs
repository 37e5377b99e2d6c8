//! E-mail addresses, and phone, ID and card numbers.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

static DETAILS: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"[A-Za-z0-9._%+-]+@[A-Za-z][A-Za-z0-9-]*(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}",
        r"[0-9]+@[0-9]+\.(?:com|net|cn)",
        // A Chinese resident's ID holds a date of birth.
        r"(?-u:\b)[1-9][0-9]{5} ?(?:19|20)[0-9]{2}[01][0-9][0-3][0-9] ?[0-9]{3}[0-9Xx](?-u:\b)",
        // Cards as they are printed. A misread digit would fail the check digit, so it is not tested.
        r"(?-u:\b)[2-6][0-9]{3}(?:(?:[ -][0-9]{4}){3}(?: [0-9]{3})?|[ -][0-9]{6}[ -][0-9]{5})(?-u:\b)",
        r"(?-u:\b)(?<card>[2-6][0-9]{14,18})(?-u:\b)",
        // A US social security number.
        r"(?-u:\b)[0-9]{3}-[0-9]{2}-[0-9]{4}(?-u:\b)",
        // Phones: international, Chinese mobile and fixed, North American.
        r"\+[1-9](?:[ ().-]{0,2}[0-9]){8,14}(?-u:\b)",
        r"(?-u:\b)1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}(?-u:\b)",
        r"(?-u:\b)0[0-9]{2,3}[ -][0-9]{3,4}[ -]?[0-9]{4}(?-u:\b)",
        r"(?:\([2-9][0-9]{2}\) ?|(?-u:\b)[2-9][0-9]{2}[.-])[0-9]{3}[.-][0-9]{4}(?-u:\b)",
    ];
    Regex::new(&patterns.join("|")).expect("the built-in patterns are valid")
});

pub(super) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    DETAILS
        .captures_iter(text)
        .filter(|groups| groups.name("card").is_none_or(|digits| passes_luhn(digits.as_str())))
        .map(|groups| groups.get_match().range())
}

fn passes_luhn(digits: &str) -> bool {
    let weighted = digits.bytes().rev().zip([1, 2].into_iter().cycle()).map(|(digit, by)| u32::from(digit - b'0') * by);
    weighted.map(|value| value / 10 + value % 10).sum::<u32>() % 10 == 0
}
