//! The steps from an image to its evidence.

use std::path::{Path, PathBuf};

use image::DynamicImage;

use crate::{
    Error, Evidence, Picture, colors,
    evidence::SCHEMA_VERSION,
    ocr::{self, OcrEngine},
    privacy::{self, Masker},
    scan, segment, structure,
};

/// How an [`Engine`] reads. The default needs no files and masks credentials.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What is masked.
    pub privacy: privacy::Settings,
    /// Which engine reads the text.
    pub ocr: ocr::Choice,
    /// The folder that holds the weights of the engines that are not embedded.
    pub models: Option<PathBuf>,
}

/// Reads images. Build one and share it between threads.
pub struct Engine {
    ocr: Box<dyn OcrEngine>,
    masker: Masker,
}

impl Engine {
    /// An engine with the default options.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(&Options::default())
    }

    /// An engine with these options.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        Ok(Self { ocr: Box::new(ocr::builtin::Builtin::new()?), masker: Masker::new(&options.privacy)? })
    }

    /// Reads an image file.
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<Evidence, Error> {
        self.read(&Picture::open(path)?)
    }

    /// Reads the bytes of an image file.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Evidence, Error> {
        self.read(&Picture::from_bytes(bytes)?)
    }

    /// Reads a decoded image, taken to be upright and in sRGB.
    pub fn read_image(&self, image: DynamicImage) -> Result<Evidence, Error> {
        self.read(&Picture::from_image(image)?)
    }

    /// Reads a picture that is already loaded.
    pub fn read(&self, picture: &Picture) -> Result<Evidence, Error> {
        let pixels = picture.pixels();
        let (colors, (segments, reading, scan)) = rayon::join(
            || colors::measure(pixels),
            || {
                let segments = segment::segment(pixels);
                let (reading, scan) =
                    rayon::join(|| self.ocr.read(pixels, &segments), || scan::scan(pixels, &segments));
                (segments, reading, scan)
            },
        );
        let mut reading = reading?;
        let mut evidence = Evidence {
            schema_version: SCHEMA_VERSION.into(),
            source: picture.source().clone(),
            metadata: picture.metadata().clone(),
            colors,
            masked: self.masker.mask(&mut reading.blocks),
            warnings: picture.warnings().to_vec(),
            ..Evidence::default()
        };
        evidence.ocr.engine = self.ocr.name();
        structure::assemble(pixels, &segments, scan, reading, &mut evidence);
        Ok(evidence)
    }
}
