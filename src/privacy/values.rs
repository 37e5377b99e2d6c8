//! Whether a value could be the credential that its name says it is.

use super::{
    names::{Holds, is_keyword},
    random::{is_hex, is_random, is_wordy},
    vocabulary::{CODE_WORDS, COMMON_WORDS, FILE_EXTENSIONS, MESSAGE_WORDS, PLACEHOLDER_WORDS},
    words::{has_digit, has_lowercase, has_uppercase, is_capitalised, parts, until},
};

/// How a value stands to its name. The further down, the more the value must speak for itself.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Place {
    /// Only the value itself can stand here: in quotes, a URL, an environment file or a form's field.
    Literal,
    /// After a sign, where a word may also be a variable or start a sentence.
    Bare,
    /// In an expression, where a word is a variable.
    Code,
    /// Merely close to the name.
    Near,
}

/// The fewest characters of a password that is known by its look, of a token, and of a key.
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 8;
const SHORTEST_KEY: usize = 16;
/// A shorter number is a setting, and a shorter bare word a variable.
const SHORTEST_BARE: usize = 4;
/// Near the word "key", 16 hexadecimal digits are its public ID.
const SHORTEST_NEAR_KEY: usize = 20;

/// The signs that people add to make a password strong.
pub(super) const SPECIALS: [char; 11] = ['!', '@', '#', '$', '%', '^', '&', '*', '+', '?', '~'];

pub(super) fn could_be(value: &str, holds: Holds, place: Place) -> bool {
    if !value.contains(|c: char| c.is_ascii_alphanumeric()) || is_stand_in(value) || is_location(value) {
        return false;
    }
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let is_key = |shortest: usize| value.len() >= shortest && is_machine_made(value, place);
    match (holds, place) {
        (Holds::Key, Place::Near) => is_key(SHORTEST_NEAR_KEY),
        (Holds::Key, _) | (Holds::Token, Place::Near | Place::Code) => is_key(SHORTEST_KEY),
        (Holds::Token, _) if is_number => value.len() >= SHORTEST_KEY,
        (Holds::Token, _) => {
            let is_one_long_word = value.len() >= SHORTEST_KEY && parts(value) == [value];
            is_key(if has_digit(value) || place == Place::Literal && has_uppercase(value) {
                SHORTEST_TOKEN
            } else {
                SHORTEST_KEY
            }) || value.len() >= SHORTEST_TOKEN && looks_like_password(value)
                || place == Place::Literal && is_one_long_word
        }
        (Holds::Secret, _) if value.len() < SHORTEST_PASSWORD => false,
        (_, Place::Near) => {
            let words: Vec<&str> = value.split(' ').collect();
            is_key(SHORTEST_KEY)
                || words.len() <= 3 && !is_message(value) && words.iter().any(|word| looks_like_password(word))
        }
        (_, Place::Code) => {
            is_key(SHORTEST_KEY) || looks_like_password(value) && !parts(value).into_iter().any(is_keyword)
        }
        _ if value.len() < SHORTEST_BARE && (is_number || place == Place::Bare) => false,
        _ if is_number => true,
        _ => is_key(SHORTEST_KEY) || !is_message(value) && !is_reference(value, place) && !is_technical(value),
    }
}

/// A long random string, which may hold any sign by chance.
pub(super) fn is_salt(value: &str) -> bool {
    value.len() >= 2 * SHORTEST_KEY && is_random(value)
}

/// Variables, templates and placeholders.
fn is_stand_in(value: &str) -> bool {
    let is_identifier = |name: &str| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:%@->".contains(c))
            && (is_wordy(name) || name.contains('_') || name.len() <= 2)
    };
    let is_variable =
        until(value, |c| c == ' ').strip_prefix(['$', '%', '@', '&', '*', '!', ':']).is_some_and(is_identifier);
    let is_bracketed = value.starts_with(['<', '{', '[', '(']) && (is_wordy(value) || value.ends_with(['>', '}', ']']));
    let is_template = ["${", "$(", "{{", "#{", "%(", "<%"].iter().any(|opening| value.contains(opening));
    let is_blanked = value.to_ascii_lowercase().contains("xxx") && !has_digit(value) || value.contains("***");
    let is_placeholder = is_wordy(value) && parts(value).iter().any(|word| PLACEHOLDER_WORDS.has(word));
    is_blanked || is_placeholder || (is_variable || is_bracketed || is_template) && !is_salt(value)
}

/// URLs, paths and the names of files.
fn is_location(value: &str) -> bool {
    let is_absolute = value.starts_with('/') && (!is_random(value) || value.split('/').skip(1).take(2).all(is_wordy));
    let has_extension = value.rsplit_once('.').is_some_and(|(_, end)| FILE_EXTENSIONS.has(until(end, |c| c == ':')));
    is_absolute
        || has_extension && !value.contains(SPECIALS)
        || value.contains("://")
        || value.get(1..3) == Some(":\\")
        || ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
}

