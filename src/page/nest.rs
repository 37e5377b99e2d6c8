//! Puts each thing inside the one that holds it: an icon in a button, in a cell, in a table, in a dialog.

use std::collections::HashMap;

use crate::{
    Evidence,
    evidence::{ControlKind, NodeKind, PageNode, Rect, UnreadReason},
    geometry::Grid,
    structure::{proposal::TableGrid, regions::Regions},
};

/// An icon in a listing's gutter is at most this many of its own widths left of the code.
const GUTTER_WIDTHS: i32 = 4;

/// The child of this kind and index, which is added in its place if it is missing.
pub(super) fn child(parent: &mut PageNode, kind: NodeKind, index: usize) -> &mut PageNode {
    let at = parent.children.partition_point(|child| child.kind == kind && child.index < index);
    if parent.children.get(at).is_none_or(|child| (child.kind, child.index) != (kind, index)) {
        parent.children.insert(at, PageNode::leaf(kind, index));
    }
    &mut parent.children[at]
}

/// Offers each of the `nodes` that is no `holder` to the holders whose `reach` it lies in. `take` gives back what it
/// does not take.
fn gather(
    evidence: &Evidence,
    nodes: Vec<PageNode>,
    holder: NodeKind,
    reach: impl Fn(Rect) -> Rect,
    take: impl Fn(&mut PageNode, PageNode, Rect) -> Option<PageNode>,
) -> Vec<PageNode> {
    let (mut holders, others): (Vec<PageNode>, Vec<PageNode>) = nodes.into_iter().partition(|node| node.kind == holder);
    let grid = Grid::new(holders.iter().map(|node| reach(evidence.own_box(node).unwrap_or_default())));
    let mut offer = |node: PageNode| {
        let rect = evidence.own_box(&node).unwrap_or_default();
        grid.around(rect).try_fold(node, |node, at| take(&mut holders[at], node, rect))
    };
    let loose: Vec<PageNode> = others.into_iter().filter_map(&mut offer).collect();
    [holders, loose].concat()
}

/// Whether an area that was not read stands in the tree. The other reasons speak of something that already does.
pub(super) fn stands_alone(reason: UnreadReason) -> bool {
    !matches!(reason, UnreadReason::Picture | UnreadReason::Doubtful | UnreadReason::Blank)
}

/// The whole tree, in no order. `nodes` hold the text; the shapes and what is unread are added here. `grids` are those
/// of the tables, if they are known.
pub(super) fn nest(evidence: &Evidence, mut nodes: Vec<PageNode>, grids: &[&TableGrid]) -> Vec<PageNode> {
    use NodeKind::*;
    nodes.extend((0..evidence.layout.shapes.len()).map(|index| PageNode::leaf(Shape, index)));
    let unread = evidence.unread.iter().enumerate().filter(|(_, area)| stands_alone(area.reason));
    nodes.extend(unread.map(|(index, _)| PageNode::leaf(Unread, index)));
    let regions = Regions::new(evidence.layout.regions.iter().map(|region| (region.rect, region.kind)).collect());
    let dialog_of = |rect: Rect| regions.dialog_around(rect);

    let nodes = gather(
        evidence,
        nodes,
        Control,
        |rect| rect,
        |control, node, _| {
            let has_room = matches!(
                evidence.controls[control.index].kind,
                ControlKind::Button | ControlKind::Input | ControlKind::Select
            );
            if !(has_room && matches!(node.kind, Icon | Unread | Shape)) {
                return Some(node);
            }
            control.children.push(node);
            None
        },
    );
    let nodes = gather(
        evidence,
        nodes,
        Table,
        |rect| rect,
        |table, node, rect| {
            let fits = matches!(node.kind, Control | Icon | Unread | Shape)
                && dialog_of(rect) == dialog_of(evidence.tables[table.index].rect);
            let Some((row, column)) = grids.get(table.index).filter(|_| fits).map(|grid| grid.cell_of(rect)) else {
                return Some(node);
            };
            child(child(table, Row, row), Cell, column).children.push(node);
            None
        },
    );
    let line_height = evidence.icons.iter().map(|icon| icon.rect.width).min().unwrap_or(0).max(8);
    let with_gutter =
        |rect: Rect| rect.union(Rect { x: rect.x - GUTTER_WIDTHS * line_height, ..rect }).grown(0, line_height / 2);
    let nodes = gather(evidence, nodes, Code, with_gutter, |code, node, rect| {
        let lines = &evidence.code[code.index].lines;
        let line = (0..lines.len()).min_by_key(|&line| (lines[line].y - rect.center().1).abs());
        let is_beside = regions.innermost(rect) == regions.innermost(evidence.code[code.index].rect);
        match (node.kind, line) {
            (Icon | Unread, Some(line)) if is_beside => child(code, Line, line).children.push(node),
            (Table, _) if grids.get(node.index).is_some_and(|grid| grid.in_listing) => code.children.push(node),
            _ => return Some(node),
        }
        None
    });

    let mut contents = HashMap::<Option<usize>, Vec<PageNode>>::new();
    for node in nodes {
        contents.entry(regions.innermost(evidence.own_box(&node).unwrap_or_default())).or_default().push(node);
    }
    let mut smallest_first: Vec<usize> = (0..regions.list.len()).collect();
    smallest_first.sort_by_key(|&index| (regions.list[index].0.area(), index));
    for index in smallest_first {
        let node = PageNode::new(Region, index, contents.remove(&Some(index)).unwrap_or_default());
        contents.entry(regions.parent(index)).or_default().push(node);
    }
    contents.remove(&None).unwrap_or_default()
}
