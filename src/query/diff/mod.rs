//! What changed between two images, in words.
//!
//! The pixels decide whether something changed, and the evidence says what it is. So a line that OCR reads in two
//! ways is no change, and a change that the evidence cannot name is still listed as an area.

mod areas;
mod elements;
mod icons;
mod pixels;
mod scale;
mod shift;
mod styles;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::borrow::Cow;

use serde::Serialize;

use self::{
    pixels::{Offset, Pair},
    shift::Shift,
};
use crate::{
    Evidence, Picture,
    evidence::{Border, Color, Rect, Shadow, State},
    segment::Bitmap,
    style::Canvas,
};

/// The most slides of content, such as rows put in at different places, that are named.
const MAX_SHIFTS: usize = 4;

/// A corner or hairline is smoothed a little differently in another place, over up to this many pixels.
const SMOOTHING: i32 = 4;

/// The changes from one image to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    /// Whether every pixel is the same.
    pub identical: bool,
    /// The width and height of the first image.
    pub before: (u32, u32),
    /// The width and height of the second.
    pub after: (u32, u32),
    /// When the second shows the same at another scale, by how much. Boxes are then in the first's pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    /// The part whose changes are listed; absent when it is the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Rect>,
    /// Scrolling and rows first, then text and states, and unexplained areas last.
    pub changes: Vec<Change>,
}

impl Diff {
    /// Drops the changes that lie outside `region`, both before and after.
    pub fn keep_within(&mut self, region: Rect) {
        self.region = Some(region);
        self.changes.retain(|change| {
            let earlier = match change.kind {
                ChangeKind::Moved { dx, dy } => pixels::shifted(change.rect, (-dx, -dy)),
                ChangeKind::Resized { from } => from,
                _ => change.rect,
            };
            change.rect.intersects(region) || earlier.intersects(region)
        });
    }
}

/// One change.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// What happened.
    #[serde(flatten)]
    pub kind: ChangeKind,
    /// To what.
    pub subjects: Vec<Subject>,
    /// Where they are now or, if they vanished, where they were.
    #[serde(flatten)]
    pub rect: Rect,
}

/// Something that changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subject {
    /// `text`, `row`, `icon`, `area`, or the kind of a control, region or shape.
    pub kind: String,
    /// The text that it is, or that labels it.
    pub text: Option<String>,
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Text was replaced.
    Text {
        /// The old text.
        from: String,
        /// The new text.
        to: String,
    },
    /// A control was switched.
    State {
        /// Its new state.
        to: State,
    },
    /// It is new.
    Appeared,
    /// It is gone.
    Vanished,
    /// It has another colour.
    Color {
        /// The old colour.
        from: Color,
        /// The new colour.
        to: Color,
    },
    /// It has another size.
    Resized {
        /// The old box.
        from: Rect,
    },
    /// It stands elsewhere.
    Moved {
        /// Pixels to the right.
        dx: i32,
        /// Pixels down.
        dy: i32,
    },
    /// The content of this area was scrolled. The subjects are the rows that came into view.
    Scrolled {
        /// Pixels that it moved to the right.
        dx: i32,
        /// Pixels that it moved down.
        dy: i32,
    },
    /// Rows were put in.
    Inserted {
        /// Pixels that what is below them moved down.
        dy: i32,
    },
    /// Rows were taken out.
    Removed {
        /// Pixels that what was below them moved down, which is 0 or less.
        dy: i32,
    },
    /// Its corners are rounded differently.
    Radius {
        /// The old radii, in pixels, clockwise from the top left.
        from: [f32; 4],
        /// The new radii.
        to: [f32; 4],
    },
    /// It has another border.
    Border {
        /// The old border.
        from: Option<Border>,
        /// The new border.
        to: Option<Border>,
    },
    /// It has another shadow.
    Shadow {
        /// The old shadow.
        from: Option<Shadow>,
        /// The new shadow.
        to: Option<Shadow>,
    },
    /// The same text is set in another size.
    FontSize {
        /// The old em, in pixels.
        from: u32,
        /// The new em.
        to: u32,
    },
    /// The same text is set in another weight.
    FontWeight {
        /// The old weight, as CSS's number.
        from: u16,
        /// The new weight.
        to: u16,
    },
    /// An icon was replaced.
    Icon {
        /// The old icon's name, if it has one.
        from: Option<String>,
        /// The new icon's.
        to: Option<String>,
    },
    /// Pixels differ, in a way that has no name.
    Other,
}

/// The work of one comparison.
struct Comparison<'a> {
    pair: Pair<'a>,
    evidence: [&'a Evidence; 2],
    canvases: [Canvas<'a>; 2],
    /// The pixels that differ in place.
    differing: Bitmap,
    changes: Vec<Change>,
    /// Boxes of the first image that moved, and by how much.
    moves: Vec<(Rect, Offset)>,
    /// Boxes whose differences a change accounts for.
    explained: Vec<Rect>,
    /// Boxes in which a changed shadow accounts for the soft differences.
    shadowed: Vec<Rect>,
}

impl Comparison<'_> {
    /// Whether anything differs in or next to a box, or part of it is in one image alone.
    fn touches(&self, rect: Rect) -> bool {
        !self.differing.bounds.contains(rect) || self.differing.count(rect.grown(1, 1)) > 0
    }

    /// Things that moved alike, or took the same colour, are one change.
    fn report(&mut self, kind: ChangeKind, subject: Subject, rect: Rect) {
        let is_shared = matches!(kind, ChangeKind::Moved { .. } | ChangeKind::Color { .. });
        let is_alike = |other: &&mut Change| {
            let is_text = |subject: &Subject| subject.kind == "text";
            other.kind == kind
                && (matches!(kind, ChangeKind::Moved { .. }) || is_text(&other.subjects[0]) == is_text(&subject))
        };
        match self.changes.iter_mut().filter(|_| is_shared).find(is_alike) {
            Some(change) => {
                change.rect = change.rect.union(rect);
                if subject.text.is_none() || change.subjects.iter().take(8).all(|other| other.text != subject.text) {
                    change.subjects.push(subject);
                }
            }
            None => self.changes.push(Change { kind, subjects: vec![subject], rect }),
        }
    }

    fn report_move(&mut self, subject: Subject, from: Rect, (dx, dy): Offset) {
        self.moves.push((from, (dx, dy)));
        self.report(ChangeKind::Moved { dx, dy }, subject, pixels::shifted(from, (dx, dy)));
    }
}

