//! Tells a table from other text that happens to line up: prose, lists, menus, forms and toolbars.

use super::{Draft, cells::Cell, columns::Entry, extent::aligned, phrases::Phrase};
use crate::{evidence::Rect, geometry::median};

/// Text of this many ems is a sentence rather than a value.
const SENTENCE: f32 = 14.0;

fn share<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f32 {
    let (passed, all) = items.into_iter().fold((0, 0), |(passed, all), item| (passed + i32::from(test(item)), all + 1));
    passed as f32 / all.max(1) as f32
}

/// Whether a phrase is a bullet, an item's number or an icon that was read as a sign.
fn is_marker(phrase: &Phrase) -> bool {
    let rest = phrase.text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '(');
    rest.chars().count() <= 1 && !rest.starts_with(|c: char| c.is_alphabetic() || c == '%')
}

/// The share of a column's phrases that line up with one of the two before them.
fn tidiness(column: &[&Phrase], em: f32) -> f32 {
    let lines_up = |at: usize| column[at.saturating_sub(2)..at].iter().any(|p| aligned(p.rect, column[at].rect, em));
    if column.len() < 2 { 1.0 } else { share(1..column.len(), lines_up) }
}

/// Whether upright rules part most columns, all the way down most lines.
fn has_walls(draft: &Draft) -> bool {
    let pairs = draft.entries.windows(2).filter(|pair| pair[0].line == pair[1].line);
    let runs_on = |pair: &[Entry]| {
        let (a, b) = (pair[0].phrase.rect, pair[1].phrase.rect);
        let gap = Rect::from_edges(a.right(), a.y.max(b.y), b.x, a.bottom().min(b.bottom()));
        draft.rules.walls_in(gap).any(|wall| wall.height as f32 >= (3.0 * draft.em).min(draft.area.height as f32))
    };
    share(pairs, runs_on) >= 0.6
}

pub(super) fn is_table(draft: &Draft, cells: &[Cell]) -> bool {
    let first = |cell: &Cell| &draft.entries[cell.entries[0]].phrase;
    let row_count = cells.iter().map(|cell| cell.row + 1).max().unwrap_or(0);
    let (mut rows, mut columns) = (vec![Vec::new(); row_count], vec![Vec::new(); draft.column_count]);
    for cell in cells {
        rows[cell.row].push(first(cell));
        if cell.row > 0 && draft.entries[cell.entries[0]].columns.len() == 1 {
            columns[cell.column].push(first(cell));
        }
    }
    let full_rows = rows.iter().filter(|row| row.len() >= 2).count();
    let phrases = || draft.entries.iter().map(|entry| &entry.phrase);
    let body: usize = columns.iter().map(Vec::len).sum();
    let tidy: f32 = columns.iter().map(|column| tidiness(column, draft.em) * column.len() as f32).sum();
    if full_rows < 2
        || 2 * full_rows < row_count
        || tidy < 0.7 * body as f32
        || share(phrases(), |phrase| phrase.in_control) > 0.4
    {
        return false;
    }

    let mostly = |column: &[&Phrase], test: fn(&Phrase) -> bool| share(column, |phrase| test(phrase)) >= 0.6;
    let filled = || columns.iter().filter(|column| 3 * column.len() >= full_rows - 1 && !column.is_empty());
    let has_numbers = filled().skip(1).any(|column| mostly(column, Phrase::is_numeric));
    let bands = draft.band_count();
    let header_is_ruled = bands >= 2 && draft.bands.iter().filter(|&&band| band == 0).count() <= 7;
    let header_is_bold = mostly(&rows[0], |p| p.bold) && share(columns.iter().flatten(), |p| p.bold) < 0.5;
    let header_is_words = rows[0].len() >= 2 && !rows[0].iter().any(|phrase| phrase.is_numeric());
    let has_header = header_is_bold || header_is_ruled && (bands == 2 || header_is_words && has_numbers);
    if has_walls(draft) && bands >= 2 && (draft.column_count >= 3 || bands >= 3 || has_header) {
        return 4 * cells.len() >= row_count * draft.column_count || row_count >= 3;
    }

    let width = |column: &[&Phrase]| median(column.iter().map(|phrase| phrase.rect.width)).unwrap_or(0) as f32;
    let is_prose = filled().all(|column| width(column) >= SENTENCE * draft.em);
    let level = |row: &Vec<&Phrase>| {
        let usual = median(row.iter().map(|phrase| phrase.baseline())).unwrap_or_default();
        share(row, |phrase| (phrase.baseline() - usual).abs() <= 1.0 + 0.2 * draft.em) > 0.6
    };
    let rows_are_level = share(rows.iter().filter(|row| row.len() >= 2), level) >= 0.7;
    let one_size = share(phrases(), |phrase| phrase.em <= 1.5 * draft.em && phrase.em >= 0.6 * draft.em) >= 0.75;
    if is_prose && bands < 2 || !rows_are_level && bands < 3 || !one_size {
        return false;
    }
    let markers = filled().take(1).filter(|column| mostly(column, is_marker) && !has_header).count();
    let is_framed = draft.frame.iter().all(Option::is_some);
    let fill = cells.len() as f32 / (row_count * draft.column_count) as f32;
    match filled().count() - markers {
        0 | 1 => false,
        _ if full_rows == 2 => has_header && header_is_ruled && has_numbers && fill >= 0.8 && draft.column_count >= 3,
        2 => {
            has_header && header_is_ruled && (has_numbers || is_framed || header_is_bold)
                || has_numbers && full_rows >= 4 && (header_is_words || bands >= 4) && fill >= 0.8
        }
        _ => {
            has_numbers && (header_is_words || is_framed || fill >= 0.85)
                || has_header && (bands >= 2 || fill >= 0.95)
                || bands >= 4 && fill >= 0.8
        }
    }
}
