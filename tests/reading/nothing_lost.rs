//! What was read is written once, and what was not read is said to be so.

use image_evidence::{
    Evidence,
    evidence::{Document, NodeKind, Part, Rect, UnreadReason},
    image::{self, Rgb},
    query,
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{ALL, ENGINE, scene, text_form};

/// How often `word` stands in the text form as text of the image. Of our notes, only a field's contents are that.
fn times_written(form: &str, word: &str) -> usize {
    let in_piece = |piece: &str| {
        let (note, text) = piece.split_once('»').unwrap_or(("", piece));
        let held = ["holds \"", "placeholder \""].iter().filter_map(|lead| note.split_once(lead)?.1.split('"').next());
        text.replace("\\|", "|").matches(word).count() + held.map(|held| held.matches(word).count()).sum::<usize>()
    };
    form.lines()
        .skip(2)
        .filter(|line| *line != "</image_evidence>")
        .flat_map(|line| line.split('«'))
        .map(in_piece)
        .sum()
}

#[track_caller]
fn assert_each_word_is_written_once(name: &str, evidence: &Evidence) {
    let form = text_form(evidence);
    let blocks = || evidence.ocr.blocks.iter().filter(|block| block.part_of != Some(Part::Chart));
    let has_chart = !evidence.charts.is_empty();
    for word in blocks().flat_map(|block| block.text.split(|c: char| !c.is_alphabetic())).filter(|word| word.len() > 2)
    {
        let (read, written) =
            (blocks().map(|block| block.text.matches(word).count()).sum::<usize>(), times_written(&form, word));
        assert!(
            written == read || has_chart && written > read,
            "{name}: {word:?} is read {read} times, and in:\n{form}"
        );
    }
}

#[test]
fn each_block_has_one_place_in_the_tree_and_each_word_one_in_the_text_form() {
    for (name, evidence) in ALL.iter() {
        let nodes = evidence.tree.iter().flat_map(|node| node.walk()).filter(|node| node.kind == NodeKind::Text);
        assert_eq!(
            nodes.map(|node| node.index).collect::<Vec<_>>(),
            Vec::from_iter(0..evidence.ocr.blocks.len()),
            "{name}"
        );
        assert_each_word_is_written_once(name, evidence);
    }
}

#[test]
fn stored_evidence_is_written_as_it_was_before_it_was_stored() {
    for (name, evidence) in ALL.iter() {
        let stored: Evidence = serde_json::from_str(&serde_json::to_string(evidence).unwrap()).unwrap();
        assert_eq!(text_form(&stored), text_form(evidence), "{name}");
    }
}

#[test]
fn evidence_of_format_1_0_opens_whole() {
    for line in include_str!("../data/format-1.0.jsonl").lines() {
        let evidence = serde_json::from_str::<Document>(line).unwrap().image_evidence;
        assert_eq!(evidence.schema_version, "1.0");
        assert_each_word_is_written_once(evidence.source.path.as_deref().unwrap(), &evidence);
        let form = text_form(&evidence);
        assert!(evidence.tables.iter().all(|table| form.contains(&format!("|{}|", table.rows[1].join("|")))), "{form}");
        assert_eq!(form.matches("«checkbox on @").count(), usize::from(!evidence.controls.is_empty()), "{form}");
    }
}

#[test]
fn words_under_a_seal_are_read_or_unread() {
    let evidence = scene("seal");
    let unread = evidence.unread.iter().filter(|area| area.reason != UnreadReason::Doubtful).map(|area| area.rect);
    let mentioned: Vec<Rect> = evidence.ocr.blocks.iter().map(|block| block.rect).chain(unread).collect();
    for point in [(150, 36), (215, 36), (170, 76), (235, 76), (160, 116), (215, 116)] {
        assert!(
            mentioned.iter().any(|rect| rect.grown(4, 4).contains_point(point)),
            "{point:?}: {}",
            text_form(&evidence)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 24, ..Default::default() })]

    #[test]
    fn a_blot_of_ink_beside_the_text_is_mentioned(
        x in 340..440, y in 10..90, side in 12..36, seed in any::<u64>(), ink in prop::array::uniform3(0..150u8),
    ) {
        let text = image::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reading/images/selection.png")).unwrap();
        let mut page = image::RgbImage::from_pixel(480, 130, Rgb([255; 3]));
        image::imageops::replace(&mut page, &text.to_rgb8(), 0, 0);
        // A cross that holds it together, and squares at random.
        for (dx, dy) in (0..side).flat_map(|dy| (0..side).map(move |dx| (dx, dy))) {
            let (column, row) = (7 * dx / side, 7 * dy / side);
            if column == 3 || row == 3 || seed >> (7 * row + column) & 1 == 1 {
                page.put_pixel((x + dx) as u32, (y + dy) as u32, Rgb(ink));
            }
        }
        let found = serde_json::to_value(ENGINE.read_image(page.into()).unwrap()).unwrap();
        let lists = [&found["unread"], &found["icons"], &found["controls"], &found["ocr"]["blocks"], &found["layout"]["shapes"]];
        let mut boxes = lists.into_iter().flat_map(|list| serde_json::from_value::<Vec<Rect>>(list.clone()).unwrap());
        prop_assert!(boxes.any(|rect| rect.intersects(Rect::new(x, y, side, side))));
    }

    #[test]
    fn any_region_keeps_its_words_once(x in 0..500, y in 0..250, width in 1..500, height in 1..250, pick in 0..3usize) {
        let name = ["orders.png", "guides.png", "settings.png"][pick];
        let picture = image_evidence::Picture::open(format!("{}/tests/reading/images/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let whole = &ALL.iter().find(|(own, _)| own == name).unwrap().1;
        if let Ok(part) = query::within(whole, &picture, Rect::new(x, y, width, height)) {
            assert_each_word_is_written_once(name, &part);
        }
    }
}
