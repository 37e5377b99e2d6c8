//! Boxes in whole pixels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A box in whole pixels of the upright, full-size image. The origin is the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// Columns covered.
    pub width: i32,
    /// Rows covered.
    pub height: i32,
}

impl Rect {
    /// A box from its top-left corner and size.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// A box from its edges; `right` and `bottom` are exclusive. Crossed edges give an empty box.
    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(left, top, (right - left).max(0), (bottom - top).max(0))
    }

    /// The whole of an image with these dimensions.
    pub fn of_size((width, height): (u32, u32)) -> Self {
        Self::new(0, 0, width as i32, height as i32)
    }

    /// The smallest box around all of `rects`, if there are any.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self> {
        rects.into_iter().reduce(Self::union)
    }

    /// The first column past the box.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row past the box.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The middle pixel, as (x, y).
    pub fn center(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    /// Pixels covered.
    pub fn area(self) -> i64 {
        i64::from(self.width) * i64::from(self.height)
    }

    /// Whether the box covers no pixel.
    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// The part in both, which may be empty.
    pub fn intersection(self, other: Self) -> Self {
        Self::from_edges(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        )
    }

    /// Whether the two share a pixel.
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Columns that the two share; negative for the width of the gap between them.
    pub fn overlap_x(self, other: Self) -> i32 {
        self.right().min(other.right()) - self.x.max(other.x)
    }

    /// Rows that the two share; negative for the height of the gap between them.
    pub fn overlap_y(self, other: Self) -> i32 {
        self.bottom().min(other.bottom()) - self.y.max(other.y)
    }

    /// Whether all of `other` lies inside.
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether the pixel (x, y) lies inside.
    pub fn contains_point(self, (x, y): (i32, i32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// The share of this box that lies inside `other`, from 0 to 1.
    pub fn share_inside(self, other: Self) -> f32 {
        self.intersection(other).area() as f32 / self.area().max(1) as f32
    }

    /// Intersection over union, from 0 to 1.
    pub fn iou(self, other: Self) -> f32 {
        let shared = self.intersection(other).area();
        shared as f32 / (self.area() + other.area() - shared).max(1) as f32
    }

    /// Grown by `dx` on the left and right and `dy` above and below; negative values shrink.
    pub fn grown(self, dx: i32, dy: i32) -> Self {
        Self::from_edges(self.x - dx, self.y - dy, self.right() + dx, self.bottom() + dy)
    }

    /// The strip that row `index` of `count` takes, were they evenly spaced.
    pub(crate) fn band(self, index: usize, count: usize) -> Self {
        let edge = |index: usize| self.y + (i64::from(self.height) * index as i64 / count as i64) as i32;
        Self::from_edges(self.x, edge(index), self.right(), edge(index + 1))
    }

    /// Mirrored in the diagonal, so that code for rows serves columns too.
    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x, self.height, self.width)
    }
}

/// Writes `x,y,width,height`.
impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
