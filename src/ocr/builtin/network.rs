//! Runs the embedded recogniser on crops and decodes its output. `training/network.py` defines the layers.

use std::sync::OnceLock;

use rayon::prelude::*;
use rten::{Model, ModelOptions, Value};
use rten_tensor::{NdTensor, NdTensorView, prelude::*};

use super::{
    crop::{Crop, FRAME, HEIGHT},
    pairs::{self, Guess},
};
use crate::{Error, ErrorKind};

/// Stands for a symbol that is no character.
pub(super) const ICON: char = '\u{FFFC}';
/// Stands for a letter of a script that the recogniser does not cover.
pub(super) const FOREIGN: char = '\u{FFFD}';

/// The first head's classes are blank, printable ASCII, `ICON`, `FOREIGN`, and `WIDE`, which the second head names.
const WIDE: usize = 98;
const CLASSES: usize = WIDE + 1;
const CHANNELS: usize = 192;
/// Pixels of a crop to one output of the first head.
const STEP: usize = 2;
/// Masked pixels between the lines of a strip.
const GAP: usize = 12;
/// Lines are laid end to end in strips of about this many pixels, whose activations stay in cache.
const STRIP_WIDTH: usize = 1536;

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

/// A letter that the second head has still to name.
struct Wide {
    line: usize,
    position: usize,
    /// The features of the three frames around its centre.
    context: Vec<f32>,
}

pub(super) struct Network {
    reader: Model,
    /// Loaded at the first wide character, which many English screens never have.
    namer: OnceLock<(Model, Vec<char>)>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Model, format!("the built-in recogniser failed: {cause}"))
}

fn load(onnx: &'static [u8]) -> Result<Model, Error> {
    ModelOptions::with_all_ops().prepack_weights(true).load_static_slice(onnx).map_err(failed)
}

fn matrix(value: Value) -> Result<Vec<f32>, Error> {
    Ok(NdTensor::<f32, 2>::try_from(value).map_err(failed)?.into_data())
}

/// Greedy CTC over one line's steps: (class, step of its centre, confidence).
fn decode(steps: &[[f32; CLASSES]]) -> Vec<(usize, f32, f32)> {
    let likeliest = |step: &[f32; CLASSES]| {
        if step[0] > 0.5 { 0 } else { (0..CLASSES).max_by(|&a, &b| step[a].total_cmp(&step[b])).unwrap_or(0) }
    };
    let best: Vec<usize> = steps.iter().map(likeliest).collect();
    let (mut letters, mut start) = (Vec::<(usize, f32, f32)>::new(), 0);
    for run in best.chunk_by(|a, b| a == b) {
        let (class, end) = (run[0], start + run.len());
        if class != 0 {
            let around = start.saturating_sub(1)..(end + 1).min(steps.len());
            let mass: f32 = around.clone().map(|at| steps[at][class]).sum();
            let center = around.clone().map(|at| (at as f32 + 0.5) * steps[at][class]).sum::<f32>() / mass;
            // Blank beside a letter is doubt about where it is, not what it is.
            let peak = steps[start..end].iter().max_by(|a, b| a[class].total_cmp(&b[class])).unwrap_or(&steps[start]);
            let absent: f32 = around.map(|at| 1.0 - steps[at][class]).product();
            letters.push((class, center, (peak[class] / (1.0 - peak[0])).min(1.0 - absent).min(1.0)));
        } else if let Some(last) = letters.last_mut().filter(|_| run.len() > 2) {
            // A letter that was nearly read here counts against the one before.
            last.2 *= steps[start + 1..end - 1].iter().map(|step| (step[0] + step[1]).min(1.0)).fold(1.0, f32::min);
        }
        start = end;
    }
    letters
}

