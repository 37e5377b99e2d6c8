//! Colours that lie between two others, as anti-aliasing makes them.

use crate::evidence::Color;

/// The colour that is this `share` of the way from one to the other.
pub(crate) fn mix(from: Color, to: Color, share: f32) -> Color {
    let channel = |i: usize| f32::from(from.0[i]) + share * (f32::from(to.0[i]) - f32::from(from.0[i]));
    Color(std::array::from_fn(|i| (channel(i) + 0.5) as u8))
}

/// How far along the line from one colour to the other `color` lies: 0 at `from`, and 1 at `to`.
pub(crate) fn share(color: Color, from: Color, to: Color) -> f32 {
    let step = |end: Color| [0, 1, 2].map(|i| i32::from(end.0[i]) - i32::from(from.0[i]));
    let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    dot(step(color), step(to)) as f32 / dot(step(to), step(to)).max(1) as f32
}

/// The share, if `color` is a mix of the two to within `tolerance` in each channel.
pub(crate) fn share_between(color: Color, from: Color, to: Color, tolerance: u8) -> Option<f32> {
    let share = share(color, from, to).clamp(0.0, 1.0);
    (mix(from, to, share).difference(color) <= tolerance).then_some(share)
}
