//! Content that slid as a whole: a pane that was scrolled, or rows that made way for another.
//!
//! The slide is applied to the first image, so that all else is then compared in place.

use std::collections::HashMap;

use image::RgbImage;

use super::{
    Change, ChangeKind, Subject,
    pixels::{Offset, Pair, shifted},
};
use crate::{
    Evidence,
    evidence::{Block, Rect},
    geometry::{on_one_row, rows},
    segment::sample::color_at,
    style::{Canvas, lettering},
};

/// Steps in brightness that differ by no more than this, and half the lesser, are the same: exactly, and with noise.
const SAME_STEP: (u8, u8) = (6, 40);
/// A scrollbar lies within this many ems of the end of its pane.
const SCROLLBAR: f32 = 1.3;
/// With no edge to slide under, it takes this many lines going out and coming in to be sure of scrolling.
const SCROLLED_LINES: usize = 2;

/// One line of text in both images, turned so that it slid up or down.
#[derive(Clone, Copy)]
struct Anchor {
    rect: Rect,
    by: i32,
}

/// One image, turned so that its content slid up or down.
struct View<'a> {
    pixels: &'a RgbImage,
    evidence: &'a Evidence,
    is_sideways: bool,
}

impl View<'_> {
    fn turned(&self, rect: Rect) -> Rect {
        if self.is_sideways { rect.transposed() } else { rect }
    }

    fn bounds(&self) -> Rect {
        self.turned(Rect::of_size(self.pixels.dimensions()))
    }

    /// The larger change of brightness to the right or down. Unlike colour, it is the same on either stripe of a table.
    fn step(&self, x: i32, y: i32) -> u8 {
        let (x, y) = if self.is_sideways { (y, x) } else { (x, y) };
        let [own, right, below] = [(x, y), (x + 1, y), (x, y + 1)].map(|(x, y)| color_at(self.pixels, x, y).luma());
        own.abs_diff(right).max(own.abs_diff(below))
    }

    fn blocks_in(&self, area: Rect) -> Vec<&Block> {
        self.evidence.ocr.blocks.iter().filter(|block| self.turned(block.rect).share_inside(area) > 0.5).collect()
    }
}

/// The two images by where the content is: what is at `y` in `high` is at `y + distance` in `low`.
struct Slide<'a> {
    high: View<'a>,
    low: View<'a>,
    distance: i32,
    tolerance: u8,
}

