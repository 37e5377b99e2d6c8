//! Chromium's sign for an image that did not load: a torn page with a green hill under a blue sky, 16 CSS pixels square.

use super::Page;
use crate::{
    evidence::{Color, Fault, FaultKind, Rect},
    segment::sample::{color_at, rows},
};

const HILL: Color = Color([0x58, 0xAE, 0x39]);
const SKY: Color = Color([0xC6, 0xD8, 0xF4]);
const CLOUD: Color = Color([0xFF; 3]);
/// Places in the sign, in CSS pixels from its top left, and their colours.
const MARKS: [((f32, f32), Color); 8] = [
    ((7.5, 11.5), HILL),
    ((5.5, 13.5), HILL),
    ((7.5, 12.5), HILL),
    ((3.5, 8.5), SKY),
    ((7.5, 7.5), SKY),
    ((12.0, 7.8), SKY),
    ((2.8, 10.0), SKY),
    ((6.0, 4.8), CLOUD),
];
const SIDE: f32 = 16.0;
const DENSITIES: [f32; 7] = [1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0];
/// How far a pixel may be from its mark's colour, in levels: in a lossless image, and a lossy one.
const TOLERANCE: (u8, u8) = (16, 30);
/// The image is searched on a lattice this many pixels apart, which the hill cannot slip through.
const STEP: usize = 3;

pub(super) fn find(page: &Page) -> Vec<Fault> {
    let (pixels, tolerance) = (page.canvas.pixels, if page.canvas.is_lossy { TOLERANCE.1 } else { TOLERANCE.0 });
    let is = |x: i32, y: i32, color: Color| color_at(pixels, x, y).difference(color) <= tolerance;
    // The sign whose hill has its top near this pixel.
    let sign_at = |x: i32, y: i32, density: f32| {
        let scaled = |length: f32| (length * density) as i32;
        let corners = (y - scaled(14.0)..=y - scaled(10.0))
            .flat_map(|top| (x - scaled(10.0)..=x - scaled(4.0)).map(move |left| (left, top)));
        let mut signs = corners.map(|(left, top)| Rect::new(left, top, scaled(SIDE), scaled(SIDE)));
        signs.find(|sign| MARKS.iter().all(|&((x, y), color)| is(sign.x + scaled(x), sign.y + scaled(y), color)))
    };
    let mut signs: Vec<Rect> = Vec::new();
    for (row, y) in rows(pixels, page.canvas.bounds()).zip(0..).step_by(STEP) {
        let green = row.iter().zip(0..).step_by(STEP).filter(|(pixel, _)| Color(**pixel).difference(HILL) <= tolerance);
        for (_, x) in green {
            let is_known = signs.iter().rev().take_while(|sign| sign.bottom() > y).any(|it| it.contains_point((x, y)));
            let under_sky = DENSITIES.into_iter().filter(|density| !is_known && is(x, y - (4.5 * density) as i32, SKY));
            signs.extend(under_sky.filter_map(|density| sign_at(x, y, density)).next());
        }
    }
    signs.into_iter().map(|rect| Fault { kind: FaultKind::BrokenImage, rect, text: None }).collect()
}
