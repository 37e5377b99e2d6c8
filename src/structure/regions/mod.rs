//! The tree of panes, cards, dialogs, bubbles and pictures, and the region of each block.

pub(super) mod bubbles;
mod columns;
mod panes;

use self::panes::{Cutter, LOW};
use super::scene::{Scene, font_size, is_tiled, rows};
use crate::{
    Evidence,
    evidence::{Block, ControlKind, Rect, Region, RegionKind},
    geometry::{Grid, on_one_row},
    scan::Panel,
    segment::sample::usual_color,
};

/// Larger panels than this many are not searched for panes of their own.
const MOST_WINDOWS: usize = 12;

fn pane_kind(scene: &Scene, rect: Rect) -> RegionKind {
    let (short, long) = (rect.width.min(rect.height), rect.width.max(rect.height));
    if short < scene.ems(LOW) && long >= 4 * short { RegionKind::Bar } else { RegionKind::Panel }
}

/// A low box is a region only if it is no highlight, tab, cell or inline code.
fn is_banner(panel: &Panel, blocks: &[Block], text: &Grid) -> bool {
    let Some(own) = text.touching(panel.rect).map(|index| &blocks[index]).max_by_key(|block| block.rect.width) else {
        return false;
    };
    let size = font_size(own) as i32;
    let around = || text.rects_touching(panel.rect.grown(size, 2 * size)).filter(|rect| !panel.rect.contains(*rect));
    let in_line = around().any(|rect| on_one_row(rect, own.rect));
    let in_list = panel.border.is_none()
        && around().any(|rect| (rect.x - own.rect.x).abs() <= 2 && (rect.height - own.rect.height).abs() <= size / 3);
    panel.floats() && 2 * panel.rect.height >= 3 * size && !in_line && !in_list
}

/// Whether every row of text in `rect` goes on outside it, as in a shaded part of a table.
fn shares_its_rows(scene: &Scene, rect: Rect, blocks: &[Block], text: &Grid) -> bool {
    let rows = rows(blocks, text.touching(rect).take(400));
    let goes_on = |row: &&Vec<usize>| {
        let own = blocks[row[0]].rect;
        let is_level =
            |other: Rect| !other.intersects(rect) && (other.center().1 - own.center().1).abs() <= scene.ems(0.2);
        text.rects_touching(Rect { y: own.y, height: own.height, ..rect }.grown(scene.ems(28.0), 0)).any(is_level)
    };
    !rows.is_empty() && 10 * rows.iter().filter(goes_on).count() >= 8 * rows.len()
}

/// A dialog is a lit box on a dimmed page, or a box with buttons in the middle of its page.
fn is_dialog(scene: &Scene, panel: &Panel, evidence: &Evidence, text: &Grid) -> bool {
    let (rect, page) = (panel.rect, scene.bounds);
    let centered = (rect.center().0 - page.center().0).abs() < page.width / 12
        && (rect.center().1 - page.center().1).abs() < page.height / 4;
    let sized =
        rect.height > scene.ems(LOW) && 10 * rect.area() < 8 * page.area() && rect.width < page.width - scene.ems(2.0);
    let dimmed = panel
        .outside
        .iter()
        .all(|&outside| i32::from(panel.fill.luma()) - i32::from(outside.luma()) > 50 && outside.luma() < 190);
    let footer = Rect::from_edges(rect.x, rect.bottom() - scene.ems(6.0), rect.right(), rect.bottom());
    let has_buttons =
        evidence.controls.iter().any(|control| control.kind == ControlKind::Button && footer.contains(control.rect));
    let peer = |other: &Panel| {
        !other.rect.intersects(rect)
            && (other.rect.width - rect.width).abs() <= 3
            && other.fill.difference(panel.fill) <= 3
    };
    centered
        && sized
        && (dimmed || has_buttons)
        && text.touching(rect).next().is_some()
        && !scene.scan.panels.iter().any(peer)
}

