//! Any change in output shows here as a diff. `INSTA_UPDATE=always cargo test --release snapshots` accepts it.

use image_evidence::evidence::Document;

use crate::{ALL, scene, text_form};

#[test]
fn the_text_form_of_every_image() {
    let all: Vec<String> = {
        let mut all: Vec<_> =
            ALL.iter().map(|(name, evidence)| format!("# {name}\n{}\n", text_form(evidence))).collect();
        all.sort();
        all
    };
    insta::assert_snapshot!("text-form", all.join("\n"));
}

#[test]
fn the_json_of_a_table_with_controls() {
    let mut evidence = scene("orders");
    (evidence.source.path, evidence.fingerprint) = (None, None);
    // The last digit depends on how the processor rounds.
    evidence.ocr.blocks.iter_mut().for_each(|block| block.confidence = block.confidence.round());
    insta::assert_snapshot!("json", serde_json::to_string_pretty(&Document { image_evidence: evidence }).unwrap());
}
