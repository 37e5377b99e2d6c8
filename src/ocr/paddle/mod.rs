//! PP-OCRv6 on rten. The numbers in its steps are those of the publisher's `inference.yml` files.

mod alphabet;
mod detect;
mod recognize;

use std::{path::Path, sync::OnceLock};

use image::RgbImage;
use rayon::prelude::*;

use self::{detect::Detector, recognize::Recognizer};
use super::{
    OcrEngine, Reading,
    fit::Fitter,
    models::{Installed, PADDLE},
};
use crate::{
    Cancel, Error,
    evidence::{Rect, Unread, UnreadReason},
    segment::Segments,
};

/// A line whose letters are less sure than this on average is not reported as text.
const LEAST_CONFIDENCE: f32 = 0.7;

pub(crate) struct Paddle {
    installed: Installed,
    fingerprint: String,
    networks: OnceLock<Result<(Detector, Recognizer), Error>>,
}

impl Paddle {
    /// Checks that the weights are there. They are loaded at first use, which takes longer than a screenshot does.
    pub(crate) fn find(folder: Option<&Path>) -> Result<Self, Error> {
        let installed = Installed::new(&PADDLE, folder)?;
        Ok(Self { fingerprint: installed.fingerprint(&PADDLE.files[..2])?, installed, networks: OnceLock::new() })
    }

    pub(crate) fn loaded(self) -> Result<Self, Error> {
        self.networks()?;
        Ok(self)
    }

    fn networks(&self) -> Result<&(Detector, Recognizer), Error> {
        let [detector, recognizer, configuration] = PADDLE.files else { unreachable!("the pack has three files") };
        // Not `get_or_init`: loading runs rayon jobs, and a thread that waits on those may come back in here.
        if self.networks.get().is_none() {
            let load = || {
                let (finder, reader) = (self.installed.load(detector)?, self.installed.load(recognizer)?);
                let alphabet = alphabet::of(&self.installed, &reader, configuration)?;
                Ok((Detector(finder), Recognizer { model: reader, alphabet }))
            };
            let _ = self.networks.set(load());
        }
        self.networks.wait().as_ref().map_err(Error::clone)
    }

    /// Reads the text inside `areas`.
    pub(super) fn read_areas(
        &self,
        pixels: &RgbImage,
        segments: &Segments,
        areas: &[Rect],
        cancel: &Cancel,
    ) -> Result<Reading, Error> {
        let (detector, recognizer) = self.networks()?;
        let mut frames = Vec::new();
        for &area in areas {
            frames
                .extend(detector.find(pixels, area).map_err(|cause| self.installed.damaged(&PADDLE.files[0], cause))?);
        }
        let lines: Result<Vec<_>, _> = rten::thread_pool().run(|| {
            frames.par_iter().filter(|_| !cancel.is_cancelled()).map(|&frame| recognizer.read(pixels, frame)).collect()
        });
        cancel.check()?;
        let bounds = Rect::of_size(pixels.dimensions());
        let (fitter, mut reading) = (Fitter::new(segments, bounds), Reading::default());
        for line in lines.map_err(|cause| self.installed.damaged(&PADDLE.files[1], cause))? {
            if line.confidence() >= LEAST_CONFIDENCE {
                reading.blocks.extend(fitter.blocks(line.frame, &line.letters));
                reading.unread.extend(fitter.skipped(line.frame, &line.letters));
            } else {
                let is_long = line.frame.length > 2.0 * line.frame.height;
                let reason = if is_long { UnreadReason::Illegible } else { UnreadReason::Icon };
                reading
                    .unread
                    .push(Unread { rect: line.frame.bounds(0.0, line.frame.length).intersection(bounds), reason });
            }
        }
        Ok(reading)
    }
}

impl OcrEngine for Paddle {
    fn name(&self) -> String {
        format!("paddle-{}", self.fingerprint)
    }

    fn read(&self, pixels: &RgbImage, segments: &Segments, cancel: &Cancel) -> Result<Reading, Error> {
        self.read_areas(pixels, segments, &[Rect::of_size(pixels.dimensions())], cancel)
    }
}

/// Runs a network on one image, as planes of blue, green and red after `normalize(plane, sample)`, padded with zeros.
fn run(
    model: &rten::Model,
    image: &RgbImage,
    [height, width]: [usize; 2],
    normalize: impl Fn(usize, f32) -> f32,
) -> Result<rten::Value, String> {
    let mut planes = vec![0.0; 3 * height * width];
    for (plane, rows) in planes.chunks_exact_mut(height * width).enumerate() {
        for (row, pixels) in rows.chunks_exact_mut(width).zip(image.rows()) {
            for (value, pixel) in row.iter_mut().zip(pixels) {
                *value = normalize(plane, f32::from(pixel[2 - plane]) / 255.0);
            }
        }
    }
    let input = rten_tensor::NdTensor::from_data([1, 3, height, width], planes);
    model.run_one(input.into(), None).map_err(|error| error.to_string())
}
