//! Joins wrapped lines into cells, and sorts the cells into rows.

use std::ops::Range;

use super::{
    Draft,
    columns::{self, Entry},
};
use crate::{evidence::Rect, geometry::median, structure::scene::is_wide};

/// Lines of one cell are at most this many ems apart, baseline to baseline.
const WIDEST_LEADING: f32 = 1.9;
/// The same, between rules that leave no doubt.
const WIDEST_RULED_LEADING: f32 = 2.8;

pub(super) struct Cell {
    /// Indices of its entries, from the top.
    pub entries: Vec<usize>,
    pub row: usize,
    pub column: usize,
    pub rect: Rect,
}

/// Whether all the lines between two rules are one row.
fn is_one_row(draft: &Draft, band: &[Entry], is_first: bool) -> bool {
    let mut counts = vec![(0, 0); draft.column_count];
    for entry in band.iter().filter(|entry| entry.columns.len() == 1) {
        let (starts, numbers) = &mut counts[entry.columns.start];
        *starts += usize::from(*starts == 0 || !entry.phrase.text.starts_with(char::is_lowercase));
        *numbers += usize::from(entry.phrase.is_numeric());
    }
    let filled = counts.iter().filter(|(starts, _)| *starts > 0).count();
    let stacked = counts.iter().filter(|(starts, _)| *starts > 1).count();
    let stacked_numbers = counts.iter().filter(|(_, numbers)| *numbers > 1).count();
    let (bands, lines) = (draft.band_count(), band[band.len() - 1].line + 1 - band[0].line);
    let is_header = is_first && bands >= 2 && lines <= 7 && lines < draft.lines.len();
    let rows_are_ruled = bands >= 3 && (2 * stacked <= filled || 2 * bands > draft.lines.len());
    2 * stacked_numbers < filled && (is_header || rows_are_ruled && (bands > 3 || lines <= 4))
}

/// The usual distance from a line down to a line that fills most columns.
fn row_pitch(draft: &Draft) -> Option<f32> {
    let lines = draft.entries.chunk_by(|a, b| a.line == b.line);
    let full = lines.filter(|line| line[0].line > 0 && 3 * line.len() >= 2 * draft.column_count);
    let pitch = |line: usize| draft.lines[line].baseline() - draft.lines[line - 1].baseline();
    median(full.filter(|line| line[0].columns.start == 0).map(|line| pitch(line[0].line)))
}

/// Whether `below` reads on from `above`, which was too long for a column of this width.
fn reads_on(first: &str, above: &Entry, below: &Entry, width: i32, em: f32) -> bool {
    let (text, next) = (&above.phrase.text, &below.phrase.text);
    let word = next.split(' ').next().unwrap_or_default().chars().count();
    let word_width = below.phrase.rect.width * word as i32 / next.chars().count().max(1) as i32;
    if text.ends_with(is_wide) && next.starts_with(is_wide) {
        return text.chars().count() >= 8 && (width - above.phrase.rect.width) as f32 <= 1.5 * em;
    }
    let is_full = (above.phrase.rect.width + word_width) as f32 + em >= width as f32;
    let mid_sentence = next.starts_with(|c: char| c.is_lowercase() || c == '(' || c == '[');
    is_full && (mid_sentence && !first.starts_with(char::is_lowercase) || text.ends_with([',', '-', '/']))
}

