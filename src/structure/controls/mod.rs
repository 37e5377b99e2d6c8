//! Buttons, inputs, checkboxes, radio buttons and toggles.

mod boxed;
mod figure;
mod switches;

use super::scene::Scene;
use crate::{
    evidence::{Block, Control, Rect},
    geometry::on_one_row,
};

/// `taken` are boxes that are known to be something else, such as chat bubbles and charts.
pub(super) fn find(scene: &Scene, blocks: &mut Vec<Block>, taken: &[Rect]) -> Vec<Control> {
    let mut controls = switches::find(scene, blocks);
    let taken = taken.iter().copied().chain(controls.iter().map(|control| control.rect)).collect();
    controls.extend(boxed::find(scene, blocks, taken));
    controls.sort_by_key(|control| control.rect.center().1);
    controls.chunk_by_mut(|a, b| on_one_row(a.rect, b.rect)).for_each(|row| row.sort_by_key(|control| control.rect.x));
    controls
}