impl Slide<'_> {
    /// How many pixels of a strip of `high` are unlike those `down` below them in `low`.
    fn misfit(&self, strip: Rect, down: i32) -> i32 {
        let points = (strip.y..strip.bottom()).flat_map(|y| (strip.x..strip.right()).map(move |x| (x, y)));
        let steps = points.map(|(x, y)| (self.high.step(x, y), self.low.step(x, y + down)));
        steps.filter(|&(a, b)| a.abs_diff(b) > self.tolerance.saturating_add(a.min(b) / 2)).count() as i32
    }

    /// How many of `strips`, each with its place if it stayed, slid. Of equally good counts, the greatest.
    fn extent(&self, strips: impl Iterator<Item = (Rect, Rect)>) -> i32 {
        let gains = strips.map(|(slid, stayed)| self.misfit(stayed, 0) - self.misfit(slid, self.distance));
        let totals = gains.scan(0, |total, gain| {
            *total += gain;
            Some(*total)
        });
        std::iter::once(0).chain(totals).zip(0..).max().map_or(0, |(_, count)| count)
    }

    /// The area, the same in both images, in which the content slid. `core` is a part of `high` that surely did.
    fn pane(&self, core: Rect) -> Rect {
        let row = |y: i32| Rect { y, height: 1, ..core };
        let top = core.y - self.extent((0..core.y).rev().map(|y| (row(y), row(y))));
        let end = self.high.bounds().height.min(self.low.bounds().height - self.distance);
        let bottom = core.bottom() + self.extent((core.bottom()..end).map(|y| (row(y), row(y + self.distance))));
        // The last row has no step down to compare.
        let bottom = if bottom + 1 == end { end } else { bottom };
        let column = |x: i32| (Rect::from_edges(x, top, x + 1, bottom), Rect::from_edges(x, top, x + 1, bottom));
        let left = core.x - self.extent((0..core.x).rev().map(column));
        let width = self.high.bounds().width.min(self.low.bounds().width);
        let right = core.right() + self.extent((core.right()..width).map(column));
        Rect::from_edges(left, top, right, bottom + self.distance)
    }

    /// Whether the pane starts at the image's edge, or under an edge that stayed, such as a fixed header's.
    fn is_clipped(&self, pane: Rect, core: Rect) -> bool {
        let seam = Rect { y: pane.y - 1, height: 1, ..core };
        pane.y == 0 || 2 * self.misfit(seam, self.distance) > seam.width
    }

    /// Whether the line above the pane is one more row like its first, and no heading.
    fn follows_a_like_row(&self, pane: Rect, first: &[&Block]) -> bool {
        let above = self.low.blocks_in(Rect { y: pane.y - self.distance, height: self.distance, ..pane });
        let Some(last) = rows(above, |block| block.rect).pop() else { return false };
        let look = |block: &Block| (lettering::weight(block), block.text.contains(|c: char| c.is_numeric()));
        let has_peer = |own: &&&Block| first.iter().any(|it| it.rect.overlap_x(own.rect) > 0 && look(it) == look(own));
        last.iter().all(|block| has_peer(&block))
    }
}

/// A slide that was found. Boxes are the image's own.
pub(super) struct Shift {
    pub change: Change,
    pub offset: Offset,
    /// What slid and is still in view, where it was.
    kept: Rect,
    /// What is no longer in view, where it was.
    gone: Rect,
    /// Parts of the second image that are new, and so are not compared.
    new: Vec<Rect>,
}

/// The lines that stand once in each image, and slid along one axis.
fn anchors(evidence: [&Evidence; 2], is_sideways: bool) -> Vec<Anchor> {
    let [old, new] = evidence.map(|evidence| {
        let mut places: HashMap<&str, Option<Rect>> = HashMap::new();
        for block in &evidence.ocr.blocks {
            let rect = if is_sideways { block.rect.transposed() } else { block.rect };
            places.entry(&block.text).and_modify(|place| *place = None).or_insert(Some(rect));
        }
        places
    });
    let anchor = |(text, from): (&&str, &Option<Rect>)| {
        let (from, to) = from.zip(*new.get(text)?)?;
        let is_same =
            (to.x - from.x).abs().max((to.height - from.height).abs()).max((to.width - from.width).abs()) <= 2;
        (is_same && (to.y - from.y).abs() > 2).then_some(Anchor { rect: from, by: to.y - from.y })
    };
    let mut anchors: Vec<Anchor> = old.iter().filter_map(anchor).collect();
    anchors.sort_by_key(|anchor| (anchor.rect.y, anchor.rect.x, anchor.rect.width));
    anchors
}

fn row_subjects(blocks: &[&Block]) -> Vec<Subject> {
    let subject = |row: Vec<&&Block>| {
        let cells: Vec<&str> = row.iter().map(|block| block.text.as_str()).collect();
        Subject { kind: "row".into(), text: Some(cells.join(" | ")) }
    };
    rows(blocks, |block| block.rect).into_iter().map(subject).collect()
}

