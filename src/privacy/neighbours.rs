//! Which block stands beside and under which, whatever way the text is turned.

use std::iter::successors;

use super::passage::Passage;
use crate::{
    evidence::{Block, Rect},
    geometry::{on_one_row, upright_box},
};

/// Blocks whose rotations differ by less, in degrees, run in one direction.
const SAME_DIRECTION: i16 = 10;
/// A wider gap in a row, in heights of the text, parts two cells or panes.
const WIDEST_SPACE: i32 = 2;
/// The middle of the next line is at most this many heights further down. A table may skip a row with an empty cell.
const FURTHEST_BELOW: i32 = 9;

pub(super) struct Neighbours<'a> {
    pub blocks: &'a [Block],
    /// Each block's box, turned upright. Only those of neighbours can be compared.
    pub boxes: Vec<Rect>,
    /// Indices of the blocks, from the top down in each direction.
    pub order: Vec<usize>,
    pub left: Vec<Option<usize>>,
    pub right: Vec<Option<usize>>,
    /// The leftmost block under each on the next line.
    pub below: Vec<Option<usize>>,
}

/// The blocks that run in each direction, with the rotation of the longest.
fn directions(blocks: &[Block]) -> Vec<(Option<i16>, Vec<usize>)> {
    let mut longest_first: Vec<usize> = (0..blocks.len()).collect();
    longest_first.sort_by_key(|&index| std::cmp::Reverse(blocks[index].text.len()));
    let mut directions: Vec<(Option<i16>, Vec<usize>)> = Vec::new();
    for index in longest_first {
        let own = blocks[index].rotation;
        let apart = |turn: Option<i16>| (turn.unwrap_or(0) - own.unwrap_or(0) + 180).rem_euclid(360) - 180;
        match directions.iter_mut().find(|(turn, _)| apart(*turn).abs() < SAME_DIRECTION) {
            Some((_, members)) => members.push(index),
            None => directions.push((own, vec![index])),
        }
    }
    directions
}

impl<'a> Neighbours<'a> {
    pub fn new(blocks: &'a [Block]) -> Self {
        let (none, boxes) = (vec![None; blocks.len()], vec![Rect::default(); blocks.len()]);
        let mut all = Self { blocks, boxes, order: Vec::new(), left: none.clone(), right: none.clone(), below: none };
        for (turn, mut members) in directions(blocks) {
            members.iter().for_each(|&index| all.boxes[index] = upright_box(&blocks[index], turn));
            members.sort_by_key(|&index| (all.boxes[index].center().1, all.boxes[index].x, index));
            all.link(&members);
            all.order.extend(members);
        }
        all
    }

    /// Links blocks of one direction, which are given from the top down.
    fn link(&mut self, members: &[usize]) {
        let boxes = &self.boxes;
        let between = |top: i32, bottom: i32| {
            let first_from = |y: i32| members.partition_point(|&index| boxes[index].center().1 < y);
            members[first_from(top)..first_from(bottom.max(top) + 1)].iter().map(|&index| (index, boxes[index]))
        };
        let mut pairs = Vec::new();
        for &index in members {
            let (rect, y) = (boxes[index], boxes[index].center().1);
            let beside = between(y - rect.height, y + rect.height);
            let beside = beside.filter(|&(_, other)| other.x > rect.x && on_one_row(rect, other));
            pairs.extend(
                beside.min_by_key(|(_, other)| other.x).map(|(next, other)| (other.x - rect.right(), index, next)),
            );
            let under =
                |bottom: i32| between(rect.bottom().max(y + 1), bottom).filter(|(_, other)| other.overlap_x(rect) > 0);
            if let Some((_, nearest)) = under(y + FURTHEST_BELOW * rect.height).next() {
                let next_line = under(nearest.bottom()).filter(|&(_, other)| on_one_row(nearest, other));
                self.below[index] = next_line.min_by_key(|(_, other)| other.x).map(|(other, _)| other);
            }
        }
        for (index, next) in crate::geometry::assign(pairs) {
            (self.right[index], self.left[next]) = (Some(next), Some(index));
        }
    }

    /// Whether a wide gap, or nothing, is on the left of a block.
    fn starts_a_cell(&self, index: usize) -> bool {
        let own = self.boxes[index];
        self.left[index]
            .map(|left| self.boxes[left])
            .is_none_or(|left| own.x - left.right() > WIDEST_SPACE * own.height.max(left.height))
    }

    /// Adds a block, after a space or a tab as it stands from the one on its left.
    pub fn append(&self, passage: &mut Passage, index: usize) {
        passage.part_with(if self.starts_a_cell(index) { '\t' } else { ' ' });
        passage.append(self.blocks, index);
    }

    /// A block and those that follow it with no wide gap.
    fn cell_from(&self, first: usize) -> impl Iterator<Item = usize> {
        successors(Some(first), |&index| self.right[index].filter(|&next| !self.starts_a_cell(next)))
    }

    fn passage(&self, members: impl Iterator<Item = usize>) -> Passage {
        let mut passage = Passage::default();
        members.for_each(|index| self.append(&mut passage, index));
        passage
    }

    /// The text from a block to the next wide gap.
    pub fn cell(&self, first: usize) -> Passage {
        self.passage(self.cell_from(first))
    }

    /// The blocks of each row, from left to right.
    pub fn rows(&self) -> impl Iterator<Item = Passage> {
        let firsts = self.order.iter().filter(|&&index| self.left[index].is_none());
        firsts.map(|&first| self.passage(successors(Some(first), |&index| self.right[index])))
    }

    /// The block under `index`, if its middle is at most so many heights of the text further down.
    pub fn below_within(&self, index: usize, heights: i32) -> Option<usize> {
        let own = self.boxes[index];
        self.below[index].filter(|&next| {
            self.boxes[next].center().1 - own.center().1 <= heights * own.height.max(self.boxes[next].height)
        })
    }

    /// The text from a block to the next wide gap, a newline, and the same from the block `under` it.
    pub fn two_lines(&self, first: usize, under: usize) -> Passage {
        let mut passage = self.cell(first);
        passage.part_with('\n');
        passage.append(self.blocks, under);
        self.cell_from(under).skip(1).for_each(|index| self.append(&mut passage, index));
        passage
    }
}
