//! Joins text, colour and geometry into regions, code, tables, controls and charts.

mod annotations;
mod barcodes;
mod charts;
mod code;
mod controls;
mod diagrams;
mod ink;
mod leftovers;
mod marks;
mod order;
mod pictures;
mod plane;
mod regions;
mod run;
mod scene;
mod strays;
mod tables;

use image::RgbImage;
use rayon::prelude::*;

pub(crate) use self::diagrams::read_again as read_diagram_again;
use self::{run::Run, scene::Scene};
use crate::{
    Evidence,
    evidence::{Block, Part, Rect},
    geometry::Grid,
    ocr::Reading,
    scan::Scan,
    segment::Segments,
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

/// Marks the blocks whose letters and digits all lie in `runs`.
fn claim(blocks: &mut [Block], runs: &[Run], part: Part) {
    for index in runs.iter().map(|run| run.block) {
        let is_held = |at: usize| runs.iter().any(|run| run.block == index && run.characters.contains(&at));
        if blocks[index].text.chars().enumerate().all(|(at, c)| !c.is_alphanumeric() || is_held(at)) {
            blocks[index].part_of = Some(part);
        }
    }
}

/// Fills in all of `evidence` that depends on the text. Each step claims blocks, so the surest go first.
pub(crate) fn assemble(pixels: &RgbImage, segments: &Segments, scan: Scan, reading: Reading, evidence: &mut Evidence) {
    let scan = without_text_strokes(scan, &reading);
    let Reading { mut blocks, mut unread } = reading;
    let em = scene::usual_font_size(&blocks).unwrap_or(DEFAULT_EM);
    strays::remove(&mut blocks, &mut unread, em);
    let mut scene =
        Scene { pixels, segments, scan, bounds: Rect::of_size(pixels.dimensions()), em, regions: Vec::new() };
    blocks.par_iter_mut().for_each(|block| ink::measure_roughly(pixels, block));

    for found in charts::read(&scene, &blocks, scene.bounds) {
        claim(&mut blocks, &[found.said, found.ticks].concat(), Part::Chart);
        evidence.charts.push(found.chart);
    }
    let mut known: Vec<Rect> = evidence.charts.iter().map(|chart| chart.rect).collect();
    let has_arrows =
        |found: &diagrams::FoundDiagram| found.diagram.edges.iter().filter(|edge| edge.directed).count() >= 3;
    if let Some(found) =
        known.is_empty().then(|| diagrams::read(&scene, &blocks, scene.bounds)).flatten().filter(has_arrows)
    {
        claim(&mut blocks, &found.said, Part::Diagram);
        known.push(found.diagram.rect);
        evidence.diagrams.push(found.diagram);
    }
    evidence.barcodes = barcodes::read(&scene, scene.bounds);
    known.extend(evidence.barcodes.iter().map(|code| code.rect));
    evidence.annotations = annotations::find(&scene, &blocks, &known);
    annotations::erase(&evidence.annotations, &mut scene.scan);
    let bubbles = regions::bubbles::find(&scene, &blocks);
    known.extend(&bubbles);
    evidence.controls = controls::find(&scene, &mut blocks, &known);
    known.extend(evidence.controls.iter().map(|control| control.rect));
    let (pictures, gradient) = pictures::find(&scene, &blocks, &mut unread, &known);
    strays::remove_from_pictures(&mut blocks, &pictures);
    evidence.pictures = pictures;
    evidence.warnings.extend(gradient);

    scene.regions = regions::find(&scene, &mut blocks, &bubbles, evidence);
    evidence.code = code::find(pixels, &mut blocks, &scene.regions);
    evidence.tables = tables::find(&scene, &mut blocks);
    marks::add(&scene, &mut blocks, &evidence.code);

    let tables: Vec<Rect> = evidence.tables.iter().map(|table| table.rect).collect();
    let is_cell =
        |rect: Rect| tables.iter().any(|table| rect.share_inside(*table) > 0.5 && table.share_inside(rect) < 0.9);
    order::store(blocks, &scene.regions, |region| !is_cell(region.rect), evidence);
    leftovers::store(scene, unread, evidence);
}
