//! Names whose values are secret.

use super::words::{self, within_one_edit};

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
