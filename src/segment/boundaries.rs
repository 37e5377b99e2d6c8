//! Long straight edges: the sides of panels, boxes and rules.

use image::RgbImage;

use super::{edges::Edges, sample::color_at};
use crate::evidence::Rect;

/// In pixels.
const SHORTEST: i32 = 14;
const SAMPLES: i32 = 14;

type Step = [i32; 3];

/// The change of colour across `run`, at `along` pixels from its start.
fn step(pixels: &RgbImage, run: Rect, along: i32) -> Step {
    let (x, y, dx, dy) = if run.height == 1 { (run.x + along, run.y, 0, 1) } else { (run.x, run.y + along, 1, 0) };
    let (before, after) = (color_at(pixels, x, y).0, color_at(pixels, x + dx, y + dy).0);
    std::array::from_fn(|i| i32::from(after[i]) - i32::from(before[i]))
}

fn distance(a: Step, b: Step) -> i32 {
    (0..3).map(|i| (a[i] - b[i]).abs()).sum()
}

fn length(run: Rect) -> i32 {
    run.width.max(run.height)
}

/// Adds `run` if the colour changes the same way all along it, as it does not in text or texture. If it passes from
/// one pane to another, adds its part beside each.
fn add_steady(pixels: &RgbImage, run: Rect, found: &mut Vec<Rect>) {
    let steps: [Step; SAMPLES as usize] =
        std::array::from_fn(|sample| step(pixels, run, (2 * sample as i32 + 1) * length(run) / (2 * SAMPLES)));
    let leads = |reference: Step| {
        let size = distance(reference, [0; 3]);
        steps.iter().filter(|&&step| 2 * distance(step, reference) <= size + 2).count() >= 11
    };
    if leads(steps[4]) || leads(steps[9]) {
        found.push(run);
    } else if length(run) >= 6 * SHORTEST && steps.windows(3).any(|three| three[0] == three[1] && three[1] == three[2])
    {
        let (all, mut start): (Vec<Step>, _) = ((0..length(run)).map(|along| step(pixels, run, along)).collect(), 0);
        for part in all.chunk_by(|&a, &b| distance(a, b) <= 3).map(|part| part.len() as i32) {
            let piece = if run.height == 1 {
                Rect { x: run.x + start, width: part, ..run }
            } else {
                Rect { y: run.y + start, height: part, ..run }
            };
            found.extend((part >= 3 * SHORTEST).then_some(piece));
            start += part;
        }
    }
}

pub(super) fn find(pixels: &RgbImage, faint: &Edges, sharp: &Edges) -> Vec<Rect> {
    let mut found = Vec::new();
    let mut keep = |run: Rect| {
        if length(run) >= SHORTEST {
            add_steady(pixels, run, &mut found)
        }
    };
    faint.horizontal.for_each_run(&mut keep);
    faint.vertical.for_each_column_run(&mut keep);

    // Noise can join a faint edge to others until it is no longer steady, but leaves the sharp one alone.
    let (mut across, mut down) = (sharp.horizontal.clone(), sharp.vertical.clone());
    for &run in &found {
        if run.height == 1 { across.fill(run, false) } else { down.fill(run, false) }
    }
    let mut keep = |run: Rect| {
        if length(run) >= 3 * SHORTEST {
            add_steady(pixels, run, &mut found)
        }
    };
    across.for_each_run(&mut keep);
    down.for_each_column_run(&mut keep);
    found
}
