//! Places and directions in fractions of a pixel.

use std::ops::{Add, Mul, Sub};

use crate::evidence::Rect;
use crate::structure::plane::Pixel;

/// The middle of the pixel (x, y) is at exactly (x, y).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector {
    pub x: f32,
    pub y: f32,
}

impl Vector {
    pub fn of((x, y): Pixel) -> Self {
        Self { x: x as f32, y: y as f32 }
    }

    pub fn pixel(self) -> Pixel {
        (self.x.round() as i32, self.y.round() as i32)
    }

    /// Its pixel, as a box.
    pub fn rect(self) -> Rect {
        Rect::new(self.pixel().0, self.pixel().1, 1, 1)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1; zero stays zero.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-6))
    }

    /// In degrees, from 0 to 180.
    pub fn angle_to(self, other: Self) -> f32 {
        self.cross(other).abs().atan2(self.dot(other)).to_degrees()
    }

    /// The gap to the nearest pixel of a box.
    pub fn distance_to(self, rect: Rect) -> f32 {
        let gap = |at: f32, start: i32, end: i32| (start as f32 - at).max(at - (end - 1) as f32).max(0.0);
        Self { x: gap(self.x, rect.x, rect.right()), y: gap(self.y, rect.y, rect.bottom()) }.length()
    }

    /// Places at most a pixel apart from here to `end`, both included.
    pub fn line_to(self, end: Self) -> impl Iterator<Item = Self> + Clone {
        let steps = (end - self).length().ceil().max(1.0);
        (0..=steps as i32).map(move |step| self + (end - self) * (step as f32 / steps))
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
