//! Joins text, colour and geometry into regions, code, tables, controls and charts.

mod charts;
mod ink;
mod scene;
mod tables;

use image::RgbImage;
use rayon::prelude::*;

use self::scene::Scene;
use crate::{
    Evidence,
    evidence::{Orientation, Rect},
    ocr::Reading,
    scan::Scan,
    segment::{Grid, Segments},
};

/// The font size, in pixels, that thresholds assume in an image without text.
const DEFAULT_EM: f32 = 14.0;

fn without_text_strokes(mut scan: Scan, reading: &Reading) -> Scan {
    let text = Grid::new(reading.blocks.iter().map(|block| block.rect.grown(2, 2)));
    let in_text = |rect: Rect| text.rects_touching(rect).any(|block| rect.share_inside(block) > 0.8);
    scan.lines.retain(|line| !in_text(line.rect));
    scan.shapes.retain(|shape| !in_text(shape.rect));
    scan.panels.retain(|panel| !text.rects_touching(panel.rect).any(|block| block.contains(panel.rect)));
    scan
}

pub(crate) fn assemble(pixels: &RgbImage, segments: &Segments, scan: Scan, reading: Reading, evidence: &mut Evidence) {
    let scan = without_text_strokes(scan, &reading);
    let Reading { mut blocks, unread } = reading;
    let em = scene::usual_font_size(&blocks).unwrap_or(DEFAULT_EM);
    let scene = Scene { pixels, segments, scan, bounds: Rect::of_size(pixels.dimensions()), em };
    blocks.par_iter_mut().for_each(|block| drop(ink::measure(pixels, block)));
    evidence.charts = charts::find(&scene, &mut blocks);
    evidence.tables = tables::find(&scene, &mut blocks);
    blocks.par_iter_mut().for_each(|block| block.spans = ink::measure(pixels, block));
    evidence.layout.lines = scene.scan.lines;
    evidence.layout.shapes = scene.scan.shapes;
    evidence.layout.horizontal_lines =
        evidence.layout.lines.iter().filter(|l| l.orientation == Orientation::Horizontal).count();
    evidence.ocr.blocks = blocks;
    evidence.unread = unread;
}
