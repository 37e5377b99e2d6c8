//! Runs the line finder, a small network that marks the middle of each line of text. `training/train_finder.py` defines it.

use image::RgbImage;
use rten_tensor::{NdTensor, NdTensorView, prelude::*};

use crate::{
    Error,
    evidence::Rect,
    geometry::median,
    network::{Embedded, failed},
    ocr::frame::Frame,
    segment::{Bitmap, Components, sample::rows},
};

/// Input pixels along the side of an output cell. Cores are marked in quarters of a cell, in the first four planes.
const CELL: usize = 4;
const WATERMARK: usize = 4;
const LOG_EM: usize = 5;
const COSINE: usize = 6;
const SINE: usize = 7;
const COLUMN: usize = 8;
/// The em, in input pixels, whose log is given as zero.
const USUAL_EM: f32 = 20.0;
/// The sides of the input are multiples of this.
const ALIGNMENT: usize = 32;
/// The logit from which a place is in a core.
const IN_CORE: f32 = -0.2;
/// In ems: the height of the band that is read, how far it reaches past each end of the core, and the least area of a core.
const BAND_HEIGHT: f32 = 1.25;
const END_MARGIN: f32 = 0.35;
const LEAST_CORE: f32 = 0.12;
/// A shorter core, in ems, is too short to show its own direction, or a bend.
const LEAST_FITTED: f32 = 2.5;
const LEAST_BENT: f32 = 12.0;
/// A line whose ends are off level by less than this, in ems, is level. So is a short one within `LEVEL_DEGREES`.
const LEVEL_DRIFT: f32 = 0.12;
const LEVEL_DEGREES: f32 = 8.0;
/// The cosine of the angle within which a line counts as running along an axis.
const UPRIGHT: f32 = 0.96;
/// Pieces of one line are at most this far apart along it, and across it, in ems.
const JOINED_GAP: (f32, f32) = (1.1, 0.25);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Text,
    /// Its characters stand one above another.
    Column,
    Watermark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub frame: Frame,
    /// How far its ends lie below its middle, in pixels, as a lens bends lines.
    pub sag: f32,
    /// The height of its end over that of its start, as in perspective.
    pub taper: f32,
    pub role: Role,
}

impl Line {
    pub fn em(self) -> f32 {
        self.frame.height / BAND_HEIGHT
    }

    /// Where it does not run from left to right: the same place read backwards and, if it is upright, as a column.
    pub fn other_ways(self) -> impl Iterator<Item = Self> {
        let (across, down) = self.frame.along;
        let role = if self.role == Role::Column { Role::Text } else { self.role };
        let backwards = Self { frame: self.frame.turned().turned(), sag: -self.sag, taper: self.taper.recip(), role };
        let [down_line, up_line] = if down > 0.0 { [self, backwards] } else { [backwards, self] };
        let upright = [Self { role: Role::Column, ..down_line }, Self { role, ..down_line }, up_line];
        let ways = if down.abs() > UPRIGHT { upright.to_vec() } else { vec![backwards] };
        ways.into_iter()
            .filter(move |way| across < UPRIGHT && (way.role, way.frame.along) != (self.role, self.frame.along))
    }

    pub fn rect(self) -> Rect {
        self.frame.bounds(0.0, self.frame.length)
    }
}

/// A place in a core, with what the network says of the line there.
#[derive(Clone, Copy)]
struct Spot {
    at: (f32, f32),
    em: f32,
    along: (f32, f32),
    is_column: bool,
}

fn dot(a: (f32, f32), b: (f32, f32)) -> f32 {
    a.0 * b.0 + a.1 * b.1
}

/// The least-squares slope of the second of each pair on the first.
fn slope(pairs: impl Iterator<Item = (f32, f32)> + Clone) -> f32 {
    let count = pairs.clone().count() as f32;
    let mean = pairs.clone().fold((0.0, 0.0), |sum, pair| (sum.0 + pair.0 / count, sum.1 + pair.1 / count));
    let (spread, both) =
        pairs.fold((0.0, 0.0), |sum, (x, y)| (sum.0 + (x - mean.0).powi(2), sum.1 + (x - mean.0) * (y - mean.1)));
    if spread > 0.0 { both / spread } else { 0.0 }
}

