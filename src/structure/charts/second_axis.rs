//! A second value axis, on the right of a plot.

use super::{
    axis::Axis,
    page::Page,
    paint::{Tint, is_grey},
    plot::Plot,
};
use crate::evidence::{Color, Orientation, Rect};

/// A plot ends within this many ems of its labels.
const REACH: f32 = 2.5;
/// In degrees.
const SAME_TINT: f32 = 14.0;

/// The axis at which this plot's rules end, and from which no other plot's start.
pub(super) fn find<'a>(page: &Page, plot: &Plot, axes: &'a [Axis]) -> Option<&'a Axis> {
    let (own, reach) = (plot.axis.rect, (REACH * plot.axis.em) as i32);
    let is_second = |other: &&Axis| {
        let (rect, tall) = (other.rect, other.rect.grown(0, other.step as i32));
        let rules =
            |x: i32| page.rules.rects_touching(Rect { x, width: reach, ..tall }).filter(|rule| rule.height == 1);
        other.orientation == Orientation::Vertical
            && rect.x > own.right()
            && (rect.x - plot.area.right()).abs() <= reach
            && 2 * rect.overlap_y(own) > own.height
            && other.ticks.iter().all(|&tick| page.is_free(tick))
            && rules(rect.x - reach).any(|rule| rule.width >= reach / 2 && rule.right() <= rect.right())
            && !rules(rect.right()).any(|rule| rule.width >= 3 * reach && rule.x >= rect.center().0)
    };
    axes.iter().find(is_second).filter(|_| plot.axis.orientation == Orientation::Vertical)
}

/// Whether the name of a series says that it is on the right axis.
pub(super) fn says_right(name: &str) -> bool {
    ["right y", "right axis", "右轴"].iter().any(|words| name.to_lowercase().contains(words))
}

/// Whether a line is read from the right axis, where its name or the colour of the ticks tells.
pub(super) fn is_on_the_right(
    page: &Page,
    plot: &Plot,
    right: &Axis,
    name: Option<&str>,
    color: Color,
) -> Option<bool> {
    let has_color = |axis: &Axis| {
        let tick = &page.labels[axis.ticks[0]];
        !is_grey(tick.color)
            && Tint::of(tick.color, tick.background).angle_to(Tint::of(color, tick.background)) < SAME_TINT
    };
    let is_titled = |axis: &Axis| {
        let near = page.free_in(axis.rect.grown((2.0 * REACH * axis.em) as i32, (REACH * axis.em) as i32));
        name.is_some_and(|name| {
            near.into_iter().any(|(_, label)| label.text.to_lowercase().starts_with(&name.to_lowercase()))
        })
    };
    let says_right = name.is_some_and(says_right);
    let [left, right] = [&plot.axis, right].map(|axis| has_color(axis) || is_titled(axis));
    (says_right || left != right).then_some(says_right || right)
}
