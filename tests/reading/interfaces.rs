//! Controls, icons and tables as applications draw them. `interfaces.py` has the scenes.

use image_evidence::{
    evidence::{AnnotationKind, ControlKind, Mark, State},
    image::{self, Rgba, RgbaImage},
};

use crate::{ENGINE, block, scene, text_form};

#[test]
fn a_table_holds_its_checkboxes_tags_and_icons_and_no_buttons_around_it() {
    let evidence = scene("orders");
    let rows: Vec<String> = evidence.tables[0].rows.iter().map(|row| row.join("|")).collect();
    let expected = [
        "|Order|Total|Kind|Status",
        "|A-1042|1,250.00|Retail|Paid",
        "|A-1043|86.40|Trade|Late",
        "|A-1044|310.15|Retail|Paid",
    ];
    assert_eq!(rows, expected);
    let form = text_form(&evidence);
    assert!(form.contains("|«checkbox on»|A-1042|1,250.00|Retail|«green check icon» Paid|"), "{form}");
    assert!(form.contains("|«checkbox off»|A-1043|86.40|Trade|«orange warning icon» Late|"), "{form}");
    let buttons = evidence.controls.iter().filter(|control| control.kind == ControlKind::Button);
    assert_eq!(
        buttons.map(|button| button.label.as_deref().unwrap()).collect::<Vec<_>>(),
        ["Export", "Previous", "Next"]
    );
}

#[test]
fn tabs_fields_and_a_disabled_button_have_their_kinds_and_states() {
    use ControlKind::*;
    let controls = scene("settings").controls;
    let found: Vec<_> = controls
        .iter()
        .map(|it| {
            (
                it.kind,
                it.label.as_deref().unwrap(),
                it.state,
                it.value.as_deref(),
                it.placeholder.as_deref(),
                it.disabled,
            )
        })
        .collect();
    let expected = [
        (Tab, "General", Some(State::Off), None, None, false),
        (Tab, "Network", Some(State::On), None, None, false),
        (Tab, "Privacy", Some(State::Off), None, None, false),
        (Input, "Server", None, None, Some("Enter a host name"), false),
        (Input, "Port", None, Some("8443"), None, false),
        (Select, "Protocol", None, Some("Secure"), None, false),
        (Slider, "Retries", None, None, None, false),
        (Button, "Connect", None, None, None, false),
        (Button, "Disconnect", None, None, None, true),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_tree_view_gives_each_item_its_depth_and_whether_it_is_open() {
    let evidence = scene("file-tree");
    let depths: Vec<_> = evidence.ocr.blocks.iter().map(|block| (block.text.as_str(), block.depth.unwrap())).collect();
    assert_eq!(depths, [("source", 0), ("input", 1), ("render", 1), ("outline.rs", 2), ("README.md", 0)]);
    let form = text_form(&evidence);
    assert!(
        form.contains(
            "\n  «collapsed» «folder icon» input\n  «expanded» «folder icon» render\n    «file icon» outline.rs"
        ),
        "{form}"
    );
}

#[test]
fn numerals_that_look_like_icons_are_text() {
    let column: Vec<String> = scene("numerals").tables[0].rows.iter().map(|row| row[1].clone()).collect();
    assert_eq!(column, ["年级", "一", "二", "三", "十"]);
}

#[test]
fn a_cell_with_only_a_tick_or_a_cross_has_that_sign() {
    let rows: Vec<String> = scene("ticks").tables[0].rows.iter().map(|row| row.join(" ")).collect();
    assert_eq!(rows, ["Plan Backups Support", "Basic ✗ ✗", "Plus ✓ ✗", "Complete ✓ ✓"]);
}

#[test]
fn text_that_a_person_would_not_see_is_hidden() {
    let faint = scene("faint");
    assert_eq!((&*block(&faint, "minutes").marks, &*block(&faint, "Ignore").marks), (&[][..], &[Mark::Hidden][..]));

    // Black ink above and white ink below, on nothing.
    let ink = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reading/images/faint.png")).unwrap().to_luma8();
    let line = 40;
    let on_nothing = |level_above: u8| {
        RgbaImage::from_fn(ink.width(), 2 * line, |x, y| {
            let level = if y < line { level_above } else { 255 };
            Rgba([level, level, level, 255 - ink.get_pixel(x, y % line).0[0]])
        })
    };
    let hidden = |image: RgbaImage| -> Vec<bool> {
        ENGINE
            .read_image(image.into())
            .unwrap()
            .ocr
            .blocks
            .iter()
            .map(|block| block.marks.contains(&Mark::Hidden))
            .collect()
    };
    assert_eq!(hidden(on_nothing(0)), [false, true]);
    assert_eq!(hidden(on_nothing(255)), [false, false], "an image that is made for a dark page");
}

#[test]
fn columns_with_a_narrow_gutter_are_read_one_after_the_other() {
    let text = scene("narrow-gutter").ocr.full_text.replace('\n', " ");
    assert!(
        text.starts_with("The harbour was closed for most of the winter, and the ferry ran only on calm days."),
        "{text}"
    );
}

#[test]
fn a_shadow_or_a_gradient_makes_no_panel() {
    assert_eq!(scene("gradient").layout.regions, []);
    let regions = scene("shadow").layout.regions;
    assert_eq!(regions.iter().map(|region| (region.rect.x, region.rect.y)).collect::<Vec<_>>(), [(56, 56)]);
}

#[test]
fn a_circle_in_any_strong_colour_has_its_text_and_its_number() {
    let drawn = scene("drawn-in-blue").annotations;
    let found: Vec<_> = drawn.iter().map(|it| (it.kind, it.text.as_str(), it.label.as_deref())).collect();
    assert_eq!(found, [(AnnotationKind::Circle, "Billing history", Some("2"))]);
}
