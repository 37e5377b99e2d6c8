//! Reading order: down the page, and through each region before the next.

use crate::{
    Evidence,
    evidence::{NodeKind, PageNode, Rect},
    geometry::{page_turn, upright},
};

/// A card beside running text is a sidebar from this many of the text's lines high.
const SIDEBAR_LINES: i32 = 6;
/// A band of more items than this is read from the left with no further look, which keeps the work linear.
const MOST_IN_A_BAND: usize = 200;
/// Neighbouring regions may overlap by this many pixels.
const REGION_OVERLAP: i32 = 2;

type Placed = (Rect, PageNode);

/// Splits items wherever a horizontal line passes between them.
fn bands(items: &mut [Placed]) -> Vec<&mut [Placed]> {
    items.sort_by_key(|(rect, _)| (rect.y, rect.x));
    let mut bottom = i32::MIN;
    let joined = |above: &Placed, next: &Placed| {
        bottom = bottom.max(above.0.bottom());
        next.0.y < bottom
    };
    items.chunk_by_mut(joined).collect()
}

/// Moves a column of cards that stands to the right of running text to the end, and returns where it starts.
fn set_sidebar_aside(items: &mut [Placed]) -> Option<usize> {
    let lines = || items.iter().filter(|placed| placed.1.kind == NodeKind::Text).map(|placed| placed.0);
    let (text, line_height) = (Rect::around(lines())?, lines().map(|rect| rect.height).max()?);
    let is_aside = |placed: &Placed| {
        placed.0.x >= text.right() && placed.0.height > SIDEBAR_LINES * line_height && placed.0.overlap_y(text) > 0
    };
    // Cards are a row, and no sidebar, when something else reaches under them.
    let column = Rect::around(items.iter().filter(|placed| is_aside(placed)).map(|placed| placed.0))?;
    if items.iter().any(|placed| !is_aside(placed) && placed.0.y >= column.y && placed.0.overlap_x(column) > 0) {
        return None;
    }
    items.sort_by_key(is_aside);
    items.iter().position(is_aside)
}

fn arrange(items: &mut [Placed]) {
    let (items, aside) = match set_sidebar_aside(items) {
        Some(start) => items.split_at_mut(start),
        None => (items, &mut [][..]),
    };
    aside.sort_by_key(|(rect, _)| (rect.y, rect.x));
    for band in bands(items) {
        band.sort_by_key(|(rect, _)| rect.x);
        let Some((tallest, node)) = band.iter().max_by_key(|(rect, _)| rect.height) else { continue };
        let (tallest, key) = (*tallest, (node.kind, node.index));
        let is_one_row = band.len() == 1 || band.iter().all(|(rect, _)| 2 * rect.height > tallest.height);
        if is_one_row
            || key.0 != NodeKind::Region && band.len() > MOST_IN_A_BAND && 2 * tallest.height < band_height(band)
        {
            continue;
        }
        // Left of the tallest item, above it, the item itself, below it, and right of it.
        let side = |(rect, own): &Placed| match rect.center() {
            _ if (own.kind, own.index) == key => 2,
            (x, _) if x < tallest.x => 0,
            (x, _) if x >= tallest.right() => 4,
            (_, y) => 1 + 2 * u8::from(y > tallest.y),
        };
        band.sort_by_key(side);
        band.chunk_by_mut(|a, b| side(a) == side(b)).for_each(arrange);
    }
}

fn band_height(band: &[Placed]) -> i32 {
    Rect::around(band.iter().map(|placed| placed.0)).map_or(0, |rect| rect.height)
}

/// The box by which a node is ordered. Neighbouring lines may overlap, but their middles do not.
fn core(evidence: &Evidence, node: &PageNode, turn: Option<i16>) -> Rect {
    let rect = upright(evidence.bounds(node), turn);
    match node.kind {
        NodeKind::Text if evidence.ocr.blocks[node.index].rotation != turn => rect,
        NodeKind::Text | NodeKind::Control | NodeKind::Icon | NodeKind::Line => rect.grown(0, -rect.height / 4),
        NodeKind::Region => rect.grown(-REGION_OVERLAP, -REGION_OVERLAP),
        _ => rect,
    }
}

fn arrange_nodes(evidence: &Evidence, mut nodes: Vec<PageNode>, parent: NodeKind, turn: Option<i16>) -> Vec<PageNode> {
    for node in &mut nodes {
        node.children = arrange_nodes(evidence, std::mem::take(&mut node.children), node.kind, turn);
    }
    match parent {
        // Rows and cells are in order by their indices.
        NodeKind::Table | NodeKind::Row => {}
        NodeKind::Code => nodes.sort_by_cached_key(|node| evidence.bounds(node).center().1),
        NodeKind::Line => nodes.sort_by_key(|node| evidence.bounds(node).x),
        _ => {
            let mut items: Vec<Placed> = nodes.into_iter().map(|node| (core(evidence, &node, turn), node)).collect();
            arrange(&mut items);
            return items.into_iter().map(|(_, node)| node).collect();
        }
    }
    nodes
}

/// Puts every level of the tree in reading order.
pub(super) fn arrange_tree(evidence: &mut Evidence) {
    let roots = std::mem::take(&mut evidence.tree);
    evidence.tree = arrange_nodes(evidence, roots, NodeKind::Region, page_turn(&evidence.ocr.blocks));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evidence::{Color, Region, RegionKind},
        page::{tree, with_tree},
        testing::{block, evidence},
    };

    #[test]
    fn a_box_with_no_height_has_a_place() {
        let mut items = [
            (Rect::new(0, 30, 9, 9), PageNode::leaf(NodeKind::Text, 0)),
            (Rect::new(0, 5, 9, 0), PageNode::leaf(NodeKind::Region, 0)),
        ];
        arrange(&mut items);
        assert_eq!(items.map(|placed| placed.1.kind), [NodeKind::Region, NodeKind::Text]);
    }

    #[test]
    fn a_row_of_cards_comes_before_the_table_under_it() {
        let placed = |kind, index, x, y, width, height| (Rect::new(x, y, width, height), PageNode::leaf(kind, index));
        let mut items = [
            placed(NodeKind::Text, 0, 0, 0, 90, 9),
            placed(NodeKind::Region, 1, 0, 20, 100, 80),
            placed(NodeKind::Region, 2, 120, 20, 100, 80),
            placed(NodeKind::Table, 3, 0, 120, 220, 80),
            placed(NodeKind::Text, 4, 0, 220, 90, 9),
        ];
        arrange(&mut items);
        assert_eq!(items.map(|placed| placed.1.index), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn a_sidebar_is_read_whole_before_the_text_beside_it() {
        let blocks = [("c", 100, 30), ("two", 5, 30), ("b", 200, 11), ("a", 100, 10), ("one", 5, 10)];
        let mut page = evidence(300, 100, blocks.map(|(text, x, y)| block(text, x, y)).to_vec());
        let (kind, rect) = (RegionKind::Panel, Rect::new(0, 0, 90, 100));
        page.layout.regions = vec![Region { id: 1, parent: None, kind, rect, background: Color::default() }];
        let mut page = with_tree(&page).into_owned();
        tree::follow(&mut page);
        assert_eq!(page.ocr.full_text, "one\ntwo\na b\nc");
    }
}
