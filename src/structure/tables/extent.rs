//! Which lines make up a table: grown up and down from one line, for as long as its columns hold.

use std::ops::Range;

use super::{
    phrases::{Line, Phrase},
    rules::Rules,
};
use crate::evidence::Rect;

/// Wrapped lines, section names and spanning headings that may stand between two rows.
const MOST_LOOSE_LINES: usize = 10;
/// Of those, how many may run across columns.
const MOST_SPANNING_LINES: usize = 4;

/// Whether two boxes share their left, right or middle.
pub(in crate::structure) fn aligned(a: Rect, b: Rect, em: f32) -> bool {
    let offsets = [a.x - b.x, a.right() - b.right(), a.center().0 - b.center().0];
    offsets.iter().any(|offset| offset.abs() as f32 <= 1.0 + 0.3 * em)
}

struct Growth<'a> {
    lines: &'a [Line],
    rules: &'a Rules,
    em: f32,
    /// From the left, the box around each column's text so far.
    columns: Vec<Rect>,
    /// The largest gap between lines so far, in pixels.
    widest_gap: Option<i32>,
}

impl Growth<'_> {
    fn ems(&self, count: f32) -> i32 {
        (count * self.em) as i32
    }

    /// The table's width, between two y's.
    fn strip(&self, top: i32, bottom: i32) -> Rect {
        Rect::from_edges(self.columns[0].x, top, self.columns[self.columns.len() - 1].right(), bottom)
    }

    fn columns_under(&self, phrase: &Phrase) -> Range<usize> {
        let first = self.columns.partition_point(|column| column.right() <= phrase.rect.x);
        first..self.columns.partition_point(|column| column.x < phrase.rect.right()).max(first)
    }

    fn spans(&self, line: &Line) -> bool {
        line.phrases.iter().any(|phrase| self.columns_under(phrase).len() > 1)
    }

    /// Whether most of the line's phrases, and at least two, keep to the columns.
    fn is_row(&self, line: &Line) -> bool {
        let keeps = |phrase: &&Phrase| match self.columns[self.columns_under(phrase)] {
            [column] => aligned(column, phrase.rect, self.em) || column.overlap_x(phrase.rect) == phrase.rect.width,
            _ => false,
        };
        let kept = line.phrases.iter().filter(keeps).count();
        kept >= 2 && 5 * kept >= 3 * line.phrases.len()
    }

    fn widen(&mut self, line: &Line) {
        for phrase in &line.phrases {
            let under = self.columns_under(phrase);
            match under.len() {
                0 => self.columns.insert(under.start, phrase.rect),
                1 => self.columns[under.start] = self.columns[under.start].union(phrase.rect),
                _ => {}
            }
        }
    }

    /// The space between two neighbouring lines.
    fn gap(&self, a: usize, b: usize) -> Rect {
        self.strip(self.lines[a.min(b)].rect.bottom(), self.lines[a.max(b)].rect.y)
    }

    fn is_walled(&self, area: Rect) -> bool {
        self.rules.walls_in(area).next().is_some()
    }

    fn may_follow(&self, last: usize, next: usize) -> bool {
        let (gap, line) = (self.gap(last, next), &self.lines[next]);
        let reach = if self.rules.across(gap).is_some() { 5.0 } else { 3.2 };
        let usual = self.widest_gap.map_or(i32::MAX, |widest| (2 * widest).max(self.ems(reach - 1.0)));
        let is_heading = line.phrases.len() == 1 && line.em > 1.45 * self.em;
        !is_heading && (gap.height <= self.ems(reach).min(usual) || self.is_walled(gap))
    }

    /// Grows from `seed` over `onward`. Returns the last row, and the loose lines that lie past it.
    fn grow(&mut self, seed: usize, onward: impl Iterator<Item = usize>) -> (usize, Vec<usize>) {
        let (mut end, mut loose, lines) = (seed, Vec::new(), self.lines);
        for next in onward {
            let last = loose.last().copied().unwrap_or(end);
            if !self.may_follow(last, next) {
                break;
            }
            if self.is_row(&lines[next]) {
                self.widest_gap = self.widest_gap.max(Some(self.gap(last, next).height));
                self.widen(&lines[next]);
                end = next;
                loose.clear();
                continue;
            }
            loose.push(next);
            let spanning = loose.iter().filter(|&&line| self.spans(&lines[line])).count();
            if loose.len() >= MOST_LOOSE_LINES || spanning >= MOST_SPANNING_LINES {
                break;
            }
        }
        (end, loose)
    }

    /// The rule across the table just above or below a line.
    fn rule_past(&self, line: usize, upward: bool) -> Option<Rect> {
        let (rect, reach) = (self.lines[line].rect, self.ems(1.6));
        let neighbour = if upward { line.checked_sub(1) } else { Some(line + 1) };
        let limit = neighbour.and_then(|line| self.lines.get(line)).map(|line| line.rect.center().1);
        self.rules.across(if upward {
            self.strip(limit.unwrap_or(0).max(rect.y - reach), rect.center().1)
        } else {
            self.strip(rect.center().1, limit.unwrap_or(i32::MAX).min(rect.bottom() + reach))
        })
    }

    /// The furthest of the `loose` lines past `end` that is inside the table's frame.
    fn framed(&self, end: usize, loose: &[usize], upward: bool, own_rule: Rect) -> Option<usize> {
        let same =
            |rule: Rect| (rule.x - own_rule.x).abs().max((rule.right() - own_rule.right()).abs()) <= self.ems(1.0);
        let (mut last, mut kept) = (end, None);
        for &line in loose {
            let (phrases, rect) = (&self.lines[line].phrases, self.lines[line].rect);
            let side = Rect { x: own_rule.x - 2, width: 5, ..rect.union(self.lines[last].rect) };
            // A caption or note lies past a rule and starts at the margin.
            let is_caption = phrases.len() == 1
                && rect.x < self.columns[0].right()
                && self.rule_past(last, upward).is_some()
                && !self.is_walled(side);
            let is_apart = self.gap(last, line).height > self.ems(2.0) && !self.is_walled(side);
            if is_caption || is_apart || own_rule.grown(2, 0).overlap_x(rect) < rect.width {
                break;
            }
            last = line;
            kept = self.rule_past(line, upward).filter(|&rule| same(rule)).map(|_| line).or(kept);
        }
        kept
    }

    /// Whether a line that does not keep to the columns still names them.
    fn is_heading_of(&self, line: usize, below: usize) -> bool {
        let Line { phrases, rect, .. } = &self.lines[line];
        let (gap, count) = (self.gap(line, below), phrases.len());
        let names_each = count >= 2 && count + 1 >= self.columns.len() && !self.spans(&self.lines[line]);
        let names_groups = (count >= 2 || rect.x >= self.columns[0].right()) && self.rules.across(gap).is_none();
        let inside = gap.grown(self.ems(3.0), 0).overlap_x(*rect) == rect.width;
        count <= self.columns.len() && (names_each || names_groups && inside && gap.height <= self.ems(1.3))
    }

    fn is_wrapped_from(&self, line: usize, above: usize) -> bool {
        let gap = self.gap(above, line).height;
        4 * gap < 3 * self.widest_gap.unwrap_or(0)
            && gap <= self.ems(0.8)
            && !self.spans(&self.lines[line])
            && self.rule_past(above, false).is_none()
    }
}

/// The lines around `seed`, and within `free`, that may be a table.
pub(super) fn around(lines: &[Line], rules: &Rules, seed: usize, free: impl Fn(&usize) -> bool) -> Range<usize> {
    let columns = lines[seed].phrases.iter().map(|phrase| phrase.rect).collect();
    let mut growth = Growth { lines, rules, em: lines[seed].em, columns, widest_gap: None };
    let (mut first, above) = growth.grow(seed, (0..seed).rev().take_while(&free));
    let (mut last, below) = growth.grow(seed, (seed + 1..lines.len()).take_while(&free));
    let own_rule = (first..=last).find_map(|line| growth.rule_past(line, false)).or(growth.rule_past(first, true));
    let framed = |end, loose: &[usize], upward| growth.framed(end, loose, upward, own_rule?);
    if let Some(line) = framed(first, &above, true) {
        first = line;
    } else if first < last {
        first -= above.iter().take(2).take_while(|&&line| growth.is_heading_of(line, line + 1)).count();
    }
    let wrapped = below.iter().take_while(|&&line| growth.is_wrapped_from(line, line - 1)).count();
    last = framed(last, &below, false).unwrap_or(last + wrapped);
    first..last + 1
}
