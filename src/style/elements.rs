//! Lists all that takes up room on the page, before it is nested.

use rayon::prelude::*;

use super::{
    Canvas,
    frame::Frame,
    lettering::{self, Lettering},
};
use crate::{
    Evidence,
    evidence::{Block, Color, ControlKind, Element, Font, Paint, Rect, RegionKind, UnreadReason},
    geometry::Grid,
    render::spelled,
};

/// Boxes whose sides are all within this many pixels of each other are one.
const SAME_BOX: i32 = 2;
/// CSS's `line-height: normal`, in ems, which a line that stands alone is taken to have.
pub(super) const NORMAL_LINE: f32 = 1.2;
/// The baselines of a paragraph are this many ems apart.
const LINE_PITCH: std::ops::RangeInclusive<f32> = 0.95..=2.05;
/// The lines of a paragraph differ in size by at most this share, in colour by this many levels, and start or centre
/// within this many ems of each other.
const SAME_PARAGRAPH: (f32, u8, f32) = (0.15, 24, 0.25);
/// The most colours of solid text that thin text is compared with.
const MOST_INKS: usize = 64;

/// An element, and what was measured to make it.
pub(super) struct Item {
    pub element: Element,
    pub frame: Option<Frame>,
    pub lettering: Option<Lettering>,
    /// Whether others may stand in it.
    pub is_container: bool,
}

fn plain(kind: &str, rect: Rect) -> Item {
    let element = Element { kind: kind.into(), rect, ..Element::default() };
    Item { element, frame: None, lettering: None, is_container: false }
}

/// The frames at about these boxes, each once, with the index of the first box that led to it.
pub(crate) fn frames(canvas: Canvas, boxes: &[Rect]) -> Vec<(usize, Frame)> {
    let fitted: Vec<(usize, Frame)> =
        boxes.par_iter().enumerate().filter_map(|(index, &rough)| Some((index, canvas.frame(rough)?))).collect();
    let corners = Grid::new(fitted.iter().map(|(_, frame)| Rect { width: 1, height: 1, ..frame.rect }));
    let is_repeat = |index: usize| {
        let own = fitted[index].1.rect;
        let is_same =
            |other: Rect| [(own, other), (other, own)].iter().all(|(a, b)| a.grown(SAME_BOX, SAME_BOX).contains(*b));
        let near = corners.rect(index).grown(SAME_BOX, SAME_BOX);
        corners.touching(near).any(|other| other < index && is_same(fitted[other].1.rect))
    };
    (0..fitted.len()).filter(|&index| !is_repeat(index)).map(|index| fitted[index].clone()).collect()
}

/// Whether a picture is the background of an interface, or only a gradient.
fn is_backdrop(canvas: Canvas, evidence: &Evidence, picture: Rect) -> bool {
    evidence.controls.iter().any(|control| picture.contains(control.rect))
        || super::gradient::fit(canvas, picture, &Grid::new([])).is_some()
}

