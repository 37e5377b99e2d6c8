//! A value for each pixel of an area, with the morphology that diagrams need.

use crate::{
    evidence::Rect,
    segment::{Bitmap, Components},
};

/// As (x, y).
pub(super) type Pixel = (i32, i32);

/// The eight neighbours of a pixel, in turn round it. Those at even indices share a side with it.
pub(super) const AROUND: [Pixel; 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

pub(super) fn pixels_of(area: Rect) -> impl Iterator<Item = Pixel> {
    (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)))
}

/// Outside its bounds it reads as the default, and writes are dropped.
#[derive(Clone)]
pub(super) struct Plane<T> {
    pub bounds: Rect,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T: Copy + Default> Plane<T> {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, values: vec![T::default(); bounds.area() as usize] }
    }

    pub fn from_fn(bounds: Rect, value: impl FnMut(Pixel) -> T) -> Self {
        Self { bounds, values: pixels_of(bounds).map(value).collect() }
    }

    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Plane<U> {
        Plane { bounds: self.bounds, values: self.values.iter().map(|&value| convert(value)).collect() }
    }

    #[inline]
    fn index(&self, (x, y): Pixel) -> Option<usize> {
        let Rect { x: left, y: top, width, .. } = self.bounds;
        self.bounds.contains_point((x, y)).then(|| (y - top) as usize * width as usize + (x - left) as usize)
    }

    #[inline]
    pub fn get(&self, pixel: Pixel) -> T {
        self.index(pixel).map_or_else(T::default, |index| self.values[index])
    }

    #[inline]
    pub fn set(&mut self, pixel: Pixel, value: T) {
        if let Some(index) = self.index(pixel) {
            self.values[index] = value;
        }
    }

    pub fn fill(&mut self, area: Rect, value: T) {
        pixels_of(area.intersection(self.bounds)).for_each(|pixel| self.set(pixel, value));
    }
}

impl<T: Copy + Default + Ord> Plane<T> {
    /// Each value becomes the `pick` of the square within `radius` of it. The window doubles with each pass.
    fn swept(mut self, radius: i32, pick: impl Fn(T, T) -> T) -> Self {
        let (width, mut before) = ((self.bounds.width as usize).max(1), Vec::new());
        let widen = |line: &mut [T], before: &[T], shift: usize| {
            let shift = shift.min(line.len());
            line.iter_mut().zip(&before[shift..]).for_each(|(own, &other)| *own = pick(*own, other));
            line[shift..].iter_mut().zip(before).for_each(|(own, &other)| *own = pick(*own, other));
        };
        let mut reached = 0;
        while reached < radius {
            let shift = (reached + 1).min(radius - reached);
            before.clone_from(&self.values);
            for (row, old) in self.values.chunks_mut(width).zip(before.chunks(width)) {
                widen(row, old, shift as usize);
            }
            before.clone_from(&self.values);
            widen(&mut self.values, &before, shift as usize * width);
            reached += shift;
        }
        self
    }

    pub fn dilated(self, radius: i32) -> Self {
        self.swept(radius, T::max)
    }

    /// Without whatever is too thin to hold a square of this radius.
    pub fn opened(self, radius: i32) -> Self {
        self.swept(radius, T::min).dilated(radius)
    }
}

/// Pixels that are connected, sides or corners.
pub(super) struct Patch {
    pub rect: Rect,
    /// Row by row.
    pub pixels: Vec<Pixel>,
}

impl Plane<bool> {
    /// The same pixels, with the corner of the bounds as the origin.
    pub fn bitmap(&self) -> Bitmap {
        let mut bitmap = Bitmap::new(Rect { x: 0, y: 0, ..self.bounds });
        let rows = self.values.chunks((self.bounds.width as usize).max(1));
        for (row, words) in rows.zip(bitmap.words.chunks_mut(bitmap.stride)) {
            for (bits, word) in row.chunks(64).zip(words).filter(|(bits, _)| bits.iter().fold(false, |a, b| a | b)) {
                *word = bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
            }
        }
        bitmap
    }

    /// The pixels that are set, row by row.
    pub fn pixels(&self) -> Vec<Pixel> {
        let bitmap = self.bitmap();
        bitmap.points(bitmap.bounds).map(|(x, y)| (x + self.bounds.x, y + self.bounds.y)).collect()
    }

    /// The patches whose longer side is `wanted`.
    pub fn patches(&self, wanted: impl Fn(i32) -> bool) -> Vec<Patch> {
        let Rect { x: left, y: top, .. } = self.bounds;
        let found = Components::of(&self.bitmap()).points_of(|found| wanted(found.rect.width.max(found.rect.height)));
        let moved = found.into_iter().map(|(found, pixels)| Patch {
            rect: Rect { x: found.rect.x + left, y: found.rect.y + top, ..found.rect },
            pixels: pixels.into_iter().map(|(x, y)| (x + left, y + top)).collect(),
        });
        moved.collect()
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
        fn dilation_takes_the_greatest_of_each_square(values in prop::collection::vec(any::<u8>(), 63), radius in 0..9) {
            let plane = Plane { bounds: Rect::new(3, -2, 9, 7), values };
            let greatest = |(x, y)| pixels_of(Rect::new(x, y, 1, 1).grown(radius, radius)).map(|at| plane.get(at)).max();
            let expected = Plane::from_fn(plane.bounds, |pixel| greatest(pixel).unwrap());
            prop_assert_eq!(plane.clone().dilated(radius).values, expected.values);
        }
    }
}
