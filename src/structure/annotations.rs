//! Boxes and arrows that a person drew over a screenshot, in a pen's vivid colour.

use super::scene::{Scene, text_of};
use crate::{
    evidence::{Annotation, AnnotationKind, Block, Color, Rect},
    geometry::{Grid, median},
    scan::Scan,
    segment::{
        Bitmap, Components,
        sample::{color_at, median_color, rows},
    },
};

/// The least spread of channels in a pen's colour.
const VIVID: u8 = 140;

/// Red, orange and magenta are pens' colours. Blue and green boxes are mostly the interface's own.
fn is_pen([r, g, b]: [u8; 3]) -> bool {
    r >= 190 && r.saturating_sub(g.min(b)) >= VIVID && r.saturating_sub(g) >= 70
}

/// The pen's pixels. Only tiles with an edge are looked at, which leaves out the inside of fills.
fn pen_mask(scene: &Scene) -> Bitmap {
    let mut mask = Bitmap::new(scene.bounds);
    for (y, row) in rows(scene.pixels, scene.bounds).enumerate() {
        for (index, cell) in row.chunks(64).enumerate() {
            let at = y * mask.stride + index;
            let follows = y > 0 && mask.words[at - mask.stride] != 0;
            if follows || scene.segments.faint.words[at] != 0 {
                mask.words[at] = cell.iter().rfold(0, |bits, &pixel| bits << 1 | u64::from(is_pen(pixel)));
            }
        }
    }
    mask
}

/// Whether the points form a closed loop along their box, with a stroke of at least two pixels.
fn is_loop(scene: &Scene, rect: Rect, points: &[(i32, i32)]) -> bool {
    let thickness = points.len() as f32 / (2 * (rect.width + rect.height)) as f32;
    let mut sectors = [false; 16];
    let mut inner = 0;
    for &(x, y) in points {
        let offset = |at: i32, start: i32, length: i32| 2.0 * (at - start) as f32 / length as f32 - 1.0;
        let (u, v) = (offset(x, rect.x, rect.width), offset(y, rect.y, rect.height));
        inner += usize::from(u.abs().max(v.abs()) < 0.55);
        sectors[((v.atan2(u) / std::f32::consts::TAU + 0.5) * 16.0) as usize % 16] = true;
    }
    let pen_wide = (1.45..(0.6 * scene.em).max(8.0)).contains(&thickness) && 4.0 * thickness < rect.height as f32;
    rect.height >= scene.ems(1.1) && pen_wide && 12 * inner < points.len() && sectors.iter().all(|&filled| filled)
}

/// The tip of an arrow and the direction in which it points, if the points form one.
fn arrow_tip(scene: &Scene, points: &[(i32, i32)]) -> Option<((f32, f32), (f32, f32))> {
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
    let (head, tip) = (widths[widest], widths[if forward { SLICES - 1 } else { 0 }]);
    let balanced = (sides[widest].0 + sides[widest].1).abs() < 0.35 * head;
    let shaped = end - start > (2.5 * scene.em).max(2.0 * head)
        && head > 2.0 * shaft.max(3.0)
        && (tip < 0.8 * head || end - start > 12.0 * head);
    let (reach, sign) = if forward { (end, 1.0) } else { (start, -1.0) };
    (shaped && balanced && widest.abs_diff(SLICES / 2) > 1)
        .then_some(((center.0 + reach * cos, center.1 + reach * sin), (sign * cos, sign * sin)))
}

/// The words of `blocks` whose characters lie in `rect`.
fn enclosed(blocks: &[Block], text: &Grid, rect: Rect) -> String {
    let cut = |block: &Block| {
        let inside = |at: &usize| rect.contains_point(block.glyphs[*at].rect.center());
        super::scene::part(block, (0..block.glyphs.len()).find(inside)?..(0..block.glyphs.len()).rfind(inside)? + 1)
    };
    let parts: Vec<Block> = text.touching(rect).filter_map(|index| cut(&blocks[index])).collect();
    text_of(&parts, 0..parts.len())
}

/// `charts` are left alone: their red bars and lines are data.
pub(super) fn find(scene: &Scene, blocks: &[Block], charts: &[Rect]) -> Vec<Annotation> {
    let (mask, text) = (pen_mask(scene), Grid::new(blocks.iter().map(|block| block.rect)));
    let components = Components::of(&mask);
    let is_large = |rect: Rect| {
        rect.width.max(rect.height) >= scene.ems(2.2) && !charts.iter().any(|chart| chart.intersects(rect))
    };
    let mut found = Vec::new();
    for (stroke, points) in components
        .points_of(|stroke| is_large(stroke.rect) && stroke.pixels < 40 * (stroke.rect.width + stroke.rect.height))
    {
        let rect = stroke.rect;
        if text.rects_touching(rect).any(|block| rect.share_inside(block.grown(2, 2)) > 0.8) {
            continue;
        }
        let color: Color =
            median_color(points.iter().step_by(points.len() / 50 + 1).map(|&(x, y)| color_at(scene.pixels, x, y)));
        // An outlined button has its label in the same colour.
        let is_button = rect.height < scene.ems(4.0)
            && text
                .touching(rect)
                .any(|index| rect.contains(blocks[index].rect) && blocks[index].color.difference(color) < 50);
        // A ring in a logo or a picture is no annotation.
        let holds_text =
            || text.touching(rect).any(|index| blocks[index].confidence > 0.8 || rect.width > 2 * rect.height);
        let is_boxy = || {
            2 * points.iter().filter(|&&(_, y)| y <= rect.y + 1).count() > rect.width as usize
                && 10 * i64::from(stroke.pixels) < 3 * rect.area()
        };
        if is_loop(scene, rect, &points) && !is_button && (holds_text() || is_boxy()) {
            found.push(Annotation { rect, kind: AnnotationKind::Box, color, text: enclosed(blocks, &text, rect) });
        } else if let Some((tip, heading)) = arrow_tip(scene, &points) {
            let ahead = |ems: f32| {
                Rect::new(
                    (tip.0 + heading.0 * ems * scene.em) as i32,
                    (tip.1 + heading.1 * ems * scene.em) as i32,
                    1,
                    1,
                )
            };
            let hit = |step: i32| text.touching(ahead(step as f32 / 2.0).grown(scene.ems(0.5), scene.ems(0.3))).min();
            let target = (0..10).find_map(hit).map(|index| blocks[index].text.clone());
            found.push(Annotation { rect, kind: AnnotationKind::Arrow, color, text: target.unwrap_or_default() });
        }
    }
    found
}

/// Takes the pen's strokes out of the scan, where they would pass for the interface's own lines and boxes.
pub(super) fn erase(annotations: &[Annotation], scan: &mut Scan) {
    let drawn = Grid::new(annotations.iter().map(|annotation| annotation.rect));
    scan.panels.retain(|panel| {
        !drawn.rects_touching(panel.rect).any(|rect| rect.contains(panel.rect) && rect.iou(panel.rect) > 0.55)
    });
    scan.lines.retain(|line| {
        !(is_pen(line.color.0) && drawn.rects_touching(line.rect).any(|rect| rect.grown(2, 2).contains(line.rect)))
    });
}
