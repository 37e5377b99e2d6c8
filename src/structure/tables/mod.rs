//! Reads a table where the screen model sees one: lines of text whose gaps line up, with rules as further evidence.

mod cells;
mod columns;
mod phrases;
mod rules;

use std::collections::HashSet;

use self::{cells::Cell, columns::Entry, phrases::Line, rules::Rules};
pub(super) use self::{
    columns::aligned,
    phrases::{Piece, pieces},
};
pub(super) use super::text::append;
use super::{
    proposal::{Chosen, Proposal, Slot, TableGrid, Thing},
    run::Run,
    scene::Scene,
    text::Text,
};
use crate::{
    evidence::{Color, Rect},
    geometry::{Grid, median},
    screen::Trait,
};

/// A table is at least this many ems each way.
const SMALLEST: f32 = 2.0;
/// Fewer cells than this line up by chance.
const FEWEST_CELLS: usize = 5;
/// The least probability of a table, as a mean over its lines, and along any one line.
const SURE: f32 = 0.7;
const LIKELY_LINE: f32 = 0.4;
/// How far a table's frame may lie from its text, in ems: above or below, and to the sides.
const FRAME_ABOVE: f32 = 1.6;
const FRAME_BESIDE: f32 = 4.0;

/// Lines that are sorted into columns.
struct Draft<'a> {
    lines: &'a [Line],
    rules: &'a Rules,
    /// Around the text.
    area: Rect,
    em: f32,
    /// The x between each column and the next.
    dividers: Vec<i32>,
    column_count: usize,
    /// Line by line, from the left.
    entries: Vec<Entry>,
    /// For each line, how many rules cross the table between the first line and it.
    bands: Vec<usize>,
}

impl<'a> Draft<'a> {
    /// `widgets` are the controls and icons in the table, which may have columns to themselves.
    fn new(text: &Text, lines: &'a [Line], widgets: &[&Proposal], rules: &'a Rules) -> Option<Self> {
        let area = Rect::around(lines.iter().map(|line| line.rect).chain(widgets.iter().map(|widget| widget.rect)))?;
        let em = median(lines.iter().map(|line| line.em))?;
        let dividers = columns::dividers(&columns::spans(text, lines, widgets, rules, em), rules, area, em);
        if dividers.is_empty() {
            return None;
        }
        let mut entries = columns::entries(text, lines, &dividers, em);
        columns::widen_merged(&mut entries, lines, &dividers, rules, em);
        let mut bands = vec![0];
        for (above, pair) in lines.windows(2).enumerate() {
            let between = Rect::from_edges(area.x, pair[0].rect.center().1, area.right(), pair[1].rect.center().1);
            bands.push(bands[above] + usize::from(rules.across(between).is_some()));
        }
        Some(Self { lines, rules, area, em, column_count: dividers.len() + 1, dividers, entries, bands })
    }

    fn band_count(&self) -> usize {
        self.bands[self.bands.len() - 1] + 1
    }

    /// Around the text and the rules just above and below it.
    fn rect(&self) -> Rect {
        let (area, margin) = (self.area, (FRAME_ABOVE * self.em) as i32);
        let sides = [(area.y - margin, area.y + 1), (area.bottom() - 1, area.bottom() + margin)];
        let frame = sides.map(|(top, bottom)| self.rules.across(Rect::from_edges(area.x, top, area.right(), bottom)));
        // A rule may be the page's rather than the table's.
        let near = area.grown((FRAME_BESIDE * self.em) as i32, margin);
        frame.iter().flatten().map(|rule| rule.intersection(near)).fold(area, Rect::union)
    }

    /// Whether upright rules part most neighbouring cells.
    fn has_walls(&self) -> bool {
        let pairs = || self.entries.windows(2).filter(|pair| pair[0].line == pair[1].line);
        let walled = pairs().filter(|pair| self.rules.wall_between(pair[0].phrase.rect, pair[1].phrase.rect).is_some());
        2 * walled.count() > pairs().count()
    }
}

/// The y between each row and the next.
fn row_edges(cells: &[Cell], row_count: usize) -> Vec<i32> {
    // A cell may lie beside several rows, so a row reaches only as far down as its shortest does.
    let mut extents = vec![(i32::MAX, i32::MAX); row_count];
    for cell in cells {
        let (top, bottom) = &mut extents[cell.row];
        (*top, *bottom) = (cell.rect.y.min(*top), cell.rect.bottom().min(*bottom));
    }
    extents.windows(2).map(|pair| pair[0].1.midpoint(pair[1].0)).collect()
}

