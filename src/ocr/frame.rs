//! The box of a line of text, at any angle.

use crate::evidence::Rect;

/// In pixels of the picture, whose first pixel spans 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub center: (f32, f32),
    /// The unit vector in the direction of reading.
    pub along: (f32, f32),
    pub length: f32,
    pub height: f32,
}

impl Frame {
    #[cfg(any(test, feature = "ocrs"))]
    pub fn level(rect: Rect) -> Self {
        let (length, height) = (rect.width as f32, rect.height as f32);
        Self { center: (rect.x as f32 + length / 2.0, rect.y as f32 + height / 2.0), along: (1.0, 0.0), length, height }
    }

    pub fn is_level(self) -> bool {
        self.along == (1.0, 0.0)
    }

    /// Degrees by which the text is turned anticlockwise.
    pub fn degrees(self) -> f32 {
        (-self.along.1).atan2(self.along.0).to_degrees()
    }

    /// The same box, read a quarter turn further clockwise.
    pub fn turned(self) -> Self {
        Self { along: (-self.along.1, self.along.0), length: self.height, height: self.length, ..self }
    }

    /// The point that lies `across` from the start of the line and `down` from its top.
    pub fn point(self, across: f32, down: f32) -> (f32, f32) {
        let (u, v) = (across - self.length / 2.0, down - self.height / 2.0);
        (self.center.0 + u * self.along.0 - v * self.along.1, self.center.1 + u * self.along.1 + v * self.along.0)
    }

    pub fn holds(self, (x, y): (f32, f32)) -> bool {
        let (right, down) = (x - self.center.0, y - self.center.1);
        (right * self.along.0 + down * self.along.1).abs() <= self.length / 2.0
            && (down * self.along.0 - right * self.along.1).abs() <= self.height / 2.0
    }

    /// The axis-aligned box around the stretch of the line between two distances from its start.
    pub fn bounds(self, from: f32, to: f32) -> Rect {
        let corners = [(from, 0.0), (to, 0.0), (from, self.height), (to, self.height)].map(|(u, v)| self.point(u, v));
        Rect::around(corners.map(|(x, y)| Rect::new(x.round() as i32, y.round() as i32, 0, 0))).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn turning_keeps_the_box_and_moves_the_start(x in -99..999, y in -99..999, width in 1..999, height in 1..99) {
            let rect = Rect::new(x, y, width, height);
            let downwards = Frame::level(rect).turned();
            prop_assert_eq!(downwards.bounds(0.0, downwards.length), rect);
            prop_assert_eq!(downwards.point(0.0, 0.0), (rect.right() as f32, y as f32));
            prop_assert_eq!(downwards.degrees().round(), -90.0);
        }
    }
}
