//! Runs the embedded recogniser on crops and decodes its output. `training/network.py` defines the layers.

use std::sync::OnceLock;

use rayon::prelude::*;
use rten::{Model, Value};
use rten_tensor::{NdTensor, NdTensorView};

use super::{
    crop::{Crop, FRAME, HEIGHT},
    decode::{Spike, WIDE_CLASS, decode},
    pairs::{self, Guess},
    spelling::{self, WideGuess},
};
use crate::{
    Cancel, Error,
    network::{failed, load},
};

const CHANNELS: usize = 192;
/// Pixels of a crop to one output of the first head.
const STEP: usize = 2;
/// Masked pixels between the lines of a strip.
const GAP: usize = 12;
/// Lines are laid end to end in strips of about this many pixels, whose activations stay in cache.
const STRIP_WIDTH: usize = 1536;
/// A strip of one longer line is run in windows of this many pixels, which bounds the memory that it takes.
const WINDOW: usize = 8192;
/// Pixels of context on each side of a window. The network sees less far, so the windows join without a seam.
const WINDOW_CONTEXT: usize = 256;

/// A character as the network read it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Letter {
    pub character: char,
    /// Of its centre, in the picture.
    pub x: f32,
    pub confidence: f32,
    pub monospaced: bool,
    pub bold: bool,
}

/// What the first head saw in one crop.
struct DecodedCrop {
    spikes: Vec<Spike>,
    /// For each spike, whether it is monospaced and whether bold.
    styles: Vec<[bool; 2]>,
    /// For each spike that may be wide: its index, and the features of the three frames around its centre.
    wide: Vec<(usize, Vec<f32>)>,
}

pub(super) struct Network {
    reader: Model,
    /// The second head, which tells the wide characters apart, and its alphabet. Loaded at the first wide character, which
    /// many English screens never have.
    wide_head: OnceLock<(Model, Vec<char>)>,
}

fn matrix(value: Value) -> Result<Vec<f32>, Error> {
    Ok(NdTensor::<f32, 2>::try_from(value).map_err(failed)?.into_data())
}

