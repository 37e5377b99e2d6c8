//! One bit a pixel, read back as runs.

use std::ops::Range;

use crate::evidence::Rect;

#[derive(Clone)]
pub(crate) struct Bitmap {
    pub bounds: Rect,
    /// Words in a row. Bit 0 of a word is its leftmost pixel.
    pub stride: usize,
    pub words: Vec<u64>,
}

/// The bits of word `index` that lie in `columns`.
fn word_mask(index: usize, columns: &Range<i32>) -> u64 {
    let below = |x: i32| u64::MAX.checked_shr((64 - (x - 64 * index as i32).clamp(0, 64)) as u32).unwrap_or(0);
    below(columns.end) & !below(columns.start)
}

fn word_indices(columns: &Range<i32>) -> Range<usize> {
    columns.start as usize / 64..(columns.end as usize).div_ceil(64)
}

/// The positions of a word's set bits, lowest first.
fn set_bits(word: u64) -> impl Iterator<Item = i32> {
    std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as i32)
}

impl Bitmap {
    pub fn new(bounds: Rect) -> Self {
        // One spare bit, so that every run ends inside its row.
        let stride = (bounds.width as usize + 1).div_ceil(64);
        Self { bounds, stride, words: vec![0; stride * bounds.height as usize] }
    }

    fn row(&self, y: i32) -> &[u64] {
        &self.words[y as usize * self.stride..][..self.stride]
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { words: self.words.iter().zip(&other.words).map(|(a, b)| a | b).collect(), ..*self }
    }

    pub fn fill(&mut self, area: Rect, on: bool) {
        let area = area.intersection(self.bounds);
        let columns = area.x..area.right();
        for y in (area.y..area.bottom()).filter(|_| !area.is_empty()) {
            for index in word_indices(&columns) {
                let (word, mask) = (&mut self.words[y as usize * self.stride + index], word_mask(index, &columns));
                *word = if on { *word | mask } else { *word & !mask };
            }
        }
    }

    /// The words of `area`, masked to it, each with the position of its bit 0.
    fn words_in(&self, area: Rect) -> impl Iterator<Item = (i32, i32, u64)> {
        let area = area.intersection(self.bounds);
        (area.y..area.bottom()).filter(move |_| !area.is_empty()).flat_map(move |y| {
            let columns = area.x..area.right();
            word_indices(&columns).map(move |i| (64 * i as i32, y, self.row(y)[i] & word_mask(i, &columns)))
        })
    }

    pub fn count(&self, area: Rect) -> i32 {
        self.words_in(area).map(|(_, _, word)| word.count_ones() as i32).sum()
    }

    /// The set pixels of `area`, as (x, y).
    pub fn points(&self, area: Rect) -> impl Iterator<Item = (i32, i32)> {
        self.words_in(area).flat_map(|(left, y, word)| set_bits(word).map(move |bit| (left + bit, y)))
    }

    /// The box around the set pixels of `area`.
    pub fn extent(&self, area: Rect) -> Option<Rect> {
        Rect::around(self.words_in(area).filter(|&(_, _, word)| word != 0).map(|(left, y, word)| {
            Rect::from_edges(left + word.trailing_zeros() as i32, y, left + 64 - word.leading_zeros() as i32, y + 1)
        }))
    }

    /// Calls `visit` with each horizontal run, row by row and left to right.
    pub fn for_each_run(&self, mut visit: impl FnMut(Rect)) {
        for y in 0..self.bounds.height {
            let (mut carry, mut start) = (0, None);
            for (index, &word) in self.row(y).iter().enumerate() {
                for x in set_bits(word ^ (word << 1 | carry)).map(|bit| 64 * index as i32 + bit) {
                    match start.take() {
                        Some(left) => visit(Rect::new(left, y, x - left, 1)),
                        None => start = Some(x),
                    }
                }
                carry = word >> 63;
            }
        }
    }

    /// Calls `visit` with each vertical run, in the order in which they end.
    pub fn for_each_column_run(&self, mut visit: impl FnMut(Rect)) {
        let mut tops = vec![0; 64 * self.stride];
        let blank = vec![0; self.stride];
        for y in 0..=self.bounds.height {
            let above = if y > 0 { self.row(y - 1) } else { &blank };
            let row = if y < self.bounds.height { self.row(y) } else { &blank };
            for (index, (&above, &word)) in above.iter().zip(row).enumerate() {
                for x in set_bits(above & !word).map(|bit| 64 * index + bit as usize) {
                    visit(Rect::new(x as i32, tops[x], 1, y - tops[x]));
                }
                set_bits(word & !above).for_each(|bit| tops[64 * index + bit as usize] = y);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_filled_box_reads_back_every_way(x in -9..200, y in -9..20, width in 1..150, height in 1..20) {
            let mut bitmap = Bitmap::new(Rect::new(0, 0, 192, 16));
            let filled = Rect::new(x, y, width, height);
            bitmap.fill(filled, true);
            let expected = Some(filled.intersection(bitmap.bounds)).filter(|rect| !rect.is_empty());
            let (mut rows, mut columns) = (Vec::new(), Vec::new());
            bitmap.for_each_run(|run| rows.push(run));
            bitmap.for_each_column_run(|run| columns.push(run));
            prop_assert_eq!(bitmap.extent(bitmap.bounds), expected);
            prop_assert_eq!(Rect::around(rows), expected);
            prop_assert_eq!(Rect::around(columns), expected);
            prop_assert_eq!(i64::from(bitmap.count(filled)), expected.map_or(0, Rect::area));
            prop_assert_eq!(bitmap.points(filled).count() as i64, expected.map_or(0, Rect::area));
        }
    }
}
