//! Editors, terminals and listings: monospaced text, laid back on its character grid.

mod gutter;
mod listing;

use super::{
    proposal::{Chosen, Proposal, Thing},
    regions::Regions,
    scene::{font_size, is_wide},
    text::Text,
};
use crate::{
    evidence::{Block, Glyph, Rect, RegionKind},
    geometry::median,
};

/// A longer gap, in ems, parts two listings.
const LONGEST_GAP: f32 = 17.0;
/// A row whose face is unclear joins the code above or below it over a gap of up to this many ems.
const JOINING_GAP: f32 = 2.4;
/// Rows with a gap of less than this many ems follow each other directly.
const LEADING: f32 = 0.7;
/// A higher row than this, in ems of the code, is a heading.
const HIGHEST_ROW: f32 = 1.6;
/// The fewest letters that show a row to be monospaced, and to be proportional.
const FIXED_LETTERS: usize = 3;
const FREE_LETTERS: usize = 7;
/// A listing has this many letters, or half as many over five lines.
const FEWEST_LETTERS: usize = 10;
/// Words whose mean step is off the pitch by this share are not on the grid.
const OFF_PITCH: f32 = 0.07;

#[derive(Clone, Copy, PartialEq)]
enum Face {
    Monospaced,
    Proportional,
    /// Digits, Chinese and short marks look alike in both.
    Unclear,
}

pub(super) fn letters(block: &Block) -> usize {
    block.text.bytes().filter(u8::is_ascii_alphabetic).count()
}

fn face(blocks: &[Block], row: &[usize]) -> Face {
    let count = |monospaced: bool| -> usize {
        row.iter().map(|&i| &blocks[i]).filter(|b| b.monospaced == monospaced).map(letters).sum()
    };
    let wide: usize = row.iter().map(|&index| blocks[index].text.chars().filter(|&c| is_wide(c)).count()).sum();
    // Capitals are nearly of one width in any face.
    let has_small_letters = row.iter().any(|&index| blocks[index].text.bytes().any(|byte| byte.is_ascii_lowercase()));
    match (count(true), count(false)) {
        (fixed, free) if fixed >= FIXED_LETTERS && fixed >= 2 * free && wide == 0 => Face::Monospaced,
        (1.., 0)
            if wide == 0
                && row.iter().any(|&index| blocks[index].monospaced && blocks[index].glyphs.len() >= 6)
                && has_small_letters =>
        {
            Face::Monospaced
        }
        (fixed, free) if free >= FREE_LETTERS && free > fixed && has_small_letters => Face::Proportional,
        _ => Face::Unclear,
    }
}

/// The distance between columns. Each block's own step is refined over its whole length.
pub(super) fn pitch<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<f32> {
    let runs = blocks
        .filter(|block| block.monospaced)
        .flat_map(|block| block.glyphs.split(|glyph| !glyph.character.is_ascii()));
    let step = |run: &[Glyph]| {
        std::iter::repeat_n((run[run.len() - 1].center_x - run[0].center_x) / (run.len() - 1) as f32, run.len())
    };
    median(runs.filter(|run| run.len() >= 3).flat_map(step)).filter(|&pitch| pitch > 2.0)
}

