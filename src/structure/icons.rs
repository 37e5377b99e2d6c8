//! Gives the icons that the screen model sees their colours, and the names that depend on colour and place.

use super::{
    ink::ink_color,
    proposal::{Chosen, Proposal, Thing},
    scene::Scene,
};
use crate::{
    evidence::{ControlKind, Icon, Rect},
    screen::{SeenIcon, Trait},
};

/// A dot in a gutter is at most this many ems left of its code.
const GUTTER_WIDTH: f32 = 4.0;

fn named(scene: &Scene, seen: &SeenIcon) -> Option<Icon> {
    let color = ink_color(scene.pixels, seen.rect, seen.ground);
    let is_by_code = || scene.sees(Trait::Code, Rect { width: scene.ems(GUTTER_WIDTH), ..seen.rect });
    let name = match seen.name? {
        "circled-cross" | "circled-exclamation" if color.is_red() => "error",
        "circled-cross" => "close",
        "circled-exclamation" => "warning",
        "dot" if color.is_red() && is_by_code() => "breakpoint",
        name => name,
    };
    Some(Icon { rect: seen.rect, name: name.into(), color })
}

pub(crate) fn find(scene: &Scene, chosen: &Chosen) -> Vec<Proposal> {
    // The tick of a checkbox and the arrow of a select are parts of those.
    let has_own_marks = |thing: &Thing| match thing {
        Thing::Control(control) => !matches!(control.kind, ControlKind::Button | ControlKind::Input | ControlKind::Tab),
        _ => false,
    };
    let controls = chosen.grid(has_own_marks);
    let propose = |seen: &SeenIcon| {
        let thing = named(scene, seen).map_or(Thing::UnnamedIcon, Thing::Icon);
        Proposal { rect: seen.rect, score: scene.chance(Trait::Icon, seen.rect), thing, claims: Vec::new() }
    };
    scene.sight.icons.iter().filter(|seen| !controls.holds(seen.rect)).map(propose).collect()
}
