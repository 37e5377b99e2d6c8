//! Pictures, shapes, icons and dividers in the outline.

use std::collections::BTreeMap;

use super::{
    counted, escape,
    outline::{Content, Outline, Owner},
    spelled,
};
use crate::{
    colors,
    evidence::{Orientation, Rect, RegionKind, Shape, ShapeKind, UnreadReason},
    geometry::Grid,
};

/// The most shapes of one kind and colour, and the most dividers, that are listed by box.
const MAX_LISTED: usize = 4;

impl Outline<'_> {
    pub(super) fn add_graphics(&mut self) {
        let evidence = self.evidence;
        let figures =
            evidence.charts.iter().map(|chart| chart.rect).chain(evidence.tables.iter().map(|table| table.rect));
        let pictures = self.add_pictures();
        let explained = Grid::new(figures.chain(evidence.controls.iter().map(|control| control.rect)).chain(pictures));
        let is_free = |rect: Rect| !explained.rects_touching(rect).any(|other| other.grown(2, 2).contains(rect));
        self.add_shapes(evidence.layout.shapes.iter().filter(|shape| is_free(shape.rect)));
        self.add_icons();
        // Grey rules only separate what the layout already shows apart.
        let is_long = |rect: Rect| i64::from(rect.width.max(rect.height)) * 8 >= i64::from(evidence.metadata.width);
        let rules = evidence
            .layout
            .lines
            .iter()
            .filter(|line| line.color.chroma() >= 60 && is_long(line.rect) && is_free(line.rect));
        for line in rules.take(MAX_LISTED) {
            let direction = if line.orientation == Orientation::Vertical { "vertical " } else { "" };
            let text = format!("«{} {direction}line {}»", colors::name(line.color), line.rect);
            self.add(self.owner_of(line.rect), line.rect, None, Content::Note(text));
        }
    }

    pub(super) fn picture_note(&self, rect: Rect) -> String {
        let picture = self.evidence.pictures.iter().find(|picture| picture.rect.iou(rect) > 0.8);
        let patches = picture.iter().flat_map(|picture| &picture.patches).map(|patch| {
            let texture = if patch.textured { "textured" } else { "smooth" };
            format!("{} {texture} {}", escape::content(&patch.place), colors::name(patch.color))
        });
        let patches = patches.collect::<Vec<_>>().join(", ");
        format!("«picture {rect}, objects not identified{}{patches}»", if patches.is_empty() { "" } else { "; " })
    }

    /// Adds those that are not regions too, and returns the boxes of all.
    fn add_pictures(&mut self) -> Vec<Rect> {
        let regions = self.evidence.layout.regions.iter().filter(|region| region.kind == RegionKind::Picture);
        let mut pictures: Vec<Rect> = regions.map(|region| region.rect).collect();
        for rect in self.evidence.pictures.iter().map(|picture| picture.rect).chain(self.unread(UnreadReason::Picture))
        {
            if !pictures.iter().any(|other| other.iou(rect) > 0.8) {
                pictures.push(rect);
                self.add(self.owner_of(rect), rect, None, Content::Note(self.picture_note(rect)));
            }
        }
        pictures
    }

    fn add_shapes<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>) {
        let blocks = &self.evidence.ocr.blocks;
        let text = Grid::new(blocks.iter().map(|block| block.rect));
        let mut groups: BTreeMap<(Owner, String), Vec<Rect>> = BTreeMap::new();
        for &Shape { kind, rect, fill } in shapes {
            let (owner, color, size) = (self.owner_of(rect), colors::name(fill), rect.width.max(rect.height));
            // A status light or a file's icon means something only with the text beside it.
            let is_its_line =
                |&index: &usize| blocks[index].part_of.is_none() && 2 * size <= 3 * blocks[index].rect.height;
            if text.touching(rect.grown(2 * size, -rect.height / 4)).any(|index| is_its_line(&index)) {
                let text = format!("«{color} {}»", if kind == ShapeKind::Ellipse { "dot" } else { "mark" });
                self.add(owner, rect, None, Content::Inline { text, notes: Vec::new(), is_red: false });
            } else {
                let kind = if kind == ShapeKind::Other { "shape".into() } else { spelled(kind) };
                groups.entry((owner, format!("solid {color} {kind}"))).or_default().push(rect);
            }
        }
        for ((owner, what), rects) in groups {
            let all = Rect::around(rects.iter().copied()).unwrap_or_default();
            let text = match rects.len() {
                1 => format!("«{what} {all}»"),
                count @ ..=MAX_LISTED => {
                    format!(
                        "«{} {}»",
                        counted(count, &what),
                        rects.iter().map(Rect::to_string).collect::<Vec<_>>().join(" ")
                    )
                }
                count => format!("«{} in {all}»", counted(count, &what)),
            };
            self.add(owner, all, None, Content::Note(text));
        }
    }

    fn add_icons(&mut self) {
        let mut groups: BTreeMap<Owner, Vec<Rect>> = BTreeMap::new();
        self.unread(UnreadReason::Icon).for_each(|rect| groups.entry(self.owner_of(rect)).or_default().push(rect));
        for (owner, rects) in groups {
            let all = Rect::around(rects.iter().copied()).unwrap_or_default();
            let place = if owner.is_some() { String::new() } else { format!(" in {all}") };
            self.add(owner, all, None, Content::Note(format!("«{}{place}»", counted(rects.len(), "unread icon"))));
        }
    }
}
