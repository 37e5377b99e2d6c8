//! Styles, layout faults and diffs, on pages whose CSS is in `ruler/make.py`.

use image_evidence::{
    Evidence, Picture,
    evidence::{Direction, Element, FaultKind, Rect},
    query::{
        self, Answer,
        diff::{self, ChangeKind},
    },
    style,
};

use crate::{ENGINE, text_form};

fn page(name: &str) -> (Picture, Evidence) {
    let picture = Picture::open(format!("{}/tests/reading/ruler/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let evidence = ENGINE.read(&picture).unwrap();
    (picture, evidence)
}

/// The element that has this box.
fn element(root: &Element, rect: Rect) -> Option<&Element> {
    (root.rect == rect).then_some(root).or_else(|| root.children.iter().find_map(|child| element(child, rect)))
}

fn changes(before: &str, after: &str) -> diff::Diff {
    let (before, after) = (page(before), page(after));
    diff::compare((&before.0, &before.1), (&after.0, &after.1))
}

fn kinds(diff: &diff::Diff) -> Vec<&ChangeKind> {
    diff.changes.iter().map(|change| &change.kind).collect()
}

#[test]
fn styles_are_those_of_the_css() {
    let (picture, mut evidence) = page("good.png");
    let plain = text_form(&evidence);
    let styles = style::measure(&picture, &evidence, None).unwrap();
    let cards = element(&styles.page, Rect::new(24, 68, 688, 109)).and_then(|row| row.flow.clone()).unwrap();
    assert_eq!((cards.direction, cards.gaps), (Direction::Row, vec![16.0; 3]));
    let shadow = element(&styles.page, Rect::new(24, 265, 360, 88)).and_then(|note| note.paint.box_shadow).unwrap();
    assert!(shadow.y == 4.0 && (shadow.blur - 12.0).abs() <= 1.0 && (shadow.opacity - 0.2).abs() < 0.02, "{shadow:?}");
    evidence.style = Some(styles);
    let text = text_form(&evidence);
    for css in [
        "«page 0,0,760,440 background: #F3F4F6",
        "24,68,160,109 background: #FFFFFF; border: 1px solid #D1D5DB; border-radius: 8px; padding-top: 16px",
        "background: #2563EB; border-radius: 6px; padding:",
        "border-radius: 12px; box-shadow: 0 4px ",
        "/24px sans-serif; color: #111827; contrast 17.7» Changes apply",
    ] {
        assert!(text.contains(css), "{css} is not in:\n{text}");
    }
    assert!(!plain.contains("px") && !plain.contains("fault"), "{plain}");
    let part = text_form(&query::within(&evidence, &picture, Rect::new(0, 200, 760, 44)).unwrap());
    assert!(part.contains("Preview") && !part.contains("Revenue"), "{part}");
}

#[test]
fn each_planted_fault_is_named_and_no_other() {
    let evidence = page("faulty.png").1;
    let found: Vec<FaultKind> = evidence.faults.iter().map(|fault| fault.kind).collect();
    let planted = [
        FaultKind::Overlap,
        FaultKind::Overflow,
        FaultKind::CutOff,
        FaultKind::BrokenImage,
        FaultKind::UnevenGap { gap: 36, usual: 16 },
        FaultKind::Misaligned { dx: 0, dy: 5 },
        FaultKind::LowContrast { ratio: 1.4 },
    ];
    assert!(found.len() == planted.len() && planted.iter().all(|kind| found.contains(kind)), "{found:?}");
    assert!(
        text_form(&evidence).contains("«layout fault: the element with \"Preview\" is 5 px below those like it, at ")
    );
    assert_eq!(page("list-scrolled.png").1.faults, []);
}

#[test]
fn changes_of_style_are_named() {
    let diff = changes("good.png", "restyled.png");
    let text = diff.lines().join("\n");
    for change in [
        "changed border-radius from 6px to 20px",
        "changed border from 1px solid #D1D5DB to 1px solid #DC2626",
        "to 0 1px 4px rgba(0,0,0,0.3",
        "icon changed from \"search\" to \"menu\"",
    ] {
        assert!(text.contains(change), "{change} is not in:\n{text}");
    }
    let is_smaller = |kind: &&ChangeKind| matches!(kind, ChangeKind::FontSize { from: 15..=17, to: 12..=14 });
    assert!(diff.changes.len() == 5 && kinds(&diff).iter().any(is_smaller), "{text}");
}

#[test]
fn scrolling_is_one_change_and_hides_no_edit() {
    let edit = |from: &str, to: &str| ChangeKind::Text { from: from.into(), to: to.into() };
    let scrolled = |dy| ChangeKind::Scrolled { dx: 0, dy };
    assert_eq!(kinds(&changes("list.png", "list-scrolled.png")), [&scrolled(-110), &edit("197.500", "999.000")]);
    assert_eq!(kinds(&changes("list-scrolled.png", "list.jpg")), [&scrolled(110), &edit("999.000", "197.500")]);
}

#[test]
fn a_row_that_is_put_in_or_taken_out_is_one_change() {
    let inserted = changes("list.png", "list-longer.png");
    assert_eq!(kinds(&inserted), [&ChangeKind::Inserted { dy: 37 }]);
    assert!(
        inserted.lines()[1].starts_with("«row \"Ebony | delayed | 77.250\" was inserted"),
        "{:?}",
        inserted.lines()
    );
    assert_eq!(kinds(&changes("list-longer.png", "list.png")), [&ChangeKind::Removed { dy: -37 }]);
}

#[test]
fn a_comma_for_a_point_is_a_change_in_jpeg() {
    for before in ["list.png", "list.jpg"] {
        let diff = changes(before, "list-comma.jpg");
        assert_eq!(kinds(&diff), [&ChangeKind::Text { from: "49.500".into(), to: "49,500".into() }]);
    }
    assert_eq!(changes("list.png", "list.jpg").changes, []);
}
