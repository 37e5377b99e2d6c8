//! Finds mistakes in a page's layout. A false one sends a reader to mend what is not broken, so each check is strict.

mod broken_image;
mod contrast;
mod edges;
mod overlap;
mod rows;
#[cfg(test)]
mod tests;

use crate::{
    Evidence,
    evidence::{Block, Fault, FaultKind, Mark, Part, Rect, RegionKind},
    geometry::Grid,
    structure::scene::Scene,
    style::{Canvas, elements, frame::Frame},
};

/// What the checks look at.
struct Page<'a> {
    canvas: Canvas<'a>,
    evidence: &'a Evidence,
    frames: Vec<Frame>,
    /// The boxes of `frames`.
    boxes: Grid,
    /// The boxes of the evidence's blocks.
    text: Grid,
    /// Pictures, charts, diagrams and pen marks, where anything may touch anything.
    drawings: Grid,
}

impl<'a> Page<'a> {
    fn new(canvas: Canvas<'a>, evidence: &'a Evidence, rough: &[Rect]) -> Self {
        let frames: Vec<Frame> = elements::frames(canvas, rough).into_iter().map(|(_, frame)| frame).collect();
        let drawn = evidence.annotations.iter().map(|annotation| annotation.rect);
        Self {
            canvas,
            evidence,
            boxes: Grid::new(frames.iter().map(|frame| frame.rect)),
            frames,
            text: Grid::new(evidence.ocr.blocks.iter().map(|block| block.rect)),
            drawings: Grid::new(elements::figures(canvas, evidence).map(|(_, rect)| rect).chain(drawn)),
        }
    }

    /// Whether it is level text of the interface itself.
    fn is_plain_text(&self, block: &Block) -> bool {
        matches!(block.part_of, None | Some(Part::Table | Part::Control))
            && block.rotation.is_none()
            && !block.marks.contains(&Mark::Hidden)
            && !self.drawings.holds(block.rect)
    }

    fn blocks_touching(&self, area: Rect) -> impl Iterator<Item = &'a Block> {
        self.text.touching(area).map(|index| &self.evidence.ocr.blocks[index])
    }

    /// The first text in a box.
    fn label(&self, rect: Rect) -> Option<String> {
        let inside = self.text.touching(rect).filter(|&index| self.text.rect(index).share_inside(rect) > 0.5);
        inside.min().map(|index| self.evidence.ocr.blocks[index].text.clone())
    }

    fn faults(&self) -> Vec<Fault> {
        let checks = [overlap::find, edges::find, broken_image::find, contrast::find];
        let mut faults: Vec<Fault> = checks.into_iter().flat_map(|check| check(self)).collect();
        faults.extend(rows::find(self, &faults));
        // A dialog dims and covers the page behind it, and messages in a chat keep to their own sides.
        let of_kind = |kind| self.evidence.layout.regions.iter().filter(move |it| it.kind == kind).map(|it| it.rect);
        let (dialogs, bubbles) = (Grid::new(of_kind(RegionKind::Dialog)), Grid::new(of_kind(RegionKind::Bubble)));
        let has_dialog = of_kind(RegionKind::Dialog).next().is_some();
        faults.retain(|fault| {
            let is_placing = matches!(fault.kind, FaultKind::Misaligned { .. } | FaultKind::UnevenGap { .. });
            (!has_dialog || dialogs.holds(fault.rect)) && !(is_placing && bubbles.holds(fault.rect))
        });
        faults.sort_by_key(|fault| (fault.rect.y, fault.rect.x));
        faults
    }
}

/// Sets the evidence's faults, and the boxes that were measured to find them.
pub(crate) fn add(scene: &Scene, evidence: &mut Evidence) {
    let rough: Vec<Rect> = (scene.scan.panels.iter().map(|panel| panel.rect))
        .chain(evidence.controls.iter().map(|control| control.rect))
        .chain(evidence.layout.regions.iter().map(|region| region.rect))
        .chain(scene.tags())
        .chain(filled_areas(scene))
        .collect();
    let page = Page::new(Canvas::new(scene.pixels, evidence), evidence, &rough);
    (evidence.faults, evidence.layout.boxes) = (page.faults(), page.frames.iter().map(|frame| frame.rect).collect());
}

/// Flat areas that may be boxes which the scan passed over: discs, and those that only a shadow outlines.
fn filled_areas<'a>(scene: &'a Scene) -> impl Iterator<Item = Rect> + 'a {
    let least = scene.ems(1.0);
    let surfaces = scene.segments.surfaces.iter();
    let is_boxlike = move |rect: Rect, area: i64| rect.width.min(rect.height) >= least && 2 * area > rect.area();
    surfaces.filter(move |surface| is_boxlike(surface.rect, surface.area)).map(|surface| surface.rect)
}
