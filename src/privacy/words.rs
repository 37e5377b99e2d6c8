//! Characters and words, as OCR gives them.

/// Quotation marks, once [`ascii_twin`] has straightened them.
pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];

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

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn has_lowercase(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase())
}

pub(super) fn has_uppercase(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_uppercase())
}

/// Whether `text` has small letters, and a capital that is not its first character.
pub(super) fn is_mixed_case(text: &str) -> bool {
    has_lowercase(text) && text.get(1..).is_some_and(has_uppercase)
}

pub(super) fn is_capitalised(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
}

/// The start of `text`, up to the first character for which `ends` holds.
pub(super) fn until(text: &str, ends: impl Fn(char) -> bool) -> &str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// At most the first `bytes` of `text`.
pub(super) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` of `text`.
pub(super) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// The parts of a phrase, or of a name in snake_case, kebab-case or camelCase. Digits stay with their part.
pub(super) fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|piece| !piece.is_empty()) {
        let (bytes, mut start) = (piece.as_bytes(), 0);
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            // As the K of `APIKey` does.
            let starts_word = bytes.get(at + 1..at + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
            if bytes[at - 1].is_ascii_lowercase() || starts_word {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// Whether `read` is `word`, give or take one character.
pub(super) fn within_one_edit(read: &str, word: &str) -> bool {
    read.chars().count().abs_diff(word.len()) <= 1 && strsim::levenshtein(read, word) <= 1
}
