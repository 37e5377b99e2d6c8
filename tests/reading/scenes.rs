//! Small pictures that each show one thing. `make.py` draws them.

use image_evidence::{
    evidence::{AnnotationKind, ControlKind, Mark, RegionKind, State, UnreadReason},
    image::{self, DynamicImage, RgbImage},
    render,
};

use crate::{ENGINE, block, scene};

#[test]
fn lone_marks_underscores_and_carets_are_read() {
    let expected = "error: cannot find value `total`\n  |\n3 |     return self.__name__(_first_item)\n  |            ^^^^^^^^^^^^^ not found\n}";
    assert_eq!(scene("marks-in-code").code[0].text, expected);
}

#[test]
fn text_is_read_across_a_change_of_background() {
    assert_eq!(scene("highlights").code[0].text, "main branch  nothing to commit\nbuild passed  in 42 seconds");
}

#[test]
fn an_indent_guide_is_no_character_and_a_breakpoint_is_a_mark() {
    let evidence = scene("guides");
    assert_eq!(evidence.code[0].text, "while running {\n    let event = next();\n    handle(event);\n    redraw();\n}");
    assert_eq!(evidence.code[0].first_line, Some(7));
    assert_eq!(block(&evidence, "handle").marks, [Mark::GutterDot]);
}

