//! Two captures of one screen at different pixel densities.

use std::collections::HashMap;

use image::{RgbImage, imageops};

use crate::{Evidence, evidence::Rect, geometry::median};

/// The factor from the first image to the second, if their sizes and the widths of their text agree on one.
pub(super) fn between(before: &Evidence, after: &Evidence) -> Option<f32> {
    let (a, b) = (&before.metadata, &after.metadata);
    let (across, down) = (b.width as f32 / a.width as f32, b.height as f32 / a.height as f32);
    let widths: HashMap<&str, i32> = before.ocr.blocks.iter().map(|block| (&*block.text, block.rect.width)).collect();
    let ratios =
        after.ocr.blocks.iter().filter_map(|block| Some(block.rect.width as f32 / *widths.get(&*block.text)? as f32));
    let text = median(ratios).unwrap_or(across);
    let is_scaled = (across - 1.0).abs() > 0.02 && (across / down - 1.0).abs() < 0.01;
    (is_scaled && (text - across).abs() < (text - 1.0).abs()).then_some((across * 100.0).round() / 100.0)
}

pub(super) fn pixels(pixels: &RgbImage, (width, height): (u32, u32)) -> RgbImage {
    imageops::resize(pixels, width, height, imageops::FilterType::Triangle)
}

/// With the boxes that a comparison uses as they would be in an image of this size.
pub(super) fn evidence(evidence: &Evidence, (width, _): (u32, u32)) -> Evidence {
    let mut scaled = evidence.clone();
    let at = |length: i32| (f64::from(length) * f64::from(width) / f64::from(evidence.metadata.width)).round() as i32;
    scaled
        .ocr
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.font_size)
        .for_each(|size| *size = at(*size as i32) as u32);
    super::boxes_mut(&mut scaled)
        .for_each(|rect| *rect = Rect::from_edges(at(rect.x), at(rect.y), at(rect.right()), at(rect.bottom())));
    scaled
}
