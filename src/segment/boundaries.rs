//! Long straight edges: the sides of panels, boxes and rules.

use image::RgbImage;

use super::{edges::Edges, sample::color_at};
use crate::evidence::Rect;

/// In pixels.
const SHORTEST: i32 = 14;
const SAMPLES: i32 = 14;

/// Whether the colour changes the same way all along `run`, as it does not in text or texture.
fn is_steady(pixels: &RgbImage, run: Rect) -> bool {
    let (dx, dy) = if run.height == 1 { (0, 1) } else { (1, 0) };
    let step = |sample: i32| {
        let along = |length: i32| (2 * sample + 1) * length / (2 * SAMPLES);
        let (x, y) = (run.x + along(run.width), run.y + along(run.height));
        let (before, after) = (color_at(pixels, x, y).0, color_at(pixels, x + dx, y + dy).0);
        std::array::from_fn::<i32, 3, _>(|i| i32::from(after[i]) - i32::from(before[i]))
    };
    let steps: [_; SAMPLES as usize] = std::array::from_fn(|sample| step(sample as i32));
    [4, 9].into_iter().any(|reference| {
        let reference = steps[reference];
        let size: i32 = reference.iter().map(|d| d.abs()).sum();
        let agrees = |step: &&[i32; 3]| 2 * (0..3).map(|i| (step[i] - reference[i]).abs()).sum::<i32>() <= size + 2;
        steps.iter().filter(agrees).count() >= 11
    })
}

pub(super) fn find(pixels: &RgbImage, faint: &Edges, sharp: &Edges) -> Vec<Rect> {
    let is_boundary = |run: Rect, shortest: i32| run.width.max(run.height) >= shortest && is_steady(pixels, run);
    let mut found = Vec::new();
    let mut keep = |run: Rect| found.extend(is_boundary(run, SHORTEST).then_some(run));
    faint.horizontal.for_each_run(&mut keep);
    faint.vertical.for_each_column_run(&mut keep);

    // Noise can join a faint edge to others until it is no longer steady, but leaves the sharp one alone.
    let (mut across, mut down) = (sharp.horizontal.clone(), sharp.vertical.clone());
    for &run in &found {
        if run.height == 1 { across.fill(run, false) } else { down.fill(run, false) }
    }
    let mut keep = |run: Rect| found.extend(is_boundary(run, 3 * SHORTEST).then_some(run));
    across.for_each_run(&mut keep);
    down.for_each_column_run(&mut keep);
    found
}
