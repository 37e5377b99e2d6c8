//! The character grids of terminals and editors, found from the monospaced lines that were read.

use crate::{
    evidence::{Block, Rect},
    geometry::{Grid, Sets, median},
};

/// A line shows the grid when it starts with this many ASCII characters; a pane has this many such lines.
const FEWEST_CHARACTERS: usize = 6;
const FEWEST_LINES: usize = 3;
/// Lines are of one pane when their pitches agree within this share, their columns within this share of one, and they
/// are at most this many columns apart, across and down.
const SAME_PITCH: f32 = 0.03;
const SAME_COLUMNS: f32 = 0.25;
const REACH: (f32, f32) = (12.0, 10.0);
/// In columns: how far letters reach above the baseline and below it, and the least and most from line to line.
const ASCENT: f32 = 1.42;
const DESCENT: f32 = 0.38;
const LINE_PITCH: (f32, f32) = (1.5, 3.4);
/// A gap between two lines holds whole rows when it is off by less than this share of one.
const WHOLE_ROWS: f32 = 0.15;

/// A line that shows the grid.
#[derive(Clone, Copy)]
struct Anchor {
    rect: Rect,
    /// The x's of its first and last character.
    ends: [f32; 2],
    pitch: f32,
    baseline: f32,
}

impl Anchor {
    fn of(block: &Block) -> Option<Self> {
        let ascii = block.glyphs.split(|glyph| !glyph.character.is_ascii()).next()?;
        let is_telling = block.monospaced && block.rotation.is_none() && ascii.len() >= FEWEST_CHARACTERS;
        let ends = [ascii.first().filter(|_| is_telling)?.center_x, ascii.last()?.center_x];
        let pitch = (ends[1] - ends[0]) / (ascii.len() - 1) as f32;
        let descends = block.text.contains(|c: char| "gjpqy_|".contains(c) || !c.is_ascii());
        let dips = block.text.contains(|c| "()[]{},;@$/\\Q".contains(c));
        let below = if descends { 0.9 } else { f32::from(dips) * 0.65 } * DESCENT * pitch;
        let is_one_line = block.text.contains(char::is_alphanumeric) && (block.rect.height as f32) < 2.3 * pitch;
        is_one_line.then_some(Self { rect: block.rect, ends, pitch, baseline: block.rect.bottom() as f32 - below })
    }

    fn shares_columns_with(self, other: Self) -> bool {
        let (long, short) = if self.rect.width > other.rect.width { (self, other) } else { (other, self) };
        let columns = (short.ends[0] - long.ends[0]) / long.pitch;
        (short.pitch / long.pitch - 1.0).abs() < SAME_PITCH && (columns - columns.round()).abs() < SAME_COLUMNS
    }
}

pub(super) struct Pane {
    /// Round its lines.
    pub rect: Rect,
    pub pitch: f32,
    /// The x at which some column starts.
    origin: f32,
    /// The top and bottom of the letters of each row, whether or not anything was read in it.
    pub rows: Vec<(i32, i32)>,
}

impl Pane {
    fn of(mut anchors: Vec<Anchor>) -> Option<Self> {
        let longest = *anchors.iter().max_by(|a, b| (a.ends[1] - a.ends[0]).total_cmp(&(b.ends[1] - b.ends[0])))?;
        let pitch = longest.pitch;
        let off = |x: f32| (x - longest.ends[0]) - ((x - longest.ends[0]) / pitch).round() * pitch;
        let origin = longest.ends[0] + median(anchors.iter().flat_map(|anchor| anchor.ends.map(off)))? - pitch / 2.0;
        anchors.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        let in_rows = anchors.chunk_by(|a, b| b.baseline - a.baseline < pitch / 2.0);
        let known: Vec<f32> = in_rows.filter_map(|row| median(row.iter().map(|anchor| anchor.baseline))).collect();
        let steps = known.windows(2).map(|pair| pair[1] - pair[0]);
        let line_pitch = median(steps.filter(|step| (LINE_PITCH.0..LINE_PITCH.1).contains(&(step / pitch))));
        let line_pitch = line_pitch.filter(|_| known.len() >= FEWEST_LINES)?;
        let between = |pair: &[f32]| {
            let (top, gap) = (pair[0], pair[1] - pair[0]);
            let count = (gap / line_pitch).round();
            let count = if (gap / line_pitch - count).abs() < WHOLE_ROWS { count.max(1.0) } else { 1.0 };
            (0..count as usize).map(move |row| top + gap * row as f32 / count)
        };
        let baselines = known.windows(2).flat_map(between).chain(known.last().copied());
        let row = |baseline: f32| {
            let bottom = (baseline + DESCENT * pitch).round();
            ((baseline - ASCENT * pitch).max(bottom - line_pitch).round() as i32, bottom as i32)
        };
        let rect = Rect::around(anchors.iter().map(|anchor| anchor.rect))?;
        Some(Self { rect, pitch, origin, rows: baselines.map(row).collect() })
    }

    pub fn column_at(&self, x: f32) -> i32 {
        ((x - self.origin) / self.pitch).floor() as i32
    }

    pub fn cell(&self, column: i32, (top, bottom): (i32, i32)) -> Rect {
        let edge = |column: i32| (self.origin + column as f32 * self.pitch).round() as i32;
        Rect::from_edges(edge(column), top, edge(column + 1), bottom)
    }
}

pub(super) fn panes(blocks: &[Block]) -> Vec<Pane> {
    let anchors: Vec<Anchor> = blocks.iter().filter_map(Anchor::of).collect();
    let (grid, mut sets) = (Grid::new(anchors.iter().map(|anchor| anchor.rect)), Sets::new(anchors.len()));
    for (index, &anchor) in anchors.iter().enumerate() {
        let near = grid.touching(anchor.rect.grown((REACH.0 * anchor.pitch) as i32, (REACH.1 * anchor.pitch) as i32));
        near.filter(|&other| anchor.shares_columns_with(anchors[other])).for_each(|other| sets.join(index, other));
    }
    sets.gather(anchors).into_iter().filter_map(Pane::of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PITCH, block};

    #[test]
    fn a_pane_has_the_rows_between_its_lines_and_not_a_line_off_its_columns() {
        let line = |x: i32, row: i32| Block { monospaced: true, ..block("let first = 1", x, 20 * row) };
        let lines = [line(40, 0), line(40 + 4 * PITCH, 1), line(40, 4), line(40 + PITCH / 2, 5)];
        let [pane] = &panes(&lines)[..] else { panic!("one pane") };
        let bottoms: Vec<i32> = pane.rows.iter().map(|row| row.1 - pane.rows[0].1).collect();
        assert_eq!(bottoms, [0, 20, 40, 60, 80]);
        assert_eq!(pane.cell(pane.column_at(41.0 + 2.0 * PITCH as f32), pane.rows[0]).x, 40 + 2 * PITCH);
    }
}
