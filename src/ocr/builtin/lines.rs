//! Groups blobs into lines of text.

use super::rows;
use crate::{
    evidence::Rect,
    segment::{Bitmap, Blob, Grid, Segments, Sets},
};

/// Text height in pixels to assume when an image has too little text to tell.
const USUAL_HEIGHT: i32 = 12;
/// A low mark that stands alone is noise or a grid line below this contrast, of 255.
const FAINTEST_MARK: i32 = 56;

/// Blobs that may be one line of text.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub rect: Rect,
    pub blobs: Vec<Blob>,
    /// As `rect`, but only as high as its letters. Marks are judged against this, so that specks cannot snowball.
    band: Rect,
}

impl Group {
    pub fn of(blobs: Vec<Blob>) -> Self {
        let rect = Rect::around(blobs.iter().map(|blob| blob.rect)).unwrap_or_default();
        Self { rect, blobs, band: rect }
    }

    /// One group of several, the tallest first.
    fn joined(parts: Vec<Self>) -> Self {
        let tallest = parts[0].band;
        let letters = parts.iter().map(|part| part.band).filter(|band| 2 * band.height >= tallest.height);
        let Rect { y, height, .. } = Rect::around(letters).unwrap_or(tallest);
        let all = Self::of(parts.into_iter().flat_map(|part| part.blobs).collect());
        Self { band: Rect { y, height, ..all.rect }, ..all }
    }

    /// The line without the few blobs that stick out above or below the rest, if that makes it clearly lower.
    fn trimmed(&self) -> Option<Self> {
        let total: i32 = self.blobs.iter().map(|blob| blob.rect.width).sum();
        // The least value that a fifth of the line's width reaches.
        let reached = |value: fn(Rect) -> i32| {
            let mut rects: Vec<Rect> = self.blobs.iter().map(|blob| blob.rect).collect();
            rects.sort_unstable_by_key(|&rect| value(rect));
            let mut remaining = total / 5;
            rects
                .into_iter()
                .find(|rect| {
                    remaining -= rect.width;
                    remaining < 0
                })
                .map(value)
        };
        let (top, bottom) = (reached(|rect| rect.y)?, -reached(|rect| -rect.bottom())?);
        let band = Rect::from_edges(self.rect.x, top, self.rect.right(), bottom).grown(0, (bottom - top) / 4);
        let trimmed = Self::of(self.blobs.iter().copied().filter(|blob| band.contains(blob.rect)).collect());
        let is_line = trimmed.rect.width >= 4 * trimmed.rect.height
            && trimmed.rect.height >= 7
            && 2 * trimmed.rect.width > self.rect.width;
        (is_line && 100 * trimmed.rect.height <= 85 * self.rect.height).then_some(trimmed)
    }

    fn contrast(&self) -> i32 {
        self.blobs.iter().take(16).map(|blob| blob.contrast).max().unwrap_or(0).into()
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
        self.blobs.iter().all(|blob| blob.rect.width >= 2 * blob.rect.height || blob.rect.height <= 2)
    }
}

/// Vertical rules, which no line of text crosses.
struct Walls(Grid);

