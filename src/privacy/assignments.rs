//! Secrets that are known by what stands before them.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    names::{Holds, named},
    words::{self, is_plain, until},
};

/// Types, keywords and prompts that stand where a value would.
const NOT_VALUES: &[&str] = &[
    "str",
    "string",
    "text",
    "bytes",
    "int",
    "bool",
    "boolean",
    "any",
    "none",
    "null",
    "nil",
    "undefined",
    "true",
    "false",
    "yes",
    "no",
    "required",
    "optional",
    "await",
    "new",
    "self",
    "incorrect",
    "invalid",
    "secretstr",
];

/// Places in URLs, headers and commands where only a credential can stand. Each has one group.
static CONTEXTS: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r#"(?:[:;]/|//)[^ \t/:@"']*[:;]([^ \t/"'][^ \t"'@]*(?:@[^ \t/"'@]*)*?)@[A-Za-z0-9._\[-]*(?:[:/ \t"'?,;)\]]|$)"#,
        r"[Bb]earer ([A-Za-z0-9][^ \t\x22',;]{15,})",
        r#"curl [^\t]*?(?:-u|--user) ["']?[^ \t:]+:([^ \t"']+)"#,
        r#"(?:mysql[a-z]* [^\t]*? -p|sshpass -p ?|redis-cli [^\t]*?-a |docker login [^\t]*?-p )["']?([^ \t"']+)"#,
        r#"(?:IDENTIFIED BY|identified by|PASSWORD) '([^']+)'"#,
        r"<[Pp]assword>([^<]+)<",
    ];
    Regex::new(&patterns.join("|")).expect("the built-in patterns are valid")
});

/// One of these is in every match of [`CONTEXTS`], which most images therefore never build.
const CONTEXT_HINTS: &[&str] =
    &["@", "earer ", "curl ", "mysql", "sshpass", "redis-cli", "docker login", "D BY", "d by '", "WORD '", "assword>"];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if CONTEXT_HINTS.iter().any(|hint| text.contains(hint)) {
        let groups = CONTEXTS.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        let is_port = |text: &str| text.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        found.extend(
            groups.filter(|group| is_literal(group.as_str()) && !is_port(group.as_str())).map(|group| group.range()),
        );
    }
    let mut covered = 0;
    for (at, c) in text.char_indices().filter(|&(at, _)| at > 0) {
        let assignment = (at >= covered).then(|| Assignment::at(text, at, c)).flatten();
        if let Some(value) = assignment.and_then(|assignment| assignment.secret()) {
            covered = value.end;
            found.push(value);
        }
    }
    found
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// How a name and its value are joined.
#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// As in a shell, an environment file or a command line, where a bare word is the value itself.
    Shell,
    /// As in a URL or a connection string, where `&` and `;` end it too.
    Query,
    /// As in code or prose, where a bare word may be a variable or the start of a sentence.
    Code,
    /// The same, across a wide gap.
    Distant,
}

/// A credential's name, and what follows it.
struct Assignment<'a> {
    text: &'a str,
    name: &'a str,
    holds: Holds,
    join: Join,
    /// From the value to the end of the text.
    value: &'a str,
}

impl<'a> Assignment<'a> {
    /// The assignment whose sign is the character `c` at byte `at`, if there is one.
    fn at(text: &'a str, at: usize, c: char) -> Option<Self> {
        let (before, from, after) = (&text[..at], &text[at..], &text[at + c.len_utf8()..]);
        let word =
            || before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next().unwrap_or_default();
        let follows_capitals = before.len() > 4 && before.bytes().rev().take(3).all(|byte| byte.is_ascii_uppercase());
        let (rest, join) = match c {
            '=' if after.starts_with('=') => return None,
            '=' if after.starts_with([' ', '\t', '>']) || word().is_empty() => (after, Join::Code),
            '=' if before[..at - word().len()].ends_with(['?', '&', ';']) => (after, Join::Query),
            '=' if word().starts_with("--") || follows_capitals => (after, Join::Shell),
            '=' | ':' | '是' | '为' if !after.starts_with(':') => (after, Join::Code),
            ' ' if word().starts_with("--") && !after.starts_with('-') => (after, Join::Shell),
            // OCR may lose the sign, or take it for another. An opening quote or the end of the capitals shows its place.
            '"' | '\'' if before.matches(c).count() % 2 == 0 && after.contains(c) && !from.starts_with("'s ") => {
                (from, Join::Code)
            }
            '-' | '~' | '+' | '\u{FFFD}' if follows_capitals => (after, Join::Shell),
            'a'..='z' | '0'..='9' if follows_capitals && word().contains('_') => (from, Join::Shell),
            ' ' if follows_capitals && word().contains('_') && !after.starts_with(['=', ':']) => (after, Join::Distant),
            _ => return None,
        };
        let name = before.trim_end_matches([' ', '\t', '"', '\'', '`', ']']);
        // A type may stand between the name and the value.
        let untyped =
            || name.rsplit_once(": ").filter(|(_, kind)| c == '=' && !kind.contains(' ')).map(|(name, _)| name);
        let holds = named(name).or_else(|| named(untyped()?))?;
        let value = rest.trim_start_matches(['=', '>']).trim_start_matches([' ', '\t']);
        let join = if rest[..rest.len() - value.len()].contains('\t') { Join::Distant } else { join };
        let value = value.strip_prefix(['b', 'r']).filter(|rest| rest.starts_with(QUOTES)).unwrap_or(value);
        Some(Self { text, name, holds, join, value })
    }

