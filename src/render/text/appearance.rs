//! Notes on how text differs from its surroundings.

use super::{escape, spelled};
use crate::{
    colors,
    evidence::{Block, Color, Mark, Span},
};

/// The least chroma at which a colour is worth naming.
pub(super) const VIVID: u8 = 60;

/// The most characters of a span that a note repeats.
const MAX_QUOTE: usize = 32;

/// A span that has this share of its block's characters is noted as if it had all.
const NEARLY_ALL: f32 = 0.85;

/// The most characters on each side of a doubt that are repeated with it.
const DOUBT_CONTEXT: usize = 6;

/// A fill that differs from its ground by more than this, in any channel, is named.
const OTHER_FILL: u8 = 40;

/// Which colours of text mean something where the block stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hues {
    /// All, as in prose.
    Any,
    /// Red, yellow and green, as in a terminal.
    Signals,
    /// None, as in an editor, where colour shows syntax.
    None,
}

impl Hues {
    fn name(self, color: Color) -> Option<String> {
        let name = (color.chroma() >= VIVID && self != Self::None).then(|| colors::name(color))?;
        let is_signal = ["red", "yellow", "green"].iter().any(|hue| name.ends_with(hue));
        (self == Self::Any || is_signal).then_some(name)
    }
}

/// The doubtful characters in ‹›, with the rest of their word.
fn doubt_in_its_word(block: &Block, span: &Span) -> String {
    let characters: Vec<char> = block.text.chars().collect();
    let start = span.start.min(characters.len());
    let end = (start + span.text.chars().count()).min(characters.len());
    let before = characters[..start].iter().rev().take(DOUBT_CONTEXT).take_while(|&&c| c != ' ').count();
    let after = characters[end..].iter().take(DOUBT_CONTEXT).take_while(|&&c| c != ' ');
    let word = characters[start - before..start]
        .iter()
        .chain(&['‹'])
        .chain(&characters[start..end])
        .chain(&['›'])
        .chain(after);
    shortened(&word.collect::<String>(), 2 * MAX_QUOTE)
}

/// What is to be said of a block that stands on `ground`.
pub(super) fn of_block(block: &Block, ground: Color, hues: Hues) -> Vec<String> {
    let mut notes: Vec<String> = hues.name(block.color).into_iter().collect();
    let own_color = notes.first().cloned();
    let named =
        |&mark: &Mark| if mark == Mark::Hidden { "hidden: a person would not see this".into() } else { spelled(mark) };
    notes.extend(block.marks.iter().filter(|&&mark| !block.has_span(mark)).map(named));
    let is_diff = block.marks.iter().any(|mark| matches!(mark, Mark::Added | Mark::Removed));
    if block.background.difference(ground) > OTHER_FILL && !is_diff && !block.marks.contains(&Mark::Selected) {
        // Light text on a fill looks heavier than it is.
        notes.retain(|note| note != "bold");
        notes.push(format!("on {}", colors::name(block.background)));
    }
    for span in &block.spans {
        let what = match (span.mark, span.color) {
            (Some(Mark::Doubtful), _) if span.text != block.text => {
                notes.push(format!("doubtful {}", doubt_in_its_word(block, span)));
                continue;
            }
            (Some(Mark::Squiggle), Some(color)) => format!("{} squiggle under", colors::name(color)),
            (Some(Mark::Squiggle), None) => "squiggle under".into(),
            (Some(Mark::Highlighted), Some(color)) => format!("highlighted {}", colors::name(color)),
            (Some(Mark::Underline), Some(color))
                if color.chroma() >= 2 * VIVID
                    && block.color.chroma() < VIVID
                    && block.spans.iter().all(|span| span.mark.is_some()) =>
            {
                format!("{} underline", colors::name(color))
            }
            (Some(mark), _) => spelled(mark),
            (None, Some(color)) => match hues.name(color).filter(|name| own_color.as_ref() != Some(name)) {
                Some(name) => name,
                None => continue,
            },
            (None, None) => continue,
        };
        let is_all =
            span.text.len() as f32 >= NEARLY_ALL * block.text.len() as f32 && span.mark != Some(Mark::Squiggle);
        notes.push(if is_all { what } else { format!("{what} {}", excerpt(&span.text)) });
    }
    let turn = block.rotation.filter(|_| !block.marks.contains(&Mark::Vertical));
    notes.extend(turn.map(|degrees| format!("turned {degrees}°")));
    notes
}

/// Notes on blocks that are written as one line, each with the text that it is about unless it is about all.
pub(super) fn of_line(blocks: &[(&Block, Vec<String>)]) -> Vec<String> {
    let length = |note: Option<&String>| -> usize {
        blocks.iter().filter(|(_, notes)| note.is_none_or(|note| notes.contains(note))).map(|it| it.0.text.len()).sum()
    };
    let is_shared = |note: &String| length(Some(note)) as f32 >= NEARLY_ALL * length(None) as f32;
    let mut line: Vec<String> = Vec::new();
    for (block, notes) in blocks {
        for note in notes {
            let stands_alone =
                is_shared(note) || note.ends_with('"') || ["gutter dot", "added", "removed"].contains(&&**note);
            let note = if stands_alone { note.clone() } else { format!("{note} {}", excerpt(&block.text)) };
            if !line.contains(&note) {
                line.push(note);
            }
        }
    }
    line
}

fn excerpt(text: &str) -> String {
    shortened(text, MAX_QUOTE)
}

/// The text in quotes, without its middle if it has more than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = text.trim().chars().collect();
    if characters.len() <= most {
        return escape::quoted(text.trim());
    }
    let ends = characters[..most / 2].iter().chain(&['…']).chain(&characters[characters.len() - most / 3..]);
    escape::quoted(&ends.collect::<String>())
}
