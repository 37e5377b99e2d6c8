mod cases;
mod layouts;

use std::sync::LazyLock;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::testing::lines;

const BODY: &str = "q7Xk2LmP9vRt4WzB8nYc3HdF6jGs1AeU5oKi";
const HEX: &str = "3f9a1c7e5b2d48f0a6c4e8b1d7f3a5c9";

fn masks_as_hashes(text: &str) -> String {
    static MASK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[masked\**\]|\*+").unwrap());
    MASK.replace_all(text, "#").into_owned()
}

/// The text with each mask as `#`, and the count.
fn masked_with(settings: &Settings, mut blocks: Vec<Block>) -> (Vec<String>, usize) {
    let before = blocks.clone();
    let secrets = Masker::new(settings).unwrap().find(&blocks, &[]);
    apply(&mut blocks, &secrets);
    let show = |(old, new): (&Block, &Block)| {
        assert_eq!(new.glyphs.iter().map(|glyph| glyph.character).collect::<String>(), new.text);
        assert!(old.glyphs.iter().map(|glyph| glyph.rect).eq(new.glyphs.iter().map(|glyph| glyph.rect)));
        masks_as_hashes(&new.text)
    };
    (before.iter().zip(&blocks).map(show).collect(), secrets.len())
}

fn masked(blocks: Vec<Block>) -> (Vec<String>, usize) {
    masked_with(&Settings::default(), blocks)
}

fn check(settings: &Settings, cases: &[(String, &str)]) {
    let results = cases.iter().map(|(text, want)| (text, want, masked_with(settings, lines([text]))));
    let wrong: Vec<_> =
        results.filter(|(_, want, got)| got.0[0] != **want || got.1 != want.matches('#').count()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Whether any six characters in a row of `secret` are left.
fn leaks(shown: &[String], secret: &str) -> bool {
    (0..=secret.len() - 6).any(|at| shown.iter().any(|line| line.contains(&secret[at..at + 6])))
}

#[test]
fn one_misread_character_hides_nothing_less() {
    let cases = [
        (format!("sk-{HEX}"), HEX),
        (format!("ghp_{BODY}"), BODY),
        (format!("AKIA{}", "Q7XK2LMP4VRT4WZB"), "Q7XK2LMP4VRT4WZB"),
        (format!("API_KEY=\"{HEX}\""), HEX),
        ("password=\"Tr0ub4dor\"".into(), "Tr0ub4dor"),
    ];
    let mut failures = Vec::new();
    for (text, secret) in &cases {
        for (at, wrong) in (0..text.len()).flat_map(|at| ["l", "O", "5", "|", "", " "].map(|wrong| (at, wrong))) {
            let misread = format!("{}{wrong}{}", &text[..at], &text[at + 1..]);
            if leaks(&masked(lines([&misread])).0, secret) {
                failures.push(misread);
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_secret_is_masked_wherever_the_line_wraps() {
    let cases = [
        (format!("$ echo the key that we use is sk-{HEX} today"), HEX),
        (format!("$ export SOME_SERVICE_TOKEN=ghp_{BODY}{BODY}"), BODY),
        ("connecting to the database at postgres://app:Tr0ub4dor3x@db/shop".into(), "Tr0ub4dor3x"),
    ];
    let mut failures = Vec::new();
    for (text, secret) in &cases {
        for width in 28..text.len() {
            let rows = text.as_bytes().chunks(width).map(|row| str::from_utf8(row).unwrap().trim());
            let (shown, count) = masked(lines(rows));
            if leaks(&shown, secret) || count != 1 {
                failures.push((shown, count));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_line_after_a_secret_stays() {
    for next in ["DEBUG=true", "S3_BUCKET=logs", "me@box:~$ ls", "done", "INFO ready", "port: 8080", "console.log(x)"] {
        assert_eq!(masked(lines([&format!("API_KEY=sk-{HEX}"), next])), (vec!["API_KEY=#".into(), next.into()], 1));
    }
}

#[test]
fn a_private_key_is_one_secret() {
    let [begin, end] = ["BEG1N", "END"].map(|word| format!("-----{word} OPENSSH PRIVATE KEY-----"));
    let mut blocks = lines([&begin, "b3BlbnNzaAAAAAAAAAAAAAAAAAAAAAAAAAAA", BODY, "abc=", &end]);
    blocks.reverse();
    assert_eq!(masked(blocks), (vec![end, "#".into(), "#".into(), "#".into(), begin], 1));
}

#[test]
fn personal_details_and_patterns_are_settings() {
    let details = [
        "li.wei@example.com",
        "138 0013 8000",
        "+44 20 7946 0958",
        "(415) 555-0132",
        "11010519491231002X",
        "4111 1111 1111 1111",
        "4111111111111111",
    ];
    let texts = details.map(|detail| format!("联系{detail}。"));
    check(&Settings::default(), &texts.each_ref().map(|text| (text.clone(), text.as_str())));
    let settings = Settings { personal: true, patterns: vec![r"工号：\d+".into()], ..Settings::default() };
    check(&settings, &texts.map(|text| (text, "联系#。")));
    let kept = ["2026-03-14 10:22:01", "1710411721000", "192.168.100.200", "react@18.2.0", "4111111111111112"];
    check(&settings, &kept.map(|text| (text.to_string(), text)));
    check(&settings, &[("，工号：4711 在岗".into(), "，# 在岗")]);
    check(&Settings { credentials: false, ..settings }, &[("password=hunter2".into(), "password=hunter2")]);
}

#[test]
fn a_bad_pattern_is_named() {
    let error = Masker::new(&Settings { patterns: vec!["(open".into()], ..Settings::default() }).err().unwrap();
    assert!(error.to_string().contains("(open"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_keeps_its_length(
        texts in prop::collection::vec("(password|token|API_KEY|value|cookie|sk-|密码|是|://|[=:@\"' é，.<>(){}$|\\\\-]|[a-zA-Z0-9]{1,20}){0,12}", 0..5),
    ) {
        let mut blocks = lines(&texts);
        let secrets = Masker::new(&Settings { personal: true, ..Settings::default() }).unwrap().find(&blocks, &[]);
        apply(&mut blocks, &secrets);
        for (block, text) in blocks.iter().zip(&texts) {
            prop_assert_eq!(block.text.chars().count(), text.chars().count());
        }
    }

    #[test]
    fn random_keys_are_masked(body in "[a-zA-Z0-9]{36,48}", prefix in "sk-|ghp_|hf_|AIza|sk-proj-") {
        prop_assert_eq!(masked(lines([format!("got {prefix}{body} back")])).0, ["got # back"]);
    }
}
