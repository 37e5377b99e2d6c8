//! Finds the names whose values are secret.

use std::ops::Range;

use super::{
    vocabulary::{ASPECT_WORDS, MESSAGE_WORDS, Words},
    words::{has_lowercase, parts, tail, until, within_one_edit},
};

/// What a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holds {
    /// Anything that a person might choose.
    Password,
    /// The same, but longer. Other things are called secrets too, such as the objects that hold them.
    Secret,
    /// Something that a machine made up. Lexers have tokens too, so a word is no secret.
    Token,
    /// Maps and caches have keys as well, so only a long random string is a secret.
    Key,
}

/// A credential's name in a text.
#[derive(Clone, Debug)]
pub(super) struct Name {
    /// In bytes.
    pub range: Range<usize>,
    pub holds: Holds,
    /// False when other words leave it open whether the credential itself is meant: `passwordInput`, "bad password".
    pub is_sure: bool,
}

/// Words that name a credential, also at the end of a longer one such as `PGPASSWORD`.
const ENDINGS: [(Holds, Words); 4] = [
    (Holds::Password, Words("password passwd passphrase pwd")),
    (Holds::Secret, Words("secret")),
    (Holds::Token, Words("token")),
    (Holds::Key, Words("key sessid sessionid")),
];

/// Words, or two words joined, that name a credential.
const WHOLE_WORDS: [(Holds, Words); 4] = [
    (
        Holds::Password,
        Words(
            "adminpass bindpw dbpass keypass masterauth mnemonic pass passcode pincode presharedkey psk pw \
             recoveryphrase requirepass rootpass rootpw seedphrase storepass userpass wifikey",
        ),
    ),
    (Holds::Secret, Words("secretkey signingkey encryptionkey masterkey")),
    (
        Holds::Token,
        Words(
            "accesskey accountkey activationkey adminkey apikey appkey auth authcode authkey authorization backupcode \
             bearer clientkey consumerkey credential credentials creds jwt licencekey licensekey privatekey productkey \
             recoverycode recoverykey servicekey sessionkey sharedkey streamkey subscriptionkey",
        ),
    ),
    (Holds::Key, Words("ak cookie hmac keys pat pepper salt secrets session sid sig sign signature sk tokens")),
];

const CHINESE: [(Holds, Words); 3] = [
    (Holds::Password, Words("密码 密碼 口令 助记词 授权码")),
    (Holds::Secret, Words("密钥 秘钥 密鑰 金鑰")),
    (Holds::Token, Words("私钥 令牌 凭证 凭据")),
];

/// Names that are still known with one character misread.
const MISREAD: [(Holds, Words); 3] = [
    (Holds::Password, Words("password passphrase")),
    (Holds::Secret, Words("secretkey")),
    (Holds::Token, Words("apikey accesskey secret token")),
];

/// Before "key" or "token", these make it public.
const PUBLIC_KINDS: Words = Words(
    "cache continuation dsa ecdsa ed25519 eddsa foreign gpg host idempotency object page partition pgp primary pub \
     public publishable rsa sort websocket",
);

/// After a name, these only say which of several it is.
const VARIANTS: Words = Words(
    "admin b base confirm confirmation data default dev development live local new old plain primary prod production \
     qa root secondary staging str string test uat v value",
);

/// A longer run of letters, in bytes, is not a name.
const LONGEST_NAME: usize = 80;
/// How far back the words that qualify a name may stand, in bytes.
const CONTEXT: usize = 24;

fn look_up(table: &[(Holds, Words)], matches: impl Fn(&str) -> bool) -> Option<Holds> {
    table.iter().find(|(_, words)| words.0.split(' ').any(&matches)).map(|&(holds, _)| holds)
}

/// In lower case, without its number, and with digits as the letters that OCR took for them.
fn folded(part: &str) -> String {
    let fold = |c: char| match c {
        '0' => 'o',
        '5' => 's',
        _ => c.to_ascii_lowercase(),
    };
    part.trim_end_matches(|c: char| c.is_ascii_digit()).chars().map(fold).collect()
}

/// Whether `word` by itself is the name of a credential.
pub(super) fn is_keyword(word: &str) -> bool {
    let word = folded(word);
    look_up(&ENDINGS, |own| own == word).or_else(|| look_up(&WHOLE_WORDS, |own| own == word)).is_some()
}

