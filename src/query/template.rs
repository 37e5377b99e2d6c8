//! Where a small picture occurs in a larger one.
//!
//! Brightness is correlated everywhere in a shrunken copy, and the peaks are followed down to full size. `imageproc`
//! tries every place at full size, which takes seconds on a screenshot, and does not subtract the mean.

use image::{RgbImage, imageops};
use rayon::prelude::*;
use serde::Serialize;

use super::{Answer, MAX_RESULTS, Scope, invalid, place, tally};
use crate::{
    Error, Picture,
    evidence::{Color, Rect},
    segment::sample,
};

/// The least score of a match unless another is given.
pub const DEFAULT_MIN_SCORE: f32 = 0.8;

/// The least correlation of a place that is followed further.
const MIN_PEAK: f32 = 0.4;

/// The ratios between common pixel densities, likeliest first.
const SCALES: [f32; 14] =
    [2.0, 0.5, 1.5, 1.0 / 1.5, 1.25, 0.8, 3.0, 1.0 / 3.0, 4.0 / 3.0, 0.75, 1.6, 0.625, 1.75, 1.0 / 1.75];

/// A template is not shrunk to fewer pixels a side, since too much would then look like it.
const SMALLEST_SCALED: u32 = 10;

/// With this score, no other scale is tried.
const SURE_SCORE: f32 = 0.95;

/// The places of a template, best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TemplateMatches {
    /// By how much the template was scaled to match; absent at its own size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    /// How many places reach the least score.
    pub total: usize,
    /// The best of them.
    pub matches: Vec<TemplateMatch>,
    /// With no match, the place that came nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<TemplateMatch>,
}

/// One place of a template.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TemplateMatch {
    /// Its box.
    #[serde(flatten)]
    pub rect: Rect,
    /// The middle of the box, as (x, y).
    pub center: (i32, i32),
    /// 1 for the same pixels, and lower as pattern, contrast or colour differ.
    pub score: f32,
}

/// Brightness, row by row.
#[derive(Clone)]
struct Plane {
    width: usize,
    height: usize,
    values: Vec<u8>,
}

impl Plane {
    fn of(pixels: &RgbImage, area: Rect) -> Self {
        let mut values = Vec::with_capacity(area.area() as usize);
        sample::rows(pixels, area).for_each(|row| values.extend(row.iter().map(|&rgb| Color(rgb).luma())));
        Self { width: area.width as usize, height: area.height as usize, values }
    }

    fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    /// Smoothed, so that a match hardly depends on where the coarser grid falls, and without the rim, which a
    /// template does not know the outside of.
    fn halved(&self) -> Self {
        let (width, height) = (self.width / 2 - 1, self.height / 2 - 1);
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| self.row(2 * y + row));
            let blend = |x: usize| u16::from(a[x]) + 3 * (u16::from(b[x]) + u16::from(c[x])) + u16::from(d[x]);
            let column: Vec<u16> = (0..self.width).map(blend).collect();
            values.extend(column.windows(4).step_by(2).map(|v| ((v[0] + 3 * (v[1] + v[2]) + v[3] + 32) / 64) as u8));
        }
        Self { width, height, values }
    }

    /// The mean, and the sum of squared differences from it.
    fn spread(&self) -> (f32, f32) {
        let mean = self.values.iter().map(|&value| f64::from(value)).sum::<f64>() / self.values.len() as f64;
        (mean as f32, self.values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>() as f32)
    }
}

/// The image and the template at one scale.
struct Level {
    image: Plane,
    template: Plane,
}

impl Level {
    fn halved(&self) -> Option<Self> {
        let (side, area) = (self.template.width.min(self.template.height), self.template.values.len());
        let template = (side >= 16 || (side >= 6 && area > 600)).then(|| self.template.halved())?;
        // A fine pattern may blur to nothing.
        (template.spread().1 > template.values.len() as f32).then(|| Self { image: self.image.halved(), template })
    }

