//! Closed boxes, square or rounded, made by a fill, a border or both.

use image::RgbImage;

use super::lines::excess;
use crate::{
    evidence::{Color, Rect},
    geometry::Grid,
    segment::{
        Segments,
        sample::{median_color, spread, strip_color},
    },
};

/// The least width and height, in pixels.
const SMALLEST: i32 = 12;
/// The least change of colour, in any channel, that makes a side.
const STEP: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Panel {
    /// With its border.
    pub rect: Rect,
    pub fill: Color,
    pub border: Option<Color>,
    /// The colours just past its top, bottom, left and right.
    pub outside: [Color; 4],
}

impl Panel {
    /// Whether one colour runs all round it, so that it touches nothing else.
    pub fn floats(&self) -> bool {
        let tolerance = 10.max(self.fill.difference(self.outside[0]) / 4);
        self.outside.iter().all(|color| color.difference(self.outside[0]) <= tolerance)
    }
}

/// One side of a candidate: where it really is, and the colours across it.
struct Side {
    /// Pixels outward from the candidate's edge.
    shift: i32,
    inside: Color,
    border: Option<Color>,
    outside: Color,
}

/// Looks for a side up to `reach` pixels outward. `strip(0)` is the candidate's outermost row or column.
fn side(pixels: &RgbImage, reach: i32, strip: impl Fn(i32) -> Rect) -> Option<Side> {
    const INWARD: i32 = 4;
    let colors: Vec<Color> = (-INWARD..reach + 6).map(|out| strip_color(pixels, strip(out))).collect();
    let color = |out: i32| colors[(out + INWARD) as usize];
    let step = |out: i32| color(out).difference(color(out + 1));
    let strongest = (-3..=reach).max_by_key(|&out| (step(out), -out.abs())).filter(|&out| step(out) >= STEP)?;
    // A border has two steps, and the box ends at the outer one.
    let shift = (strongest..=strongest + 2).rfind(|&out| step(out) >= STEP.max(step(strongest) / 2))?;
    let (inside, outside) = (color((shift - 4).max(-INWARD)), color(shift + 3));
    let rim = [color(shift), color(shift - 1)].into_iter().max_by_key(|&rim| excess(rim, inside, outside))?;
    let border =
        Some(rim).filter(|&rim| excess(rim, inside, outside) >= 6.max(i32::from(inside.difference(outside)) / 6));
    (border.is_some() || inside.difference(outside) >= STEP).then_some(Side { shift, inside, border, outside })
}

/// Checks that `rect` has four sides: the top and bottom up to `reach` further out, and the left and right up to
/// `radius`, past rounded corners.
fn verified(pixels: &RgbImage, rect: Rect, reach: i32, radius: i32) -> Option<Panel> {
    let (across, down) = (rect.grown(-rect.width / 8, 0), rect.grown(0, -rect.height / 8));
    let middle = if rect.height > 100 { down } else { rect.grown(0, -rect.height * 3 / 8) };
    let top = side(pixels, reach, |out| Rect { y: rect.y - out, height: 1, ..across })?;
    let bottom = side(pixels, reach, |out| Rect { y: rect.bottom() - 1 + out, height: 1, ..across })?;
    let left = side(pixels, radius, |out| Rect { x: rect.x - out, width: 1, ..middle })?;
    let right = side(pixels, radius, |out| Rect { x: rect.right() - 1 + out, width: 1, ..middle })?;
    let rect = Rect::from_edges(
        rect.x - left.shift,
        rect.y - top.shift,
        rect.right() + right.shift,
        rect.bottom() + bottom.shift,
    );
    let sides = [top, bottom, left, right];
    let borders: Vec<Color> = sides.iter().filter_map(|side| side.border).collect();
    let panel = Panel {
        rect: rect.intersection(Rect::of_size(pixels.dimensions())),
        fill: median_color(sides.iter().map(|side| side.inside)),
        border: (borders.len() == 4).then(|| median_color(borders)),
        outside: sides.each_ref().map(|side| side.outside),
    };
    // JPEG's ringing near a box can pass for one more side, with the page on both sides of it. A
    // toggle's white knob looks so too, but at the top and the bottom alike.
    let is_ringing =
        |side: &Side| side.inside.difference(side.outside) <= 16 && side.inside.difference(panel.fill) > 64;
    (panel.rect.width.min(panel.rect.height) >= SMALLEST && is_ringing(&sides[0]) == is_ringing(&sides[1]))
        .then_some(panel)
}

