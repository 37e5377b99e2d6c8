//! Text that is too like its background to read.

use std::collections::HashMap;

use super::Page;
use crate::{
    evidence::{Block, Fault, FaultKind, Part},
    segment::sample::{contrast, has_plain_background},
    style::lettering::{self, Lettering},
};

/// WCAG's ratio below which text is a fault. Interface libraries draw their hints at 1.65 and more.
const LEAST_RATIO: f32 = 1.6;
/// Fewer letters may be an ornament.
const FEWEST_LETTERS: usize = 2;
/// Text that was read less surely may be none.
const LEAST_CONFIDENCE: f32 = 0.5;
/// Faint text that stands this many times on a page is a watermark.
const WATERMARK: usize = 3;
/// A box of up to this many ems in height is a button or field, which may be disabled.
const TALLEST_CONTROL: f32 = 3.6;
/// The strokes of smaller text, in pixels, are too thin to show their colour.
const SMALLEST_TEXT: f32 = 10.0;

pub(super) fn find(page: &Page) -> Vec<Fault> {
    let (blocks, canvas) = (&page.evidence.ocr.blocks, page.canvas);
    let is_in_control = |block: &Block| {
        let tallest = (TALLEST_CONTROL * lettering::size(block)) as i32;
        block.part_of == Some(Part::Control)
            || page.boxes.around(block.rect).any(|index| page.boxes.rect(index).height <= tallest)
    };
    let ratio = |block: &Block| {
        let ratio = Lettering::of(canvas, block).color.contrast_ratio(block.background);
        // On a photograph or a gradient, the colours that were read for the block tell little.
        let is_even = has_plain_background(canvas.pixels, block.rect)
            && contrast(canvas.pixels, block.rect) / 2 <= block.color.difference(block.background);
        (ratio < LEAST_RATIO && is_even).then_some(ratio)
    };
    let faint = blocks.iter().filter(|block| block.color.contrast_ratio(block.background) < LEAST_RATIO);
    let mut copies: HashMap<&str, usize> = HashMap::new();
    faint.clone().for_each(|block| *copies.entry(&block.text).or_default() += 1);
    // A page that is faint all over lies under a veil.
    if 2 * faint.clone().count() > blocks.len() {
        return Vec::new();
    }
    faint
        .filter(|block| page.is_plain_text(block) && !is_in_control(block) && copies[&*block.text] < WATERMARK)
        .filter(|block| block.text.chars().filter(|c| c.is_alphabetic()).count() >= FEWEST_LETTERS)
        .filter(|block| block.confidence >= LEAST_CONFIDENCE && lettering::size(block) >= SMALLEST_TEXT)
        .filter_map(|block| {
            let kind = FaultKind::LowContrast { ratio: (ratio(block)? * 10.0).round() / 10.0 };
            Some(Fault { kind, rect: block.rect, text: Some(block.text.clone()) })
        })
        .collect()
}
