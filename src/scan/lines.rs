//! Thin strokes that differ from what lies on both sides of them.

use image::RgbImage;

use crate::{
    evidence::{Color, Line, Orientation, Rect},
    geometry::Grid,
    segment::sample::strip_color,
};

/// In pixels.
const THICKEST: i32 = 10;
/// The least difference, in any channel, between a line and its surroundings.
const FAINTEST: i32 = 5;

/// How far `color` lies outside the range between `a` and `b`: a blend of them is only a soft edge.
pub(super) fn excess(color: Color, a: Color, b: Color) -> i32 {
    let outside = |i: usize| {
        let [color, a, b] = [color, a, b].map(|color| i32::from(color.0[i]));
        (a.min(b) - color).max(color - a.max(b))
    };
    (0..3).map(outside).max().unwrap_or(0)
}

/// The line that starts just past `edge`, if one does.
fn line_after(pixels: &RgbImage, edge: Rect) -> Option<Line> {
    let level = edge.height == 1;
    let shifted = |by: i32| if level { Rect { y: edge.y + by, ..edge } } else { Rect { x: edge.x + by, ..edge } };
    let color = |by: i32| strip_color(pixels, shifted(by));
    let mut band = vec![color(0), color(1), color(2)];
    let before = band[0];
    for thickness in 1..=THICKEST.min(edge.width.max(edge.height) / 8) {
        band.push(color(thickness + 2));
        let (inside, after, beyond) = (&band[1..=thickness as usize], band[band.len() - 2], band[band.len() - 1]);
        let peak = *inside.iter().max_by_key(|&&color| excess(color, before, after))?;
        let strength = excess(peak, before, after);
        let settled = |a: Color, b: Color| 3 * i32::from(a.difference(b)) <= strength;
        // JPEG rings beside a strong step, by a small share of it.
        if strength >= FAINTEST.max(i32::from(before.difference(after)) / 6) && settled(after, beyond) {
            let part = |by: &i32| 3 * excess(band[*by as usize], before, after) >= strength;
            let rect = Rect::around((1..=thickness).filter(part).map(shifted))?;
            let orientation = if level { Orientation::Horizontal } else { Orientation::Vertical };
            return settled(before, color(-1)).then_some(Line { orientation, rect, color: peak });
        }
    }
    None
}

pub(super) fn find(pixels: &RgbImage, boundaries: &[Rect]) -> Vec<Line> {
    let pieces: Vec<Line> = boundaries.iter().filter_map(|&edge| line_after(pixels, edge)).collect();
    let mut lines = Vec::new();
    for (orientation, (dx, dy)) in [(Orientation::Horizontal, (4, 0)), (Orientation::Vertical, (0, 4))] {
        // A line is cut wherever another crosses it.
        let pieces: Vec<Line> = pieces.iter().copied().filter(|line| line.orientation == orientation).collect();
        let joined = Grid::new(pieces.iter().map(|line| line.rect)).clusters(|rect| rect.grown(dx, dy));
        lines.extend(joined.gather(pieces).into_iter().filter_map(|set| {
            let longest = set.iter().max_by_key(|line| line.rect.width.max(line.rect.height))?;
            let (all, own) = (Rect::around(set.iter().map(|line| line.rect))?, longest.rect);
            let rect = if dx > 0 {
                Rect { x: all.x, width: all.width, ..own }
            } else {
                Rect { y: all.y, height: all.height, ..own }
            };
            Some(Line { rect, ..*longest })
        }));
    }
    lines.sort_by_key(|line| (line.orientation == Orientation::Vertical, line.rect.y, line.rect.x));
    lines
}
