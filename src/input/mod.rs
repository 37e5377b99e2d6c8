//! From a file's bytes to an upright sRGB picture and its metadata.

use std::path::Path;

use image::{DynamicImage, RgbImage};

use crate::{
    Error, ErrorKind,
    evidence::{Metadata, Source},
};

/// An image as the engine sees it: upright, opaque and in sRGB.
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: RgbImage,
    source: Source,
    metadata: Metadata,
    warnings: Vec<String>,
}

impl Picture {
    /// Loads an image file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let bytes = std::fs::read(&path).map_err(|e| Error::new(ErrorKind::Io, e))?;
        let mut picture = Self::from_bytes(&bytes)?;
        picture.source.path = Some(path.as_ref().display().to_string());
        Ok(picture)
    }

    /// Loads an image file from a stream, such as standard input.
    pub fn from_reader(mut reader: impl std::io::Read) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map_err(|e| Error::new(ErrorKind::Io, e))?;
        Self::from_bytes(&bytes)
    }

    /// Decodes the bytes of an image file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_image(image::load_from_memory(bytes).map_err(|e| Error::new(ErrorKind::Corrupt, e))?)
    }

    /// Takes a decoded image as upright and in sRGB.
    pub fn from_image(image: DynamicImage) -> Result<Self, Error> {
        let metadata = Metadata { width: image.width(), height: image.height(), ..Metadata::default() };
        Ok(Self { pixels: image.into_rgb8(), source: Source::default(), metadata, warnings: Vec::new() })
    }

    /// The pixels.
    pub fn pixels(&self) -> &RgbImage {
        &self.pixels
    }

    /// Where it came from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its size and encoding.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// What was left out or assumed in decoding it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