impl Network {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { reader: load(include_bytes!("../../../models/reader.onnx"))?, wide_head: OnceLock::new() })
    }

    /// The letters of each crop.
    pub fn read(&self, crops: &[Crop], cancel: &Cancel) -> Result<Vec<Vec<Letter>>, Error> {
        let mut filled = 0;
        let strips: Vec<&[Crop]> = crops
            .chunk_by(|crop, next| {
                filled += crop.width + GAP;
                let fits = filled + next.width <= STRIP_WIDTH;
                filled *= usize::from(fits);
                fits
            })
            .collect();
        let read: Vec<_> = strips.par_iter().map(|strip| self.read_strip(strip, cancel)).collect::<Result<_, _>>()?;
        let lines: Vec<DecodedCrop> = read.into_iter().flatten().collect();
        let mut guesses = self.guess_wide(&lines)?.into_iter();
        let alphabet = self.wide_head.get().map_or(&[][..], |(_, alphabet)| alphabet);
        let spell = |(line, crop): (&DecodedCrop, &Crop)| {
            let mut chosen_wide: Vec<WideGuess> = vec![None; line.spikes.len()];
            for word in line.wide.chunk_by(|a, b| a.0 + 1 == b.0) {
                let options: Vec<_> = guesses.by_ref().take(word.len()).collect();
                for (wide, chosen) in word.iter().zip(pairs::choose(&options)) {
                    chosen_wide[wide.0] = Some((alphabet[chosen.class], chosen.probability));
                }
            }
            let letter =
                |(((character, confidence), spike), &[monospaced, bold]): (((char, f32), &Spike), &[bool; 2])| Letter {
                    character,
                    x: crop.picture_x(spike.center * STEP as f32),
                    confidence,
                    monospaced,
                    bold,
                };
            let is_monospaced = 3 * line.styles.iter().filter(|style| style[0]).count() > 2 * line.styles.len();
            spelling::choose(&line.spikes, &chosen_wide, is_monospaced)
                .into_iter()
                .zip(&line.spikes)
                .zip(&line.styles)
                .map(letter)
                .collect()
        };
        Ok(lines.iter().zip(crops).map(spell).collect())
    }

    fn read_strip(&self, crops: &[Crop], cancel: &Cancel) -> Result<Vec<DecodedCrop>, Error> {
        let width = GAP + crops.iter().map(|crop| crop.width + GAP).sum::<usize>();
        let (mut strip, mut mask, mut starts) = (vec![0.0f32; HEIGHT * width], vec![0.0f32; width / FRAME], vec![GAP]);
        for (index, crop) in crops.iter().enumerate() {
            let start = starts[index];
            for (out, row) in strip.chunks_mut(width).zip(crop.values.chunks(crop.width)) {
                out[start..start + crop.width].copy_from_slice(row);
            }
            mask[start / FRAME..][..crop.width / FRAME].fill(1.0);
            starts.push(start + crop.width + GAP);
        }
        let [features, classes, styles] = self.run_in_windows(&strip, &mask, WINDOW, cancel)?;

        let line = |(crop, start): (&Crop, usize)| {
            let spikes = decode(&classes.as_chunks().0[start / STEP..][..crop.width / STEP]);
            let step = |spike: &Spike| start / STEP + spike.center as usize;
            let may_be_wide = |(_, spike): &(usize, &Spike)| {
                spike.options.iter().any(|option| option.0 == WIDE_CLASS && option.1 > 0.05)
            };
            let context =
                |(at, spike)| (at, features[(step(spike) * STEP / FRAME - 1) * CHANNELS..][..3 * CHANNELS].to_vec());
            let wide = spikes.iter().enumerate().filter(may_be_wide).map(context).collect();
            let styles = spikes.iter().map(|spike| [0, 1].map(|style| styles[2 * step(spike) + style] > 0.0)).collect();
            DecodedCrop { spikes, styles, wide }
        };
        Ok(crops.iter().zip(starts).map(line).collect())
    }

    /// The features, classes and styles along a strip, whose `mask` is 1 at each frame that holds a line.
    fn run_in_windows(
        &self,
        strip: &[f32],
        mask: &[f32],
        window: usize,
        cancel: &Cancel,
    ) -> Result<[Vec<f32>; 3], Error> {
        let width = mask.len() * FRAME;
        cancel.check()?;
        if width <= window {
            return self.run(strip, mask);
        }
        let mut joined = [const { Vec::new() }; 3];
        for start in (0..width).step_by(window) {
            cancel.check()?;
            let end = (start + window).min(width);
            let seen = start.saturating_sub(WINDOW_CONTEXT)..(end + WINDOW_CONTEXT).min(width);
            let part: Vec<f32> = strip.chunks(width).flat_map(|row| &row[seen.clone()]).copied().collect();
            let outputs = self.run(&part, &mask[seen.start / FRAME..seen.end / FRAME])?;
            for (all, values) in joined.iter_mut().zip(outputs) {
                let index = |x: usize| (x - seen.start) / FRAME * (values.len() * FRAME / seen.len());
                all.extend(&values[index(start)..index(end)]);
            }
        }
        Ok(joined)
    }

    fn run(&self, strip: &[f32], mask: &[f32]) -> Result<[Vec<f32>; 3], Error> {
        let id = |name| self.reader.node_id(name).map_err(failed);
        let inputs = vec![
            (id("strip")?, NdTensorView::from_data([1, 1, HEIGHT, mask.len() * FRAME], strip).into()),
            (id("mask")?, NdTensorView::from_data([1, 1, 1, mask.len()], mask).into()),
        ];
        let outputs = self.reader.run_n(inputs, [id("features")?, id("classes")?, id("styles")?], None);
        let [features, classes, styles] = outputs.map_err(failed)?.map(matrix);
        Ok([features?, classes?, styles?])
    }

    /// The second head's guesses for every spike that may be wide, in order.
    fn guess_wide(&self, lines: &[DecodedCrop]) -> Result<Vec<Vec<Guess>>, Error> {
        let contexts: Vec<&[f32]> = lines.iter().flat_map(|line| &line.wide).map(|wide| wide.1.as_slice()).collect();
        if contexts.is_empty() {
            return Ok(Vec::new());
        }
        // Not `get_or_init`: loading runs on rayon, which may hand this thread another image that then waits for itself.
        let (wide_head, alphabet) = match self.wide_head.get() {
            Some(loaded) => loaded,
            None => {
                let wide_head = load(include_bytes!("../../../models/namer.onnx"))?;
                self.wide_head
                    .get_or_init(|| (wide_head, include_str!("../../../models/alphabet.txt").chars().collect()))
            }
        };
        let guess = |contexts: &[&[f32]]| -> Result<Vec<Vec<Guess>>, Error> {
            let joined = contexts.concat();
            let input = NdTensorView::from_data([contexts.len(), 3 * CHANNELS], joined.as_slice());
            let chances = matrix(wide_head.run_one(input.into(), None).map_err(failed)?)?;
            Ok(chances.chunks(alphabet.len()).map(pairs::likeliest).collect())
        };
        Ok(contexts.par_chunks(96).map(guess).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_give_what_the_whole_strip_gives() {
        let (network, width) = (Network::new().unwrap(), 1500);
        let strip: Vec<f32> = (0..HEIGHT * width).map(|at| (at * at % 97) as f32 / 97.0).collect();
        let [whole, pieced] = [width, 400].map(|window| {
            network.run_in_windows(&strip, &vec![1.0; width / FRAME], window, &Cancel::default()).unwrap().concat()
        });
        assert_eq!(whole.len(), pieced.len());
        assert!(whole.iter().zip(&pieced).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}
