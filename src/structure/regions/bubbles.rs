//! Messages in a chat: boxes that are sized to their text, and line up with others of their colour on one side.

use crate::{
    evidence::Rect,
    geometry::Grid,
    scan::Panel,
    screen::Trait,
    structure::{scene::Scene, text::Text},
};

/// Panels compared with each, which keeps a very long chat linear.
const NEIGHBOURS: usize = 12;
/// The most room that a bubble has around its text, in ems: across, and down.
const ROOM: (f32, f32) = (4.0, 3.5);
/// Sides that are at most this many pixels apart are in line.
const IN_LINE: i32 = 3;
/// Fills that differ by no more than this, in any channel, are one sender's.
const SAME_FILL: u8 = 6;

pub(crate) fn find(scene: &Scene, text: &Text) -> Vec<Rect> {
    // A bubble is sized to its text.
    let hugs_text = |panel: &&Panel| {
        let inside = Rect::around(text.rects_touching(panel.rect.grown(-2, -2)));
        let roomy = |ink: Rect| {
            panel.rect.width - ink.width > scene.ems(ROOM.0) || panel.rect.height - ink.height > scene.ems(ROOM.1)
        };
        panel.floats()
            && !scene.sees(Trait::Table, panel.rect)
            && !scene.sees(Trait::Diagram, panel.rect)
            && inside.is_some_and(|ink| panel.rect.contains(ink.grown(3, 3)) && !roomy(ink))
    };
    let mut candidates: Vec<&Panel> = scene.scan.panels.iter().filter(hugs_text).collect();
    candidates.sort_by_key(|panel| panel.rect.y);
    let near = |at: usize| &candidates[at.saturating_sub(NEIGHBOURS)..(at + NEIGHBOURS).min(candidates.len())];
    // Messages of one sender share a fill and one side, and differ in width.
    let in_thread = |at: usize, side: fn(Rect) -> i32| {
        let own = candidates[at];
        near(at).iter().any(|other| {
            let aligned = (side(other.rect) - side(own.rect)).abs() <= IN_LINE && other.rect.overlap_y(own.rect) < 0;
            aligned
                && other.fill.difference(own.fill) <= SAME_FILL
                && (other.rect.width - own.rect.width).abs() > scene.ems(1.0)
        })
    };
    let left: Vec<usize> = (0..candidates.len()).filter(|&at| in_thread(at, |rect| rect.x)).collect();
    let right: Vec<usize> = (0..candidates.len()).filter(|&at| in_thread(at, Rect::right)).collect();
    let threaded = || left.iter().chain(&right).map(|&at| candidates[at]);
    let wraps = threaded().any(|panel| text.rows(text.touching(panel.rect)).len() > 1);
    let has_two_sides = left
        .first()
        .zip(right.first())
        .is_some_and(|(&a, &b)| candidates[a].fill.difference(candidates[b].fill) > SAME_FILL);
    let Some(lowest) = threaded().map(|panel| panel.rect.height).min() else { return Vec::new() };
    // A list of tags or buttons can line up too, but the longer of a chat's messages are no controls.
    let elements = Grid::new(scene.sight.elements.iter().map(|element| element.rect.grown(IN_LINE, IN_LINE)));
    let are_controls = 2 * threaded().filter(|panel| elements.holds(panel.rect)).count() > threaded().count();
    if are_controls || !(has_two_sides || wraps && threaded().count() >= 3) {
        return Vec::new();
    }
    let thread = Rect::around(threaded().map(|panel| panel.rect)).unwrap_or_default();
    let belongs = |panel: &&&Panel| {
        let same_fill = threaded()
            .take(2 * NEIGHBOURS)
            .chain(threaded().next_back())
            .any(|other| other.fill.difference(panel.fill) <= SAME_FILL);
        panel.rect.height >= lowest - IN_LINE
            && (same_fill || thread.overlap_y(panel.rect) > 0)
            && thread.grown(thread.width, 0).overlap_x(panel.rect) > 0
    };
    candidates.iter().filter(belongs).map(|panel| panel.rect).collect()
}
