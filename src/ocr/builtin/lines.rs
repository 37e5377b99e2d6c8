//! Groups blobs into lines of text.

use super::rows;
use crate::{
    evidence::Rect,
    segment::{Blob, Grid, Segments, Sets},
};

/// Text height in pixels to assume when an image has too little text to tell.
const USUAL_HEIGHT: i32 = 12;

/// Blobs that may be one line of text.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub rect: Rect,
    pub blobs: Vec<Blob>,
}

impl Group {
    pub fn of(blobs: Vec<Blob>) -> Self {
        Self { rect: Rect::around(blobs.iter().map(|blob| blob.rect)).unwrap_or_default(), blobs }
    }

    /// Whether it has the shape of a word, as opposed to one glyph, an icon or a dash.
    pub fn is_wordlike(&self) -> bool {
        let Rect { width, height, .. } = self.rect;
        let tall_blobs = self.blobs.iter().filter(|blob| 2 * blob.rect.height > height).count();
        let busy = self.blobs.iter().map(|blob| blob.pixels).sum::<i32>() > 4 * width;
        height >= 5 && (tall_blobs >= 2 && 10 * width >= 11 * height || width >= 2 * height && busy)
    }

    /// Whether it is all dashes, underscores or squiggles.
    fn is_flat(&self) -> bool {
        self.blobs.iter().all(|blob| 2 * blob.rect.width >= 5 * blob.rect.height || blob.rect.height <= 2)
    }
}

pub(super) struct Lines {
    pub groups: Vec<Group>,
    /// The height of most of the text, in pixels.
    pub body_height: i32,
}

/// Vertical rules, which no line of text crosses.
struct Walls(Grid);

impl Walls {
    fn between(&self, a: Rect, b: Rect) -> bool {
        let both = a.union(b);
        let gap = Rect::from_edges(a.right().min(b.right()) - 1, both.center().1, a.x.max(b.x), both.center().1 + 1);
        self.0.rects_touching(gap).any(|wall| 10 * wall.height >= 22 * both.height)
    }
}

/// Chains blobs of like height that stand side by side.
fn chain(blobs: Vec<Blob>, walls: &Walls) -> Vec<Group> {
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

fn body_height(groups: &[Group]) -> i32 {
    let mut words: Vec<Rect> = groups.iter().filter(|group| group.is_wordlike()).map(|group| group.rect).collect();
    words.sort_unstable_by_key(|rect| rect.height);
    let characters = |rect: &Rect| rect.width / rect.height;
    let mut remaining = words.iter().map(characters).sum::<i32>() / 2;
    let middle = words.iter().find(|rect| {
        remaining -= characters(rect);
        remaining < 0
    });
    middle.map_or(USUAL_HEIGHT, |rect| rect.height)
}

/// How badly `guest` fits as a part of the taller `host`; `None` when it is no part of it.
fn misfit(host: &Group, guest: &Group, body: i32) -> Option<i32> {
    let (a, b) = (host.rect, guest.rect);
    let (gap, overlap, joint) = (-a.overlap_x(b), a.overlap_y(b), a.union(b).height);
    // A host of low marks or lower-case letters is smaller than its font.
    let em = a.height.max(body.min(2 * a.height)).max(body * 2 / 3);
    let small_host = 10 * a.height <= 16 * body;
    let fits = if 10 * overlap >= 6 * b.height && gap <= em * 13 / 10 {
        let alike = 10 * b.height >= 55 * a.height / 10;
        let is_mark = b.width <= a.height || !guest.is_wordlike() || 10 * b.height < 6 * body;
        let is_rule = guest.blobs.len() == 1 && b.width > 5 * a.height && gap > 0;
        let is_piece = gap < 0 && is_mark && a.width <= 2 * a.height && a.height <= 4 * body;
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
        narrow && gap <= reach && joint <= room && -overlap <= em / 2 && (small_host || host.is_wordlike() || gap < 0)
    };
    fits.then_some(gap.max(0) + 4 * (joint - a.height))
}

/// Lets each group join the taller neighbour that it fits best.
fn absorb(mut groups: Vec<Group>, body: i32, walls: &Walls) -> Vec<Group> {
    groups.sort_by_key(|group| (-group.rect.height, group.rect.x));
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
            let (a, b) = (groups[best].rect, groups[host].rect);
            if 10 * a.overlap_y(b) >= 6 * a.height.min(b.height) && a.height.max(b.height) <= 2 * a.height.min(b.height)
            {
                sets.join(index, host);
            }
        }
    }
    let joined = |set: Vec<Group>| Group::of(set.into_iter().flat_map(|group| group.blobs).collect());
    sets.gather(groups).into_iter().map(joined).collect()
}

pub(super) fn find(segments: &Segments) -> Lines {
    let walls = Walls(Grid::new(segments.boundaries.iter().copied().filter(|rule| rule.height > rule.width)));
    let blobs = segments.blobs.iter().copied().filter(|blob| blob.pixels > 2).collect();
    let mut pending = chain(blobs, &walls);
    let mut groups = Vec::new();
    while let Some(group) = pending.pop() {
        match rows::split(&group, &segments.mask) {
            Some(parts) => pending.extend(parts.into_iter().flat_map(|part| chain(part, &walls))),
            None => groups.push(group),
        }
    }
    let body_height = body_height(&groups);
    for _ in 0..4 {
        let before = groups.len();
        groups = absorb(groups, body_height, &walls);
        if groups.len() == before {
            break;
        }
    }
    groups.sort_by_key(|group| (group.rect.y, group.rect.x));
    Lines { groups, body_height }
}

impl Lines {
    /// The box to read for each group that could be text. Low marks get the height of their row, since
    /// only that tells a hyphen from an underscore or a comma from an apostrophe.
    pub fn boxes(&self) -> impl Iterator<Item = (&Group, Rect)> {
        let body = self.body_height;
        let grid = Grid::new(self.groups.iter().map(|group| group.rect));
        self.groups.iter().filter_map(move |group| {
            let rect = group.rect;
            let lone = group.blobs.len() == 1;
            if 2 * rect.height >= body || rect.height >= 5 && group.is_wordlike() {
                return Some((group, rect));
            }
            if rect.width.max(rect.height) * 5 < body
                || lone && group.is_flat() && rect.width > 2 * body && rect.height < 3
            {
                return None;
            }
            let on_row = |row: &Rect| {
                row.height <= 2 * body && 2 * row.height >= body && row.grown(0, 1).overlap_y(rect) >= rect.height
            };
            let row =
                grid.rects_touching(rect.grown(4 * body, 0)).filter(on_row).min_by_key(|row| -row.overlap_x(rect));
            let row = row.unwrap_or(Rect::new(0, rect.center().1 - body / 2, 0, body));
            Some((group, rect.union(Rect { x: rect.x, width: rect.width, ..row })))
        })
    }
}
