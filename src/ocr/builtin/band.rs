//! Cuts out a line that the finder has marked, at any angle and on any ground. `training/bands.py` imitates this.

use image::{Rgb, RgbImage, imageops};

use super::{
    crop::{Crop, signed_distance},
    finder::{Line, Role},
};
use crate::{
    evidence::{Color, Rect},
    segment::sample::{color_at, median_color, rows},
};

/// A higher band, in pixels, is sampled more coarsely.
const TALLEST: f32 = 60.0;
/// The background is measured anew about this often along a line, in heights of its band.
const BACKGROUND_STRETCH: u32 = 4;
/// A band is higher than its ink, so it is widened to give each letter its usual number of steps.
const STRETCH: f32 = 1.2;
/// The characters of a column are from the first to the second of these apart, in ems.
const COLUMN_PITCH: (f32, f32) = (0.9, 1.8);

fn sample(pixels: &RgbImage, (x, y): (f32, f32)) -> Rgb<u8> {
    let (x, y) = (x - 0.5, y - 0.5);
    let (left, top) = (x.floor(), y.floor());
    let corner = |right: i32, down: i32| color_at(pixels, left as i32 + right, top as i32 + down).0.map(f32::from);
    let mix = |a: [f32; 3], b: [f32; 3], share: f32| std::array::from_fn(|i| a[i] + (b[i] - a[i]) * share);
    let [upper, lower] = [0, 1].map(|down| mix(corner(0, down), corner(1, down), x - left));
    Rgb(mix(upper, lower, y - top).map(|value| (value + 0.5) as u8))
}

/// The line made level and straight, and how many pixels of the picture one of its own spans.
fn levelled(pixels: &RgbImage, line: Line) -> (RgbImage, f32) {
    let (frame, step) = (line.frame, (line.frame.height / TALLEST).max(1.0));
    let [width, height] = [frame.length, frame.height].map(|side| (side / step).round().max(2.0) as u32);
    // Whole pixels keep a level line as sharp as it is.
    let corner = frame.point(0.0, 0.0);
    let nudge = (corner.0.round() - corner.0, corner.1.round() - corner.1);
    let place = |x: u32, y: u32| {
        let (across, down) = ((x as f32 + 0.5) * step, (y as f32 + 0.5) * step - frame.height / 2.0);
        let share = across / frame.length - 0.5;
        let bend = line.sag * (4.0 * share * share - 1.0 / 3.0);
        let (x, y) = frame.point(across, frame.height / 2.0 + bend + down * (1.0 + (line.taper - 1.0) * share));
        sample(pixels, (x + nudge.0, y + nudge.1))
    };
    (RgbImage::from_fn(width, height, place), step)
}

/// Each pixel's distance from the median colour of its stretch, with the sign that makes most of the ink positive.
fn ink_plane(band: &RgbImage) -> Vec<f32> {
    let (width, height) = band.dimensions();
    let count = (width / (BACKGROUND_STRETCH * height)).max(1);
    let usual = |index: u32| {
        let part =
            Rect::from_edges((width * index / count) as i32, 0, (width * (index + 1) / count) as i32, height as i32);
        median_color(rows(band, part).step_by(2).flat_map(|row| row.iter().step_by(2)).map(|&pixel| Color(pixel))).0
    };
    let medians: Vec<[u8; 3]> = (0..count).map(usual).collect();
    let behind = |x: u32| {
        let at = ((x as f32 + 0.5) * count as f32 / width as f32 - 0.5).clamp(0.0, count as f32 - 1.0);
        let (a, b) = (medians[at as usize].map(f32::from), medians[at.ceil() as usize].map(f32::from));
        Color(std::array::from_fn(|i| (a[i] + (b[i] - a[i]) * at.fract()).round() as u8))
    };
    let backgrounds: Vec<Color> = (0..width).map(behind).collect();
    let distance = |(pixel, &background): (&Rgb<u8>, &Color)| signed_distance(pixel.0, background);
    let mut plane: Vec<f32> = band.pixels().zip(backgrounds.iter().cycle()).map(distance).collect();
    let sign = plane.iter().map(|value| value * value.abs()).sum::<f32>().signum();
    plane.iter_mut().for_each(|value| *value *= sign);
    plane
}

