//! What no structure accounts for: lines, shapes, and everything that was not read.

use super::scene::Scene;
use crate::{
    Evidence,
    evidence::{AnnotationKind, Mark, Orientation, Rect, Unread, UnreadReason},
    geometry::Grid,
    segment::{Blob, sample::contrast},
};

/// An image is blank when fewer of its pixels than this share are edges, and it has no text.
const BLANK: f32 = 0.0005;

/// Marks with less contrast, of 255, are noise or the bands of a shadow.
const FAINTEST_INK: u8 = 32;

fn is_within(rect: Rect, areas: &Grid) -> bool {
    areas.rects_touching(rect).any(|area| rect.share_inside(area.grown(3, 3)) > 0.7)
}

/// Ink of a letter's size or more that nothing speaks of, as when a word was lost inside something larger.
fn unmentioned<'a>(scene: &'a Scene, mentioned: &Grid, text: &'a Grid) -> impl Iterator<Item = Unread> + 'a {
    let is_missed = |blob: &&Blob| {
        let rect = blob.rect;
        let covered: f32 = mentioned.rects_touching(rect).map(|area| rect.share_inside(area.grown(3, 3))).sum();
        let is_full = 6 * i64::from(blob.pixels) > rect.area() || rect.height > 3 * rect.width;
        blob.contrast >= 2 * FAINTEST_INK
            && rect.height >= scene.ems(0.65)
            && rect.width >= scene.ems(0.4)
            && is_full
            && covered < 0.3
    };
    let missed: Vec<Rect> = scene.segments.blobs.iter().filter(is_missed).map(|blob| blob.rect).collect();
    let runs = Grid::new(missed.iter().copied()).clusters(|rect| rect.grown(scene.ems(0.6), 0)).gather(missed);
    let areas = runs.into_iter().filter_map(Rect::around);
    areas.filter(|&rect| !text.rects_touching(rect).any(|block| block.share_inside(rect) > 0.5)).map(|rect| Unread {
        rect,
        reason: if 2 * rect.width > 5 * rect.height { UnreadReason::Illegible } else { UnreadReason::Icon },
    })
}

pub(super) fn store(scene: Scene, mut unread: Vec<Unread>, evidence: &mut Evidence) {
    let pictures = || evidence.pictures.iter().map(|picture| picture.rect);
    let figures =
        || evidence.charts.iter().map(|chart| chart.rect).chain(evidence.controls.iter().map(|control| control.rect));
    let arrows =
        evidence.annotations.iter().filter(|drawn| drawn.kind == AnnotationKind::Arrow).map(|arrow| arrow.rect);
    let (in_pictures, explained) = (Grid::new(pictures()), Grid::new(pictures().chain(figures()).chain(arrows)));
    let is_blank = evidence.ocr.blocks.is_empty()
        && (scene.segments.faint.count(scene.bounds) as f32) < BLANK * scene.bounds.area() as f32;

    let (mut lines, mut shapes) = (scene.scan.lines.clone(), scene.scan.shapes.clone());
    let text = Grid::new(evidence.ocr.blocks.iter().map(|block| block.rect));
    let icons = Grid::new(unread.iter().filter(|unread| unread.reason == UnreadReason::Icon).map(|unread| unread.rect));
    let regions = Grid::new(
        evidence.layout.regions.iter().map(|region| region.rect).chain(evidence.tables.iter().map(|table| table.rect)),
    );
    lines.retain(|line| line.rect.width.max(line.rect.height) >= scene.ems(2.0) && !is_within(line.rect, &in_pictures));
    shapes.retain(|shape| {
        let rect = shape.rect;
        let is_detail = icons.rects_touching(rect).any(|icon| icon.grown(1, 1).contains(rect) && icon.iou(rect) < 0.6);
        let is_region = regions.rects_touching(rect).any(|region| region.iou(rect) > 0.8);
        let is_drawn = evidence.annotations.iter().any(|annotation| annotation.rect.contains(rect));
        rect.width.min(rect.height) >= scene.ems(0.6)
            && text.touching(rect).next().is_none()
            && !is_within(rect, &explained)
            && !is_detail
            && !is_region
            && !is_drawn
    });

    let solid = Grid::new(
        shapes.iter().map(|shape| shape.rect).chain(evidence.annotations.iter().map(|annotation| annotation.rect)),
    );
    unread.retain(|unread| {
        let rect = unread.rect;
        // A frame round text that was read is no icon.
        let frames_text = text.rects_touching(rect).any(|block| block.share_inside(rect) > 0.8);
        let is_text = unread.reason == UnreadReason::UnknownScript
            || unread.reason != UnreadReason::Icon && rect.height < scene.ems(2.0) && !is_within(rect, &in_pictures);
        is_text && rect.width > 3 * rect.height
            || !frames_text
                && !is_within(rect, &explained)
                && !solid.rects_touching(rect).any(|shape| shape.iou(rect) > 0.6)
    });
    unread.retain(|unread| contrast(scene.pixels, unread.rect.grown(1, 1)) >= FAINTEST_INK);
    let listed = unread
        .iter()
        .map(|unread| unread.rect)
        .chain(shapes.iter().map(|shape| shape.rect))
        .chain(lines.iter().map(|line| line.rect));
    let mentioned =
        Grid::new(listed.chain(pictures()).chain(figures()).chain(evidence.ocr.blocks.iter().map(|block| block.rect)));
    unread.extend(unmentioned(&scene, &mentioned, &text).filter(|area| {
        !evidence.annotations.iter().any(|drawn| {
            drawn.rect.grown(2, 2).share_inside(area.rect) > 0.5
                || drawn.kind == AnnotationKind::Arrow && drawn.rect.intersects(area.rect)
        })
    }));
    unread.extend(pictures().map(|rect| Unread { rect, reason: UnreadReason::Picture }));
    let is_doubted = |block: &&crate::evidence::Block| block.spans.iter().any(|span| span.mark == Some(Mark::Doubtful));
    unread.extend(
        evidence
            .ocr
            .blocks
            .iter()
            .filter(is_doubted)
            .map(|block| Unread { rect: block.rect, reason: UnreadReason::Doubtful }),
    );
    if is_blank && evidence.pictures.is_empty() {
        unread.push(Unread { rect: scene.bounds, reason: UnreadReason::Blank });
    }
    unread.sort_by_key(|unread| (unread.rect.y, unread.rect.x, unread.reason));

    let layout = &mut evidence.layout;
    layout.horizontal_lines = lines.iter().filter(|line| line.orientation == Orientation::Horizontal).count();
    layout.vertical_lines = lines.len() - layout.horizontal_lines;
    (layout.lines, layout.shapes, evidence.unread) = (lines, shapes, unread);
}
