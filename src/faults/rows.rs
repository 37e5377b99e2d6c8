//! One of a row or column of like boxes that is out of line, or unevenly spaced.

use super::Page;
use crate::{
    evidence::{Fault, FaultKind, Rect},
    geometry::{Grid, median},
};

/// Places and gaps that differ by no more than this many ems, or one pixel, are the same. Sizes may by twice that.
const ROUNDING: f32 = 0.07;
/// Neighbours in a row are at least this share of each other's height.
const SIMILAR_HEIGHT: f32 = 0.6;
/// It takes this many boxes of one size to show what was meant.
const FEWEST_ALIKE: usize = 3;
/// The least offset that is a fault, in ems and in pixels.
const LEAST_OFFSET: (f32, i32) = (0.16, 3);
/// The widest gap between neighbours, in ems.
const WIDEST_GAP: f32 = 4.0;
/// A gap that is wider than the others by more than this many ems parts two groups.
const GROUP_GAP: f32 = 2.0;
/// Lower boxes, in ems, are marks and swatches.
const SMALLEST: f32 = 1.2;

/// Boxes, turned so that their row runs from left to right.
struct Axis<'a> {
    page: &'a Page<'a>,
    is_column: bool,
    /// In pixels.
    rounding: i32,
    /// Round text that has run out of its box, and so may stand in a gap.
    overflows: &'a Grid,
}

impl Axis<'_> {
    fn turned(&self, rect: Rect) -> Rect {
        if self.is_column { rect.transposed() } else { rect }
    }

    /// Chains of like boxes, each of which is the nearest thing after the one before.
    fn rows(&self, boxes: &[Rect]) -> Vec<Vec<Rect>> {
        let boxes: Vec<Rect> = boxes.iter().map(|&rect| self.turned(rect)).collect();
        let (grid, widest) = (Grid::new(boxes.iter().copied()), self.page.canvas.ems(WIDEST_GAP));
        let next_of = |own: &Rect| {
            let beside = Rect { x: own.right(), width: widest, ..*own };
            let after = grid.touching(beside).filter(|&other| boxes[other].x >= own.right() - self.rounding);
            let (index, next) = after.map(|other| (other, boxes[other])).min_by_key(|it| (it.1.x, -it.1.area()))?;
            let (lower, higher) = (next.height.min(own.height), next.height.max(own.height));
            // Buttons in a row are as wide as their words, but boxes in a column are alike only if they are of one size.
            let is_like = 2 * next.overlap_y(*own) > lower
                && match self.is_column {
                    true => (higher - lower).max((next.width - own.width).abs()) <= 2 * self.rounding,
                    false => lower as f32 >= SIMILAR_HEIGHT * higher as f32,
                };
            let gap = self.turned(Rect { width: next.x - own.right(), ..beside });
            let is_own = |text: &Rect| text.share_inside(gap) > 0.5 && self.overflows.touching(*text).next().is_none();
            let is_clear = !self.page.text.rects_touching(gap).any(|text| is_own(&text));
            (is_like && is_clear).then_some(index)
        };
        let mut next: Vec<Option<usize>> = boxes.iter().map(next_of).collect();
        let mut is_first = vec![true; boxes.len()];
        next.iter().flatten().for_each(|&index| is_first[index] = false);
        let firsts = (0..boxes.len()).filter(|&index| is_first[index]);
        firsts
            .map(|first| std::iter::successors(Some(first), |&at| next[at].take()).map(|at| boxes[at]).collect())
            .collect()
    }

    /// The values that are unlike the usual one, with their indices, and that one; `None` if some are neither.
    fn odd_ones(&self, values: &[i32]) -> Option<(Vec<(usize, i32)>, i32)> {
        let usual = median(values.iter().copied())?;
        let odd: Vec<_> =
            values.iter().copied().enumerate().filter(|it| (it.1 - usual).abs() > self.rounding).collect();
        let least = self.page.canvas.ems(LEAST_OFFSET.0).max(LEAST_OFFSET.1);
        (values.len() - odd.len() >= 2 && odd.iter().all(|it| (it.1 - usual).abs() >= least)).then_some((odd, usual))
    }

    fn fault(&self, kind: FaultKind, rect: Rect) -> Fault {
        Fault { kind, rect: self.turned(rect), text: self.page.label(self.turned(rect)) }
    }

    /// The boxes of the row's usual height, if there are enough.
    fn alike(&self, row: &[Rect]) -> Option<Vec<Rect>> {
        let usual = median(row.iter().map(|rect| rect.height))?;
        let alike = row.iter().copied().filter(|rect| (rect.height - usual).abs() <= 2 * self.rounding);
        Some(alike.collect::<Vec<_>>()).filter(|alike| alike.len() >= FEWEST_ALIKE)
    }

    fn out_of_line(&self, row: &[Rect]) -> Option<Fault> {
        let row = self.alike(row)?;
        let (odd, usual) = self.odd_ones(&row.iter().map(|rect| rect.center().1).collect::<Vec<_>>())?;
        let [(index, middle)] = odd[..] else { return None };
        let (dx, dy) = if self.is_column { (middle - usual, 0) } else { (0, middle - usual) };
        Some(self.fault(FaultKind::Misaligned { dx, dy }, row[index]))
    }

    fn unevenly_spaced(&self, row: &[Rect]) -> Option<Fault> {
        self.alike(row)?;
        let gaps: Vec<i32> = row.windows(2).map(|pair| pair[1].x - pair[0].right()).collect();
        let (odd, usual) = self.odd_ones(&gaps)?;
        let (index, gap) = match odd[..] {
            [one] => one,
            // A box that has slid along its row takes from one gap what it gives to the other.
            [one, other] if other.0 == one.0 + 1 && (one.1 + other.1 - 2 * usual).abs() <= self.rounding => one,
            _ => return None,
        };
        // Boxes that touch are the parts of one control, and a gap parts two such controls.
        let is_spaced = usual.min(gap) > 2 * self.rounding && gap - usual <= self.page.canvas.ems(GROUP_GAP);
        is_spaced.then(|| self.fault(FaultKind::UnevenGap { gap, usual }, row[index + 1]))
    }
}

pub(super) fn find(page: &Page, known: &[Fault]) -> Vec<Fault> {
    let overflows = known.iter().filter(|fault| fault.kind == FaultKind::Overflow);
    let overflows = &Grid::new(overflows.map(|fault| fault.rect.grown(page.canvas.ems(WIDEST_GAP), 0)));
    let rounding = page.canvas.ems(ROUNDING).max(1);
    let is_element = |rect: &Rect| {
        rect.width.min(rect.height) >= page.canvas.ems(SMALLEST)
            && !page.drawings.holds(*rect)
            && page.text.touching(*rect).next().is_some()
    };
    let boxes: Vec<Rect> =
        page.frames.iter().filter(|it| it.is_closed()).map(|it| it.rect).filter(is_element).collect();
    let mut faults = Vec::new();
    for axis in [false, true].map(|is_column| Axis { page, is_column, rounding, overflows }) {
        for row in axis.rows(&boxes) {
            faults.extend(axis.out_of_line(&row).into_iter().chain(axis.unevenly_spaced(&row)));
        }
    }
    faults
}
