//! Gives a tree to evidence that has none that fits its lists: format 1.0, or evidence that a program has edited.

use std::{borrow::Cow, collections::HashSet};

use super::{
    nest::{child, nest},
    order,
};
use crate::{
    Evidence,
    evidence::{Block, NodeKind, PageNode, Part, Rect},
    geometry::Grid,
};

/// A control's caption lies within this many of the control's heights, across and down.
const CAPTION_REACH: (i32, i32) = (40, 2);

/// Whether each node points at something of its own, under the right kind of parent, and each block has a node.
fn tree_fits(evidence: &Evidence) -> bool {
    let mut seen = HashSet::new();
    let mut pending: Vec<(&PageNode, usize)> = evidence.tree.iter().map(|node| (node, 0)).collect();
    while let Some((node, slots)) = pending.pop() {
        let is_slot = matches!(node.kind, NodeKind::Line | NodeKind::Row | NodeKind::Cell);
        let is_sound = if is_slot {
            node.index < slots
        } else {
            evidence.own_box(node).is_some() && seen.insert((node.kind, node.index))
        };
        if !is_sound {
            return false;
        }
        let slots = match node.kind {
            NodeKind::Code => evidence.code[node.index].text.split('\n').count(),
            NodeKind::Table => evidence.tables[node.index].rows.len(),
            NodeKind::Row => usize::MAX,
            _ => 0,
        };
        pending.extend(node.children.iter().map(|child| (child, slots)));
    }
    let has_all = |kind: NodeKind, count: usize| (0..count).all(|index| seen.contains(&(kind, index)));
    !seen.is_empty() && has_all(NodeKind::Text, evidence.ocr.blocks.len())
}

/// The line of a listing that a block stands on. Where the lines' places are not known, they are evenly spaced.
fn line_of(code: &crate::evidence::Code, block: &Block) -> usize {
    let (y, count) = (block.rect.center().1, code.text.split('\n').count());
    let even = (i64::from(y - code.rect.y) * count as i64 / i64::from(code.rect.height.max(1))).max(0) as usize;
    (0..code.lines.len()).min_by_key(|&line| (code.lines[line].y - y).abs()).unwrap_or(even).min(count - 1)
}

/// The first cell from `start` on, row by row, that has the block's text in it or is the start of it.
fn cell_of(rows: &[Vec<String>], start: (usize, usize), block: &Block) -> Option<(usize, usize)> {
    let cells = rows.iter().enumerate().flat_map(|(row, cells)| (0..cells.len()).map(move |column| (row, column)));
    let has_text = |&(row, column): &(usize, usize)| rows[row][column].contains(&block.text);
    cells
        .clone()
        .filter(|&cell| cell >= start)
        .find(has_text)
        .or_else(|| cells.rev().filter(|&cell| cell < start).find(has_text))
}

/// Each thing with the blocks that seem to be its own, and each other block.
fn things(evidence: &Evidence) -> Vec<PageNode> {
    let leaves = |kind, count: usize| (0..count).map(|index| PageNode::leaf(kind, index)).collect::<Vec<_>>();
    let mut nodes = [
        leaves(NodeKind::Code, evidence.code.len()),
        leaves(NodeKind::Table, evidence.tables.len()),
        leaves(NodeKind::Chart, evidence.charts.len()),
        leaves(NodeKind::Diagram, evidence.diagrams.len()),
        leaves(NodeKind::Control, evidence.controls.len()),
        leaves(NodeKind::Icon, evidence.icons.len()),
        leaves(NodeKind::Barcode, evidence.barcodes.len()),
    ]
    .concat();
    let boxes: Vec<Rect> = nodes.iter().filter_map(|node| evidence.own_box(node)).collect();
    let (grid, mut next_cells) = (Grid::new(boxes.iter().copied()), vec![(0, 0); evidence.tables.len()]);
    for (index, block) in evidence.ocr.blocks.iter().enumerate() {
        let holds = |at: &usize| match (nodes[*at].kind, block.part_of) {
            (NodeKind::Control, Some(Part::Control)) => {
                let control = &evidence.controls[nodes[*at].index];
                [&control.label, &control.value, &control.placeholder]
                    .into_iter()
                    .flatten()
                    .any(|it| it.contains(&block.text))
            }
            (NodeKind::Code, Some(Part::Code | Part::Gutter))
            | (NodeKind::Table, Some(Part::Table))
            | (NodeKind::Chart, Some(Part::Chart))
            | (NodeKind::Diagram, Some(Part::Diagram)) => boxes[*at].intersects(block.rect),
            _ => false,
        };
        let distance = |at: &usize| -boxes[*at].overlap_x(block.rect).min(0) - boxes[*at].overlap_y(block.rect).min(0);
        let near = block.rect.grown(CAPTION_REACH.0 * block.rect.height, CAPTION_REACH.1 * block.rect.height);
        let holder = grid.touching(near).filter(holds).min_by_key(distance).map(|at| &mut nodes[at]);
        let place = holder.and_then(|node| match node.kind {
            NodeKind::Code => Some(child(node, NodeKind::Line, line_of(&evidence.code[node.index], block))),
            NodeKind::Table => {
                let (row, column) = cell_of(&evidence.tables[node.index].rows, next_cells[node.index], block)?;
                next_cells[node.index] = (row, column + 1);
                Some(child(child(node, NodeKind::Row, row), NodeKind::Cell, column))
            }
            _ => Some(node),
        });
        match place {
            Some(node) => node.children.push(PageNode::leaf(NodeKind::Text, index)),
            None => nodes.push(PageNode::leaf(NodeKind::Text, index)),
        }
    }
    nodes
}

pub(crate) fn with_tree(evidence: &Evidence) -> Cow<'_, Evidence> {
    if tree_fits(evidence) {
        return Cow::Borrowed(evidence);
    }
    let mut migrated = Evidence { tree: nest(evidence, things(evidence), &[]), ..evidence.clone() };
    order::arrange_tree(&mut migrated);
    Cow::Owned(migrated)
}