    fn secret(&self) -> Option<Range<usize>> {
        let inner = self.value.trim_start_matches(QUOTES);
        let after_scheme =
            ["Bearer ", "Basic ", "Token ", "token "].iter().find_map(|scheme| inner.strip_prefix(scheme));
        let start = self.text.len() - after_scheme.unwrap_or(inner).len();
        let end = match self.value.chars().next().filter(|c| QUOTES.contains(c)) {
            Some(quote) => self.quoted_end(start, quote),
            None => self.bare_end(start, if after_scheme.is_some() { Join::Shell } else { self.join }),
        };
        end.map(|end| start..end).filter(|range| is_literal(&self.text[range.clone()]))
    }

    fn quoted_end(&self, start: usize, quote: char) -> Option<usize> {
        let (before, inside) = (&self.text[..self.text.len() - self.value.len()], &self.value[1..]);
        // In `input("Password: ")` the quote closes a string.
        let closes =
            before.matches(quote).count() % 2 == 1 && (inside.is_empty() || inside.starts_with([')', ',', ';', ' ']));
        let is_empty = inside.starts_with(quote) && !inside.starts_with("\"\"");
        let mut is_escaped = false;
        let ends = |c: char| (std::mem::replace(&mut is_escaped, c == '\\'), c == quote) == (false, true) || c == '\t';
        let secret = &self.text[start..][..self.text[start..].find(ends).unwrap_or(self.text.len() - start)];
        let is_word =
            self.holds == Holds::Token && is_plain(secret) && (secret.len() < 8 || self.name.ends_with(" token"));
        (!closes && !is_empty && !is_word).then_some(start + secret.len())
    }

    fn bare_end(&self, start: usize, join: Join) -> Option<usize> {
        let mut end = words::secret_end(self.text, start);
        if self.holds == Holds::Password && join != Join::Query {
            // People put any sign in a password.
            let whole = until(&self.text[start..], |c| !c.is_ascii_graphic());
            end = end.max(start + whole.trim_end_matches([',', ';', '"', '\'', ')']).len());
        }
        let (secret, rest) = (&self.text[start..end], &self.text[end..]);
        let identifier = until(secret, |c| !c.is_ascii_alphanumeric() && !"_.:".contains(c));
        let is_call = secret[identifier.len()..].starts_with(['(', '[', '<']) && !words::looks_random(identifier);
        let may_be_path = self.holds == Holds::Token || self.name.ends_with("PWD");
        let is_path = may_be_path && secret.starts_with(['/', '~', '.']) && !words::looks_random(secret);
        let is_secret = match (join, self.holds) {
            _ if is_path => false,
            (Join::Shell | Join::Query, holds) => holds == Holds::Password || secret.len() >= 6,
            _ if is_call => false,
            (_, Holds::Token) => {
                secret.len() >= 8 && !is_plain(secret) && (!secret.contains('.') || words::looks_random(secret))
            }
            (_, Holds::Password) => {
                let ends_line = rest.is_empty() || rest.starts_with('\t') || rest.trim_start().starts_with('#');
                let is_reference = identifier == secret && (secret.contains('.') || named(secret).is_some());
                let has_sign = secret.contains(['!', '@', '#', '$', '%', '^', '*']);
                let is_tight = self.text[..start].ends_with('=') && !rest.starts_with([',', ')']);
                secret.len() >= 3
                    && (!is_plain(secret)
                        || has_sign
                        || ((ends_line || is_tight) && join == Join::Code && !is_reference))
            }
        };
        is_secret.then_some(end)
    }
}

/// False for what only stands in for a value: variables, templates, types, and rows of dots or stars.
fn is_literal(value: &str) -> bool {
    let is_variable = value.strip_prefix(['$', '%']).is_some_and(|name| name.starts_with(['{', '(']) || is_plain(name));
    let is_template = value.starts_with(['<', '{', '[', '(', '&']) && is_plain(value);
    value.contains(|c: char| c.is_ascii_alphanumeric())
        && !is_variable
        && !is_template
        && !NOT_VALUES.iter().any(|word| word.eq_ignore_ascii_case(value))
}
