//! Where the columns part, and which of them each phrase lies in.

use std::ops::Range;

use super::{
    phrases::{Line, Phrase, is_typed},
    rules::Rules,
};
use crate::{
    evidence::{Block, Rect},
    structure::proposal::Proposal,
};

/// Boxes whose sides or middles differ by less than this many ems, and a pixel, are aligned.
const ALIGNED: f32 = 0.3;
/// The widest gap inside a cell, in ems: beside a widget, from an icon to the words after it, and between two icons.
const WIDGET_GAP: f32 = 0.7;
const ICON_TO_WORDS: f32 = 1.4;
const ICON_GAP: f32 = 2.2;
/// A gap of this many ems parts two columns even if only one line has it.
const LONE_GAP: f32 = 1.2;
/// A phrase may reach this many ems into the next column.
const OVERHANG: f32 = 0.4;
/// A gap too narrow to part phrases still parts columns when this many lines, and one in three, have it at an x that
/// no line crosses, just before a heading.
const FEWEST_NARROW_GAPS: usize = 3;

/// Whether two boxes share their left, right or middle.
pub(in crate::structure) fn aligned(a: Rect, b: Rect, em: f32) -> bool {
    let offsets = [a.x - b.x, a.right() - b.right(), a.center().0 - b.center().0];
    offsets.iter().any(|offset| offset.abs() as f32 <= 1.0 + ALIGNED * em)
}

/// A phrase in its place.
pub(super) struct Entry {
    pub phrase: Phrase,
    pub line: usize,
    pub columns: Range<usize>,
}

/// The space between two phrases of a line.
struct Gap {
    span: Range<i32>,
    wall: Option<i32>,
}

/// How many of `spans` cover each x of `area`.
fn coverage(area: Rect, spans: impl Iterator<Item = Range<i32>>) -> Vec<i32> {
    let mut counts = vec![0; area.width as usize + 1];
    for span in spans {
        counts[(span.start - area.x).clamp(0, area.width) as usize] += 1;
        counts[(span.end - area.x).clamp(0, area.width) as usize] -= 1;
    }
    (1..counts.len()).for_each(|x| counts[x] += counts[x - 1]);
    counts
}

/// For each line, from the left, the boxes that belong to one cell each: phrases with their icons, and lone widgets.
pub(super) fn spans(blocks: &[Block], lines: &[Line], widgets: &[&Proposal], rules: &Rules, em: f32) -> Vec<Vec<Rect>> {
    let Some(area) = Rect::around(lines.iter().map(|line| line.rect)) else { return Vec::new() };
    let narrow_gaps = |phrase: &'_ Phrase| -> Vec<Range<i32>> {
        let pairs =
            phrase.pieces.windows(2).filter(|pair| pair[0].block != pair[1].block || !is_typed(&blocks[pair[0].block]));
        pairs.map(|pair| pair[0].rect.right()..pair[1].rect.x).collect()
    };
    let phrases = || lines.iter().flat_map(|line| &line.phrases);
    let inked =
        coverage(area, phrases().flat_map(|phrase| &phrase.pieces).map(|piece| piece.rect.x..piece.rect.right()));
    let open = coverage(area, phrases().flat_map(narrow_gaps));
    let is_river = |x: i32| {
        let at = (x - area.x).clamp(0, area.width) as usize;
        let mut headings = lines[0].phrases.iter().flat_map(|phrase| &phrase.pieces);
        headings.any(|heading| (0..=em as i32).contains(&(heading.rect.x - x)))
            && inked[at] == 0
            && open[at] as usize >= FEWEST_NARROW_GAPS.max(lines.len() / 3)
    };
    let cut = |phrase: &Phrase| -> Vec<(Rect, Option<bool>)> {
        let parts = phrase.pieces.chunk_by(|a, b| !(a.rect.right()..b.rect.x).any(is_river));
        parts.filter_map(|pieces| Some((Rect::around(pieces.iter().map(|piece| piece.rect))?, None))).collect()
    };
    // Each box, and if it is a widget, whether it is an icon.
    let mut boxes: Vec<Vec<_>> = lines.iter().map(|line| line.phrases.iter().flat_map(cut).collect()).collect();
    for widget in widgets {
        let y = widget.rect.center().1;
        let below = lines.partition_point(|line| line.rect.center().1 < y);
        let near = below.saturating_sub(1)..lines.len().min(below + 1);
        let line = near.min_by_key(|&line| (lines[line].rect.center().1 - y).abs());
        // The icons that sort and filter a column stand anywhere in its heading.
        if let Some(line) = line.filter(|&line| line > 0 || !widget.thing.is_icon()) {
            boxes[line].push((widget.rect, Some(widget.thing.is_icon())));
        }
    }
    let joined = |mut boxes: Vec<(Rect, Option<bool>)>| {
        boxes.sort_by_key(|(rect, _)| rect.x);
        let in_one_cell = |a: &(Rect, Option<bool>), b: &(Rect, Option<bool>)| {
            let widest = match (a.1, b.1) {
                (Some(true), Some(true)) => ICON_GAP,
                (Some(true), None) => ICON_TO_WORDS,
                _ => WIDGET_GAP,
            };
            a.1.or(b.1).is_some()
                && ((b.0.x - a.0.right()) as f32) < widest * em
                && rules.wall_between(a.0, b.0).is_none()
        };
        boxes.chunk_by(in_one_cell).filter_map(|cell| Rect::around(cell.iter().map(|(rect, _)| *rect))).collect()
    };
    boxes.into_iter().map(joined).collect()
}