/// Dates, times, versions and ranges.
pub(super) fn is_measure(value: &str) -> bool {
    let number = until(value, |c| !c.is_ascii_digit() && !"-./:,~TZ".contains(c));
    let groups = || number.split(|c: char| !c.is_ascii_digit());
    let has_unit = value[number.len()..].chars().all(|c| !c.is_ascii() || c == ' ');
    groups().count() > 1 && groups().all(|group| group.len() <= 6) && has_unit
}

/// One random string, though OCR may have put spaces in it.
fn is_machine_made(value: &str, place: Place) -> bool {
    let is_word = |word: &str| word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_hex(word);
    let has_words =
        value.contains(' ') && value.split(' ').any(|word| is_word(&word.to_ascii_lowercase()) && is_wordy(word));
    let is_member =
        value.contains('.') && value.split('.').all(|piece| piece.len() < SHORTEST_KEY / 2 || !is_random(piece));
    let inner = value.trim_end_matches('=');
    let has_own_name =
        inner.split_once(['=', ':']).is_some_and(|(name, _)| name.len() < SHORTEST_KEY && !is_random(name));
    let is_private_key = value.contains("PRIVATE KEY");
    is_random(value)
        && !is_measure(value)
        && (is_private_key
            || !has_words && !is_member && !(place == Place::Near && (has_own_name || is_address(value))))
}

/// An e-mail address, or a shell's prompt.
pub(super) fn is_address(value: &str) -> bool {
    value.split_once('@').is_some_and(|(_, host)| host.starts_with(char::is_alphabetic) && host.contains(['.', ':']))
}

/// One word with digits or signs in it, as people make them up, and as few other things are written.
pub(super) fn looks_like_password(word: &str) -> bool {
    let has_special =
        word.trim_end_matches(['!', '?', '*']).contains(SPECIALS) || word.ends_with('!') && has_digit(word);
    let is_one_case = !has_lowercase(word) || !has_uppercase(word);
    let is_slug = is_one_case && word.contains(['_', '-']);
    let is_expression = word.contains(['.', '/', ':', '=', '(', '[', '<']);
    word.len() >= SHORTEST_PASSWORD
        && word.bytes().all(|byte| byte.is_ascii_graphic())
        && (has_special || has_digit(word) && !is_slug && !is_expression)
        && !is_address(word)
        && !is_technical(word)
}

/// Whether `text` is a sentence, or one word of the kind that messages and hints are made of.
pub(super) fn is_message(text: &str) -> bool {
    let words = parts(text);
    let is_usual = |word: &str| COMMON_WORDS.has(word) || CODE_WORDS.has(word) || is_keyword(word);
    let usual = words.iter().filter(|word| !has_digit(word) && is_usual(word)).count();
    let telling = words.iter().filter(|word| MESSAGE_WORDS.has(word)).count();
    let is_sentence = text.contains(' ')
        && (telling > 0 || !text.split(' ').any(looks_like_password))
        && (telling > 0 || 2 * usual >= words.len() || is_capitalised(text) && (usual > 0 || text.ends_with('.')));
    is_sentence
        || usual + telling >= words.len() && !text.trim_end_matches(['!', '?']).contains(SPECIALS)
        || text.chars().filter(|c| !c.is_ascii()).count() > 1
}

/// Whether `value` names the credential's type, or the place where it is kept.
fn is_reference(value: &str, place: Place) -> bool {
    if !value.chars().all(|c| c.is_ascii_alphanumeric() || "_.?:->".contains(c)) {
        return false;
    }
    let words = parts(value);
    let is_constant = value.contains('_') && !has_lowercase(value) && !words.last().is_some_and(|last| has_digit(last));
    let ends_in_keyword = words.last().is_some_and(|last| !has_digit(last) && is_keyword(last));
    let has_keyword = words.iter().any(|word| is_keyword(word));
    let is_member = value.contains(['.', '>']) && (has_keyword || !has_digit(value));
    let is_class = is_capitalised(value) && !has_digit(value) && words.last().is_some_and(|last| CODE_WORDS.has(last));
    match place {
        Place::Literal => is_constant || is_member && has_keyword && !has_digit(value),
        _ => is_constant || is_member || is_class || ends_in_keyword && words.len() <= 2,
    }
}

/// Types, algorithms and measures: `Uint8Array`, `sha256`, `8-16`.
fn is_technical(value: &str) -> bool {
    let words: Vec<&str> = value.split(|c: char| !c.is_ascii_alphabetic()).flat_map(parts).collect();
    let has_small_numbers = value.split(|c: char| !c.is_ascii_digit()).all(|number| number.len() <= 3);
    let is_term = !words.is_empty() && has_small_numbers && words.iter().all(|word| CODE_WORDS.has(word));
    is_measure(value) || is_term && !value.contains(SPECIALS)
}
