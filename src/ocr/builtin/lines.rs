//! Finds the lines to read, and other ways to cut those that did not read.

use super::{
    group::{Group, LOWEST_WORD},
    joining::{Walls, absorb, chain},
    rows::{self, Valley},
};
use crate::{
    evidence::Rect,
    geometry::Grid,
    segment::{Bitmap, Blob, Segments},
};

/// Text height in pixels to assume when an image has too little text to tell.
const USUAL_HEIGHT: i32 = 12;
/// A low mark that stands alone is noise or a grid line below this contrast, of 255.
const FAINTEST_MARK: i32 = 56;
/// A box that the edge of the picture cuts to fewer rows of pixels is not read.
const LOWEST_SLIVER: i32 = 5;
/// More low marks than this with no text near them are a pattern, such as hatching, and are not read.
const MOST_LONE_MARKS: usize = 2000;
/// How far that text may be, in heights of the body text.
const MARK_REACH: i32 = 4;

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
            match rows::split(&group, self.mask, Valley::Deep) {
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
    pub fn boxes(&self, mut groups: Vec<Group>) -> Vec<(Group, Rect)> {
        let body = self.body_height;
        let grid = Grid::new(
            groups.iter().map(|group| group.rect).filter(|&rect| !self.is_low(rect) && rect.height <= 2 * body),
        );
        let is_lone = |group: &Group| {
            self.is_low(group.rect)
                && grid.touching(group.rect.grown(MARK_REACH * body, MARK_REACH * body)).next().is_none()
        };
        if groups.iter().filter(|group| is_lone(group)).map(|group| group.blobs.len()).sum::<usize>() > MOST_LONE_MARKS
        {
            groups.retain(|group| !is_lone(group) || group.is_wordlike());
        }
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
            let row = grid
                .rects_touching(rect.grown(MARK_REACH * body, 0))
                .filter(on_row)
                .min_by_key(|row| -row.overlap_x(rect));
            let row = row.unwrap_or(Rect::new(0, rect.center().1 - body / 2, 0, body));
            Some((group, rect.union(Rect { x: rect.x, width: rect.width, ..row })))
        };
        // A sliver at the picture's edge would be enlarged many times over, and still show nothing.
        let is_visible = |rect: Rect| rect.intersection(self.mask.bounds).height >= rect.height.min(LOWEST_SLIVER);
        groups.into_iter().filter_map(place).filter(|&(_, rect)| is_visible(rect)).collect()
    }

    /// The lines that are left of a group without what sticks out of it or, failing that, without its tallest blobs,
    /// which may be a frame or a picture.
    pub fn regroup(&self, group: &Group) -> Vec<(Group, Rect)> {
        let may_be_two_rows = (9 * self.body_height..=15 * self.body_height).contains(&(5 * group.rect.height))
            && group.rect.width >= 3 * group.rect.height;
        if let Some(rows) = may_be_two_rows.then(|| rows::split(group, self.mask, Valley::Shallow)).flatten() {
            return rows.into_iter().map(Group::of).filter(Group::is_wordlike).map(Group::with_box).collect();
        }
        if let Some(trimmed) = group.trimmed() {
            return vec![trimmed.with_box()];
        }
        let tallest = group.blobs.iter().map(|blob| blob.rect.height).max().unwrap_or(0);
        let rest = group.blobs.iter().copied().filter(|blob| 4 * blob.rect.height <= 3 * tallest);
        let mut groups = self.lines(self.words(rest.collect()));
        let is_glyph = |rect: Rect| {
            !self.is_low(rect) && rect.height <= 2 * self.body_height && 2 * rect.height < group.rect.height
        };
        groups.retain(|new| 10 * new.rect.height <= 7 * group.rect.height && (new.is_wordlike() || is_glyph(new.rect)));
        groups.retain(|new| new.rect.height >= LOWEST_WORD);
        groups.into_iter().map(Group::with_box).collect()
    }

    /// What may still be read of the `failed` groups, beside the `lines` that were: their words and single glyphs, and
    /// lines whose first or last character they took.
    pub fn remainders(&self, failed: &[Group], lines: &[Rect]) -> Vec<(Group, Rect)> {
        let read = Grid::new(lines.iter().copied());
        let is_loose = |blob: &Blob| !read.rects_touching(blob.rect).any(|text| blob.rect.share_inside(text) > 0.5);
        let loose_in = |group: &Group| group.blobs.iter().copied().filter(is_loose).collect::<Vec<_>>();
        let sizes = (self.body_height * 2 / 3).max(LOWEST_WORD)..=2 * self.body_height;
        let words = failed.iter().flat_map(|group| {
            let mut blobs = loose_in(group);
            blobs.retain(|blob| blob.rect.height <= *sizes.end());
            self.words(blobs).into_iter().filter(|word| sizes.contains(&word.rect.height) && word.rect != group.rect)
        });
        // A group that is about as high as the line has been read fairly, as an icon or as nothing.
        let loose: Vec<(Blob, i32)> =
            failed.iter().flat_map(|group| loose_in(group).into_iter().map(|blob| (blob, group.rect.height))).collect();
        let near = Grid::new(loose.iter().map(|(blob, _)| blob.rect));
        let lengthened = lines.iter().filter(|line| line.width >= 3 * line.height).filter_map(|&line| {
            let reach = line.grown(line.height * 13 / 10, line.height / 6);
            let is_taken = |&(blob, host): &(Blob, i32)| {
                (2 * host > 3 * line.height || 2 * host < line.height) && reach.contains(blob.rect)
            };
            let mut ends = Group::of(
                near.touching(reach).map(|index| loose[index]).filter(is_taken).map(|(blob, _)| blob).collect(),
            );
            let is_glyph = 2 * ends.rect.height > line.height && -3 * ends.rect.overlap_x(line) < line.height;
            ends.blobs.push(Blob { rect: line, ..*ends.blobs.first().filter(|_| is_glyph)? });
            Some(Group::of(ends.blobs))
        });
        words.chain(lengthened).map(Group::with_box).collect()
    }

    /// A low group's own box, in case it is small print and not a row of marks.
    pub fn as_small_print(&self, group: &Group) -> Option<(Group, Rect)> {
        (self.is_low(group.rect) && group.is_wordlike()).then(|| group.clone().with_box())
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;
    use crate::segment::segment;

    /// How many boxes are read in a picture of dashes that are 8 px long, in rows 8 px apart.
    fn boxes_of_dashes(width: u32, height: u32) -> usize {
        let level = |x: u32, y: u32| if (1..9).contains(&(x % 12)) && y % 8 == (height / 2).min(4) { 0 } else { 255 };
        let segments = segment(&RgbImage::from_fn(width, height, |x, y| Rgb([level(x, y); 3])));
        let (finder, groups) = Finder::find(&segments);
        finder.boxes(groups).len()
    }

    #[test]
    fn a_few_dashes_are_read_but_neither_a_field_of_them_nor_a_sliver() {
        assert!(boxes_of_dashes(120, 9) > 0);
        assert_eq!([boxes_of_dashes(600, 400), boxes_of_dashes(120, 3)], [0, 0]);
    }
}