/// Compares two pictures, each with the evidence of all of it. They are aligned at the top left.
pub fn compare(before: (&Picture, &Evidence), after: (&Picture, &Evidence)) -> Diff {
    let sizes = [before.0, after.0].map(|picture| picture.pixels().dimensions());
    let identical = before.0.pixels() == after.0.pixels();
    let mut diff =
        Diff { identical, before: sizes[0], after: sizes[1], scale: None, region: None, changes: Vec::new() };
    if identical {
        return diff;
    }
    diff.scale = scale::between(before.1, after.1);
    let (pixels, evidence) = match diff.scale {
        Some(_) => {
            (Cow::Owned(scale::pixels(after.0.pixels(), sizes[0])), Cow::Owned(scale::evidence(after.1, sizes[0])))
        }
        None => (Cow::Borrowed(after.0.pixels()), Cow::Borrowed(after.1)),
    };
    let is_jpeg = [before.0, after.0].iter().any(|picture| picture.metadata().format == "JPEG");
    let pair = Pair::new(before.0.pixels(), &pixels, is_jpeg, diff.scale.is_some());
    diff.changes = changes(&pair, [before.1, &evidence], MAX_SHIFTS);
    shift::join_rows(&mut diff.changes, [before.1, &evidence]);
    diff.changes.sort_by_key(|change| {
        let rank = match change.kind {
            ChangeKind::Scrolled { .. } | ChangeKind::Inserted { .. } | ChangeKind::Removed { .. } => 0,
            ChangeKind::Text { .. } | ChangeKind::State { .. } => 1,
            ChangeKind::Resized { .. } | ChangeKind::Moved { .. } => 3,
            ChangeKind::Other => 4,
            _ => 2,
        };
        (rank, change.rect.y, change.rect.x)
    });
    diff
}

/// Takes out up to `shifts` slides of content, and compares what is left in place.
fn changes(pair: &Pair, evidence: [&Evidence; 2], shifts: usize) -> Vec<Change> {
    let Some(shift) = (shifts > 0).then(|| Shift::find(pair, evidence)).flatten() else {
        return changes_in_place(pair, evidence);
    };
    let (pixels, slid) = (shift.pixels(pair), shift.evidence(evidence));
    let mut changes = changes(&pair.with_before(&pixels), [&slid, evidence[1]], shifts - 1);
    // What floats over the content did not slide, so it now seems to have slid back.
    let back = (-shift.offset.0, -shift.offset.1);
    let has_stayed = |rect: Rect| pair.is_same(rect, (0, 0)) && pixels::contrast(pair.after, rect.grown(1, 1)) > 0;
    let is_smoothing = |rect: Rect| rect.width.min(rect.height) <= 1 || rect.width.max(rect.height) <= SMOOTHING;
    changes.retain(|change| match change.kind {
        ChangeKind::Moved { dx, dy } => (dx, dy) != back,
        ChangeKind::Other if is_smoothing(change.rect) => false,
        ChangeKind::Appeared | ChangeKind::Vanished | ChangeKind::Color { .. } | ChangeKind::Other => {
            !has_stayed(change.rect) && !has_stayed(pixels::shifted(change.rect, back))
        }
        _ => true,
    });
    changes.push(shift.change);
    changes
}

fn changes_in_place(pair: &Pair, evidence: [&Evidence; 2]) -> Vec<Change> {
    let canvas = |pixels, evidence| Canvas { is_lossy: pair.is_noisy(), ..Canvas::new(pixels, evidence) };
    let mut comparison = Comparison {
        pair: *pair,
        evidence,
        canvases: [canvas(pair.before, evidence[0]), canvas(pair.after, evidence[1])],
        differing: pair.differing(),
        changes: Vec::new(),
        moves: Vec::new(),
        explained: Vec::new(),
        shadowed: Vec::new(),
    };
    comparison.mark_changed_strokes();
    comparison.compare_elements();
    comparison.compare_text();
    comparison.compare_icons();
    comparison.compare_styles();
    comparison.compare_areas();
    comparison.changes
}

/// The boxes that a comparison uses.
fn boxes_mut(evidence: &mut Evidence) -> impl Iterator<Item = &mut Rect> {
    (evidence.ocr.blocks.iter_mut().map(|block| &mut block.rect))
        .chain(evidence.controls.iter_mut().map(|control| &mut control.rect))
        .chain(evidence.icons.iter_mut().map(|icon| &mut icon.rect))
        .chain(evidence.unread.iter_mut().map(|area| &mut area.rect))
        .chain(evidence.tables.iter_mut().map(|table| &mut table.rect))
        .chain(evidence.layout.regions.iter_mut().map(|region| &mut region.rect))
        .chain(evidence.layout.shapes.iter_mut().map(|shape| &mut shape.rect))
        .chain(evidence.layout.lines.iter_mut().map(|line| &mut line.rect))
        .chain(&mut evidence.layout.boxes)
}
