//! How deep each item of a tree view is nested, from its indentation.

use crate::{
    Evidence,
    evidence::{NodeKind, PageNode, Rect},
    geometry::on_one_row,
};

/// The icons that show a list to be a tree, when one of them starts a row.
const BRANCH_ICONS: [&str; 3] = ["chevron-right", "chevron-down", "folder"];
/// In heights of an item's text: the least and the most that one level is indented, and the most from row to row.
const INDENT: (f32, f32) = (0.4, 4.0);
const WIDEST_PITCH: f32 = 3.5;
const FEWEST_ITEMS: usize = 3;

struct Item {
    block: usize,
    rect: Rect,
    em: f32,
    is_branch: bool,
}

/// The first text of each row of `nodes`.
fn items(evidence: &Evidence, nodes: &[PageNode]) -> Vec<Item> {
    let item = |row: &[PageNode]| {
        let at = row.iter().position(|node| matches!(node.kind, NodeKind::Text | NodeKind::Control))?;
        let text = row[at].walk().find(|node| node.kind == NodeKind::Text)?;
        let is_branch =
            |node: &PageNode| node.kind == NodeKind::Icon && BRANCH_ICONS.contains(&&*evidence.icons[node.index].name);
        let block = &evidence.ocr.blocks[text.index];
        Some(Item {
            block: text.index,
            rect: block.rect,
            em: block.font_size? as f32,
            is_branch: row[..at].iter().any(is_branch),
        })
    };
    nodes.chunk_by(|a, b| on_one_row(evidence.bounds(a), evidence.bounds(b))).filter_map(item).collect()
}

/// Each item's block with its depth, if the list is a tree.
fn depths(list: &[Item]) -> Vec<(usize, u32)> {
    let mut open: Vec<i32> = Vec::new();
    let mut depth = |item: &Item| {
        open.retain(|&x| (item.rect.x - x) as f32 >= INDENT.0 * item.em);
        open.push(item.rect.x);
        (item.block, open.len() as u32 - 1)
    };
    let depths: Vec<_> = list.iter().map(&mut depth).collect();
    let is_tree = list.len() >= FEWEST_ITEMS
        && (1..list.len()).any(|at| list[at - 1].is_branch && depths[at].1 > depths[at - 1].1);
    if is_tree { depths } else { Vec::new() }
}

pub(super) fn add(evidence: &mut Evidence) {
    let regions = evidence.tree.iter().flat_map(PageNode::walk).filter(|node| node.kind == NodeKind::Region);
    let follows = |above: &Item, below: &Item| {
        let (across, down) = (below.rect.x - above.rect.x, below.rect.y - above.rect.y);
        across as f32 <= INDENT.1 * below.em && down > 0 && down as f32 <= WIDEST_PITCH * below.em
    };
    let in_lists =
        |nodes: &Vec<PageNode>| items(evidence, nodes).chunk_by(follows).flat_map(depths).collect::<Vec<_>>();
    let found: Vec<_> = regions.map(|node| &node.children).chain([&evidence.tree]).flat_map(in_lists).collect();
    found.into_iter().for_each(|(block, depth)| evidence.ocr.blocks[block].depth = Some(depth));
}
