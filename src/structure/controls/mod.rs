//! Measures the controls that the screen model sees, and gives each its words.

mod captions;
mod tabs;

use super::{
    proposal::{Chosen, Proposal, Slot, Thing},
    scene::Scene,
    text::Text,
};
use crate::{
    evidence::{Control, ControlKind, Rect},
    geometry::Grid,
    screen::{Element, Trait},
    segment::sample::usual_color,
};

/// What surrounds a control is judged over this many ems.
const SURROUNDINGS: f32 = 1.5;
/// How far a side of a field may be from where it is seen, in ems.
const FIELD_ERROR: f32 = 0.3;

/// The model may see only the empty end of a long field. Its drawn box is the whole of it.
fn whole_field(scene: &Scene, seen: Rect) -> Rect {
    let (slack, boxes) = (scene.ems(FIELD_ERROR), scene.scan.panels.iter().map(|panel| panel.rect));
    let holders =
        boxes.filter(|rect| rect.grown(slack, slack).contains(seen) && rect.height <= seen.height + 2 * slack);
    holders.min_by_key(|rect| rect.width).filter(|rect| rect.width > seen.width + 4 * slack).unwrap_or(seen)
}

/// The control with the text that stands in it.
fn measure(scene: &Scene, text: &Text, element: &Element) -> Option<Proposal> {
    let Element { kind, rect, score, state, disabled, shows_placeholder } = *element;
    let rect =
        if matches!(kind, Some(ControlKind::Input | ControlKind::Select)) { whole_field(scene, rect) } else { rect };
    let (kind, around) = (kind?, rect.grown(scene.ems(SURROUNDINGS), scene.ems(SURROUNDINGS)));
    if [Trait::Chart, Trait::Diagram, Trait::Code].iter().any(|&drawing| scene.sees(drawing, around)) {
        return None;
    }
    let inside: Vec<usize> = text.inside(rect).collect();
    let words = text.words(inside.iter().copied());
    let slack = scene.ems(1.0);
    if inside.iter().any(|&id| !rect.grown(slack, slack).contains(text[id].rect)) {
        return None;
    }
    let slot = match kind {
        // A box with no words is an icon, even if it can be clicked.
        ControlKind::Button | ControlKind::Tab => {
            words.as_ref().filter(|words| words.contains(char::is_alphanumeric)).map(|_| Slot::Label)?
        }
        ControlKind::Input | ControlKind::Select if shows_placeholder => Slot::Placeholder,
        _ => Slot::Value,
    };
    let words_in = |wanted: Slot| words.clone().filter(|_| slot == wanted);
    let control = Control {
        rect,
        kind,
        label: words_in(Slot::Label),
        state,
        value: words_in(Slot::Value),
        placeholder: words_in(Slot::Placeholder),
        disabled,
        color: usual_color(scene.pixels, rect),
    };
    let claims = inside.iter().map(|&id| (text.whole(id), slot)).collect();
    Some(Proposal { rect, score, thing: Thing::Control(control), claims })
}

/// A short message looks just like a button, so none is looked for in the chat's `bubbles`.
pub(crate) fn find(scene: &Scene, text: &Text, chosen: &Chosen, bubbles: &[Rect]) -> Vec<Proposal> {
    let bubbles = Grid::new(bubbles.iter().copied());
    let others = scene.sight.elements.iter().copied().filter(|element| element.kind != Some(ControlKind::Tab));
    let elements = others.chain(tabs::in_strips(scene)).filter(|element| !bubbles.holds(element.rect));
    let mut found: Vec<Proposal> = elements.filter_map(|element| measure(scene, text, &element)).collect();
    for (control, caption) in captions::pair(scene, text, chosen, &found) {
        let Proposal { thing: Thing::Control(control), claims, .. } = &mut found[control] else { continue };
        control.label = Some(text[caption].text.clone());
        claims.push((text.whole(caption), Slot::Label));
    }
    found
}
