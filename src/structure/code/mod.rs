//! Editors, terminals and listings: monospaced text, laid back on its character grid.

mod branches;
mod gutter;

use self::gutter::Gutter;
use super::{
    regions::free_blocks,
    scene::{font_size, is_wide, rows},
};
use crate::{
    evidence::{Block, Code, CodeLine, Glyph, Part, Rect, Region, RegionKind},
    geometry::median,
};
use image::RgbImage;

/// A longer gap, in lines, parts two listings.
const MOST_BLANK_LINES: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Face {
    Monospaced,
    Proportional,
    /// Digits, Chinese and short marks look alike in both.
    Unclear,
}

fn letters(block: &Block) -> usize {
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
        (fixed, free) if fixed >= 3 && fixed >= 2 * free && wide == 0 => Face::Monospaced,
        (1.., 0)
            if wide == 0
                && row.iter().any(|&index| blocks[index].monospaced && blocks[index].glyphs.len() >= 6)
                && has_small_letters =>
        {
            Face::Monospaced
        }
        (fixed, free) if free >= 7 && free > fixed && has_small_letters => Face::Proportional,
        _ => Face::Unclear,
    }
}

/// The distance between columns. Each block's own step is refined over its whole length.
fn pitch<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<f32> {
    let runs = blocks
        .filter(|block| block.monospaced)
        .flat_map(|block| block.glyphs.split(|glyph| !glyph.character.is_ascii()));
    let step = |run: &[Glyph]| {
        std::iter::repeat_n((run[run.len() - 1].center_x - run[0].center_x) / (run.len() - 1) as f32, run.len())
    };
    median(runs.filter(|run| run.len() >= 3).flat_map(step)).filter(|&pitch| pitch > 2.0)
}

/// The x at which a glyph's first column is centred.
fn first_column(glyph: &Glyph, pitch: f32) -> f32 {
    glyph.center_x - if is_wide(glyph.character) { 0.4 * pitch } else { 0.0 }
}

fn row_text(blocks: &[Block], row: &[usize], margin: f32, pitch: f32) -> String {
    let (mut text, mut next) = (String::new(), margin);
    for block in row.iter().map(|&index| &blocks[index]) {
        let (first, last) = (&block.glyphs[0], &block.glyphs[block.glyphs.len() - 1]);
        text.extend(std::iter::repeat_n(' ', ((first_column(first, pitch) - next) / pitch).round() as usize));
        text.push_str(&block.text);
        next = last.center_x + pitch * if is_wide(last.character) { 1.4 } else { 1.0 };
    }
    text
}

fn listing(pixels: &RgbImage, blocks: &mut Vec<Block>, mut rows: Vec<Vec<usize>>) -> Option<Code> {
    let pitch = pitch(rows.iter().flatten().map(|&index| &blocks[index]))?;
    branches::restore(pixels, blocks, &mut rows, pitch);
    let gutter = Gutter::find(blocks, &mut rows, pitch);
    let rect = Rect::around(rows.iter().flatten().map(|&index| blocks[index].rect))?;
    let middle = |row: &Vec<usize>| {
        row.iter().map(|&index| blocks[index].rect).max_by_key(|rect| rect.height).map_or(0, |rect| rect.center().1)
    };
    let ys: Vec<i32> = rows.iter().map(middle).collect();
    let steps = || ys.windows(2).map(|pair| (pair[1] - pair[0]) as f32);
    let line_height = median(steps().filter(|&step| step < 3.4 * pitch)).unwrap_or(2.3 * pitch).max(1.5 * pitch);
    let numbers = gutter.map(|gutter| gutter.take(blocks, &mut rows));

    // The leftmost glyph is column 0; its neighbours in that column steady the estimate.
    let starts: Vec<f32> =
        rows.iter().filter_map(|row| Some(first_column(&blocks[*row.first()?].glyphs[0], pitch))).collect();
    let leftmost = starts.iter().copied().fold(f32::MAX, f32::min);
    let offset = median(starts.iter().map(|x| (x - leftmost) / pitch).map(|columns| columns - columns.round()))?;
    let margin = leftmost + offset * pitch;

    let (mut texts, mut lines) = (Vec::new(), Vec::<CodeLine>::new());
    for (at, row) in rows.iter().enumerate() {
        let above = lines.last().map_or(ys[at], |line| line.y);
        let steps = ((ys[at] - above) as f32 / line_height).round() as i32;
        for blank in 1..steps {
            texts.push(String::new());
            lines.push(CodeLine { y: above + (ys[at] - above) * blank / steps, number: None });
        }
        texts.push(row_text(blocks, row, margin, pitch));
        lines.push(CodeLine { y: ys[at], number: numbers.as_ref().and_then(|numbers| numbers[at]) });
        row.iter().for_each(|&index| blocks[index].part_of = Some(Part::Code));
    }
    // A number that breaks a run is a misreading; one that was missed lies between its neighbours.
    for at in 1..lines.len().saturating_sub(1) {
        if let (Some(before), Some(after)) = (lines[at - 1].number, lines[at + 1].number)
            && after.checked_sub(before) == Some(2)
        {
            lines[at].number = Some(before + 1);
        }
    }
    Some(Code { rect, text: texts.join("\n"), first_line: lines[0].number, lines })
}