impl Network {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { reader: load(include_bytes!("../../../models/reader.onnx"))?, namer: OnceLock::new() })
    }

    /// The letters of each crop.
    pub fn read(&self, crops: &[Crop]) -> Result<Vec<Vec<Letter>>, Error> {
        let mut filled = 0;
        let strips: Vec<&[Crop]> = crops
            .chunk_by(|crop, next| {
                filled += crop.width + GAP;
                let fits = filled + next.width <= STRIP_WIDTH;
                filled *= usize::from(fits);
                fits
            })
            .collect();
        let read: Vec<_> = strips.par_iter().map(|strip| self.read_strip(strip)).collect::<Result<_, _>>()?;
        let (mut lines, mut wides) = (Vec::new(), Vec::new());
        for (strip_lines, strip_wides) in read {
            wides.extend(strip_wides.into_iter().map(|wide| Wide { line: wide.line + lines.len(), ..wide }));
            lines.extend(strip_lines);
        }
        self.name(&wides, &mut lines)?;
        Ok(lines)
    }

    fn read_strip(&self, crops: &[Crop]) -> Result<(Vec<Vec<Letter>>, Vec<Wide>), Error> {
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
        let id = |name| self.reader.node_id(name).map_err(failed);
        let inputs = vec![
            (id("strip")?, NdTensorView::from_data([1, 1, HEIGHT, width], strip.as_slice()).into()),
            (id("mask")?, NdTensorView::from_data([1, 1, 1, width / FRAME], mask.as_slice()).into()),
        ];
        let outputs = self.reader.run_n(inputs, [id("features")?, id("classes")?, id("styles")?], None);
        let [features, classes, styles] = outputs.map_err(failed)?.map(matrix);
        let (features, classes, styles) = (features?, classes?, styles?);

        let (mut lines, mut wides) = (Vec::new(), Vec::new());
        for (line, (crop, start)) in crops.iter().zip(starts).enumerate() {
            let mut letters = Vec::new();
            for (class, center, confidence) in decode(&classes.as_chunks().0[start / STEP..][..crop.width / STEP]) {
                let step = start / STEP + center as usize;
                if class == WIDE {
                    let context = features[(step * STEP / FRAME - 1) * CHANNELS..][..3 * CHANNELS].to_vec();
                    wides.push(Wide { line, position: letters.len(), context });
                }
                let character = match class {
                    1..=95 => char::from(class as u8 + 31),
                    96 => ICON,
                    _ => FOREIGN,
                };
                let (x, monospaced, bold) =
                    (crop.picture_x(center * STEP as f32), styles[2 * step] > 0.0, styles[2 * step + 1] > 0.0);
                letters.push(Letter { character, x, confidence, monospaced, bold });
            }
            lines.push(letters);
        }
        Ok((lines, wides))
    }

    fn name(&self, wides: &[Wide], lines: &mut [Vec<Letter>]) -> Result<(), Error> {
        if wides.is_empty() {
            return Ok(());
        }
        // Not `get_or_init`: loading runs on rayon, which may hand this thread another image that then waits for itself.
        let (namer, alphabet) = match self.namer.get() {
            Some(loaded) => loaded,
            None => {
                let namer = load(include_bytes!("../../../models/namer.onnx"))?;
                self.namer.get_or_init(|| (namer, include_str!("../../../models/alphabet.txt").chars().collect()))
            }
        };
        let guess = |wides: &[Wide]| -> Result<Vec<Vec<Guess>>, Error> {
            let context: Vec<f32> = wides.iter().flat_map(|wide| &wide.context).copied().collect();
            let context = NdTensorView::from_data([wides.len(), 3 * CHANNELS], context.as_slice());
            let names = matrix(namer.run_one(context.into(), None).map_err(failed)?)?;
            Ok(names.chunks(alphabet.len()).map(pairs::likeliest).collect())
        };
        let guesses: Vec<_> = wides.par_chunks(96).map(guess).collect::<Result<_, _>>()?;
        let mut guesses = guesses.into_iter().flatten();
        for word in wides.chunk_by(|a, b| a.line == b.line && a.position + 1 == b.position) {
            let options: Vec<_> = guesses.by_ref().take(word.len()).collect();
            for (wide, chosen) in word.iter().zip(pairs::choose(&options)) {
                let letter = &mut lines[wide.line][wide.position];
                (letter.character, letter.confidence) =
                    (alphabet[chosen.class], letter.confidence * chosen.probability);
            }
        }
        Ok(())
    }
}
