//! What changed between two images, in words.
//!
//! The pixels decide whether something changed, and the evidence says what it is. So a line that OCR reads in two
//! ways is no change, and a change that the evidence cannot name is still listed as an area.

mod areas;
mod elements;
mod pixels;
mod scale;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::borrow::Cow;

use serde::Serialize;

use self::pixels::{Offset, Pair};
use crate::{
    Evidence, Picture,
    evidence::{Color, Rect, State},
    segment::Bitmap,
};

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
    /// Text and states first, unexplained areas last.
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
    /// `text`, `area`, or the kind of a control, region or shape.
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
    /// Pixels differ, in a way that has no name.
    Other,
}

/// The work of one comparison.
struct Comparison<'a> {
    pair: Pair<'a>,
    evidence: [&'a Evidence; 2],
    /// The pixels that differ in place.
    differing: Bitmap,
    changes: Vec<Change>,
    /// Boxes of the first image that moved, and by how much.
    moves: Vec<(Rect, Offset)>,
    /// Boxes whose differences a change accounts for.
    explained: Vec<Rect>,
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
    let mut comparison = Comparison {
        differing: pair.differing(),
        pair,
        evidence: [before.1, &evidence],
        changes: Vec::new(),
        moves: Vec::new(),
        explained: Vec::new(),
    };
    comparison.compare_elements();
    comparison.compare_text();
    comparison.compare_areas();
    diff.changes = comparison.changes;
    diff.changes.sort_by_key(|change| {
        let rank = match change.kind {
            ChangeKind::Text { .. } | ChangeKind::State { .. } => 0,
            ChangeKind::Appeared | ChangeKind::Vanished | ChangeKind::Color { .. } => 1,
            ChangeKind::Resized { .. } | ChangeKind::Moved { .. } => 2,
            ChangeKind::Other => 3,
        };
        (rank, change.rect.y, change.rect.x)
    });
    diff
}
