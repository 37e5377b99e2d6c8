//! Lays rows of monospaced text back on their character grid.

use super::{gutter::Gutter, pitch};
use crate::{
    evidence::{Code, CodeLine, Glyph, Rect},
    geometry::median,
    structure::{
        proposal::{Proposal, Slot, Thing},
        run::Run,
        scene::is_wide,
        text::Text,
    },
};

/// How far the middle of a wide character lies past that of its first column, in columns.
const WIDE_OFFSET: f32 = 0.4;
/// The distance between lines, in columns: the least, the usual, and the most that has no blank line in it.
const LINE_PITCHES: [f32; 3] = [1.5, 2.3, 3.4];

fn wide_offset(glyph: &Glyph, pitch: f32) -> f32 {
    if is_wide(glyph.character) { WIDE_OFFSET * pitch } else { 0.0 }
}

/// The x at which a glyph's first column is centred.
fn first_column(glyph: &Glyph, pitch: f32) -> f32 {
    glyph.center_x - wide_offset(glyph, pitch)
}

fn row_text(text: &Text, row: &[Run], margin: f32, pitch: f32) -> String {
    let (mut line, mut next) = (String::new(), margin);
    for glyphs in row.iter().map(|run| text.glyphs(run)) {
        let (first, last) = (&glyphs[0], &glyphs[glyphs.len() - 1]);
        line.extend(std::iter::repeat_n(' ', ((first_column(first, pitch) - next) / pitch).round() as usize));
        line.extend(glyphs.iter().map(|glyph| glyph.character));
        next = last.center_x + wide_offset(last, pitch) + pitch;
    }
    line
}

/// The x of column 0. That is the leftmost glyph's, steadied by the others that start a row.
fn margin(text: &Text, rows: &[Vec<Run>], pitch: f32) -> Option<f32> {
    let starts: Vec<f32> =
        rows.iter().filter_map(|row| Some(first_column(&text.glyphs(row.first()?)[0], pitch))).collect();
    let leftmost = starts.iter().copied().fold(f32::MAX, f32::min);
    let offset = median(starts.iter().map(|x| (x - leftmost) / pitch).map(|columns| columns - columns.round()))?;
    Some(leftmost + offset * pitch)
}

/// A number that breaks a run is a misreading; one that was missed lies between its neighbours.
fn mend_numbers(lines: &mut [CodeLine]) {
    for at in 1..lines.len().saturating_sub(1) {
        if let (Some(before), Some(after)) = (lines[at - 1].number, lines[at + 1].number)
            && after.checked_sub(before) == Some(2)
        {
            lines[at].number = Some(before + 1);
        }
    }
}

pub(super) fn propose(text: &Text, mut rows: Vec<Vec<usize>>) -> Option<Proposal> {
    let pitch = pitch(rows.iter().flatten().map(|&id| &text[id]))?;
    let gutter = Gutter::find(text, &mut rows, pitch);
    let rect = Rect::around(rows.iter().flatten().map(|&id| text[id].rect))?;
    let middle = |row: &Vec<usize>| {
        row.iter().map(|&id| text[id].rect).max_by_key(|rect| rect.height).map_or(0, |rect| rect.center().1)
    };
    let ys: Vec<i32> = rows.iter().map(middle).collect();
    let [least, usual, most] = LINE_PITCHES.map(|columns| columns * pitch);
    let steps = ys.windows(2).map(|pair| (pair[1] - pair[0]) as f32);
    let line_height = median(steps.filter(|&step| step < most)).unwrap_or(usual).max(least);

    let side = |side: usize| -> Vec<Vec<Run>> {
        let run = |&id: &usize| match &gutter {
            Some(gutter) => Some(gutter.split(text, id)[side].clone()).filter(|run| !run.characters.is_empty()),
            None => (side == 1).then(|| text.whole(id)),
        };
        rows.iter().map(|row| row.iter().filter_map(run).collect()).collect()
    };
    let (numbers, code) = (side(0), side(1));
    let margin = margin(text, &code, pitch)?;

    let (mut texts, mut lines, mut claims) = (Vec::new(), Vec::<CodeLine>::new(), Vec::new());
    for (at, (number, row)) in numbers.into_iter().zip(code).enumerate() {
        let above = lines.last().map_or(ys[at], |line| line.y);
        let steps = ((ys[at] - above) as f32 / line_height).round() as i32;
        for blank in 1..steps {
            texts.push(String::new());
            lines.push(CodeLine { y: above + (ys[at] - above) * blank / steps, number: None });
        }
        texts.push(row_text(text, &row, margin, pitch));
        claims.extend(number.into_iter().map(|run| (run, Slot::Gutter(lines.len()))));
        claims.extend(row.into_iter().map(|run| (run, Slot::Line(lines.len()))));
        lines.push(CodeLine { y: ys[at], number: gutter.as_ref().and_then(|gutter| gutter.numbers[at]) });
    }
    mend_numbers(&mut lines);
    let code = Code { rect, text: texts.join("\n"), first_line: lines[0].number, lines };
    Some(Proposal { rect, score: 1.0, thing: Thing::Code(code), claims })
}
