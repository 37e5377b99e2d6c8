//! The notes on the image as a whole.

use super::{Entry, Priority, appearance, counted, escape, spelled};
use crate::{
    Evidence, colors,
    evidence::{AnnotationKind, Rect, UnreadReason},
};

/// The most boxes that one note lists.
const MAX_BOXES: usize = 6;

/// The most characters that are repeated of the text in a drawn box.
const MAX_TARGET: usize = 120;

pub(super) fn entries(evidence: &Evidence) -> Vec<Entry> {
    let mut notes = Vec::new();
    notes.extend(palette(evidence));
    notes.extend(evidence.warnings.iter().map(|warning| escape::content(warning)));
    if evidence.masked > 0 {
        let scope = if evidence.region.is_some() { " in the whole image" } else { "" };
        notes.push(format!("{} masked{scope}, as [masked] or ***", counted(evidence.masked, "secret")));
    }
    if evidence.ocr.blocks.is_empty() {
        notes.push("no text was read".into());
    }
    for annotation in &evidence.annotations {
        let verb = if annotation.kind == AnnotationKind::Arrow { "points at" } else { "around" };
        let target = if annotation.text.is_empty() {
            "no text".into()
        } else {
            appearance::shortened(&annotation.text, MAX_TARGET)
        };
        let (color, kind) = (colors::name(annotation.color), spelled(annotation.kind));
        notes.push(format!("drawn on the image: {color} {kind} {} {verb} {target}", annotation.rect));
    }
    notes.extend(unread(evidence));
    let entry = |note| Entry { text: format!("«{note}»"), rect: None, priority: Priority::Summary, heading: None };
    notes.into_iter().map(entry).collect()
}

/// The main colours, and the largest accent if they are all greys.
fn palette(evidence: &Evidence) -> Option<String> {
    let palette = &evidence.colors.palette;
    let mut shown: Vec<_> = palette.iter().take(3).filter(|swatch| swatch.ratio >= 0.02).collect();
    if shown.iter().all(|swatch| swatch.hex.chroma() < 60) {
        shown.extend(palette.iter().find(|swatch| swatch.hex.chroma() >= 60));
    }
    let described = shown.iter().map(|swatch| {
        let share = if swatch.ratio < 0.01 { "<1".into() } else { format!("{:.0}", swatch.ratio * 100.0) };
        format!("{} {} {share}%", escape::content(&swatch.name), swatch.hex)
    });
    (!shown.is_empty()).then(|| described.collect::<Vec<_>>().join(", "))
}

/// Icons, pictures and doubtful characters are noted where they stand.
fn unread(evidence: &Evidence) -> Vec<String> {
    let boxes = |reason| evidence.unread.iter().filter(move |area| area.reason == reason).map(|area| area.rect);
    let mut notes = Vec::new();
    if boxes(UnreadReason::Blank).next().is_some() {
        notes.push("the image is blank, or nearly".into());
    }
    let mut has_hint = evidence.warnings.iter().any(|warning| warning.contains("--ocr"));
    for (reason, what) in [
        (UnreadReason::TextTooSmall, "text too small"),
        (UnreadReason::UnknownScript, "text in an unknown script"),
        (UnreadReason::Illegible, "illegible text"),
    ] {
        let rects: Vec<Rect> = boxes(reason).collect();
        let Some(all) = Rect::around(rects.iter().copied()) else { continue };
        let places = if rects.len() <= MAX_BOXES {
            rects.iter().map(Rect::to_string).collect::<Vec<_>>().join(" ")
        } else {
            format!("in {} places within {all}", rects.len())
        };
        let engine = &evidence.ocr.engine;
        let may_help = !has_hint && engine.starts_with("builtin") && !engine.contains("paddle");
        has_hint |= may_help;
        let hint = if may_help { "; the user's option --ocr builtin+paddle may read it" } else { "" };
        notes.push(format!("not read: {what} {places}{hint}"));
    }
    notes
}
