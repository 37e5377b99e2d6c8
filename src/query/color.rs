//! The colour at a place, and the places of a colour.

use std::cmp::Reverse;

use image::RgbImage;
use serde::Serialize;

use super::{Answer, ColorRange, MAX_RESULTS, Scope, place, tally, visible_part};
use crate::{
    Error, Picture, colors,
    evidence::{Color, Rect},
    geometry::Grid,
    render::escape,
    segment::{Bitmap, Components, sample},
};

/// The most colours that a sample lists.
const MAX_COLORS: usize = 5;

/// An area of fewer pixels is left out, unless a least size is given.
const MIN_PIXELS: i32 = 12;

/// The colours of a pixel or a box.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColorSample {
    /// What was measured.
    #[serde(flatten)]
    pub rect: Rect,
    /// The commonest exact values, commonest first.
    pub colors: Vec<ColorShare>,
    /// The mean of all the pixels.
    pub mean: Color,
}

/// One exact value in a sample.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColorShare {
    /// The sRGB value.
    pub hex: Color,
    /// A plain name.
    pub name: String,
    /// Its share of the pixels.
    pub ratio: f64,
}

/// Measures the exact sRGB values in `region`, which may be one pixel.
pub fn sample_color(picture: &Picture, region: Rect) -> Result<ColorSample, Error> {
    let rect = visible_part(region, picture.pixels().dimensions())?;
    // One counter for each colour. The system backs only the pages that are touched.
    let mut counts = vec![0u32; 1 << 24];
    let index = |[r, g, b]: [u8; 3]| u32::from_be_bytes([0, r, g, b]) as usize;
    let mut seen = Vec::new();
    for run in sample::rows(picture.pixels(), rect).flat_map(|row| row.chunk_by(|a, b| a == b)) {
        let count = &mut counts[index(run[0])];
        if *count == 0 {
            seen.push(run[0]);
        }
        *count += run.len() as u32;
    }
    let mut counted: Vec<_> = seen.into_iter().map(|rgb| (Reverse(counts[index(rgb)]), rgb)).collect();
    let share = |count: u32| f64::from(count) / rect.area() as f64;
    let mean =
        |channel: usize| counted.iter().map(|(count, rgb)| share(count.0) * f64::from(rgb[channel])).sum::<f64>();
    let mean = Color(std::array::from_fn(|channel| mean(channel).round() as u8));
    if counted.len() > MAX_COLORS {
        counted.select_nth_unstable(MAX_COLORS);
        counted.truncate(MAX_COLORS);
    }
    counted.sort_unstable();
    let colors = counted.into_iter().map(|(count, rgb)| ColorShare {
        hex: Color(rgb),
        name: colors::name(Color(rgb)),
        ratio: (share(count.0) * 1e4).round() / 1e4,
    });
    Ok(ColorSample { rect, colors: colors.collect(), mean })
}

impl Answer for ColorSample {
    fn lines(&self) -> Vec<String> {
        let Rect { x, y, .. } = self.rect;
        let named = |color: Color| format!("{color} {}", colors::name(color));
        if self.rect.area() == 1 {
            return vec![format!("«at {x},{y}: {}»", named(self.mean))];
        }
        let notable = self.colors.iter().enumerate().filter(|(index, color)| *index == 0 || color.ratio >= 0.01);
        let shares: Vec<_> =
            notable.map(|(_, color)| format!("{} {:.1}%", named(color.hex), color.ratio * 100.0)).collect();
        vec![format!("«in {}: {}; mean {}»", self.rect, shares.join(", "), named(self.mean))]
    }
}

/// The areas of a colour, largest first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColorAreas {
    /// What was looked for.
    pub range: String,
    /// The share of the searched pixels that match.
    pub ratio: f64,
    /// How many areas there are.
    pub total: usize,
    /// The largest of them.
    pub areas: Vec<ColorArea>,
}

/// Matching pixels that touch, or strokes that stand side by side as letters do.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColorArea {
    /// The box around them.
    #[serde(flatten)]
    pub rect: Rect,
    /// The middle of the box, as (x, y).
    pub center: (i32, i32),
    /// How many pixels in the box match.
    pub pixels: i32,
    /// Their usual colour.
    pub color: Color,
}

