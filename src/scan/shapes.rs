//! Solid shapes: flat surfaces that stand out from what is round them.

use image::RgbImage;

use crate::{
    evidence::{Rect, Shape, ShapeKind},
    segment::{
        Surface,
        sample::{color_at, strip_color},
    },
};

/// The least width and height, in pixels.
const SMALLEST: i32 = 6;
/// The least difference from the surroundings, in any channel.
const CONTRAST: u8 = 20;

fn shape(pixels: &RgbImage, surface: &Surface) -> Option<Shape> {
    let rect = surface.rect;
    let filled = surface.area as f32 / rect.area() as f32;
    if rect.width.min(rect.height) < SMALLEST || filled < 0.45 {
        return None;
    }
    let around = [
        Rect { y: rect.y - 3, height: 1, ..rect },
        Rect { y: rect.bottom() + 2, height: 1, ..rect },
        Rect { x: rect.x - 3, width: 1, ..rect },
        Rect { x: rect.right() + 2, width: 1, ..rect },
    ];
    let is_own = |(x, y): (i32, i32)| color_at(pixels, x, y).difference(surface.color) < CONTRAST;
    if !is_own(rect.center())
        || around.iter().any(|&side| strip_color(pixels, side).difference(surface.color) < CONTRAST)
    {
        return None;
    }
    let inset = rect.grown(-rect.width / 16, -rect.height / 16);
    let corners = [inset.x, inset.right() - 1].map(|x| [inset.y, inset.bottom() - 1].map(|y| is_own((x, y))));
    let kind = match filled {
        0.88.. => ShapeKind::Rectangle,
        0.7.. if corners == [[false; 2]; 2] => ShapeKind::Ellipse,
        _ => ShapeKind::Other,
    };
    Some(Shape { kind, rect, fill: surface.color })
}

pub(super) fn find(pixels: &RgbImage, surfaces: &[Surface]) -> Vec<Shape> {
    surfaces.iter().filter_map(|surface| shape(pixels, surface)).collect()
}
