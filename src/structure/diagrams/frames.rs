//! The boxes that enclose groups. Connectors cut their faces up, so they are found from their sides.

use super::{ink::Drawing, shapes::Shape};
use crate::{
    evidence::{NodeShape, Rect},
    structure::scene::Scene,
};

/// In ems.
const SHORTEST_SIDE: f32 = 2.5;
/// The gaps of a dashed side are no longer, in ems.
const LONGEST_GAP: f32 = 0.6;
/// The radius of a corner is no greater, in ems.
const ROUNDEST_CORNER: f32 = 1.2;
/// A dashed line covers at least this share of its length.
pub(super) const DASHED_COVERAGE: f32 = 0.4;
/// Bounds the work on a page of upright rules.
const MOST_SIDES: usize = 400;

/// The long upright strokes, solid or dashed, from the left.
pub(super) fn upright_strokes(drawing: &Drawing) -> Vec<Rect> {
    let mut runs = Vec::new();
    let Rect { x: left, y: top, .. } = drawing.area;
    drawing.marks().bitmap().for_each_column_run(|run| runs.push(Rect { x: run.x + left, y: run.y + top, ..run }));
    runs.sort_unstable_by_key(|run| (run.x, run.y));
    let lines = runs.chunk_by(|a, b| a.x == b.x && b.y - a.bottom() <= drawing.ems(LONGEST_GAP));
    let lines = lines.map(|runs| runs[0].union(runs[runs.len() - 1]));
    let mut strokes: Vec<Rect> = Vec::new();
    for line in lines.filter(|line| line.height >= drawing.ems(SHORTEST_SIDE)) {
        let is_beside = |stroke: &&mut Rect| {
            stroke.right() == line.x && 5 * stroke.overlap_y(line) > 4 * stroke.height.max(line.height)
        };
        match strokes.iter_mut().rev().take(MOST_SIDES).find(is_beside) {
            Some(stroke) => *stroke = stroke.union(line),
            None => strokes.push(line),
        }
    }
    strokes.retain(|stroke| stroke.width <= drawing.ems(0.5) && drawing.coverage(*stroke) >= DASHED_COVERAGE);
    strokes.truncate(MOST_SIDES);
    strokes
}

/// The box of which these are the left and the right side.
fn closed(drawing: &Drawing, left: Rect, right: Rect) -> Option<Rect> {
    let (sides, corner) = (left.union(right), drawing.ems(ROUNDEST_CORNER));
    let slack = drawing.ems(LONGEST_GAP);
    if sides.height - left.overlap_y(right) > 2 * slack || sides.width < drawing.ems(SHORTEST_SIDE) {
        return None;
    }
    // A title may break one stretch of a side.
    let is_side = |y: &i32| {
        let stretches = (sides.x + corner..sides.right() - corner).step_by(corner as usize);
        let drawn = stretches.clone().filter(|&x| drawing.coverage(Rect::new(x, *y, corner, 1)) >= DASHED_COVERAGE);
        drawn.count() + usize::from(stretches.clone().count() > 4) >= stretches.count().max(1)
    };
    let top = (sides.y - corner..sides.y + slack).find(is_side)?;
    let bottom = (sides.bottom() - slack..sides.bottom() + corner).rfind(is_side)?;
    Some(Rect::from_edges(sides.x, top, sides.right(), bottom + 1))
}

/// Boxes that hold one of `shapes` and cut none. `strokes` are the upright ones.
///
/// A face bulges into the gaps of a dashed outline, so a shape that is such a box is given its exact sides.
pub(super) fn find(scene: &Scene, drawing: &Drawing, strokes: &[Rect], shapes: &mut [Shape]) -> Vec<Shape> {
    let nearest =
        |(at, &left): (usize, &Rect)| strokes[at + 1..].iter().find_map(|&right| closed(drawing, left, right));
    let outlined: Vec<Rect> = strokes.iter().enumerate().filter_map(nearest).collect();
    for shape in shapes.iter_mut().filter(|shape| shape.dividers.is_empty() && shape.kind != NodeShape::Icon) {
        let is_dashed = |rect: Rect| drawing.coverage(Rect { height: 2, ..rect.grown(-rect.width / 4, 0) }) < 0.9;
        let same = outlined.iter().find(|&&rect| rect.iou(shape.rect()) > 0.85 && is_dashed(rect));
        if let Some(exact) = same.and_then(|&rect| Shape::bare(rect, NodeShape::Box, shape.fill)) {
            *shape = exact;
        }
    }
    let shapes = &*shapes;
    let filled = scene.scan.panels.iter().map(|panel| panel.rect).filter(|&rect| drawing.area.contains(rect));
    let mut frames: Vec<Shape> = Vec::new();
    for frame in outlined.into_iter().chain(filled).filter_map(|rect| Shape::bare(rect, NodeShape::Box, None)) {
        let rect = frame.rect();
        let is_cut = |shape: &Shape| {
            let (inside, around) = (shape.rect().share_inside(rect), rect.share_inside(shape.rect()));
            inside > 0.1 && inside < 0.9 && around < 0.9
        };
        let is_member = |shape: &Shape| rect.grown(-3, -3).contains(shape.rect()) && frame.encloses(shape.rect());
        let is_known = |other: &Shape| other.rect().iou(rect) > 0.85;
        let is_new = !frames.iter().chain(shapes).any(is_known) && frames.len() < super::MOST_NODES;
        if is_new && shapes.iter().any(is_member) && !shapes.iter().chain(&frames).any(is_cut) {
            frames.push(frame);
        }
    }
    frames
}
