//! The `ocrs` crate as an engine.

use std::path::Path;

use image::RgbImage;
use ocrs::{ImageSource, OcrEngineParams, TextItem, TextLine};

use super::{
    OcrEngine, Reading,
    fit::{Fitter, Letter},
    frame::Frame,
    models::{Installed, OCRS},
};
use crate::{Cancel, Error, evidence::Rect, segment::Segments};

/// ocrs does not say how sure it is.
const UNKNOWN_CONFIDENCE: f32 = 0.5;

/// Its detector squeezes any image to 800 rows, so a long one is read in bands that overlap by twice `MARGIN`.
const LEAST_BAND: i32 = 1200;
const MARGIN: i32 = 100;

pub(crate) struct Ocrs {
    engine: ocrs::OcrEngine,
    installed: Installed,
    fingerprint: String,
}

impl Ocrs {
    pub(crate) fn load(folder: Option<&Path>) -> Result<Self, Error> {
        let installed = Installed::new(&OCRS, folder)?;
        let engine = ocrs::OcrEngine::new(OcrEngineParams {
            detection_model: Some(installed.load(&OCRS.files[0])?),
            recognition_model: Some(installed.load(&OCRS.files[1])?),
            ..OcrEngineParams::default()
        });
        let engine = engine.map_err(|cause| installed.damaged(&OCRS.files[0], cause))?;
        Ok(Self { engine, fingerprint: installed.fingerprint(OCRS.files)?, installed })
    }

    /// The lines in a band of whole rows, with y measured from its top.
    fn lines(&self, pixels: &RgbImage, band: Rect) -> Result<Vec<TextLine>, Error> {
        let failed =
            |file: usize| move |cause: ocrs::OcrError| self.installed.damaged(&OCRS.files[file], format!("{cause:#}"));
        let row_length = 3 * pixels.width() as usize;
        let rows = &pixels.as_raw()[band.y as usize * row_length..band.bottom() as usize * row_length];
        let source = ImageSource::from_bytes(rows, (pixels.width(), band.height as u32)).expect("these are RGB rows");
        let input = self.engine.prepare_input(source).map_err(failed(0))?;
        let words = self.engine.detect_words(&input).map_err(failed(0))?;
        let lines = self.engine.recognize_text(&input, &self.engine.find_text_lines(&input, &words));
        Ok(lines.map_err(failed(1))?.into_iter().flatten().collect())
    }
}

impl OcrEngine for Ocrs {
    fn name(&self) -> String {
        format!("ocrs-{}", self.fingerprint)
    }

    fn read(&self, pixels: &RgbImage, segments: &Segments, cancel: &Cancel) -> Result<Reading, Error> {
        let bounds = Rect::of_size(pixels.dimensions());
        let (fitter, mut reading) = (Fitter::new(segments, bounds), Reading::default());
        let band_height = LEAST_BAND.max(bounds.width * 4 / 3);
        for top in (0..bounds.height).step_by(band_height as usize) {
            cancel.check()?;
            let core = Rect::new(0, top, bounds.width, band_height);
            let band = core.grown(0, MARGIN).intersection(bounds);
            for line in self.lines(pixels, band)? {
                let found = line.bounding_rect();
                let rect = Rect::new(found.left(), band.y + found.top(), found.width(), found.height());
                let letter = |read: &ocrs::TextChar| Letter {
                    character: read.char,
                    at: (read.rect.left() - rect.x) as f32 + read.rect.width().min(rect.height) as f32 / 2.0,
                    confidence: 1.0,
                };
                if core.contains_point(rect.center()) {
                    let letters: Vec<Letter> = line.chars().iter().map(letter).collect();
                    reading.blocks.extend(fitter.blocks(Frame::level(rect), &letters));
                }
            }
        }
        reading.blocks.iter_mut().for_each(|block| block.confidence = UNKNOWN_CONFIDENCE);
        Ok(reading)
    }
}
