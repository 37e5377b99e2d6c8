//! Tells the strings that machines make up from those that people write, and finds where one ends.

use std::ops::Range;

use super::{
    vocabulary::ID_WORDS,
    words::{has_digit, has_uppercase, is_mixed_case, is_token_char, parts, tail, until},
};

/// For each letter from a to z, those that often follow it. Together they make 98.5% of the pairs in the words of
/// programs and their manuals, and under half of the pairs in random letters.
#[rustfmt::skip]
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", "aceijlmorsuy", "acehiklorstuy", "adegilorstuy", "abcdefghilmnopqrstuvwxy", "aefilorstuy",
    "aeghilnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "eu", "aeilnsw", "acdefilnopstuvy", "abeilmopsu",
    "acdefgiklmnopstuvy", "abcdefgiklmnoprstuvwx", "adehiloprstuy", "u", "acdefgiklmnoprstuvwy", "acefhiklmnoprstuwy",
    "acdefhilmoprstuwy", "abcdefgilmnoprst", "aeio", "aehinorsw", "aceipt", "eimnopst", "aei",
];

/// The share of odd pairs from which a string is random. It is about 0.7 in base62, and under 0.3 in camelCase.
const RANDOM_SHARE: f32 = 0.38;
/// The same for a string that has neither a name nor a prefix to speak for it.
const UNNAMED_SHARE: f32 = 0.5;
/// Fewer odd pairs come about by chance.
const FEWEST_ODD_PAIRS: usize = 3;
/// The shortest string that is taken for a secret on its randomness alone.
const SHORTEST_UNNAMED: usize = 32;

/// What starts, or stands before, random strings that are not secret: digests, public keys and mangled symbols.
#[rustfmt::skip]
const PUBLIC_LEADS: &[&str] = &[
    "sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "sha256=", "h1:", "base64,", "ssh-rsa ", "ssh-ed25519 ",
    "nistp256 ", "pk_live_", "pk_test_", "ipfs/", "chatcmpl-", "_ZN", "__ZN", "_ZSt", "_ZT", "_RNv", "_$s",
];

/// How many neighbouring characters would be odd in words, and how many were judged. Two digits, or a doubled letter, tell
/// nothing.
fn odd_pairs(text: &str) -> (usize, usize) {
    let is_odd = |a: u8, b: u8| {
        let followers = || FOLLOWERS[usize::from(a.to_ascii_lowercase() - b'a')].as_bytes();
        a.is_ascii_digit()
            || a.is_ascii_lowercase() && b.is_ascii_uppercase()
            || !followers().contains(&b.to_ascii_lowercase())
    };
    let is_judged = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric) && !pair.iter().all(u8::is_ascii_digit) && pair[0] != pair[1]
    };
    let pairs = text.as_bytes().windows(2).filter(is_judged);
    pairs.fold((0, 0), |(odd, all), pair| (odd + usize::from(is_odd(pair[0], pair[1])), all + 1))
}

fn is_odder_than(share: f32, fewest: usize, text: &str) -> bool {
    let (odd, all) = odd_pairs(text);
    odd >= fewest && odd as f32 >= share * all as f32
}

/// Whether some part of `text` could be random. A quick test that most text fails.
pub(super) fn may_hold_random(text: &str) -> bool {
    odd_pairs(text).0 >= FEWEST_ODD_PAIRS
}

/// Whether `text` is hexadecimal, or a UUID, but for one misread character in 16.
pub(super) fn is_hex(text: &str) -> bool {
    text.chars().filter(|&c| !c.is_ascii_hexdigit() && c != '-' && c != ' ').count() <= text.len() / 16
}

pub(super) fn is_random(text: &str) -> bool {
    is_odder_than(RANDOM_SHARE, FEWEST_ODD_PAIRS, text)
}

/// Whether `text` could be words, or a name in code.
pub(super) fn is_wordy(text: &str) -> bool {
    !has_digit(text) && !is_random(text)
}

