//! Searching many images, and exporting their tables.

use std::fs;

use image_evidence::tools::{Caller, Settings, Toolbox};
use serde_json::{Value, json};

use crate::{Folder, repository};

fn holding(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::of_images(&["shots/plain.png"]);
    files.iter().for_each(|(name, source)| folder.write(name, fs::read(repository(source)).unwrap()));
    folder
}

#[test]
fn a_folder_and_its_batch_output_list_the_same_images_with_the_line() {
    let folder = holding(&[("shots/deep/terminal.png", "corpus/images/terminal.png"), ("shots/bad.png", "Cargo.toml")]);
    folder.run("batch shots --output out.jsonl");
    for source in ["shots", "out.jsonl"] {
        let found: Value =
            serde_json::from_str(&folder.run(&format!("find {source} ZeroDivisionError")).stdout).unwrap();
        let [image] = &found["images"].as_array().unwrap()[..] else { panic!("{found}") };
        assert_eq!(image["path"].as_str().unwrap().replace('\\', "/"), "shots/deep/terminal.png");
        assert!(image["matches"][0]["line"].as_str().unwrap().contains("division by zero"), "{found}");
        assert_eq!((&found["searched"], found["failures"].as_array().unwrap().len()), (&json!(2), 1));
    }
    let (toolbox, arguments) =
        (Toolbox::new(Settings::default()).unwrap(), json!({"file_path": folder.path("shots"), "text": "by zero"}));
    assert!(toolbox.call("find_in_image", arguments.clone()).unwrap().contains("«\"by zero\" is in 1 of 2 images»"));
    // A caller with its own images is not shown this machine's folders.
    let refuse = |_: &std::path::Path| image_evidence::Picture::from_bytes(&[]);
    assert!(toolbox.call_from(&Caller::loading(&refuse), "find_in_image", arguments).is_err());
}

#[test]
fn stored_evidence_is_masked_again_and_may_be_old_or_torn() {
    let folder =
        holding(&[("secrets.png", "tests/agent/images/secrets.png"), ("old.jsonl", "tests/data/format-1.0.jsonl")]);
    folder.write("open.jsonl", folder.run("batch secrets.png --mask off").stdout + "{\"image_evidence\":{\"sche");
    assert!(folder.run("find open.jsonl swordfish --mask off --format text").stdout.contains("is in 1 of 1 image»"));
    let masked = folder.run("find open.jsonl swordfish --format text").stdout;
    assert!(masked.contains("is in 0 of 1 image»") && masked.contains("line 2: this is no record"), "{masked}");
    let old: Value = serde_json::from_str(folder.read("old.jsonl").lines().next().unwrap()).unwrap();
    let word = old["image_evidence"]["ocr"]["blocks"][0]["text"].as_str().unwrap().split(' ').next().unwrap();
    let found: Value = serde_json::from_str(&folder.run(&format!("find old.jsonl {word}")).stdout).unwrap();
    assert_eq!(found["images"][0]["path"], old["image_evidence"]["source"]["path"]);
}

#[test]
fn tables_are_exported_from_an_image_and_from_a_batch() {
    let folder = holding(&[("shots/table.png", "corpus/images/table.png")]);
    let evidence: Value = serde_json::from_str(&folder.run("shots/table.png").stdout).unwrap();
    let rows: Vec<Vec<String>> =
        serde_json::from_value(evidence["image_evidence"]["tables"][0]["rows"].clone()).unwrap();
    let line = |row: &Vec<String>| {
        let cells = row.iter().map(|cell| if cell.contains(',') { format!("\"{cell}\"") } else { cell.clone() });
        cells.collect::<Vec<_>>().join(",") + "\n"
    };
    assert_eq!(folder.run("shots/table.png --format csv").stdout, rows.iter().map(line).collect::<String>());
    let led: String = rows.iter().map(|row| format!("shots/table.png,1,{}", line(row))).collect();
    assert_eq!(folder.run("batch shots/plain.png shots/table.png --format csv").stdout, led);
    let markdown = folder.run("shots/table.png --format markdown").stdout;
    assert!(markdown.starts_with(&format!("| {} |\n| --- |", rows[0].join(" | "))), "{markdown}");
    folder.run("shots/plain.png --format csv").assert_fails(1, "no table was found");
}
