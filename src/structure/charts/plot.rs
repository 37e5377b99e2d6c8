//! The area beside a value axis in which its marks are drawn.

use super::{
    axis::{Axis, values_down},
    page::Page,
    paint::{Paper, STRONG_FILL},
};
use crate::evidence::{Orientation, Rect};

pub(super) struct Plot {
    pub axis: Axis,
    /// Turned so that values run down it. It reaches up to a step past the last ticks.
    pub area: Rect,
    /// The place of the category axis: the line past the least tick, or else that tick.
    pub floor: f32,
    pub paper: Paper,
}

impl Plot {
    /// The plot to the right of or above `axis` or, when `flipped`, on its other side.
    pub fn beside(page: &Page, axis: &Axis, others: &[Axis], flipped: bool) -> Option<Self> {
        let turn = |rect: Rect| values_down(rect, axis.orientation);
        let (labels, card, em) = (turn(axis.rect), turn(page.card_around(axis.rect)), axis.em as i32);
        let (least, most) = (axis.low.min(axis.high), axis.low.max(axis.high));
        let (top, bottom) = ((least - axis.step) as i32, (most + axis.step) as i32);
        // No plot is many times as wide as its axis is long.
        let reach = 8 * (bottom - top);
        let forward = (axis.orientation == Orientation::Vertical) != flipped;
        let (left, right) =
            if forward { (labels.right() + 2, labels.right() + reach) } else { (labels.x - reach, labels.x - 2) };
        let mut area = Rect::from_edges(left, top, right, bottom).intersection(card.grown(-2, -2));
        let cut = |area: Rect, start: i32, end: i32| {
            let (left, right) =
                if forward { (area.x, start.min(area.right())) } else { (end.max(area.x), area.right()) };
            Rect::from_edges(left, area.y, right, area.bottom())
        };
        for other in others.iter().filter(|other| other.orientation == axis.orientation) {
            let rect = turn(other.rect);
            if rect.intersects(area.grown(-4 * em, 0)) && 2 * rect.overlap_y(labels) > labels.height.min(rect.height) {
                area = cut(area, rect.x, rect.right());
            }
        }
        let rules = rules_from(page, axis, area, forward);
        let is_tick = |rule: &&Rect| {
            let steps = (rule.y as f32 - axis.low) / axis.step;
            (steps - steps.round()).abs() * axis.step <= 0.3 * axis.em + 1.0
        };
        let outward = |rule: &&Rect| (rule.y as f32 - axis.low) * (axis.low - axis.high).signum();
        let base = rules.iter().filter(|rule| outward(rule) > -0.4 * axis.em - 1.0);
        let floor =
            base.clone().max_by(|a, b| outward(a).total_cmp(&outward(b))).map_or(axis.low, |rule| rule.y as f32);
        // Bars hide parts of a rule, so it tells where the plot ends only if no marks or labels go on past it.
        if let Some(rule) = Rect::around(base.chain(rules.iter().filter(is_tick)).copied()) {
            let x = if forward { rule.right() + em / 2 } else { rule.x - em / 2 - 2 * em };
            let past = Rect::from_edges(x, floor as i32 - em / 2, x + 2 * em, floor as i32 + em / 2);
            let beyond = turn(Rect::new(if forward { rule.right() + 3 } else { rule.x - 4 }, floor as i32, 1, 1));
            let is_hidden = |(dx, dy): (i32, i32)| {
                page.color((beyond.x + dx, beyond.y + dy)).difference(axis.background) > STRONG_FILL
            };
            let inward = if axis.orientation == Orientation::Vertical { (0, -em / 2) } else { (em / 2, 0) };
            if page.scene.segments.mask.count(turn(past)) < em && !is_hidden(inward) {
                area = cut(area, rule.right() + 1, rule.x - 1);
            }
        }
        let inner = turn(Rect::from_edges(area.x, least as i32, area.right(), most as i32));
        let paper = || Paper::of(page.scene.pixels, axis.background, inner);
        (area.width >= 3 * em && !inner.is_empty()).then(|| Self {
            axis: on_rules(axis, &rules),
            area,
            floor,
            paper: paper(),
        })
    }

    /// Whether text stands level with nearly every tick, as in a table whose first column counts down.
    pub fn is_full_of_text(&self, page: &Page) -> bool {
        let has_text = |&&tick: &&usize| {
            let row = Rect { x: self.area.x, width: self.area.width, ..page.labels[tick].rect };
            page.text_in(row).any(|text| (text.center().1 - row.center().1).abs() <= 2 && text.x < row.center().0)
        };
        5 * self.axis.ticks.iter().filter(has_text).count() > 4 * self.axis.ticks.len()
    }
}

/// The long straight edges that start at the axis and cross `area`, turned as it is.
fn rules_from(page: &Page, axis: &Axis, area: Rect, forward: bool) -> Vec<Rect> {
    let em = axis.em as i32;
    let near = Rect { x: if forward { area.x } else { area.right() - 4 * em }, width: 4 * em, ..area };
    let rules =
        page.rules.rects_touching(values_down(area, axis.orientation)).map(|rule| values_down(rule, axis.orientation));
    let mut rules: Vec<Rect> = rules.filter(|rule| rule.height == 1).collect();
    rules.sort_unstable_by_key(|rule| (rule.y, rule.x));
    rules.dedup_by(|next, rule| {
        let joins = next.y == rule.y && next.x - rule.right() <= em / 2;
        *rule = if joins { rule.union(*next) } else { *rule };
        joins
    });
    let starts_here =
        |rule: &Rect| if forward { rule.x >= area.x - 8 * em } else { rule.right() <= area.right() + 4 * em };
    rules.retain(|rule| rule.intersects(near) && starts_here(rule) && rule.width >= 8 * em);
    rules
}

/// Moves an axis onto its grid lines, since labels are set a little off them, or on top of them.
fn on_rules(axis: &Axis, rules: &[Rect]) -> Axis {
    let count = ((axis.high - axis.low).abs() / axis.step).round() as usize;
    let offset = |tick: usize| {
        let place = axis.low + (axis.high - axis.low) * tick as f32 / count.max(1) as f32;
        let offsets = rules.iter().map(|rule| rule.y as f32 + 1.0 - place);
        let near: Vec<f32> = offsets.filter(|offset| offset.abs() <= axis.em.min(axis.step / 3.0)).collect();
        (near.len() >= 2).then(|| near.iter().sum::<f32>() / near.len() as f32)
    };
    let offsets: Vec<f32> = (0..=count).filter_map(offset).collect();
    let usual = crate::geometry::median(offsets.iter().copied()).unwrap_or(0.0);
    let agreeing = offsets.iter().filter(|offset| (*offset - usual).abs() <= 1.5).count();
    let shift = if 2 * agreeing > count { usual } else { 0.0 };
    Axis { scale: axis.scale.shifted(shift), low: axis.low + shift, high: axis.high + shift, ..axis.clone() }
}