impl Walls {
    fn new(segments: &Segments) -> Self {
        let upright = segments.boundaries.iter().copied().filter(|edge| edge.height > edge.width);
        // A table's border comes in one piece a cell. Stems of letters, which are still in the mask, are not joined.
        let (stems, pieces): (Vec<Rect>, Vec<Rect>) =
            upright.partition(|&edge| 2 * segments.mask.count(edge.grown(1, 0)) > edge.height);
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
fn absorb(mut groups: Vec<Group>, body: i32, walls: &Walls) -> Vec<Group> {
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

pub(super) struct Finder<'a> {
    pub mask: &'a Bitmap,
    walls: Walls,
    /// The height of most of the text, in pixels.
    pub body_height: i32,
}

impl<'a> Finder<'a> {
    pub fn find(segments: &'a Segments) -> (Self, Vec<Group>) {
        let mut finder = Self { mask: &segments.mask, walls: Walls::new(segments), body_height: USUAL_HEIGHT };
        let words = finder.words(segments.blobs.iter().copied().filter(|blob| blob.pixels > 2).collect());
        finder.body_height = body_height(&words);
        let lines = finder.lines(words.into_iter().flat_map(|word| finder.without_guides(word)).collect());
        (finder, lines)
    }

    fn words(&self, blobs: Vec<Blob>) -> Vec<Group> {
        let (mut pending, mut words) = (chain(blobs, &self.walls), Vec::new());
        while let Some(group) = pending.pop() {
            match rows::split(&group, self.mask) {
                Some(parts) => pending.extend(parts.into_iter().flat_map(|part| chain(part, &self.walls))),
                None => words.push(group),
            }
        }
        words
    }

    /// Takes out indent guides, carets and dividers: hairlines taller than any glyph near them.
    fn without_guides(&self, word: Group) -> Vec<Group> {
        let is_hairline = |blob: &Blob| blob.rect.width * 7 <= blob.rect.height;
        let tallest =
            word.blobs.iter().filter(|blob| !is_hairline(blob)).map(|blob| blob.rect.height).max().unwrap_or(0);
        let is_guide =
            |blob: &Blob| is_hairline(blob) && 10 * blob.rect.height > (16 * tallest).max(15 * self.body_height);
        if word.blobs.iter().any(is_guide) {
            self.words(word.blobs.into_iter().filter(|blob| !is_guide(blob)).collect())
        } else {
            vec![word]
        }
    }

    fn lines(&self, mut groups: Vec<Group>) -> Vec<Group> {
        for _ in 0..4 {
            let before = groups.len();
            groups = absorb(groups, self.body_height, &self.walls);
            if groups.len() == before {
                break;
            }
        }
        groups.sort_by_key(|group| (group.rect.y, group.rect.x));
        groups
    }

    fn is_low(&self, rect: Rect) -> bool {
        2 * rect.height < self.body_height
    }

    /// The box to read for each group that could be text. Low marks get the height of their row, since
    /// only that tells a hyphen from an underscore or a comma from an apostrophe.
    pub fn boxes(&self, groups: Vec<Group>) -> Vec<(Group, Rect)> {
        let body = self.body_height;
        let grid = Grid::new(
            groups.iter().map(|group| group.rect).filter(|&rect| !self.is_low(rect) && rect.height <= 2 * body),
        );
        let place = |group: Group| {
            let rect = group.rect;
            if !self.is_low(rect) {
                return Some((group, rect));
            }
            let is_rule = group.blobs.len() == 1 && rect.width > 2 * body && rect.height <= 3;
            if rect.width.max(rect.height) * 4 < body || is_rule || group.contrast() < FAINTEST_MARK {
                return None;
            }
            let on_row = |row: &Rect| row.grown(0, 1).overlap_y(rect) >= rect.height;
            let row =
                grid.rects_touching(rect.grown(4 * body, 0)).filter(on_row).min_by_key(|row| -row.overlap_x(rect));
            let row = row.unwrap_or(Rect::new(0, rect.center().1 - body / 2, 0, body));
            Some((group, rect.union(Rect { x: rect.x, width: rect.width, ..row })))
        };
        groups.into_iter().filter_map(place).collect()
    }

    /// The lines that are left of a group without what sticks out of it or, failing that, without its tallest blobs,
    /// which may be a frame or a picture.
    pub fn regroup(&self, group: &Group) -> Vec<(Group, Rect)> {
        if let Some(trimmed) = group.trimmed() {
            return vec![(trimmed.clone(), trimmed.rect)];
        }
        let tallest = group.blobs.iter().map(|blob| blob.rect.height).max().unwrap_or(0);
        let rest = group.blobs.iter().copied().filter(|blob| 4 * blob.rect.height <= 3 * tallest);
        let mut groups = self.lines(self.words(rest.collect()));
        let is_glyph = |rect: Rect| {
            !self.is_low(rect) && rect.height <= 2 * self.body_height && 2 * rect.height < group.rect.height
        };
        groups.retain(|new| 10 * new.rect.height <= 7 * group.rect.height && (new.is_wordlike() || is_glyph(new.rect)));
        groups.retain(|new| new.rect.height >= 7);
        groups.into_iter().map(|group| (group.clone(), group.rect)).collect()
    }

    /// A low group's own box, in case it is small print and not a row of marks.
    pub fn as_small_print(&self, group: &Group) -> Option<(Group, Rect)> {
        (self.is_low(group.rect) && group.is_wordlike()).then(|| (group.clone(), group.rect))
    }
}
