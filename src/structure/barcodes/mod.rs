//! Decodes QR codes, and only where their finder patterns are seen.

mod finders;

use std::panic::catch_unwind;

use rqrr::{Grid, PreparedImage, SimpleGrid};

use self::finders::{FinderPattern, is_dark};
use super::scene::Scene;
use crate::{
    evidence::{Barcode, BarcodeKind, Rect},
    segment::sample::color_at,
};

/// From the middle of one finder pattern to that of the next, in modules: versions 1 to 40, with room for a tilt.
const SIDES: std::ops::Range<f32> = 9.0..190.0;
/// How far the corner that three patterns make may be from square, as a share of its side.
const SKEW: f32 = 0.25;
/// A pattern is tried with this many of its nearest neighbours.
const NEIGHBOURS: usize = 6;
/// Bounds the work on a page that is tiled with look-alikes.
const MOST_PATTERNS: usize = 300;

/// Three finder patterns that make the corner of a square.
struct Frame {
    corner: FinderPattern,
    /// From the corner to the pattern along the code's top, in pixels.
    across: (f32, f32),
    /// To the pattern along its left side.
    down: (f32, f32),
}

impl Frame {
    fn new(corner: FinderPattern, a: FinderPattern, b: FinderPattern) -> Option<Self> {
        let (across, down) = ((a.x - corner.x, a.y - corner.y), (b.x - corner.x, b.y - corner.y));
        let side = across.0.hypot(across.1);
        let is_square = (down.0 + across.1).hypot(down.1 - across.0) <= SKEW * side;
        (is_square && SIDES.contains(&(side / corner.module))).then_some(Self { corner, across, down })
    }

    /// The pixel at these shares of the way to the other two patterns.
    fn point(&self, across: f32, down: f32) -> (i32, i32) {
        let x = self.corner.x + across * self.across.0 + down * self.down.0;
        let y = self.corner.y + across * self.across.1 + down * self.down.1;
        (x.floor() as i32, y.floor() as i32)
    }

    fn modules_between(&self) -> f32 {
        self.across.0.hypot(self.across.1) / self.corner.module
    }

    /// The box around the code and `margin` modules more.
    fn rect(&self, margin: f32) -> Rect {
        let out = (3.5 + margin) / self.modules_between();
        let corners = [-out, 1.0 + out].into_iter().flat_map(|x| [self.point(x, -out), self.point(x, 1.0 + out)]);
        Rect::around(corners.map(|(x, y)| Rect::new(x, y, 0, 0))).unwrap_or_default()
    }

    fn is_set(&self, scene: &Scene, (x, y): (i32, i32)) -> bool {
        is_dark(color_at(scene.pixels, x, y)) == self.corner.is_dark
    }

    /// Samples the middle of each module, which suits a flat code of any style: round dots, or very small modules.
    fn decode_flat(&self, scene: &Scene) -> Option<String> {
        let nearest = ((self.modules_between() - 10.0) / 4.0).round() as i32;
        [nearest, nearest - 1, nearest + 1].into_iter().filter(|version| (1..=40).contains(version)).find_map(
            |version| {
                let size = 17 + 4 * version as usize;
                let share = |module: usize| (module as f32 - 3.0) / (size - 7) as f32;
                let modules = SimpleGrid::from_func(size, |x, y| self.is_set(scene, self.point(share(x), share(y))));
                Some(Grid::new(modules).decode().ok()?.1)
            },
        )
    }

    /// Leaves the geometry to the decoder, which allows for the perspective of a photograph.
    fn decode_skewed(&self, scene: &Scene) -> Option<String> {
        let area = self.rect(4.0 + SKEW * self.modules_between()).intersection(scene.bounds);
        let is_set = |x: usize, y: usize| self.is_set(scene, (area.x + x as i32, area.y + y as i32));
        let mut image = PreparedImage::prepare_from_bitmap(area.width as usize, area.height as usize, is_set);
        image.detect_grids().iter().find_map(|grid| Some(grid.decode().ok()?.1))
    }
}

/// The squares of which `corner` could be the top left, smallest first.
fn frames(corner: FinderPattern, patterns: &[FinderPattern]) -> Vec<Frame> {
    let is_alike = |other: &&FinderPattern| {
        other.is_dark == corner.is_dark && (other.module / corner.module).ln().abs() < 2.0 * SKEW
    };
    let distance = |other: &FinderPattern| (other.x - corner.x).hypot(other.y - corner.y);
    let mut near: Vec<FinderPattern> = patterns.iter().filter(is_alike).copied().collect();
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    near.truncate(1 + NEIGHBOURS);
    near.iter().flat_map(|&a| near.iter().filter_map(move |&b| Frame::new(corner, a, b))).collect()
}

/// The QR codes in `area`. Their text is not masked yet.
pub(super) fn read(scene: &Scene, area: Rect) -> Vec<Barcode> {
    let mut patterns = finders::find(scene, area.intersection(scene.bounds));
    patterns.truncate(MOST_PATTERNS);
    let mut codes: Vec<Barcode> = Vec::new();
    for &corner in &patterns {
        if codes.iter().any(|code| code.rect.contains_point((corner.x as i32, corner.y as i32))) {
            continue;
        }
        // The decoder asserts on geometry that degenerates.
        let decode = |frame: &Frame, skewed: bool| {
            let attempt = || if skewed { frame.decode_skewed(scene) } else { frame.decode_flat(scene) };
            let text = catch_unwind(attempt).ok()??;
            Some(Barcode { rect: frame.rect(0.0).intersection(scene.bounds), kind: BarcodeKind::Qr, text })
        };
        let frames = frames(corner, &patterns);
        codes.extend(frames.iter().find_map(|frame| decode(frame, false)).or_else(|| decode(frames.first()?, true)));
    }
    codes
}
