//! Lines that run a little uphill or down, as in a photograph taken by hand.

use image::{Rgb, RgbImage};

use crate::{
    evidence::Rect,
    geometry::median,
    segment::{Bitmap, Blob, ink_box, sample::color_at},
};

/// A line's true band: at column `x` it covers `band`'s rows, moved down by `slope * (x - band.x)`.
pub(super) struct Tilt {
    slope: f32,
    pub band: Rect,
}

impl Tilt {
    /// `None` for a level line, or one that following a slope would not fit clearly better.
    pub fn of(rect: Rect, blobs: &[Blob], mask: &Bitmap) -> Option<Self> {
        if rect.width < 4 * rect.height || rect.height < 12 {
            return None;
        }
        let step = rect.height.max(rect.width / 24);
        let piece = |x: i32| {
            let column = Rect { x, width: step, ..rect };
            let inside = blobs.iter().map(|blob| blob.rect.intersection(column)).filter(|part| !part.is_empty());
            let extent = |part: Rect| mask.extent(Rect::from_edges(part.x, part.y - 1, part.right(), part.bottom()));
            Rect::around(inside.filter_map(extent)).map(ink_box)
        };
        let pieces: Vec<Rect> = (rect.x..rect.right()).step_by(step as usize).filter_map(piece).collect();
        let pairs = || pieces.iter().zip(&pieces[pieces.len().div_ceil(2)..]);
        let slope = |y: fn(&Rect) -> i32| {
            median(pairs().map(|(a, b)| (y(b) - y(a)) as f32 / (b.center().0 - a.center().0) as f32))
        };
        // Tops and bottoms must agree, or it is only that some letters are taller.
        let (top, bottom) = (slope(|piece| piece.y)?, slope(|piece| piece.bottom())?);
        let slope = top.midpoint(bottom);
        let levelled =
            |piece: &Rect| Rect { y: piece.y - (slope * (piece.center().0 - rect.x) as f32).round() as i32, ..*piece };
        let band = Rect { x: rect.x, width: rect.width, ..Rect::around(pieces.iter().map(levelled))? };
        (top * bottom > 0.0 && (top - bottom).abs() < slope.abs() && 10 * band.height <= 9 * rect.height)
            .then_some(Self { slope, band })
    }

    /// The band and `margin` pixels round it, made level.
    pub fn level(&self, pixels: &RgbImage, margin: i32) -> RgbImage {
        let area = self.band.grown(margin, margin);
        RgbImage::from_fn(area.width as u32, area.height as u32, |x, y| {
            let x = area.x + x as i32;
            let y = (area.y + y as i32) as f32 + self.slope * (x - self.band.x) as f32;
            let [above, below] = [0, 1].map(|step| color_at(pixels, x, y.floor() as i32 + step).0.map(f32::from));
            Rgb(std::array::from_fn(|i| (above[i] + (below[i] - above[i]) * (y - y.floor())) as u8))
        })
    }
}
