//! The built-in engine and the structure built on it, on pictures whose contents are known.

mod corpus;
mod hard_text;
mod interfaces;
mod nothing_lost;
mod ruler;
mod scenes;
mod snapshots;

use std::sync::LazyLock;

use image_evidence::{
    Engine, Evidence,
    evidence::Block,
    render::{self, TextOptions},
};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

/// Reads a file, given from the root of the repository.
fn read(path: &str) -> Evidence {
    ENGINE.read_path(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn scene(name: &str) -> Evidence {
    read(&format!("tests/reading/images/{name}.png"))
}

/// The text form, with no budget.
fn text_form(evidence: &Evidence) -> String {
    let mut options = TextOptions::default();
    options.budget = None;
    render::text(evidence, &options)
}

/// The evidence of the corpus and of every scene, by file name.
static ALL: LazyLock<Vec<(String, Evidence)>> = LazyLock::new(|| {
    let in_folder = |folder: &'static str| {
        let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).map(move |name| {
            let evidence = read(&format!("{folder}/{name}"));
            (name, evidence)
        })
    };
    ["corpus/images", "tests/reading/images"].into_iter().flat_map(in_folder).collect()
});

#[track_caller]
fn block<'a>(evidence: &'a Evidence, text: &str) -> &'a Block {
    let found = evidence.ocr.blocks.iter().find(|block| block.text.contains(text));
    found.unwrap_or_else(|| panic!("{text:?} is not in:\n{}", evidence.ocr.full_text))
}
