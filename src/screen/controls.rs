//! Has the control reader look at each control from close up, to confirm its kind and tell its state.
//! `training/screens/train_controls.py` cuts them the same way.

use image::{Rgb, RgbImage, imageops};
use rayon::prelude::*;
use rten::Model;

use super::{
    cells::KINDS,
    crops::{likeliest, logits},
    groups::Candidate,
};
use crate::{
    Error,
    evidence::{ControlKind, Rect, State},
    geometry::Grid,
    network::load,
    segment::snap,
};

pub(super) static WEIGHTS: &[u8] = include_bytes!("../../models/controls.onnx");
/// The kinds in the order of both networks' outputs, after the one for no element. The last is a tag or badge.
const KIND_OF_OUTPUT: [Option<ControlKind>; KINDS.end - KINDS.start] = {
    use ControlKind::*;
    [Some(Button), Some(Input), Some(Select), Some(Checkbox), Some(Radio), Some(Toggle), Some(Slider), Some(Tab), None]
};
/// The reader is shown four squares of this many pixels: two of a control's left end, its middle and its right end.
const SIDE: u32 = 24;
/// In ems: the margin around a control, the least side of a square, and the most that is shown of its height.
const MARGIN: f32 = 0.35;
const LEAST_SIDE: f32 = 1.8;
const MOST_HEIGHT: f32 = 3.2;
/// How far a side of the screen model's box may be from the drawn one, in ems.
const BOX_ERROR: f32 = 0.3;
/// What the screen model's view of the kind, from afar, counts for against the reader's.
const DISTANT_WEIGHT: f32 = 0.5;
/// From afar, no kind is taken to be less likely than this.
const NEVER_RULED_OUT: f32 = 0.03;
/// The least probability of a kind. An invented control is worse than a missed one.
const SURE: f32 = 0.6;
const SURE_OF_A_SPOT: f32 = 0.85;
/// Of two elements, the smaller is part of the other when this share of it lies inside.
const OVERLAP: f32 = 0.4;

/// A control or a tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    /// `None` for a tag.
    pub kind: Option<ControlKind>,
    pub rect: Rect,
    pub score: f32,
    /// Of a checkbox, radio or toggle that is either on or off.
    pub state: Option<State>,
    pub disabled: bool,
    pub shows_placeholder: bool,
}

fn windows(pixels: &RgbImage, rect: Rect, em: f32) -> RgbImage {
    let (x, width, height) = (rect.x as f32, rect.width as f32, (rect.height as f32).min(MOST_HEIGHT * em));
    let side = (height + 2.0 * MARGIN * em).max(LEAST_SIDE * em).round().max(1.0);
    let (top, middle) = ((rect.y as f32 + (height - side) / 2.0).round(), x + (width - side) / 2.0);
    let parts = [((x - MARGIN * em).min(middle), 2), (middle, 1), ((x + width + MARGIN * em - side).max(middle), 1)];
    let (mut strip, mut filled) = (RgbImage::new(4 * SIDE, SIDE), 0);
    for (left, count) in parts {
        // What lies past the image is black.
        let pixel = |x: u32, y: u32| {
            pixels.get_pixel_checked((left.round() as i32 + x as i32) as u32, (top as i32 + y as i32) as u32)
        };
        let part =
            RgbImage::from_fn(count * side as u32, side as u32, |x, y| pixel(x, y).copied().unwrap_or(Rgb([0; 3])));
        imageops::replace(
            &mut strip,
            &imageops::resize(&part, count * SIDE, SIDE, imageops::FilterType::Triangle),
            filled,
            0,
        );
        filled += i64::from(count * SIDE);
    }
    strip
}

/// Luma, two of chroma, and how far the luma is from the top left's, stretched so that faint borders show.
fn planes(strip: &[u8]) -> Vec<f32> {
    let pixels = strip.as_chunks::<3>().0.iter().map(|pixel| pixel.map(f32::from));
    let lumas: Vec<f32> = pixels.clone().map(super::planes::luma).collect();
    let chroma = |channel: usize| pixels.clone().zip(&lumas).map(move |(pixel, luma)| (pixel[channel] - luma) / 64.0);
    let change = lumas.iter().map(|luma| luma - lumas[0]).map(|change| change.abs().sqrt().copysign(change) / 6.0);
    lumas.iter().map(|luma| (luma - 128.0) / 64.0).chain(chroma(2)).chain(chroma(0)).chain(change).collect()
}

