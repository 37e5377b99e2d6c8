//! Texts that are drawn through each other.
//!
//! OCR may read both, or make one doubtful line of them. That line then has ink that its letters do not account for.

use super::Page;
use crate::{
    evidence::{Block, Color, Fault, FaultKind, Mark, Rect, UnreadReason},
    segment::sample::{background_of, colors_in, rows},
    structure::scene::is_wide,
};

/// A line is looked into if its characters are less sure than the first of these, each. Below the second, OCR has
/// made up so much that the text says nothing of how many strokes there should be.
const SURE: (f32, f32) = (0.992, 0.92);
/// The least height of a line that is looked into, in pixels, and the fewest letters and digits in it.
const SMALLEST: (i32, usize) = (10, 4);
/// The greatest height of one in ems, and its greatest length in heights. A long line adds up small oddities.
const LARGEST: (f32, i32) = (3.5, 12);
/// Fainter ink than this many levels is not judged.
const FAINTEST: u8 = 60;
/// Weak, medium and solid ink have these shares of the strongest.
const INK: (f32, f32, f32) = (0.25, 0.5, 0.8);
/// The ground is plain if no more than this share of the pixels round the line differ from it by this many levels.
const PLAIN: (f32, u8) = (0.1, 12);
/// A level stroke that is longer than this many heights of the line is a rule, which no letter has.
const LONGEST_STROKE: f32 = 1.5;
/// A row of pixels crosses this many times the strokes that the letters have, if more text is there.
const EXTRA_STROKES: f32 = 1.3;
/// A row through two texts crosses this many strokes in a length of their height. One text has about 2.5, and a
/// block of tiny lines has more.
const TANGLE: std::ops::RangeInclusive<f32> = 3.9..=6.5;
/// Two texts fill each other's gaps for at least this many heights.
const GAPLESS: f32 = 1.1;
/// Letters have stems: at least this many columns are solid for this share of the height.
const STEMS: (usize, f32) = (3, 0.4);
/// Text in a second, weaker ink shares columns with the first for this many heights, and this share of the length.
const SHARED_COLUMNS: (f32, f32) = (0.9, 0.17);
/// Thin strokes look like a weaker ink. They are not thin from this height in pixels, with this share of solid ink.
const THICK: (i32, f32) = (18, 0.3);
/// Two lines that were both read overlap if they share this much of the lower one's height, down and across.
const SHARED_BOX: (f32, f32) = (0.35, 2.0);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tone {
    Bare,
    Weak,
    Medium,
    Solid,
}

/// The ink of a line, row by row.
struct Ink(Vec<Vec<Tone>>);

impl Ink {
    /// `None` unless it is clear ink on a plain ground, with no rule through it.
    fn of(page: &Page, rect: Rect) -> Option<Self> {
        let (pixels, area) = (page.canvas.pixels, rect.grown(2, 2));
        let ground = background_of(pixels, rect);
        let is_off = |color: &Color| color.difference(ground) > PLAIN.1;
        let rim = [area.y, area.bottom() - 1]
            .map(|y| colors_in(pixels, Rect { y, height: 1, ..area }).filter(is_off).count());
        let strongest = colors_in(pixels, rect).map(|color| color.difference(ground)).max()?;
        if strongest < FAINTEST || (rim[0] + rim[1]) as f32 > PLAIN.0 * 2.0 * area.width as f32 {
            return None;
        }
        let tone = |&pixel: &[u8; 3]| match f32::from(Color(pixel).difference(ground)) / f32::from(strongest) {
            share if share > INK.2 => Tone::Solid,
            share if share > INK.1 => Tone::Medium,
            share if share > INK.0 => Tone::Weak,
            _ => Tone::Bare,
        };
        let ink = Self(rows(pixels, rect).map(|row| row.iter().map(tone).collect()).collect());
        let longest = ink.0.iter().flat_map(|row| strokes(row, Tone::Weak)).max()?;
        (longest as f32 <= LONGEST_STROKE * ink.height()).then_some(ink)
    }

    fn height(&self) -> f32 {
        self.0.len() as f32
    }

    fn column(&self, x: usize) -> impl Iterator<Item = Tone> {
        self.0.iter().map(move |row| row[x])
    }

    /// The most strokes that a row crosses, over three rows so that one ragged row does not count. Weak ink
    /// shows faint strokes, but joins heavy ones.
    fn crossings(&self) -> f32 {
        let counts: Vec<usize> =
            self.0.iter().map(|row| strokes(row, Tone::Weak).count().max(strokes(row, Tone::Medium).count())).collect();
        counts.windows(3).map(|three| three.iter().sum::<usize>()).max().unwrap_or(0) as f32 / 3.0
    }

    fn is_tangled(&self) -> bool {
        let width = self.0[0].len();
        let columns: Vec<Tone> =
            (0..width).map(|x| self.column(x).find(|&it| it > Tone::Bare).unwrap_or(Tone::Bare)).collect();
        let is_stem = |&x: &usize| {
            strokes(&self.column(x).collect::<Vec<_>>(), Tone::Solid).any(|run| run as f32 >= STEMS.1 * self.height())
        };
        TANGLE.contains(&(self.crossings() * self.height() / width as f32))
            && strokes(&columns, Tone::Weak).any(|run| run as f32 >= GAPLESS * self.height())
            && (0..width).filter(is_stem).count() >= STEMS.0
    }

