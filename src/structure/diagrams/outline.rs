//! Convex outlines, and the names of their shapes.

use imageproc::{geometry::convex_hull, point::Point};

use super::vector::Vector;
use crate::evidence::{NodeShape, Rect};
use crate::structure::plane::{Patch, Pixel, Plane, pixels_of};

/// A convex shape, as the columns that it covers in each row.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub rect: Rect,
    /// Clockwise.
    corners: Vec<Vector>,
    /// For each row of `rect`, the first and the last column.
    rows: Vec<(i32, i32)>,
}

fn corners(rect: Rect) -> [Pixel; 4] {
    let (right, bottom) = (rect.right() - 1, rect.bottom() - 1);
    [(rect.x, rect.y), (right, rect.y), (right, bottom), (rect.x, bottom)]
}

impl Outline {
    /// The convex hull of `pixels`; `None` when that has no area.
    pub fn around(pixels: impl IntoIterator<Item = Pixel>) -> Option<Self> {
        let mut pixels: Vec<Pixel> = pixels.into_iter().collect();
        pixels.sort_unstable();
        pixels.dedup();
        let hull = convex_hull(pixels.into_iter().map(|(x, y)| Point::new(x, y)).collect::<Vec<_>>());
        let corners: Vec<Vector> = hull.iter().map(|point| Vector::of((point.x, point.y))).collect();
        let rect = Rect::around(corners.iter().map(|corner| corner.rect())).filter(|_| corners.len() >= 3)?;
        let mut outline = Self { rect, corners, rows: Vec::new() };
        let mut rows = vec![(i32::MAX, i32::MIN); rect.height as usize];
        for (x, y) in outline.sides().flat_map(|(start, end)| start.line_to(end)).map(Vector::pixel) {
            let row = &mut rows[(y - rect.y) as usize];
            *row = (row.0.min(x), row.1.max(x));
        }
        outline.rows = rows;
        Some(outline)
    }

    /// The convex hull of a patch, and the share of it that the patch fills, its holes included. `to_pixels` turns
    /// a box of the patch's cells into one of pixels.
    pub fn of_patch(patch: &Patch, to_pixels: impl Fn(Rect) -> Rect) -> Option<(Self, f32)> {
        let span = |row: &[Pixel]| Rect::from_edges(row[0].0, row[0].1, row[row.len() - 1].0 + 1, row[0].1 + 1);
        let rows = || patch.pixels.chunk_by(|a, b| a.1 == b.1).map(span);
        let mut columns = vec![(i32::MAX, i32::MIN); patch.rect.width as usize];
        for &(x, y) in &patch.pixels {
            let column = &mut columns[(x - patch.rect.x) as usize];
            *column = (column.0.min(y), y);
        }
        let is_within_column = |&(x, y): &Pixel| {
            let (top, bottom) = columns[(x - patch.rect.x) as usize];
            (top..=bottom).contains(&y)
        };
        let filled = rows().flat_map(pixels_of).filter(is_within_column).count() as i64;
        let hull = Self::around(rows().map(&to_pixels).flat_map(corners))?;
        let solidity = (filled * to_pixels(Rect::new(0, 0, 1, 1)).area()) as f32 / hull.area() as f32;
        Some((hull, solidity))
    }

    pub fn of_box(rect: Rect) -> Option<Self> {
        Self::around(corners(rect))
    }

    fn sides(&self) -> impl Iterator<Item = (Vector, Vector)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// Places about a pixel apart all the way round, each with the direction that leads straight out from there.
    pub fn rim(&self) -> Vec<(Vector, Vector)> {
        let outward = |(start, end): (Vector, Vector)| Vector { x: end.y - start.y, y: start.x - end.x }.unit();
        let mut rim = Vec::new();
        for (side, next) in self.sides().zip(self.sides().skip(1).chain(self.sides().take(1))) {
            rim.extend(side.0.line_to(side.1).map(|place| (place, outward(side))));
            rim.push((side.1, (outward(side) + outward(next)).unit()));
        }
        rim
    }

    pub fn area(&self) -> i64 {
        self.rows.iter().map(|&(first, last)| i64::from(last - first + 1)).sum()
    }

    pub fn contains(&self, (x, y): Pixel) -> bool {
        let row = usize::try_from(y - self.rect.y).ok().and_then(|row| self.rows.get(row));
        row.is_some_and(|&(first, last)| (first..=last).contains(&x))
    }

