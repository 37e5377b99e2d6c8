//! The built-in engine and the structure built on it, on pictures whose contents are known.

mod corpus;
mod scenes;

use std::sync::LazyLock;

use image_evidence::{Engine, Evidence, evidence::Block};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

/// Reads a file, given from the root of the repository.
fn read(path: &str) -> Evidence {
    ENGINE.read_path(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn block<'a>(evidence: &'a Evidence, text: &str) -> &'a Block {
    let found = evidence.ocr.blocks.iter().find(|block| block.text.contains(text));
    found.unwrap_or_else(|| panic!("{text:?} is not in:\n{}", evidence.ocr.full_text))
}
