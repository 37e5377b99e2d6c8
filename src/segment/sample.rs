//! Reading colours out of the picture.

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    geometry::median,
};

/// The pixel at (x, y), or the nearest one inside the picture.
#[inline]
pub(crate) fn color_at(pixels: &RgbImage, x: i32, y: i32) -> Color {
    let (x, y) = (x.clamp(0, pixels.width() as i32 - 1), y.clamp(0, pixels.height() as i32 - 1));
    Color(pixels.get_pixel(x as u32, y as u32).0)
}

/// The rows of the part of `area` that lies inside the picture.
pub(crate) fn rows(pixels: &RgbImage, area: Rect) -> impl Iterator<Item = &[[u8; 3]]> {
    let area = area.intersection(Rect::of_size(pixels.dimensions()));
    let (all, width) = (pixels.as_raw().as_chunks::<3>().0, pixels.width() as usize);
    (area.y..area.bottom())
        .filter(move |_| !area.is_empty())
        .map(move |y| &all[y as usize * width + area.x as usize..][..area.width as usize])
}

pub(crate) fn colors_in(pixels: &RgbImage, area: Rect) -> impl Iterator<Item = Color> {
    rows(pixels, area).flatten().map(|&pixel| Color(pixel))
}

/// The median of each channel, which is exact wherever one colour has the majority.
pub(crate) fn median_color(colors: impl IntoIterator<Item = Color>) -> Color {
    let colors: Vec<Color> = colors.into_iter().collect();
    Color(std::array::from_fn(|channel| median(colors.iter().map(|color| color.0[channel])).unwrap_or(0)))
}

/// Up to about 32 points spread evenly over `start..end`.
pub(crate) fn spread(start: i32, end: i32) -> impl Iterator<Item = i32> + Clone {
    (start..end).step_by(((end - start) as usize / 32) | 1)
}

/// The usual colour of `area`, from a lattice of samples.
pub(crate) fn usual_color(pixels: &RgbImage, area: Rect) -> Color {
    let row = |y| spread(area.x, area.right()).map(move |x| color_at(pixels, x, y));
    median_color(spread(area.y, area.bottom()).flat_map(row))
}

/// The colour behind a line of text: the usual one along its rim, where there is least ink.
pub(crate) fn background_of(pixels: &RgbImage, text: Rect) -> Color {
    let rows = [text.y - 1, text.y, text.bottom() - 1, text.bottom()];
    let along = rows.into_iter().flat_map(|y| spread(text.x - 3, text.right() + 3).map(move |x| (x, y)));
    let ends =
        [text.x - 2, text.right() + 1].into_iter().flat_map(|x| spread(text.y, text.bottom()).map(move |y| (x, y)));
    median_color(along.chain(ends).map(|(x, y)| color_at(pixels, x, y)))
}

/// The usual colour along a strip one pixel thick.
pub(crate) fn strip_color(pixels: &RgbImage, strip: Rect) -> Color {
    const SAMPLES: usize = 11;
    let along = |sample: usize, length: i32| (2 * sample as i32 + 1) * length / (2 * SAMPLES as i32);
    let mut colors: [Color; SAMPLES] =
        std::array::from_fn(|i| color_at(pixels, strip.x + along(i, strip.width), strip.y + along(i, strip.height)));
    *colors.select_nth_unstable_by_key(SAMPLES / 2, |color| (color.luma(), *color)).1
}

/// Whether one colour runs round the box.
pub(crate) fn has_plain_background(pixels: &RgbImage, rect: Rect) -> bool {
    let rim = rect.grown(3, 3);
    let across = spread(rim.x, rim.right()).flat_map(|x| [(x, rim.y), (x, rim.bottom() - 1)]);
    let down = spread(rim.y, rim.bottom()).flat_map(|y| [(rim.x, y), (rim.right() - 1, y)]);
    let around: Vec<Color> = across.chain(down).map(|(x, y)| color_at(pixels, x, y)).collect();
    let background = median_color(around.iter().copied());
    // JPEG rings in proportion to the ink.
    let ink = colors_in(pixels, rect).take(2000).map(|color| color.difference(background)).max().unwrap_or(0);
    median(around.iter().map(|color| color.difference(background))).is_some_and(|noise| noise <= 2 + ink / 32)
}

/// The range of colour at the left of `area`, in the channel where that is greatest.
pub(crate) fn contrast(pixels: &RgbImage, area: Rect) -> u8 {
    let sampled =
        rows(pixels, Rect { width: area.width.min(64) + 1, ..area }).step_by(area.height as usize / 9 + 1).flatten();
    let range = |(low, high): ([u8; 3], [u8; 3]), pixel: &[u8; 3]| {
        (std::array::from_fn(|i| low[i].min(pixel[i])), std::array::from_fn(|i| high[i].max(pixel[i])))
    };
    let (low, high) = sampled.fold(([255; 3], [0; 3]), range);
    Color(low).difference(Color(high))
}
