//! The one call that an agent needs.
//!
//! ```no_run
//! use image_evidence::{Engine, fallback::{self, Handling}};
//!
//! let engine = Engine::new()?;
//! let image = std::fs::read("screenshot.png")?;
//! match fallback::for_model(&engine, ["text"], &image)? {
//!     Handling::PassImage => println!("the model can see: attach the image"),
//!     Handling::Evidence { text, .. } => println!("{text}"),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::{
    Engine, Error, Evidence,
    render::{self, TextOptions},
};

/// What to give a model in answer to an image.
#[derive(Clone, Debug, PartialEq)]
pub enum Handling {
    /// The model can see. The image was not decoded.
    PassImage,
    /// The model cannot see.
    Evidence {
        /// The text form, within the default budget, to send in the image's place.
        text: String,
        /// All that was measured.
        evidence: Box<Evidence>,
    },
}

/// Reads the bytes of an `image` file, unless the model's `input_modalities` include `image`.
pub fn for_model(
    engine: &Engine,
    input_modalities: impl IntoIterator<Item = impl AsRef<str>>,
    image: &[u8],
) -> Result<Handling, Error> {
    if input_modalities.into_iter().any(|modality| modality.as_ref().eq_ignore_ascii_case("image")) {
        return Ok(Handling::PassImage);
    }
    let evidence = Box::new(engine.read_bytes(image)?);
    Ok(Handling::Evidence { text: render::text(&evidence, &TextOptions::default()), evidence })
}
