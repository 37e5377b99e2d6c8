//! Boxes, circles and arrows that a person drew. The screen model says where a pen went; its strokes give the shape.

use std::collections::BTreeMap;

use super::{
    scene::Scene,
    text::{Text, part},
};
use crate::{
    evidence::{Annotation, AnnotationKind, Color, Glyph, Rect},
    geometry::{Grid, median},
    scan::Scan,
    screen::Trait,
    segment::{
        Bitmap, Components,
        sample::{colors_in, median_color},
    },
};

/// The least spread of channels in a pen's colour.
const VIVID: u8 = 100;
/// A pixel is the pen's when it differs from the pen's colour by no more than this, in any channel.
const SAME_PEN: u8 = 70;
/// A mark is at least this many ems long.
const SHORTEST: f32 = 1.8;
/// The model may lose a stroke for this many ems, and a mark may reach this far past where it is seen.
const WIDEST_BREAK: f32 = 2.0;
/// The least mean probability, along a stroke, that it was drawn.
const SURE: f32 = 0.5;
/// A loop's middle, which holds next to none of it, is this share of its box each way.
const HOLLOW: f32 = 0.55;
/// A circle stays out of the corners of its box, which start at this share of the way from the middle, both ways.
const CORNER: f32 = 0.88;
/// An arrow's head is this many times as wide as its shaft, and lopsided by less than this share of its width.
const HEAD_TO_SHAFT: f32 = 2.0;
const LOPSIDED: f32 = 0.35;
/// An arrow points at what lies within this many ems of its tip.
const ARROW_REACH: f32 = 5.0;
/// A number or note lies within this many ems of its mark.
const LABEL_REACH: f32 = 1.5;

/// The commonest vivid colour where the model sees a pen in `area`.
fn pen_color(scene: &Scene, area: Rect) -> Option<Color> {
    let mut by_hue = BTreeMap::<[u8; 3], Vec<Color>>::new();
    let colors = scene.sight.cells.likely_in(Trait::Drawn, area).flat_map(|cell| colors_in(scene.pixels, cell));
    for color in colors.filter(|color| color.chroma() >= VIVID) {
        by_hue.entry(color.0.map(|channel| channel / 86)).or_default().push(color);
    }
    by_hue.into_values().max_by_key(Vec::len).map(median_color)
}

/// The kind of closed loop that the points form along their box, if they do.
fn loop_kind(rect: Rect, points: &[(i32, i32)]) -> Option<AnnotationKind> {
    const SECTORS: usize = 16;
    let (mut sectors, mut inner, mut corners) = ([false; SECTORS], 0, [false; 4]);
    for &(x, y) in points {
        let offset = |at: i32, start: i32, length: i32| (2 * (at - start) + 1) as f32 / length as f32 - 1.0;
        let (u, v) = (offset(x, rect.x, rect.width), offset(y, rect.y, rect.height));
        inner += usize::from(u.abs().max(v.abs()) < HOLLOW);
        corners[usize::from(u > 0.0) + 2 * usize::from(v > 0.0)] |= u.abs().min(v.abs()) > CORNER;
        sectors[((v.atan2(u) / std::f32::consts::TAU + 0.5) * SECTORS as f32) as usize % SECTORS] = true;
    }
    let is_loop = SECTORS * inner < points.len() && sectors.iter().filter(|&&filled| !filled).count() <= 1;
    is_loop.then_some(if corners.contains(&true) { AnnotationKind::Box } else { AnnotationKind::Circle })
}

/// The tip of an arrow, and the direction in which it points.
type Arrow = ((f32, f32), (f32, f32));

/// The arrow that the points form, if they do.
fn arrow_tip(points: &[(i32, i32)]) -> Option<Arrow> {
    const SLICES: usize = 20;
    let count = points.len() as f32;
    let center = points.iter().fold((0.0, 0.0), |sum, &(x, y)| (sum.0 + x as f32 / count, sum.1 + y as f32 / count));
    let offsets = || points.iter().map(|&(x, y)| (x as f32 - center.0, y as f32 - center.1));
    let (stretch, skew) = offsets().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x * x - y * y, sum.1 + 2.0 * x * y));
    let (sin, cos) = (f32::atan2(skew, stretch) / 2.0).sin_cos();
    let turned = || offsets().map(|(x, y)| (x * cos + y * sin, y * cos - x * sin));
    let (start, end) = turned().fold((0.0f32, 0.0f32), |ends, (along, _)| (ends.0.min(along), ends.1.max(along)));
    let mut sides = [(0.0f32, 0.0f32); SLICES];
    for (along, across) in turned() {
        let side = &mut sides[(((along - start) / (end - start + 0.01)) * SLICES as f32) as usize % SLICES];
        *side = (side.0.min(across), side.1.max(across));
    }
    let widths = sides.map(|(low, high)| high - low + 1.0);
    let widest = (0..SLICES).max_by(|&a, &b| widths[a].total_cmp(&widths[b]))?;
    let forward = widest >= SLICES / 2;
    let shaft = median(if forward { &widths[..widest] } else { &widths[widest + 1..] }.iter().copied())?;
    let head = widths[widest];
    let balanced = (sides[widest].0 + sides[widest].1).abs() < LOPSIDED * head;
    let shaped = end - start > head && head > HEAD_TO_SHAFT * shaft;
    let (reach, sign) = if forward { (end, 1.0) } else { (start, -1.0) };
    (shaped && balanced && widest.abs_diff(SLICES / 2) > 1)
        .then_some(((center.0 + reach * cos, center.1 + reach * sin), (sign * cos, sign * sin)))
}

