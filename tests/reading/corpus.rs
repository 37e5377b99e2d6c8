//! The corpus, against the truth that the browser gave.

use image_evidence::{
    Evidence,
    evidence::{Color, Mark, Orientation, Part, Rect, RegionKind, ShapeKind, UnreadReason},
    image::{self, imageops::FilterType},
};
use serde_json::{Value, json};

use crate::{ENGINE, block, read};

fn image(name: &str) -> Evidence {
    read(&format!("corpus/images/{name}"))
}

fn list<'a>(truth: &'a Value, key: &str) -> &'a [Value] {
    truth[key].as_array().map_or(&[], Vec::as_slice)
}

fn rect(value: &Value) -> Rect {
    let [x, y, width, height] = serde_json::from_value(value.clone()).unwrap();
    Rect::new(x, y, width, height)
}

/// Everything in the truth that the evidence gets wrong.
fn faults(truth: &Value, evidence: &Evidence) -> Vec<String> {
    let unspaced = |text: &str| text.replace(' ', "");
    let found = serde_json::to_value(evidence).unwrap();
    let mut faults = Vec::new();
    let mut check =
        |right: bool, wanted: &Value| faults.extend((!right).then(|| format!("{}: {wanted}", truth["image"])));
    for line in list(truth, "lines") {
        let mut on_it: Vec<_> =
            evidence.ocr.blocks.iter().filter(|block| rect(&line["box"]).contains_point(block.rect.center())).collect();
        on_it.sort_by_key(|block| block.rect.x);
        check(
            unspaced(&on_it.iter().map(|block| block.text.as_str()).collect::<String>())
                == unspaced(line["text"].as_str().unwrap()),
            line,
        );
        // Short words show too few letters to tell their size or face.
        if let Some(longest) = on_it.iter().filter(|block| block.text.len() >= 16).max_by_key(|block| block.text.len())
        {
            check((f64::from(longest.font_size.unwrap()) / line["size"].as_f64().unwrap() - 1.0).abs() < 0.25, line);
            check(!longest.text.is_ascii() || line["mono"] == longest.monospaced, line);
        }
        if let Some(color) = line["color"].as_str() {
            check(on_it.iter().any(|block| block.color.difference(color.parse().unwrap()) <= 40), line);
        }
    }
    for listing in list(truth, "code") {
        let lines: Vec<String> = serde_json::from_value(listing.clone()).unwrap();
        check(evidence.code.iter().any(|code| code.text.contains(lines.join("\n").trim_end())), listing);
    }
    for pane in list(truth, "panes") {
        check(evidence.layout.regions.iter().any(|region| region.rect.iou(rect(pane)) > 0.85), pane);
    }
    for picture in list(truth, "pictures") {
        check(evidence.pictures.iter().any(|found| found.rect.iou(rect(picture)) > 0.6), picture);
    }
    for control in list(truth, "controls") {
        let same = |got: &Value| {
            let has_value = control["value"].as_str().unwrap_or_default() == got["value"].as_str().unwrap_or_default();
            let place: Rect = serde_json::from_value(got.clone()).unwrap();
            ["kind", "label", "state"].iter().all(|key| got[key] == control[key])
                && has_value
                && place.iou(rect(&control["box"])) > 0.7
        };
        check(list(&found, "controls").iter().any(same), control);
    }
    check(list(truth, "controls").len() == evidence.controls.len(), &json!("the number of controls"));
    let tables: Vec<&Value> = list(&found, "tables").iter().map(|table| &table["rows"]).collect();
    check(tables == list(truth, "tables").iter().collect::<Vec<_>>(), &truth["tables"]);
    let points: Vec<_> =
        evidence.charts.iter().flat_map(|chart| &chart.series).flat_map(|series| &series.points).collect();
    check(points.len() == list(truth, "values").len(), &json!("the number of values"));
    for (point, wanted) in points.iter().zip(list(truth, "values")) {
        let is_near = point.value.is_some_and(|value| (value / wanted[1].as_f64().unwrap() - 1.0).abs() < 0.02);
        check(point.label.as_deref() == wanted[0].as_str() && is_near, wanted);
    }
    let spans = evidence.ocr.blocks.iter().flat_map(|block| &block.spans);
    let squiggled: Vec<&str> = spans.filter(|span| span.mark == Some(Mark::Squiggle)).map(|span| &*span.text).collect();
    check(
        squiggled == list(truth, "squiggles").iter().map(|it| it["text"].as_str().unwrap()).collect::<Vec<_>>(),
        &truth["squiggles"],
    );
    check(truth["size"] == json!([evidence.metadata.width, evidence.metadata.height]), &truth["size"]);
    check(truth["dominant"].is_null() || truth["dominant"] == found["colors"]["dominant"], &truth["dominant"]);
    for kind in list(truth, "none") {
        check(list(&found, kind.as_str().unwrap()).is_empty(), kind);
    }
    faults
}

