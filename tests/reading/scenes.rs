//! Small pictures that each show one thing. `make.py` draws them.

use image_evidence::{
    Evidence,
    evidence::{AnnotationKind, Mark, RegionKind, UnreadReason},
    image::{DynamicImage, RgbImage},
};

use crate::{ENGINE, block, read};

fn scene(name: &str) -> Evidence {
    read(&format!("tests/reading/images/{name}.png"))
}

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
    let cases: [(&str, &[(&str, &[Mark])]); 4] = [
        ("diff", &[("total = 0", &[]), ("10;", &[Mark::Removed]), ("20;", &[Mark::Added])]),
        ("selection", &[("Inbox", &[]), ("Drafts", &[Mark::Highlighted])]),
        ("drawn-on", &[("Privacy", &[])]),
        (
            "styles",
            &[
                ("Release", &[Mark::Heading, Mark::Bold]),
                ("harbour", &[]),
                ("Old price", &[Mark::Strikethrough]),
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
    for part in ["Café à Zürich", "25 € or £21 →", "繁體中文的軟體設定與網路連線", "±2", "、湿度；“正常”。", "├──"]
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
fn a_blank_capture_says_so() {
    let evidence = ENGINE.read_image(DynamicImage::from(RgbImage::new(320, 200))).unwrap();
    assert_eq!(evidence.unread.iter().map(|unread| unread.reason).collect::<Vec<_>>(), [UnreadReason::Blank]);
}
