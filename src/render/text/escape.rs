//! Keeps text from an image apart from our own words.

const FENCE: &str = "image_evidence";

/// Text from an image, with nothing that could open a note, start a line or steer a terminal.
pub(crate) fn content(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '«' => safe.push_str("<<"),
            '»' => safe.push_str(">>"),
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => safe.push(' '),
            '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' => {}
            _ if c.is_control() => safe.push('\u{FFFD}'),
            _ => safe.push(c),
        }
    }
    safe
}

/// Text from an image, to stand inside one of our notes.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", content(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Defuses every tag in `body` that could be taken for the fence.
pub(crate) fn within_fence(body: &str) -> String {
    let mut pieces = body.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let name = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
        let is_fence = name.get(..FENCE.len()).is_some_and(|name| name.eq_ignore_ascii_case(FENCE));
        safe.push_str(if is_fence { "&lt;" } else { "<" });
        safe.push_str(piece);
    }
    safe
}
