//! Runs the embedded reader on crops and decodes its output. `training/network.py` defines the layers.

use rayon::prelude::*;
use rten::Value;
use rten_tensor::{NdTensor, NdTensorView};

use super::{
    crop::{Crop, FRAME, HEIGHT},
    decode::{Spike, WIDE_CLASS, decode},
    letter::Letter,
    pairs::{self, ALPHABET, Guess},
    spelling::{self, WideGuess},
};
use crate::{
    Cancel, Error,
    network::{Embedded, failed},
};

const CHANNELS: usize = 192;
/// The first head gives this many values for the style at each step. `letter` reads them.
const STYLES: usize = 5;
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

/// What the first head saw in one crop.
struct DecodedCrop {
    spikes: Vec<Spike>,
    styles: Vec<[f32; STYLES]>,
    /// For each spike that may be wide: its index, and the features of the three frames around its centre.
    wide: Vec<(usize, Vec<f32>)>,
}

pub(super) struct Reader {
    trunk: Embedded,
    /// The second head, which tells the wide characters apart. Many English screens never load it.
    namer: Embedded,
}

fn letter(crop: &Crop, spike: &Spike, (character, confidence): (char, f32), style: [f32; STYLES]) -> Letter {
    let [monospaced, bold, serif, heaviness, log_em] = style;
    Letter {
        character,
        x: crop.picture_x(spike.center * STEP as f32),
        confidence,
        monospaced: monospaced > 0.0,
        bold: bold > 0.0,
        serif: serif > 0.0,
        weight: 400.0 + 300.0 * heaviness,
        em: crop.picture_height() * log_em.exp(),
    }
}

fn matrix(value: Value) -> Result<Vec<f32>, Error> {
    Ok(NdTensor::<f32, 2>::try_from(value).map_err(failed)?.into_data())
}

impl Reader {
    pub fn new() -> Self {
        Self {
            trunk: Embedded::new(include_bytes!("../../../models/reader.onnx")),
            namer: Embedded::new(include_bytes!("../../../models/namer.onnx")),
        }
    }

    /// The letters of each crop.
    pub fn read(&self, crops: &[Crop], cancel: &Cancel) -> Result<Vec<Vec<Letter>>, Error> {
        let mut filled = 0;
        let strips: Vec<&[Crop]> = crops
            .chunk_by(|crop, next| {
                filled += crop.width() + GAP;
                let fits = filled + next.width() <= STRIP_WIDTH;
                filled *= usize::from(fits);
                fits
            })
            .collect();
        if !crops.is_empty() {
            // Once, and not by every thread that finds it missing.
            self.trunk.model()?;
        }
        let read: Vec<_> = strips.par_iter().map(|strip| self.read_strip(strip, cancel)).collect::<Result<_, _>>()?;
        let lines: Vec<DecodedCrop> = read.into_iter().flatten().collect();
        let mut guesses = self.guess_wide(&lines)?.into_iter();
        let spell = |(line, crop): (&DecodedCrop, &Crop)| {
            let mut chosen_wide: Vec<WideGuess> = vec![None; line.spikes.len()];
            for word in line.wide.chunk_by(|a, b| a.0 + 1 == b.0) {
                let options: Vec<_> = guesses.by_ref().take(word.len()).collect();
                for (wide, Guess { class, probability }) in word.iter().zip(pairs::choose(&options)) {
                    chosen_wide[wide.0] = Some((ALPHABET[class], probability));
                }
            }
            let is_monospaced = 3 * line.styles.iter().filter(|style| style[0] > 0.0).count() > 2 * line.styles.len();
            let chosen = spelling::choose(&line.spikes, &chosen_wide, is_monospaced);
            let seen = line.spikes.iter().zip(&line.styles);
            seen.zip(chosen).map(|((spike, &style), chosen)| letter(crop, spike, chosen, style)).collect()
        };
        Ok(lines.iter().zip(crops).map(spell).collect())
    }

    fn read_strip(&self, crops: &[Crop], cancel: &Cancel) -> Result<Vec<DecodedCrop>, Error> {
        let width = GAP + crops.iter().map(|crop| crop.width() + GAP).sum::<usize>();
        let (mut strip, mut mask) = (vec![0.0f32; HEIGHT * width], vec![0.0f32; width / FRAME]);
        let mut starts = vec![GAP];
        for (index, crop) in crops.iter().enumerate() {
            let start = starts[index];
            crop.draw(&mut strip, start);
            mask[start / FRAME..][..crop.width() / FRAME].fill(1.0);
            starts.push(start + crop.width() + GAP);
        }
        let [features, classes, styles] = self.run_in_windows(&strip, &mask, WINDOW, cancel)?;

        let line = |(crop, start): (&Crop, usize)| {
            let spikes = decode(&classes.as_chunks().0[start / STEP..][..crop.width() / STEP]);
            let step = |spike: &Spike| start / STEP + spike.center as usize;
            let may_be_wide = |(_, spike): &(usize, &Spike)| {
                spike.options.iter().any(|option| option.0 == WIDE_CLASS && option.1 > 0.05)
            };
            let context =
                |(at, spike)| (at, features[(step(spike) * STEP / FRAME - 1) * CHANNELS..][..3 * CHANNELS].to_vec());
            let wide = spikes.iter().enumerate().filter(may_be_wide).map(context).collect();
            let styles = spikes.iter().map(|spike| styles.as_chunks().0[step(spike)]).collect();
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
        let trunk = self.trunk.model()?;
        let id = |name| trunk.node_id(name).map_err(failed);
        let inputs = vec![
            (id("strip")?, NdTensorView::from_data([1, 1, HEIGHT, mask.len() * FRAME], strip).into()),
            (id("mask")?, NdTensorView::from_data([1, 1, 1, mask.len()], mask).into()),
        ];
        let outputs = trunk.run_n(inputs, [id("features")?, id("classes")?, id("styles")?], None);
        let [features, classes, styles] = outputs.map_err(failed)?.map(matrix);
        Ok([features?, classes?, styles?])
    }

    /// The second head's guesses for every spike that may be wide, in order.
    fn guess_wide(&self, lines: &[DecodedCrop]) -> Result<Vec<Vec<Guess>>, Error> {
        let contexts: Vec<&[f32]> = lines.iter().flat_map(|line| &line.wide).map(|wide| wide.1.as_slice()).collect();
        if contexts.is_empty() {
            return Ok(Vec::new());
        }
        let namer = self.namer.model()?;
        let guess = |contexts: &[&[f32]]| -> Result<Vec<Vec<Guess>>, Error> {
            let joined = contexts.concat();
            let input = NdTensorView::from_data([contexts.len(), 3 * CHANNELS], joined.as_slice());
            let chances = matrix(namer.run_one(input.into(), None).map_err(failed)?)?;
            Ok(chances.chunks(ALPHABET.len()).map(pairs::likeliest).collect())
        };
        Ok(contexts.par_chunks(96).map(guess).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_give_what_the_whole_strip_gives() {
        let (reader, width) = (Reader::new(), 1500);
        let strip: Vec<f32> = (0..HEIGHT * width).map(|at| (at * at % 97) as f32 / 97.0).collect();
        let [whole, pieced] = [width, 400].map(|window| {
            reader.run_in_windows(&strip, &vec![1.0; width / FRAME], window, &Cancel::default()).unwrap().concat()
        });
        assert_eq!(whole.len(), pieced.len());
        assert!(whole.iter().zip(&pieced).all(|(a, b)| (a - b).abs() < 1e-3));
    }
}
