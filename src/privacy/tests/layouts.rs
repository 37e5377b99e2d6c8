//! Forms, dialogs and tables.

use super::*;
use crate::{
    evidence::{Rect, Span},
    testing::{block, turned},
};

/// Rows 36 px apart, with a column every 400 px.
fn grid(rows: &[&[&str]]) -> Vec<Block> {
    let cells = rows.iter().zip(0..).flat_map(|(row, y)| row.iter().zip(0..).map(move |(text, x)| (text, x, y)));
    cells.filter(|cell| !cell.0.is_empty()).map(|(text, x, y)| block(text, 10 + 400 * x, 10 + 36 * y)).collect()
}

/// The texts that have a mask in them.
fn hidden(blocks: Vec<Block>) -> Vec<String> {
    let shown = masked(blocks.clone()).0;
    blocks
        .into_iter()
        .zip(shown)
        .filter(|(block, shown)| masks_as_hashes(&block.text) != *shown)
        .map(|(block, _)| block.text)
        .collect()
}

#[test]
fn a_value_beside_or_under_its_caption_is_masked() {
    let cases = [
        ("API key", HEX),
        ("Secret access key (shown once)", HEX),
        ("应用密钥（AppSecret）", "3f9a1c7e5b2d48f0a 6c4e8b1 d7f3a5c9"),
        ("Admin password *", "Green!OtterTeapot"),
        ("Password", "swordfish"),
        ("Password for the database", "Plum7 Harbour42"),
        ("password =", "\"Plum7Harbour\""),
    ];
    for (caption, value) in cases {
        assert_eq!(hidden(grid(&[&[caption, value]])), [value], "{caption}");
        assert_eq!(hidden(grid(&[&[caption], &[value]])), [value], "{caption}");
    }
}

#[test]
fn other_text_by_a_caption_stays() {
    let pairs = [
        ["Commit", HEX],
        ["Key ID", HEX],
        ["if not password:", "Outline"],
        ["Password", "Remember me"],
        ["Password", "at least 8 characters"],
        ["Password", "bob99@example.com"],
        ["Password", "2026-01-02"],
        ["Token", "ci-deploy-2"],
    ];
    for [caption, other] in pairs {
        assert_eq!((masked(grid(&[&[caption, other]])).1, masked(grid(&[&[caption], &[other]])).1), (0, 0), "{other}");
    }
    let form = grid(&[&["Password"], &["Plum7Harbour"], &["User"], &["admin01"], &["Client ID"], &[HEX]]);
    assert_eq!(hidden(form), ["Plum7Harbour"]);
}

#[test]
fn a_dialog_s_title_names_the_key_under_its_text() {
    let dialog =
        grid(&[&["Token created"], &["Keep it somewhere safe."], &["It is shown only once."], &[HEX], &["Done"]]);
    assert_eq!(hidden(dialog), [HEX]);
}

#[test]
fn a_heading_names_every_row_of_its_column() {
    let table = grid(&[
        &["User", "Password", "Host"],
        &["ann", "-", "web001"],
        &["bob", "Plum7Harbour", "web002"],
        &["cy", "", "web003"],
        &["di", "swordfish", "web004"],
        &["ed", "Otter#Teapot", "web005"],
    ]);
    assert_eq!(hidden(table), ["Plum7Harbour", "swordfish", "Otter#Teapot"]);
}

#[test]
fn a_turned_page_is_masked_as_a_level_one_is() {
    let form = grid(&[&["Owner", "operations"], &["Password", "Plum7Harbour"], &["API key"], &[HEX]]);
    for degrees in [90, -90, 180, 30, -60] {
        assert_eq!(
            hidden(form.iter().map(|block| turned(block, degrees)).collect()),
            ["Plum7Harbour", HEX],
            "{degrees}"
        );
    }
}

#[test]
fn a_key_that_wraps_in_its_field_goes_whole() {
    let mut blocks = grid(&[&["Signing secret", &HEX[..26]]]);
    blocks.push(block(&HEX[26..], 410, 28));
    assert_eq!(masked(blocks), (vec!["Signing secret".into(), "#".into(), "#".into()], 1));
}

#[test]
fn a_name_from_the_page_s_structure_vouches_for_plain_words() {
    let blocks = lines(["> Blue Otter Teapot"]);
    let find = |name: &str, value| {
        Masker::new(&Settings::default()).unwrap().find(&blocks, &[Named { name: name.into(), value: vec![value] }])
    };
    assert_eq!(find("Wi-Fi password", (0, 2..19)), [Secret { ranges: vec![(0, 2..19)] }]);
    assert_eq!(
        [find("Password hint", (0, 2..19)), find("Team", (0, 2..19)), find("Password", (7, 0..3))],
        [[], [], []]
    );
}

#[test]
fn a_mask_has_its_box_and_reaches_into_spans() {
    let mut blocks = lines(["password: swordfish # old"]);
    blocks[0].spans.push(Span { text: ": sword".into(), start: 8, color: None, mark: None });
    let boxes = apply(&mut blocks, &[Secret { ranges: vec![(0, 10..19)] }]);
    assert_eq!((&*blocks[0].text, &*blocks[0].spans[0].text), ("password: [masked*] # old", ": [mask"));
    assert_eq!(boxes, [Rect::from_edges(86, 8, 166, 26)]);
}
