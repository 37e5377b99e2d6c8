//! Says what stands where. The screen model finds things, and the control reader and the icon namer look at each from
//! close up. `training/screens/` defines all three.

mod cells;
mod controls;
mod crops;
mod groups;
mod icons;
mod planes;
mod spots;

use std::sync::LazyLock;

use image::RgbImage;
use rten::Model;
use rten_tensor::{NdTensor, NdTensorView};

use self::{cells::CELL, controls::ControlReader, icons::Namer, planes::Planes};
pub(crate) use self::{
    cells::{Cells, Trait},
    controls::Element,
    icons::SeenIcon,
    spots::Spots,
};
use crate::{
    Error,
    evidence::Rect,
    network::{failed, load},
};

static WEIGHTS: &[u8] = include_bytes!("../../models/screen.onnx");

/// The body text's font size in the model's input, in pixels.
const INPUT_EM: f32 = 7.0;
/// Larger text than this, in pixels, is a headline or a caption, and says nothing of the screen's density.
const LARGEST_BODY_EM: f32 = 56.0;
/// The model halves its input five times, so the input's sides are multiples of this.
const ALIGNMENT: i32 = 32;
/// A large input is shown in tiles of this side, in input pixels, which bounds memory.
const TILE: i32 = 1536;
/// Of each tile, this many input pixels along an inner edge are only context.
const TILE_MARGIN: i32 = 128;

/// What the models saw in one image.
#[derive(Clone, Default)]
pub(crate) struct Sight {
    pub cells: Cells,
    /// Controls and tags.
    pub elements: Vec<Element>,
    pub icons: Vec<SeenIcon>,
}

pub(crate) struct ScreenModel {
    network: Model,
    controls: ControlReader,
    namer: Namer,
}

/// The stretches of a side that are shown to the model, each with the part of it whose answers are kept.
fn tiles_along(length: i32) -> impl Iterator<Item = [(i32, i32); 2]> {
    let stride = if length <= TILE { TILE } else { TILE - 2 * TILE_MARGIN };
    (0..length).step_by(stride as usize).map(move |start| {
        let end = (start + stride).min(length);
        [((start - TILE_MARGIN).max(0), (end + TILE_MARGIN).min(length)), (start, end)]
    })
}

impl ScreenModel {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { network: load(WEIGHTS)?, controls: ControlReader::new()?, namer: Namer::new()? })
    }

    /// Stands for the weights of the three networks.
    pub fn version() -> &'static [String; 3] {
        static DIGESTS: LazyLock<[String; 3]> =
            LazyLock::new(|| [WEIGHTS, controls::WEIGHTS, icons::WEIGHTS].map(crate::input::sha256));
        &DIGESTS
    }

    /// `em` is the font size of the body text, in pixels.
    pub fn look(&self, pixels: &RgbImage, spots: &Spots, em: f32) -> Result<Sight, Error> {
        let em = em.min(LARGEST_BODY_EM);
        let cells = self.cells(&Planes::of(pixels, (em / INPUT_EM).max(1.0)))?;
        let (elements, icons) = rayon::join(
            || self.controls.read(pixels, &groups::controls(&cells, spots), em),
            || self.namer.name(pixels, &groups::icons(&cells, spots), em),
        );
        Ok(Sight { elements: elements?, icons: icons?, cells })
    }

    fn cells(&self, planes: &Planes) -> Result<Cells, Error> {
        let mut cells = Cells::new(planes);
        for [(top, bottom), kept_rows] in tiles_along(planes.height) {
            for [(left, right), kept_columns] in tiles_along(planes.width) {
                let aligned = |length: i32| (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
                let tile = Rect::new(left, top, aligned(right - left), aligned(bottom - top));
                let input = planes.tile(tile);
                let shape = [1, planes::COUNT, tile.height as usize, tile.width as usize];
                let output = self.network.run_one(NdTensorView::from_data(shape, &input[..]).into(), None);
                let output = NdTensor::<f32, 4>::try_from(output.map_err(failed)?).map_err(failed)?.into_data();
                let in_cells = |rect: Rect| {
                    let [right, bottom] = [rect.right(), rect.bottom()].map(|end| (end + CELL - 1) / CELL);
                    Rect::from_edges(rect.x / CELL, rect.y / CELL, right, bottom)
                };
                let kept = Rect::from_edges(kept_columns.0, kept_rows.0, kept_columns.1, kept_rows.1);
                cells.store(&output, in_cells(tile), in_cells(kept));
            }
        }
        Ok(cells)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn tiles_answer_for_every_pixel_once_and_stay_small(length in 1..9000) {
            let mut reached = 0;
            for [shown, kept] in tiles_along(length) {
                prop_assert!(kept.0 == reached && shown.0 <= kept.0 && kept.1 <= shown.1);
                prop_assert!(shown.1 - shown.0 <= TILE && shown.0 % ALIGNMENT == 0);
                reached = kept.1;
            }
            prop_assert_eq!(reached, length);
        }
    }
}
