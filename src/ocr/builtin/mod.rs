//! The built-in engine: finds lines among the blobs and reads them with the embedded recogniser.

mod blocks;
mod crop;
mod lines;
mod network;
mod pairs;
mod rows;

use image::RgbImage;
use rayon::prelude::*;

use self::{crop::Crop, network::Network};
use super::{OcrEngine, Reading};
use crate::{Error, segment::Segments};

/// Lines read at a time, which bounds the memory that a dense page takes.
const LINES_AT_ONCE: usize = 256;

pub(crate) struct Builtin {
    network: Network,
}

impl Builtin {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self { network: Network::new()? })
    }

    fn read_level(&self, pixels: &RgbImage, segments: &Segments) -> Result<Reading, Error> {
        let lines = lines::find(segments);
        let boxes: Vec<_> = lines.boxes().collect();
        let mut reading = Reading::default();
        for boxes in boxes.chunks(LINES_AT_ONCE) {
            let crops: Vec<Crop> = boxes.par_iter().map(|&(_, rect)| Crop::of(pixels, rect)).collect();
            for (&(group, rect), letters) in boxes.iter().zip(self.network.read(&crops)?) {
                if std::env::var_os("DBG").is_some() {
                    eprintln!(
                        "{rect} n{} b{} {:?} {:.2}",
                        group.blobs.len(),
                        lines.body_height,
                        letters.iter().map(|l| l.character).collect::<String>(),
                        letters.iter().map(|l| l.confidence).sum::<f32>() / letters.len() as f32
                    );
                }
                blocks::report(group, &letters, lines.body_height, &mut reading);
            }
        }
        Ok(reading)
    }
}

impl OcrEngine for Builtin {
    fn name(&self) -> String {
        concat!("builtin-", include_str!("../../../models/version.txt")).into()
    }

    fn read(&self, pixels: &RgbImage, segments: &Segments) -> Result<Reading, Error> {
        rten::thread_pool().run(|| self.read_level(pixels, segments))
    }
}
