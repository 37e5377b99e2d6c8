//! Secrets that follow their name in a line of text: in code, configuration, commands, markup and prose.

use std::ops::Range;

use super::{
    names::{self, Holds, Name},
    random::{is_random, secret_end},
    values::{Place, SPECIALS, could_be, is_message, is_salt, looks_like_password},
    vocabulary::Words,
    words::{QUOTES, has_digit, has_lowercase, head, parts, tail, until},
};

/// How far after its name a value may start, in bytes.
const REACH: usize = 48;

/// Words that lead a value and are no part of it.
const SCHEMES: Words = Words("apikey basic bearer bot key negotiate oauth ssws token");
/// Settings that take their value after a space, and commands that set a variable so.
const DIRECTIVES: Words = Words("bindpw masterauth requirepass rootpw");
const SETTING_COMMANDS: Words = Words("arg define env set setenv setx");
/// A method that starts so is given the credential's name, not its value.
const GETTERS: Words = Words("delete fetch find get has is load lookup read remove");
const DECLARATIONS: Words = Words("const final let my private public static string val var");

/// Byte ranges in `text`, in which a tab is a wide gap and a newline leads to the line below.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for name in names::find(text) {
        if found.last().is_none_or(|last| last.end <= name.range.start) {
            found.extend(Assignment { text, name: &name }.secret());
        }
    }
    found
}

/// A name in its text. Each method takes `rest`, an end of that text.
struct Assignment<'a> {
    text: &'a str,
    name: &'a Name,
}

