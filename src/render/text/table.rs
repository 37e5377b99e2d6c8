//! A table, row by row. What a whole column or row shares is said once.

use super::{
    escape,
    inline::{self, Piece, Setting},
    note, noted,
    outline::Row,
};
use crate::{
    Evidence,
    evidence::{NodeKind, PageNode},
    structure::text::append,
};

/// Notes that at least this many cells share are said once for them all.
const FEWEST_SHARING: usize = 3;
/// From this many empty cells at the end of a row, as in a spreadsheet, they are left out.
const MANY_EMPTY: usize = 4;

/// Takes out the notes that all the text of these cells has, and returns them.
fn take_shared<'a>(cells: impl Iterator<Item = &'a mut Vec<Piece>>, fewest: usize) -> Vec<String> {
    let mut texts: Vec<&mut Piece> = cells.flatten().filter(|(text, _)| !text.starts_with('«')).collect();
    let mut shared = texts.first().map_or(Vec::new(), |piece| piece.1.clone());
    shared.retain(|note| {
        texts.len() >= fewest && !note.ends_with('"') && texts.iter().all(|piece| piece.1.contains(note))
    });
    texts.iter_mut().for_each(|piece| piece.1.retain(|note| !shared.contains(note)));
    shared
}

fn cell_text(pieces: Vec<Piece>) -> String {
    let mut text = String::new();
    // The lines of a wrapped cell share their notes.
    for alike in pieces.chunk_by(|a, b| a.1 == b.1) {
        alike.iter().for_each(|(words, _)| append(&mut text, words));
        text = noted(text, &alike[0].1);
    }
    text.replace('|', "\\|")
}

/// The heading and the rows.
pub(super) fn written(evidence: &Evidence, node: &PageNode) -> (String, Vec<Row>) {
    let table = &evidence.tables[node.index];
    let setting = Setting { ground: inline::usual_ground(evidence.blocks_in(node)), in_cell: true, in_tree: false };
    let as_stored = |text: &String| Vec::from_iter((!text.is_empty()).then(|| (escape::content(text), Vec::new())));
    let mut cells: Vec<Vec<Vec<Piece>>> = table.rows.iter().map(|row| row.iter().map(as_stored).collect()).collect();
    let mut places: Vec<_> = (0..cells.len()).map(|index| (table.rect.band(index, cells.len()), false)).collect();
    for row in node.children.iter().filter(|row| row.kind == NodeKind::Row) {
        places[row.index] = (evidence.bounds(row), evidence.blocks_in(row).any(|block| block.color.is_red()));
        for cell in &row.children {
            let Some(pieces) = cells[row.index].get_mut(cell.index) else { continue };
            *pieces = inline::pieces(evidence, &cell.children.iter().collect::<Vec<_>>(), setting);
        }
    }

    let mut heading = vec![format!("table {}", table.rect)];
    // That a heading is bold goes without saying.
    cells.iter_mut().take(1).flatten().flatten().for_each(|(_, notes)| notes.retain(|note| note != "bold"));
    let row_notes: Vec<_> = cells.iter_mut().take(1).map(|row| take_shared(row.iter_mut(), 1)).collect();
    for column in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
        let shared = take_shared(cells.iter_mut().skip(1).filter_map(|row| row.get_mut(column)), FEWEST_SHARING);
        heading.extend((!shared.is_empty()).then(|| format!("column {} {}", column + 1, shared.join(" and "))));
    }
    let row = |(index, (mut cells, (rect, is_red))): (usize, (Vec<Vec<Piece>>, _))| {
        let notes = row_notes.get(index).cloned().unwrap_or_else(|| take_shared(cells.iter_mut(), 2));
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(1, |last| last + 1);
        cells.truncate(if cells.len() >= filled + MANY_EMPTY { filled } else { cells.len() });
        let text = format!("|{}|", cells.into_iter().map(cell_text).collect::<Vec<_>>().join("|"));
        Row { text: noted(text, &notes), rect, is_red }
    };
    (note(&heading), cells.into_iter().zip(places).enumerate().map(row).collect())
}