/// Writes a tick or a cross in each cell that holds such an icon and nothing else.
fn add_ticks(rows: &mut [Vec<String>], grid: &TableGrid, widgets: &[&Proposal]) {
    let mut placed: Vec<_> = widgets.iter().map(|widget| (grid.cell_of(widget.rect), &widget.thing)).collect();
    placed.sort_by_key(|(cell, _)| *cell);
    for in_cell in placed.chunk_by(|a, b| a.0 == b.0) {
        if let [((row, column), Thing::Icon(icon))] = in_cell
            && rows[*row][*column].is_empty()
        {
            rows[*row][*column].extend(icon.as_sign());
        }
    }
}

/// Drops the lone lines that stand on another fill, wholly to one side of the full rows, as a sidebar's do.
fn drop_other_panes(text: &Text, rows: &mut Vec<Vec<usize>>) {
    let in_full_rows = || rows.iter().filter(|row| row.len() > 1).flatten().map(|&id| &text[id]);
    let Some(columns) = Rect::around(in_full_rows().map(|block| block.rect)) else { return };
    let fills: HashSet<Color> = in_full_rows().map(|block| block.background).collect();
    rows.retain(|row| columns.overlap_x(text[row[0]].rect) > 0 || fills.contains(&text[row[0]].background));
}

fn read(scene: &Scene, text: &Text, chosen: &Chosen, rules: &Rules, area: Rect, in_front: &Grid) -> Option<Proposal> {
    let belongs = |rect: Rect| !in_front.rects_touching(rect).any(|front| area.share_inside(front) < 0.5);
    let is_cell = |&id: &usize| chosen.is_free(id) && !rules::is_dashes(&text[id]) && belongs(text[id].rect);
    let chance = |row: &Vec<usize>| {
        row.iter().map(|&id| scene.chance(Trait::Table, text[id].rect)).sum::<f32>() / row.len() as f32
    };
    let mut rows = text.rows(text.inside(area.grown(scene.ems(0.5), scene.ems(0.5))).filter(is_cell));
    // A toolbar's words are its controls', so only its dividers are free text.
    let is_row = |row: &Vec<usize>| {
        chance(row) > LIKELY_LINE && row.iter().any(|&id| text[id].text.contains(char::is_alphanumeric))
    };
    drop_other_panes(text, &mut rows);
    rows.truncate(rows.iter().rposition(is_row)? + 1);
    rows.drain(..rows.iter().position(is_row)?);
    let score = rows.iter().map(chance).sum::<f32>() / rows.len() as f32;
    let lines = phrases::lines(scene, rules, text, &rows);
    let around_text = Rect::around(lines.iter().map(|line| line.rect))?;
    let beside_text = Rect { y: around_text.y, height: around_text.height, ..area };
    let is_widget = |it: &&Proposal| {
        (it.thing.is_control() || it.thing.is_icon())
            && beside_text.contains_point(it.rect.center())
            && belongs(it.rect)
    };
    let widgets: Vec<&Proposal> = chosen.proposals.iter().filter(is_widget).collect();
    let draft = Draft::new(text, &lines, &widgets, rules).filter(|_| score >= SURE)?;
    // Columns of a terminal's output are kept best as they stand, unless they are ruled.
    let is_fixed = 2 * rows.iter().flatten().filter(|&&id| text[id].monospaced).count() > rows.iter().flatten().count();
    let in_listing = is_fixed && scene.sees(Trait::Code, around_text);
    let cells = cells::find(&draft);
    let row_count = cells.iter().map(|cell| cell.row + 1).max()?;
    if row_count < 2 || cells.len() < FEWEST_CELLS || in_listing && !draft.has_walls() {
        return None;
    }

    let (mut rows, mut claims) = (vec![vec![String::new(); draft.column_count]; row_count], Vec::new());
    for cell in &cells {
        for phrase in cell.entries.iter().map(|&entry| &draft.entries[entry].phrase) {
            append(&mut rows[cell.row][cell.column], &phrase.text);
            claims.extend(phrase.runs().map(|run: Run| (run, Slot::Cell(cell.row, cell.column))));
        }
    }
    let grid = TableGrid { rows: row_edges(&cells, row_count), columns: draft.dividers.clone(), in_listing };
    add_ticks(&mut rows, &grid, &widgets);
    let rect = draft.rect();
    Some(Proposal { rect, score, thing: Thing::Table(crate::evidence::Table { rect, rows }, grid), claims })
}

/// `in_front` are the dialogs, whose text is no part of a table behind them.
pub(crate) fn find(scene: &Scene, text: &Text, chosen: &Chosen, in_front: &[Rect]) -> Vec<Proposal> {
    let areas = scene.areas(Trait::Table, SMALLEST, 0.0);
    if areas.is_empty() {
        return Vec::new();
    }
    let (rules, in_front) = (Rules::new(scene, text), Grid::new(in_front.iter().copied()));
    areas.into_iter().filter_map(|area| read(scene, text, chosen, &rules, area, &in_front)).collect()
}
