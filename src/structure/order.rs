//! Reading order: down the page, and through each region before the next.

use std::collections::HashMap;

use crate::{
    Evidence,
    evidence::{Block, Rect, Region},
    geometry::{on_one_row, page_turn, upright},
};

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Block(usize),
    Region(usize),
}

type Placed = (Rect, Item);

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
    let is_text = |placed: &Placed| matches!(placed.1, Item::Block(_));
    let text = Rect::around(items.iter().filter(|placed| is_text(placed)).map(|placed| placed.0))?;
    let line_height = items.iter().filter(|placed| is_text(placed)).map(|placed| placed.0.height).max()?;
    let is_aside = |placed: &Placed| {
        placed.0.x >= text.right() && placed.0.height > 6 * line_height && placed.0.overlap_y(text) > 0
    };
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
        let Some(&(tallest, item)) = band.iter().max_by_key(|(rect, _)| rect.height) else { continue };
        let is_one_row = band.len() == 1 || band.iter().all(|(rect, _)| 2 * rect.height > tallest.height);
        if is_one_row || matches!(item, Item::Block(_)) && band.len() > 200 {
            continue;
        }
        // Left of the tallest item, above it, the item itself, below it, and right of it.
        let side = |&(rect, own): &Placed| match rect.center() {
            _ if own == item => 2,
            (x, _) if x < tallest.x => 0,
            (x, _) if x >= tallest.right() => 4,
            (_, y) => 1 + 2 * u8::from(y > tallest.y),
        };
        band.sort_by_key(side);
        band.chunk_by_mut(|a, b| side(a) == side(b)).for_each(arrange);
    }
}

fn full_text(blocks: &[Block], turn: Option<i16>) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        if let Some(last) = index.checked_sub(1).map(|last| &blocks[last]) {
            let level = last.rotation == turn && block.rotation == turn;
            let (before, own) = (upright(last.rect, turn), upright(block.rect, turn));
            let continues = level && last.region == block.region && on_one_row(before, own) && before.x < own.x;
            text.push(if continues { ' ' } else { '\n' });
        }
        text.push_str(&block.text);
    }
    text
}

/// The box by which a block is ordered. Neighbouring lines may overlap, but their middles do not.
fn core(block: &Block, turn: Option<i16>) -> Rect {
    let rect = upright(block.rect, turn);
    if block.rotation == turn { rect.grown(0, -rect.height / 4) } else { rect }
}

/// Stores blocks and regions in reading order, leaving out the regions that `keep` refuses.
pub(super) fn store(
    mut blocks: Vec<Block>,
    regions: &[Region],
    keep: impl Fn(&Region) -> bool,
    evidence: &mut Evidence,
) {
    let kept = |id: Option<u32>| {
        std::iter::successors(id, |&id| regions[id as usize - 1].parent).find(|&id| keep(&regions[id as usize - 1]))
    };
    let turn = page_turn(&blocks);
    let mut children: HashMap<Option<u32>, Vec<Placed>> = HashMap::new();
    for (index, region) in regions.iter().enumerate().filter(|(_, region)| keep(region)) {
        children
            .entry(kept(region.parent))
            .or_default()
            .push((upright(region.rect, turn).grown(-2, -2), Item::Region(index)));
    }
    for (index, block) in blocks.iter().enumerate() {
        children.entry(kept(block.region)).or_default().push((core(block, turn), Item::Block(index)));
    }
    let mut within = |old_id: Option<u32>, new_id: Option<u32>| {
        let mut items = children.remove(&old_id).unwrap_or_default();
        arrange(&mut items);
        items.into_iter().rev().map(move |(_, item)| (item, new_id))
    };
    let mut pending: Vec<_> = within(None, None).collect();
    while let Some((item, parent)) = pending.pop() {
        match item {
            Item::Block(index) => {
                evidence.ocr.blocks.push(Block { region: parent, ..std::mem::take(&mut blocks[index]) })
            }
            Item::Region(index) => {
                let id = evidence.layout.regions.len() as u32 + 1;
                evidence.layout.regions.push(Region { id, parent, ..regions[index] });
                pending.extend(within(Some(regions[index].id), Some(id)));
            }
        }
    }
    evidence.ocr.full_text = full_text(&evidence.ocr.blocks, turn);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evidence::{Color, RegionKind},
        testing::block,
    };

    #[test]
    fn a_box_with_no_height_has_a_place() {
        let mut items = [(Rect::new(0, 30, 9, 9), Item::Block(0)), (Rect::new(0, 5, 9, 0), Item::Region(0))];
        arrange(&mut items);
        assert!(items.map(|placed| placed.1) == [Item::Region(0), Item::Block(0)]);
    }

    #[test]
    fn a_sidebar_is_read_whole_before_the_text_beside_it() {
        let sidebar = Region {
            id: 1,
            parent: None,
            kind: RegionKind::Panel,
            rect: Rect::new(0, 0, 90, 100),
            background: Color::default(),
        };
        let inside = |text, y| Block { region: Some(1), ..block(text, 5, y) };
        let blocks =
            vec![block("c", 100, 30), inside("two", 30), block("b", 200, 11), block("a", 100, 10), inside("one", 10)];
        let mut evidence = Evidence::default();
        store(blocks, &[sidebar], |_| true, &mut evidence);
        assert_eq!(evidence.ocr.full_text, "one\ntwo\na b\nc");
    }
}
