//! Regions that are drawn, by a fill or a border. Distances are in ems.

use super::panes::{Cutter, LOW};
use crate::{
    evidence::{Rect, RegionKind},
    geometry::{Grid, on_one_row},
    scan::Panel,
    screen::Trait,
    structure::{
        proposal::Chosen,
        scene::{Scene, font_size},
        text::Text,
    },
};

/// Only so many of the boxes higher than this are searched for panes of their own.
const MOST_WINDOWS: usize = 12;
const LOWEST_WINDOW: f32 = 12.0;
/// A lower box than this holds one line.
const ONE_LINE: f32 = 2.8;
/// A banner, or a box that touches others, is a region only from this width.
const NARROWEST_PANEL: f32 = 8.0;
/// A higher box than this is no cell of a grid.
const HIGHEST_TILE: f32 = 30.0;
/// Cards in a row are at most this far apart.
const WIDEST_CARD_GAP: f32 = 4.0;
/// Sides that are at most this many pixels apart are in line.
const IN_LINE: i32 = 3;
/// A box crosses another when this share of it lies inside.
const PARTLY: std::ops::Range<f32> = 0.1..0.9;
/// How much the page around a card may differ from the card where only a shadow parts them, in any channel.
const SHADOW: std::ops::Range<u8> = 5..48;
/// A new box is compared with only so many earlier ones, which keeps a page of thousands linear.
const MOST_COMPARED: usize = 256;

fn pane_kind(scene: &Scene, rect: Rect) -> RegionKind {
    let (short, long) = (rect.width.min(rect.height), rect.width.max(rect.height));
    if short < scene.ems(LOW) && long >= 4 * short { RegionKind::Bar } else { RegionKind::Panel }
}

/// A low box is a region only if it is no highlight, tab, cell or inline code.
fn is_banner(scene: &Scene, panel: &Panel, text: &Text) -> bool {
    let Some(own) = text.touching(panel.rect).map(|id| &text[id]).max_by_key(|block| block.rect.width) else {
        return false;
    };
    let size = font_size(own) as i32;
    let around = || text.rects_touching(panel.rect.grown(size, 2 * size)).filter(|rect| !panel.rect.contains(*rect));
    let in_line = around().any(|rect| on_one_row(rect, own.rect));
    let in_list = panel.border.is_none()
        && around()
            .any(|rect| (rect.x - own.rect.x).abs() < IN_LINE && (rect.height - own.rect.height).abs() <= size / 3);
    panel.floats()
        && 2 * panel.rect.height >= 3 * size
        && !in_line
        && !in_list
        && panel.rect.width >= scene.ems(NARROWEST_PANEL)
        && !scene.sees(Trait::Selected, own.rect)
}

/// Whether `other` stands beside `rect`, with its top and bottom in line.
fn is_abreast(rect: Rect, other: Rect) -> bool {
    (other.y - rect.y).abs().max((other.height - rect.height).abs()) <= IN_LINE
        && other.overlap_x(rect) < rect.width / 4
}

/// Cells and tabs share sides with boxes of their own height or width.
fn is_tiled(panels: &Grid, rect: Rect) -> bool {
    let adjoins = |&other: &Rect| is_abreast(rect, other) || is_abreast(rect.transposed(), other.transposed());
    panels.rects_touching(rect.grown(IN_LINE, IN_LINE)).filter(adjoins).count() >= 2
}

/// No box that `closed` holds is a region.
pub(super) fn find(scene: &Scene, text: &Text, chosen: &Chosen, closed: &Grid) -> Vec<(Rect, RegionKind)> {
    let cutter = Cutter::new(scene, text, &chosen.grid(|thing| thing.is_figure() || thing.is_table()));
    let panes = |area: Rect| {
        cutter.panes(area).into_iter().filter(|&pane| !closed.holds(pane)).map(|pane| (pane, pane_kind(scene, pane)))
    };
    let mut found: Vec<_> = panes(scene.bounds).collect();
    let (mut windows, panels) = (0, Grid::new(scene.scan.panels.iter().map(|panel| panel.rect)));
    for panel in scene.scan.panels.iter().filter(|panel| !closed.holds(panel.rect)) {
        let rect = panel.rect;
        let is_low = rect.height < scene.ems(ONE_LINE);
        if !text.rects_touching(rect).any(|block| rect.contains(block))
            || is_low && !is_banner(scene, panel, text)
            || rect.height < scene.ems(HIGHEST_TILE) && is_tiled(&panels, rect)
        {
            continue;
        }
        // A shadow makes the page darker on one side of a card than on another.
        let is_shadowed_card = || {
            let is_twin = |other: Rect| is_abreast(rect, other) && (other.width - rect.width).abs() <= IN_LINE;
            !is_low
                && panels.rects_touching(rect.grown(scene.ems(WIDEST_CARD_GAP), 0)).any(is_twin)
                && panel.outside.iter().all(|&color| SHADOW.contains(&color.difference(panel.fill)))
        };
        // A box that touches others may be only the space between them.
        let is_sound = || {
            let crosses =
                |other: Rect| PARTLY.contains(&rect.share_inside(other)) && other.share_inside(rect) < PARTLY.end;
            rect.height >= scene.ems(LOW)
                && rect.width >= scene.ems(NARROWEST_PANEL)
                && !text.rects_touching(rect).any(|block| PARTLY.contains(&block.share_inside(rect)))
                && !found.iter().take(MOST_COMPARED).any(|other| crosses(other.0))
        };
        let kind = match () {
            () if panel.floats() || is_shadowed_card() => RegionKind::Card,
            () if is_sound() => RegionKind::Panel,
            () => continue,
        };
        found.push((rect, kind));
        if rect.height > scene.ems(LOWEST_WINDOW) && windows < MOST_WINDOWS {
            windows += 1;
            found.extend(panes(rect));
        }
    }
    found
}
