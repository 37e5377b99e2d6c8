//! Tabs come in strips, of which one is current.

use crate::{
    evidence::{ControlKind, State},
    geometry::rows,
    screen::{Element, Trait},
    structure::scene::Scene,
};

/// The widest gap between the labels of one strip, in ems.
const WIDEST_GAP: f32 = 12.0;
/// The least probability of a strip's current tab. A row of words with none is a menu.
const LIKELY_CURRENT: f32 = 0.2;

/// The tabs that stand in a strip, with their states.
pub(super) fn in_strips(scene: &Scene) -> Vec<Element> {
    let tabs = scene.sight.elements.iter().copied().filter(|element| element.kind == Some(ControlKind::Tab));
    let mut found = Vec::new();
    for row in rows(tabs, |tab| tab.rect) {
        for strip in row.chunk_by(|a, b| b.rect.x - a.rect.right() <= scene.ems(WIDEST_GAP)) {
            let chance = |at: &usize| scene.chance(Trait::Current, strip[*at].rect);
            let current = (0..strip.len()).max_by(|a, b| chance(a).total_cmp(&chance(b)));
            if let Some(current) = current.filter(|at| strip.len() > 1 && chance(at) >= LIKELY_CURRENT) {
                let state = |at: usize| Some(if at == current { State::On } else { State::Off });
                found.extend(strip.iter().enumerate().map(|(at, tab)| Element { state: state(at), ..*tab }));
            }
        }
    }
    found
}