fn find_along(pair: &Pair, evidence: [&Evidence; 2], is_sideways: bool) -> Option<Shift> {
    let turned = |rect: Rect| if is_sideways { rect.transposed() } else { rect };
    let offset_of = |by: i32| if is_sideways { (by, 0) } else { (0, by) };
    let all = anchors(evidence, is_sideways);
    // A value may turn up elsewhere by chance, but two seldom do so at one distance.
    let mut votes: HashMap<i32, usize> = HashMap::new();
    all.iter().for_each(|anchor| *votes.entry(anchor.by).or_default() += 1);
    let most = *votes.values().max()?;
    let sure: Vec<&Anchor> = all.iter().filter(|it| votes[&it.by] >= most.min(2).max(most / 8)).collect();
    let aligned = pair.align(turned(sure[0].rect), offset_of(sure[0].by));
    let by = aligned.0 + aligned.1;
    if aligned != offset_of(by) || by == 0 {
        return None;
    }
    // What slid further, past a second new row, slid this far too.
    let sliding = sure.iter().filter(|anchor| anchor.by * by.signum() >= by.abs() - 1);
    let in_high = |anchor: &&Anchor| shifted(anchor.rect, (0, by.min(0)));
    let [before, after] = [(pair.before, evidence[0]), (pair.after, evidence[1])].map(|(pixels, evidence)| View {
        pixels,
        evidence,
        is_sideways,
    });
    let (high, low) = if by > 0 { (before, after) } else { (after, before) };
    let core = Rect::around(sliding.map(in_high))?.intersection(high.bounds());
    let tolerance = if pair.is_noisy() { SAME_STEP.1 } else { SAME_STEP.0 };
    let slide = Slide { high, low, distance: by.abs(), tolerance };

    let pane = slide.pane(core);
    let near = Rect { height: slide.distance, ..pane };
    let far = Rect { y: pane.bottom() - slide.distance, ..near };
    let (first, last) = (slide.low.blocks_in(near), slide.high.blocks_in(far));
    let lines = rows(&first, |block| slide.low.turned(block.rect)).len();
    let is_cut = |view: &View| {
        let seam = Rect { y: pane.y, height: 1, ..core };
        view.evidence.ocr.blocks.iter().any(|block| view.turned(block.rect).grown(0, 1).intersects(seam))
    };
    let is_clipped = slide.is_clipped(pane, core);
    let is_scroll = most > 1
        && match last.is_empty() {
            true => is_clipped && (pane.y == 0 && lines > 0 || is_cut(&slide.high) || is_cut(&slide.low)),
            false => is_clipped || lines >= SCROLLED_LINES && !slide.follows_a_like_row(pane, &first),
        };
    let is_elsewhere = |block: &&Block| {
        let own = slide.low.turned(block.rect);
        all.iter().any(|it| shifted(it.rect, (0, if by > 0 { it.by } else { 0 })) == own && it.by * by < 0)
    };
    // Rows that changed places are moves, and so is text that only made room.
    let is_row = !is_sideways
        && first.iter().any(|block| block.rect.overlap_x(core) > 0)
        && 2 * first.iter().copied().filter(is_elsewhere).count() < first.len();
    let (dx, dy) = offset_of(by);
    let (gone, new) = if by > 0 { (far, near) } else { (near, far) };
    let mut new = vec![turned(new)];
    let change = if is_scroll {
        let reach = Canvas::new(pair.after, evidence[1]).ems(SCROLLBAR);
        let bar = turned(Rect { x: pane.right() - reach, width: 2 * reach, ..pane });
        new.extend(evidence[1].ocr.blocks.iter().all(|block| !block.rect.intersects(bar)).then_some(bar));
        let subjects = row_subjects(if by > 0 { &first } else { &last });
        let rect = turned(pane).intersection(Rect::of_size(pair.after.dimensions()));
        Change { kind: ChangeKind::Scrolled { dx, dy }, subjects, rect }
    } else if is_row {
        let kind = if by > 0 { ChangeKind::Inserted { dy } } else { ChangeKind::Removed { dy } };
        Change { kind, subjects: row_subjects(&first), rect: Rect::around(first.iter().map(|block| block.rect))? }
    } else {
        return None;
    };
    let kept = Rect { y: pane.y - by.min(0), height: pane.height - slide.distance, ..pane };
    Some(Shift { change, offset: (dx, dy), kept: turned(kept), gone: turned(gone), new })
}

