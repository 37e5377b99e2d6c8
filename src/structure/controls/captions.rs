//! Pairs fields and switches with the captions that stand beside or above them. Distances are in ems.

use crate::{
    evidence::{ControlKind, Rect},
    geometry::{Grid, assign, on_one_row},
    screen::Trait,
    structure::{
        proposal::{Chosen, Proposal, Thing},
        scene::Scene,
        text::Text,
    },
};

/// The widest gap from a checkbox, radio or toggle to the label after it.
const AFTER: f32 = 1.7;
/// The widest gap from a caption to the input after it, as in a form with a column of captions.
const BEFORE_INPUT: f32 = 16.0;
/// The same for other controls, which lists of settings put at the far end of the row.
const BEFORE: f32 = 40.0;
/// The widest gap from a caption down to its control, and how far apart their left sides may be.
const ABOVE: f32 = 1.7;
const OUT_OF_LINE: f32 = 1.2;
/// The cheapest pairs are made first. A label after its control costs its gap; these are added for the other places.
const COST_BEFORE: f32 = 1.7;
const COST_ABOVE: f32 = 2.0;
/// What each em of the gap after a caption costs.
const COST_OF_GAP_BEFORE: f32 = 0.2;
/// More characters than this before or above a control are a sentence.
const LONGEST: usize = 48;

/// Pairs of an index in `controls` and the block that is its caption.
pub(super) fn pair(scene: &Scene, text: &Text, chosen: &Chosen, controls: &[Proposal]) -> Vec<(usize, usize)> {
    let boxes = Grid::new(scene.sight.elements.iter().map(|element| element.rect));
    let edges = Grid::new(scene.segments.boundaries.iter().copied());
    let in_ems = |pixels: i32| pixels.max(0) as f32 / scene.em;
    let mut candidates = Vec::new();
    for (index, proposal) in controls.iter().enumerate() {
        let Thing::Control(control) = &proposal.thing else { continue };
        // In a table, a control is named by its row and column.
        if control.label.is_some() || scene.sees(Trait::Table, control.rect) {
            continue;
        }
        let (rect, row) = (control.rect, Rect { height: control.rect.height.min(scene.ems(3.0)), ..control.rect });
        let level = |id: &usize| on_one_row(text[*id].rect, row.grown(0, scene.ems(0.2)));
        let is_parted = |caption: Rect| {
            let between =
                Rect::from_edges(caption.right(), rect.center().1, rect.x - scene.ems(0.5), rect.center().1 + 1);
            boxes.touching(between).next().is_some()
                || edges.rects_touching(between).any(|edge| edge.height > 2 * row.height)
        };
        let after = Rect { x: rect.right(), width: scene.ems(AFTER), ..rect };
        let reach = scene.ems(if control.kind == ControlKind::Input { BEFORE_INPUT } else { BEFORE });
        let before = Rect { x: rect.x - reach, width: reach, ..row };
        let above = Rect::new(rect.x, rect.y - scene.ems(ABOVE), scene.ems(OUT_OF_LINE), scene.ems(ABOVE));

        let after =
            text.touching(after).filter(|id| control.kind.has_state() && level(id) && text[*id].rect.x > rect.x);
        let after = after.min_by_key(|&id| text[id].rect.x).map(|id| (in_ems(text[id].rect.x - rect.right()), id));
        let before = text.touching(before).filter(level).max_by_key(|&id| text[id].rect.right());
        let before = before.filter(|&id| !is_parted(text[id].rect));
        let before = before.map(|id| (COST_BEFORE + COST_OF_GAP_BEFORE * in_ems(rect.x - text[id].rect.right()), id));
        let above = text.touching(above).filter(|&id| text[id].rect.x >= rect.x - scene.ems(OUT_OF_LINE));
        let above = above.max_by_key(|&id| text[id].rect.bottom());
        let above = above.map(|id| (COST_ABOVE + in_ems(rect.y - text[id].rect.bottom()), id));

        let names =
            |&(_, id): &(f32, usize)| text[id].glyphs.len() <= LONGEST && text[id].text.contains(char::is_alphabetic);
        let is_loose = |&(_, id): &(f32, usize)| {
            let middle = text[id].rect.center();
            let is_boxed = boxes.touching(Rect::new(middle.0, middle.1, 1, 1)).next().is_some();
            chosen.is_free(id) && text[id].rotation.is_none() && !is_boxed
        };
        let places = [before, above].into_iter().flatten().filter(names).chain(after).filter(is_loose);
        candidates.extend(places.map(|(cost, id)| (cost, index, id)));
    }
    assign(candidates)
}
