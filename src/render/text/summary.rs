//! The notes on the image as a whole.

use super::{
    Entry, Priority,
    appearance::{self, VIVID},
    counted, escape, fault, spelled,
};
use crate::{
    Evidence, colors,
    evidence::{Annotation, Line, NodeKind, Orientation, PageNode, UnreadReason},
    geometry::Grid,
};

/// The most rules that are noted, and the least share of the image's width that one runs.
const MOST_RULES: usize = 4;
const LONG_RULE: f32 = 0.125;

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
    notes.extend(evidence.annotations.iter().map(drawn));
    if evidence.unread.iter().any(|area| area.reason == UnreadReason::Blank) {
        notes.push("the image is blank, or nearly".into());
    }
    notes.extend(fault::notes(&evidence.faults));
    notes.extend(rules(evidence));
    let entry = |note| Entry { text: format!("«{note}»"), rect: None, priority: Priority::Summary, heading: None };
    notes.into_iter().map(entry).collect()
}

fn drawn(annotation: &Annotation) -> String {
    let mut words = vec![colors::name(annotation.color), spelled(annotation.kind), annotation.rect.to_string()];
    words.extend(
        annotation.label.as_ref().map(|label| format!("labelled {}", appearance::shortened(label, MAX_TARGET))),
    );
    words.push(match annotation.tip {
        Some((x, y)) => format!("points at @{x},{y},"),
        None if annotation.kind == crate::evidence::AnnotationKind::Arrow => "points at".into(),
        None => "around".into(),
    });
    let has_text = !annotation.text.is_empty();
    words.push(if has_text { appearance::shortened(&annotation.text, MAX_TARGET) } else { "no text".into() });
    format!("drawn on the image: {}", words.join(" "))
}

/// The main colours, and the largest accent if they are all greys.
fn palette(evidence: &Evidence) -> Option<String> {
    let palette = &evidence.colors.palette;
    let mut shown: Vec<_> = palette.iter().take(3).filter(|swatch| swatch.ratio >= 0.02).collect();
    if shown.iter().all(|swatch| swatch.hex.chroma() < VIVID) {
        shown.extend(palette.iter().find(|swatch| swatch.hex.chroma() >= VIVID));
    }
    let described = shown.iter().map(|swatch| {
        let share = if swatch.ratio < 0.01 { "<1".into() } else { format!("{:.0}", swatch.ratio * 100.0) };
        format!("{} {} {share}%", escape::content(&swatch.name), swatch.hex)
    });
    (!shown.is_empty()).then(|| described.collect::<Vec<_>>().join(", "))
}

/// Long rules in a colour. Grey ones only separate what the layout already shows apart.
fn rules(evidence: &Evidence) -> impl Iterator<Item = String> {
    let figures = evidence.tree.iter().flat_map(PageNode::walk).filter(|node| node.kind != NodeKind::Region);
    let figures = Grid::new(figures.filter_map(|node| evidence.own_box(node)).map(|rect| rect.grown(2, 2)));
    let regions = Grid::new(evidence.layout.regions.iter().map(|region| region.rect));
    let stands_out = move |line: &&Line| {
        let is_long = line.rect.width.max(line.rect.height) as f32 >= LONG_RULE * evidence.metadata.width as f32;
        let is_border = regions.rects_touching(line.rect).any(|region| !region.grown(-3, -3).intersects(line.rect));
        line.color.chroma() >= VIVID && is_long && !is_border && !figures.holds(line.rect)
    };
    evidence.layout.lines.iter().filter(stands_out).take(MOST_RULES).map(|line| {
        let direction = if line.orientation == Orientation::Vertical { "vertical " } else { "" };
        format!("{} {direction}line {}", colors::name(line.color), line.rect)
    })
}
