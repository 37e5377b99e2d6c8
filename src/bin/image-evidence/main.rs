//! The `image-evidence` command.

fn main() -> Result<(), image_evidence::Error> {
    let engine = image_evidence::Engine::new()?;
    for path in std::env::args().skip(1) {
        let image_evidence = engine.read_path(path)?;
        println!("{}", serde_json::json!(image_evidence::evidence::Document { image_evidence }));
    }
    Ok(())
}