impl Assignment<'_> {
    fn identifier(&self) -> &str {
        &self.text[self.name.range.clone()]
    }

    /// What stands before the name, back to the last wide gap.
    fn before(&self) -> &str {
        tail(&self.text[..self.name.range.start], REACH).rsplit(['\t', '\n']).next().unwrap_or_default()
    }

    fn offset(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    fn secret(&self) -> Option<Range<usize>> {
        let after = &self.text[self.name.range.end..];
        let rest = self.past_closers(after);
        let next = rest.trim_start_matches([' ', '\t']);
        if let Some(value) = ["===", "!==", "==", "!="].iter().find_map(|sign| next.strip_prefix(sign)) {
            return self.quoted(value.trim_start(), Place::Near);
        }
        if let Some(value) = ["||", "??", "?:", "or "].iter().find_map(|sign| next.strip_prefix(sign)) {
            return self.quoted(value.trim_start(), Place::Literal);
        }
        if next.starts_with(['=', ':', '是', '为']) {
            return self.after_sign(next);
        }
        let is_in_quotes = after.starts_with(['"', '\'', '\\']) && rest.len() < after.len();
        self.in_sibling(rest, is_in_quotes).or_else(|| match next.chars().next()? {
            ',' if is_in_quotes => self.as_second_argument(&next[1..]),
            '(' if next == after && after[1..].starts_with(QUOTES) => self.as_argument(&next[1..]),
            '>' => self.in_element(&next[1..], if self.before().ends_with('<') { Place::Literal } else { Place::Near }),
            _ => self.without_sign(rest).or_else(|| self.after_more_words(rest)),
        })
    }

    /// Skips the quotes and brackets that close round the name.
    fn past_closers<'t>(&self, after: &'t str) -> &'t str {
        let unquoted = after.trim_start_matches('\\').strip_prefix(QUOTES).filter(|rest| {
            self.before().ends_with(QUOTES) || rest.trim_start().starts_with([':', '=', ',', ']', ')', '>'])
        });
        unquoted.unwrap_or(after).trim_start_matches(['[', ']', ')', '*'])
    }

    /// `NAME = value` and its like. `rest` starts with the sign.
    fn after_sign(&self, rest: &str) -> Option<Range<usize>> {
        let is_default = self.before().ends_with("${");
        let sign = [":=", "=>", "::", "是:", "为:", ":-"].into_iter().find(|sign| rest.starts_with(sign));
        let sign = sign.unwrap_or(&rest[..rest.chars().next()?.len_utf8()]);
        let after = &rest[sign.len()..];
        let value = after.trim_start_matches([' ', '\t']);
        let type_name = until(value, |c| c.is_whitespace() || c == '=');
        if sign == "::" {
            return None;
        } else if sign == ":" && value[type_name.len()..].starts_with(" =") {
            return self.after_sign(value[type_name.len()..].trim_start());
        } else if let Some(below) = value.trim_start_matches(['|', '>', '-', '(', '\\']).strip_prefix('\n') {
            return self.on_next_line(below);
        }
        let identifier = self.identifier();
        let is_tight = sign == "=" && value.len() == after.len() && self.offset(rest) == self.name.range.end;
        let is_shell = !has_lowercase(identifier) || identifier.starts_with('-') || identifier.contains('.');
        let is_declared = parts(self.before()).into_iter().any(|word| DECLARATIONS.has(word));
        let place = match sign {
            _ if is_default || is_tight && (is_shell || self.before().ends_with(['?', '&', ';'])) => Place::Literal,
            ":" if after[..after.len() - value.len()].contains('\t') => Place::Near,
            "=" if identifier.contains('.') || is_declared => Place::Code,
            ":=" | "=>" => Place::Code,
            _ => Place::Bare,
        };
        self.value(value, Place::Literal, place)
    }

    /// `name: NAME` with `value: …` after it, as another key, attribute or element.
    fn in_sibling(&self, rest: &str, is_in_quotes: bool) -> Option<Range<usize>> {
        let at = head(rest, REACH).to_ascii_lowercase().find("value")?;
        let is_next = parts(&rest[..at]).iter().all(|word| ["name", "key"].contains(word));
        let is_attribute = is_in_quotes && !rest[..at].contains(['>', '}', ')', ']']);
        let after = Some(&rest[at + "value".len()..]).filter(|_| is_next || is_attribute)?;
        let sign = after.trim_start_matches(QUOTES).trim_start_matches(' ');
        match sign.chars().next()? {
            '>' => self.in_element(&sign[1..], Place::Literal),
            ':' | '=' => self.value(sign[1..].trim_start(), Place::Literal, Place::Bare),
            _ => None,
        }
    }

    /// `define("NAME", "value")`. A list of names looks alike, unless the name is a variable's.
    fn as_second_argument(&self, rest: &str) -> Option<Range<usize>> {
        let is_first = self.before().trim_end_matches(QUOTES).trim_end().ends_with('(');
        let place = if is_first && !has_lowercase(self.identifier()) { Place::Literal } else { Place::Near };
        self.quoted(rest.trim_start().trim_start_matches("default="), place)
    }

    /// `setPassword("value")`.
    fn as_argument(&self, rest: &str) -> Option<Range<usize>> {
        let verb = *parts(self.identifier().rsplit('.').next()?).first()?;
        let is_setter = ["set", "with"].contains(&&*verb.to_ascii_lowercase()) || self.identifier().contains('.');
        self.quoted(rest, if is_setter { Place::Literal } else { Place::Near }).filter(|_| !GETTERS.has(verb))
    }

    /// `<password>value</password>`.
    fn in_element(&self, rest: &str, place: Place) -> Option<Range<usize>> {
        let value = until(rest, |c| "<\t\n".contains(c));
        let is_closed = rest[value.len()..].starts_with("</");
        self.judged(rest, value.len(), if is_closed { place } else { Place::Near })
    }

    /// `--password value`, `requirepass value`, and a sign that OCR lost or took for another.
    fn without_sign(&self, rest: &str) -> Option<Range<usize>> {
        let (identifier, value) = (self.identifier(), rest.trim_start_matches([' ', '\t']));
        if let Some(below) = value.strip_prefix('\n') {
            return self.on_next_line(below);
        }
        if value.len() == rest.len() {
            let is_variable = !has_lowercase(identifier) && identifier.contains('_');
            return match rest.strip_prefix(['-', '~', '+', '\u{FFFD}']).unwrap_or(rest) {
                value if value.starts_with(QUOTES) => self.quoted(value, Place::Near),
                value if !value.starts_with(|c: char| c.is_ascii_alphanumeric()) => None,
                value if is_variable => self.bare(value, Place::Literal),
                value => self.bare(value, Place::Near).filter(|_| !identifier.is_ascii()),
            };
        }
        let before = parts(self.before());
        let is_setting = identifier.starts_with("--")
            || DIRECTIVES.has(identifier)
            || before.last().is_some_and(|word| SETTING_COMMANDS.has(word) && !has_lowercase(identifier))
            || identifier == "password" && before.contains(&"machine");
        let place = if is_setting && !rest.starts_with('\t') { Place::Literal } else { Place::Near };
        self.value(value, place, place).filter(|_| !value.starts_with('-'))
    }

    /// "The password for admin is value", "API key (test) value".
    fn after_more_words(&self, rest: &str) -> Option<Range<usize>> {
        let words = until(head(rest, REACH), |c| "\t\n,;\"{".contains(c));
        let signs = [":", "=", ") ", " is ", " to ", "是", "为"];
        if rest.starts_with(['/', '.']) || names::is_about_an_aspect(rest) {
            return None;
        }
        let sentence = words.split(". ").next()?;
        let mut ends = signs.iter().filter_map(|sign| Some(sentence.find(sign)? + sign.len()));
        ends.find_map(|end| self.value(rest[end..].trim_start_matches([' ', '\t', ':']), Place::Near, Place::Near))
    }

    /// A value on the line under its name has that line to itself.
    fn on_next_line(&self, line: &str) -> Option<Range<usize>> {
        let is_alone = |value: &Range<usize>| !self.text[value.end..].contains(char::is_alphanumeric);
        self.value(line, Place::Near, Place::Near).filter(is_alone)
    }

    /// The value at the start of `rest`, in the place that it has with quotes or without.
    fn value(&self, rest: &str, if_quoted: Place, if_bare: Place) -> Option<Range<usize>> {
        if opening_quote(rest).is_some() { self.quoted(rest, if_quoted) } else { self.bare(rest, if_bare) }
    }

    fn quoted(&self, rest: &str, place: Place) -> Option<Range<usize>> {
        let (quote, inside) = opening_quote(rest)?;
        // In `input("Password: ")` the quote closes a string.
        let is_open = tail(&self.text[..self.offset(rest)], 4 * REACH).matches(quote).count() % 2 == 1;
        if is_open && inside.starts_with([')', ',', ';', ' ', '+', '.']) {
            return None;
        }
        let inside = past_scheme(inside).unwrap_or(inside);
        // A quote that was opened with a backslash is closed with one.
        let (may_escape, mut is_escaped) = (!rest.starts_with('\\'), false);
        let ends = |c: char| {
            !std::mem::replace(&mut is_escaped, may_escape && c == '\\') && c == quote || c == '\t' || c == '\n'
        };
        let value = &inside[..inside.find(ends).unwrap_or(inside.len())];
        self.judged(inside, value.trim_end_matches('\\').len(), place)
    }

    fn bare(&self, rest: &str, place: Place) -> Option<Range<usize>> {
        let (rest, place) = past_scheme(rest).map_or((rest, place), |rest| (rest, Place::Literal));
        let is_chosen = matches!(self.name.holds, Holds::Password | Holds::Secret);
        let value = &rest[..secret_end(rest, 0).max(if is_chosen { password_length(rest) } else { 0 })];
        let line = until(&rest[value.len()..], |c| c == '\t' || c == '\n');
        if place != Place::Literal && is_expression(rest) && !(is_salt(value) && value.contains(SPECIALS))
            || !is_chosen && has_own_name(value)
        {
            return None;
        }
        let is_in_list = line.trim_end().ends_with([',', ';']) || line.contains([')', '}']) && !line.starts_with(" (");
        let place =
            if place == Place::Bare && is_in_list && self.identifier().is_ascii() { Place::Code } else { place };
        match self.phrase(rest).filter(|phrase| is_chosen && place <= Place::Bare && phrase.len() > value.len()) {
            Some(phrase) if is_message(phrase) => self.judged(rest, value.len(), Place::Near),
            // After `PGPASSWORD=value`, a word is the command.
            Some(phrase)
                if place == Place::Bare || !looks_like_password(value) || has_digit(&phrase[value.len()..]) =>
            {
                self.judged(rest, phrase.len(), place)
            }
            _ => self.judged(rest, value.len(), place),
        }
    }

    /// The words from `rest` to the end of the line or a comment, unless they are arguments or code.
    fn phrase<'t>(&self, rest: &'t str) -> Option<&'t str> {
        let line = until(rest, |c| c == '\t' || c == '\n' || !c.is_ascii());
        let end = [" #", " //", " (", " ;"].iter().filter_map(|comment| line.find(comment)).min();
        let phrase = line[..end.unwrap_or(line.len())].trim_end();
        let is_in_command = self.identifier().starts_with('-') || self.before().contains(['$', '>', '?', '&']);
        let is_code = phrase.contains(['=', ':', ';', '{', '}', '|', '<', '>', '"', '\\']) || phrase.contains(" -");
        (phrase.contains(' ') && (is_message(phrase) || !is_in_command && !is_code)).then_some(phrase)
    }

    /// The first `length` bytes of `rest`, if they could be the secret.
    fn judged(&self, rest: &str, length: usize, place: Place) -> Option<Range<usize>> {
        let place = if self.name.is_sure { place } else { Place::Near };
        could_be(&rest[..length], self.name.holds, place).then(|| self.offset(rest)..self.offset(rest) + length)
    }
}

