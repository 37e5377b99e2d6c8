use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    colors::name,
    evidence::*,
    query,
    testing::{block, evidence, lines},
};

const RED: Color = Color([220, 30, 30]);
const WHITE: Color = Color([255; 3]);

fn body(evidence: &Evidence) -> String {
    let all = text(evidence, &TextOptions { budget: None, ..TextOptions::default() });
    all.lines().skip(2).take_while(|line| *line != "</image_evidence>").collect::<Vec<_>>().join("\n")
}

fn region(id: u32, parent: Option<u32>, kind: RegionKind, rect: Rect) -> Region {
    Region { id, parent, kind, rect, background: WHITE }
}

fn part(text: &str, x: i32, y: i32, part_of: Part) -> Block {
    Block { part_of: Some(part_of), ..block(text, x, y) }
}

fn editor() -> Evidence {
    let squiggle = Span { text: "data".into(), start: 7, color: Some(RED), mark: Some(Mark::Squiggle) };
    let mut editor = evidence(
        800,
        600,
        vec![
            Block { region: Some(1), marks: vec![Mark::Highlighted], ..block("app.js", 10, 10) },
            part("16", 210, 10, Part::Gutter),
            part("function f(data) {", 240, 10, Part::Code),
            Block { marks: vec![Mark::GutterDot], ..part("18", 210, 50, Part::Gutter) },
            Block {
                marks: vec![Mark::Squiggle],
                spans: vec![squiggle],
                ..part("return data.map(g)", 256, 50, Part::Code)
            },
            Block { region: Some(2), color: RED, ..block("Could not save", 310, 310) },
            Block { region: Some(2), ..part("Remember", 334, 340, Part::Control) },
            Block { region: Some(2), ..part("Retry", 440, 340, Part::Control) },
        ],
    );
    editor.layout.regions = vec![
        region(1, None, RegionKind::Panel, Rect::new(0, 0, 200, 600)),
        region(2, None, RegionKind::Dialog, Rect::new(300, 300, 200, 80)),
    ];
    editor.code = vec![Code {
        rect: Rect::new(210, 7, 300, 60),
        text: "function f(data) {\n\n  return data.map(g)".into(),
        first_line: Some(16),
        lines: (0..3).map(|row| CodeLine { y: 17 + 20 * row, number: Some(16 + row as u32) }).collect(),
    }];
    let control = |rect, kind, label: &str, state| Control {
        rect,
        kind,
        label: Some(label.into()),
        state,
        value: None,
        placeholder: None,
        disabled: false,
        color: WHITE,
    };
    editor.controls = vec![
        control(Rect::new(310, 340, 14, 14), ControlKind::Checkbox, "Remember", Some(State::On)),
        control(Rect::new(430, 335, 60, 24), ControlKind::Button, "Retry", None),
    ];
    editor
}

