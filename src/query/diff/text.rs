//! Pairs the text of two images.

use std::collections::HashMap;

use super::{
    ChangeKind, Comparison, Subject,
    pixels::{Offset, is_blend, shifted},
};
use crate::{
    evidence::{Block, Rect},
    geometry::{Grid, assign, on_one_row, unpaired},
};

/// The most offsets, commonest first, at which leftover text is looked for.
const MAX_OFFSETS: usize = 4;

/// The most blocks of the same text, nearest in height, that are tried as a block's partner.
const MAX_TWINS: usize = 64;

fn subject(text: &str) -> Subject {
    Subject { kind: "text".into(), text: Some(text.into()) }
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Blocks as one, in reading order.
fn merged(blocks: &[&Block]) -> Option<Block> {
    let text = blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ");
    Some(Block {
        text,
        rect: Rect::around(blocks.iter().map(|block| block.rect))?,
        color: blocks[0].color,
        background: blocks[0].background,
        font_size: blocks[0].font_size,
        ..Block::default()
    })
}

impl<'a> Comparison<'a> {
    pub(super) fn compare_text(&mut self) {
        let [mut old, mut new] = self.touched_blocks();
        self.pair_by_text(&mut old, &mut new);
        for offset in self.common_offsets().into_iter().chain([(0, 0)]) {
            self.pair_by_place(&mut old, &mut new, offset);
        }
        self.pair_by_ink(&mut old, &mut new);
        // OCR may find in one image what it misses in the other.
        let offsets = self.common_offsets();
        for (blocks, kind, sign) in [(old, ChangeKind::Vanished, 0), (new, ChangeKind::Appeared, -1)] {
            for block in blocks {
                let is_in_both =
                    |&(dx, dy): &Offset| self.pair.has_same_ink(shifted(block.rect, (sign * dx, sign * dy)), (dx, dy));
                if offsets.iter().chain(&[(0, 0)]).any(is_in_both) {
                    continue;
                }
                self.explained.push(block.rect);
                let says = |subject: &Subject| subject.text.as_ref() == Some(&block.text);
                if !self.changes.iter().any(|change| {
                    change.kind == kind && change.rect.grown(200, 8).contains(block.rect) && says(&change.subjects[0])
                }) {
                    self.report(kind.clone(), subject(&block.text), block.rect);
                }
            }
        }
    }

    /// Adds the strokes of text that are too small to stand out from compression noise by themselves.
    pub(super) fn mark_changed_strokes(&mut self) {
        for block in &self.evidence[1].ocr.blocks {
            self.pair
                .changed_stroke(block.rect, (0, 0))
                .into_iter()
                .for_each(|stroke| self.differing.fill(stroke, true));
        }
    }

    /// The blocks where pixels differ, and those that they overlap, since a line may be split differently.
    fn touched_blocks(&self) -> [Vec<&'a Block>; 2] {
        let all = self.evidence.iter().flat_map(|evidence| &evidence.ocr.blocks);
        let touched = Grid::new(all.map(|block| block.rect).filter(|&rect| self.touches(rect)));
        let is_touched = |block: &&Block| touched.rects_touching(block.rect).any(|rect| on_one_row(rect, block.rect));
        self.evidence.map(|evidence| evidence.ocr.blocks.iter().filter(is_touched).collect())
    }

    /// The offsets by which most things moved.
    pub(super) fn common_offsets(&self) -> Vec<Offset> {
        let mut offsets: Vec<Offset> = self.moves.iter().map(|&(_, offset)| offset).collect();
        offsets.sort_unstable();
        let mut counted: Vec<&[Offset]> = offsets.chunk_by(|a, b| a == b).collect();
        counted.sort_by_key(|same| std::cmp::Reverse(same.len()));
        counted.into_iter().take(MAX_OFFSETS).map(|same| same[0]).collect()
    }

    /// Text that occurs once goes first, and shows by how much repeated labels near it are likely to have moved.
    fn pair_by_text(&mut self, old: &mut Vec<&'a Block>, new: &mut Vec<&'a Block>) {
        let mut twins: HashMap<String, Vec<usize>> = HashMap::new();
        new.iter().enumerate().for_each(|(index, block)| twins.entry(unspaced(&block.text)).or_default().push(index));
        twins.values_mut().for_each(|indices| indices.sort_by_key(|&index| new[index].rect.y));
        let mut candidates = Vec::new();
        for (from, block) in old.iter().enumerate() {
            let indices = twins.get(&unspaced(&block.text)).map_or(&[][..], |indices| indices);
            let first =
                indices.partition_point(|&index| new[index].rect.y < block.rect.y).saturating_sub(MAX_TWINS / 2);
            let offset = |to: usize| (new[to].rect.x - block.rect.x, new[to].rect.y - block.rect.y);
            candidates
                .extend(indices[first..].iter().take(MAX_TWINS).map(|&to| (offset(to), from, to, indices.len() == 1)));
        }
        let mut votes: HashMap<Offset, usize> = HashMap::new();
        candidates
            .iter()
            .filter(|candidate| candidate.3)
            .for_each(|candidate| *votes.entry(candidate.0).or_default() += 1);
        let costed = candidates.into_iter().filter_map(|((dx, dy), from, to, _)| {
            let support = votes.get(&(dx, dy)).filter(|&&votes| votes > 1);
            // A lone "3" that turns up far away is more likely another "3".
            let is_far = old[from].text.chars().count() <= 2 && dx.abs().max(dy.abs()) > 4 * old[from].rect.height;
            (!is_far || support.is_some()).then_some(((std::cmp::Reverse(support), dx.abs() + dy.abs()), from, to))
        });
        let mut pairs = assign(costed);
        pairs.sort_unstable();
        pairs.iter().for_each(|&(from, to)| self.compare_same_text(old[from], new[to]));
        (*old, *new) = unpaired(std::mem::take(old), std::mem::take(new), &pairs);
    }

    /// Text that stands where other text stood, once that is moved by `offset`.
    fn pair_by_place(&mut self, old: &mut Vec<&'a Block>, new: &mut Vec<&'a Block>, offset: Offset) {
        let core = |rect: Rect| rect.grown(0, -rect.height / 3);
        let placed = old.iter().map(|block| shifted(block.rect, offset)).chain(new.iter().map(|block| block.rect));
        let clusters = Grid::new(placed.map(core)).clusters(|rect| rect);
        let sides = std::mem::take(old)
            .into_iter()
            .map(|block| (true, block))
            .chain(std::mem::take(new).into_iter().map(|block| (false, block)));
        for cluster in clusters.gather(sides) {
            let side = |is_old: bool| {
                cluster.iter().filter(|member| member.0 == is_old).map(|member| member.1).collect::<Vec<_>>()
            };
            let (from, to) = (side(true), side(false));
            let pair = merged(&from).zip(merged(&to)).filter(|(from, to)| {
                let is_alike = strsim::normalized_levenshtein(&from.text, &to.text) >= 0.5;
                let has_moved_too = |&(rect, by): &(Rect, Offset)| {
                    by == offset && rect.grown(400, 3 * from.rect.height).intersects(from.rect)
                };
                offset == (0, 0) || is_alike || self.moves.iter().any(has_moved_too)
            });
            let Some((from, to)) = pair else {
                old.extend(from);
                new.extend(to);
                continue;
            };
            let both = from.rect.union(shifted(to.rect, (-offset.0, -offset.1)));
            if self.pair.has_same_ink(both, offset) {
                self.compare_same_text(&Block { rect: both, ..from }, &Block { rect: shifted(both, offset), ..to });
            } else if unspaced(&from.text) == unspaced(&to.text) {
                self.compare_same_text(&from, &to);
            } else {
                self.explained.extend([from.rect, to.rect]);
                self.report(ChangeKind::Text { from: from.text, to: to.text.clone() }, subject(&to.text), to.rect);
            }
        }
    }

    /// Text that moved on its own, and was read differently there.
    fn pair_by_ink(&mut self, old: &mut Vec<&Block>, new: &mut Vec<&Block>) {
        old.retain(|from| {
            let is_twin = |to: &&Block| {
                let guess = (to.rect.x - from.rect.x, to.rect.y - from.rect.y);
                (to.rect.width - from.rect.width).abs().max((to.rect.height - from.rect.height).abs()) <= 2
                    && strsim::normalized_levenshtein(&from.text, &to.text) >= 0.7
                    && self.pair.has_same_ink(from.rect, self.pair.align(from.rect, guess))
            };
            let twin = new.iter().take(MAX_TWINS).position(is_twin);
            twin.map(|index| self.compare_same_text(from, new.remove(index))).is_none()
        });
    }

    fn compare_same_text(&mut self, from: &Block, to: &Block) {
        let offset = self.pair.align(from.rect, (to.rect.x - from.rect.x, to.rect.y - from.rect.y));
        let is_same = self.pair.is_same(from.rect, offset);
        let grew = (to.rect.width - from.rect.width).abs() > 2.max(from.rect.width / 40);
        let has_new_ink = !is_same && !self.pair.has_same_ink(from.rect, offset);
        let font = has_new_ink.then(|| self.font_change(from, to)).flatten();
        if let Some(kind) = font.or((has_new_ink && grew).then_some(ChangeKind::Resized { from: from.rect })) {
            self.explained.extend([from.rect, to.rect]);
            self.report(kind, subject(&to.text), to.rect);
        } else if offset != (0, 0) {
            self.report_move(subject(&to.text), from.rect, offset);
        }
        // The measured colour of thin strokes depends on what is behind them, so a new fill must not explain the pixels.
        let slack = if self.pair.is_noisy() { 48 } else { 16 };
        let is_own = |&colors: &_| !is_blend(colors, (from.background, to.background), slack);
        let is_recolored = || self.pair.colors(from.rect, offset).filter(is_own).count() as i64 * 25 > from.rect.area();
        if !is_same && from.color.difference(to.color) > slack && is_recolored() {
            self.explained.push(to.rect);
            self.report(ChangeKind::Color { from: from.color, to: to.color }, subject(&to.text), to.rect);
        }
    }
}
