//! The image as the screen model is shown it: shrunk, as luma, two planes of chroma, and the strongest edge.

use image::RgbImage;
use rayon::prelude::*;

use crate::evidence::Rect;

pub(super) const COUNT: usize = 4;
/// For each plane, what is taken from its bytes and what they are then divided by.
const SCALING: [(f32, f32); COUNT] = [(128.0, 64.0), (128.0, 32.0), (128.0, 32.0), (0.0, 96.0)];

pub(super) struct Planes {
    pub width: i32,
    pub height: i32,
    /// Pixels of the image to one of these.
    pub step: f32,
    /// Row by row.
    values: Vec<[u8; COUNT]>,
}

pub(super) fn luma([red, green, blue]: [f32; 3]) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// Where each shrunk pixel starts along a side of the image, and lastly the side's end.
fn starts(length: u32, step: f32) -> Vec<usize> {
    let all = (0..).map(|index| (f64::from(index) * f64::from(step)) as usize);
    all.take_while(|&start| start < length as usize).chain([length as usize]).collect()
}

/// Shrinks the image's `rows` to one. The strongest edge is kept, since a mean would lose hairlines.
fn shrink_row(pixels: &RgbImage, rows: std::ops::Range<usize>, columns: &[usize], out: &mut [[u8; COUNT]]) {
    let length = 3 * pixels.width() as usize;
    let row = |y: usize| &pixels.as_raw()[y * length..][..length];
    let (mut sums, mut edges) = (vec![0u16; length], vec![0u8; length]);
    for y in rows.clone() {
        let (own, above) = (row(y), row(y.saturating_sub(1)));
        sums.iter_mut().zip(own).for_each(|(sum, &value)| *sum += u16::from(value));
        let raise = |(edge, (a, b)): (&mut u8, (&u8, &u8))| *edge = a.abs_diff(*b).max(*edge);
        edges.iter_mut().zip(own.iter().zip(above)).for_each(raise);
        edges[3..].iter_mut().zip(own[3..].iter().zip(own)).for_each(raise);
    }
    let (sums, edges) = (sums.as_chunks::<3>().0, edges.as_chunks::<3>().0);
    for (out, ends) in out.iter_mut().zip(columns.windows(2)) {
        let (mut total, mut edge) = ([0u32; 3], 0);
        for (sum, strongest) in sums[ends[0]..ends[1]].iter().zip(&edges[ends[0]..ends[1]]) {
            total = std::array::from_fn(|channel| total[channel] + u32::from(sum[channel]));
            edge = edge.max(strongest[0]).max(strongest[1]).max(strongest[2]);
        }
        let share = 1.0 / (rows.len() * (ends[1] - ends[0])) as f32;
        let [red, green, blue] = total.map(|total| total as f32 * share);
        let luma = luma([red, green, blue]);
        let planes = [luma, 128.0 + (blue - luma) / 2.0, 128.0 + (red - luma) / 2.0, (f32::from(edge) * 255.0).sqrt()];
        *out = planes.map(|value| (value + 0.5) as u8);
    }
}

impl Planes {
    /// `step` is from 1 to 256.
    pub fn of(pixels: &RgbImage, step: f32) -> Self {
        let (columns, rows) = (starts(pixels.width(), step), starts(pixels.height(), step));
        let (width, height) = (columns.len() - 1, rows.len() - 1);
        let mut values = vec![[0; COUNT]; width * height];
        let shrunk = values.par_chunks_mut(width).zip(rows.par_windows(2)).with_min_len(16);
        shrunk.for_each(|(out, ends)| shrink_row(pixels, ends[0]..ends[1], &columns, out));
        Self { width: width as i32, height: height as i32, step, values }
    }

    /// The model's input for `tile`, plane by plane. What lies past the image is zero.
    pub fn tile(&self, tile: Rect) -> Vec<f32> {
        let inside = tile.intersection(Rect::new(0, 0, self.width, self.height));
        let mut input = vec![0.0; COUNT * tile.area() as usize];
        for (plane, out) in input.chunks_mut(tile.area() as usize).enumerate() {
            let (zero, unit) = SCALING[plane];
            for (y, out) in (inside.y..inside.bottom()).zip(out.chunks_mut(tile.width as usize)) {
                let row = &self.values[y as usize * self.width as usize + inside.x as usize..][..inside.width as usize];
                out.iter_mut().zip(row).for_each(|(out, value)| *out = (f32::from(value[plane]) - zero) * unit.recip());
            }
        }
        input
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::painted;

    #[test]
    fn a_faint_hairline_survives_as_an_edge() {
        let planes = Planes::of(&painted(12, 4, &[(Rect::new(5, 0, 1, 4), [246; 3])]), 4.0);
        assert_eq!(planes.values, [[255, 128, 128, 0], [253, 128, 128, 48], [255, 128, 128, 0]]);
    }
}
