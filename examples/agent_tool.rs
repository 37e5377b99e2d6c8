//! An agent's `read_image` tool that serves models with and without sight.
//!
//! ```sh
//! cargo run --release --example agent_tool -- screenshot.png text
//! cargo run --release --example agent_tool -- screenshot.png text image
//! ```

use std::{error::Error, path::Path};

use image_evidence::{
    Engine,
    fallback::{self, Handling},
};

/// What the agent puts in the tool's result.
enum Content {
    Text(String),
    Image(Vec<u8>),
}

/// The agent builds the `engine` once, and shares it between all its calls and threads.
fn read_image(engine: &Engine, input_modalities: &[String], path: &Path) -> Result<Content, Box<dyn Error>> {
    let image = std::fs::read(path)?;
    Ok(match fallback::for_model(engine, input_modalities, &image)? {
        Handling::PassImage => Content::Image(image),
        Handling::Evidence { text, .. } => Content::Text(text),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (path, input_modalities) = arguments.split_first().ok_or("usage: agent_tool FILE MODALITY...")?;
    match read_image(&Engine::new()?, input_modalities, Path::new(path))? {
        Content::Text(text) => println!("{text}"),
        Content::Image(bytes) => println!("The model can see, so it gets the {} bytes of the image.", bytes.len()),
    }
    Ok(())
}
