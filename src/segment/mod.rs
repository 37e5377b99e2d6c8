//! Finds flat surfaces, straight boundaries and blobs of ink once, for OCR, scan and structure alike.

mod bitmap;
mod blobs;
mod boundaries;
mod components;
mod edges;
pub(crate) mod sample;
pub(crate) mod snap;
mod surfaces;

use image::RgbImage;

pub(crate) use self::{
    bitmap::Bitmap,
    blobs::{Blob, ink_box},
    components::Components,
    surfaces::Surface,
};
use crate::evidence::Rect;

pub(crate) struct Segments {
    pub blobs: Vec<Blob>,
    /// The edges of the blobs.
    pub mask: Bitmap,
    /// Every edge, however faint.
    pub faint: Bitmap,
    /// Long straight edges, one pixel thick. Each lies on the row or column just before a change of colour.
    pub boundaries: Vec<Rect>,
    pub surfaces: Vec<Surface>,
}

pub(crate) fn segment(pixels: &RgbImage) -> Segments {
    let from_edges = || {
        let [sharp, faint] = edges::find(pixels);
        let boundaries = boundaries::find(pixels, &faint, &sharp);
        (blobs::find(pixels, sharp, &boundaries), faint.either(), boundaries)
    };
    let (((blobs, mask), faint, boundaries), surfaces) = rayon::join(from_edges, || surfaces::find(pixels));
    Segments { blobs, mask, faint, boundaries, surfaces }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{evidence::Color, testing::painted};

    #[test]
    fn a_stroke_is_a_blob_and_a_frame_is_rules() {
        let (frame, stroke) = (Rect::new(10, 10, 200, 40), Rect::new(30, 20, 2, 14));
        let found = segment(&painted(243, 61, &[(frame, [0; 3]), (frame.grown(-1, -1), [255; 3]), (stroke, [0; 3])]));
        assert_eq!(found.blobs.iter().map(|blob| blob.rect).collect::<Vec<_>>(), [stroke]);
        assert_eq!(found.boundaries.iter().filter(|edge| !stroke.grown(1, 1).contains(**edge)).count(), 8);
    }

    #[test]
    fn an_edge_beside_two_panes_is_a_boundary_of_each() {
        let panes = [
            (Rect::new(0, 0, 40, 200), [0x25; 3]),
            (Rect::new(40, 0, 60, 120), [0x1E; 3]),
            (Rect::new(40, 120, 60, 80), [0x10; 3]),
        ];
        let found = segment(&painted(100, 200, &panes)).boundaries;
        assert!(found.contains(&Rect::new(39, 0, 1, 120)) && found.contains(&Rect::new(39, 120, 1, 80)), "{found:?}");
    }

    #[test]
    fn close_colours_are_separate_surfaces() {
        let (side, editor) = (Rect::new(0, 0, 40, 50), Rect::new(40, 0, 60, 50));
        let found = segment(&painted(100, 50, &[(side, [0x25; 3]), (editor, [0x1E; 3])]));
        let surfaces: Vec<_> = found.surfaces.iter().map(|surface| (surface.rect, surface.color)).collect();
        assert_eq!(surfaces, [(side, Color([0x25; 3])), (editor, Color([0x1E; 3]))]);
    }
}
