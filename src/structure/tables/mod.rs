//! Finds tables: lines of text whose gaps line up, with rules and stripes as further evidence.

mod cells;
mod columns;
mod extent;
mod judge;
mod panes;
mod phrases;
mod rules;

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use self::{cells::Cell, columns::Entry, phrases::Line, rules::Rules};
pub(super) use self::{
    extent::aligned,
    phrases::{Piece, append, pieces},
};
use super::scene::{self, Scene};
use crate::{
    evidence::{Block, Part, Rect, Table},
    geometry::median,
};

/// Lines that may be a table, sorted into columns.
struct Draft<'a> {
    lines: &'a [Line],
    rules: &'a Rules,
    /// Around the text.
    area: Rect,
    em: f32,
    column_count: usize,
    /// Line by line, from the left.
    entries: Vec<Entry>,
    /// For each line, how many rules cross the table between the first line and it.
    bands: Vec<usize>,
    /// The rules above and below.
    frame: [Option<Rect>; 2],
}

impl<'a> Draft<'a> {
    fn new(blocks: &[Block], lines: &'a [Line], rules: &'a Rules) -> Option<Self> {
        let area = Rect::around(lines.iter().map(|line| line.rect))?;
        let em = median(lines.iter().map(|line| line.em))?;
        let dividers = Some(columns::dividers(lines, rules, area, em)).filter(|dividers| !dividers.is_empty())?;
        let mut entries = columns::entries(blocks, lines, &dividers, em);
        columns::widen_merged(&mut entries, lines, &dividers, rules, em);
        let rule = |top: i32, bottom: i32| rules.across(Rect::from_edges(area.x, top, area.right(), bottom));
        let mut bands = vec![0];
        for (above, pair) in lines.windows(2).enumerate() {
            bands.push(bands[above] + usize::from(rule(pair[0].rect.center().1, pair[1].rect.center().1).is_some()));
        }
        let margin = (1.6 * em) as i32;
        let frame = [rule(area.y - margin, area.y + 1), rule(area.bottom() - 1, area.bottom() + margin)];
        Some(Self { lines, rules, area, em, column_count: dividers.len() + 1, entries, bands, frame })
    }

    fn band_count(&self) -> usize {
        self.bands[self.bands.len() - 1] + 1
    }

    fn table(&self, cells: &[Cell]) -> Table {
        let row_count = cells.iter().map(|cell| cell.row + 1).max().unwrap_or(0);
        let mut rows = vec![vec![String::new(); self.column_count]; row_count];
        for cell in cells {
            for &entry in &cell.entries {
                phrases::append(&mut rows[cell.row][cell.column], &self.entries[entry].phrase.text);
            }
        }
        // A rule may be the page's rather than the table's.
        let near = self.area.grown((4.0 * self.em) as i32, self.area.height);
        let frame = self.frame.iter().flatten().map(|rule| rule.intersection(near));
        Table { rect: frame.fold(self.area, Rect::union), rows }
    }
}

/// For each block in a table, the characters that each of its cells took.
type Claims = BTreeMap<usize, Vec<Range<usize>>>;

fn tables_among(blocks: &[Block], lines: &[Line], rules: &Rules, claims: &mut Claims) -> Vec<Table> {
    let mut seeds: Vec<usize> = (0..lines.len()).filter(|&line| lines[line].phrases.len() >= 2).collect();
    seeds.sort_by_key(|&line| Reverse((lines[line].phrases.len(), line)));
    let (mut used, mut tables) = (vec![false; lines.len()], Vec::new());
    for seed in seeds {
        if used[seed] {
            continue;
        }
        let range = extent::around(lines, rules, seed, |&line| !used[line]);
        let Some(draft) = Some(&lines[range.clone()]).filter(|run| run.len() >= 2) else { continue };
        let draft = Draft::new(blocks, draft, rules).map(|draft| (cells::find(&draft), draft));
        let found = draft.filter(|(cells, draft)| judge::is_table(draft, cells));
        // No long run is tried twice, which keeps the work in line with the text.
        if found.is_some() || range.len() > 4 {
            used[range].fill(true);
        }
        if let Some((cells, draft)) = found {
            tables.push(draft.table(&cells));
            for run in draft.entries.iter().flat_map(|entry| entry.phrase.pieces.chunk_by(|a, b| a.block == b.block)) {
                let characters = run[0].characters.start..run[run.len() - 1].characters.end;
                claims.entry(run[0].block).or_default().push(characters);
            }
        }
    }
    tables
}

/// Marks the blocks that tables hold, and cuts those that run across cells.
fn claim(blocks: &mut Vec<Block>, claims: Claims) {
    for (index, ranges) in claims {
        if blocks[index].part_of.is_some() {
            continue;
        }
        blocks[index].part_of = Some(Part::Table);
        if ranges.len() > 1 {
            let whole = blocks[index].clone();
            let mut parts = ranges.into_iter().filter_map(|characters| scene::part(&whole, characters));
            if let Some(first) = parts.next() {
                blocks[index] = first;
                blocks.extend(parts);
            }
        }
    }
}

pub(super) fn find(scene: &Scene, blocks: &mut Vec<Block>) -> Vec<Table> {
    // A button or badge may stand in a cell.
    let is_free = |block: &Block| matches!(block.part_of, None | Some(Part::Control)) && block.rotation.is_none();
    if blocks.iter().filter(|block| is_free(block)).count() < 2 {
        return Vec::new();
    }
    let (rules, mut claims, mut tables) = (Rules::new(scene, blocks), Claims::new(), Vec::new());
    let groups = panes::groups(scene, &rules, blocks);
    let mut panes: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, block) in blocks.iter().enumerate() {
        if is_free(block) && !block.glyphs.is_empty() && !rules::is_dashes(block) {
            panes.entry(groups[block.region.unwrap_or(0) as usize]).or_default().push(index);
        }
    }
    for members in panes.into_values() {
        let lines = phrases::lines(scene, &rules, blocks, members);
        tables.extend(tables_among(blocks, &lines, &rules, &mut claims));
    }
    claim(blocks, claims);
    tables.sort_by_key(|table| (table.rect.y, table.rect.x));
    tables
}
