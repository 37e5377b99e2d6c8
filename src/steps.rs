//! The engine's private steps, one at a time, for the benchmarks. Not part of the API.

use std::hint::black_box;

use image::RgbImage;

use crate::{
    Cancel, Error, Evidence, Picture, colors,
    ocr::{self, Choice, OcrEngine, Reading},
    page::{self, Measurements},
    privacy::{Masker, Settings},
    scan,
    screen::ScreenModel,
    segment::{self, Segments},
};

/// A picture, and what each step takes from those before it.
pub struct Steps<'a> {
    pixels: &'a RgbImage,
    ocr: Box<dyn OcrEngine>,
    screen: ScreenModel,
    masker: Masker,
    segments: Segments,
    reading: Reading,
}

impl<'a> Steps<'a> {
    pub fn new(picture: &'a Picture) -> Result<Self, Error> {
        let (pixels, ocr) = (picture.pixels(), ocr::load(Choice::Builtin, None)?);
        let segments = segment::segment(pixels);
        let reading = ocr.read(pixels, &segments, &Cancel::default())?;
        Ok(Self {
            pixels,
            ocr,
            screen: ScreenModel::new()?,
            masker: Masker::new(&Settings::default())?,
            segments,
            reading,
        })
    }

    /// The names that `prepare` takes.
    pub const NAMES: [&'static str; 7] = ["colors", "segment", "ocr", "scan", "screen", "mask", "structure"];

    /// Makes the step's inputs, and returns the step.
    pub fn prepare(&self, name: &str) -> Box<dyn FnOnce() + '_> {
        let Self { pixels, segments, .. } = self;
        let reading = self.reading.clone();
        match name {
            "colors" => timed(|| colors::measure(pixels)),
            "segment" => timed(|| segment::segment(pixels)),
            "ocr" => timed(|| self.ocr.read(pixels, segments, &Cancel::default())),
            "scan" => timed(|| scan::scan(pixels, segments)),
            "mask" => timed(move || self.masker.find(&reading.blocks, &[])),
            "screen" => {
                let scan = scan::scan(pixels, segments);
                timed(move || page::look(&self.screen, pixels, segments, &scan, &reading.blocks))
            }
            "structure" => {
                let scan = scan::scan(pixels, segments);
                let sight = page::look(&self.screen, pixels, segments, &scan, &reading.blocks).unwrap_or_default();
                let measured = Measurements { pixels, backdrop: None, segments, scan, reading, sight };
                timed(|| page::assemble(measured, &self.masker, black_box(&mut Evidence::default())))
            }
            _ => panic!("there is no step {name}"),
        }
    }
}

fn timed<'a, T>(step: impl FnOnce() -> T + 'a) -> Box<dyn FnOnce() + 'a> {
    Box::new(|| drop(black_box(step())))
}
