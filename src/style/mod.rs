//! Measures how a page is drawn: boxes, fills, borders, corners, shadows, fonts and spacing.
//!
//! ```no_run
//! use image_evidence::{Engine, Picture, style};
//!
//! let picture = Picture::open("mock-up.png")?;
//! let evidence = Engine::new()?.read(&picture)?;
//! println!("{:?}", style::measure(&picture, &evidence, None)?.page.paint);
//! # Ok::<(), image_evidence::Error>(())
//! ```

pub(crate) mod blend;
mod border;
mod corners;
pub(crate) mod css;
mod density;
pub(crate) mod elements;
mod flow;
pub(crate) mod frame;
mod gradient;
pub(crate) mod lettering;
mod nesting;
pub(crate) mod shadow;
#[cfg(test)]
pub(crate) mod tests;

use image::RgbImage;

use self::frame::Frame;
use crate::{
    Error, Evidence, Picture,
    evidence::{Paint, Rect, Styles},
    geometry::{Grid, median},
};

/// The font size, in pixels, that is assumed in an image without text.
const DEFAULT_EM: f32 = 14.0;

/// An image, and what sets the tolerances in it.
#[derive(Clone, Copy)]
pub(crate) struct Canvas<'a> {
    pub pixels: &'a RgbImage,
    /// The font size of most blocks, in pixels.
    pub em: f32,
    /// Whether compression may have roughened it.
    pub is_lossy: bool,
}

impl<'a> Canvas<'a> {
    pub fn new(pixels: &'a RgbImage, evidence: &Evidence) -> Self {
        let em = median(evidence.ocr.blocks.iter().map(lettering::size)).unwrap_or(DEFAULT_EM);
        Self { pixels, em, is_lossy: ["JPEG", "WebP"].contains(&evidence.metadata.format.as_str()) }
    }

    pub fn bounds(self) -> Rect {
        Rect::of_size(self.pixels.dimensions())
    }

    /// This many body text heights, in pixels.
    pub fn ems(self, count: f32) -> i32 {
        (count * self.em).round() as i32
    }

    /// A box's border, corners and shadow, in the image's pixels.
    pub fn outline(self, frame: &Frame) -> Paint {
        let (border_radius, box_shadow) = (corners::radii(self, frame), shadow::fit(self, frame));
        Paint { border: frame.border, border_radius, box_shadow, ..Paint::default() }
    }

    /// The same with its fill, which is not looked for under `contents`.
    fn paint(self, frame: &Frame, contents: &Grid) -> Paint {
        let gradient = (!frame.is_flat()).then(|| gradient::fit(self, frame.inner(), contents)).flatten();
        Paint { background: gradient.is_none().then_some(frame.fill), gradient, ..self.outline(frame) }
    }
}

/// The styles of the whole `picture`, of which `evidence` was read.
///
/// `density` is the image's pixels to one CSS pixel, from 0.5 to 8. Without it, the file's name and DPI may tell.
pub fn measure(picture: &Picture, evidence: &Evidence, density: Option<f32>) -> Result<Styles, Error> {
    let canvas = Canvas::new(picture.pixels(), evidence);
    let density = density::of(picture, canvas.em, density)?;
    let mut page = nesting::page(canvas, elements::collect(canvas, evidence));
    density::to_css_pixels(&mut page, density.unwrap_or(1.0));
    Ok(Styles { density, page })
}