/// Finds the areas whose colour is in `range`.
pub fn find_color(picture: &Picture, range: &ColorRange, scope: &Scope) -> Result<ColorAreas, Error> {
    let pixels = picture.pixels();
    let searched = scope.area(pixels.dimensions())?;
    let mask = matching(pixels, range, searched);
    let is_stroke = |rect: Rect, count: i32| {
        rect.height <= 64 && (i64::from(count) * 10 < rect.area() * 6 || rect.width.min(rect.height) <= 10)
    };
    let (strokes, fills): (Vec<_>, Vec<_>) =
        Components::of(&mask).list.into_iter().partition(|part| is_stroke(part.rect, part.pixels));
    let fill_grid = Grid::new(fills.iter().map(|fill| fill.rect));
    // What shows through the letters on a fill is part of it.
    let is_hole =
        |rect: Rect| fill_grid.touching(rect).any(|index| fills[index].rect.contains(rect) && rect.area() < 400);
    let strokes: Vec<_> = strokes.into_iter().filter(|stroke| !is_hole(stroke.rect)).collect();
    let words =
        Grid::new(strokes.iter().map(|stroke| stroke.rect)).clusters(|rect| rect.grown(rect.height.clamp(4, 24), 2));
    let words = words.gather(strokes).into_iter().filter_map(|word| {
        Some((Rect::around(word.iter().map(|stroke| stroke.rect))?, word.iter().map(|stroke| stroke.pixels).sum()))
    });
    let mut found: Vec<(Rect, i32)> = fills.iter().map(|fill| (fill.rect, fill.pixels)).chain(words).collect();
    found.retain(|&(rect, count)| scope.admits(rect) && (count >= MIN_PIXELS || scope.min_size.is_some()));
    found.sort_by_key(|&(rect, count)| (Reverse(count), rect.y, rect.x));
    let describe = |&(rect, _): &(Rect, i32)| {
        let count = mask.count(rect);
        let samples =
            mask.points(rect).step_by((count as usize / 500) | 1).map(|(x, y)| sample::color_at(pixels, x, y));
        ColorArea { rect, center: rect.center(), pixels: count, color: sample::median_color(samples) }
    };
    Ok(ColorAreas {
        range: range.to_string(),
        ratio: (f64::from(mask.count(searched)) / searched.area() as f64 * 1e4).round() / 1e4,
        total: found.len(),
        areas: found.iter().take(MAX_RESULTS).map(describe).collect(),
    })
}

fn matching(pixels: &RgbImage, range: &ColorRange, area: Rect) -> Bitmap {
    let mut mask = Bitmap::new(Rect::of_size(pixels.dimensions()));
    // Naming is slow, so the lone pixels of edges and photos share one verdict for each cube of 8 levels.
    let mut verdicts = vec![None; 1 << 15];
    let mut is_match = |run: &[[u8; 3]]| match range {
        ColorRange::Named(_) if run.len() < 3 => {
            let cube = run[0].iter().fold(0, |cube, &level| cube << 5 | usize::from(level >> 3));
            *verdicts[cube].get_or_insert_with(|| range.contains(Color(run[0].map(|level| level & !7 | 4))))
        }
        _ => range.contains(Color(run[0])),
    };
    for (row, y) in sample::rows(pixels, area).zip(area.y..) {
        let (mut start, mut x) = (area.x, area.x);
        for run in row.chunk_by(|a, b| a == b) {
            let end = x + run.len() as i32;
            if !is_match(run) {
                if start < x {
                    mask.fill(Rect::from_edges(start, y, x, y + 1), true);
                }
                start = end;
            }
            x = end;
        }
        mask.fill(Rect::from_edges(start, y, x, y + 1), true);
    }
    mask
}

impl Answer for ColorAreas {
    fn lines(&self) -> Vec<String> {
        let line = |area: &ColorArea| {
            let filled = i64::from(area.pixels) * 100 / area.rect.area();
            format!("«{}, {} {}, fills {filled}%»", place(area.rect, area.center), area.color, colors::name(area.color))
        };
        let what = format!("{} ({:.2}% of the pixels)", escape::content(&self.range), self.ratio * 100.0);
        std::iter::once(tally(self.total, &what, "largest")).chain(self.areas.iter().map(line)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{painted, picture};

    const GREEN: [u8; 3] = [22, 163, 74];

    #[test]
    fn a_point_and_a_box_give_exact_values() {
        let page = picture(painted(100, 50, &[(Rect::new(0, 0, 30, 50), GREEN)]));
        assert_eq!(sample_color(&page, Rect::new(29, 0, 1, 1)).unwrap().lines(), ["«at 29,0: #16A34A green»"]);
        let both = sample_color(&page, Rect::new(0, 0, 40, 500)).unwrap();
        let shares: Vec<_> = both.colors.iter().map(|color| (color.hex.0, color.ratio)).collect();
        assert_eq!((shares, both.mean), (vec![(GREEN, 0.75), ([255; 3], 0.25)], Color([80, 186, 119])));
        let error = sample_color(&page, Rect::new(100, 0, 1, 1)).unwrap_err().to_string();
        assert!(error.contains("x is 0 to 99 and y is 0 to 49"), "{error}");
    }

    #[test]
    fn buttons_stay_apart_and_letters_join() {
        let (save, send) = (Rect::new(10, 10, 80, 30), Rect::new(94, 10, 60, 30));
        let mut boxes = vec![(save, GREEN), (send, GREEN), (Rect::new(160, 10, 30, 30), [220, 30, 30])];
        boxes.extend([(Rect::new(20, 20, 10, 10), [255; 3]), (Rect::new(22, 22, 6, 6), GREEN)]);
        boxes.extend((0..5).map(|letter| (Rect::new(10 + 7 * letter, 60, 2, 10), GREEN)));
        let page = picture(painted(200, 80, &boxes));
        let find = |scope| find_color(&page, &"green".parse().unwrap(), &scope).unwrap().areas;
        let areas: Vec<_> = find(Scope::default()).iter().map(|area| (area.rect, area.color.0)).collect();
        assert_eq!(areas, [save, send, Rect::new(10, 60, 30, 10)].map(|rect| (rect, GREEN)));
        assert_eq!(find(Scope { min_size: Some(40), max_size: Some(70), region: None })[0].rect, send);
    }
}
