//! Finds text that is sideways, slanted or upside down, and turns it level.

use image::{Rgb, RgbImage};
use imageproc::geometric_transformations::{Border, Interpolation, Projection, warp_into};

use super::{view::View, worth::is_sure};
use crate::{
    evidence::{Block, Rect},
    geometry::Grid,
    segment::{Segments, sample::usual_color},
};

/// Smaller angles, in degrees, are read as level text.
const LEAST_ANGLE: i32 = 12;
/// Edge pixels that are enough to measure an angle.
const MOST_POINTS: usize = 1200;
/// Points lie in rows when their best angle scores this many times the mean of all angles.
const CLEAR_DIRECTION: f32 = 1.15;
/// Slanted text is enlarged by `SLANT_ZOOM` where the body text is lower than `SMALL_BODY`, in pixels.
const SLANT_ZOOM: f32 = 1.5;
const SMALL_BODY: i32 = 20;
/// A view may have this many times the pixels of its area, up to `MOST_VIEW_PIXELS`.
const MOST_GROWTH: i64 = 24;
const MOST_VIEW_PIXELS: i64 = 4_000_000;

/// An area turned so that text at `degrees` anticlockwise lies level.
pub(super) struct TurnedView {
    area: Rect,
    degrees: i32,
    /// Slanted text is enlarged, so that resampling does not blur it.
    zoom: f32,
}

impl TurnedView {
    fn size(&self) -> (u32, u32) {
        let (sin, cos) = (self.degrees as f32).to_radians().sin_cos();
        let side = |a: i32, b: i32| ((a as f32 * cos.abs() + b as f32 * sin.abs()) * self.zoom).round() as u32;
        (side(self.area.width, self.area.height), side(self.area.height, self.area.width))
    }

    /// From the area's own pixels to the view's.
    fn projection(&self) -> Projection {
        let (width, height) = self.size();
        Projection::translate((1 - self.area.width) as f32 / 2.0, (1 - self.area.height) as f32 / 2.0)
            .and_then(Projection::rotate((self.degrees as f32).to_radians()))
            .and_then(Projection::scale(self.zoom, self.zoom))
            .and_then(Projection::translate((width as f32 - 1.0) / 2.0, (height as f32 - 1.0) / 2.0))
    }
}

impl View for TurnedView {
    fn render(&self, pixels: &RgbImage) -> RgbImage {
        let Rect { x, y, width, height } = self.area;
        let source = image::imageops::crop_imm(pixels, x as u32, y as u32, width as u32, height as u32).to_image();
        let (mut view, paper) = (RgbImage::new(self.size().0, self.size().1), Rgb(usual_color(pixels, self.area).0));
        let interpolation = if self.degrees % 90 == 0 { Interpolation::Nearest } else { Interpolation::Bilinear };
        warp_into(&source, self.projection(), interpolation, Border::Constant(paper), &mut view);
        view
    }

    fn restore(&self, mut blocks: Vec<Block>) -> Vec<Block> {
        let back = self.projection().invert();
        let restored = |rect: Rect| {
            let corner = |(x, y): (i32, i32)| {
                let (x, y) = back * (x as f32, y as f32);
                Rect::new(self.area.x + x.round() as i32, self.area.y + y.round() as i32, 1, 1)
            };
            let (right, bottom) = (rect.right() - 1, rect.bottom() - 1);
            let corners = [(rect.x, rect.y), (right, rect.y), (rect.x, bottom), (right, bottom)];
            Rect::around(corners.map(corner)).unwrap_or(rect).intersection(self.area)
        };
        for block in &mut blocks {
            (block.rect, block.rotation) = (restored(block.rect), Some(self.degrees as i16));
            block.em = block.em.map(|em| em / self.zoom);
            for glyph in &mut block.glyphs {
                glyph.rect = restored(glyph.rect);
                glyph.center_x = glyph.rect.center().0 as f32;
            }
        }
        blocks
    }
}

/// How strongly the points gather in short rows at this angle.
fn alignment(points: &[(i32, i32)], degrees: i32, body_height: i32) -> f32 {
    let (sin, cos) = (degrees as f32).to_radians().sin_cos();
    let (length, thickness) = (4.0 * body_height as f32, (body_height as f32 / 4.0).max(2.0));
    // Cells are hashed into a small table; the few collisions add alike to every angle.
    let mut counts = [0u16; 2048];
    let mut pairs = 0;
    for &(x, y) in points {
        let (x, y) = (x as f32, y as f32);
        let (along, across) =
            (((x * cos - y * sin) / length + 1e4) as usize, ((x * sin + y * cos) / thickness + 1e5) as usize);
        let count = &mut counts[(along * 197 + across) % 2048];
        pairs += u32::from(*count);
        *count += 1;
    }
    pairs as f32
}