/// The fewest x's that pass through the gaps of the lines, leaving out those that cut more text than they part.
pub(super) fn dividers(spans: &[Vec<Rect>], rules: &Rules, area: Rect, em: f32) -> Vec<i32> {
    let gap = |pair: &[Rect]| Gap { span: pair[0].right()..pair[1].x, wall: rules.wall_between(pair[0], pair[1]) };
    let mut gaps: Vec<Gap> = spans.iter().flat_map(|line| line.windows(2).map(gap)).collect();
    gaps.retain(|gap| !gap.span.is_empty());
    gaps.sort_by_key(|gap| gap.span.end);
    let pieces = spans.iter().flatten().map(|span| span.x..span.right());
    let (text, open) = (coverage(area, pieces), coverage(area, gaps.iter().map(|gap| gap.span.clone())));
    let at = |counts: &[i32], x: i32| counts[(x - area.x).clamp(0, area.width) as usize];
    // Rules may not reach up into the header.
    let mut walls: Vec<i32> = gaps.iter().filter_map(|gap| gap.wall).collect();
    walls.sort_unstable();
    let mut dividers: Vec<i32> = Vec::new();
    for Gap { span, wall } in gaps {
        if dividers.iter().rev().take(4).any(|x| span.contains(x)) {
            continue;
        }
        let Some(x) = span.clone().rev().min_by_key(|&x| at(&text, x)) else { continue };
        let in_line =
            walls.get(walls.partition_point(|&wall| wall < span.start)).copied().filter(|wall| span.contains(wall));
        let x = wall.or(in_line).filter(|&wall| at(&text, wall) == at(&text, x)).unwrap_or(x);
        let is_clear = at(&open, x) >= 2 || span.len() as f32 >= LONE_GAP * em || wall.is_some();
        if is_clear && at(&open, x) > at(&text, x) {
            dividers.push(x);
        }
    }
    dividers.sort_unstable();
    dividers
}

/// Puts each phrase in its columns, cutting those that have a gap where the columns part.
pub(super) fn entries(blocks: &[Block], lines: &[Line], dividers: &[i32], em: f32) -> Vec<Entry> {
    let column = |x: i32| dividers.partition_point(|&divider| divider < x);
    let slack = (OVERHANG * em) as i32;
    let columns = |rect: Rect| {
        let inner = rect.grown(-slack.min(rect.width / 2), 0);
        column(inner.x)..column(inner.right()) + 1
    };
    let mut entries: Vec<Entry> = Vec::new();
    for (line, phrase) in lines.iter().enumerate().flat_map(|(at, line)| line.phrases.iter().map(move |p| (at, p))) {
        let one_cell = |a: Rect, b: Rect| columns(a).end > columns(b).start || columns(a).len() + columns(b).len() > 2;
        for pieces in phrase.pieces.chunk_by(|a, b| one_cell(a.rect, b.rect)) {
            let phrase = Phrase::of(blocks, pieces);
            let own = columns(phrase.rect);
            match entries.last_mut() {
                Some(last)
                    if last.line == line
                        && last.columns.end > own.start
                        && last.phrase.rect.right() <= phrase.rect.x =>
                {
                    last.phrase = Phrase::of(blocks, &[&last.phrase.pieces, pieces].concat());
                    last.columns.end = own.end;
                }
                _ => entries.push(Entry { phrase, line, columns: own }),
            }
        }
    }
    entries
}