fn judge(candidate: &Candidate, rect: Rect, logits: &[f32]) -> Option<Element> {
    let (near, &[on, mixed, disabled, placeholder]) = logits.split_last_chunk()?;
    let both: Vec<f32> = near
        .iter()
        .zip(candidate.chances)
        .map(|(near, far)| near + DISTANT_WEIGHT * far.max(NEVER_RULED_OUT).ln())
        .collect();
    let (best, score) = likeliest(&both);
    let kind = KIND_OF_OUTPUT
        [best.checked_sub(KINDS.start).filter(|_| score >= if candidate.is_spot { SURE_OF_A_SPOT } else { SURE })?];
    let has_state = kind.is_some_and(ControlKind::has_state) && (mixed < 0.0 || kind != Some(ControlKind::Checkbox));
    let state = has_state.then_some(if on > 0.0 { State::On } else { State::Off });
    Some(Element { kind, rect, score, state, disabled: disabled > 0.0, shows_placeholder: placeholder > 0.0 })
}

/// One element for each place. `found` says of each whether it was a spot, and has those last, the larger first.
fn distinct(mut found: Vec<(Element, bool)>) -> Vec<Element> {
    found.retain(|(element, _)| !element.rect.is_empty());
    let grid = Grid::new(found.iter().map(|(element, _)| element.rect));
    // The screen model may run neighbouring buttons or fields together, where their borders keep them apart.
    let is_several = |&(whole, is_spot): &(Element, bool)| {
        let is_part = |(part, is_spot): (Element, bool)| {
            is_spot && part.kind == whole.kind && part.rect.share_inside(whole.rect) > 1.0 - OVERLAP
        };
        let parts: Vec<Rect> =
            grid.touching(whole.rect).filter(|&at| is_part(found[at])).map(|at| grid.rect(at)).collect();
        let is_boxed = matches!(whole.kind, Some(ControlKind::Button | ControlKind::Input | ControlKind::Select));
        !is_spot && is_boxed && parts.iter().any(|part| part.share_inside(parts[0]) < OVERLAP)
    };
    let mut kept = vec![false; found.len()];
    for (index, own) in found.iter().enumerate() {
        let overlaps = |other: Rect| other.share_inside(own.0.rect).max(own.0.rect.share_inside(other)) > OVERLAP;
        kept[index] = !is_several(own) && !grid.touching(own.0.rect).any(|at| kept[at] && overlaps(grid.rect(at)));
    }
    found.iter().zip(kept).filter(|(_, kept)| *kept).map(|((element, _), _)| *element).collect()
}

pub(super) struct ControlReader(Model);

impl ControlReader {
    pub fn new() -> Result<Self, Error> {
        load(WEIGHTS).map(Self)
    }

    pub fn read(&self, pixels: &RgbImage, candidates: &[Candidate], em: f32) -> Result<Vec<Element>, Error> {
        let kind_from_afar = |candidate: &Candidate| {
            let best = KINDS.max_by(|&a, &b| candidate.chances[a].total_cmp(&candidate.chances[b]));
            best.and_then(|best| KIND_OF_OUTPUT[best - KINDS.start])
        };
        // A tab is known by its strip, which the reader would not see.
        let (tabs, others): (Vec<_>, Vec<_>) =
            candidates.iter().partition(|it| !it.is_spot && kind_from_afar(it) == Some(ControlKind::Tab));
        let cut = |candidate: &&Candidate| {
            let has_rough_border = !candidate.is_spot && kind_from_afar(candidate) != Some(ControlKind::Slider);
            let reach = if has_rough_border { (BOX_ERROR * em).round() as i32 } else { 0 };
            let rect = snap::to_edges(pixels, candidate.rect, reach);
            (rect, windows(pixels, rect, em).into_raw())
        };
        let cuts: Vec<(Rect, Vec<u8>)> = others.par_iter().map(cut).collect();
        let crops: Vec<&[u8]> = cuts.iter().map(|(_, crop)| &crop[..]).collect();
        let answers = logits(&self.0, [4, SIDE as usize, 4 * SIDE as usize], &crops, planes)?;
        let judged = others.iter().zip(&cuts).zip(answers);
        let read = judged.filter_map(|((it, cut), logits)| Some((judge(it, cut.0, &logits)?, it.is_spot)));
        let tab = |it: &Candidate| Element {
            kind: Some(ControlKind::Tab),
            rect: it.rect.intersection(Rect::of_size(pixels.dimensions())),
            score: 1.0 - it.chances[0],
            state: None,
            disabled: false,
            shows_placeholder: false,
        };
        Ok(distinct(tabs.into_iter().map(|it| (tab(it), false)).chain(read).collect()))
    }
}
