//! Charts, diagrams and QR codes, read from the pixels of figures that `make.py` draws.

mod barcodes;
mod charts;
mod diagrams;

use std::sync::LazyLock;

use image_evidence::{
    Engine, Evidence,
    render::{self, TextOptions},
};
use serde::Deserialize;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

/// What `make.py` drew.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Truth {
    image: String,
    title: Option<String>,
    names: Vec<String>,
    values: Vec<(String, f64)>,
    spike: Option<(String, f64)>,
    /// From, to and label.
    edges: Vec<[String; 3]>,
    branches: Vec<[String; 3]>,
    dashed: Option<Vec<[String; 2]>>,
    /// The title, then the members.
    group: Vec<String>,
}

fn read(name: &str) -> Evidence {
    ENGINE.read_path(format!("{}/tests/figures/images/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The random figure of this kind.
fn drawn(kind: &str) -> (Evidence, Truth) {
    let mut all = include_str!("images/truth.jsonl").lines().map(|line| serde_json::from_str::<Truth>(line).unwrap());
    let truth = all.find(|truth| truth.image.starts_with(kind)).unwrap();
    (read(&truth.image), truth)
}

fn text_form(evidence: &Evidence) -> String {
    render::text(evidence, &TextOptions::default())
}
