//! Closed outlines, by size and shape.

use std::{cmp::Reverse, str::FromStr};

use image::{GrayImage, RgbImage};
use imageproc::{
    contours::{BorderType, find_contours},
    geometry::{contour_area, convex_hull},
    point::Point,
};
use serde::{Deserialize, Serialize};

use super::{Answer, MAX_RESULTS, Scope, invalid, place, tally};
use crate::{
    Error, Picture, colors,
    evidence::{Color, Rect},
    render::spelled,
    segment::sample,
};

/// The least width and height, in pixels, at which shapes can be told apart.
const SMALLEST: i32 = 8;

/// The shape of a contour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outline {
    /// Not rotated, with square or rounded corners.
    Rectangle,
    /// Round.
    Circle,
    /// Oval.
    Ellipse,
    /// Three-sided.
    Triangle,
    /// Any other.
    Other,
}

impl FromStr for Outline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        serde_json::from_value(text.trim().to_lowercase().into()).map_err(|_| {
            invalid(format!("{text:?} is not a shape: give rectangle, circle, ellipse, triangle, other or any"))
        })
    }
}

/// Contours, largest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contours {
    /// How many there are.
    pub total: usize,
    /// The largest of them.
    pub shapes: Vec<Contour>,
}

/// An even area that edges close in: a filled shape, or the inside of a drawn one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contour {
    /// Its shape.
    pub kind: Outline,
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// The middle of the box, as (x, y).
    pub center: (i32, i32),
    /// The colour just inside the outline.
    pub fill: Color,
}

/// Finds the contours of one `kind`, or of all.
pub fn find_shapes(picture: &Picture, kind: Option<Outline>, scope: &Scope) -> Result<Contours, Error> {
    let pixels = picture.pixels();
    let searched = scope.area(pixels.dimensions())?;
    let edge = if picture.metadata().format == "JPEG" { 24 } else { 6 };
    let describe = |points: &[Point<i32>]| {
        let inside =
            Rect::around(points.iter().map(|point| Rect::new(point.x + searched.x, point.y + searched.y, 1, 1)))?;
        // The pixels next to an edge are not even, though they belong to the shape.
        let rect = inside.grown(1, 1);
        if rect.width.min(rect.height) < SMALLEST || rect == searched || !scope.admits(rect) {
            return None;
        }
        let fill =
            sample::median_color(points.iter().map(|p| sample::color_at(pixels, p.x + searched.x, p.y + searched.y)));
        Some(Contour { kind: classify(points, inside), rect, center: rect.center(), fill })
    };
    let contours = find_contours::<i32>(&even_pixels(pixels, searched, edge));
    let outer = contours.iter().filter(|contour| contour.border_type == BorderType::Outer);
    let mut shapes: Vec<Contour> = outer.filter_map(|contour| describe(&contour.points)).collect();
    shapes.retain(|shape| kind.is_none_or(|kind| kind == shape.kind));
    shapes.sort_by_key(|shape| Reverse(shape.rect.area()));
    let total = shapes.len();
    shapes.truncate(MAX_RESULTS);
    Ok(Contours { total, shapes })
}

/// White where a pixel differs from its four neighbours by no more than `edge`. The rim is black.
fn even_pixels(pixels: &RgbImage, area: Rect, edge: u8) -> GrayImage {
    let mut even = GrayImage::new(area.width as u32, area.height as u32);
    let rows: Vec<_> = sample::rows(pixels, area).collect();
    for (out, rows) in even.chunks_mut(area.width as usize).skip(1).zip(rows.windows(3)) {
        for x in 1..out.len() - 1 {
            let around = [rows[0][x], rows[1][x - 1], rows[1][x + 1], rows[2][x]];
            out[x] = 255 * u8::from(around.iter().all(|&other| Color(other).difference(Color(rows[1][x])) <= edge));
        }
    }
    even
}

