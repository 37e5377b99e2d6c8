//! Finds lines of text: the network gives each pixel's chance of lying in the core of one (DBNet).

use image::{RgbImage, imageops};
use rten_tensor::{NdTensor, NdTensorView, prelude::*};

use crate::{
    evidence::Rect,
    ocr::frame::Frame,
    segment::{Bitmap, Components},
};

const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
const PIXEL_THRESHOLD: f32 = 0.2;
const BOX_THRESHOLD: f32 = 0.45;
const UNCLIP_RATIO: f32 = 1.4;

/// The network's input is a whole number of these on each side.
const STRIDE: usize = 32;

/// Images are read at their own size while their shorter side is within these.
const SHORT_SIDE: [f32; 2] = [64.0, 1600.0];

/// The network needs about 300 bytes a pixel, so a long image goes through in tiles that overlap by twice `MARGIN`.
const TILE: i32 = 2048;
const MARGIN: i32 = 64;

pub(super) struct Detector(pub rten::Model);

impl Detector {
    /// The lines in `area`, each with its more level side as the direction of reading.
    pub fn find(&self, pixels: &RgbImage, area: Rect) -> Result<Vec<Frame>, String> {
        let short = area.width.min(area.height) as f32;
        // Enlarging stops at four times, or a strip one pixel high would become enormous.
        let scale = (short.clamp(SHORT_SIDE[0], SHORT_SIDE[1]) / short).min(4.0);
        let [width, height] = [area.width, area.height].map(|side| ((side as f32 * scale).round() as u32).max(1));
        let mut image = crop(pixels, area);
        if scale != 1.0 {
            image = imageops::resize(&image, width, height, imageops::FilterType::Triangle);
        }
        let place = |frame: Frame| Frame {
            center: (area.x as f32 + frame.center.0 / scale, area.y as f32 + frame.center.1 / scale),
            length: frame.length / scale,
            height: frame.height / scale,
            ..frame
        };
        Ok(frames(self.chances(&image)?.view()).into_iter().map(place).collect())
    }

    fn chances(&self, image: &RgbImage) -> Result<NdTensor<f32, 2>, String> {
        let bounds = Rect::of_size(image.dimensions());
        let mut chances = NdTensor::zeros([bounds.height as usize, bounds.width as usize]);
        for core in tiles(bounds) {
            let tile = core.grown(MARGIN, MARGIN).intersection(bounds);
            let size = [tile.height, tile.width].map(|side| (side as usize).next_multiple_of(STRIDE));
            // Repeating the last row and column, rather than stretching to the stride, keeps small print sharp.
            let padded = RgbImage::from_fn(size[1] as u32, size[0] as u32, |x, y| {
                image[((tile.x as u32 + x).min(image.width() - 1), (tile.y as u32 + y).min(image.height() - 1))]
            });
            let output = super::run(&self.0, &padded, size, |plane, value| (value - MEAN[plane]) / DEVIATION[plane])?;
            let output =
                NdTensor::<f32, 4>::try_from(output).ok().filter(|output| output.shape() == [1, 1, size[0], size[1]]);
            let output = output.ok_or("its output is not a map of the image")?;
            let span = |start: i32, length: i32| start as usize..(start + length) as usize;
            let inner = output.slice((0, 0, span(core.y - tile.y, core.height), span(core.x - tile.x, core.width)));
            chances.slice_mut((span(core.y, core.height), span(core.x, core.width))).copy_from(&inner);
        }
        Ok(chances)
    }
}

fn crop(pixels: &RgbImage, area: Rect) -> RgbImage {
    imageops::crop_imm(pixels, area.x as u32, area.y as u32, area.width as u32, area.height as u32).to_image()
}

/// Divides `bounds` into equal parts along its longer side.
fn tiles(bounds: Rect) -> impl Iterator<Item = Rect> {
    let is_wide = bounds.width > bounds.height;
    let tall = if is_wide { bounds.transposed() } else { bounds };
    let count = (tall.height + TILE - 1) / TILE;
    let edge = move |index: i32| tall.height * index / count;
    (0..count)
        .map(move |index| Rect::from_edges(0, edge(index), tall.width, edge(index + 1)))
        .map(move |tile| if is_wide { tile.transposed() } else { tile })
}