/// The runs of rows that are code. Unclear rows join if they are as large as the code and near it.
fn runs(blocks: &[Block], rows: &[Vec<usize>], regions: &[Region]) -> Vec<Vec<Vec<usize>>> {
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
            && gap(at - 1, at).max(gap(at, at + 1)) < 0.7
    };
    let may_join = |at: usize| {
        faces[at] != Face::Proportional && rect(at).height as f32 <= 1.6 * size
            || faces[at] == Face::Monospaced
            || is_stray(at)
    };
    let all: Vec<usize> = (0..rows.len()).collect();
    // One line is code only where it has a box, or the whole image, to itself.
    let is_boxed = blocks[rows[0][0]]
        .region
        .is_none_or(|id| matches!(regions[id as usize - 1].kind, RegionKind::Card | RegionKind::Bubble))
        && rows[0].len() <= 2;
    let mut found = Vec::new();
    for run in all.chunk_by(|&a, &b| may_join(a) && may_join(b) && gap(a, b) < 1.4 * MOST_BLANK_LINES) {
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
                (block.rect.width as f32 / (block.glyphs.len() as f32 - 0.2) / pitch - 1.0).abs() > 0.07
            };
            rows[at]
                .iter()
                .map(|&index| &blocks[index])
                .any(|block| !block.monospaced && block.text.is_ascii() && letters(block) >= 5 && is_off(block))
        };
        while first > run[0] && gap(first - 1, first) < 2.4 && !is_prose(first - 1) && !is_title(first - 1) {
            first -= 1;
        }
        while last < run[run.len() - 1] && gap(last, last + 1) < 2.4 && !is_prose(last + 1) {
            last += 1;
        }
        let letters: usize = fixed.iter().flat_map(|&at| &rows[at]).map(|&index| letters(&blocks[index])).sum();
        let prose = (first..=last).filter(|&at| is_prose(at)).count();
        if (fixed.len() >= 2 || last - first + 1 == rows.len() && is_boxed)
            && (letters >= 10 || letters >= 5 && last - first >= 4)
            && prose <= fixed.len()
        {
            found.push(rows[first..=last].to_vec());
        }
    }
    found
}

/// Short words and capitals do not show their face, but they do keep to the columns of the code round them.
fn adopt_aligned(blocks: &mut [Block], members: &[usize]) {
    let Some(pitch) = pitch(members.iter().map(|&index| &blocks[index])) else { return };
    let keeps_pitch = |block: &Block| {
        let start = block.glyphs[0].center_x;
        let off = |glyph: &Glyph| {
            let columns = (glyph.center_x - start) / pitch;
            (columns - columns.round()).abs()
        };
        let span = (block.glyphs[block.glyphs.len() - 1].center_x - start) / pitch;
        let inked = || block.glyphs.iter().filter(|glyph| glyph.character != ' ');
        let length = (block.glyphs.len() - 1) as f32;
        // Capitals are nearly of one width in any face.
        let shortest = if block.text.contains(|c: char| c.is_ascii_lowercase()) { 4.0 } else { 15.0 };
        block.text.is_ascii()
            && length >= shortest
            && (span - length).abs() < 0.15 + 0.01 * length
            && inked().map(off).sum::<f32>() < 0.12 * length + 0.003 * length * length
    };
    if members.iter().filter(|&&index| blocks[index].monospaced && letters(&blocks[index]) >= 8).count() >= 2 {
        for &index in members {
            blocks[index].monospaced |= keeps_pitch(&blocks[index]);
        }
    }
}

pub(super) fn find(pixels: &RgbImage, blocks: &mut Vec<Block>, regions: &[Region]) -> Vec<Code> {
    let free = free_blocks(blocks);
    free.iter().for_each(|members| adopt_aligned(blocks, members));
    let runs: Vec<_> = free.into_iter().flat_map(|members| runs(blocks, &rows(blocks, members), regions)).collect();
    let mut found: Vec<Code> = runs.into_iter().filter_map(|rows| listing(pixels, blocks, rows)).collect();
    blocks.retain(|block| !block.text.is_empty());
    found.sort_by_key(|code| (code.rect.y, code.rect.x));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PITCH, block};

    fn found(placed: &[(&str, i32, i32)], monospaced: bool) -> Vec<Code> {
        let place = |&(text, column, row): &(&str, i32, i32)| Block {
            monospaced,
            ..block(text, 10 + column * PITCH, 20 * row)
        };
        find(&RgbImage::from_pixel(400, 200, [255; 3].into()), &mut placed.iter().map(place).collect(), &[])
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