/// Where to cut a column between its characters: at even steps, over the least ink. `ink` has a value for each pixel along it.
fn column_cuts(ink: &[f32], em: f32) -> Vec<usize> {
    let strongest = ink.iter().copied().fold(0.0, f32::max);
    let is_inked = |value: &f32| *value > strongest / 8.0;
    let (first, last) = (ink.iter().position(is_inked).unwrap_or(0), ink.iter().rposition(is_inked).unwrap_or(0));
    let (length, middle) = ((last + 1 - first) as f32, (first + last + 1) as f32 / 2.0);
    let cuts = |count: usize| {
        // The ink of the first and last characters falls a little short of their ems.
        let pitch = if count > 1 { (length - 0.9 * em) / (count - 1) as f32 } else { em };
        let cut =
            move |at: usize| (middle + (at as f32 - count as f32 / 2.0) * pitch).clamp(0.0, ink.len() as f32) as usize;
        (0..=count).map(cut).collect::<Vec<_>>()
    };
    let crossed = |cuts: &Vec<usize>| {
        let least_near = |&cut: &usize| {
            ink[cut.saturating_sub(1)..(cut + 2).min(ink.len())].iter().copied().fold(strongest, f32::min)
        };
        cuts[1..cuts.len() - 1].iter().map(least_near).sum::<f32>() / (cuts.len() - 2).max(1) as f32
    };
    let count = |pitch: f32| 1.0 + ((length - 0.9 * em) / (pitch * em)).max(0.0);
    let counts = count(COLUMN_PITCH.1).round() as usize..=count(COLUMN_PITCH.0).round() as usize;
    // Of equals the most, since every second gap is as empty as every gap.
    counts.rev().map(cuts).min_by(|a, b| crossed(a).total_cmp(&crossed(b))).unwrap_or_default()
}

/// A levelled column has its characters on their sides. This stands each upright where it is.
fn stand_upright(band: &RgbImage, em: f32) -> RgbImage {
    let (width, height) = band.dimensions();
    let plane = ink_plane(band);
    let ink: Vec<f32> =
        (0..width as usize).map(|x| plane[x..].iter().step_by(width as usize).map(|it| it.max(0.0)).sum()).collect();
    let paper = Rgb(median_color(band.pixels().map(|pixel| Color(pixel.0))).0);
    let mut row = RgbImage::from_pixel(width, height, paper);
    for cell in column_cuts(&ink, em).windows(2) {
        let [start, end] = [cell[0], cell[1]].map(|cut| cut as u32);
        let turned = imageops::rotate90(&*imageops::crop_imm(band, start, 0, end - start, height));
        // The band is wider than the character, and would cover its neighbours.
        let kept = height.min(end - start);
        let turned = imageops::crop_imm(&turned, (height - kept) / 2, 0, kept, end - start);
        let top = (i64::from(height) - i64::from(end - start)) / 2;
        imageops::replace(&mut row, &*turned, i64::from(start + end - kept) / 2, top);
    }
    row
}

/// The x's of its letters count from the start of the line.
pub(super) fn crop(pixels: &RgbImage, line: Line) -> Crop {
    let (band, step) = levelled(pixels, line);
    let band = if line.role == Role::Column { stand_upright(&band, line.em() / step) } else { band };
    Crop::new(ink_plane(&band), band.width() as usize, STRETCH, 0.0, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_cut_between_its_characters_and_not_inside_one() {
        // Five characters 26 px apart, of which the second has a gap of its own, as 二 has.
        let is_inked = |at: usize| (7..129).contains(&at) && (at - 7) % 26 < 18 && !(39..45).contains(&at);
        let ink: Vec<f32> = (0..136).map(|at| f32::from(is_inked(at))).collect();
        assert_eq!(column_cuts(&ink, 20.0), [3, 29, 55, 81, 107, 133]);
    }
}
