//! Secrets that have no name, but stand where only a credential can: in URLs, commands, cookies and password files.

use std::{ops::Range, sync::OnceLock};

use regex::Regex;

use super::{
    names::Holds::{self, Key, Password, Token},
    random::{may_hold_random, secret_end},
    values::{
        Place::{self, Literal, Near},
        could_be,
    },
    words::until,
};

struct Rule {
    /// Every match holds one of these. Most images have none, and never build the pattern.
    hints: &'static [&'static str],
    holds: Holds,
    place: Place,
    /// Its one group is the secret.
    pattern: &'static str,
}

const fn rule(hints: &'static [&'static str], holds: Holds, place: Place, pattern: &'static str) -> Rule {
    Rule { hints, holds, place, pattern }
}

#[rustfmt::skip]
const RULES: &[Rule] = &[
    // scheme://user:password@host, and scheme://token@host.
    rule(&["@"], Password, Literal,
        r#"(?:[:;]/|//)[^ \t/:@"']*[:;]((?:[0-9]*[^ \t/"'0-9@][^ \t"'@]*|[0-9]+)(?:@[^ \t/"'@]*)*?)@[A-Za-z0-9._\[-]*(?:[:/ \t"'?,;)\]]|$)"#),
    rule(&["@"], Key, Literal, r"://([A-Za-z0-9_ -]{16,})(?::[a-z-]*)?@"),
    // The same with no scheme, as the drivers of Go and Oracle take it.
    rule(&["@"], Password, Literal,
        r#"(?:^|[ \t"'`=(])[A-Za-z_][A-Za-z0-9_]*:([^ \t"'/:]+)@(?:(?:tcp|unix)?\(|(?:[A-Za-z][A-Za-z0-9.-]*|[0-9]+(?:\.[0-9]+){3})(?::[0-9]{2,5}(?:[/ "']|$)|/[a-z]))"#),
    rule(&["sqlplus", "thin:", "expdp", "impdp"], Password, Literal, r#"(?:sqlplus|expdp|impdp|thin:) ?[A-Za-z0-9_]+/([^ \t@]+)"#),
    // Addresses that are themselves the permission.
    rule(&["hook"], Key, Literal, r"(?:://[^ \t]*?hook|hooks\.)[a-z0-9.]*/(?:[a-z_-]+/|v[0-9]/)*([A-Za-z0-9])"),
    rule(&["infura.io", "alchemy.com", "quiknode.pro", "ftqq.com", "day.app", "hc-ping.com", "ifttt.com"], Key, Literal,
        r"(?:infura\.io|alchemy\.com|quiknode\.pro|ftqq\.com|day\.app|hc-ping\.com|/with/key)/(?:ws/)?(?:v[0-9]/)?([A-Za-z0-9])"),
    rule(&["appid=", "code=", "ticket=", "tk="], Key, Literal, r"[?&](?:appid|code|ticket|tk)=([A-Za-z0-9])"),
    // Commands.
    rule(&["-u ", "--user", "-user ", "--auth", "-U "], Password, Literal,
        r#"(?:(?:curl|wget|https?|smbclient|^) ?[^\t]*? (?:--user|--proxy-user|--auth|-U)|(?:curl [^\t]*?|^)-u)[ =]["']?[A-Za-z][^ \t:%]*[:%]([^ \t"']+)"#),
    rule(&["mysql", "mariadb", "7z ", "rar "], Password, Literal, r#"(?:mysql[a-z]*|mariadb[a-z-]*|7z|rar) (?:[^\t]*? )?-p["']?([^ \t"']+)"#),
    rule(&["sshpass", " login ", "mongo"], Password, Literal, r#"(?:sshpass|(?:docker|podman|helm registry|az|oc|cf) login|mongo(?:sh|dump|restore)?) (?:[^\t|]*? )?-p ?["']?([^ \t"'-][^ \t"']*)"#),
    rule(&["redis-cli"], Password, Literal, r#"redis-cli (?:[^\t]*? )?-a ["']?([^ \t"']+)"#),
    rule(&["sqlcmd", "zip ", "ipmitool", "mosquitto_", "bcp "], Password, Literal, r#"(?:sqlcmd|zip|ipmitool|mosquitto_[a-z]+|bcp) (?:[^\t]*? )?-P ?["']?([^ \t"']+)"#),
    rule(&["ldap"], Password, Literal, r#"ldap[a-z]+ (?:[^\t]*? )?-w ["']?([^ \t"']+)"#),
    rule(&["htpasswd -"], Password, Literal, r#"htpasswd -[A-Za-z]*b[A-Za-z]* [^\t|>]* ["']?([^ \t"']+)["']?$"#),
    rule(&["chpasswd", "sudo -S", "stdin"], Password, Literal,
        r#"echo (?:-n )?["']?(?:[a-z0-9_-]+:)?([^ \t"']+)["']? ?\| ?(?:(?:sudo )?chpasswd|sudo -S|[^\t|]*(?:passwd --stdin|--password-stdin))"#),
    rule(&["net user "], Password, Literal, r#"net user [^ \t]+ "?([^ \t"/]+)"#),
    rule(&["-SecureString"], Password, Literal, r#"ConvertTo-SecureString (?:-String )?["']([^"']+)"#),
    rule(&["AUTH "], Password, Near, r"(?:^|> )AUTH (?:[a-z]+ )?([^ \t]+)$"),
    rule(&["community"], Password, Near, r"(?:snmp-server |ro|rw)community ([^ \t]+)"),
    rule(&["enable secret", " password ", " secret "], Password, Near, r"(?:password|secret) [05789] ([^ \t]+)$"),
    rule(&["IDENTIFIED ", "identified ", "PASSWORD ", "password '"], Password, Literal,
        r#"(?:(?i-u:identified (?:with [a-z0-9_]+ )?by|(?:with|encrypted|login) password)|PASSWORD) ["']([^"']+)["']"#),
    // A call that signs in takes the password after the user's name.
    rule(&["ogin(", "Auth(", "uth=(", "onnect(", "onnection(", "redential(", "redentials(", "uthenticate(", "PDO("], Password, Near,
        r#"(?:[Ll]ogin|Auth|auth=|[Cc]onnect(?:ion)?|[Cc]redentials?|[Aa]uthenticate|PDO)\((?:[^,()]*(?:[:/]|host|url|dsn|[0-9]\.[0-9])[^,()]*, ?)?[^,()]+, ?["']([^"']+)["']"#),
    // Files: .pgpass, and the hashes of shadow and htpasswd. Then the text of a Wi-Fi QR code.
    rule(&[":5432:", ":5433:", ":6432:", ":*:"], Password, Literal, r"(?:^|[ \t])[A-Za-z0-9.*_-]+:(?:[0-9]{4}|\*):[A-Za-z0-9*_-]+:[A-Za-z0-9*_-]+:([^ \t]+)"),
    rule(&["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"], Token, Literal,
        r#"\$(?:[156y]|2[aby]|apr1|argon2[id]+)\$([A-Za-z0-9./$=,+]{20,})"#),
    rule(&["WIFI:"], Password, Literal, r"WIFI:(?:[^\t]*;)?P:([^;]+)"),
    // Keys whose mark is not at their start: Telegram, Zhipu, Entra, Mailchimp, Terraform, MaxMind, Airtable, Facebook.
    rule(&[":AA"], Key, Literal, r"([0-9]{8,12}:AA[A-Za-z0-9_ -]{30})"),
    rule(&["."], Key, Literal, r"(?:^|[^A-Za-z0-9/-])([0-9a-fOl]{31,33}\.[A-Za-z0-9]{15,17})(?:[^A-Za-z0-9]|$)"),
    rule(&["Q~"], Key, Literal, r"([A-Za-z0-9_~.]{3}[0-9]Q~[A-Za-z0-9_~.-]{28})"),
    rule(&["-us"], Key, Literal, r"([0-9a-fOl]{30,33}-us[0-9]{1,2})(?:[^A-Za-z0-9]|$)"),
    rule(&[".atlasv"], Key, Literal, r"([A-Za-z0-9]{12,16}\.atlasv.\.)"),
    rule(&["_mmk"], Key, Literal, r"([A-Za-z0-9]{6}_[A-Za-z0-9]{27,31}_mmk)"),
    rule(&["pat"], Key, Literal, r"(pat[A-Za-z0-9]{13,15}\.[0-9a-f]{16})"),
    rule(&["|"], Key, Literal, r"([0-9]{15,16}\|[A-Za-z0-9_-]{27})"),
    // Three random parts with dots between them, as Discord's tokens have.
    rule(&["."], Key, Literal, r"(?:^|[^A-Za-z0-9_.-])([MNO][A-Za-z0-9]{22,27}\.[A-Za-z0-9_-]{6}\.[A-Za-z0-9_-]{26})"),
];

/// A key's pattern is tried only on text with a word of this many bytes.
const SHORTEST_WORD_WITH_KEY: usize = 20;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
    let may_hold_key =
        text.split([' ', '\t']).any(|word| word.len() >= SHORTEST_WORD_WITH_KEY && may_hold_random(word));
    let mut found = cookies(text);
    for (rule, pattern) in RULES.iter().zip(&PATTERNS) {
        if (rule.holds == Key && !may_hold_key) || !rule.hints.iter().any(|hint| text.contains(hint)) {
            continue;
        }
        let pattern = pattern.get_or_init(|| Regex::new(rule.pattern).expect("the built-in patterns are valid"));
        for group in pattern.captures_iter(text).filter_map(|groups| groups.get(1)) {
            // A key's pattern need only find its start, unless a host or a query follows.
            let goes_on = rule.holds == Key && (group.len() == 1 || !text[group.end()..].starts_with([':', '@']));
            let rest = if goes_on { &text[group.end()..secret_end(text, group.start()).max(group.end())] } else { "" };
            let range = group.start()..group.end() + until(rest, |c| c == '?').len();
            found.extend(could_be(&text[range.clone()], rule.holds, rule.place).then_some(range));
        }
    }
    found
}

/// The random values in a list of cookies, whatever their names.
fn cookies(text: &str) -> Vec<Range<usize>> {
    let Some(start) = ["Cookie", "cookie", "COOKIE", " -b "].iter().filter_map(|word| text.find(word)).min() else {
        return Vec::new();
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    for at in text[start..].match_indices('=').map(|(at, _)| start + at + 1) {
        if found.last().is_none_or(|last| last.end <= at) {
            let value = at..secret_end(text, at);
            found.extend(could_be(&text[value.clone()], Key, Literal).then_some(value));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_has_one_group() {
        for rule in RULES {
            assert_eq!(Regex::new(rule.pattern).unwrap().captures_len(), 2, "{}", rule.pattern);
        }
    }
}
