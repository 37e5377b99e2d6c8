//! The built-in engine: finds lines among the blobs and reads them with the embedded recogniser.
//!
//! Level text on a plain background is read at the first look. What is left gets a second look, shrunk, turned or filtered,
//! and a new reading replaces the old only where it is worth more.

mod backdrop;
mod blocks;
mod cells;
mod contest;
mod crop;
mod decode;
mod group;
mod joining;
mod large;
mod level;
mod lines;
mod network;
mod pairs;
mod pitch;
mod rows;
mod size;
mod spelling;
mod squeeze;
mod stencil;
mod tidy;
mod tilt;
mod turned;

use image::RgbImage;
use rayon::prelude::*;

use self::{level::Scope, network::Network};
use super::{OcrEngine, Reading};
use crate::{
    Error,
    evidence::Block,
    segment::{self, Segments},
};

pub(crate) struct Builtin {
    network: Network,
}

impl Builtin {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self { network: Network::new()? })
    }

    /// The words that can be read with confidence in a picture derived from the real one.
    fn sure_words(&self, view: &RgbImage) -> Result<Vec<Block>, Error> {
        let (reading, _) = level::read(&self.network, view, &segment::segment(view), Scope::Words)?;
        Ok(reading.blocks.into_iter().filter(contest::is_sure).collect())
    }

    fn read_all(&self, pixels: &RgbImage, segments: &Segments) -> Result<Reading, Error> {
        let (mut reading, body_height) = level::read(&self.network, pixels, segments, Scope::Everything)?;
        let titles = large::views(pixels, segments, &reading.blocks);
        let shrunk = titles.par_iter().map(|(view, lowest)| {
            let mut blocks = view.restore(self.sure_words(&view.render(pixels))?);
            blocks.retain(|block| block.rect.height >= *lowest && block.confidence > 0.5);
            Ok(blocks)
        });
        contest::merge_all(&mut reading, shrunk.collect::<Result<_, Error>>()?);
        let turns = turned::views(pixels, segments, &reading.blocks, body_height);
        let turned = turns.par_iter().map(|view| Ok(view.restore(self.sure_words(&view.render(pixels))?)));
        let turned: Vec<_> = turned.collect::<Result<_, Error>>()?;
        contest::yield_to_turned(&mut reading.blocks, &turned);
        contest::merge_all(&mut reading, turned);
        let stencils = stencil::views(segments, &reading.blocks);
        let filtered = stencils.par_iter().map(|view| Ok(view.restore(self.sure_words(&view.render(pixels))?)));
        contest::merge_all(&mut reading, filtered.collect::<Result<_, Error>>()?);
        contest::drop_duplicates(&mut reading.blocks);
        Ok(reading)
    }
}

impl OcrEngine for Builtin {
    fn name(&self) -> String {
        concat!("builtin-", include_str!("../../../models/version.txt")).into()
    }

    fn read(&self, pixels: &RgbImage, segments: &Segments) -> Result<Reading, Error> {
        // Inside rten's pool, its operators and our loops share the same threads.
        rten::thread_pool().run(|| self.read_all(pixels, segments))
    }
}
