//! Boxes that stand in front of the page.

use crate::{
    evidence::Rect,
    scan::Panel,
    screen::Trait,
    structure::{scene::Scene, text::Text},
};

/// A dialog is at least this many ems each way, and covers at most this share of the image.
const SMALLEST: f32 = 4.0;
const LARGEST: f32 = 0.8;
/// On a dimmed page, what is around a dialog is darker than it by this much, and darker than this, of 255.
const DIMMING: i32 = 50;
const BRIGHTEST_DIMMED: u8 = 190;
/// Only so many of the largest boxes are tried.
const MOST_TRIED: usize = 24;

pub(crate) fn find(scene: &Scene, text: &Text) -> Vec<Rect> {
    let page = scene.bounds;
    let is_lit = |panel: &Panel| {
        let is_dimmed = |luma: u8| i32::from(panel.fill.luma()) - i32::from(luma) > DIMMING && luma < BRIGHTEST_DIMMED;
        let is_centred = (panel.rect.center().0 - page.center().0).abs() < page.width / 12;
        is_centred && panel.outside.iter().all(|color| is_dimmed(color.luma()))
    };
    let mut dialogs: Vec<Rect> = Vec::new();
    for panel in scene.scan.panels.iter().take(MOST_TRIED) {
        let rect = panel.rect;
        let is_sized = rect.width.min(rect.height) > scene.ems(SMALLEST)
            && page.share_inside(rect) < LARGEST
            && rect.width < page.width - scene.ems(2.0);
        let has_twin = || {
            scene.scan.panels.iter().any(|other| {
                !other.rect.intersects(rect) && (other.rect.width - rect.width).abs() <= 3 && other.fill == panel.fill
            })
        };
        if is_sized
            && !dialogs.iter().any(|dialog| dialog.intersects(rect))
            && text.touching(rect).next().is_some()
            && (scene.sees(Trait::Dialog, rect) || is_lit(panel) && !has_twin())
        {
            dialogs.push(rect);
        }
    }
    dialogs
}
