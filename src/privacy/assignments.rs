//! Secrets that are known by what stands before them.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::words::{self, is_plain, until, within_one_edit};

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    /// Anything that a person might choose.
    Password,
    /// Something that a machine made up. Lexers have tokens and maps have keys, so a short word is no secret.
    Token,
}

const KEY_KINDS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "app",
    "account",
    "license",
    "encryption",
    "signing",
    "master",
    "admin",
    "service",
    "session",
    "subscription",
];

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
    for (at, sign) in text.match_indices(['=', ':', ' ', '"', '\'', '是', '为']) {
        if let Some(value) = (at >= covered).then(|| assigned_at(text, at, sign)).flatten() {
            covered = value.end;
            found.push(value);
        }
    }
    found
}

/// What the name at the end of `before` holds, if it is a credential's.
pub(super) fn named(before: &str) -> Option<Holds> {
    if ["密码", "密碼", "口令"].iter().any(|word| before.ends_with(word)) {
        return Some(Holds::Password);
    }
    if ["密钥", "秘钥", "密鑰", "私钥", "令牌"].iter().any(|word| before.ends_with(word)) {
        return Some(Holds::Token);
    }
    let tail = &before[before.ceil_char_boundary(before.len().saturating_sub(32))..];
    let parts = words::parts(tail);
    if !tail.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '|') {
        return None;
    }
    // The last letters are compared whole, since OCR drops underscores and puts spaces in words.
    let letters = parts.concat().to_ascii_lowercase().replace('0', "o").replace('5', "s");
    let ends_like = |word: &str| {
        let mut lengths = (word.len() - 1..=word.len() + 1).filter(|&length| length <= letters.len());
        lengths.any(|length| within_one_edit(&letters[letters.len() - length..], word))
    };
    let last = parts.last()?.to_ascii_lowercase();
    let is_variable = tail.ends_with(|c: char| c.is_ascii_uppercase()) && tail.contains('_');
    let is_plural = last.ends_with('s') && last != "pass" && last != "credentials";
    if is_plural || ["passed", "taken", "broken", "woken", "spoken"].contains(&last.as_str()) {
        None
    } else if ["password", "passphrase"].into_iter().any(ends_like)
        || ["passwd", "pwd", "psk"].contains(&last.as_str())
        || (last == "pass" && parts.len() > 1 && tail.contains('_'))
    {
        Some(Holds::Password)
    } else if ["secret", "token", "credential", "authorization"].into_iter().any(ends_like)
        || ["cookie", "auth", "sessionid", "sig"].contains(&last.as_str())
        || letters.ends_with("keybase")
        || (within_one_edit(&last, "key") && is_variable && !letters.ends_with("publickey"))
        || KEY_KINDS.iter().any(|kind| letters.contains(kind) && ends_like(&format!("{kind}key")))
        || ends_like("apikey")
    {
        Some(Holds::Token)
    } else {
        None
    }
}

/// The secret that the `sign` at byte `at` assigns, if any.
fn assigned_at(text: &str, at: usize, sign: &str) -> Option<Range<usize>> {
    // An opening quote is sign enough, since OCR may have lost the one before it.
    let is_quote = sign == "\"" || sign == "'";
    let (before, after) = (&text[..at], &text[if is_quote { at } else { at + sign.len() }..]);
    if is_quote && (before.matches(sign).count() % 2 == 1 || !after[1..].contains(sign) || after.starts_with("'s ")) {
        return None;
    }
    let word = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next()?;
    let is_flag = word.starts_with("--");

    if (sign == " " && (!is_flag || after.starts_with('-'))) || after.starts_with(['=', ':']) && sign != ":" {
        return None;
    }
    let name = before.trim_end_matches([' ', '\t', '"', '\'', '`', ']']);
    // A type may stand between the name and the value.
    let untyped =
        || name.rsplit_once(": ").filter(|(_, kind)| sign == "=" && !kind.contains(' ')).map(|(name, _)| name);
    let holds = named(name).or_else(|| named(untyped()?)).filter(|_| !after.starts_with(':'))?;
    let value = after.trim_start_matches(['=', '>']).trim_start_matches([' ', '\t']);
    let value = value.strip_prefix(['b', 'r']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(value);
    let is_far = after[..after.len() - value.len()].contains('\t');
    let quote = value.chars().next().filter(|c| "\"'`".contains(*c));
    let inner = value.trim_start_matches(['"', '\'', '`']);
    let after_scheme = ["Bearer ", "Basic ", "Token ", "token "].iter().find_map(|scheme| inner.strip_prefix(scheme));
    let inner = after_scheme.unwrap_or(inner);
    let start = text.len() - inner.len();

    if let Some(quote) = quote {
        // In `input("Password: ")` the quote closes a string.
        let closes = before.matches(quote).count() % 2 == 1
            && (value.len() == 1 || value[1..].starts_with([')', ',', ';', ' ']));
        let secret = until(inner, |c| c == quote || c == '\t');
        let is_word = holds == Holds::Token && is_plain(secret) && (secret.len() < 8 || name.ends_with(" token"));
        let is_empty = value[1..].starts_with(quote) && !value[1..].starts_with("\"\"");
        return (!closes && !is_empty && !is_word && is_literal(secret)).then_some(start..start + secret.len());
    }
    // As in a shell, an environment file or a URL, where a bare word is the value itself.
    let is_tight = sign == "=" && name.len() == before.len() && value.len() == after.len();
    let in_query = before[..before.len() - word.len()].ends_with(['?', '&', ';']);
    let is_variable = !word.contains(|c: char| c.is_ascii_lowercase());
    let end = match holds {
        Holds::Password if !in_query && inner.is_ascii() => {
            let whole = until(inner, char::is_whitespace).trim_end_matches([',', ';', '"', '\'', ')']);
            words::secret_end(text, start).max(start + whole.len())
        }
        _ => words::secret_end(text, start),
    };
    let (secret, rest) = (&text[start..end], &text[end..]);
    let identifier = until(secret, |c| !c.is_ascii_alphanumeric() && !"_.:".contains(c));
    let is_call = secret[identifier.len()..].starts_with(['(', '[', '<']) && !words::looks_random(identifier);
    let is_path = holds == Holds::Token || word.ends_with("PWD");
    if !is_literal(secret)
        || (is_call && !(is_tight && is_variable))
        || (is_path && secret.starts_with(['/', '~', '.']) && !words::looks_random(secret))
    {
        return None;
    }
    let ends_line = rest.is_empty() || rest.starts_with('\t') || rest.trim_start().starts_with('#');
    let is_secret = if is_flag || after_scheme.is_some() || (is_tight && (in_query || is_variable)) {
        holds == Holds::Password || secret.len() >= 6
    } else if holds == Holds::Token {
        secret.len() >= 8 && !is_plain(secret) && (!secret.contains('.') || words::looks_random(secret))
    } else {
        let is_reference = identifier == secret && (secret.contains('.') || named(secret).is_some());
        let has_sign = secret.contains(['!', '@', '#', '$', '%', '^', '*']);
        secret.len() >= 3 && (!is_plain(secret) || has_sign || (ends_line && !is_far && !is_reference))
    };
    is_secret.then_some(start..end)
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
