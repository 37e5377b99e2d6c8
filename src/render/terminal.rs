//! Keeps file names and other outside text from steering a terminal.

use serde::Serialize;

/// Control characters, and those that change the direction of text or start a line.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` with U+FFFD for each control or direction character.
pub fn printable(text: &str) -> String {
    text.replace(is_unsafe, "\u{FFFD}")
}

/// One line of JSON, in which control and direction characters are escaped. JSON itself asks that of only some.
///
/// # Panics
///
/// If `value` cannot be JSON. Evidence and the answers to queries always can.
pub fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the value is plain data");
    if !json.contains(is_unsafe) {
        return json;
    }
    json.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_every_character_and_shows_none_raw() {
        let name = "图\u{1b}\u{7f}\u{9b}\u{202E}.png";
        assert_eq!(json(&name), r#""图\u001b\u007f\u009b\u202e.png""#);
        assert_eq!(serde_json::from_str::<String>(&json(&name)).unwrap(), name);
    }
}