/// What the last of `words` names, alone or with those before it.
fn keyword(words: &[String]) -> Option<Holds> {
    let joined = |count: usize| words[words.len().saturating_sub(count)..].concat();
    let (own, pair, three) = (words.last().filter(|own| !own.is_empty())?, joined(2), joined(3));
    let is_misread = |word: &str| {
        // OCR may also split a word, but a word before or after the name is no part of it.
        let is_split = |joined: &String| {
            word.len() > 5 && (joined.len() <= word.len() || own.len() > 2) && within_one_edit(joined, word)
        };
        within_one_edit(own, word) && own != "taken" || is_split(&pair) || is_split(&three)
    };
    look_up(&WHOLE_WORDS, |word| word == pair)
        .or_else(|| look_up(&WHOLE_WORDS, |word| word == own))
        .or_else(|| look_up(&ENDINGS, |word| own.ends_with(word) || word == pair))
        .or_else(|| look_up(&MISREAD, is_misread))
}

/// The identifier at `range` as a name, if it is a credential's.
fn name_at(text: &str, range: Range<usize>) -> Option<Name> {
    let identifier = &text[range.clone()];
    let context = tail(&text[..range.start], CONTEXT);
    let context = parts(context.rsplit(|c: char| !c.is_ascii_alphanumeric() && !" _".contains(c)).next()?);
    let spelled: Vec<&str> = context.iter().copied().chain(parts(identifier)).collect();
    let words: Vec<String> = spelled.iter().map(|part| folded(part)).collect();
    let (at, holds) = (context.len()..words.len()).rev().find_map(|at| Some((at, keyword(&words[..=at])?)))?;
    let (before, own, after) = (&spelled[..at], &words[at], &words[at + 1..]);
    let is_public = holds == Holds::Key && before.iter().any(|word| PUBLIC_KINDS.has(word))
        || before.last().is_some_and(|word| holds == Holds::Token && PUBLIC_KINDS.has(word))
        || own.strip_suffix("key").is_some_and(|kind| PUBLIC_KINDS.has(kind));
    // In a test report, `PASS` is a verdict.
    let is_verdict = identifier == "PASS" && !text[range.end..].starts_with('=');
    if is_public || is_verdict || after.iter().any(|word| ASPECT_WORDS.has(word)) {
        return None;
    }
    let is_sure = after.iter().all(|word| word.is_empty() || VARIANTS.has(word))
        && !before.iter().any(|word| MESSAGE_WORDS.has(word) && !word.eq_ignore_ascii_case("login"))
        && (own != "pass" || !has_lowercase(identifier) || identifier.starts_with("--"));
    Some(Name { range, holds, is_sure })
}

/// The length of a variable in capitals that runs into its value, as when OCR loses the `=` of `DB_PASSWORD=x`.
fn glued_length(identifier: &str) -> Option<usize> {
    let variable = until(identifier, |c| c.is_ascii_lowercase() || c == '-');
    let ends_in_capitals = variable.len() > 4 && variable.bytes().rev().take(3).all(|byte| byte.is_ascii_uppercase());
    (variable.len() < identifier.len() && variable.contains('_') && ends_in_capitals).then_some(variable.len())
}

/// Every credential's name in `text`, from the left.
pub(super) fn find(text: &str) -> Vec<Name> {
    let mut names = Vec::new();
    for run in text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.|".contains(c)) {
        let (start, identifier) = (run.as_ptr().addr() - text.as_ptr().addr(), run.trim_end_matches(['.', '-']));
        let lengths = glued_length(identifier).into_iter().chain([identifier.len()]);
        let lengths = lengths.filter(|length| (1..=LONGEST_NAME).contains(length));
        names.extend(lengths.filter_map(|length| name_at(text, start..start + length)));
    }
    for (holds, words) in CHINESE.iter().filter(|_| !text.is_ascii()) {
        let found = words.0.split(' ').flat_map(|word| text.match_indices(word));
        names.extend(found.map(|(at, word)| Name { range: at..at + word.len(), holds: *holds, is_sure: true }));
    }
    names.sort_by_key(|name| name.range.end);
    names
}

/// Whether the words `after` a name turn it into that of something else, as in "Token expires at".
pub(super) fn is_about_an_aspect(after: &str) -> bool {
    let next = until(after, |c| ".,;:(".contains(c));
    parts(next).into_iter().take(2).take_while(|word| *word != "for").any(|word| ASPECT_WORDS.has(word))
        || ["名称", "长度", "类型", "有效期", "编号"].iter().any(|word| after.starts_with(word))
}