    /// The correlation at each of `columns` in row `y`.
    fn correlations(&self, columns: std::ops::Range<usize>, y: usize, (mean, spread): (f32, f32)) -> Vec<f32> {
        let Self { image, template } = self;
        let span = columns.len() + template.width - 1;
        let (mut products, mut sums, mut squares) = (vec![0f32; columns.len()], vec![0u32; span], vec![0u32; span]);
        let mut line = vec![0f32; span];
        for row in 0..template.height {
            let values = &image.row(y + row)[columns.start..][..span];
            for (((&value, sum), square), level) in values.iter().zip(&mut sums).zip(&mut squares).zip(&mut line) {
                (*sum, *square, *level) =
                    (*sum + u32::from(value), square.wrapping_add(u32::from(value).pow(2)), f32::from(value));
            }
            if columns.len() < 8 {
                for (x, product) in products.iter_mut().enumerate() {
                    let pairs = || template.row(row).iter().zip(&values[x..]);
                    let dot: u32 = pairs().fold(0, |dot, (&a, &b)| dot.wrapping_add(u32::from(a) * u32::from(b)));
                    let sum: u32 = pairs().map(|(_, &b)| u32::from(b)).sum();
                    *product += (f64::from(dot) - f64::from(mean) * f64::from(sum)) as f32;
                }
                continue;
            }
            for (x, &weight) in template.row(row).iter().enumerate() {
                let weight = f32::from(weight) - mean;
                products.iter_mut().zip(&line[x..]).for_each(|(product, level)| *product += weight * level);
            }
        }
        let total = |values: &[u32]| values[..template.width - 1].iter().map(|&value| f64::from(value)).sum::<f64>();
        let (mut sum, mut square, count) = (total(&sums), total(&squares), template.values.len() as f64);
        for (x, product) in products.iter_mut().enumerate() {
            sum += f64::from(sums[x + template.width - 1]);
            square += f64::from(squares[x + template.width - 1]);
            *product /= ((square - sum * sum / count).max(count / 4.0) as f32 * spread).sqrt();
            sum -= f64::from(sums[x]);
            square -= f64::from(squares[x]);
        }
        products
    }

    /// How many places the template has across and down.
    fn places(&self) -> (usize, usize) {
        (self.image.width - self.template.width + 1, self.image.height - self.template.height + 1)
    }

    /// Every local best, as (correlation, x, y).
    fn peaks(&self) -> Vec<(f32, usize, usize)> {
        let ((across, down), spread) = (self.places(), self.template.spread());
        let rows: Vec<Vec<f32>> = (0..down).into_par_iter().map(|y| self.correlations(0..across, y, spread)).collect();
        let is_peak = |&(score, x, y): &(f32, usize, usize)| {
            let mut around = near(y, 1, down).flat_map(|row| near(x, 1, across).map(move |column| (column, row)));
            score >= MIN_PEAK && around.all(|(column, row)| (rows[row][column], y, x) <= (score, row, column))
        };
        let all =
            rows.iter().enumerate().flat_map(|(y, row)| row.iter().enumerate().map(move |(x, &score)| (score, x, y)));
        all.filter(is_peak).collect()
    }

