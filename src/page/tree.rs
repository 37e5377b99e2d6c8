//! Keeps the evidence's lists in step with its tree.

use std::collections::HashMap;

use super::nest::stands_alone;
use crate::{
    Evidence,
    evidence::{Block, NodeKind, PageNode, Rect},
    geometry::{on_one_row, page_turn, upright},
};

impl Evidence {
    /// The box of what a node stands for. A line, row or cell has none of its own, nor has a node that points nowhere.
    pub(crate) fn own_box(&self, node: &PageNode) -> Option<Rect> {
        let index = node.index;
        match node.kind {
            NodeKind::Text => self.ocr.blocks.get(index).map(|it| it.rect),
            NodeKind::Region => self.layout.regions.get(index).map(|it| it.rect),
            NodeKind::Code => self.code.get(index).map(|it| it.rect),
            NodeKind::Table => self.tables.get(index).map(|it| it.rect),
            NodeKind::Control => self.controls.get(index).map(|it| it.rect),
            NodeKind::Icon => self.icons.get(index).map(|it| it.rect),
            NodeKind::Chart => self.charts.get(index).map(|it| it.rect),
            NodeKind::Diagram => self.diagrams.get(index).map(|it| it.rect),
            NodeKind::Barcode => self.barcodes.get(index).map(|it| it.rect),
            NodeKind::Shape => self.layout.shapes.get(index).map(|it| it.rect),
            NodeKind::Unread => self.unread.get(index).map(|it| it.rect),
            NodeKind::Line | NodeKind::Row | NodeKind::Cell => None,
        }
    }

    /// The box that a node takes up. A control's takes in its caption.
    pub(crate) fn bounds(&self, node: &PageNode) -> Rect {
        let own = self.own_box(node).filter(|_| node.kind != NodeKind::Control);
        own.or_else(|| Rect::around(node.walk().filter_map(|node| self.own_box(node)))).unwrap_or_default()
    }

    /// The blocks under a node, in reading order.
    pub(crate) fn blocks_in<'a>(&'a self, node: &'a PageNode) -> impl Iterator<Item = &'a Block> {
        node.walk().filter(|node| node.kind == NodeKind::Text).map(|node| &self.ocr.blocks[node.index])
    }
}

/// The blocks one after another, with those that stand side by side in one region on one line.
pub(crate) fn full_text(blocks: &[Block]) -> String {
    let turn = page_turn(blocks);
    let goes_on = |last: &Block, next: &Block| {
        let (before, own) = (upright(last.rect, turn), upright(next.rect, turn));
        (last.rotation, next.rotation, last.region) == (turn, turn, next.region)
            && on_one_row(before, own)
            && before.x < own.x
    };
    let line = |blocks: &[Block]| blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ");
    blocks.chunk_by(goes_on).map(line).collect::<Vec<_>>().join("\n")
}

/// Numbers the nodes of each kind in reading order, and notes the index that each had.
fn renumber(nodes: &mut [PageNode], old_indices: &mut HashMap<NodeKind, Vec<usize>>) {
    for node in nodes {
        if !matches!(node.kind, NodeKind::Line | NodeKind::Row | NodeKind::Cell) {
            let old = old_indices.entry(node.kind).or_default();
            old.push(std::mem::replace(&mut node.index, old.len()));
        }
        renumber(&mut node.children, old_indices);
    }
}

/// Makes each list hold what the tree does, in the tree's order.
pub(crate) fn follow(evidence: &mut Evidence) {
    fn pick<T>(list: &mut Vec<T>, indices: Option<&Vec<usize>>) {
        let mut old: Vec<Option<T>> = list.drain(..).map(Some).collect();
        list.extend(indices.into_iter().flatten().filter_map(|&index| old[index].take()));
    }
    let mut old = HashMap::new();
    renumber(&mut evidence.tree, &mut old);
    let outside_the_tree = (0..evidence.unread.len()).filter(|&index| !stands_alone(evidence.unread[index].reason));
    old.entry(NodeKind::Unread).or_default().extend(outside_the_tree);
    pick(&mut evidence.ocr.blocks, old.get(&NodeKind::Text));
    pick(&mut evidence.layout.regions, old.get(&NodeKind::Region));
    pick(&mut evidence.layout.shapes, old.get(&NodeKind::Shape));
    pick(&mut evidence.code, old.get(&NodeKind::Code));
    pick(&mut evidence.tables, old.get(&NodeKind::Table));
    pick(&mut evidence.controls, old.get(&NodeKind::Control));
    pick(&mut evidence.icons, old.get(&NodeKind::Icon));
    pick(&mut evidence.charts, old.get(&NodeKind::Chart));
    pick(&mut evidence.diagrams, old.get(&NodeKind::Diagram));
    pick(&mut evidence.barcodes, old.get(&NodeKind::Barcode));
    pick(&mut evidence.unread, old.get(&NodeKind::Unread));
    evidence.ocr.full_text = full_text(&evidence.ocr.blocks);
}

/// Gives the regions their ids in reading order, and tells each region and block which it is in.
pub(super) fn number_regions(evidence: &mut Evidence) {
    let mut pending: Vec<(&PageNode, Option<u32>)> = evidence.tree.iter().map(|node| (node, None)).collect();
    while let Some((node, mut around)) = pending.pop() {
        match node.kind {
            NodeKind::Text => evidence.ocr.blocks[node.index].region = around,
            NodeKind::Region => {
                let region = &mut evidence.layout.regions[node.index];
                (region.id, region.parent) = (node.index as u32 + 1, around);
                around = Some(region.id);
            }
            _ => {}
        }
        pending.extend(node.children.iter().map(|child| (child, around)));
    }
    evidence.ocr.full_text = full_text(&evidence.ocr.blocks);
}