    /// Whether weak ink that is no fringe of the solid ink stands above and below it.
    fn has_two_inks(&self) -> bool {
        let count = |least: Tone| self.0.iter().flatten().filter(|&&tone| tone >= least).count() as f32;
        let is_apart = |x: usize, y: usize| {
            let mut near =
                self.0[y.saturating_sub(1)..].iter().take(3).flat_map(|row| row[x.saturating_sub(1)..].iter().take(3));
            self.0[y][x] > Tone::Bare && near.all(|&tone| tone < Tone::Solid)
        };
        let is_shared =
            |&x: &usize| self.column(x).any(|it| it == Tone::Solid) && (0..self.0.len()).any(|y| is_apart(x, y));
        self.0.len() as i32 >= THICK.0
            && count(Tone::Solid) >= THICK.1 * count(Tone::Weak)
            && (0..self.0[0].len()).filter(is_shared).count() as f32
                >= (SHARED_COLUMNS.0 * self.height()).max(SHARED_COLUMNS.1 * self.0[0].len() as f32)
    }
}

/// The length of each run of ink that has at least this tone.
fn strokes(row: &[Tone], least: Tone) -> impl Iterator<Item = usize> {
    row.chunk_by(move |a, b| (*a >= least) == (*b >= least)).filter(move |run| run[0] >= least).map(<[Tone]>::len)
}

/// The most strokes of a character that one row crosses, as a rule.
fn strokes_of(character: char) -> usize {
    match character {
        ' ' => 0,
        'i' | 'l' | '1' | 't' | 'f' | 'j' | 'I' | 'T' | '|' | '!' | '.' | ',' | ':' | ';' | '\'' | '-' => 1,
        'm' | 'w' | 'M' | 'W' | 'N' | '%' | '@' => 3,
        _ if is_wide(character) => 4,
        _ => 2,
    }
}

fn is_garbled(page: &Page, block: &Block) -> bool {
    let letters = block.text.chars().filter(char::is_ascii_alphanumeric).count();
    // Dots and commas lie below the rows that cross most strokes, and the mask of a secret is not what is drawn.
    let expected: usize = block.text.chars().filter(|c| !".,".contains(*c)).map(strokes_of).sum();
    let sureness = block.confidence.powf(1.0 / block.text.chars().count() as f32);
    let has_more = |ink: Ink| {
        ink.crossings() >= EXTRA_STROKES * expected as f32
            || sureness < SURE.1 && ink.is_tangled()
            || !page.canvas.is_lossy && ink.has_two_inks()
    };
    sureness < SURE.0
        && letters >= SMALLEST.1
        && 2 * letters > block.text.chars().count()
        && !block.marks.iter().any(|mark| matches!(mark, Mark::Underline | Mark::Strikethrough | Mark::Squiggle))
        && !page.evidence.masks.iter().any(|mask| mask.intersects(block.rect))
        && Ink::of(page, block.rect).is_some_and(has_more)
}

fn cross(a: &Block, b: &Block) -> bool {
    let height = a.rect.height.min(b.rect.height) as f32;
    a.rect.overlap_y(b.rect) as f32 >= SHARED_BOX.0 * height && a.rect.overlap_x(b.rect) as f32 >= SHARED_BOX.1 * height
}

pub(super) fn find(page: &Page) -> Vec<Fault> {
    let is_line = |rect: Rect| {
        (SMALLEST.0..=page.canvas.ems(LARGEST.0)).contains(&rect.height)
            && (2 * rect.height..=LARGEST.1 * rect.height).contains(&rect.width)
    };
    let is_text = |block: &&Block| page.is_plain_text(block) && is_line(block.rect);
    let mut areas: Vec<Rect> = Vec::new();
    for block in page.evidence.ocr.blocks.iter().filter(is_text) {
        let mut others = page.blocks_touching(block.rect).filter(is_text).filter(|other| other.rect != block.rect);
        let both = others.find(|other| cross(block, other)).map(|other| other.rect.union(block.rect));
        let both = both.filter(|&rect| Ink::of(page, rect).is_some());
        areas.extend(both.or_else(|| is_garbled(page, block).then_some(block.rect)));
    }
    let unread =
        page.evidence.unread.iter().filter(|area| area.reason == UnreadReason::Illegible).map(|area| area.rect);
    let unread = unread.filter(|&rect| is_line(rect) && !page.drawings.holds(rect));
    areas.extend(unread.filter(|&rect| Ink::of(page, rect).is_some_and(|ink| ink.is_tangled())));
    let sets = crate::geometry::Grid::new(areas.iter().copied()).clusters(|rect| rect);
    let joined = sets.gather(areas).into_iter().filter_map(Rect::around);
    joined.map(|rect| Fault { kind: FaultKind::Overlap, rect, text: None }).collect()
}
