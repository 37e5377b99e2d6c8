//! The built-in engine: finds lines among the blobs and reads them with the embedded recogniser.
//!
//! Level text on a plain background is read at the first look. What is left gets a second look, shrunk, turned or filtered,
//! and a last one where a learned finder sees lines. A new reading replaces the old only where it is worth more.

mod areas;
mod backdrop;
mod band;
mod blocks;
mod captions;
mod cells;
mod columns;
mod crop;
mod decode;
mod finder;
mod grid;
mod grid_gaps;
mod group;
mod ink_pitch;
mod joining;
mod last_look;
mod letter;
mod level;
mod lines;
mod pairs;
mod pitch;
mod reader;
mod recogniser;
mod rows;
mod size;
mod spelling;
mod tidy;
mod tilt;
mod titles;
mod turned;
mod view;
mod watermark;
mod worth;

use image::RgbImage;
use rayon::prelude::*;

use self::{finder::LineFinder, last_look::LastLook, level::Scope, recogniser::Recogniser, view::View, worth::RULES};
use super::{OcrEngine, Reading};
use crate::{
    Cancel, Error,
    evidence::Block,
    segment::{self, Segments},
};

pub(crate) struct Builtin {
    recogniser: Recogniser,
    finder: LineFinder,
}

impl Builtin {
    pub(crate) fn new() -> Self {
        Self { recogniser: Recogniser::new(), finder: LineFinder::new() }
    }

    /// For each view, the words that can be read in it with confidence, at their places in the picture.
    fn look_again(&self, pixels: &RgbImage, views: &[impl View], cancel: &Cancel) -> Result<Vec<Vec<Block>>, Error> {
        let words = |shown: RgbImage| {
            let (reading, _) = level::read(&self.recogniser, &shown, &segment::segment(&shown), Scope::Words, cancel)?;
            Ok(reading.blocks.into_iter().filter(worth::is_sure).collect())
        };
        views.par_iter().map(|view| words(view.render(pixels)).map(|blocks| view.restore(blocks))).collect()
    }

    fn read_all(&self, pixels: &RgbImage, segments: &Segments, cancel: &Cancel) -> Result<Reading, Error> {
        let Self { recogniser, finder } = self;
        let (mut reading, body_height) = level::read(recogniser, pixels, segments, Scope::Everything, cancel)?;
        grid_gaps::read(recogniser, pixels, segments, &mut reading, cancel)?;
        let titles = self.look_again(pixels, &titles::views(pixels, segments, &reading.blocks), cancel)?;
        RULES.merge_all(&mut reading, titles);
        let turned = self.look_again(pixels, &turned::views(pixels, segments, &reading.blocks, body_height), cancel)?;
        worth::drop_if_page_is_turned(&mut reading.blocks, &turned);
        RULES.merge_all(&mut reading, turned);
        let captions = self.look_again(pixels, &captions::views(pixels, segments, &reading), cancel)?;
        RULES.merge_all(&mut reading, captions);
        LastLook { finder, recogniser, pixels, segments, cancel }.improve(&mut reading, body_height)?;
        worth::drop_duplicates(&mut reading.blocks);
        Ok(reading)
    }
}

impl OcrEngine for Builtin {
    fn name(&self) -> String {
        concat!("builtin-", include_str!("../../../models/version.txt")).into()
    }

    fn read(&self, pixels: &RgbImage, segments: &Segments, cancel: &Cancel) -> Result<Reading, Error> {
        // Inside rten's pool, its operators and our loops share the same threads.
        rten::thread_pool().run(|| self.read_all(pixels, segments, cancel))
    }
}
