//! Many images in, one JSON line each out.

use std::path::PathBuf;

use image_evidence::{evidence::Document, image::ImageFormat};
use rayon::prelude::*;
use serde_json::json;

use crate::{engine_args::EngineArgs, failure::Failure};

#[derive(clap::Args)]
pub struct Args {
    /// Images, and folders to search for them
    #[arg(required = true, value_name = "DIR|FILE")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let engine = args.engine.build()?;
    let mut paths = Vec::new();
    for input in &args.inputs {
        if input.is_dir() {
            let found = walkdir::WalkDir::new(input).into_iter().flatten().map(|entry| entry.path().to_owned());
            paths.extend(found.filter(|path| path.is_file() && ImageFormat::from_path(path).is_ok()));
        } else {
            paths.push(input.clone());
        }
    }
    paths.sort();
    let mut failed = 0;
    for chunk in paths.chunks(64) {
        let results: Vec<_> = chunk.par_iter().map(|path| engine.read_path(path)).collect();
        for (path, result) in chunk.iter().zip(results) {
            crate::print(&match result {
                Ok(image_evidence) => serde_json::to_string(&Document { image_evidence }).expect("plain data"),
                Err(error) => {
                    failed += 1;
                    let path = path.to_string_lossy();
                    json!({"error": {"path": path, "code": error.kind(), "message": error.to_string()}}).to_string()
                }
            })?;
        }
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Failed(format!("{failed} of {} images failed", paths.len()))) }
}
