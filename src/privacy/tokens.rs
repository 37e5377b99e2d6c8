//! Secrets that are known by their own shape.

use std::ops::Range;

use super::words::{self, is_hex, is_plain, is_token_char, looks_random, turbulence};

/// What follows a prefix.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// Letters of both cases, and digits.
    Mixed,
    /// The same, or hexadecimal.
    MixedOrHex,
    /// Sixteen capitals and digits.
    Capitals,
}

/// The prefixes that issuers put on their keys. One misread character is forgiven, so `ghp_` also stands for `gho_`.
const PREFIXES: &[(&str, Body)] = &[
    ("sk-", Body::MixedOrHex),
    ("sk_live_", Body::MixedOrHex),
    ("sk_test_", Body::MixedOrHex),
    ("whsec_", Body::MixedOrHex),
    ("ghp_", Body::MixedOrHex),
    ("github_pat_", Body::MixedOrHex),
    ("glpat-", Body::MixedOrHex),
    ("xoxb-", Body::MixedOrHex),
    ("xapp-", Body::MixedOrHex),
    ("dop_v1_", Body::MixedOrHex),
    ("shpat_", Body::MixedOrHex),
    ("hf_", Body::Mixed),
    ("gsk_", Body::Mixed),
    ("xai-", Body::Mixed),
    ("npm_", Body::Mixed),
    ("pypi-", Body::Mixed),
    ("hvs.", Body::Mixed),
    ("SG.", Body::Mixed),
    ("ya29.", Body::Mixed),
    ("GOCSPX-", Body::Mixed),
    ("AIza", Body::Mixed),
    ("LTAI", Body::Mixed),
    ("AKID", Body::Mixed),
    ("eyJ", Body::Mixed),
    ("AKIA", Body::Capitals),
    ("ASIA", Body::Capitals),
];

/// The fewest characters after a prefix.
const MIN_BODY: usize = 12;

/// The shortest string that is taken for a secret on its randomness alone.
const MIN_RANDOM: usize = 32;

/// What stands before random strings that are not secret.
const PUBLIC_LEADS: &[&str] =
    &["sha1-", "sha256-", "sha384-", "sha512-", "sha256:", "sha256=", "h1:", "base64,", "ssh-rsa ", "ssh-ed25519 "];

pub(super) fn starts_with_known_prefix(text: &str) -> bool {
    PREFIXES.iter().any(|(prefix, _)| *prefix != "eyJ" && text.starts_with(prefix))
}

/// Keys and tokens that start as an issuer's do.
pub(super) fn with_known_prefix(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (start, c) in text.char_indices() {
        let starts_word = !previous.is_ascii_alphanumeric() && c.is_ascii_alphanumeric();
        previous = c;
        if starts_word && found.last().is_none_or(|last| last.end <= start) {
            found.extend(key_at(text, start).map(|end| start..end));
        }
    }
    found
}

fn key_at(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    PREFIXES.iter().find_map(|&(prefix, kind)| {
        let exact = rest.starts_with(prefix);
        // One edit leaves the first or the second character in one of the first two places.
        if !exact && !rest.bytes().take(2).any(|byte| prefix.as_bytes()[..2].contains(&byte)) {
            return None;
        }
        let ends = rest.char_indices().map(|(at, _)| at).skip(prefix.len() - 1).take(3);
        ends.filter(|&at| words::within_one_edit(&rest[..at], prefix)).find_map(|at| {
            let mut end = words::secret_end(text, start + at);
            if kind == Body::Capitals && end < start + at + 15 && text[end..].starts_with(' ') {
                end = words::secret_end(text, end + 1);
            }
            is_body(&text[start + at..end], kind, exact).then_some(end)
        })
    })
}

fn is_body(body: &str, kind: Body, exact_prefix: bool) -> bool {
    let has_digit = body.contains(|c: char| c.is_ascii_digit());
    let signs = body.chars().filter(|&c| !is_token_char(c) && c != '.').count();
    if body.len() < MIN_BODY || signs > 2 + body.len() / 20 {
        return false;
    }
    match kind {
        Body::Capitals => {
            let others = body.chars().filter(|c| !c.is_ascii_uppercase() && !c.is_ascii_digit()).count();
            (15..=18).contains(&body.len()) && others <= usize::from(has_digit) && (exact_prefix || has_digit)
        }
        _ if exact_prefix => body.split(['-', '_', '.', '/']).any(|part| part.len() >= 8 && !is_plain(part)),
        _ if is_hex(body) => kind == Body::MixedOrHex && body.len() >= 30 && body.matches('-').count() != 4,
        _ => {
            let is_path = body.matches(['/', '.']).count() * 12 > body.len();
            body.len() >= 16 && !is_path && has_both_cases(body, 0.1) && looks_random(body)
        }
    }
}

/// Long random strings of mixed case, such as an AWS secret or a line of a private key.
pub(super) fn random_strings(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut covered = 0;
    text.split(|c| !is_token_char(c)).filter(|run| run.len() >= MIN_RANDOM).filter_map(move |run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        let is_lead = |lead: &&str| {
            let is = |part: Option<&str>| part.is_some_and(|part| part.eq_ignore_ascii_case(lead));
            is(run.get(..lead.len())) || is(start.checked_sub(lead.len()).and_then(|from| text.get(from..start)))
        };
        if start < covered || PUBLIC_LEADS.iter().any(is_lead) || !is_random(run) {
            return None;
        }
        covered = words::secret_end(text, start);
        Some(start..covered)
    })
}

fn is_random(run: &str) -> bool {
    // Digests inside a path or a name are random too, and stay.
    let rest: String = run.split(['/', '-', '_']).filter(|part| part.len() < 4 || !is_hex(part)).collect();
    let separators = run.matches(['/', '-', '_']).count();
    rest.len() >= MIN_RANDOM - 6
        && separators * 8 <= run.len()
        && has_both_cases(&rest, 0.2)
        && turbulence(&rest) >= 0.28
}

fn has_both_cases(text: &str, least_share: f32) -> bool {
    let share = |test: fn(&u8) -> bool| text.bytes().filter(test).count() as f32 / text.len() as f32;
    share(u8::is_ascii_uppercase).min(share(u8::is_ascii_lowercase)) >= least_share
}
