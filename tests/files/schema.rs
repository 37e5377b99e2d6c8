//! The published schema. `UPDATE_SCHEMA=1 cargo test --release schema` writes it again.

use std::fs;

use image_evidence::evidence::Document;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::{ENGINE, files_in, repository};

fn generated() -> Value {
    let mut schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document>();
    schema.insert("title".into(), "image_evidence v1".into());
    schema.to_value()
}

#[test]
fn the_schema_file_is_current() {
    let path = repository("schemas/image_evidence.v1.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, format!("{:#}\n", generated())).unwrap();
    }
    let published: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(published == generated(), "the schema is stale: run `UPDATE_SCHEMA=1 cargo test --release schema`");
}

#[test]
fn every_output_fits_the_schema_and_reads_back() {
    let validator = jsonschema::validator_for(&generated()).unwrap();
    for path in files_in("corpus/images").into_iter().chain(files_in("tests/data/kinds")) {
        let line = serde_json::to_string(&Document { image_evidence: ENGINE.read_path(&path).unwrap() }).unwrap();
        let mut output: Value = serde_json::from_str(&line).unwrap();
        let faults: Vec<_> = validator.iter_errors(&output).map(|fault| fault.to_string()).collect();
        assert!(faults.is_empty(), "{}: {faults:?}", path.display());
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Document>(&line).unwrap()).unwrap(), line);
        output["image_evidence"]["colors"]["dominant"] = json!("grey");
        assert!(!validator.is_valid(&output));
    }
}