impl Shift {
    pub fn find(pair: &Pair, evidence: [&Evidence; 2]) -> Option<Self> {
        find_along(pair, evidence, false).or_else(|| find_along(pair, evidence, true))
    }

    /// The first image as it would be after the slide, at the size of the second.
    pub fn pixels(&self, pair: &Pair) -> RgbImage {
        let mut slid = pair.after.clone();
        let mut copy = |source: &RgbImage, from: Rect, offset: Offset| {
            let target = shifted(Rect::of_size(pair.after.dimensions()), (-offset.0, -offset.1));
            let from = from.intersection(Rect::of_size(source.dimensions())).intersection(target);
            for (row, y) in crate::segment::sample::rows(source, from).zip(from.y + offset.1..) {
                let start = 3 * (y as usize * pair.after.width() as usize + (from.x + offset.0) as usize);
                (*slid)[start..][..3 * row.len()].copy_from_slice(row.as_flattened());
            }
        };
        copy(pair.before, Rect::of_size(pair.before.dimensions()), (0, 0));
        copy(pair.before, self.kept, self.offset);
        self.new.iter().for_each(|&rect| copy(pair.after, rect, (0, 0)));
        slid
    }

    /// The first image's evidence as it would be after the slide, with the second's for what is new.
    pub fn evidence(&self, [before, after]: [&Evidence; 2]) -> Evidence {
        let mut slid = before.clone();
        let is_in = |rect: Rect, area: Rect| rect.share_inside(area) > 0.5;
        let stays = |rect: Rect| !is_in(rect, self.gone);
        slid.ocr.blocks.retain(|it| stays(it.rect));
        slid.controls.retain(|it| stays(it.rect));
        slid.icons.retain(|it| stays(it.rect));
        slid.unread.retain(|it| stays(it.rect));
        slid.layout.shapes.retain(|it| stays(it.rect));
        slid.layout.boxes.retain(|&rect| stays(rect));
        for rect in super::boxes_mut(&mut slid) {
            if rect.share_inside(self.kept.grown(2, 2)) > 0.9 {
                *rect = shifted(*rect, self.offset);
            } else if self.kept.contains_point((rect.center().0, rect.bottom() - 1)) {
                // A card that holds the rows has grown with them.
                rect.height = (rect.height + self.offset.1).max(1);
            }
        }
        slid.ocr.blocks.extend(after.ocr.blocks.iter().filter(|block| is_in(block.rect, self.new[0])).cloned());
        slid
    }
}

/// Joins texts that appeared or vanished side by side in a table into one change of a row, as at the table's end.
pub(super) fn join_rows(changes: &mut Vec<Change>, evidence: [&Evidence; 2]) {
    let kinds =
        [(ChangeKind::Vanished, ChangeKind::Removed { dy: 0 }), (ChangeKind::Appeared, ChangeKind::Inserted { dy: 0 })];
    for ((of_text, of_row), evidence) in kinds.into_iter().zip(evidence) {
        for table in &evidence.tables {
            let is_cell =
                |change: &mut Change| change.kind == of_text && table.rect.contains_point(change.rect.center());
            for mut cells in rows(changes.extract_if(.., is_cell), |change| change.rect) {
                let band = Rect::around(cells.iter().map(|cell| cell.rect)).unwrap_or_default();
                let in_row = |block: &&Block| table.rect.intersects(block.rect) && on_one_row(block.rect, band);
                let blocks: Vec<&Block> = evidence.ocr.blocks.iter().filter(in_row).collect();
                let is_whole = blocks.iter().all(|block| cells.iter().any(|cell| cell.rect.intersects(block.rect)));
                if is_whole && blocks.len() > 1 {
                    changes.push(Change { kind: of_row.clone(), subjects: row_subjects(&blocks), rect: band });
                } else {
                    changes.append(&mut cells);
                }
            }
        }
    }
}
