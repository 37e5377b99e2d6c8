//! The screen model's answers for each small square of the image. `training/screens/targets.py` has the same layout.

use std::sync::LazyLock;

use super::planes::Planes;
use crate::{
    evidence::Rect,
    geometry::Grid,
    segment::{Bitmap, Components},
};

/// Input pixels along the side of a cell.
pub(super) const CELL: i32 = 4;
const OUTPUTS: usize = 29;
/// The first outputs are logits: of no element, and then of each kind. They are stored less the first.
pub(super) const KINDS: std::ops::Range<usize> = 1..10;
/// The first of four outputs: how many cells away the left, top, right and bottom of the control or icon are.
pub(super) const CONTROL_EDGES: usize = 10;
pub(super) const ICON_EDGES: usize = 15;
/// Outputs are stored as whole numbers of this part of one.
const UNIT: f32 = 0.125;

/// `exp` of each stored value, indexed by its bits.
static ODDS: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|bits| (f32::from(bits as i8) * UNIT).exp()));

/// Something that the model gives a probability for, numbered by its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trait {
    Icon = 14,
    /// Of a tab.
    Current = 19,
    Selected,
    Table,
    Chart,
    Diagram,
    Code,
    Picture,
    Dialog,
    /// By a person, over the screenshot.
    Drawn,
    Text,
}

#[derive(Clone, Copy)]
pub(super) struct Cell([i8; OUTPUTS]);

impl Cell {
    pub fn odds(&self, output: usize) -> f32 {
        ODDS[usize::from(self.0[output] as u8)]
    }

    pub fn chance(&self, of: Trait) -> f32 {
        self.odds(of as usize) / (1.0 + self.odds(of as usize))
    }

    pub fn value(&self, output: usize) -> f32 {
        f32::from(self.0[output]) * UNIT
    }
}

#[derive(Clone, Default)]
pub(crate) struct Cells {
    /// In cells.
    pub(super) bounds: Rect,
    /// Pixels of the image along the side of a cell.
    pub(super) side: f32,
    /// Row by row.
    pub(super) list: Vec<Cell>,
}

impl Cells {
    pub(super) fn new(planes: &Planes) -> Self {
        let [columns, rows] = [planes.width, planes.height].map(|length| (length + CELL - 1) / CELL);
        let bounds = Rect::new(0, 0, columns, rows);
        Self { bounds, side: planes.step * CELL as f32, list: vec![Cell([0; OUTPUTS]); bounds.area() as usize] }
    }

    /// Keeps the `kept` part of the network's `output` for `tile`. Both are in cells.
    pub(super) fn store(&mut self, output: &[f32], tile: Rect, kept: Rect) {
        for y in kept.y..kept.bottom() {
            let cells = &mut self.list[(y * self.bounds.width + kept.x) as usize..][..kept.width as usize];
            let start = ((y - tile.y) * tile.width + kept.x - tile.x) as usize;
            for (index, plane) in output.chunks(tile.area() as usize).enumerate() {
                let base = f32::from(KINDS.contains(&index));
                for (cell, (value, none)) in cells.iter_mut().zip(plane[start..].iter().zip(&output[start..])) {
                    let units = (value - base * none) / UNIT;
                    cell.0[index] = (units + 0.5f32.copysign(units)) as i8;
                }
            }
        }
    }

    /// The box in pixels of these left, top, right and bottom edges, which are in cells.
    pub(super) fn in_pixels(&self, edges: [f32; 4]) -> Rect {
        let [left, top, right, bottom] = edges.map(|edge| (edge * self.side).round() as i32);
        Rect::from_edges(left, top, right, bottom)
    }

    /// The cells whose centres lie in `rect`, or else the one at its middle.
    fn under(&self, rect: Rect) -> Rect {
        let along = |start: i32, length: i32| {
            let (middle, half) = (start as f32 + length as f32 / 2.0, (length as f32).max(self.side) / 2.0);
            [middle - half, middle + half].map(|end| (end / self.side - 0.5).ceil() as i32)
        };
        let ([left, right], [top, bottom]) = (along(rect.x, rect.width), along(rect.y, rect.height));
        let area = Rect::from_edges(left, top, right, bottom).intersection(self.bounds);
        if area.is_empty() { Rect::default() } else { area }
    }

    /// The cells under a box of the image.
    pub(super) fn within(&self, rect: Rect) -> impl Iterator<Item = &Cell> + Clone {
        let area = self.under(rect);
        let row = move |y: i32| &self.list[(y * self.bounds.width + area.x) as usize..][..area.width as usize];
        (area.y..area.bottom()).flat_map(row)
    }

    /// The mean probability of a trait over a box of the image.
    pub fn chance(&self, of: Trait, rect: Rect) -> f32 {
        self.within(rect).map(|cell| cell.chance(of)).sum::<f32>() / self.under(rect).area().max(1) as f32
    }

    /// The box, in pixels, of each cell in `rect` that has the trait.
    pub fn likely_in(&self, of: Trait, rect: Rect) -> impl Iterator<Item = Rect> {
        let area = self.under(rect);
        let places = (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| (x, y)));
        let likely = places.filter(move |&(x, y)| self.list[(y * self.bounds.width + x) as usize].0[of as usize] > 0);
        likely.map(|(x, y)| self.in_pixels([x, y, x + 1, y + 1].map(|edge| edge as f32)))
    }

    /// The box, in pixels, of each connected patch of cells whose probability is above `likely_from`.
    fn patches(&self, of: Trait, likely_from: f32) -> Vec<Rect> {
        let mut likely = Bitmap::new(self.bounds);
        for (index, _) in (0..).zip(&self.list).filter(|(_, cell)| cell.chance(of) > likely_from) {
            likely.fill(Rect::new(index % self.bounds.width, index / self.bounds.width, 1, 1), true);
        }
        let edges = |rect: Rect| [rect.x, rect.y, rect.right(), rect.bottom()].map(|edge| edge as f32);
        let components = if self.list.is_empty() { Vec::new() } else { Components::of(&likely).list };
        components.iter().map(|patch| self.in_pixels(edges(patch.rect))).collect()
    }

    /// The patches that are at least `least` pixels each way, once those whose boxes come within `reach` are joined.
    pub fn areas(&self, of: Trait, likely_from: f32, least: i32, reach: i32) -> Vec<Rect> {
        let mut patches = self.patches(of, likely_from);
        patches.retain(|patch| patch.width.max(patch.height) >= least);
        let joined = Grid::new(patches.iter().copied()).clusters(|patch| patch.grown(reach, reach)).gather(patches);
        joined.into_iter().filter_map(Rect::around).filter(|area| area.width.min(area.height) >= least).collect()
    }
}