/// The runs of rows that are code. Unclear rows join if they are as large as the code and near it.
fn runs(blocks: &[Block], rows: &[Vec<usize>], has_own_box: bool) -> Vec<Vec<Vec<usize>>> {
    let faces: Vec<Face> = rows.iter().map(|row| face(blocks, row)).collect();
    let rect = |at: usize| Rect::around(rows[at].iter().map(|&index| blocks[index].rect)).unwrap_or_default();
    let fixed = (0..rows.len()).filter(|&at| faces[at] == Face::Monospaced);
    let Some(size) = median(fixed.flat_map(|at| &rows[at]).map(|&index| font_size(&blocks[index]))) else {
        return Vec::new();
    };
    let gap = |above: usize, below: usize| (rect(below).y - rect(above).bottom()) as f32 / size;
    // One proportional row amid code is more likely a font that was misjudged.
    let is_stray = |at: usize| {
        at > 0
            && at + 1 < rows.len()
            && faces[at - 1] != Face::Proportional
            && faces[at + 1] == Face::Monospaced
            && gap(at - 1, at).max(gap(at, at + 1)) < LEADING
    };
    let may_join = |at: usize| {
        faces[at] != Face::Proportional && rect(at).height as f32 <= HIGHEST_ROW * size
            || faces[at] == Face::Monospaced
            || is_stray(at)
    };
    let all: Vec<usize> = (0..rows.len()).collect();
    // One line is code only where it has a box, or the whole image, to itself.
    let is_boxed = has_own_box && rows[0].len() <= 2;
    let mut found = Vec::new();
    for run in all.chunk_by(|&a, &b| may_join(a) && may_join(b) && gap(a, b) < LONGEST_GAP) {
        let fixed: Vec<usize> = run.iter().copied().filter(|&at| faces[at] == Face::Monospaced).collect();
        let (Some(&(mut first)), Some(&(mut last))) = (fixed.first(), fixed.last()) else { continue };
        let is_prose = |at: usize| {
            rows[at].iter().any(|&index| {
                !blocks[index].monospaced && blocks[index].text.chars().filter(|&c| is_wide(c)).count() > 3
            })
        };
        // A pane's title, such as TERMINAL, is off the grid.
        let pitch = pitch(fixed.iter().flat_map(|&at| &rows[at]).map(|&index| &blocks[index])).unwrap_or(size);
        let is_title = |at: usize| {
            let is_off = |block: &Block| {
                (block.rect.width as f32 / (block.glyphs.len() as f32 - 0.2) / pitch - 1.0).abs() > OFF_PITCH
            };
            rows[at]
                .iter()
                .map(|&index| &blocks[index])
                .any(|block| !block.monospaced && block.text.is_ascii() && letters(block) >= 5 && is_off(block))
        };
        while first > run[0] && gap(first - 1, first) < JOINING_GAP && !is_prose(first - 1) && !is_title(first - 1) {
            first -= 1;
        }
        while last < run[run.len() - 1] && gap(last, last + 1) < JOINING_GAP && !is_prose(last + 1) {
            last += 1;
        }
        let letters: usize = fixed.iter().flat_map(|&at| &rows[at]).map(|&index| letters(&blocks[index])).sum();
        let prose = (first..=last).filter(|&at| is_prose(at)).count();
        if (fixed.len() >= 2 || last - first + 1 == rows.len() && is_boxed)
            && (letters >= FEWEST_LETTERS || 2 * letters >= FEWEST_LETTERS && last - first >= 4)
            && prose <= fixed.len()
        {
            found.push(rows[first..=last].to_vec());
        }
    }
    found
}

pub(crate) fn find(text: &Text, chosen: &Chosen, regions: &Regions) -> Vec<Proposal> {
    let is_open = |id: usize| match chosen.holder(id) {
        Some(Thing::Table(_, grid)) => grid.in_listing,
        holder => holder.is_none(),
    };
    let members = (0..text.len()).filter(|&id| is_open(id) && text[id].rotation.is_none());
    let in_region = |(kind, members): (Option<RegionKind>, Vec<usize>)| {
        runs(text, &text.rows(members), kind.is_none_or(|kind| matches!(kind, RegionKind::Card | RegionKind::Bubble)))
    };
    let runs = regions.sort(members, |&id| text[id].rect).into_iter().flat_map(in_region);
    runs.filter_map(|rows| listing::propose(text, rows)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evidence::Code,
        testing::{PITCH, block},
    };

    fn found(placed: &[(&str, i32, i32)], monospaced: bool) -> Vec<Code> {
        let place = |&(text, column, row): &(&str, i32, i32)| Block {
            monospaced,
            ..block(text, 10 + column * PITCH, 20 * row)
        };
        let text = Text::new(placed.iter().map(place).collect());
        let chosen = Chosen { proposals: Vec::new(), holders: vec![None; text.len()] };
        let code = |found: Proposal| if let Thing::Code(code) = found.thing { code } else { unreachable!() };
        find(&text, &chosen, &Regions::new(Vec::new())).into_iter().map(code).collect()
    }

    #[test]
    fn indentation_inner_gaps_and_blank_lines_come_from_the_grid() {
        let code = found(
            &[("def main():", 0, 0), ("first = 1", 4, 1), ("# note", 16, 1), ("return first", 4, 3), ("}", 0, 4)],
            true,
        );
        assert_eq!(code[0].text, "def main():\n    first = 1   # note\n\n    return first\n}");
        assert_eq!(code[0].first_line, None);
    }

    #[test]
    fn line_numbers_are_kept_apart_even_when_read_with_the_code() {
        let code =
            found(&[("9 fn main() {", 1, 0), ("10", 0, 1), ("11", 0, 2), ("launch();", 7, 2), ("12 }", 0, 3)], true);
        assert_eq!((code[0].text.as_str(), code[0].first_line), ("fn main() {\n\n    launch();\n}", Some(9)));
    }

    #[test]
    fn prose_is_not_code() {
        assert_eq!(found(&[("The first line of it", 0, 0), ("and the second", 0, 1)], false), []);
    }
}
