//! Lays a transparent image on a backdrop against which all of it shows.

use image::{DynamicImage, RgbImage};

use crate::evidence::Color;

/// Grey levels to choose from, best first.
const BACKDROPS: [u8; 5] = [255, 0, 128, 192, 64];

/// The difference from its background at which text is read with ease.
const CLEAR_CONTRAST: u8 = 96;

/// The alpha from which a pixel counts as drawn. Thin strokes and hint text stay well under half.
const DRAWN: u8 = 64;

/// Gives opaque 8-bit RGB, and the backdrop that it used if much of that shows.
pub(super) fn flatten(image: DynamicImage, warnings: &mut Vec<String>) -> (RgbImage, Option<Color>) {
    let mut shown = None;
    if !image.color().has_alpha() {
        return (image.into_rgb8(), shown);
    }
    let (width, height) = (image.width(), image.height());
    let mut samples = image.into_rgba8().into_raw();
    let pixels = samples.as_chunks_mut().0;
    // Most screenshots have an alpha channel and no use for it.
    if pixels.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 != 0xFF {
        let backdrop = choose_backdrop(pixels, width as usize);
        let percent = 100 * pixels.iter().filter(|pixel| pixel[3] < 128).count() as u64 / pixels.len() as u64;
        if percent > 0 {
            let color = shown.insert(Color([backdrop; 3]));
            warnings.push(format!("{percent}% of the image is transparent, and is reported as {color}."));
        }
        pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX).for_each(|pixel| blend(pixel, backdrop));
    }
    drop_alpha(&mut samples);
    (RgbImage::from_raw(width, height, samples).expect("three samples are left of each four"), shown)
}

/// The backdrop that least hides the colours that border on transparency.
fn choose_backdrop(pixels: &[[u8; 4]], width: usize) -> u8 {
    let mut hidden = [0u64; BACKDROPS.len()];
    for pair in pixels.chunks_exact(width).flat_map(|row| row.windows(2)) {
        let [r, g, b, _] = match (pair[0][3] >= DRAWN, pair[1][3] >= DRAWN) {
            (true, false) => pair[0],
            (false, true) => pair[1],
            _ => continue,
        };
        for (total, level) in hidden.iter_mut().zip(BACKDROPS) {
            *total += u64::from(CLEAR_CONTRAST.saturating_sub(Color([r, g, b]).difference(Color([level; 3])))).pow(2);
        }
    }
    hidden.into_iter().zip(BACKDROPS).min_by_key(|&(total, _)| total).map_or(u8::MAX, |(_, level)| level)
}

fn blend(pixel: &mut [u8; 4], backdrop: u8) {
    let alpha = u32::from(pixel[3]);
    for sample in &mut pixel[..3] {
        *sample = ((u32::from(*sample) * alpha + u32::from(backdrop) * (255 - alpha) + 127) / 255) as u8;
    }
}

/// In place, since a second buffer costs more in page faults than the copy does.
fn drop_alpha(samples: &mut Vec<u8>) {
    let count = samples.len() / 4;
    for pixel in 1..count {
        // A whole word is quicker to move than three bytes, and the next pixel overwrites the fourth.
        samples.copy_within(4 * pixel..4 * pixel + 4, 3 * pixel);
    }
    samples.truncate(3 * count);
    samples.shrink_to_fit();
}
