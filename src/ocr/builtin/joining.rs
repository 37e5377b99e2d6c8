//! Which blobs belong together: letters in a word, and words and marks in a line.

use super::group::Group;
use crate::{
    evidence::Rect,
    geometry::{Grid, Sets},
    segment::{Blob, Segments},
};

/// Vertical rules, which no line of text crosses.
pub(super) struct Walls(Grid);

impl Walls {
    pub fn new(segments: &Segments) -> Self {
        let vertical = segments.boundaries.iter().copied().filter(|edge| edge.height > edge.width);
        // A table's border comes in one piece a cell. Stems of letters, which are still in the mask, are not joined.
        let (stems, pieces): (Vec<Rect>, Vec<Rect>) =
            vertical.partition(|&edge| 2 * segments.mask.count(edge.grown(1, 0)) > edge.height);
        let joined = Grid::new(pieces.iter().copied()).clusters(|edge| edge.grown(0, 8)).gather(pieces);
        Self(Grid::new(joined.into_iter().filter_map(Rect::around).chain(stems)))
    }

    fn between(&self, a: Rect, b: Rect) -> bool {
        let both = a.union(b);
        let gap = Rect::from_edges(a.right().min(b.right()) - 1, both.center().1, a.x.max(b.x), both.center().1 + 1);
        self.0.rects_touching(gap).any(|wall| 10 * wall.height >= 22 * both.height)
    }
}

/// Chains blobs of like height that stand side by side.
pub(super) fn chain(blobs: Vec<Blob>, walls: &Walls) -> Vec<Group> {
    let grid = Grid::new(blobs.iter().map(|blob| blob.rect));
    let mut sets = Sets::new(blobs.len());
    for (index, a) in blobs.iter().map(|blob| blob.rect).enumerate() {
        for other in grid.touching(Rect::new(a.x, a.y, a.width + 2 * a.height, a.height)) {
            let b = blobs[other].rect;
            let (low, high) = (a.height.min(b.height), a.height.max(b.height));
            let beside = 10 * a.overlap_y(b) >= 6 * low && 10 * high <= 18 * low && -10 * a.overlap_x(b) <= 9 * high;
            if other != index && beside && !walls.between(a, b) {
                sets.join(index, other);
            }
        }
    }
    sets.gather(blobs).into_iter().map(Group::of).collect()
}

/// How badly `guest` fits as a part of the taller `host`; `None` when it is no part of it.
fn misfit(host: &Group, guest: &Group, body: i32) -> Option<i32> {
    let (a, b) = (host.band, guest.rect);
    let (gap, overlap, joint) = (-a.overlap_x(b), a.overlap_y(b), a.union(b).height);
    // A host of low marks or lower-case letters is smaller than its font.
    let em = a.height.max(body.min(2 * a.height)).max(body * 2 / 3);
    let small_host = 10 * a.height <= 16 * body;
    let fits = if 10 * overlap >= 6 * b.height && gap <= em * 13 / 10 {
        let alike = 100 * b.height >= if 2 * gap <= b.height { 40 } else { 55 } * a.height;
        let is_next_glyph = a.width >= 4 * a.height && 4 * gap <= a.height;
        let is_word = guest.is_wordlike()
            && !is_next_glyph
            && (guest.blobs.len() > 4 || a.height > 3 * b.height && 10 * b.height >= 6 * body);
        // Only a glyph's own pieces are marks to a host far larger than the text.
        let is_sized =
            a.height <= 5 * body || 6 * b.height >= a.height || host.blobs.len() >= 4 && a.width >= 3 * a.height;
        let is_mark = !guest.is_wordlike() && is_sized
            || 10 * b.height < 6 * body && small_host
            || b.width <= a.height && !is_word;
        let is_rule = guest.blobs.len() == 1 && b.width > 5 * a.height && gap > 0;
        let is_inside = host.rect.grown(1, 1).contains(b) && 5 * b.height >= 2 * a.height;
        let is_piece = is_inside || gap < 0 && is_mark && a.width <= 2 * a.height && a.height <= 4 * body;
        !is_rule && 10 * joint <= 14 * em && (alike || is_piece || is_mark && (small_host || host.is_wordlike()))
    } else if b.center().1 > a.center().1 && guest.is_flat() && (gap > 0 || b.width > em || 10 * a.height >= 6 * body) {
        // An underscore, or a squiggle.
        let short = gap < 0 || b.width <= 4 * em;
        short && gap <= em && -10 * overlap <= 3 * em && 2 * b.height <= em && 10 * joint <= 15 * em
    } else {
        // A dot, an accent or a quote beside short letters, or the other half of a colon or a Han character.
        let narrow = b.width <= em * 3 / 2 || 10 * a.height < 6 * body;
        let room = if small_host { body.max(a.height) * 23 / 20 } else { 0 }.max(a.height * 14 / 10);
        let reach = if overlap > 0 || b.y < a.y { em } else { em / 2 };
        narrow
            && (a.height <= 5 * body || a.width >= 3 * a.height)
            && (small_host || !guest.is_wordlike() || gap < 0 && guest.blobs.len() <= 4 && 4 * b.height > a.height)
            && gap <= reach
            && joint <= room
            && -overlap <= em / 2
            && (small_host || host.is_wordlike() || gap < 0)
    };
    // Specks of noise and scraps of rules are fainter than the text; inside a line, dim punctuation may be too.
    let is_strong =
        guest.contrast() * if joint > a.height + 1 { 3 } else { 6 } >= host.contrast() || 2 * b.height > a.height;
    // An underscore belongs to the line above it, and a mark to a full line before a row of other marks.
    let unlikely = 10 * a.height < 6 * body || guest.is_flat() && b.bottom() <= a.y;
    (fits && is_strong)
        .then_some(gap.max(0) + 4 * (joint - a.height) + a.height / 3 + if unlikely { 3 * body } else { 0 })
}

/// Lets each group join the taller neighbour that it fits best.
pub(super) fn absorb(mut groups: Vec<Group>, body: i32, walls: &Walls) -> Vec<Group> {
    groups.sort_by_key(|group| (-group.band.height, group.rect.x));
    let reach = |rect: Rect| rect.grown(rect.height.max(body) * 13 / 10 + 1, rect.height.max(body) / 2 + 1);
    let grid = Grid::new(groups.iter().map(|group| reach(group.rect)));
    let mut sets = Sets::new(groups.len());
    for (index, guest) in groups.iter().enumerate() {
        let hosts: Vec<(i32, usize)> = grid
            .touching(guest.rect)
            .filter(|&host| host < index)
            .filter_map(|host| Some((misfit(&groups[host], guest, body)?, host)))
            .filter(|&(_, host)| !walls.between(groups[host].rect, guest.rect))
            .collect();
        let Some(&(_, best)) = hosts.iter().min() else { continue };
        // A mark between two words joins them, if they are on one row.
        for &(_, host) in &hosts {
            let (a, b) = (groups[best].band, groups[host].band);
            if 10 * a.overlap_y(b) >= 6 * a.height.min(b.height) && a.height.max(b.height) <= 2 * a.height.min(b.height)
            {
                sets.join(index, host);
            }
        }
    }
    sets.gather(groups).into_iter().map(Group::joined).collect()
}