/// The line through a core.
fn fit(spots: &[Spot], is_watermark: bool) -> Line {
    let mean = |of: &dyn Fn(&Spot) -> f32| spots.iter().map(of).sum::<f32>() / spots.len() as f32;
    let (em, middle) =
        (median(spots.iter().map(|spot| spot.em)).unwrap_or(1.0), (mean(&|it| it.at.0), mean(&|it| it.at.1)));
    let placed = |angle: f32| {
        let (sin, cos) = angle.sin_cos();
        let offsets = spots.iter().map(move |spot| (spot.at.0 - middle.0, spot.at.1 - middle.1));
        offsets.map(move |offset| (dot(offset, (cos, sin)), dot(offset, (-sin, cos))))
    };
    let ends = |angle: f32| placed(angle).fold((0.0f32, 0.0f32), |ends, (u, _)| (ends.0.min(u), ends.1.max(u)));
    let mut angle = mean(&|spot| spot.along.1).atan2(mean(&|spot| spot.along.0));
    let length = ends(angle).1 - ends(angle).0;
    let is_fitted = length > LEAST_FITTED * em;
    if is_fitted {
        angle += slope(placed(angle)).atan();
    }
    let quarters = (angle / std::f32::consts::FRAC_PI_2).round();
    let off = (angle - quarters * std::f32::consts::FRAC_PI_2).abs();
    let is_square = if is_fitted { off * length / 2.0 < LEVEL_DRIFT * em } else { off.to_degrees() < LEVEL_DEGREES };
    let along = if is_square {
        angle = quarters * std::f32::consts::FRAC_PI_2;
        (angle.cos().round(), angle.sin().round())
    } else {
        (angle.cos(), angle.sin())
    };
    let (first, last) = ends(angle);
    let (center, half) = (first.midpoint(last), (last - first) / 2.0 + END_MARGIN * em);
    let outward = placed(angle).map(|(u, v)| (((u - center) / half).powi(2), v));
    let (sag, taper) = if length > LEAST_BENT * em {
        let sizes = placed(angle).zip(spots).map(|((u, _), spot)| (u, spot.em.ln()));
        (slope(outward.clone()), (2.0 * half * slope(sizes)).exp())
    } else {
        (0.0, 1.0)
    };
    let role = match () {
        () if is_watermark => Role::Watermark,
        () if mean(&|spot| f32::from(spot.is_column)) > 0.5 && along.1 > along.0.abs() => Role::Column,
        () => Role::Text,
    };
    let center = (middle.0 + center * along.0, middle.1 + center * along.1);
    Line { frame: Frame { center, along, length: 2.0 * half, height: BAND_HEIGHT * em }, sag, taper, role }
}

/// Whether two cores are pieces of one line.
fn continues(a: Line, b: Line) -> bool {
    let (long, short) = if a.frame.length > b.frame.length { (a.frame, b.frame) } else { (b.frame, a.frame) };
    let (offset, em) = ((short.center.0 - long.center.0, short.center.1 - long.center.1), a.em().max(b.em()));
    let gap = dot(offset, long.along).abs() - (long.length + short.length) / 2.0 + 2.0 * END_MARGIN * em;
    gap < JOINED_GAP.0 * em
        && dot(offset, (-long.along.1, long.along.0)).abs() < JOINED_GAP.1 * em
        && dot(long.along, short.along) > 0.95
        && 4.0 * a.em().min(b.em()) > 3.0 * em
}

