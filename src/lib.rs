//! Lets text-only language models read images.
//!
//! An [`Engine`] measures the pixels, locally, and returns [`Evidence`]: exact text with coordinates,
//! colours, layout, metadata, and the structure built from them.
//!
//! ```no_run
//! use image_evidence::Engine;
//!
//! let engine = Engine::new()?;
//! let evidence = engine.read_path("screenshot.png")?;
//! println!("{}", evidence.ocr.full_text);
//! # Ok::<(), image_evidence::Error>(())
//! ```

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod cancel;
#[cfg(feature = "capture")]
pub mod capture;
mod colors;
mod engine;
mod error;
pub mod evidence;
pub mod fallback;
mod faults;
mod geometry;
pub mod input;
mod network;
pub mod ocr;
mod page;
pub mod privacy;
pub mod query;
pub mod render;
mod scan;
mod screen;
mod segment;
mod skew;
#[doc(hidden)]
pub mod steps;
mod structure;
pub mod style;
#[cfg(test)]
mod testing;
pub mod tools;

pub use cancel::Cancel;
pub use engine::{Engine, Options};
pub use error::{Error, ErrorKind};
pub use evidence::Evidence;
/// The version of the `image` crate whose types this library takes.
pub use image;
pub use input::Picture;
