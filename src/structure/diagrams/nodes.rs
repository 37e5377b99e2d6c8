//! Gathers shapes, frames and icons into nodes and groups, and gives each its text.

use super::{
    faces::Faces,
    frames, icons,
    ink::Drawing,
    shapes::{self, Shape},
    text::{self, Paragraph, Phrase},
};
use crate::{
    evidence::{NodeShape, Rect},
    geometry::assign,
    structure::scene::Scene,
};

/// A group's title lies within this many ems of its top or bottom.
pub(super) const TITLE_REACH: f32 = 2.2;

/// A node or a group, before it has an id.
pub(super) struct Part {
    pub shape: Shape,
    /// With the rows of a class or entity.
    pub text: Paragraph,
    pub is_group: bool,
}

impl Part {
    /// Text that has no outline.
    pub fn of_text(text: Paragraph) -> Option<Self> {
        Some(Self { shape: Shape::bare(text.rect.grown(1, 1), NodeShape::Text, None)?, text, is_group: false })
    }

    pub fn rect(&self) -> Rect {
        self.shape.rect()
    }

    /// Its label, and the rows under its first rule.
    pub fn label_and_rows(&self) -> (String, Vec<String>) {
        let first = self.shape.dividers.iter().find(|&&y| y > self.text.rect.y).copied().unwrap_or(i32::MAX);
        let (label, rows) = self.text.phrases.iter().cloned().partition(|phrase| phrase.rect.y < first);
        (Paragraph::of(label).text(), Paragraph::of(rows).lines())
    }
}

/// The index of the smallest shape that holds `rect`. Shapes are listed largest first.
fn holder(shapes: &[Shape], rect: Rect) -> Option<usize> {
    shapes.iter().rposition(|shape| shape.outline.contains(rect.center()) && rect.share_inside(shape.rect()) > 0.6)
}

/// All the shapes, largest first.
fn all_shapes(scene: &Scene, drawing: &Drawing, strokes: &[Rect], phrases: &[Phrase]) -> Vec<Shape> {
    let faces = Faces::find(drawing, phrases);
    let mut shapes = shapes::find(drawing, &faces, phrases);
    let mut texts: Vec<Vec<Phrase>> = vec![Vec::new(); shapes.len() + 1];
    phrases.iter().for_each(|phrase| texts[holder(&shapes, phrase.rect).unwrap_or(shapes.len())].push(phrase.clone()));
    // A shape that its text fills has no room for icons.
    let (mut filled, mut captions) = (Vec::new(), Vec::new());
    for (at, text) in texts.into_iter().map(Paragraph::of).enumerate().filter(|(_, text)| !text.phrases.is_empty()) {
        let paragraphs = text::paragraphs(drawing, text.phrases);
        match shapes.get(at).filter(|shape| paragraphs.len() == 1 || !shape.dividers.is_empty()) {
            Some(shape) => filled.push(shape.rect()),
            None => captions.extend(paragraphs),
        }
    }
    let icons = icons::find(drawing, &faces, &filled, &captions);
    // A blank shape inside an icon, or inside a node with one label, is part of a picture.
    let is_blank = |shape: &Shape| !phrases.iter().any(|phrase| shape.outline.contains(phrase.rect.center()));
    let pictures: Vec<Rect> = icons.iter().map(Shape::rect).chain(filled).collect();
    shapes
        .retain(|shape| !(is_blank(shape) && pictures.iter().any(|&picture| shape.rect().share_inside(picture) > 0.6)));
    shapes.extend(icons);
    let frames = frames::find(scene, drawing, strokes, &mut shapes);
    // Connectors cut a group's face into pieces, which share its sides.
    let slack = drawing.ems(0.4);
    let is_piece = |shape: &Shape, frame: &Shape| {
        let (own, theirs) = (shape.rect(), frame.rect());
        let gaps = [own.x - theirs.x, own.y - theirs.y, theirs.right() - own.right(), theirs.bottom() - own.bottom()];
        frame.encloses(own) && gaps.iter().filter(|&&gap| gap <= slack).count() >= 3
    };
    shapes.retain(|shape| !frames.iter().any(|frame| is_piece(shape, frame)));
    shapes.extend(frames);
    shapes.sort_by_key(|shape| -shape.outline.area());
    shapes
}

/// The nodes and groups, largest first, and the text that none of them holds.
pub(super) fn find(
    scene: &Scene,
    drawing: &Drawing,
    strokes: &[Rect],
    phrases: &[Phrase],
) -> (Vec<Part>, Vec<Paragraph>) {
    let shapes = all_shapes(scene, drawing, strokes, phrases);
    let is_group = |shape: &Shape| shapes.iter().any(|other| shape.encloses(other.rect()));
    let (mut texts, mut loose) = (vec![Vec::new(); shapes.len()], Vec::new());
    for phrase in phrases {
        match holder(&shapes, phrase.rect).filter(|&at| !is_group(&shapes[at]) && shapes[at].kind != NodeShape::Icon) {
            Some(at) => texts[at].push(phrase.clone()),
            None => loose.push(phrase.clone()),
        }
    }
    let part = |(shape, text): (&Shape, Vec<Phrase>)| Part {
        shape: shape.clone(),
        text: Paragraph::of(text),
        is_group: is_group(shape),
    };
    let mut parts: Vec<Part> = shapes.iter().zip(texts).map(part).collect();
    let mut loose = text::paragraphs(drawing, loose);
    name(&mut parts, &mut loose, |part, text| {
        let is_picture = !part.is_group && part.rect().width.max(part.rect().height) >= drawing.ems(1.4);
        (is_picture && icons::is_caption(drawing, part.rect(), text)).then(|| text.y - part.rect().bottom())
    });
    name(&mut parts, &mut loose, |part, text| {
        let rect = part.rect();
        let is_own = part.is_group && holder(&shapes, text).is_none_or(|at| shapes[at].rect().contains(rect));
        let from_side = (text.x - rect.x).min((text.center().0 - rect.center().0).abs());
        // A title at the top is preferred.
        let from_end = (text.y - rect.y).abs().min((rect.bottom() - text.bottom()).abs() + drawing.ems(0.7));
        let is_placed = text.intersects(rect) && from_end.max(from_side) <= drawing.ems(TITLE_REACH);
        (is_own && is_placed).then_some(from_end + from_side / 2)
    });
    (parts, loose)
}

/// Gives parts that have no text the loose text of least `cost`.
pub(super) fn name(parts: &mut [Part], loose: &mut Vec<Paragraph>, cost: impl Fn(&Part, Rect) -> Option<i32>) {
    let blank = parts.iter().enumerate().filter(|(_, part)| part.text.phrases.is_empty());
    let pairs =
        blank.flat_map(|(at, part)| loose.iter().enumerate().map(move |(index, text)| (at, part, index, text.rect)));
    for (at, index) in assign(pairs.filter_map(|(at, part, index, text)| Some((cost(part, text)?, at, index)))) {
        parts[at].text = std::mem::take(&mut loose[index]);
    }
    loose.retain(|text| !text.phrases.is_empty());
}