fn classify(points: &[Point<i32>], rect: Rect) -> Outline {
    let (half_width, half_height) = (f64::from(rect.width - 1) / 2.0, f64::from(rect.height - 1) / 2.0);
    let hull = convex_hull(points);
    let (area, hull_area) = (contour_area(points), contour_area(&hull));
    let filled = hull_area / (4.0 * half_width * half_height);
    // Each point's distance from the middle, where the inscribed ellipse is at 1.
    let radius = |point: &Point<i32>| {
        ((f64::from(point.x - rect.x) - half_width) / half_width)
            .hypot((f64::from(point.y - rect.y) - half_height) / half_height)
    };
    let stray = points.iter().map(|point| (radius(point) - 1.0).abs()).sum::<f64>() / points.len() as f64;
    let is_round = stray < 0.02 + 0.35 / half_width.min(half_height) && (0.68..0.86).contains(&filled);
    if area + 0.4 * (points.len() as f64) < 0.88 * hull_area {
        Outline::Other
    } else if is_round {
        if (half_width - half_height).abs() <= 0.5 + 0.06 * half_width { Outline::Circle } else { Outline::Ellipse }
    } else if filled >= 0.86 {
        Outline::Rectangle
    } else if largest_triangle(&hull) > 0.8 * hull_area {
        Outline::Triangle
    } else {
        Outline::Other
    }
}

/// The area of a triangle on the hull, grown one corner at a time until none gains.
fn largest_triangle(hull: &[Point<i32>]) -> f64 {
    let mut corners = [0, 1, 2].map(|third| hull[third * hull.len() / 3]);
    for corner in (0..3).cycle().take(9) {
        let with = |point: &Point<i32>| contour_area(&[*point, corners[(corner + 1) % 3], corners[(corner + 2) % 3]]);
        corners[corner] = hull.iter().copied().max_by(|a, b| with(a).total_cmp(&with(b))).unwrap_or(corners[corner]);
    }
    contour_area(&corners)
}

impl Answer for Contours {
    fn lines(&self) -> Vec<String> {
        let line = |shape: &Contour| {
            let (kind, name) = (spelled(shape.kind), colors::name(shape.fill));
            format!("«{kind} {}, {} {name}»", place(shape.rect, shape.center), shape.fill)
        };
        std::iter::once(tally(self.total, "the shape", "largest")).chain(self.shapes.iter().map(line)).collect()
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;
    use imageproc::drawing::{draw_filled_ellipse_mut, draw_polygon_mut};

    use super::*;
    use crate::testing::{painted, picture};

    #[test]
    fn shapes_are_told_apart_at_any_size() {
        for r in [8, 15, 40, 90] {
            let square = Rect::new(5, 5, 2 * r, 2 * r);
            let mut page = painted(16 * r as u32, 3 * r as u32, &[(square, [0, 0, 200])]);
            let (y, ink) = (r + 5, Rgb([200, 0, 0]));
            draw_filled_ellipse_mut(&mut page, (4 * r, y), r, r, ink);
            draw_filled_ellipse_mut(&mut page, (15 * r / 2, y), 2 * r, r, ink);
            let polygon = |corners: &[(i32, i32)]| {
                corners.iter().map(|&(x, dy)| Point::new(x * r, y + dy * r)).collect::<Vec<_>>()
            };
            draw_polygon_mut(&mut page, &polygon(&[(10, 1), (11, -1), (12, 1)]), ink);
            draw_polygon_mut(&mut page, &polygon(&[(13, 0), (14, -1), (15, 0), (14, 1)]), ink);
            let page = picture(page);
            let mut shapes = find_shapes(&page, None, &Scope::default()).unwrap().shapes;
            shapes.sort_by_key(|shape| shape.rect.x);
            let kinds: Vec<_> = shapes.iter().map(|shape| shape.kind).collect();
            let expected = [Outline::Rectangle, Outline::Circle, Outline::Ellipse, Outline::Triangle, Outline::Other];
            assert_eq!(kinds, expected, "radius {r}");
            assert_eq!((shapes[0].rect, shapes[0].fill), (square, Color([0, 0, 200])));
            let wide = Scope { min_size: Some(3 * r as u32), ..Scope::default() };
            assert_eq!(find_shapes(&page, None, &wide).unwrap().shapes, [shapes[2].clone()]);
            assert_eq!(
                find_shapes(&page, Some(Outline::Circle), &Scope::default()).unwrap().shapes,
                [shapes[1].clone()]
            );
        }
    }
}
