//! Finds the three nested squares that stand in the corners of a QR code.

use crate::{
    evidence::{Color, Rect},
    segment::sample::{color_at, rows},
    structure::scene::Scene,
};

/// Any line through the middle of a finder pattern crosses dark and light in these widths, in modules.
const WIDTHS: [f32; 5] = [1.0, 1.0, 3.0, 1.0, 1.0];
/// How far a width may be off, in modules.
const WIDTH_TOLERANCE: f32 = 0.55;
/// In pixels. Finer codes cannot be decoded.
const SMALLEST_MODULE: f32 = 1.7;
/// The core is three modules high, so a scan of every few rows cannot miss it.
const ROW_STEP: usize = 4;
/// The brightness that parts dark modules from light; above the middle, for codes in a brand's colour.
const DARK_BELOW: u8 = 150;

#[derive(Clone, Copy, Debug)]
pub(super) struct FinderPattern {
    pub x: f32,
    pub y: f32,
    /// The side of one module, in pixels.
    pub module: f32,
    /// False when the code is light on dark.
    pub is_dark: bool,
}

pub(super) fn is_dark(color: Color) -> bool {
    color.luma() < DARK_BELOW
}

/// The size of a module, if five stretches have the widths of a finder pattern.
fn module_of(widths: [i32; 5]) -> Option<f32> {
    let module = widths.iter().sum::<i32>() as f32 / 7.0;
    let fits = |(&width, modules): (&i32, f32)| (width as f32 / module - modules).abs() <= WIDTH_TOLERANCE;
    (module >= SMALLEST_MODULE && widths.iter().zip(WIDTHS).all(fits)).then_some(module)
}

/// Measures the pattern through `point` along `step`. Returns its module, and how many steps on its middle lies.
fn cross(scene: &Scene, point: (i32, i32), step: (i32, i32), module: f32) -> Option<(f32, f32)> {
    let dark = |steps: i32| is_dark(color_at(scene.pixels, point.0 + steps * step.0, point.1 + steps * step.1));
    let changes = |sign: i32| {
        let mut changes = (1..(7.0 * module) as i32).filter(|&at| dark(sign * at) != dark(sign * (at - 1)));
        Some([changes.next()?, changes.next()?, changes.next()?])
    };
    let (back, on) = (changes(-1)?, changes(1)?);
    let widths = [back[2] - back[1], back[1] - back[0], back[0] + on[0] - 1, on[1] - on[0], on[2] - on[1]];
    Some((module_of(widths)?, (on[2] - back[2]) as f32 / 2.0))
}

/// The pattern whose core holds `point`, if it has the right widths down, across and aslant.
fn confirmed(scene: &Scene, (x, y): (i32, i32), module: f32) -> Option<FinderPattern> {
    let (down, dy) = cross(scene, (x, y), (0, 1), module)?;
    let middle = (x, y + dy as i32);
    let (across, dx) = cross(scene, middle, (1, 0), module)?;
    cross(scene, middle, (1, 1), module).or_else(|| cross(scene, middle, (1, -1), module))?;
    let is_dark = is_dark(color_at(scene.pixels, x, y));
    Some(FinderPattern { x: x as f32 + dx + 0.5, y: y as f32 + dy + 0.5, module: down.midpoint(across), is_dark })
}

/// The finder patterns in `area`, from the top. Only the stretches of rows that have edges are looked at.
pub(super) fn find(scene: &Scene, area: Rect) -> Vec<FinderPattern> {
    let (mut found, mut starts) = (Vec::<FinderPattern>::new(), Vec::new());
    for y in (area.y..area.bottom()).step_by(ROW_STEP) {
        let Some(edges) = scene.segments.faint.extent(Rect { y, height: 1, ..area }) else { continue };
        let stretch = edges.grown(1, 0).intersection(scene.bounds);
        let Some(row) = rows(scene.pixels, stretch).next() else { continue };
        starts.clear();
        let changes = (1..row.len()).filter(|&at| is_dark(Color(row[at])) != is_dark(Color(row[at - 1])));
        starts.extend(changes.map(|at| stretch.x + at as i32));
        for six in starts.windows(6) {
            let Some(module) = module_of(std::array::from_fn(|at| six[at + 1] - six[at])) else { continue };
            let x = six[2].midpoint(six[3]);
            let mut recent = found.iter().rev().take_while(|other| y as f32 - other.y < 7.0 * module);
            if !recent.any(|other| (other.x - x as f32).hypot(other.y - y as f32) < 3.0 * module) {
                found.extend(confirmed(scene, (x, y), module));
            }
        }
    }
    found
}