/// Regions that are drawn: by a fill, a border or a picture.
fn drawn(scene: &Scene, blocks: &[Block], bubbles: &[Rect], evidence: &Evidence) -> Vec<(Rect, RegionKind)> {
    let (text, cutter) = (Grid::new(blocks.iter().map(|block| block.rect)), Cutter::new(scene, blocks));
    let mut found: Vec<_> = evidence.pictures.iter().map(|picture| (picture.rect, RegionKind::Picture)).collect();
    found.extend(bubbles.iter().map(|&rect| (rect, RegionKind::Bubble)));
    let closed = found.iter().map(|region| region.0).chain(evidence.controls.iter().map(|control| control.rect));
    let closed = Grid::new(closed.chain(evidence.charts.iter().map(|chart| chart.rect)));
    let is_open = |rect: Rect| {
        let drawn_on = evidence.annotations.iter().any(|annotation| annotation.rect.iou(rect) > 0.6);
        !drawn_on && !closed.rects_touching(rect).any(|other| rect.share_inside(other) > 0.8)
    };
    let panes = |area: Rect| {
        cutter.panes(area).into_iter().filter(|&pane| is_open(pane)).map(|pane| (pane, pane_kind(scene, pane)))
    };
    found.extend(panes(scene.bounds));
    let (mut windows, panels) = (0, Grid::new(scene.scan.panels.iter().map(|panel| panel.rect)));
    for panel in scene.scan.panels.iter().filter(|panel| is_open(panel.rect)) {
        let rect = panel.rect;
        let is_low = rect.height < scene.ems(2.8);
        let holds_text = text.rects_touching(rect).any(|block| rect.contains(block));
        let cuts_text =
            || text.rects_touching(rect).filter(|&block| (0.1..0.9).contains(&block.share_inside(rect))).count() > 0;
        if !holds_text
            || is_low && !is_banner(panel, blocks, &text)
            || rect.height < scene.ems(30.0) && is_tiled(&panels, rect)
        {
            continue;
        }
        // A box that touches others may be only the space between them.
        let crosses = |other: &(Rect, RegionKind)| {
            (0.05..0.9).contains(&rect.share_inside(other.0)) && other.0.share_inside(rect) < 0.9
        };
        let is_sound = || {
            rect.height >= scene.ems(LOW)
                && rect.width >= scene.ems(8.0)
                && !cuts_text()
                && !found.iter().take(256).any(crosses)
        };
        let is_abreast =
            |other: Rect| other.overlap_x(rect) < -4 && (other.y - rect.y).abs() <= 4 && 2 * other.height > rect.height;
        let is_one_of_a_row = || {
            panel.floats()
                && (panel.border.is_some() || panels.rects_touching(rect.grown(scene.ems(4.0), 0)).any(is_abreast))
        };
        let is_in_dialog =
            || found.iter().take_while(|other| other.1 == RegionKind::Dialog).any(|other| other.0.contains(rect));
        // A shadow makes the page darker on one side of a card than on another.
        let is_twin = |other: Rect| {
            is_abreast(other) && (other.height - rect.height).abs() <= 3 && (other.width - rect.width).abs() <= 3
        };
        let has_twin = || {
            panels.rects_touching(rect.grown(scene.ems(4.0), 0)).any(is_twin)
                && panel.outside.iter().all(|&color| (5..48).contains(&color.difference(panel.fill)))
        };
        let kind = match panel.floats() {
            _ if !is_in_dialog() && is_dialog(scene, panel, evidence, &text) => RegionKind::Dialog,
            false if !is_low && has_twin() => RegionKind::Card,
            _ if !is_low && !is_one_of_a_row() && shares_its_rows(scene, rect, blocks, &text) => continue,
            true => RegionKind::Card,
            false if is_sound() => RegionKind::Panel,
            false => continue,
        };
        // Of two regions with one box, the first is kept.
        found.insert(if kind == RegionKind::Dialog { 0 } else { found.len() }, (rect, kind));
        if kind != RegionKind::Dialog && rect.height > scene.ems(12.0) && windows < MOST_WINDOWS {
            windows += 1;
            found.extend(panes(rect));
        }
    }
    found
}

/// The index of the smallest of `regions`, which are largest first, to hold `rect`.
fn innermost(regions: &[(Rect, RegionKind)], grid: &Grid, rect: Rect, before: usize) -> Option<usize> {
    let (x, y) = rect.center();
    grid.touching(Rect::new(x, y, 1, 1))
        .filter(|&index| index < before && rect.share_inside(regions[index].0) > 0.75)
        .max()
}

/// Sorts the regions by size, drops repeats, and gives each block its region.
fn settle(regions: &mut Vec<(Rect, RegionKind)>, blocks: &mut [Block]) -> Grid {
    let grid = Grid::new(regions.iter().map(|region| region.0));
    let is_repeat = |index: usize| {
        grid.touching(regions[index].0).any(|other| other < index && regions[other].0.iou(regions[index].0) > 0.85)
    };
    *regions = (0..regions.len()).filter(|&index| !is_repeat(index)).map(|index| regions[index]).collect();
    regions.sort_by_key(|region| -region.0.area());
    let grid = Grid::new(regions.iter().map(|region| region.0));
    for block in blocks {
        block.region = innermost(regions, &grid, block.rect, regions.len()).map(|index| index as u32 + 1);
    }
    grid
}

/// The indices of the blocks of each region that no structure has claimed.
pub(super) fn free_blocks(blocks: &[Block]) -> Vec<Vec<usize>> {
    let mut free: Vec<usize> =
        (0..blocks.len()).filter(|&i| blocks[i].part_of.is_none() && blocks[i].rotation.is_none()).collect();
    free.sort_by_key(|&index| blocks[index].region);
    free.chunk_by(|&a, &b| blocks[a].region == blocks[b].region).map(<[_]>::to_vec).collect()
}

/// Region `n` is at index `n - 1`, and comes after its parent. `order` renumbers them at the end.
pub(super) fn find(scene: &Scene, blocks: &mut [Block], bubbles: &[Rect], evidence: &Evidence) -> Vec<Region> {
    let mut regions = drawn(scene, blocks, bubbles, evidence);
    settle(&mut regions, blocks);
    let mut columns = Vec::new();
    free_blocks(blocks).iter().for_each(|members| columns::find(scene, blocks, members, 0, &mut columns));
    regions.extend(columns.into_iter().map(|rect| (rect, RegionKind::Panel)));
    let grid = settle(&mut regions, blocks);
    let region = |(index, &(rect, kind)): (usize, &(Rect, RegionKind))| Region {
        id: index as u32 + 1,
        // A dialog is in front of the page, not in it.
        parent: innermost(&regions, &grid, rect, index)
            .filter(|_| kind != RegionKind::Dialog)
            .map(|parent| parent as u32 + 1),
        kind,
        rect,
        background: usual_color(scene.pixels, rect),
    };
    regions.iter().enumerate().map(region).collect()
}