fn frames(chances: NdTensorView<f32, 2>) -> Vec<Frame> {
    let mut cores = Bitmap::new(Rect::new(0, 0, chances.size(1) as i32, chances.size(0) as i32));
    for (index, _) in chances.iter().enumerate().filter(|&(_, &chance)| chance > PIXEL_THRESHOLD) {
        cores.fill(Rect::new((index % chances.size(1)) as i32, (index / chances.size(1)) as i32, 1, 1), true);
    }
    let cores = Components::of(&cores).points_of(|_| true).into_iter().map(|(_, points)| frame_around(&points));
    let is_likely = |core: &Frame| core.length.min(core.height) >= 3.0 && mean_chance(chances, *core) >= BOX_THRESHOLD;
    cores.filter(is_likely).map(unclipped).collect()
}

/// The box through the centres of the outermost pixels, along their principal axis or else level.
fn frame_around(points: &[(i32, i32)]) -> Frame {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y)| of(x.into(), y.into())).sum::<f64>() / points.len() as f64
    };
    let (middle_x, middle_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let lean = mean(&|x, y| 2.0 * (x - middle_x) * (y - middle_y));
    let flatness = mean(&|x, y| (x - middle_x).powi(2) - (y - middle_y).powi(2));
    // Of the two axes, the one within 45 degrees of level.
    let (sine, cosine) = ((lean / flatness).atan() as f32 / 2.0).sin_cos();
    let [level, slanted] = [(1.0, 0.0), (cosine, sine)].map(|along| frame_along(points, along));
    // The core of a short level word is a lumpy blob, which may lean by chance.
    if 1.25 * slanted.length * slanted.height < level.length * level.height && sine.is_finite() {
        slanted
    } else {
        level
    }
}

fn frame_along(points: &[(i32, i32)], along: (f32, f32)) -> Frame {
    let [(u, length), (v, height)] = [along, (-along.1, along.0)].map(|axis| {
        let places = points.iter().map(|&(x, y)| (x as f32 + 0.5) * axis.0 + (y as f32 + 0.5) * axis.1);
        let (least, most) = places.fold((f32::MAX, f32::MIN), |(least, most), at| (least.min(at), most.max(at)));
        (least.midpoint(most), most - least)
    });
    Frame { center: (u * along.0 - v * along.1, u * along.1 + v * along.0), along, length, height }
}

fn mean_chance(chances: NdTensorView<f32, 2>, core: Frame) -> f32 {
    let [columns, rows] = [core.length, core.height].map(|side| side as usize + 1);
    let chance = |index: usize| {
        let (x, y) = core.point((index % columns) as f32, (index / columns) as f32);
        chances.get([y as usize, x as usize]).copied().unwrap_or(0.0)
    };
    (0..columns * rows).map(chance).sum::<f32>() / (columns * rows) as f32
}

/// The network was taught to mark a shrunken box. This grows it back.
fn unclipped(core: Frame) -> Frame {
    let growth = UNCLIP_RATIO * core.length * core.height / (core.length + core.height);
    Frame { length: core.length + growth, height: core.height + growth, ..core }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sure_core_grows_into_its_line_and_a_faint_one_is_dropped() {
        let chances = NdTensor::from_fn([60, 200], |[y, x]| match (x, y) {
            (20..=120, 10..=20) => 0.9,
            (20..=120, 40..=50) => 0.3,
            _ => 0.0,
        });
        let [frame] = frames(chances.view())[..] else { panic!("one line") };
        // 100 by 10, grown on each side by area * 1.4 / perimeter, which is 6.4.
        assert_eq!(frame.bounds(0.0, frame.length), Rect::from_edges(14, 4, 127, 27));
    }

    #[test]
    fn a_line_as_wide_as_a_screen_is_found() {
        let ragged = |[y, x]: [usize; 2]| f32::from((10 + x / 7 % 2..26).contains(&y) && (18..2170).contains(&x));
        let [frame] = frames(NdTensor::from_fn([40, 2200], ragged).view())[..] else { panic!("one line") };
        assert!(frame.is_level() && frame.length > 2152.0);
    }

    #[test]
    fn a_slanted_core_keeps_its_angle() {
        let chances =
            NdTensor::from_fn([200, 200], |[y, x]| f32::from((20..180).contains(&x) && (2 * y + x).abs_diff(300) < 10));
        let [frame] = frames(chances.view())[..] else { panic!("one line") };
        assert!((frame.degrees() - 26.6).abs() < 1.0, "{frame:?}");
    }

    #[test]
    fn tiles_cover_a_long_image_once() {
        for bounds in [Rect::new(0, 0, 750, 53_680), Rect::new(0, 0, 5000, 90), Rect::new(0, 0, 1, 1)] {
            assert_eq!(Rect::around(tiles(bounds)), Some(bounds));
            assert_eq!(tiles(bounds).map(Rect::area).sum::<i64>(), bounds.area());
            assert!(tiles(bounds).all(|tile| tile.width.max(tile.height) <= TILE));
        }
    }
}