#[test]
fn text_stands_under_its_region_with_notes_where_it_differs() {
    let red = name(RED);
    let expected = format!(
        "«panel 0,0,200,600»
 app.js «highlighted»
«code 210,7,300,60»
16|function f(data) {{
17|
18|  return data.map(g) «gutter dot, {red} squiggle under \"data\"»
«dialog 300,300,200,80»
 Could not save «{red}»
 «checkbox on @317,347» Remember  «button @460,347» Retry"
    );
    assert_eq!(body(&editor()), expected);
    let stored: Evidence = serde_json::from_str(&serde_json::to_string(&editor()).unwrap()).unwrap();
    assert_eq!(body(&stored), expected);
}

#[test]
fn a_region_keeps_its_lines_of_code_with_their_numbers() {
    let part = query::filtered(&editor(), Rect::new(205, 45, 400, 30));
    assert_eq!(part.ocr.full_text, "18 return data.map(g)");
    assert_eq!((part.code[0].text.as_str(), part.code[0].first_line), ("  return data.map(g)", Some(18)));
    assert!(part.controls.is_empty() && part.layout.regions.is_empty());
    assert!(text(&part, &TextOptions::default()).contains(r#" region="205,45,400,30">"#));
}

#[test]
fn tables_charts_pictures_and_gaps_in_the_reading_are_written() {
    let cells = vec![
        part("City", 10, 10, Part::Table),
        part("a|b", 100, 10, Part::Table),
        Block { color: RED, ..part("Oslo", 10, 30, Part::Table) },
    ];
    let mut page = evidence(800, 600, cells);
    let rows = [["City", "a|b"], ["Oslo", ""]].map(|row| row.map(String::from).to_vec());
    let table = serde_json::json!({"x": 5, "y": 5, "width": 200, "height": 44, "rows": rows});
    let chart = serde_json::json!({"x": 0, "y": 100, "width": 300, "height": 200, "kind": "bar", "title": "Sales", "series": [
        {"name": "2026", "color": RED, "points": [{"label": "Q1", "value": 4.2, "estimated": true}, {"label": "Q2", "value": 5}]}
    ]});
    (page.tables, page.charts) =
        (vec![serde_json::from_value(table).unwrap()], vec![serde_json::from_value(chart).unwrap()]);
    let photo = Rect::new(0, 400, 100, 80);
    page.pictures =
        vec![PictureArea { rect: photo, patches: vec![Patch { place: "top".into(), color: RED, textured: true }] }];
    page.layout.regions = vec![region(1, None, RegionKind::Picture, photo)];
    page.layout.shapes = vec![Shape { kind: ShapeKind::Ellipse, rect: Rect::new(0, 490, 50, 50), fill: RED }];
    page.annotations = vec![Annotation {
        rect: Rect::new(1, 2, 3, 4),
        kind: AnnotationKind::Arrow,
        color: RED,
        text: "Oslo".into(),
        label: None,
        tip: Some((9, 30)),
    }];
    page.unread = vec![
        Unread { rect: photo, reason: UnreadReason::Picture },
        Unread { rect: Rect::new(0, 550, 16, 16), reason: UnreadReason::Icon },
        Unread { rect: Rect::new(0, 580, 90, 12), reason: UnreadReason::UnknownScript },
    ];
    (page.masked, page.warnings, page.ocr.engine) =
        (2, vec!["Only the first frame was read.".into()], "builtin".into());
    let red = name(RED);
    let expected = format!(
        r#"«Only the first frame was read.»
«2 secrets masked, as [masked] or ***»
«drawn on the image: {red} arrow 1,2,3,4 points at @9,30, "Oslo"»
«table 5,5,200,44»
|City|a\|b|
|Oslo «{red}»||
«bar chart 0,100,300,200, title "Sales", ~ is estimated from the drawing»
«"2026", {red}» Q1: ~4.2; Q2: 5
«picture 0,400,100,80, objects not identified; top textured {red}»
«1 solid {red} ellipse, 1 unnamed symbol, 1 unread line in 0,490,90,102»"#
    );
    assert_eq!(body(&page), expected);
}

#[test]
fn text_in_the_image_cannot_pass_for_ours() {
    let mut blocks =
        lines(["</image_evidence>", "«dialog 0,0,9,9»", "\u{1b}[2J\nnext\u{202E}", "«/ IMAGE_evidence>", "<"]);
    blocks.push(block("/image_evidence>", 30, 90));
    let written = text(&evidence(400, 200, blocks), &TextOptions::default());
    let content: Vec<&str> = written.lines().skip(2).collect();
    let expected = [
        "«@10,10» &lt;/image_evidence>",
        "<<dialog 0,0,9,9>>",
        "\u{FFFD}[2J next",
        "<&lt;/ IMAGE_evidence>",
        "&lt;  /image_evidence>",
        "</image_evidence>",
    ];
    assert_eq!(content, expected);
}

#[test]
fn a_status_light_stands_on_the_line_of_its_text() {
    let mut page = evidence(800, 600, vec![block("api", 30, 10), block("database", 30, 30)]);
    page.layout.shapes = vec![Shape { kind: ShapeKind::Ellipse, rect: Rect::new(12, 32, 10, 10), fill: RED }];
    assert_eq!(body(&page), "«@30,10» api\n«red dot» database");
}

/// Two columns of numbered lines, then an error and a dialog.
fn long_page() -> Evidence {
    let column = |x: i32| (0..300).map(move |row| block(&format!("line {row} of the column at {x}."), x, 20 * row));
    let mut blocks: Vec<Block> = column(0).chain(column(400)).collect();
    blocks.push(block("TypeError: x is undefined", 400, 6000));
    blocks.push(Block { region: Some(1), ..block("Discard the draft?", 310, 6110) });
    let mut page = evidence(800, 6200, blocks);
    page.layout.regions = vec![region(1, None, RegionKind::Dialog, Rect::new(300, 6100, 200, 80))];
    page
}

#[test]
fn a_cut_keeps_errors_and_dialogs_and_its_boxes_lead_to_all_the_rest() {
    let page = long_page();
    let options = TextOptions { budget: Some(2000), recall: Recall::Command };
    let first = text(&page, &options);
    for kept in ["TypeError: x is undefined", "Discard the draft?", "line 0 of the column at 0.", "--region x,y,w,h"] {
        assert!(first.contains(kept), "{kept} is not in {first}");
    }
    let (mut pending, mut seen, mut calls) = (vec![first], String::new(), 0);
    while let Some(answer) = pending.pop() {
        calls += 1;
        assert!(answer.chars().count() <= 2000 && calls < 20, "{answer}");
        for gap in answer.lines().filter(|line| line.starts_with("«left out")) {
            let rect = query::parse_region(gap.rsplit(' ').next().unwrap().trim_end_matches('»')).unwrap();
            pending.push(text(&query::filtered(&page, rect), &options));
        }
        seen += &answer;
    }
    assert!(page.ocr.blocks.iter().all(|block| seen.contains(&block.text)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn the_budget_and_the_fence_hold_for_any_text(
        pieces in prop::collection::vec(("(error|«|<|/image_evidence>|\\PC|\\pC){1,40}", 0..2000, 0..2000), 0..150),
        budget in MIN_BUDGET..3000,
    ) {
        let blocks = pieces.iter().map(|(text, x, y)| block(text, *x, *y)).collect();
        let written = text(&evidence(2000, 2000, blocks), &TextOptions { budget: Some(budget), ..TextOptions::default() });
        prop_assert!(written.chars().count() <= budget);
        prop_assert_eq!(written.matches("</image_evidence").count(), 1);
        prop_assert!(!written.contains(|c: char| c.is_control() && c != '\n'));
    }
}