    /// The best place near each peak of the level above.
    fn refine(&self, peaks: &[(f32, usize, usize)]) -> Vec<(f32, usize, usize)> {
        let ((across, down), spread) = (self.places(), self.template.spread());
        let best = |&(_, x, y): &(f32, usize, usize)| {
            let columns = near(2 * x, 2, across);
            let row = |y| {
                self.correlations(columns.clone(), y, spread)
                    .into_iter()
                    .zip(columns.clone())
                    .map(move |(s, x)| (s, x, y))
            };
            near(2 * y, 2, down).flat_map(row).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        peaks.par_iter().filter_map(best).collect()
    }
}

fn near(at: usize, reach: usize, end: usize) -> std::ops::Range<usize> {
    at.saturating_sub(reach).min(end - 1)..(at + reach + 1).min(end)
}

/// Lin's concordance over all three channels. Unlike correlation, it falls when a colour or the contrast changes.
fn concordance(pixels: &RgbImage, rect: Rect, template: &RgbImage) -> f32 {
    let (mut sums, mut products, mut squares) = ([[0u64; 3]; 2], 0u64, 0u64);
    for (a, b) in sample::colors_in(pixels, rect).zip(template.pixels()) {
        for (channel, (a, b)) in a.0.into_iter().zip(b.0).map(|(a, b)| (u64::from(a), u64::from(b))).enumerate() {
            (sums[0][channel], sums[1][channel]) = (sums[0][channel] + a, sums[1][channel] + b);
            (products, squares) = (products + a * b, squares + a * a + b * b);
        }
    }
    let means: f64 = (0..3).map(|channel| sums[0][channel] as f64 * sums[1][channel] as f64 / rect.area() as f64).sum();
    (2.0 * (products as f64 - means) / (squares as f64 - 2.0 * means).max(1.0)) as f32
}

/// Finds an upright `template` wherever it scores at least `min_score`: at its own size or, failing that, at the other
/// pixel density that fits best.
pub fn find_template(
    picture: &Picture,
    template: &Picture,
    min_score: f32,
    scope: &Scope,
) -> Result<TemplateMatches, Error> {
    let (pixels, template) = (picture.pixels(), template.pixels());
    let (area, size) = (scope.area(pixels.dimensions())?, Rect::of_size(template.dimensions()));
    if !(0.5..=1.0).contains(&min_score) {
        return Err(invalid(format!("the least score is {min_score}: give 0.5 to 1")));
    }
    let fits = |(width, height): (u32, u32)| width <= area.width as u32 && height <= area.height as u32;
    let sized = |scale: f32| [size.width, size.height].map(|side| (side as f32 * scale).round() as u32).into();
    let is_usable = |&(_, size): &(f32, (u32, u32))| fits(size) && size.0.min(size.1) >= SMALLEST_SCALED;
    let mut others = SCALES.into_iter().map(|scale| (scale, sized(scale))).filter(is_usable).peekable();
    if size.width.min(size.height) < 3 || !fits(template.dimensions()) && others.peek().is_none() {
        let Rect { width, height, .. } = area;
        return Err(invalid(format!(
            "the template is {}x{}: give one from 3x3 to {width}x{height}",
            size.width, size.height
        )));
    }
    if Plane::of(template, size).spread().1 < size.area() as f32 / 4.0 {
        return Err(invalid("the template is of one even tone: give one with a pattern, or look for its colour"));
    }
    let plane = Plane::of(pixels, area);
    let search = |template: &RgbImage| search(pixels, area, &plane, template, min_score);
    let score = |found: &TemplateMatches| found.matches.first().map_or(0.0, |best| best.score);
    let mut best = if fits(template.dimensions()) { search(template) } else { TemplateMatches::default() };
    if best.total == 0 {
        for (scale, (width, height)) in others {
            let found = search(&imageops::resize(template, width, height, imageops::FilterType::CatmullRom));
            if score(&found) > score(&best) {
                best = TemplateMatches { scale: Some((scale * 100.0).round() / 100.0), ..found };
            }
            if score(&best) >= SURE_SCORE {
                break;
            }
        }
    }
    Ok(best)
}

/// `plane` is the brightness of `area`, which the template fits in.
fn search(pixels: &RgbImage, area: Rect, plane: &Plane, template: &RgbImage, min_score: f32) -> TemplateMatches {
    let size = Rect::of_size(template.dimensions());
    let full = Level { image: plane.clone(), template: Plane::of(template, size) };
    let levels: Vec<Level> = std::iter::successors(Some(full), Level::halved).collect();
    let mut peaks = Vec::new();
    for (index, level) in levels.iter().rev().enumerate() {
        peaks = if index == 0 { level.peaks() } else { level.refine(&peaks) };
        peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Each level costs four times the last, and knows better which places are worth it.
        let promising = peaks.partition_point(|peak| peak.0 >= min_score - 0.15).max(2000 >> (3 * index).min(8));
        peaks.truncate(promising.min((20_000_000 / size.area() as usize).clamp(20, 2000)));
    }
    let score = |&(_, x, y): &(f32, usize, usize)| {
        let rect = Rect { x: area.x + x as i32, y: area.y + y as i32, ..size };
        TemplateMatch { rect, center: rect.center(), score: (concordance(pixels, rect, template) * 1e3).round() / 1e3 }
    };
    let mut places: Vec<TemplateMatch> = peaks.par_iter().map(score).collect();
    places.sort_by(|a, b| b.score.total_cmp(&a.score).then((a.rect.y, a.rect.x).cmp(&(b.rect.y, b.rect.x))));
    let mut matches: Vec<TemplateMatch> = Vec::new();
    for place in places.iter().take_while(|place| place.score >= min_score) {
        if matches.iter().all(|better| place.rect.share_inside(better.rect) < 0.5) {
            matches.push(*place);
        }
    }
    let (total, nearest) = (matches.len(), places.first().copied().filter(|_| matches.is_empty()));
    matches.truncate(MAX_RESULTS);
    TemplateMatches { scale: None, total, matches, nearest }
}

impl Answer for TemplateMatches {
    fn lines(&self) -> Vec<String> {
        let line =
            |lead, found: &TemplateMatch| format!("«{lead}{}, score {}»", place(found.rect, found.center), found.score);
        let what = match self.scale {
            Some(scale) => format!("the template at {scale} times its size"),
            None if self.total == 0 => "the template at any common density".into(),
            None => "the template at its own size".into(),
        };
        let mut lines = vec![tally(self.total, &what, "best")];
        lines.extend(self.matches.iter().map(|found| line("", found)));
        lines.extend(self.nearest.iter().map(|found| line("the nearest, which is no match: ", found)));
        lines
    }
}

#[cfg(test)]
mod tests {
    use image::Rgb;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{painted, picture, seeded};