/// The box around the text of each column, without what spans several.
pub(super) fn boxes(entries: &[Entry], count: usize) -> Vec<Option<Rect>> {
    let mut boxes = vec![None; count];
    for entry in entries.iter().filter(|entry| entry.columns.len() == 1) {
        let column: &mut Option<Rect> = &mut boxes[entry.columns.start];
        *column = Rect::around(column.iter().copied().chain([entry.phrase.rect]));
    }
    boxes
}

/// Widens each entry that is centred over several columns, or ruled off with them, to all of those.
pub(super) fn widen_merged(entries: &mut [Entry], lines: &[Line], dividers: &[i32], rules: &Rules, em: f32) {
    let count = dividers.len() + 1;
    let fullest = lines.iter().map(|line| line.phrases.len()).max().unwrap_or(0);
    let first_full = lines.iter().position(|line| 4 * line.phrases.len() > 3 * fullest).unwrap_or(0);
    let body = entries.partition_point(|entry| entry.line < first_full);
    let boxes = boxes(&entries[body..], count);
    let is_walled = |divider: usize, rect: Rect| match (boxes[divider], boxes[divider + 1]) {
        (Some(left), Some(right)) => {
            let gap = Rect::from_edges(left.right().min(dividers[divider]), rect.y, right.x, rect.bottom());
            rules.walls_in(gap).next().is_some()
        }
        _ => true,
    };
    let has_wall: Vec<bool> = (0..count - 1)
        .map(|divider| 2 * lines.iter().take(16).filter(|l| is_walled(divider, l.rect)).count() >= lines.len().min(16))
        .collect();
    for index in 0..entries.len() {
        let (line, rect, own) = (entries[index].line, entries[index].phrase.rect, entries[index].columns.clone());
        let beside = |at: Option<usize>| entries.get(at?).filter(|other| other.line == line);
        let free = beside(index.checked_sub(1)).map_or(0, |other| other.columns.end).min(own.start)
            ..beside(Some(index + 1)).map_or(count, |other| other.columns.start).max(own.end);
        let wall_is_missing = |divider: &usize| has_wall[*divider] && !is_walled(*divider, rect);
        let mut columns = own.start - (free.start..own.start).rev().take_while(wall_is_missing).count()
            ..own.end + (own.end - 1..free.end - 1).take_while(wall_is_missing).count();
        if columns == own && line < first_full && !has_wall.contains(&true) {
            let below = lines[line + 1].rect;
            let underline = rules.level_between(rect, below, rect.center().0).min_by_key(|rule| rule.width);
            columns = heading_columns(rect, underline, &boxes, own, free, em);
        }
        entries[index].columns = columns;
    }
}

/// The columns that a heading above the first full row names: those over its underline, or those it is centred on.
fn heading_columns(
    rect: Rect,
    underline: Option<Rect>,
    boxes: &[Option<Rect>],
    own: Range<usize>,
    free: Range<usize>,
    em: f32,
) -> Range<usize> {
    if let Some(rule) = underline {
        let over = |column: &usize| boxes[*column].is_some_and(|text| 2 * rule.overlap_x(text) > text.width);
        if let (Some(first), Some(last)) = ((0..boxes.len()).find(over), (0..boxes.len()).rfind(over))
            && first >= free.start.max(1)
            && last < free.end
        {
            return first.min(own.start)..own.end.max(last + 1);
        }
    }
    let extent = |columns: &Range<usize>| Some(boxes[columns.start]?.union(boxes[columns.end - 1]?));
    if underline.is_none() && extent(&own).is_some_and(|text| aligned(text, rect, em)) || own.start == 0 {
        return own;
    }
    let nearby = free.start.max(1).max(own.start.saturating_sub(6))..free.end.min(own.end + 6);
    let spans = (nearby.start..=own.start).flat_map(|first| (own.end..=nearby.end).map(move |end| first..end));
    let centred =
        |span: &Range<usize>| extent(span).is_some_and(|text| (text.center().0 - rect.center().0).abs() as f32 <= em);
    spans.filter(centred).max_by_key(Range::len).unwrap_or(own)
}