/// Boxes between two horizontal edges of the same extent, which survive JPEG noise and shaded fills.
fn between_edges(pixels: &RgbImage, boundaries: &[Rect]) -> Vec<Panel> {
    let mut level: Vec<Rect> = boundaries.iter().copied().filter(|edge| edge.height == 1).collect();
    level.sort_unstable_by_key(|edge| (edge.x / 8, edge.y));
    let closing = |top: &Rect| {
        let below = |column: i32| {
            let start = level.partition_point(|edge| (edge.x / 8, edge.y) < (column, top.y + SMALLEST));
            let same = |edge: &&Rect| (edge.x - top.x).abs() <= 8 && (edge.right() - top.right()).abs() <= 8;
            level[start..].iter().take(24).take_while(|edge| edge.x / 8 == column).find(same)
        };
        let bottom = (top.x / 8 - 1..=top.x / 8 + 1).filter_map(below).min_by_key(|edge| edge.y)?;
        let rect = Rect::from_edges(top.x.max(bottom.x), top.y + 1, top.right().min(bottom.right()), bottom.y + 1);
        verified(pixels, rect, 2, (rect.height / 2).min(32))
    };
    level.iter().filter(|edge| edge.width >= 20).filter_map(closing).collect()
}

pub(super) fn find(pixels: &RgbImage, segments: &Segments) -> Vec<Panel> {
    let filled = segments.surfaces.iter().filter(|surface| surface.rect.width.min(surface.rect.height) >= SMALLEST);
    let own_fill = |surface: &crate::segment::Surface| {
        // JPEG eats into a surface by up to a block.
        let frayed = || {
            verified(pixels, surface.rect, 8, 8)
                .filter(|_| surface.rect.height > 60 && 2 * surface.area > surface.rect.area())
        };
        verified(pixels, surface.rect, 2, 3)
            .or_else(frayed)
            .filter(|panel| panel.fill.difference(surface.color) <= STEP)
    };
    let mut panels: Vec<Panel> = filled.filter_map(own_fill).collect();
    let exact = panels.len();
    panels.extend(super::lit::find(pixels));
    // Two edges of one length may belong to two boxes, one above the other.
    let is_walled = |rect: Rect| {
        let is_edge = |x: i32, y: i32| segments.faint.count(Rect::new(x - 2, y, 4, 1)) > 0;
        let rows = spread(rect.y + rect.height / 8, rect.bottom() - rect.height / 8);
        rect.height < 60
            || 5 * rows.clone().filter(|&y| is_edge(rect.x, y) && is_edge(rect.right(), y)).count() >= 4 * rows.count()
    };
    panels.extend(between_edges(pixels, &segments.boundaries).into_iter().filter(|panel| is_walled(panel.rect)));
    let grid = Grid::new(panels.iter().map(|panel| panel.rect));
    let is_repeat = |index: usize| {
        let rect = panels[index].rect;
        let same = |other: Rect| {
            other.grown(5, 5).contains(rect) && rect.grown(5, 5).contains(other)
                || index >= exact && other.iou(rect) > 0.8
        };
        let (x, y) = rect.center();
        grid.touching(Rect::new(x, y, 1, 1)).any(|other| other < index && same(panels[other].rect))
    };
    let mut kept: Vec<Panel> =
        (0..panels.len()).filter(|&index| !is_repeat(index)).map(|index| panels[index]).collect();
    kept.sort_by_key(|panel| -panel.rect.area());
    kept
}
