//! Boxes as they lie once turned text is turned back, so that code for level text serves all text.
//!
//! A turn is in degrees anticlockwise, as [`Block::rotation`] is. The picture is turned back about its origin, so
//! coordinates may be negative, and only boxes that were given the same turn can be compared.

use crate::evidence::{Block, Glyph, Rect};

/// A page counts as turned when it has this many times more turned text than level text.
const TURNED_TO_LEVEL: usize = 4;

/// The usual width of a character, in heights of its line.
const CHARACTER_WIDTH: f32 = 0.6;

/// The quarter or half turn that most of the text has, as on a page that lies on its side.
pub(crate) fn page_turn(blocks: &[Block]) -> Option<i16> {
    let length = |turn: Option<i16>| {
        blocks.iter().filter(|block| block.rotation == turn).map(|block| block.text.len()).sum::<usize>()
    };
    [90, -90, 180].into_iter().find(|&turn| length(Some(turn)) > TURNED_TO_LEVEL * length(None))
}

/// Where a box lies once a quarter or half turn is undone. Any other turn leaves it as it is.
pub(crate) fn upright(rect: Rect, turn: Option<i16>) -> Rect {
    match turn {
        Some(90) => Rect { x: -rect.bottom(), ..rect.transposed() },
        Some(-90) => Rect { y: -rect.right(), ..rect.transposed() },
        Some(180 | -180) => Rect { x: -rect.right(), y: -rect.bottom(), ..rect },
        _ => rect,
    }
}

/// The box of a block's text once `turn`, its own rotation or one near it, is undone.
///
/// Exact for quarter and half turns. A slanted block's stored box has empty corners, so its size is estimated.
pub(crate) fn upright_box(block: &Block, turn: Option<i16>) -> Rect {
    let Some(degrees) = turn.filter(|degrees| degrees % 90 != 0) else { return upright(block.rect, turn) };
    let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
    let middle = |rect: Rect| (rect.x as f32 + rect.width as f32 / 2.0, rect.y as f32 + rect.height as f32 / 2.0);
    let turned_back = |(x, y): (f32, f32)| (x * cos - y * sin, x * sin + y * cos);
    // The sides of the box around a slanted line sum to the line's own sides, times |sin| + |cos|.
    let sides = (block.rect.width + block.rect.height) as f32 / (sin.abs() + cos.abs());
    let count = block.text.chars().count() as f32;
    let along = |glyph: &Glyph| turned_back(middle(glyph.rect)).0;
    let length = match &block.glyphs[..] {
        [first, .., last] => (along(last) - along(first)).abs() * count / (count - 1.0).max(1.0),
        _ => sides * count * CHARACTER_WIDTH / (count * CHARACTER_WIDTH + 1.0),
    };
    let height = (sides - length).max(length / count.max(1.0));
    let (x, y) = turned_back(middle(block.rect));
    let [x, y, width, height] = [x - length / 2.0, y - height / 2.0, length, height].map(|value| value.round() as i32);
    Rect::new(x, y, width, height)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{block, seeded, turned};

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_turned_block_returns_to_its_place(
            x in 0..900, y in 0..900, length in 2..40usize, degrees in prop_oneof![-179..180i16, Just(90), Just(-90), Just(180)],
        ) {
            let level = block(&"a".repeat(length), x, y);
            let found = upright_box(&turned(&level, degrees), Some(degrees));
            let slack = if degrees % 90 == 0 { 0 } else { 3 };
            prop_assert!(
                found.grown(slack, slack).contains(level.rect) && level.rect.grown(slack, slack).contains(found),
                "{} is not {}", found, level.rect
            );
        }
    }
}
