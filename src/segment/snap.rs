//! Moves the sides of a box that the screen model gave to the edges that are drawn.

use image::RgbImage;

use crate::{evidence::Rect, segment::sample::strip_color};

/// The least change of colour, in any channel, that is an edge.
const FAINTEST_EDGE: u8 = 4;
/// A change that is this many times weaker than the strongest one near it is a shadow or noise.
const WEAKEST_SHARE: u8 = 3;

/// Each side moves by up to `reach` pixels, to the outermost edge. A side with no edge near it stays.
pub(crate) fn to_edges(pixels: &RgbImage, rough: Rect, reach: i32) -> Rect {
    let side = |turn: fn(Rect) -> Rect, outward: i32| {
        let rect = turn(rough);
        let start = if outward < 0 { rect.y } else { rect.bottom() - 1 };
        // The middle third of a side is straight even on a disc.
        let color = |y: i32| strip_color(pixels, turn(Rect { y, height: 1, ..rect }.grown(-rect.width / 3, 0)));
        let places = (-reach.min(rect.height / 3)..=reach).rev().map(|by| start + outward * by);
        let steps: Vec<(i32, u8)> = places.map(|y| (y, color(y).difference(color(y + outward)))).collect();
        let least = steps.iter().map(|step| step.1 / WEAKEST_SHARE).fold(FAINTEST_EDGE, u8::max);
        steps.iter().find(|step| step.1 >= least).map_or(start, |step| step.0)
    };
    let [left, right] = [-1, 1].map(|outward| side(Rect::transposed, outward));
    let [top, bottom] = [-1, 1].map(|outward| side(|rect| rect, outward));
    Rect::from_edges(left, top, right + 1, bottom + 1).intersection(Rect::of_size(pixels.dimensions()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::painted;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_rough_box_returns_to_the_outside_of_the_border(
            width in 20..60, height in 20..40, errors in prop::array::uniform4(-3..=3), border in 0..240u8,
        ) {
            let drawn = Rect::new(10, 10, width, height);
            let pixels = painted(80, 60, &[(drawn, [border; 3]), (drawn.grown(-1, -1), [250; 3])]);
            let [left, top, right, bottom] = errors;
            let rough = Rect::from_edges(10 + left, 10 + top, drawn.right() + right, drawn.bottom() + bottom);
            prop_assert_eq!(to_edges(&pixels, rough, 4), drawn);
        }
    }
}