#[test]
fn text_has_the_marks_that_it_shows_and_no_others() {
    type Marked<'a> = (&'a str, &'a [Mark]);
    let cases: [(&str, &[Marked]); 4] = [
        ("diff", &[("total = 0", &[]), ("10;", &[Mark::Removed]), ("20;", &[Mark::Added])]),
        ("selection", &[("Inbox", &[]), ("Drafts", &[Mark::Selected])]),
        ("drawn-on", &[("Privacy", &[])]),
        (
            "styles",
            &[
                ("Release", &[Mark::Heading, Mark::Bold]),
                ("harbour", &[]),
                ("price was", &[Mark::Strikethrough]),
                ("manual", &[Mark::Underline]),
                ("Not available", &[Mark::Greyed]),
            ],
        ),
    ];
    for (name, expected) in cases {
        let evidence = scene(name);
        let found: Vec<_> = expected.iter().map(|&(text, _)| (text, block(&evidence, text).marks.as_slice())).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_coloured_word_is_a_span() {
    let evidence = scene("styles");
    let spans = &block(&evidence, "The build").spans;
    assert_eq!(spans.iter().map(|span| (span.text.as_str(), span.start)).collect::<Vec<_>>(), [("failed", 10)]);
    assert!(spans[0].color.unwrap().difference("#DD1111".parse().unwrap()) <= 30);
}

#[test]
fn a_drawn_box_and_arrow_name_their_text() {
    let evidence = scene("drawn-on");
    let found: Vec<_> = evidence.annotations.iter().map(|drawn| (drawn.kind, drawn.text.as_str())).collect();
    assert_eq!(found, [(AnnotationKind::Box, "Privacy settings"), (AnnotationKind::Arrow, "About this device")]);
    assert_eq!((evidence.controls, evidence.unread), (vec![], vec![]));
}

#[test]
fn a_dialog_stands_apart_from_the_dimmed_page() {
    let evidence = scene("dimmed-page");
    let dialog = evidence.layout.regions.iter().find(|region| region.kind == RegionKind::Dialog).unwrap();
    let inside = evidence.ocr.blocks.iter().filter(|block| block.region == Some(dialog.id));
    assert_eq!(
        inside.map(|block| block.text.as_str()).collect::<Vec<_>>(),
        ["Could not save the file", "The disk is full"]
    );
}

#[test]
fn white_space_alone_parts_a_sidebar_from_an_article() {
    assert!(scene("columns").ocr.full_text.starts_with("Overview\nInstall\nSettings\nQuestions\nThe harbour"));
}

#[test]
fn a_block_stops_at_a_cell_border() {
    let texts: Vec<String> = scene("tight-cells").ocr.blocks.into_iter().map(|block| block.text).collect();
    assert_eq!(texts, ["Name", "Mask", "Hosts", "Office", "255.0.0.0", "16", "Laboratory", "255.255.0.0", "256"]);
}

#[test]
fn sideways_slanted_and_tilted_text_is_read() {
    let turned = scene("turned");
    assert_eq!(block(&turned, "Revenue per month").rotation, Some(90));
    assert!((block(&turned, "United Kingdom").rotation.unwrap() - 45).abs() <= 3);
    assert_eq!(scene("tilted").ocr.full_text, "Your device ran into a problem and needs to restart");
}

#[test]
fn accents_signs_and_traditional_characters_are_read() {
    let text = scene("coverage").ocr.full_text;
    for part in ["Café à Zürich", "25 € or £21 →", "繁體中文的軟體設定與網路連線", "±2", "、湿度；“正常”。"]
    {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn other_scripts_are_unread_and_give_no_text() {
    let evidence = scene("scripts");
    assert_eq!(evidence.ocr.full_text, "Plain English stays");
    assert_eq!(
        evidence.unread.iter().map(|unread| unread.reason).collect::<Vec<_>>(),
        [UnreadReason::UnknownScript; 4]
    );
}

#[test]
fn the_stems_of_a_heavy_headline_are_no_rules() {
    assert_eq!(scene("headline").ocr.full_text, "Mountain road\nThe line reopens after two years");
}

#[test]
fn the_strokes_of_a_large_title_are_no_rules_or_frames() {
    let evidence = scene("title");
    assert_eq!((evidence.ocr.full_text.as_str(), evidence.layout.lines.len()), ("三国目录第一", 0));
}

#[test]
fn a_small_white_box_on_a_dark_page_is_an_empty_checkbox() {
    let controls = scene("dark-checkbox").controls;
    assert_eq!(
        controls.iter().map(|control| (control.kind, control.state)).collect::<Vec<_>>(),
        [(ControlKind::Checkbox, Some(State::Off))]
    );
}

#[test]
fn options_on_one_line_are_each_a_control_and_a_password_is_not_empty() {
    let evidence = scene("options");
    let states: Vec<_> =
        evidence.controls.iter().map(|control| (control.label.as_deref().unwrap(), control.state)).collect();
    assert_eq!(states, [("Monthly", Some(State::On)), ("Yearly", Some(State::Off)), ("Password", None)]);
    assert!(!render::text(&evidence, &Default::default()).contains("empty"));
}

#[test]
fn code_with_few_letters_keeps_its_indentation() {
    assert_eq!(scene("json").code[0].text, "{\n  \"a\": [\n    1\n  ],\n  \"b\": {\n    \"c\": null\n  }\n}");
}

#[test]
fn a_gradient_is_no_highlight() {
    let evidence = scene("gradient");
    let line = block(&evidence, "Deploy in seconds, scale to millions of users.");
    assert!(line.spans.is_empty() && line.color.luma() > 240, "{line:?}");
}

#[test]
fn cards_with_shadows_are_read_one_by_one() {
    assert_eq!(scene("shadowed-cards").ocr.full_text, "Users\n117\nErrors\n25\nQueue\n48");
}

#[test]
fn a_tree_keeps_its_branches() {
    let expected = "demo\n├── source\n│   ├── engine.rs\n│   └── input\n│       └── decode.rs\n└── tests";
    assert_eq!(scene("tree").code[0].text, expected);
}

#[test]
fn underscores_survive_the_carets_that_touch_them() {
    assert_eq!(scene("traceback").code[0].text.lines().nth(1), Some("    return _default_decoder.decode(text)"));
}

#[test]
fn the_dots_that_show_spaces_are_spaces() {
    assert_eq!(scene("shown-spaces").code[0].text, "function main() {\n    const total = items.length;\n}");
}

#[test]
fn a_bevelled_button_is_a_button() {
    let controls = scene("bevelled-button").controls;
    assert_eq!(
        controls.iter().map(|control| (control.kind, control.label.as_deref())).collect::<Vec<_>>(),
        [(ControlKind::Button, Some("Retry"))]
    );
}

#[test]
fn a_line_drawn_under_text_does_not_colour_it() {
    let evidence = scene("drawn-under");
    let line = block(&evidence, "The module could not be found");
    assert!(line.color.chroma() < 30, "{line:?}");
    assert_eq!(line.spans.iter().map(|span| span.mark).collect::<Vec<_>>(), [Some(Mark::Underline)]);
}

#[test]
fn a_sidebar_is_no_column_of_the_table_beside_it() {
    let rows = &scene("sidebar-and-table").tables[0].rows;
    assert_eq!(
        (rows.len(), rows[0].join(" "), rows[3].join(" ")),
        (4, "Name CPU Memory Disk".into(), "Shell 0% 12 0.0".into())
    );
}

#[test]
fn a_page_on_its_side_reads_as_it_does_upright() {
    let upright = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reading/images/selection.png")).unwrap();
    for turned in [upright.rotate90(), upright.rotate180(), upright.rotate270()] {
        assert_eq!(ENGINE.read_image(turned).unwrap().ocr.full_text, "Inbox\nDrafts\nArchive\nDeleted items");
    }
}

#[test]
fn secrets_that_were_read_from_pixels_are_in_no_field() {
    let evidence = scene("secrets");
    let json = serde_json::to_string(&evidence).unwrap();
    assert!(!json.contains("xVb7") && !json.contains("Lemon") && json.contains("3f9a1c7e5b2d48f0"), "{json}");
    assert_eq!(evidence.masked, 2);
}

#[test]
fn a_blank_capture_says_so() {
    let evidence = ENGINE.read_image(DynamicImage::from(RgbImage::new(320, 200))).unwrap();
    assert_eq!(evidence.unread.iter().map(|unread| unread.reason).collect::<Vec<_>>(), [UnreadReason::Blank]);
}