/// The lines in the network's output. `origin` and `shrink` place its input in the picture.
fn lines_in(cells: NdTensorView<f32, 3>, origin: (i32, i32), shrink: usize) -> Vec<Line> {
    let [_, rows, columns] = cells.shape();
    let lines = |is_watermark: bool| {
        let mut cores = Bitmap::new(Rect::new(0, 0, 2 * columns as i32, 2 * rows as i32));
        for (y, x) in (0..2 * rows).flat_map(|y| (0..2 * columns).map(move |x| (y, x))) {
            if cells[[if is_watermark { WATERMARK } else { y % 2 * 2 + x % 2 }, y / 2, x / 2]] > IN_CORE {
                cores.fill(Rect::new(x as i32, y as i32, 1, 1), true);
            }
        }
        let side = (CELL * shrink) as f32 / 2.0;
        let spot = |(x, y): (i32, i32)| {
            let plane = |plane: usize| cells[[plane, y as usize / 2, x as usize / 2]];
            Spot {
                at: (origin.0 as f32 + (x as f32 + 0.5) * side, origin.1 as f32 + (y as f32 + 0.5) * side),
                em: USUAL_EM * plane(LOG_EM).clamp(-1.5, 2.0).exp() * shrink as f32,
                along: (plane(COSINE), plane(SINE)),
                is_column: plane(COLUMN) > 0.0,
            }
        };
        let cores = Components::of(&cores).points_of(|_| true).into_iter();
        let mut cores: Vec<Vec<Spot>> = cores.map(|(_, points)| points.into_iter().map(spot).collect()).collect();
        cores.retain(|core| core.len() as f32 * side * side >= LEAST_CORE * core[core.len() / 2].em.powi(2));
        let pieces: Vec<Line> = cores.iter().map(|core| fit(core, is_watermark)).collect();
        let grid = crate::geometry::Grid::new(pieces.iter().map(|piece| piece.rect()));
        let mut sets = crate::geometry::Sets::new(pieces.len());
        for (index, &piece) in pieces.iter().enumerate() {
            let near = grid.touching(piece.rect().grown(piece.em() as i32, piece.em() as i32));
            near.filter(|&other| continues(piece, pieces[other])).for_each(|other| sets.join(index, other));
        }
        sets.gather(cores).into_iter().map(move |cores| fit(&cores.concat(), is_watermark))
    };
    lines(false).chain(lines(true)).collect()
}

/// `area` as the network takes it: shrunk, in planes, and with its last row and column repeated up to the alignment.
fn planes(pixels: &RgbImage, area: Rect, shrink: usize) -> NdTensor<f32, 4> {
    let (width, height) = (area.width as usize / shrink, area.height as usize / shrink);
    let mut sums = vec![[0u32; 3]; width * height];
    for (y, row) in rows(pixels, area).take(height * shrink).enumerate() {
        for (sum, cell) in sums[y / shrink * width..].iter_mut().zip(row.chunks_exact(shrink)) {
            cell.iter().for_each(|pixel| *sum = std::array::from_fn(|i| sum[i] + u32::from(pixel[i])));
        }
    }
    let [rows, columns] = [height, width].map(|side| side.next_multiple_of(ALIGNMENT));
    let (mut values, scale) = (Vec::with_capacity(3 * rows * columns), 1.0 / (64 * shrink * shrink) as f32);
    for (plane, y) in (0..3).flat_map(|plane| (0..rows).map(move |y| (plane, y.min(height - 1)))) {
        values.extend((0..columns).map(|x| sums[y * width + x.min(width - 1)][plane] as f32 * scale - 2.0));
    }
    NdTensor::from_data([1, 3, rows, columns], values)
}

pub(super) struct LineFinder(Embedded);

impl LineFinder {
    pub fn new() -> Self {
        Self(Embedded::new(include_bytes!("../../../models/finder.onnx")))
    }

    /// The lines in `area`, looked at `shrink` times smaller. That must leave at least a pixel.
    pub fn find(&self, pixels: &RgbImage, area: Rect, shrink: usize) -> Result<Vec<Line>, Error> {
        let output = self.0.model()?.run_one(planes(pixels, area, shrink).into(), None).map_err(failed)?;
        let cells = NdTensor::<f32, 4>::try_from(output).map_err(failed)?;
        Ok(lines_in(cells.slice(0), (area.x, area.y), shrink))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_core_gives_its_line_although_the_direction_is_told_roughly(degrees in -179.0f32..180.0, error in -8.0f32..8.0, ems in 6..40) {
            let ((sin, cos), told) = (degrees.to_radians().sin_cos(), (degrees + error).to_radians().sin_cos());
            let spot = |(u, v): (f32, f32)| Spot {
                at: (500.0 + u * cos - v * sin, 300.0 + u * sin + v * cos), em: 20.0, along: (told.1, told.0), is_column: false,
            };
            let places = (-5 * ems..=5 * ems).flat_map(|u| [-2.0, 0.0, 2.0].map(|v| (2.0 * u as f32, v)));
            let Line { frame, sag, .. } = fit(&places.map(spot).collect::<Vec<_>>(), false);
            let end = frame.point(frame.length - END_MARGIN * 20.0, frame.height / 2.0);
            let wanted = spot((10.0 * ems as f32, 0.0)).at;
            prop_assert!((end.0 - wanted.0).hypot(end.1 - wanted.1) < 1.0 + LEVEL_DRIFT * 20.0 && sag.abs() < 0.5);
        }
    }
}