/// The words whose characters lie in `rect`.
fn enclosed(text: &Text, rect: Rect) -> String {
    let cut = |id: usize| {
        let (block, inside) = (&text[id], |glyph: &Glyph| rect.contains_point(glyph.rect.center()));
        part(block, block.glyphs.iter().position(inside)?..block.glyphs.iter().rposition(inside)? + 1)
    };
    let parts = Text::new(text.touching(rect).filter_map(cut).collect());
    parts.words(0..parts.len()).unwrap_or_default()
}

/// A mark that a pen made, before it is given its words.
pub(crate) struct Stroke {
    rect: Rect,
    color: Color,
    kind: AnnotationKind,
    arrow: Option<Arrow>,
}

pub(crate) fn with_words(scene: &Scene, text: &Text, stroke: Stroke) -> Annotation {
    let Stroke { rect, color, kind, arrow } = stroke;
    let is_penned = |id: &usize| text[*id].color.difference(color) <= SAME_PEN;
    let label_near = |area: Rect| {
        let reach = scene.ems(LABEL_REACH);
        text.touching(area.grown(reach, reach)).find(is_penned).map(|id| text[id].text.clone())
    };
    let Some((tip, heading)) = arrow else {
        let words = enclosed(text, rect);
        let label = label_near(rect).filter(|label| !words.contains(label));
        return Annotation { rect, kind, color, text: words, label, tip: None };
    };
    let ahead = |pixels: f32| Rect::new((tip.0 + heading.0 * pixels) as i32, (tip.1 + heading.1 * pixels) as i32, 1, 1);
    let half = scene.ems(0.5).max(1);
    let hit = |step: i32| text.touching(ahead(step as f32).grown(half, half)).filter(|id| !is_penned(id)).min();
    let target = (0..scene.ems(ARROW_REACH)).step_by(half as usize).find_map(hit).map(|id| text[id].text.clone());
    let label = label_near(ahead(-(rect.width as f32).hypot(rect.height as f32)));
    Annotation { rect, kind, color, text: target.unwrap_or_default(), label, tip: Some((tip.0 as i32, tip.1 as i32)) }
}

pub(crate) fn strokes(scene: &Scene, text: &Text) -> Vec<Stroke> {
    let mut found: Vec<Stroke> = Vec::new();
    for seen in scene.areas(Trait::Drawn, 0.0, WIDEST_BREAK) {
        let area = seen.grown(scene.ems(WIDEST_BREAK), scene.ems(WIDEST_BREAK)).intersection(scene.bounds);
        let Some(color) = pen_color(scene, seen).filter(|_| !scene.sees(Trait::Picture, area)) else { continue };
        // The bitmap's origin is the area's top left.
        let mut pen = Bitmap::new(Rect::new(0, 0, area.width, area.height));
        for (at, _) in (0..).zip(colors_in(scene.pixels, area)).filter(|(_, it)| it.difference(color) <= SAME_PEN) {
            pen.fill(Rect::new(at % area.width, at / area.width, 1, 1), true);
        }
        let strokes = Components::of(&pen).points_of(|it| it.rect.width.max(it.rect.height) >= scene.ems(SHORTEST));
        for (stroke, points) in strokes {
            let rect = Rect { x: stroke.rect.x + area.x, y: stroke.rect.y + area.y, ..stroke.rect };
            let points: Vec<_> = points.iter().map(|(x, y)| (x + area.x, y + area.y)).collect();
            if text.rects_touching(rect).any(|written| written.grown(2, 2).contains(rect)) {
                continue;
            }
            let chances = points.iter().map(|&(x, y)| scene.chance(Trait::Drawn, Rect::new(x, y, 1, 1)));
            if chances.sum::<f32>() >= SURE * points.len() as f32 && !found.iter().any(|it| it.rect == rect) {
                let closed = loop_kind(rect, &points).map(|kind| (kind, None));
                let shape = closed.or_else(|| Some((AnnotationKind::Arrow, Some(arrow_tip(&points)?))));
                found.extend(shape.map(|(kind, arrow)| Stroke { rect, color, kind, arrow }));
            }
        }
    }
    found
}

/// Takes the pen's strokes out of the scan, where they would pass for the interface's own lines and boxes.
pub(crate) fn erase(annotations: &[Stroke], scan: &mut Scan) {
    let drawn = Grid::new(annotations.iter().map(|annotation| annotation.rect.grown(2, 2)));
    let around = |rect: Rect| {
        drawn.touching(rect).map(|index| &annotations[index]).filter(move |it| rect.share_inside(it.rect) > 0.5)
    };
    scan.panels.retain(|panel| !around(panel.rect).any(|it| it.rect.iou(panel.rect) > 0.5));
    scan.lines.retain(|line| !around(line.rect).any(|it| it.color.difference(line.color) <= SAME_PEN));
}
