//! The areas that strokes and changes of colour wall off, found on a coarse grid of cells.

use super::{ink::Drawing, text::Phrase};
use crate::structure::plane::{Patch, Pixel, Plane, pixels_of};
use crate::{
    evidence::{Color, Rect},
    segment::sample::{background_of, rows},
};

/// The side of a cell, in ems.
const CELL: f32 = 0.14;
/// Walls are thickened by this many ems, which closes dashed outlines and parts nodes from thick branches.
const THICKENING: f32 = 0.27;
/// A step between cells, in any channel, that is a wall: on plain paper, and then on ruled or noisy paper.
const WALLS: [u8; 3] = [7, 14, 28];
/// With a greater share of walls than this, the paper is not plain.
const MOST_WALLS: f32 = 0.3;
/// The least wall beside text, where JPEG rings and a gradient differs from the fill that hides the text.
const WALL_BY_TEXT: u8 = 22;

pub(super) struct Faces {
    /// The side of a cell, in pixels.
    pub cell: i32,
    /// How many cells a face stops short of its walls.
    pub inset: i32,
    /// In cells.
    pub list: Vec<Patch>,
    /// The mean colour of each cell, with text hidden.
    pub colors: Plane<Color>,
    /// For each cell, the index of its face.
    owners: Plane<Option<u32>>,
    origin: Pixel,
}

fn mean_colors(drawing: &Drawing, phrases: &[Phrase], cell: i32) -> Plane<Color> {
    let area = drawing.area;
    let mut plain = Plane { bounds: area, values: rows(drawing.pixels, area).collect::<Vec<_>>().concat() };
    phrases.iter().for_each(|text| plain.fill(text.rect.grown(1, 1), background_of(drawing.pixels, text.rect).0));
    let bounds = Rect::new(0, 0, area.width / cell, area.height / cell);
    let mut values = Vec::with_capacity(bounds.area() as usize);
    for band in plain.values.chunks_exact((area.width * cell) as usize) {
        let mut sums = vec![0u32; 3 * area.width as usize];
        for row in band.chunks(area.width as usize) {
            sums.iter_mut().zip(row.as_flattened()).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        let mean =
            |sums: &[u32], channel| (sums[channel..].iter().step_by(3).sum::<u32>() / (cell * cell) as u32) as u8;
        values.extend(sums.chunks_exact(3 * cell as usize).map(|sums| Color([0, 1, 2].map(|at| mean(sums, at)))));
    }
    Plane { bounds, values }
}

impl Faces {
    pub fn find(drawing: &Drawing, phrases: &[Phrase]) -> Self {
        let cell = drawing.ems(CELL).max(2);
        let (colors, origin) = (mean_colors(drawing, phrases, cell), (drawing.area.x, drawing.area.y));
        let thickening = (THICKENING * drawing.em / cell as f32).round().max(1.0) as i32;
        let (bounds, owners) = (colors.bounds, Plane::new(colors.bounds));
        let mut steps = Plane::from_fn(bounds, |(x, y)| {
            let sides = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
            let step =
                |side| if bounds.contains_point(side) { colors.get(side).difference(colors.get((x, y))) } else { 0 };
            sides.into_iter().map(step).max().unwrap_or(0)
        });
        let mut faces = Self { cell, inset: thickening + 1, list: Vec::new(), colors, owners, origin };
        for at in phrases.iter().flat_map(|phrase| pixels_of(faces.cells_of(phrase.rect).grown(2, 2))) {
            steps.set(at, Some(steps.get(at)).filter(|&step| step >= WALL_BY_TEXT).unwrap_or(0));
        }
        let is_rare = |wall: &u8| {
            steps.values.iter().filter(|&step| step >= wall).count() as f32 <= MOST_WALLS * steps.values.len() as f32
        };
        let wall = WALLS.into_iter().find(is_rare).unwrap_or(WALLS[2]);
        faces.list = steps.map(|step| step >= wall).dilated(thickening).map(|is_wall| !is_wall).patches(|_| true);
        for (index, face) in (0..).zip(&faces.list) {
            face.pixels.iter().for_each(|&at| faces.owners.set(at, Some(index)));
        }
        faces
    }

    pub fn cells_of(&self, rect: Rect) -> Rect {
        let (left, top) = (rect.x - self.origin.0, rect.y - self.origin.1);
        let edges = [left, top, left + rect.width + self.cell - 1, top + rect.height + self.cell - 1];
        let [left, top, right, bottom] = edges.map(|edge| edge.div_euclid(self.cell));
        Rect::from_edges(left, top, right, bottom)
    }

    pub fn pixels_of(&self, cells: Rect) -> Rect {
        let (x, y) = (self.origin.0 + cells.x * self.cell, self.origin.1 + cells.y * self.cell);
        Rect::new(x, y, cells.width * self.cell, cells.height * self.cell)
    }

    pub fn owner(&self, cell: Pixel) -> Option<usize> {
        self.owners.get(cell).map(|index| index as usize)
    }

    /// The face that lies under the middle of a box of pixels.
    pub fn under(&self, rect: Rect) -> Option<usize> {
        let cells = self.cells_of(rect);
        crate::geometry::median(pixels_of(cells.grown(-cells.width / 4, 0)).filter_map(|cell| self.owner(cell)))
    }
}