    /// In pixels; 0 inside.
    pub fn distance_to(&self, place: Vector) -> f32 {
        if self.contains(place.pixel()) {
            return 0.0;
        }
        let gap = |(start, end): (Vector, Vector)| {
            let share = ((place - start).dot(end - start) / (end - start).dot(end - start)).clamp(0.0, 1.0);
            (start + (end - start) * share - place).length()
        };
        self.sides().map(gap).fold(f32::MAX, f32::min)
    }

    /// Clears all that it covers, and `margin` pixels more.
    pub fn erase(&self, plane: &mut Plane<bool>, margin: i32) {
        for (y, &(first, last)) in (self.rect.y..).zip(&self.rows) {
            plane.fill(Rect::from_edges(first, y, last + 1, y + 1).grown(margin, margin), false);
        }
    }

    /// With its lower half mirrored onto a new top row, as a cylinder's body becomes the whole cylinder.
    pub fn mirrored_up_to(&self, top: i32) -> Option<Self> {
        let corners = self.corners.iter().map(|corner| corner.pixel());
        let lower = corners.clone().filter(|&(_, y)| y > self.rect.center().1);
        Self::around(corners.chain(lower.map(|(x, y)| (x, top + self.rect.bottom() - 1 - y))))
    }

    /// How much of the box's width is covered at this share of its height.
    pub fn width_at(&self, share: f32) -> f32 {
        let (first, last) = self.rows[(share * (self.rows.len() - 1) as f32).round() as usize];
        (last - first + 1) as f32 / self.rect.width as f32
    }

    /// How well it overlaps the shape whose half width, from 0 to 1, is `model` of the height from its middle.
    fn likeness(&self, model: impl Fn(f32) -> f32) -> f32 {
        let (middle, half) = (self.rect.x as f32 + self.rect.width as f32 / 2.0, self.rect.width as f32 / 2.0);
        let error = |(row, &(first, last)): (usize, &(i32, i32))| {
            let reach = half * model(((2 * row + 1) as f32 / self.rect.height as f32 - 1.0).abs());
            (middle - reach - first as f32).abs() + (middle + reach - (last + 1) as f32).abs()
        };
        1.0 - self.rows.iter().enumerate().map(error).sum::<f32>() / self.area() as f32
    }

    /// The shape that it is most like.
    pub fn shape(&self) -> NodeShape {
        const LEAST_LIKENESS: f32 = 0.86;
        let arc = |height: f32| (1.0 - height * height).max(0.0).sqrt();
        let aspect = (self.rect.height as f32 / self.rect.width as f32).min(1.0);
        // The radius of the corners is a share of half the height.
        let rounded = |radius: f32| {
            self.likeness(|height| 1.0 - aspect * radius * (1.0 - arc(((height - 1.0) / radius + 1.0).max(0.0))))
        };
        let pointed = self.likeness(|height| 1.0 - 0.5 * aspect * height);
        let likenesses = [
            (NodeShape::Box, self.likeness(|_| 1.0).max(rounded(0.5))),
            (NodeShape::Other, pointed),
            (NodeShape::Rounded, rounded(1.0)),
            (NodeShape::Ellipse, self.likeness(arc)),
            (NodeShape::Diamond, self.likeness(|height| 1.0 - height).max(self.likeness(|height| 1.0 - 0.85 * height))),
        ];
        let best = likenesses.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        match best.filter(|&(_, likeness)| likeness >= LEAST_LIKENESS) {
            Some((NodeShape::Rounded, _)) if aspect > 0.85 => NodeShape::Ellipse,
            best => best.map_or(NodeShape::Other, |(shape, _)| shape),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn holds_the_pixels_that_it_was_drawn_around(pixels in prop::collection::vec((-40..40, -40..40), 0..30)) {
            if let Some(outline) = Outline::around(pixels.clone()) {
                prop_assert!(pixels.iter().all(|&pixel| outline.distance_to(Vector::of(pixel)) < 1.0));
                prop_assert!(outline.rim().iter().all(|&(place, out)| !outline.contains((place + out * 3.0).pixel())));
            }
        }

        #[test]
        fn names_plain_shapes_at_any_size(a in 40..90, b in 15..30) {
            let shape = |holds: fn(f32, f32) -> bool| {
                let inside = |&(x, y): &Pixel| holds((x as f32 / a as f32).abs(), (y as f32 / b as f32).abs());
                Outline::around(pixels_of(Rect::new(0, 0, 1, 1).grown(a, b)).filter(inside)).unwrap().shape()
            };
            prop_assert_eq!(shape(|_, _| true), NodeShape::Box);
            prop_assert_eq!(shape(|x, y| x + y <= 1.0), NodeShape::Diamond);
            prop_assert_eq!(shape(|x, y| x.hypot(y) <= 1.0), NodeShape::Ellipse);
        }
    }
}
