//! What no structure accounts for: lines, shapes, and all ink that was not read. Distances are in ems.

use super::{
    proposal::{Chosen, Thing},
    scene::Scene,
    text::Text,
};
use crate::{
    Evidence,
    evidence::{AnnotationKind, ControlKind, Rect, Shape, Unread, UnreadReason},
    geometry::Grid,
    screen::Trait,
    segment::{Blob, sample::contrast},
};

/// An image is blank when fewer of its pixels than this share are edges, and it has no text.
const BLANK: f32 = 0.0005;
/// Marks with less contrast, of 255, are noise or the bands of a shadow.
const FAINTEST_INK: u8 = 32;
const SHORTEST_LINE: f32 = 2.0;
const SMALLEST_SHAPE: f32 = 0.6;
/// The least width and height of a letter.
const SMALLEST_LETTER: (f32, f32) = (0.4, 0.65);
/// The widest gap between the letters of a word.
const LETTER_GAP: f32 = 0.6;
/// Boxes are taken to reach this many pixels past their ink.
const FRINGE: i32 = 3;
/// Ink is mentioned when this share of its box is covered.
const COVERED: f32 = 0.3;
/// A blob with edges on less than this share of its box is an outline.
const THIN: f32 = 0.17;
/// The least probability of text or an icon at which lower ink counts.
const POSSIBLE_SIGN: f32 = 0.4;
/// Ink this many times as wide as it is high is a line of text.
const LINE_SHAPE: f32 = 2.5;

fn padded(rects: impl IntoIterator<Item = Rect>) -> Grid {
    Grid::new(rects.into_iter().map(|rect| rect.grown(FRINGE, FRINGE)))
}

fn is_mentioned(rect: Rect, mentioned: &Grid) -> bool {
    mentioned.rects_touching(rect).map(|area| rect.share_inside(area)).sum::<f32>() >= COVERED
}

/// The boxes around those of `rects` that stand side by side.
fn words(scene: &Scene, rects: Vec<Rect>) -> impl Iterator<Item = Rect> + use<> {
    let sets = Grid::new(rects.iter().copied()).clusters(|rect| rect.grown(scene.ems(LETTER_GAP), 1));
    sets.gather(rects).into_iter().filter_map(Rect::around)
}

/// Text that the screen model sees and that nothing speaks of, as under a seal.
fn unmentioned_text(scene: &Scene, mentioned: &Grid) -> Vec<Rect> {
    let is_missed = |cell: &Rect| {
        mentioned.touching(*cell).next().is_none()
            && scene.segments.mask.count(*cell) > 0
            && contrast(scene.pixels, *cell) >= 2 * FAINTEST_INK
    };
    let cells = scene.sight.cells.likely_in(Trait::Text, scene.bounds).filter(is_missed).collect();
    words(scene, cells).filter(|rect| rect.width.min(rect.height) >= scene.ems(SMALLEST_LETTER.0)).collect()
}

/// Ink of a letter's size or more that nothing speaks of.
fn unmentioned_ink(scene: &Scene, mentioned: &Grid) -> Vec<Rect> {
    let is_missed = |blob: &&Blob| {
        let rect = blob.rect;
        let is_letter_sized =
            rect.height >= scene.ems(SMALLEST_LETTER.1) && blob.pixels as f32 > THIN * rect.area() as f32;
        // A tick or a dash is lower than a letter.
        let is_sign = || scene.chance(Trait::Text, rect) + scene.chance(Trait::Icon, rect) > POSSIBLE_SIGN;
        blob.contrast >= 2 * FAINTEST_INK
            && rect.width >= scene.ems(SMALLEST_LETTER.0)
            && !is_mentioned(rect, mentioned)
            && (is_letter_sized || is_sign())
    };
    words(scene, scene.segments.blobs.iter().filter(is_missed).map(|blob| blob.rect).collect()).collect()
}

fn shapes(scene: &Scene, text: &Text, explained: &Grid, unread: &[Unread], evidence: &Evidence) -> Vec<Shape> {
    let boxes = evidence.layout.regions.iter().map(|it| it.rect).chain(evidence.tables.iter().map(|it| it.rect));
    let boxes = Grid::new(boxes.chain(evidence.controls.iter().map(|it| it.rect)));
    let (unread, drawn) =
        (padded(unread.iter().map(|it| it.rect)), padded(evidence.annotations.iter().map(|it| it.rect)));
    let stands_alone = |shape: &&Shape| {
        let rect = shape.rect;
        let is_detail =
            unread.around(rect).any(|index| !rect.grown(2 * FRINGE, 2 * FRINGE).contains(unread.rect(index)));
        rect.width.min(rect.height) >= scene.ems(SMALLEST_SHAPE)
            && text.touching(rect).next().is_none()
            && !explained.holds(rect)
            && !is_detail
            && !boxes.rects_touching(rect).any(|other| other.iou(rect) > 0.5)
            && !drawn.holds(rect)
    };
    scene.scan.shapes.iter().filter(stands_alone).copied().collect()
}

