//! The differences that text and elements do not account for: fills, unnamed things that moved, and the rest.

use std::cmp::Reverse;

use super::{
    ChangeKind, Comparison, Subject, elements,
    pixels::{Offset, contrast, is_blend, shifted},
};
use crate::{
    evidence::{Color, Rect},
    geometry::Grid,
    segment::{
        Bitmap, Components,
        sample::{color_at, median_color, strip_color},
    },
};

/// Differences this many pixels apart are one area.
const REACH: i32 = 10;

/// The most areas, largest first, that are looked at one by one.
const MAX_AREAS: usize = 60;

/// How far into a box its rounded corners may reach, in pixels.
const CORNER: i32 = 8;

/// A change of shadow darkens or lightens a pixel by at most this many levels.
const DEEPEST_SHADOW: u8 = 96;

/// Pixels sampled for an area's colours.
const SAMPLES: usize = 300;

impl Comparison<'_> {
    pub(super) fn compare_areas(&mut self) {
        let mut rest = self.unexplained();
        // Fills that touch come apart once the larger is taken away.
        for _ in 0..3 {
            if !self.take_fills(&mut rest) {
                break;
            }
        }
        let parts = Components::of(&rest).list;
        let clusters =
            Grid::new(parts.iter().map(|part| part.rect)).clusters(|rect| rect.grown(REACH, REACH)).gather(parts);
        let least = if self.pair.is_noisy() {
            24
        } else if self.changes.is_empty() {
            1
        } else {
            8
        };
        let clusters = clusters.into_iter().filter(|parts| parts.iter().map(|part| part.pixels).sum::<i32>() >= least);
        let mut areas: Vec<Rect> =
            clusters.filter_map(|parts| Rect::around(parts.iter().map(|part| part.rect))).collect();
        areas.sort_by_key(|rect| Reverse(rect.area()));
        let smallest = Rect::around(areas.drain(areas.len().min(MAX_AREAS)..));
        while let Some(rect) = areas.pop() {
            match areas.iter().enumerate().find_map(|(index, &other)| Some((index, self.move_between(rect, other)?))) {
                Some((index, (from, offset))) => {
                    areas.remove(index);
                    self.report_move(self.subject_at(shifted(from, offset)), from, offset);
                }
                None => self.report(ChangeKind::Other, self.subject_at(rect), rect),
            }
        }
        if let Some(rect) = smallest {
            self.report(ChangeKind::Other, Subject { kind: "many small areas".into(), text: None }, rect);
        }
    }

    /// The differences that are left, in the second image's coordinates, once what moved is compared where it went.
    fn unexplained(&mut self) -> Bitmap {
        let mut rest = self.differing.clone();
        let margin = if self.pair.is_noisy() { 4 } else { 2 };
        for offset in self.common_offsets() {
            self.clear_shift(&mut rest, offset);
            let before = self.evidence[0];
            let silent =
                before.layout.lines.iter().map(|line| line.rect).chain(before.unread.iter().map(|area| area.rect));
            let has_moved = |&rect: &Rect| rest.count(rect) > 0 && self.pair.is_same(rect.grown(1, 1), offset);
            let carried: Vec<_> = silent.filter(has_moved).map(|rect| (rect, offset)).collect();
            self.moves.extend(carried);
        }
        self.moves.sort_by_key(|(rect, _)| Reverse(rect.area()));
        for &(rect, _) in &self.moves {
            rest.fill(rect.grown(margin, margin), false);
        }
        for &(rect, offset) in &self.moves {
            rest.fill(shifted(rect, offset).grown(margin, margin), false);
            self.pair.mark(rect, offset, &mut rest);
        }
        for rect in &self.explained {
            rest.fill(rect.grown(margin, margin), false);
        }
        for &rect in &self.shadowed {
            let is_soft = |&point: &(i32, i32)| {
                let (from, to) = self.colors_at(point, (0, 0));
                from.difference(to) <= DEEPEST_SHADOW
            };
            let soft: Vec<_> = rest.points(rect).filter(is_soft).collect();
            soft.into_iter().for_each(|(x, y)| rest.fill(Rect::new(x, y, 1, 1), false));
        }
        rest
    }

    /// Rules and icons move with the text around them. Clears where both what left and what came agree with `offset`.
    fn clear_shift(&self, rest: &mut Bitmap, (dx, dy): Offset) {
        let Some(area) = rest.extent(rest.bounds) else { return };
        let mut disagrees = Bitmap::new(Rect::of_size(self.pair.after.dimensions()));
        self.pair.mark(area.union(shifted(area, (-dx, -dy))), (dx, dy), &mut disagrees);
        let mut agreed = Vec::new();
        rest.for_each_run(|run| {
            if disagrees.count(run) == 0 && disagrees.count(shifted(run, (dx, dy))) == 0 {
                agreed.push(run);
            }
        });
        agreed.into_iter().for_each(|run| rest.fill(run, false));
    }

    /// The colours of a pixel of the second image, before and after.
    fn colors_at(&self, (x, y): (i32, i32), (dx, dy): Offset) -> (Color, Color) {
        (color_at(self.pair.before, x - dx, y - dy), color_at(self.pair.after, x, y))
    }

    /// Reports and clears the areas that went from one flat colour to another. False when there were none.
    fn take_fills(&mut self, rest: &mut Bitmap) -> bool {
        let components = Components::of(rest);
        let mut parts: Vec<_> = components.list.iter().enumerate().filter(|(_, part)| part.pixels >= 40).collect();
        parts.sort_by_key(|(_, part)| Reverse(part.pixels));
        let (original, tolerance) = (rest.clone(), if self.pair.is_noisy() { 10 } else { 2 });
        let mut found = false;
        for (label, part) in parts.into_iter().take(MAX_AREAS) {
            let count = rest.count(part.rect);
            if count * 2 < part.pixels {
                continue;
            }
            let carrier =
                self.moves.iter().rev().find(|&&(rect, by)| shifted(rect, by).grown(2, 2).contains(part.rect));
            let offset = carrier.map_or((0, 0), |&(_, offset)| offset);
            let points = original.points(part.rect).step_by((count as usize / SAMPLES) | 1);
            let own = points.filter(|&(x, y)| components.label_at(x, y) == label);
            let samples: Vec<_> = own.map(|point| self.colors_at(point, offset)).collect();
            let like = |(from, to): (Color, Color)| {
                samples.iter().filter(move |(a, b)| a.difference(from) <= tolerance && b.difference(to) <= tolerance)
            };
            let Some(&usual) = samples.iter().step_by(7).max_by_key(|&&colors| like(colors).count()) else { continue };
            let (from, to) =
                (median_color(like(usual).map(|pair| pair.0)), median_color(like(usual).map(|pair| pair.1)));
            let share = like(usual).count() as f32 / samples.len() as f32;
            let is_solid = i64::from(part.pixels) * 2 >= part.rect.area() && part.rect.width.max(part.rect.height) >= 8;
            let is_frame = part.rect.width.min(part.rect.height) >= 20 && part.rect.width.max(part.rect.height) >= 60;
            if share < 0.35 || !(is_solid || is_frame) || from.difference(to) <= tolerance {
                continue;
            }
            let area = part.rect.grown(2, 2);
            let is_small = area.area() * 20 < rest.bounds.area();
            let blended: Vec<_> = rest
                .points(area)
                .filter(|&point| is_blend(self.colors_at(point, offset), (from, to), 6 * tolerance))
                .collect();
            if is_small && (self.pair.is_noisy() || blended.len() * 10 >= count as usize * 8) {
                rest.fill(area, false);
            } else {
                blended
                    .into_iter()
                    .for_each(|(x, y)| rest.words[y as usize * rest.stride + x as usize / 64] &= !(1 << (x % 64)));
                // Text is smoothed differently on another fill.
                let blocks =
                    self.evidence[1].ocr.blocks.iter().filter(|block| block.background.difference(to) <= tolerance);
                blocks
                    .filter(|block| area.contains(block.rect))
                    .for_each(|block| rest.fill(block.rect.grown(2, 2), false));
            }
            found = true;
            if let Some((old, new)) = is_solid.then(|| self.stretched(part.rect, (from, to), tolerance / 2)).flatten() {
                rest.fill(old.union(new).intersection(part.rect.grown(8, 8)), false);
                self.report(ChangeKind::Resized { from: old }, self.subject_at(new), new);
                continue;
            }
            let earlier = self.changes.iter().find_map(|change| match change.kind {
                ChangeKind::Color { from: a, to: b } if a.difference(from).max(b.difference(to)) <= tolerance => {
                    Some((a, b))
                }
                _ => None,
            });
            let (from, to) = earlier.unwrap_or((from, to));
            self.report(ChangeKind::Color { from, to }, self.subject_at(part.rect), part.rect);
        }
        found
    }

    /// The old and new box of a fill, if `strip` is what it gained or lost at one side.
    fn stretched(&self, strip: Rect, (from, to): (Color, Color), tolerance: u8) -> Option<(Rect, Rect)> {
        let images = [self.pair.before, self.pair.after];
        let bounds = self.differing.bounds;
        [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().find_map(|(dx, dy): Offset| {
            let (x, y) =
                (if dx > 0 { strip.right() - 1 } else { strip.x }, if dy > 0 { strip.bottom() - 1 } else { strip.y });
            let side = if dx == 0 { Rect::new(x, y, strip.width, 1) } else { Rect::new(x, y, 1, strip.height) };
            let at = |steps: i32| shifted(side, (dx * steps, dy * steps));
            let is = |rect: Rect, color: Color| {
                images.map(|pixels| strip_color(pixels, rect).difference(color) <= tolerance)
            };
            // Which colour is the box's: the one that is not also all along the strip's flanks.
            let flank = if dx == 0 {
                Rect::new(strip.x - 6, strip.y, 1, strip.height)
            } else {
                Rect::new(strip.x, strip.y - 6, strip.width, 1)
            };
            let (fill, ground) = if is(flank, from) == [true; 2] { (to, from) } else { (from, to) };
            let body = (CORNER..)
                .take_while(|&steps| bounds.contains(at(steps)) && is(at(steps), ground) == [false; 2])
                .last()?;
            let ends_alike = !bounds.contains(at(body + 1)) || is(at(body + 2), ground) == [true; 2];
            let (kept, is_box) =
                (at(1).union(at(body)), is(flank, ground) == [true; 2] && is(at(CORNER), fill) == [true; 2]);
            (is_box && ends_alike)
                .then(|| if fill == to { (kept, kept.union(strip)) } else { (kept.union(strip), kept) })
        })
    }

    /// If what stood in one of the boxes now stands in the other, the box that it left and its offset.
    fn move_between(&self, a: Rect, b: Rect) -> Option<(Rect, Offset)> {
        [(a, b), (b, a)].into_iter().find_map(|(from, to)| {
            let offset = (to.x - from.x, to.y - from.y);
            let has_left =
                contrast(self.pair.before, from.grown(2, 2)) > 32 && contrast(self.pair.after, from.grown(2, 2)) < 32;
            let fits = (from.width, from.height) == (to.width, to.height);
            (fits && has_left && self.pair.is_same(from, offset)).then_some((from, offset))
        })
    }

    /// The element that a box of the second image is, or else an area, named by the text in it.
    pub(super) fn subject_at(&self, rect: Rect) -> Subject {
        let after = self.evidence[1];
        let element = elements::of(after, |other| other.iou(rect) > 0.6).into_iter().next();
        element.map(|element| element.subject).unwrap_or_else(|| {
            let around = || after.ocr.blocks.iter().find(|block| rect.share_inside(block.rect.grown(4, 4)) > 0.5);
            let text = elements::text_in(after, rect).or_else(|| around().map(|block| block.text.clone()));
            let kind = if rect.area() * 2 > self.differing.bounds.area() { "background" } else { "area" };
            Subject { kind: kind.into(), text: text.filter(|_| kind == "area") }
        })
    }
}