    fn badge(color: [u8; 3]) -> RgbImage {
        painted(48, 48, &[(Rect::new(6, 20, 36, 8), color), (Rect::new(20, 6, 8, 30), color)])
    }

    #[test]
    fn each_copy_is_found_and_another_colour_is_not() {
        let mut page = painted(400, 200, &[]);
        for (x, y, color) in [(0, 0, [200, 0, 0]), (151, 77, [0, 140, 0]), (352, 152, [200, 0, 0])] {
            imageops::replace(&mut page, &badge(color), x, y);
        }
        let find = |template| find_template(&picture(page.clone()), &picture(template), 0.8, &Scope::default());
        let found: Vec<_> =
            find(badge([200, 0, 0])).unwrap().matches.iter().map(|found| (found.rect, found.score)).collect();
        assert_eq!(found, [(Rect::new(0, 0, 48, 48), 1.0), (Rect::new(352, 152, 48, 48), 1.0)]);
        let absent = find(badge([0, 0, 250])).unwrap();
        assert!(absent.matches.is_empty() && absent.nearest.is_some());
        assert!(find(painted(401, 9, &[])).unwrap_err().to_string().contains("from 3x3 to 400x200"));
        assert!(find(painted(9, 9, &[])).unwrap_err().to_string().contains("one even tone"));
    }

    #[test]
    fn a_template_from_another_density_is_found_with_its_scale() {
        for (side, scale) in [(24, 0.5), (72, 1.5), (96, 2.0)] {
            let mut page = painted(300, 160, &[(Rect::new(10, 10, 60, 60), [200, 0, 0])]);
            let drawn = imageops::resize(&badge([200, 0, 0]), side, side, imageops::FilterType::Triangle);
            imageops::replace(&mut page, &drawn, 151, 37);
            let found = find_template(&picture(page), &picture(badge([200, 0, 0])), 0.9, &Scope::default()).unwrap();
            let places: Vec<_> = found.matches.iter().map(|found| found.rect).collect();
            assert_eq!((found.scale, places), (Some(scale), vec![Rect::new(151, 37, side as i32, side as i32)]));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]
        #[test]
        fn any_cutting_of_noise_is_found_where_it_was_cut(x in 0..100u32, y in 0..60u32, width in 5..=100u32, height in 5..=90u32) {
            let hash = |seed: u32| (seed.wrapping_mul(0x9E37_79B1) ^ seed.wrapping_mul(0x85EB_CA6B) >> 13).wrapping_mul(0xC2B2_AE35);
            let page = RgbImage::from_fn(200, 150, |x, y| Rgb([(hash(y * 200 + x) >> 24) as u8; 3]));
            let cutting = imageops::crop_imm(&page, x, y, width, height).to_image();
            let found = find_template(&picture(page), &picture(cutting), 0.99, &Scope::default()).unwrap();
            prop_assert_eq!(found.matches[0].rect, Rect::new(x as i32, y as i32, width as i32, height as i32));
        }
    }
}