/// The quote that `text` starts with, perhaps after a string's prefix or a backslash, and what follows it.
fn opening_quote(text: &str) -> Option<(char, &str)> {
    let text = text.strip_prefix(['b', 'f', 'r', 'u', 'L', '@', '\\']).unwrap_or(text);
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    Some((quote, text.strip_prefix("\"\"\"").unwrap_or(&text[1..])))
}

fn past_scheme(text: &str) -> Option<&str> {
    let word = until(head(text, REACH), |c| c == ' ');
    let rest = text[word.len()..].strip_prefix(' ').filter(|_| SCHEMES.has(word))?;
    // Otherwise the word starts a sentence, as in "Token is invalid".
    (word == "Bearer" || word == "Basic" || is_random(until(rest, |c| c == ' '))).then_some(rest)
}

/// People put any sign in a password, so it ends only at a space, at the next `&name=`, or at closing punctuation.
fn password_length(text: &str) -> usize {
    let word = until(text, |c| !c.is_ascii_graphic());
    let next_field = word.match_indices(['&', ';', ',']).map(|(at, _)| at).find(|&at| has_own_name(&word[at + 1..]));
    let word = &word[..next_field.unwrap_or(word.len())];
    until(word, |c| c == '"').trim_end_matches([',', ';', '.', '\'', '`', ')', '}', ']']).len()
}

/// Whether `text` starts as `name=value` does.
fn has_own_name(text: &str) -> bool {
    let name = until(text, |c| !c.is_ascii_alphabetic() && c != '_');
    name.len() >= 2 && !is_random(name) && text[name.len()..].strip_prefix('=').is_some_and(|rest| !rest.is_empty())
}

/// Whether `text` starts with a call, an index or a generic type.
fn is_expression(text: &str) -> bool {
    let path = until(text, |c| !c.is_ascii_alphanumeric() && !"_.:?!$->".contains(c));
    let rest = until(&text[path.len()..], |c| c == '\t' || c == '\n');
    let is_closed = rest.len() == 1 || rest.contains([')', ']', '>']);
    rest.starts_with(['(', '[', '<']) && (is_closed || !has_digit(path)) && !(has_digit(path) && is_random(path))
}
