//! Code, verbatim, a row for each line.

use super::{
    appearance::{self, Hues},
    escape, inline, noted,
    outline::Row,
    table,
};
use crate::{
    Evidence,
    evidence::{Block, NodeKind, PageNode, Part, Rect, UnreadReason},
};

const GUTTER_DOT: &str = "gutter dot";

/// The notes on one line: its icons, a line number that was read otherwise, and how its text looks.
fn notes(
    evidence: &Evidence,
    line: &PageNode,
    number: Option<u32>,
    describe: impl Fn(&Block) -> Vec<String>,
) -> Vec<String> {
    let mut notes = Vec::from_iter(inline::icons(evidence, &line.children));
    let is_unread =
        |node: &PageNode| node.kind == NodeKind::Unread && evidence.unread[node.index].reason != UnreadReason::Icon;
    notes.extend(line.children.iter().any(is_unread).then(|| "part of this line was not read".into()));
    let (gutter, code): (Vec<&Block>, _) =
        evidence.blocks_in(line).partition(|block| block.part_of == Some(Part::Gutter));
    let misread = gutter.iter().filter(|block| number.is_none_or(|number| number.to_string() != block.text));
    notes.extend(misread.map(|block| format!("gutter reads {}", escape::quoted(&block.text))));
    let has_dot = gutter.iter().any(|block| describe(block).iter().any(|note| note == GUTTER_DOT));
    notes.extend(has_dot.then(|| GUTTER_DOT.into()));
    notes.extend(appearance::of_line(&code.iter().map(|&block| (block, describe(block))).collect::<Vec<_>>()));
    if line.children.iter().any(|node| node.kind == NodeKind::Icon) {
        notes.retain(|note| note != GUTTER_DOT);
    }
    notes
}

pub(super) fn rows(evidence: &Evidence, node: &PageNode) -> Vec<Row> {
    let code = &evidence.code[node.index];
    let texts: Vec<&str> = code.text.split('\n').collect();
    let number = |index: usize| match code.lines.get(index) {
        Some(line) => line.number,
        None => code.first_line.map(|first| first.saturating_add(index as u32)),
    };
    let is_numbered = (0..texts.len()).any(|index| number(index).is_some());
    let ground = inline::usual_ground(evidence.blocks_in(node)).unwrap_or_default();
    let hues = if is_numbered { Hues::None } else { Hues::Signals };
    let mut nodes: Vec<Option<&PageNode>> = vec![None; texts.len()];
    node.children.iter().filter(|line| line.kind == NodeKind::Line).for_each(|line| nodes[line.index] = Some(line));
    let mut tables = node.children.iter().filter(|child| child.kind == NodeKind::Table).peekable();

    let (mut rows, mut written_to) = (Vec::new(), i32::MIN);
    for (index, (text, line)) in texts.iter().zip(nodes).enumerate() {
        let place = code.rect.band(index, texts.len());
        let y = code.lines.get(index).map_or(place.center().1, |line| line.y);
        // A table that is drawn with characters stands in for its lines.
        if let Some(node) = tables.next_if(|table| evidence.bounds(table).y <= y) {
            let ((text, cells), rect) = (table::written(evidence, node), evidence.bounds(node));
            rows.extend([Row { text, rect, is_red: false }].into_iter().chain(cells));
            written_to = rect.bottom();
        }
        if y < written_to && line.is_none_or(|line| evidence.blocks_in(line).next().is_none()) {
            continue;
        }
        let text = match (number(index), y < written_to) {
            (_, true) => line
                .iter()
                .flat_map(|line| evidence.blocks_in(line))
                .map(|it| escape::content(&it.text) + " ")
                .collect(),
            (Some(number), _) => format!("{number}|{}", escape::content(text)),
            (None, _) if is_numbered => format!("|{}", escape::content(text)),
            (None, _) => escape::content(text),
        };
        let notes =
            line.map(|line| notes(evidence, line, number(index), |block| appearance::of_block(block, ground, hues)));
        let is_red = !is_numbered && line.iter().flat_map(|line| evidence.blocks_in(line)).any(|it| it.color.is_red());
        let rect: Rect = line.map_or(place, |line| evidence.bounds(line));
        rows.push(Row { text: noted(text, &notes.unwrap_or_default()), rect, is_red });
    }
    rows
}