/// Whether a few characters are more likely a piece of a random string than a word.
pub(super) fn is_piece(text: &str) -> bool {
    let is_mixed = has_digit(text) || is_mixed_case(text);
    is_mixed && is_odder_than(RANDOM_SHARE, 1, text) || text.len() >= 6 && is_random(text)
}

/// Where a secret that starts at `start` ends. It runs over single spaces that OCR put inside it.
pub(super) fn secret_end(text: &str, start: usize) -> usize {
    // Any other sign may be a misread letter, as `|` is for `l`.
    let word_at = |at: usize| until(&text[at..], |c| c.is_whitespace() || "\"'`,;<>&".contains(c));
    let mut last = word_at(start);
    let mut end = start + last.len();
    while text[end..].starts_with(' ') {
        let next = word_at(end + 1);
        let piece = until(next, |c| !is_token_char(c) && c != '.');
        let is_other_argument = next.starts_with(['-', '/']) || next.trim_end_matches('=').contains(['=', ':', '(']);
        let is_last = until(&text[end + 1 + next.len()..], |c| c != ' ').is_empty();
        let goes_on_in_hex =
            is_hex(tail(last, 8)) && piece.bytes().all(|byte| byte.is_ascii_hexdigit()) && (is_last || piece.len() > 3);
        if piece.is_empty() || is_other_argument || !(goes_on_in_hex || is_piece(piece) && (is_last || piece.len() > 2))
        {
            break;
        }
        (last, end) = (next, end + 1 + next.len());
    }
    // Prose goes on without a space in Chinese; one such character alone is a misreading.
    let secret = &text[start..end];
    let mut pairs = secret.char_indices().zip(secret.chars().skip(1));
    let prose = pairs.find(|((_, a), b)| !a.is_ascii() && !b.is_ascii()).map_or(secret.len(), |((at, _), _)| at);
    start + secret[..prose].trim_end_matches(['.', ')', ']', '}', '\\', '。']).len()
}

/// Whether what is at `start` is declared public, by how it begins or by a name such as `request_id`.
pub(super) fn is_public(text: &str, start: usize) -> bool {
    let is_lead =
        |lead: &&str| text[start..].starts_with(lead) || tail(&text[..start], lead.len()).eq_ignore_ascii_case(lead);
    let before = tail(&text[..start], 32);
    let is_named = before.trim_end_matches([' ', '"', '\'']).ends_with([':', '='])
        && parts(before).last().is_some_and(|word| ID_WORDS.has(word));
    is_named || PUBLIC_LEADS.iter().any(is_lead)
}

/// Long random strings of mixed case, such as an AWS secret or a line of a private key.
pub(super) fn unnamed(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut covered = 0;
    text.split(|c| !is_token_char(c)).filter(|run| run.len() >= SHORTEST_UNNAMED).filter_map(move |run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        if start < covered || is_public(text, start) || !is_secret_by_itself(run) {
            return None;
        }
        covered = secret_end(text, start);
        // The folders of a URL that lead to the secret stay.
        let is_folder = |part: &&str| part.ends_with('/') && !has_uppercase(part) && is_wordy(part);
        Some(start + run.split_inclusive('/').take_while(is_folder).map(str::len).sum::<usize>()..covered)
    })
}

fn is_secret_by_itself(run: &str) -> bool {
    const SEPARATORS: [char; 3] = ['/', '-', '_'];
    // Digests inside a path or a name are random too, and stay.
    let rest: String = run.split(SEPARATORS).filter(|part| part.len() < 4 || !is_hex(part)).collect();
    let share = |test: fn(&u8) -> bool| rest.bytes().filter(test).count() as f32 / rest.len() as f32;
    rest.len() >= SHORTEST_UNNAMED - 6
        && run.matches(SEPARATORS).count() * 8 <= run.len()
        && share(u8::is_ascii_uppercase).min(share(u8::is_ascii_lowercase)) >= 0.15
        && is_odder_than(UNNAMED_SHARE, FEWEST_ODD_PAIRS, &rest)
}