fn stacked(draft: &Draft) -> Vec<Cell> {
    let Draft { entries, em, .. } = draft;
    let (row_pitch, boxes) = (row_pitch(draft), columns::boxes(entries, draft.column_count));
    let mut cells: Vec<Cell> = Vec::new();
    let mut index = 0;
    for band in entries.chunk_by(|a, b| draft.bands[a.line] == draft.bands[b.line]) {
        let one_row = is_one_row(draft, band, index == 0);
        let mut open: Vec<Option<usize>> = vec![None; draft.column_count];
        for line in band.chunk_by(|a, b| a.line == b.line) {
            let is_sparse = 2 * line.len() <= draft.column_count || line[0].columns.start > 0;
            let has_data = line.iter().filter(|entry| entry.phrase.is_numeric()).count() > draft.column_count / 3;
            for entry in line {
                let (column, rect) = (entry.columns.start, entry.phrase.rect);
                let continues = |cell: &Cell| {
                    let (first, above) = (&entries[cell.entries[0]], &entries[cell.entries[cell.entries.len() - 1]]);
                    let pitch = entry.phrase.baseline() - above.phrase.baseline();
                    let is_tight = !has_data && row_pitch.is_some_and(|usual| pitch < 0.8 * usual);
                    let width = boxes[column].map_or(0, |text| text.width);
                    let is_wrapped = is_sparse && reads_on(&first.phrase.text, above, entry, width, *em);
                    let is_near = pitch <= em * if one_row { WIDEST_RULED_LEADING } else { WIDEST_LEADING };
                    let mut rules = draft.rules.level_between(above.phrase.rect, rect, rect.center().0);
                    (above.columns == entry.columns || !one_row && is_tight && is_sparse)
                        && is_near
                        && (one_row || is_tight || is_wrapped)
                        && rules.next().is_none()
                };
                match open[column].filter(|&cell| continues(&cells[cell])) {
                    Some(cell) => {
                        cells[cell].entries.push(index);
                        cells[cell].rect = cells[cell].rect.union(rect);
                    }
                    None => {
                        open[entry.columns.clone()].fill(None);
                        open[column] = Some(cells.len());
                        cells.push(Cell { entries: vec![index], row: 0, column, rect });
                    }
                }
                index += 1;
            }
        }
    }
    cells
}

/// The y's over which a cell reaches: its text, or up to the rule above when it is centred beside several rows.
fn reach(draft: &Draft, cell: &Cell, above: Option<&Cell>, below: Option<&Cell>) -> Range<i32> {
    let (rect, em) = (cell.rect, draft.em as i32);
    // Low signs such as a dash count as high as letters.
    let text = rect.y.min(rect.center().1 - em / 3)..rect.bottom().max(rect.center().1 + em / 3);
    let top = above.map_or(draft.area.y - 2 * em, |cell| cell.rect.bottom());
    let bottom = below.map_or(draft.area.bottom() + 2 * em, |cell| cell.rect.y);
    let rules = |top, bottom| draft.rules.level_in(Rect::from_edges(rect.center().0, top, rect.center().0 + 1, bottom));
    let ceiling = rules(top, rect.y).map(|rule| rule.y).max();
    let floor = rules(rect.bottom(), bottom).map(|rule| rule.y).min();
    match (ceiling, floor) {
        (Some(ceiling), Some(floor)) if (ceiling.midpoint(floor) - rect.center().1).abs() <= em * 2 / 3 => {
            let in_header = draft.bands[draft.entries[cell.entries[0]].line] == 0;
            let is_label = in_header || !draft.entries[cell.entries[0]].phrase.is_numeric() || cell.column == 0;
            if is_label { ceiling..text.end } else { text }
        }
        _ => text,
    }
}

/// The cells, each with its row. One that lies beside several rows is in the first of them.
pub(super) fn find(draft: &Draft) -> Vec<Cell> {
    let mut cells = stacked(draft);
    cells.sort_by_key(|cell| (cell.column, cell.rect.y));
    let in_column = |at: Option<usize>, column: usize| cells.get(at?).filter(|cell| cell.column == column);
    let reach_of = |(at, cell): (usize, &Cell)| {
        reach(draft, cell, in_column(at.checked_sub(1), cell.column), in_column(Some(at + 1), cell.column))
    };
    let reaches: Vec<Range<i32>> = cells.iter().enumerate().map(reach_of).collect();
    let mut by_bottom: Vec<&Range<i32>> = reaches.iter().collect();
    by_bottom.sort_by_key(|reach| reach.end);
    // Each row ends where its first cell does.
    let mut ends: Vec<i32> = Vec::new();
    for reach in by_bottom {
        if ends.last().is_none_or(|&end| end <= reach.start) {
            ends.push((reach.end - 1).max(reach.start + 1));
        }
    }
    for (cell, reach) in cells.iter_mut().zip(&reaches) {
        cell.row = ends.partition_point(|&end| end <= reach.start);
    }
    cells
}
