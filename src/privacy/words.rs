//! Tells the strings that machines make up from those that people write.

/// The ASCII sign that a full-width or typographic one stands for, and that OCR may take it for.
pub(crate) fn ascii_twin(c: char) -> char {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from((c as u32 - 0xFEE0) as u8),
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '–' | '—' | '−' | '─' => '-',
        '═' => '=',
        _ => c,
    }
}

/// Characters of base64, base64url and the tokens that are built from them.
pub(super) fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/_-".contains(c)
}

/// Whether `c` ends an unquoted secret. Any other sign may be a misread letter, as `|` is for `l`.
pub(super) fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || "\"'`,;<>".contains(c)
}

/// The start of `text`, up to the first character for which `ends` holds.
pub(super) fn until(text: &str, ends: impl Fn(char) -> bool) -> &str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// The parts of a name in snake_case, kebab-case or camelCase.
pub(super) fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        for (index, pair) in piece.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
                parts.push(&piece[start..=index]);
                start = index + 1;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// Whether `text` could be words or a name in code: no digits, and parts of a word's length.
pub(super) fn is_plain(text: &str) -> bool {
    let parts = parts(text);
    let letters: usize = parts.iter().map(|part| part.len()).sum();
    !text.contains(|c: char| c.is_ascii_digit())
        && parts.iter().all(|part| part.len() <= 15)
        && (parts.len() <= 1 || letters >= 3 * parts.len() || !text.contains(|c: char| c.is_ascii_uppercase()))
}

/// Whether `text` is hexadecimal, or a UUID, but for one misread character in 16.
pub(super) fn is_hex(text: &str) -> bool {
    text.chars().filter(|&c| !c.is_ascii_hexdigit() && c != '-').count() <= text.len() / 16
}

/// How often the kind of character changes, apart from after a capital: about 0.45 in random base62 or hex, and
/// under 0.2 in camelCase.
pub(super) fn turbulence(text: &str) -> f32 {
    let kind = |c: u8| (c.is_ascii_digit(), c.is_ascii_uppercase());
    let changes = text.as_bytes().windows(2).filter(|pair| {
        let capitalised = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && kind(pair[0]) != kind(pair[1]) && !capitalised
    });
    changes.count() as f32 / text.len().max(1) as f32
}

/// Whether `text` could be a piece of a random string.
pub(super) fn looks_random(text: &str) -> bool {
    turbulence(text) >= 0.22 && !is_plain(text)
}

/// Whether `read` is `word`, give or take one character.
pub(super) fn within_one_edit(read: &str, word: &str) -> bool {
    read.len().abs_diff(word.len()) <= 3 && strsim::levenshtein(read, word) <= 1
}

/// Where a secret that starts at `start` ends. It runs over single spaces that OCR put inside it.
pub(super) fn secret_end(text: &str, start: usize) -> usize {
    let word_at = |at: usize| until(&text[at..], |c| is_delimiter(c) || c == '&');
    let mut end = start + word_at(start).len();
    while text[end..].starts_with(' ') {
        let next = word_at(end + 1);
        let piece = until(next, |c| !is_token_char(c) && c != '.');
        let is_other_argument = next.starts_with(['-', '/']) || next.trim_end_matches('=').contains(['=', ':']);
        let has_letters = piece.contains(|c: char| c.is_ascii_alphabetic());
        if piece.len() < 3 || is_other_argument || !has_letters || is_plain(piece) || turbulence(piece) < 0.15 {
            break;
        }
        end += 1 + next.len();
    }
    // Prose goes on without a space in Chinese; one such character alone is a misreading.
    let secret = &text[start..end];
    let mut pairs = secret.char_indices().zip(secret.chars().skip(1));
    let prose = pairs.find(|((_, a), b)| !a.is_ascii() && !b.is_ascii()).map_or(secret.len(), |((at, _), _)| at);
    start + secret[..prose].trim_end_matches(['.', ')', ']', '}', '\\', '。']).len()
}
