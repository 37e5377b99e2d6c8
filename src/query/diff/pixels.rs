//! Whether pixels differ by more than noise.

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    segment::{Bitmap, sample},
};

/// Pixels to the right and down.
pub(super) type Offset = (i32, i32);

/// The side of the squares that are compared in lossy images, which is that of JPEG's blocks.
const CELL: i32 = 8;

/// A stroke changes four pixels by this part of the text's contrast, and this many times as much as ringing does.
const FAINTEST_STROKE: i32 = 6;
const ABOVE_RINGING: i32 = 2;

pub(super) fn shifted(rect: Rect, (dx, dy): Offset) -> Rect {
    Rect { x: rect.x + dx, y: rect.y + dy, ..rect }
}

/// How far pixels may differ with nothing having changed.
#[derive(Clone, Copy, PartialEq)]
enum Noise {
    None,
    Compression,
    /// Edges fall differently on the pixels, so only the means of cells compare.
    Resampling,
}

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub before: &'a RgbImage,
    pub after: &'a RgbImage,
    noise: Noise,
}

impl<'a> Pair<'a> {
    pub(super) fn new(before: &'a RgbImage, after: &'a RgbImage, is_jpeg: bool, is_resampled: bool) -> Self {
        let mut pair = Self { before, after, noise: Noise::None };
        if is_resampled {
            pair.noise = Noise::Resampling;
        } else if is_jpeg || pair.has_speckle() {
            pair.noise = Noise::Compression;
        }
        pair
    }

