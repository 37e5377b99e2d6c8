//! Reads one line: a strip 48 pixels high goes in, and a class for each 8 pixels comes out (CTC).

use image::{RgbImage, imageops};
use imageproc::geometric_transformations::{Border, Interpolation, warp_into_with};
use rten_tensor::{NdTensor, prelude::*};

use crate::ocr::{fit::Letter, frame::Frame};

const HEIGHT: u32 = 48;

/// Strips are padded to the first width, and squeezed to the second. The publisher pads to 320, which makes a short
/// label cost three times as much.
const WIDTH: [u32; 2] = [96, 3200];

/// A box this many times higher than wide may hold text that runs up or down.
const TALL_RATIO: f32 = 1.5;

pub(super) struct Recognizer {
    pub model: rten::Model,
    pub alphabet: Vec<char>,
}

pub(super) struct LineReading {
    pub frame: Frame,
    pub letters: Vec<Letter>,
}

impl LineReading {
    pub fn confidence(&self) -> f32 {
        let inked = || self.letters.iter().filter(|letter| !letter.character.is_whitespace());
        inked().map(|letter| letter.confidence).sum::<f32>() / inked().count().max(1) as f32
    }
}

impl Recognizer {
    /// The publisher reads every tall box downwards. It may also be a lone digit or an axis title, so all are tried.
    pub fn read(&self, pixels: &RgbImage, frame: Frame) -> Result<LineReading, String> {
        let mut best = self.read_as_framed(pixels, frame)?;
        if frame.height >= TALL_RATIO * frame.length {
            // One letter, read sideways, is sure to be some other letter.
            let merit = |line: &LineReading| line.confidence() * if line.letters.len() > 1 { 1.05 } else { 1.0 };
            for turned in [frame.turned(), frame.turned().turned().turned()] {
                let line = self.read_as_framed(pixels, turned)?;
                if line.letters.len() > 1 && merit(&line) > merit(&best) {
                    best = line;
                }
            }
        }
        Ok(best)
    }

    fn read_as_framed(&self, pixels: &RgbImage, frame: Frame) -> Result<LineReading, String> {
        let strip = strip(pixels, frame);
        let width = strip.width().max(WIDTH[0]) as usize;
        let output = super::run(&self.model, &strip, [HEIGHT as usize, width], |_, value| 2.0 * value - 1.0)?;
        let classes = self.alphabet.len() + 1;
        let output = NdTensor::<f32, 3>::try_from(output).ok().filter(|output| output.size(2) == classes);
        let chances = output.ok_or("its classes do not match the list of characters")?.into_data();
        let step = width as f32 / (chances.len() / classes) as f32 * frame.length / strip.width() as f32;
        let mut letters = decode(&chances, &self.alphabet, step);
        letters.iter_mut().for_each(|letter| letter.at = letter.at.min(frame.length));
        Ok(LineReading { frame, letters })
    }
}

/// The line, level and `HEIGHT` high. It is cut at its own size first, so that large text is averaged down.
fn strip(pixels: &RgbImage, frame: Frame) -> RgbImage {
    let [length, height] = [frame.length, frame.height].map(|side| (side.round() as u32).max(1));
    let (left, top) = frame.point(0.5, 0.5);
    // Starting on a whole pixel makes a level cut an exact copy.
    let (nudge_x, nudge_y) = (left.floor() - left, top.floor() - top);
    let source = |across: f32, down: f32| {
        let (x, y) = frame.point(across + 0.5, down + 0.5);
        if frame.is_level() { (left.floor() + across, top.floor() + down) } else { (x + nudge_x, y + nudge_y) }
    };
    let mut cut = RgbImage::new(length, height);
    warp_into_with(pixels, source, Interpolation::Bilinear, Border::Replicate, &mut cut);
    let width = (HEIGHT * length).div_ceil(height).min(WIDTH[1]);
    imageops::resize(&cut, width, HEIGHT, imageops::FilterType::Triangle)
}

/// Greedy CTC. Class 0 is the blank, and `step` is the pixels of the line to one row of `chances`.
fn decode(chances: &[f32], alphabet: &[char], step: f32) -> Vec<Letter> {
    let likeliest = |row: &[f32]| {
        if row[0] > 0.5 {
            (0, row[0])
        } else {
            row.iter().copied().enumerate().fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a })
        }
    };
    let best: Vec<(usize, f32)> = chances.chunks_exact(alphabet.len() + 1).map(likeliest).collect();
    let (mut letters, mut start) = (Vec::new(), 0);
    for run in best.chunk_by(|a, b| a.0 == b.0) {
        if let Some(index) = run[0].0.checked_sub(1) {
            let at = (start as f32 + run.len() as f32 / 2.0) * step;
            let confidence = run.iter().map(|&(_, chance)| chance).fold(0.0, f32::max).min(1.0);
            letters.push(Letter { character: alphabet[index], at, confidence });
        }
        start += run.len();
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_merge_unless_a_blank_parts_them() {
        let rows = [[0.1, 0.9, 0.0], [0.2, 0.8, 0.0], [1.0, 0.0, 0.0], [0.3, 0.7, 0.0], [0.2, 0.2, 0.6]];
        let letters = decode(rows.as_flattened(), &['a', 'b'], 10.0);
        let found: Vec<_> = letters.iter().map(|letter| (letter.character, letter.at, letter.confidence)).collect();
        assert_eq!(found, [('a', 10.0, 0.9), ('a', 35.0, 0.7), ('b', 45.0, 0.6)]);
    }
}
