//! Code, tables and controls, each as a heading and lines.

use super::{
    appearance::{self, Hues},
    escape, note, noted, spelled,
};
use crate::{
    colors,
    evidence::{Block, Code, Color, Control, ControlKind, Part, Rect, Table, Unread, UnreadReason},
};

/// A line under a structure's heading.
pub(super) struct Row {
    pub text: String,
    pub rect: Rect,
    pub is_red: bool,
}

/// The fill behind most of these blocks.
pub(super) fn ground(blocks: &[&Block]) -> Color {
    let mut fills: Vec<Color> = blocks.iter().map(|block| block.background).collect();
    fills.sort_by_key(|fill| fill.luma());
    fills.get(fills.len() / 2).copied().unwrap_or_default()
}

/// Gives each block to the row whose middle is nearest. `middles` ascend.
fn by_row<'a>(blocks: &[&'a Block], middles: &[i32]) -> Vec<Vec<&'a Block>> {
    let mut rows = vec![Vec::new(); middles.len()];
    for &block in blocks {
        let y = block.rect.center().1;
        let after = middles.partition_point(|&middle| middle < y);
        let nearest =
            (after.saturating_sub(1)..middles.len().min(after + 1)).min_by_key(|&row| (middles[row] - y).abs());
        nearest.inspect(|&row| rows[row].push(block));
    }
    rows
}

/// `grounds` are the fills that go without saying.
fn row(text: String, rect: Rect, blocks: &[&Block], grounds: &[Color], hues: Hues) -> Row {
    let is_gutter = |block: &Block| block.part_of == Some(Part::Gutter);
    let described = blocks.iter().map(|&block| {
        let ground = grounds.iter().copied().min_by_key(|fill| fill.difference(block.background));
        let mut notes = appearance::of_block(block, ground.unwrap_or(block.background), hues);
        notes.retain(|note| !is_gutter(block) || note == "gutter dot");
        (block, notes)
    });
    let described: Vec<_> = described.filter(|(block, notes)| !is_gutter(block) || !notes.is_empty()).collect();
    let is_red = hues != Hues::None && blocks.iter().any(|block| appearance::is_red(block.color));
    let rect = Rect::around(blocks.iter().map(|block| block.rect)).unwrap_or(rect);
    Row { text: noted(text, &appearance::of_line(&described)), rect, is_red }
}

/// The band of `rect` that row `index` of `count` takes, were they evenly spaced.
fn band(rect: Rect, index: usize, count: usize) -> Rect {
    let edge = |index: usize| rect.y + (i64::from(rect.height) * index as i64 / count as i64) as i32;
    Rect::from_edges(rect.x, edge(index), rect.right(), edge(index + 1))
}

pub(super) fn code(code: &Code, blocks: &[&Block]) -> Vec<Row> {
    let texts: Vec<&str> = code.text.split('\n').collect();
    let bands: Vec<Rect> = (0..texts.len()).map(|index| band(code.rect, index, texts.len())).collect();
    let middle = |index: usize| code.lines.get(index).map_or(bands[index].center().1, |line| line.y);
    let number = |index: usize| match code.lines.get(index) {
        Some(line) => line.number,
        None => code.first_line.map(|first| first.saturating_add(index as u32)),
    };
    let is_numbered = (0..texts.len()).any(|index| number(index).is_some());
    let (ground, hues) = (ground(blocks), if is_numbered { Hues::None } else { Hues::Signals });
    let members = by_row(blocks, &(0..texts.len()).map(middle).collect::<Vec<_>>());
    let line = |(index, text): (usize, &&str)| {
        let text = escape::content(text);
        let text = match number(index) {
            Some(number) => format!("{number}|{text}"),
            None if is_numbered => format!("|{text}"),
            None => text,
        };
        row(text, bands[index], &members[index], &[ground], hues)
    };
    texts.iter().enumerate().map(line).collect()
}

/// Where each row of a table lies, found from the blocks that hold its cells.
pub(crate) fn table_rows(table: &Table, blocks: &[&Block]) -> Vec<Rect> {
    let mut blocks = blocks.to_vec();
    blocks.sort_by_key(|block| block.rect.center().1);
    let mut rest = &blocks[..];
    let place = |(index, cells): (usize, &Vec<String>)| {
        let opens_cell = |block: &&Block| {
            cells.iter().any(|cell| !cell.is_empty() && (cell.starts_with(&block.text) || block.text.starts_with(cell)))
        };
        let Some(found) = rest.iter().take(4 * cells.len()).position(opens_cell) else {
            return band(table.rect, index, table.rows.len());
        };
        let rect = rest[found].rect;
        rest = &rest[rest.partition_point(|block| block.rect.center().1 < rect.bottom())..];
        Rect::new(table.rect.x, rect.y, table.rect.width, rect.height)
    };
    table.rows.iter().enumerate().map(place).collect()
}

pub(super) fn table(table: &Table, blocks: &[&Block]) -> Vec<Row> {
    let rects = table_rows(table, blocks);
    let members = by_row(blocks, &rects.iter().map(|rect| rect.center().1).collect::<Vec<_>>());
    let ground_of_most = ground(blocks);
    // Columns may differ in fill.
    let others: Vec<&Block> =
        blocks.iter().copied().filter(|block| block.background.difference(ground_of_most) > 12).collect();
    let grounds = [ground_of_most, if 6 * others.len() > blocks.len() { ground(&others) } else { ground_of_most }];
    let line = |(index, cells): (usize, &Vec<String>)| {
        let cells: Vec<String> = cells.iter().map(|cell| escape::content(cell).replace('|', "\\|")).collect();
        row(format!("|{}|", cells.join("|")), rects[index], &members[index], &grounds, Hues::Any)
    };
    table.rows.iter().enumerate().map(line).collect()
}

/// A note, then the label. `blocks` hold the label and the value.
pub(super) fn control(control: &Control, blocks: &[&Block], unread: &[Unread]) -> String {
    let (x, y) = control.rect.center();
    let mut words = vec![spelled(control.kind)];
    let has_state = !matches!(control.kind, ControlKind::Button | ControlKind::Input);
    words.extend(control.state.map(spelled).or(has_state.then(|| "(state unclear)".into())));
    if control.kind == ControlKind::Button && control.color.chroma() >= 40 {
        words.insert(0, colors::name(control.color));
    }
    let mut parts = vec![format!("{} @{x},{y}", words.join(" "))];
    if control.kind == ControlKind::Input {
        let value = control.value.as_deref().filter(|value| !value.is_empty());
        // The dots of a password are not read.
        let is_filled = unread.iter().any(|area| area.reason != UnreadReason::Icon && control.rect.contains(area.rect));
        let nothing = if is_filled { "holds something unread" } else { "empty" };
        parts.push(value.map_or(nothing.into(), |value| format!("holds {}", escape::quoted(value))));
    }
    let described = blocks.iter().map(|&block| {
        let hues = if control.kind == ControlKind::Button { Hues::None } else { Hues::Signals };
        (block, appearance::of_block(block, block.background, hues))
    });
    parts.extend(appearance::of_line(&described.collect::<Vec<_>>()));
    match &control.label {
        Some(label) => format!("{} {}", note(&parts), escape::content(label)),
        None => note(&parts),
    }
}
