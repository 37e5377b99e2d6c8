//! Proposes QR codes, and has charts and diagrams read where the screen model sees them.

use super::{
    barcodes, charts, diagrams,
    proposal::{Proposal, Slot, Thing},
    run::Run,
    scene::Scene,
    text::Text,
};
use crate::{
    evidence::{Chart, ChartKind, Rect},
    screen::{Sight, Trait},
};

/// A figure is at least this many ems each way.
const SMALLEST: f32 = 5.0;
/// The model may lose a chart across this many ems of empty space, and a diagram, which is mostly that, across more.
const CHART_BREAK: f32 = 1.0;
const DIAGRAM_BREAK: f32 = 6.0;
/// A diagram's outermost nodes may lie this many ems past where the model is sure of it.
const DIAGRAM_MARGIN: f32 = 4.0;

/// The least probability of a chart whose values could be read, which is evidence in itself, and of any other.
const POSSIBLE_CHART: f32 = 0.15;
const SURE_CHART: f32 = 0.6;
/// The same for a chart of which nothing could be read.
const CERTAIN_CHART: f32 = 0.9;
/// The least probability of a diagram: where one is looked for, and as a mean over one that was read.
const LIKELY_DIAGRAM: f32 = 0.3;
const SURE_DIAGRAM: f32 = 0.4;

/// Where the screen model sees diagrams, in an image with these `bounds` and body text of `em` pixels.
pub(crate) fn diagram_areas(sight: &Sight, em: f32, bounds: Rect) -> Vec<Rect> {
    let [least, reach, margin] = [SMALLEST, DIAGRAM_BREAK, DIAGRAM_MARGIN].map(|ems| (ems * em) as i32);
    let areas = sight.cells.areas(Trait::Diagram, LIKELY_DIAGRAM, least, reach).into_iter();
    areas.map(|area| area.grown(margin, margin).intersection(bounds)).collect()
}

fn figure(rect: Rect, score: f32, thing: Thing, text: Vec<Run>) -> Proposal {
    Proposal { rect, score, thing, claims: text.into_iter().map(|run| (run, Slot::Label)).collect() }
}

pub(crate) fn find(scene: &Scene, text: &Text) -> Vec<Proposal> {
    let codes = barcodes::read(scene, scene.bounds).into_iter();
    let mut found: Vec<Proposal> = codes.map(|code| figure(code.rect, 1.0, Thing::Barcode(code), Vec::new())).collect();
    for area in scene.sight.cells.areas(Trait::Chart, POSSIBLE_CHART, scene.ems(SMALLEST), scene.ems(CHART_BREAK)) {
        for read in charts::read(scene, text, area.intersection(scene.bounds)) {
            let score = scene.chance(Trait::Chart, read.chart.rect);
            let has_values =
                read.chart.series.iter().flat_map(|series| &series.points).any(|point| point.value.is_some());
            if score
                > scene.chance(Trait::Table, read.chart.rect).max(if has_values { POSSIBLE_CHART } else { SURE_CHART })
            {
                found.push(figure(read.chart.rect, score, Thing::Chart(read.chart), [read.said, read.ticks].concat()));
            }
        }
    }
    for area in scene.areas(Trait::Chart, 2.0 * SMALLEST, 0.0) {
        let score = scene.chance(Trait::Chart, area);
        if score > CERTAIN_CHART && !found.iter().any(|other| other.rect.intersects(area)) {
            found.push(figure(
                area,
                score,
                Thing::Chart(Chart::new(area, ChartKind::Unknown, None, Vec::new())),
                Vec::new(),
            ));
        }
    }
    for read in diagram_areas(&scene.sight, scene.em, scene.bounds)
        .into_iter()
        .filter_map(|area| diagrams::read(scene, text, area))
    {
        let (rect, score) = (read.diagram.rect, scene.chance(Trait::Diagram, read.diagram.rect));
        found.extend(
            (score > SURE_DIAGRAM.max(scene.chance(Trait::Code, rect)))
                .then(|| figure(rect, score, Thing::Diagram(read.diagram), read.said)),
        );
    }
    found
}
