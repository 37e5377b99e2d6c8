//! The values that the page's structure gives a name to, for masking.

use crate::{
    evidence::{ControlKind, Rect},
    privacy::Named,
    structure::{
        proposal::{Chosen, Proposal, Slot, Thing},
        regions::Regions,
        run::Run,
        text::Text,
    },
};

fn named<'a>(name: &str, value: impl Iterator<Item = &'a (Run, Slot)>) -> Named {
    Named { name: name.into(), value: value.map(|(run, _)| (run.block, run.characters.clone())).collect() }
}

/// The first line of the dialog around `rect`.
fn dialog_title(text: &Text, regions: &Regions, rect: Rect) -> Option<String> {
    let dialog = regions.list[regions.dialog_around(rect)?].0;
    text.words(text.rows(text.inside(dialog)).into_iter().next()?)
}

/// What each input holds, under its caption or else its dialog's title, and each cell, under its column's heading.
pub(super) fn values(text: &Text, chosen: &Chosen, regions: &Regions) -> Vec<Named> {
    let mut values = Vec::new();
    for Proposal { thing, claims, rect, .. } in &chosen.proposals {
        match thing {
            Thing::Control(control) if control.kind == ControlKind::Input && control.value.is_some() => {
                let name = control.label.clone().or_else(|| dialog_title(text, regions, *rect));
                values.extend(name.map(|name| named(&name, claims.iter().filter(|(_, slot)| *slot == Slot::Value))));
            }
            Thing::Table(table, _) => {
                for cell in claims.chunk_by(|a, b| a.1 == b.1) {
                    if let Slot::Cell(1.., column) = cell[0].1 {
                        values.push(named(&table.rows[0][column], cell.iter()));
                    }
                }
            }
            _ => {}
        }
    }
    values
}