/// Pictures, charts and the like, whose lines and boxes are no part of the layout.
pub(crate) fn figures<'a>(
    canvas: Canvas<'a>,
    evidence: &'a Evidence,
) -> impl Iterator<Item = (&'static str, Rect)> + 'a {
    (evidence.pictures.iter().filter(move |it| !is_backdrop(canvas, evidence, it.rect)).map(|it| ("picture", it.rect)))
        .chain(evidence.charts.iter().map(|it| ("chart", it.rect)))
        .chain(evidence.diagrams.iter().map(|it| ("diagram", it.rect)))
        .chain(evidence.barcodes.iter().map(|it| ("barcode", it.rect)))
}

/// Controls, regions, tables and all other boxes.
fn boxes(canvas: Canvas, evidence: &Evidence, figures: &Grid) -> Vec<Item> {
    let controls = evidence.controls.iter().filter(|control| control.kind != ControlKind::Tab).map(|control| {
        let mut item = plain(&spelled(control.kind), control.rect);
        item.element.state = control.state;
        item.is_container = matches!(control.kind, ControlKind::Button | ControlKind::Input | ControlKind::Select);
        item
    });
    let mut items: Vec<Item> = controls.collect();
    let (known, switches) = (items.len(), items.iter().filter(|item| !item.is_container).map(|item| item.element.rect));
    let glyphs = evidence.icons.iter().map(|icon| icon.rect).chain(evidence.ocr.blocks.iter().map(|block| block.rect));
    let whole = Grid::new(switches.chain(glyphs).map(|rect| rect.grown(SAME_BOX, SAME_BOX)));
    let regions = evidence.layout.regions.iter().filter(|region| region.kind != RegionKind::Picture);
    let others = (regions.map(|region| (spelled(region.kind), region.rect)))
        .chain(evidence.tables.iter().map(|table| ("table".into(), table.rect)))
        .chain(evidence.layout.boxes.iter().map(|&rect| ("box".into(), rect)))
        .chain(evidence.layout.shapes.iter().map(|shape| ("box".into(), shape.rect)))
        .filter(|&(_, rect)| {
            !figures.rects_touching(rect).any(|figure| figure.grown(SAME_BOX, SAME_BOX).contains(rect))
        })
        .filter(|&(_, rect)| !whole.rects_touching(rect).any(|other| other.contains(rect)));
    items.extend(others.map(|(kind, rect)| Item { is_container: true, ..plain(&kind, rect) }));
    let rough: Vec<Rect> = items.iter().map(|item| item.element.rect).collect();
    for (index, frame) in frames(canvas, &rough) {
        (items[index].element.rect, items[index].frame) = (frame.rect, Some(frame));
    }
    // A control is there even if its sides could not be measured.
    let framed = Grid::new(items.iter().filter_map(|item| Some(item.frame.as_ref()?.rect)));
    let is_kept = |(index, item): &(usize, Item)| {
        let rect = item.element.rect;
        let has_twin = || framed.rects_touching(rect).any(|other| other.iou(rect) > 0.7);
        item.frame.is_some() || *index < known && !has_twin()
    };
    items.into_iter().enumerate().filter(is_kept).map(|(_, item)| item).collect()
}

/// From each line's baseline to that of the next or last line of its paragraph.
fn line_heights(blocks: &[Block], lines: &[Lettering]) -> Vec<Option<f32>> {
    let (grid, mut heights) = (Grid::new(blocks.iter().map(|block| block.rect)), vec![None; blocks.len()]);
    for (index, (block, line)) in blocks.iter().zip(lines).enumerate().filter(|(_, (it, _))| it.rotation.is_none()) {
        let em = lettering::size(block);
        let below = Rect { y: block.rect.bottom(), height: (LINE_PITCH.end() * em) as i32, ..block.rect };
        let next = grid.touching(below).filter(|&other| other != index).min_by_key(|&other| blocks[other].rect.y);
        let Some((next, under)) = next.map(|next| (next, &lines[next])) else { continue };
        let pitch = under.middle - line.middle;
        let offset =
            (under.left - line.left).abs().min((under.left + under.right - line.left - line.right).abs() / 2.0);
        if LINE_PITCH.contains(&(pitch / em))
            && (lettering::size(&blocks[next]) / em - 1.0).abs() <= SAME_PARAGRAPH.0
            && under.color.difference(line.color) <= SAME_PARAGRAPH.1
            && offset <= SAME_PARAGRAPH.2 * em
            && (block.region, block.background) == (blocks[next].region, blocks[next].background)
        {
            (heights[index], heights[next]) = (heights[index].or(Some(pitch)), Some(pitch));
        }
    }
    heights
}

fn texts(canvas: Canvas, blocks: &[Block]) -> Vec<Item> {
    let mut lines: Vec<Lettering> = blocks.par_iter().map(|block| Lettering::of(canvas, block)).collect();
    let mut solid: Vec<Color> = lines.iter().filter(|line| line.is_solid).map(|line| line.color).collect();
    solid.sort_unstable();
    solid.dedup();
    solid.truncate(MOST_INKS);
    let thin = lines.iter_mut().zip(blocks).filter(|(line, _)| !line.is_solid);
    thin.for_each(|(line, block)| line.borrow_color(block.background, &solid));
    let item = |((block, line), line_height): ((&Block, &Lettering), Option<f32>)| {
        let (size, weight, family) = (lettering::size(block), lettering::weight(block), lettering::family(block));
        let contrast = (line.color.contrast_ratio(block.background) * 10.0).floor() / 10.0;
        let lettering = block.rotation.is_none().then_some(*line);
        let rect = lettering.map_or(block.rect, |line| line.line_box(line_height.unwrap_or(NORMAL_LINE * size)));
        let mut item = Item { lettering, ..plain("text", rect) };
        item.element.font = Some(Font { size, weight, family, line_height, contrast, exact_color: line.is_solid });
        (item.element.text, item.element.color) = (Some(block.text.clone()), Some(line.color));
        item
    };
    blocks.iter().zip(&lines).zip(line_heights(blocks, &lines)).map(item).collect()
}

pub(super) fn collect(canvas: Canvas, evidence: &Evidence) -> Vec<Item> {
    let drawings = Grid::new(figures(canvas, evidence).map(|(_, rect)| rect));
    let (mut items, texts) = rayon::join(|| boxes(canvas, evidence, &drawings), || texts(canvas, &evidence.ocr.blocks));
    let frames = Grid::new(items.iter().filter_map(|item| Some(item.frame.as_ref()?.rect)));
    let is_side = |line: Rect| {
        let near = line.grown(SAME_BOX + 1, SAME_BOX + 1);
        let runs_along = |rect: Rect| {
            let is_level = line.width > line.height;
            let [rect, near] = [rect, near].map(|rect| if is_level { rect } else { rect.transposed() });
            2 * rect.overlap_x(near) > near.width.min(rect.width) && rect.overlap_y(near) < near.height
        };
        frames.rects_touching(near).any(runs_along)
    };
    let rules = evidence.layout.lines.iter().filter(|line| !drawings.holds(line.rect) && !is_side(line.rect));
    items.extend(rules.map(|line| {
        let mut item = plain("rule", line.rect);
        item.element.paint = Paint { background: Some(line.color), ..Paint::default() };
        item
    }));
    let backdrops =
        evidence.pictures.iter().filter(|it| is_backdrop(canvas, evidence, it.rect)).map(|it| ("picture", it.rect));
    items.extend(
        figures(canvas, evidence).chain(backdrops).map(|(kind, rect)| Item { is_container: true, ..plain(kind, rect) }),
    );
    items.extend(evidence.icons.iter().map(|icon| {
        let mut item = plain("icon", icon.rect);
        (item.element.text, item.element.color) = (Some(icon.name.clone()), Some(icon.color));
        item
    }));
    let is_box = |rect: Rect| frames.rects_touching(rect).any(|frame| frame.iou(rect) > 0.7);
    items.extend(evidence.unread.iter().filter(|area| !is_box(area.rect)).filter_map(|area| match area.reason {
        UnreadReason::Picture | UnreadReason::Doubtful | UnreadReason::Blank => None,
        UnreadReason::Icon => Some(plain("icon", area.rect)),
        _ => Some(plain("unread", area.rect)),
    }));
    items.extend(texts);
    items
}
