//! Nodes that are small pictures with a caption under them.

use super::{faces::Faces, ink::Drawing, shapes::Shape, text::Paragraph};
use crate::evidence::{NodeShape, Rect};
use crate::structure::plane::Plane;

/// The sides of an icon, in ems. Arrowheads and tangles of connectors are smaller.
const SIDES: std::ops::RangeInclusive<f32> = 1.4..=9.0;
/// A caption starts within this many ems of its icon.
const CAPTION_REACH: f32 = 2.4;

/// Whether `caption` stands centred under `icon`.
pub(super) fn is_caption(drawing: &Drawing, icon: Rect, caption: Rect) -> bool {
    let gap = caption.y - icon.bottom();
    (-drawing.ems(0.4)..=drawing.ems(CAPTION_REACH)).contains(&gap)
        && (caption.center().0 - icon.center().0).abs() <= drawing.ems(0.5).max(icon.width / 5)
}

/// The boxes of the compact patches that are neither open space nor one of the `nodes`, and have a caption.
pub(super) fn find(drawing: &Drawing, faces: &Faces, nodes: &[Rect], captions: &[Paragraph]) -> Vec<Shape> {
    let cells = |ems: f32| drawing.ems(ems) / faces.cell;
    let mut is_open: Vec<bool> =
        faces.list.iter().map(|face| face.rect.width.max(face.rect.height) > cells(5.0)).collect();
    captions.iter().filter_map(|caption| faces.under(caption.rect)).for_each(|face| is_open[face] = true);
    let mut busy = Plane::from_fn(faces.colors.bounds, |cell| faces.owner(cell).is_none_or(|face| !is_open[face]));
    nodes.iter().for_each(|&node| busy.fill(faces.cells_of(node).grown(faces.inset, faces.inset), false));
    let patches = busy
        .opened(cells(SIDES.start() / 2.0) + faces.inset - 1)
        .patches(|side| side <= cells(*SIDES.end()) + 2 * faces.inset);
    let boxes = patches.iter().map(|patch| faces.pixels_of(patch.rect.grown(1 - faces.inset, 1 - faces.inset)));
    let is_icon = |rect: &Rect| {
        let is_compact = rect.width.max(rect.height) <= 2 * rect.width.min(rect.height);
        is_compact && captions.iter().any(|caption| is_caption(drawing, *rect, caption.rect))
    };
    boxes.filter(is_icon).filter_map(|rect| Shape::bare(rect, NodeShape::Icon, None)).collect()
}