/// Fills in the lines, the shapes and what is unread. `unread` is what OCR could not read.
pub(crate) fn store(scene: &Scene, text: &Text, chosen: &Chosen, mut unread: Vec<Unread>, evidence: &mut Evidence) {
    // A field is not explained by its box, since it may hold something that was not read.
    let is_whole = |thing: &Thing| match thing {
        Thing::Control(control) => control.kind.has_state() || control.kind == ControlKind::Slider,
        thing => thing.is_figure() || thing.is_icon(),
    };
    let arrows = evidence.annotations.iter().filter(|it| it.kind == AnnotationKind::Arrow).map(|it| it.rect);
    let explained = || chosen.rects(is_whole).chain(arrows.clone());
    let (pictures, whole) = (chosen.grid(|thing| matches!(thing, Thing::Picture(_))), padded(explained()));
    let fields = padded(evidence.controls.iter().map(|it| it.rect));
    let loops = Grid::new(evidence.annotations.iter().map(|it| it.rect));
    let inner = scene.bounds.grown(-FRINGE, -FRINGE);
    let is_corner = |rect: Rect| {
        inner.overlap_x(rect) < rect.width && inner.overlap_y(rect) < rect.height && rect.height < scene.ems(1.0)
    };
    // A border, a loop or a window's rounded corner is no ink of its own, nor is the arrow of a select.
    let is_outline = |rect: Rect| {
        text.rects_touching(rect).any(|block| block.share_inside(rect) > 0.5)
            || whole.rects_touching(rect).any(|other| other.share_inside(rect) > 0.5)
            || is_corner(rect)
            || loops.rects_touching(rect).any(|other| other.iou(rect) > 0.5)
            || fields.holds(rect) && !scene.sees(Trait::Text, rect)
    };

    let mut lines = scene.scan.lines.clone();
    lines
        .retain(|line| line.rect.width.max(line.rect.height) >= scene.ems(SHORTEST_LINE) && !pictures.holds(line.rect));
    unread.retain(|area| {
        let is_loop = loops.rects_touching(area.rect).any(|other| other.iou(area.rect) > 0.5);
        let is_text = area.reason == UnreadReason::UnknownScript
            || area.reason != UnreadReason::Icon && scene.sees(Trait::Text, area.rect) && !pictures.holds(area.rect);
        let is_clear = contrast(scene.pixels, area.rect.grown(1, 1)) >= FAINTEST_INK;
        is_clear && !is_loop && (is_text || !whole.holds(area.rect) && !is_outline(area.rect))
    });
    let shapes = shapes(scene, text, &whole, &unread, evidence);
    // A shape with something on it, such as a badge, is more than its outline.
    let plain = shapes.iter().map(|shape| shape.rect).filter(|&rect| !scene.sees(Trait::Text, rect));
    let plain = padded(plain);
    unread.retain(|area| !plain.holds(area.rect));
    let mentioned = |unread: &[Unread]| {
        let boxes = text.iter().map(|block| block.rect).chain(unread.iter().map(|it| it.rect));
        padded(boxes.chain(explained()).chain(lines.iter().map(|line| line.rect)))
    };
    let tags = padded(scene.tags());
    let reason = |rect: Rect| {
        let (as_text, as_icon) = (scene.chance(Trait::Text, rect), scene.chance(Trait::Icon, rect));
        let is_wordlike = rect.width as f32 >= LINE_SHAPE * rect.height as f32 || tags.holds(rect);
        let is_among_text = text.touching(rect.grown(scene.ems(SMALLEST_LETTER.0), 0)).next().is_some()
            || scene.sees(Trait::Table, rect);
        let is_text = if is_wordlike { as_text > as_icon } else { is_among_text && as_text - as_icon > 0.5 };
        if is_text { UnreadReason::Illegible } else { UnreadReason::Icon }
    };
    for area in unread.iter_mut().filter(|area| matches!(area.reason, UnreadReason::Icon | UnreadReason::Illegible)) {
        area.reason = reason(area.rect);
    }
    let missed = unmentioned_ink(scene, &mentioned(&unread)).into_iter();
    let missed = missed.filter(|&rect| !is_outline(rect) && !plain.holds(rect));
    unread.extend(missed.map(|rect| Unread { rect, reason: reason(rect) }));
    let missed = unmentioned_text(scene, &mentioned(&unread));
    unread.extend(missed.into_iter().map(|rect| Unread { rect, reason: UnreadReason::Illegible }));

    // The details of a drawing are parts of it.
    let areas = Grid::new(unread.iter().map(|area| area.rect));
    let is_drawing = |index: usize| areas.rect(index).width < LINE_SHAPE as i32 * areas.rect(index).height;
    unread.retain(|area| {
        let is_word = area.rect.width as f32 >= LINE_SHAPE * area.rect.height as f32;
        is_word
            || !areas.around(area.rect).any(|index| is_drawing(index) && areas.rect(index).area() > area.rect.area())
    });

    let listed = |reason: UnreadReason| move |rect: Rect| Unread { rect, reason };
    unread.extend(chosen.rects(|thing| matches!(thing, Thing::UnnamedIcon)).map(listed(UnreadReason::Icon)));
    unread.extend(evidence.pictures.iter().map(|picture| picture.rect).map(listed(UnreadReason::Picture)));
    let doubted = evidence.ocr.blocks.iter().filter(|block| block.has_span(crate::evidence::Mark::Doubtful));
    unread.extend(doubted.map(|block| block.rect).map(listed(UnreadReason::Doubtful)));
    let edges = scene.segments.faint.count(scene.bounds) as f32;
    if text.is_empty() && evidence.pictures.is_empty() && edges < BLANK * scene.bounds.area() as f32 {
        unread.push(listed(UnreadReason::Blank)(scene.bounds));
    }

    evidence.layout.set_lines(lines);
    (evidence.layout.shapes, evidence.unread) = (shapes, unread);
}
