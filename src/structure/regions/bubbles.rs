//! Messages in a chat. A short one looks just like a button, so they are known by their company.

use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    scan::Panel,
    structure::scene::{Scene, rows},
};

/// Panels compared with each, which keeps a very long chat linear.
const NEIGHBOURS: usize = 12;

pub(in crate::structure) fn find(scene: &Scene, blocks: &[Block]) -> Vec<Rect> {
    let text = Grid::new(blocks.iter().map(|block| block.rect));
    // A bubble is sized to its text.
    let hugs_text = |panel: &&Panel| {
        let inside = Rect::around(text.rects_touching(panel.rect.grown(-2, -2)));
        let roomy = |ink: Rect| {
            panel.rect.width - ink.width > scene.ems(4.0) || panel.rect.height - ink.height > scene.ems(3.5)
        };
        panel.floats() && inside.is_some_and(|ink| panel.rect.contains(ink.grown(3, 3)) && !roomy(ink))
    };
    let mut candidates: Vec<&Panel> = scene.scan.panels.iter().filter(hugs_text).collect();
    candidates.sort_by_key(|panel| panel.rect.y);
    let near = |at: usize| &candidates[at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(candidates.len())];
    // Messages of one sender share a fill and one side, and differ in width.
    let in_thread = |at: usize, side: fn(Rect) -> i32| {
        let own = candidates[at];
        near(at).iter().any(|other| {
            let aligned = (side(other.rect) - side(own.rect)).abs() <= 3 && other.rect.overlap_y(own.rect) < 0;
            aligned
                && other.fill.difference(own.fill) <= 6
                && (other.rect.width - own.rect.width).abs() > scene.ems(1.0)
        })
    };
    let left: Vec<usize> = (0..candidates.len()).filter(|&at| in_thread(at, |rect| rect.x)).collect();
    let right: Vec<usize> = (0..candidates.len()).filter(|&at| in_thread(at, Rect::right)).collect();
    let threaded = || left.iter().chain(&right).map(|&at| candidates[at]);
    let wraps = threaded().any(|panel| rows(blocks, text.touching(panel.rect)).len() > 1);
    let has_two_sides =
        left.first().zip(right.first()).is_some_and(|(&a, &b)| candidates[a].fill.difference(candidates[b].fill) > 6);
    let Some(lowest) = threaded().map(|panel| panel.rect.height).min() else { return Vec::new() };
    if !(has_two_sides || wraps && threaded().count() >= 3) {
        return Vec::new();
    }
    let thread = Rect::around(threaded().map(|panel| panel.rect)).unwrap_or_default();
    let belongs = |panel: &&&Panel| {
        let same_fill = threaded()
            .take(2 * NEIGHBOURS)
            .chain(threaded().next_back())
            .any(|other| other.fill.difference(panel.fill) <= 6);
        panel.rect.height >= lowest - 3
            && (same_fill || thread.overlap_y(panel.rect) > 0)
            && thread.grown(thread.width, 0).overlap_x(panel.rect) > 0
    };
    candidates.iter().filter(belongs).map(|panel| panel.rect).collect()
}
