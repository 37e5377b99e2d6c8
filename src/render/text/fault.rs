//! The notes on mistakes in the layout.

use super::{appearance::shortened, counted};
use crate::evidence::{Fault, FaultKind};

/// The most faults that are noted, and the most characters that one repeats of its text.
const MOST_FAULTS: usize = 12;
const MAX_QUOTE: usize = 40;

fn sentence(Fault { kind, rect, text }: &Fault) -> String {
    let quote = text.as_ref().map(|text| shortened(text, MAX_QUOTE));
    let words = quote.clone().unwrap_or("text".into());
    let element = quote.map_or("an element".into(), |quote| format!("the element with {quote}"));
    let what = match *kind {
        FaultKind::Overlap => "texts overlap, and may be misread".into(),
        FaultKind::Overflow => format!("{words} runs over the edge of its box"),
        FaultKind::CutOff => format!("{words} is cut off by the edge of its box"),
        FaultKind::BrokenImage => "an image did not load".into(),
        FaultKind::LowContrast { ratio } => format!("{words} has a contrast of only {ratio}:1"),
        FaultKind::Misaligned { dx, dy } => {
            let (by, ways) = if dy == 0 { (dx, ["left of", "right of"]) } else { (dy, ["above", "below"]) };
            format!("{element} is {} px {} those like it", by.abs(), ways[usize::from(by > 0)])
        }
        FaultKind::UnevenGap { gap, usual } => format!("the gap before {element} is {gap} px, and the others {usual}"),
    };
    format!("layout fault: {what}, at {rect}")
}

pub(super) fn notes(faults: &[Fault]) -> impl Iterator<Item = String> {
    let more = faults.len().checked_sub(MOST_FAULTS).filter(|&more| more > 0);
    faults.iter().take(MOST_FAULTS).map(sentence).chain(more.map(|more| counted(more, "more layout fault")))
}