/// The direction, from -89 to 90 degrees, in which the points lie in rows, if they do.
fn direction(points: &[(i32, i32)], body_height: i32) -> Option<i32> {
    let score = |degrees: i32| (alignment(points, degrees, body_height), degrees);
    let coarse: Vec<_> = (-75..=90).step_by(15).map(score).collect();
    let best = |scores: &[(f32, i32)]| scores.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0));
    let (top, rough) = best(&coarse)?;
    if top < CLEAR_DIRECTION * coarse.iter().map(|score| score.0).sum::<f32>() / coarse.len() as f32 {
        return None;
    }
    if rough % 90 == 0 {
        return Some(rough);
    }
    let fine: Vec<_> = (rough - 9..=rough + 9).step_by(3).map(score).collect();
    Some(best(&fine)?.1)
}

/// The turns to try on the whole page, when most of its ink is shaped like lines and hardly any of it was read.
fn page_turns(inks: &[Rect], level_length: i32) -> Option<&'static [i32]> {
    let all: i32 = inks.iter().map(|ink| ink.width.max(ink.height)).sum();
    let prevails = |turn: fn(Rect) -> Rect| {
        let lines = inks.iter().map(|&ink| turn(ink)).filter(|ink| 2 * ink.width >= 5 * ink.height && ink.height >= 7);
        let length: i32 = lines.map(|line| line.width).sum();
        length > 3 * level_length && 2 * length > all
    };
    if prevails(Rect::transposed) { Some(&[90, -90]) } else { prevails(|rect| rect).then_some(&[180]) }
}

pub(super) fn views(pixels: &RgbImage, segments: &Segments, read: &[Block], body_height: i32) -> Vec<TurnedView> {
    let is_settled = |block: &&Block| is_sure(block) || block.confidence > 0.95 && block.glyphs.len() > 1;
    let settled: Vec<Rect> = read.iter().filter(is_settled).map(|block| block.rect.grown(1, 1)).collect();
    let nothing_read = settled.is_empty();
    let settled = Grid::new(settled);
    let is_loose = |rect: &Rect| {
        rect.width.max(rect.height) <= 12 * body_height
            && rect.width.min(rect.height) <= 6 * body_height
            && !settled.rects_touching(*rect).any(|text| text.contains(*rect))
    };
    let loose: Vec<Rect> = segments.blobs.iter().map(|blob| blob.rect).filter(is_loose).collect();
    let reach = |rect: Rect| (rect.width.min(rect.height).min(2 * body_height) * 2 / 3).max(body_height / 3).max(4);
    let clusters = Grid::new(loose.iter().copied()).clusters(|rect| rect.grown(reach(rect), reach(rect)));

    let clusters = clusters.gather(loose);
    let inks: Vec<Rect> = clusters.iter().filter_map(|cluster| Rect::around(cluster.iter().copied())).collect();
    let level_length = read.iter().filter(is_settled).map(|block| block.rect.width).sum::<i32>();
    if let Some(turns) = page_turns(&inks, level_length)
        && let Some(all) = Rect::around(inks.into_iter().chain(read.iter().map(|block| block.rect)))
    {
        let area = all.grown(3, 3).intersection(Rect::of_size(pixels.dimensions()));
        return turns.iter().map(|&degrees| TurnedView { area, degrees, zoom: 1.0 }).collect();
    }

    let mut views = Vec::new();
    for cluster in clusters {
        let Some(ink) = Rect::around(cluster.iter().copied()) else { continue };
        let is_long =
            2 * ink.height >= 3 * body_height && (cluster.len() >= 3 || ink.height >= 2 * ink.width.min(body_height));
        if !(is_long && ink.width >= 5 || nothing_read && cluster.len() >= 3) {
            continue;
        }
        let total: i32 = cluster.iter().map(|&rect| segments.mask.count(rect)).sum();
        let points = cluster.iter().flat_map(|&rect| segments.mask.points(rect));
        let points: Vec<_> = points.step_by((total as usize / MOST_POINTS) | 1).collect();
        let is_column = ink.height >= 2 * ink.width && ink.width <= 2 * body_height;
        let turns = match if is_column { Some(90) } else { direction(&points, body_height) } {
            Some(90) => vec![90, -90],
            Some(degrees) if degrees.abs() >= LEAST_ANGLE => vec![degrees],
            _ => Vec::new(),
        };
        let area = ink.grown(3, 3).intersection(Rect::of_size(pixels.dimensions()));
        let zoom = |degrees: i32| if degrees % 90 != 0 && body_height < SMALL_BODY { SLANT_ZOOM } else { 1.0 };
        let view = |degrees| TurnedView { area, degrees, zoom: zoom(degrees) };
        // A long strip, once turned, is mostly empty corners.
        let is_affordable = |view: &TurnedView| {
            i64::from(view.size().0) * i64::from(view.size().1) <= (MOST_GROWTH * area.area()).min(MOST_VIEW_PIXELS)
        };
        views.extend(turns.into_iter().map(view).filter(is_affordable));
    }
    views
}