    /// The same second image, and the same noise, with another first image.
    pub(super) fn with_before<'b>(&self, before: &'b RgbImage) -> Pair<'b>
    where
        'a: 'b,
    {
        Pair { before, ..*self }
    }

    pub(super) fn is_noisy(&self) -> bool {
        self.noise != Noise::None
    }

    /// Lossy WebP, or a JPEG saved again as PNG: much that was flat in one image is faintly uneven in the other.
    fn has_speckle(&self) -> bool {
        let (mut speckled, mut clean) = (0, 0);
        for (a, b) in self.rows(self.shared((0, 0)), (0, 0)).step_by(7).filter(|(a, b)| a != b) {
            for (a, b) in a.chunks_exact(4).zip(b.chunks_exact(4)).filter(|(a, b)| a != b) {
                let is_flat = |run: &[[u8; 3]]| run.iter().all(|&pixel| pixel == run[0]);
                // A shadow or a gradient runs one way; noise goes up and down.
                let is_wavy = |run: &[[u8; 3]]| {
                    (0..3).any(|c| !run.is_sorted_by_key(|p| p[c]) && !run.is_sorted_by_key(|p| !p[c]))
                };
                let is_faint = a.iter().zip(b).all(|(&a, &b)| Color(a).difference(Color(b)) <= 12);
                *(if is_faint && ((is_flat(a) && is_wavy(b)) || (is_flat(b) && is_wavy(a))) {
                    &mut speckled
                } else {
                    &mut clean
                }) += 1;
            }
        }
        speckled >= 8 && speckled * 30 > clean
    }

    /// The part of the first image that is in the second when moved by `offset`.
    fn shared(&self, (dx, dy): Offset) -> Rect {
        Rect::of_size(self.before.dimensions())
            .intersection(shifted(Rect::of_size(self.after.dimensions()), (-dx, -dy)))
    }

    fn rows(&self, rect: Rect, offset: Offset) -> impl Iterator<Item = (&'a [[u8; 3]], &'a [[u8; 3]])> + use<'a> {
        let rect = rect.intersection(self.shared(offset));
        sample::rows(self.before, rect).zip(sample::rows(self.after, shifted(rect, offset)))
    }

    pub(super) fn colors(&self, rect: Rect, offset: Offset) -> impl Iterator<Item = (Color, Color)> + use<'a> {
        self.rows(rect, offset).flat_map(|(a, b)| a.iter().zip(b)).map(|(&a, &b)| (Color(a), Color(b)))
    }

    pub(super) fn differing(&self) -> Bitmap {
        let mut mask = Bitmap::new(self.shared((0, 0)));
        self.mark(mask.bounds, (0, 0), &mut mask);
        mask
    }

    /// Sets the pixels of the second image that differ from those of `rect` in the first, moved by `offset`.
    pub(super) fn mark(&self, rect: Rect, offset: Offset, mask: &mut Bitmap) {
        self.each_difference(rect, offset, |found| mask.fill(shifted(found, offset), true));
    }

    /// Whether `rect` of the first image is found in the second, moved by `offset`.
    pub(super) fn is_same(&self, rect: Rect, offset: Offset) -> bool {
        let mut same = rect.share_inside(self.shared(offset)) > 0.5;
        self.each_difference(rect, offset, |_| same = false);
        same
    }

    fn each_difference(&self, rect: Rect, offset: Offset, mut visit: impl FnMut(Rect)) {
        let rect = rect.intersection(self.shared(offset));
        if self.is_noisy() {
            for y in (rect.y..rect.bottom()).step_by(CELL as usize) {
                for x in (rect.x..rect.right()).step_by(CELL as usize) {
                    let cell = Rect::new(x, y, CELL, CELL).intersection(rect);
                    self.difference_in(cell, offset).map(&mut visit);
                }
            }
            return;
        }
        for ((a, b), y) in self.rows(rect, offset).zip(rect.y..).filter(|((a, b), _)| a != b) {
            let differs: Vec<bool> = a.iter().zip(b).map(|(&a, &b)| Color(a).difference(Color(b)) > 2).collect();
            let mut x = rect.x;
            for run in differs.chunk_by(|a, b| a == b) {
                if run[0] {
                    visit(Rect::new(x, y, run.len() as i32, 1));
                }
                x += run.len() as i32;
            }
        }
    }

    /// Compression rings around edges and smears colour, but keeps a cell's mean and, roughly, each pixel's brightness.
    fn difference_in(&self, cell: Rect, offset: Offset) -> Option<Rect> {
        let largest = |(a, b): (&[[u8; 3]], &[[u8; 3]])| {
            a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
        };
        if self.rows(cell, offset).all(|rows| largest(rows) <= 6) {
            return None;
        }
        let (mut sums, mut strong) = ([0i32; 3], 0);
        for (a, b) in self.colors(cell, offset) {
            (0..3).for_each(|channel| sums[channel] += i32::from(a.0[channel]) - i32::from(b.0[channel]));
            strong += i32::from(a.luma().abs_diff(b.luma()) > 64);
        }
        let mean = sums.iter().map(|sum| sum.abs()).max().unwrap_or(0) / (CELL * CELL);
        let allowed = || {
            let contrast =
                contrast(self.before, cell.grown(4, 4)).min(contrast(self.after, shifted(cell, offset).grown(4, 4)));
            6 + i32::from(contrast) / if self.noise == Noise::Resampling { 4 } else { 9 }
        };
        let differs = (strong >= 2 && self.noise == Noise::Compression) || (mean > 6 && mean > allowed());
        let points = (cell.y..cell.bottom()).flat_map(|y| (cell.x..cell.right()).map(move |x| Rect::new(x, y, 1, 1)));
        let least = if strong > 0 { 32 } else { mean as u8 };
        let far = points.zip(self.colors(cell, offset)).filter(|(_, (a, b))| a.difference(*b) >= least);
        differs.then(|| Rect::around(far.map(|(point, _)| point))).flatten()
    }

    /// How alike the patterns of brightness are, from 0 to 1, whatever the colours.
    fn likeness(&self, rect: Rect, offset: Offset) -> f64 {
        let (mut count, mut sums) = (0.0, [0u64; 5]);
        for (a, b) in self.colors(rect, offset).map(|(a, b)| (u64::from(a.luma()), u64::from(b.luma()))) {
            count += 1.0;
            sums.iter_mut().zip([a, b, a * a, b * b, a * b]).for_each(|(sum, term)| *sum += term);
        }
        let [a, b, aa, bb, ab] = sums.map(|sum| sum as f64 / count);
        // The floor makes two patches that are flat but for noise alike.
        ((ab - a * b).abs() + 30.0) / ((aa - a * a + 30.0) * (bb - b * b + 30.0)).sqrt()
    }

    /// The offset near `guess` at which `rect` is most alike, since boxes from OCR are good to a pixel or two.
    pub(super) fn align(&self, rect: Rect, guess: Offset) -> Offset {
        let sample = Rect { width: rect.width.min(6 * rect.height), ..rect };
        if !self.is_noisy() && self.is_same(sample, guess) {
            return guess;
        }
        let steps = [0, -1, 1, -2, 2];
        let near = steps.into_iter().flat_map(|dy| steps.map(|dx| (guess.0 + dx, guess.1 + dy)));
        let mut best = (0.0, guess);
        for offset in near {
            let likeness = self.likeness(sample, offset);
            if likeness > best.0 + 0.01 {
                best = (likeness, offset);
            }
            if best.0 > 0.97 {
                break;
            }
        }
        let is_jitter = self.noise == Noise::Resampling && best.1.0.abs().max(best.1.1.abs()) <= 2;
        if is_jitter { (0, 0) } else { best.1 }
    }

    /// Where a line of text in a compressed image has gained or lost one small stroke, such as the tail of a comma.
    ///
    /// Ringing goes up and down from pixel to pixel, and all along the line. A stroke goes one way, in one place.
    pub(super) fn changed_stroke(&self, line: Rect, offset: Offset) -> Option<Rect> {
        let area = line.grown(1, line.height / 4 + 1).intersection(self.shared(offset));
        if self.noise != Noise::Compression || area.width.min(area.height) < 2 {
            return None;
        }
        let changes: Vec<i32> =
            self.colors(area, offset).map(|(a, b)| i32::from(a.luma()) - i32::from(b.luma())).collect();
        let width = area.width as usize;
        let patch =
            |at: usize| (changes[at] + changes[at + 1] + changes[at + width] + changes[at + width + 1]).abs() / 4;
        let patches = || (0..changes.len() - width).filter(|at| at % width + 1 < width).map(|at| (patch(at), at));
        let (peak, at) = patches().max()?;
        let is_apart = |other: usize| (other % width).abs_diff(at % width) > line.height as usize / 2;
        let ringing = patches().filter(|&(_, other)| is_apart(other)).map(|(change, _)| change).max()?;
        let is_stroke =
            peak * FAINTEST_STROKE >= i32::from(contrast(self.before, line)) && peak > ABOVE_RINGING * ringing.max(6);
        is_stroke.then(|| Rect::new(area.x + (at % width) as i32, area.y + (at / width) as i32, 2, 2))
    }

    /// Whether a line of text has the same letter shapes at `offset`, each compared on its own.
    pub(super) fn has_same_ink(&self, rect: Rect, offset: Offset) -> bool {
        let letters = (rect.x..rect.right()).step_by(rect.height.max(8) as usize / 2);
        let letter =
            |x: i32| Rect::new(x.min(rect.right() - rect.height).max(rect.x), rect.y, rect.height, rect.height);
        let least = if self.noise == Noise::Resampling { 0.6 } else { 0.93 };
        self.shared(offset).contains(rect)
            && self.changed_stroke(rect, offset).is_none()
            && letters.map(letter).all(|part| self.likeness(part.intersection(rect), offset) > least)
    }
}

/// The widest range of any channel in a box.
pub(super) fn contrast(pixels: &RgbImage, rect: Rect) -> u8 {
    let (mut low, mut high) = ([255u8; 3], [0u8; 3]);
    for color in sample::colors_in(pixels, rect) {
        low = std::array::from_fn(|channel| low[channel].min(color.0[channel]));
        high = std::array::from_fn(|channel| high[channel].max(color.0[channel]));
    }
    Color(low).difference(Color(high))
}

/// Whether a pixel changed by some part of the change of a fill, as those on its edges do.
pub(super) fn is_blend((before, after): (Color, Color), (from, to): (Color, Color), tolerance: u8) -> bool {
    if (before, after) == (from, to) {
        return true;
    }
    let step = |a: Color, b: Color| [0, 1, 2].map(|channel| f32::from(b.0[channel]) - f32::from(a.0[channel]));
    let (own, whole) = (step(before, after), step(from, to));
    let dot = |a: [f32; 3], b: [f32; 3]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let part = (dot(own, whole) / dot(whole, whole).max(1.0)).clamp(0.0, 1.0);
    own.iter().zip(whole).all(|(own, whole)| (own - part * whole).abs() <= f32::from(tolerance))
}
