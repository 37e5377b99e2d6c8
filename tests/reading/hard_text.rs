//! Text that is hard to find or to read. `hard_text.py` has the pictures.

use image_evidence::evidence::Mark;

use crate::{block, scene, text_form};

#[test]
fn columns_of_chinese_are_read_downwards_from_the_right() {
    let evidence = scene("vertical");
    assert_eq!(evidence.ocr.full_text, "今天下午召开工作会议\n请大家提前准备材料");
    assert!(evidence.ocr.blocks.iter().all(|block| block.marks.contains(&Mark::Vertical)));
}

#[test]
fn a_skewed_table_keeps_its_rows_and_its_text_its_places() {
    let evidence = scene("skewed-scan");
    assert_eq!(evidence.tables[0].rows[2], ["Washers", "1200", "6.15"]);
    let drop = block(&evidence, "6.15").rect.center().1 - block(&evidence, "Washers").rect.center().1;
    assert!((8..14).contains(&drop), "{drop}");
    assert!(
        evidence.warnings.iter().any(|warning| warning.starts_with("The page is tilted 3.")),
        "{:?}",
        evidence.warnings
    );
}

#[test]
fn a_digit_that_touches_a_rule_is_kept() {
    let wanted: Vec<String> = (0..27).map(|at| format!("4{}{}07", at / 3, at % 3)).collect();
    assert_eq!(scene("digits-on-rules").ocr.full_text.split_whitespace().collect::<Vec<_>>(), wanted);
}

#[test]
fn powers_and_indices_are_written_as_such() {
    assert_eq!(scene("powers").ocr.full_text, "About 3 × 10⁸ metres\nWater is H₂O in any state");
}

#[test]
fn rules_that_are_typed_are_lines_of_one_listing() {
    let lines = [
        "============== checks begin ==============",
        "found 3 files to check",
        "check_dates.py passed",
        "================= errors =================",
        "_______________ check_sums _______________",
        "expected 14 and found 15",
    ];
    assert_eq!(scene("typed-rules").code[0].text, lines.join("\n"));
}

#[test]
fn a_row_in_inverse_video_stays_in_its_listing_and_ids_are_no_line_numbers() {
    let listing = "41207 deploy  0.4 backup-agent\n41208 deploy 12.0 image-worker\n41209 deploy  0.1 queue-reader";
    assert_eq!(scene("inverse-row").code[0].text, listing);
}

#[test]
fn text_that_is_too_small_to_trust_is_said_to_be_so_once() {
    let count = |name: &str| text_form(&scene(name)).matches("The text is very small").count();
    assert_eq!([count("fine-print"), count("powers")], [1, 0]);
}

#[test]
fn an_underline_runs_on_past_descenders() {
    let evidence = scene("link");
    let underlined = block(&evidence, "example").spans.iter().filter(|span| span.mark == Some(Mark::Underline));
    assert_eq!(
        underlined.map(|span| &*span.text).collect::<Vec<_>>(),
        ["https://pages.example.org/photography/upgrade"]
    );
}