#[test]
fn every_image_agrees_with_its_truth() {
    let truths =
        include_str!("../../corpus/truth.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let faults: Vec<String> =
        truths.flat_map(|truth| faults(&truth, &image(truth["image"].as_str().unwrap()))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_editor_gives_its_error_its_open_file_and_its_line_numbers() {
    let evidence = image("code-error.png");
    let error = block(&evidence, "TypeError: Cannot read properties of undefined (reading 'map')");
    assert!(error.color.difference(Color([0xF1, 0x4C, 0x4C])) <= 20 && error.confidence > 0.8, "{error:?}");
    assert_eq!(evidence.code[0].first_line, Some(12));
    assert!(evidence.code[1].text.starts_with("$ node src/app.js"), "{}", evidence.code[1].text);
    assert_eq!(evidence.ocr.blocks[1].marks, [Mark::Selected], "the open file, in the sidebar");
    assert_eq!(block(&evidence, "27").part_of, Some(Part::Gutter));
    assert_eq!(evidence.colors.dominant, Color([0x1E; 3]));
}

#[test]
fn a_slide_has_one_line_and_two_squares() {
    let layout = image("slide-zh.png").layout;
    assert_eq!(
        layout.lines.iter().map(|line| (line.orientation, line.rect)).collect::<Vec<_>>(),
        [(Orientation::Horizontal, Rect::new(80, 140, 1120, 4))]
    );
    let orange = (ShapeKind::Rectangle, Color([0xF9, 0x73, 0x16]));
    assert_eq!(layout.shapes.iter().map(|shape| (shape.kind, shape.fill)).collect::<Vec<_>>(), [orange; 2]);
}

#[test]
fn an_article_is_read_whole_before_its_sidebar_and_advert() {
    let text = image("news.png").ocr.full_text;
    let places = ["Mountain railway", "half of the repairs", "Most read", "Rain expected", "Advertisement"]
        .map(|part| text.find(part).unwrap());
    assert!(places.is_sorted(), "{text}");
}

#[test]
fn a_landscape_has_no_text_and_says_where_its_colours_lie() {
    let evidence = image("landscape.jpg");
    assert_eq!(evidence.ocr.blocks, []);
    assert_eq!(evidence.unread.iter().map(|unread| unread.reason).collect::<Vec<_>>(), [UnreadReason::Picture]);
    let patches = &evidence.pictures[0].patches;
    let (top, bottom) = (&patches[0], &patches[patches.len() - 1]);
    assert!(top.place == "top" && !top.textured && top.color.0[2] > 200, "{top:?}");
    assert!(bottom.place == "bottom" && bottom.textured && bottom.color.0[1] > bottom.color.0[0], "{bottom:?}");
}

#[test]
fn short_messages_are_bubbles_and_not_buttons() {
    let regions = image("chat.png").layout.regions;
    assert_eq!(regions.iter().filter(|region| region.kind == RegionKind::Bubble).count(), 5);
}

#[test]
fn a_dialog_keeps_its_controls_when_enlarged_and_compressed() {
    let summary = |evidence: Evidence| {
        let dialogs = evidence.layout.regions.iter().filter(|region| region.kind == RegionKind::Dialog).count();
        (
            dialogs,
            evidence
                .controls
                .into_iter()
                .map(|control| (control.kind, control.label, control.state))
                .collect::<Vec<_>>(),
        )
    };
    let original = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/images/form.png")).unwrap();
    let mut jpeg = std::io::Cursor::new(Vec::new());
    original
        .resize(original.width() * 3 / 2, u32::MAX, FilterType::CatmullRom)
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)
        .unwrap();
    assert_eq!(summary(ENGINE.read_bytes(jpeg.get_ref()).unwrap()), summary(image("form.png")));
}
