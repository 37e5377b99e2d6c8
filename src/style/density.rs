//! From the image's pixels to CSS pixels.

use crate::{
    Error, ErrorKind, Picture,
    evidence::{Element, Paint},
};

const ALLOWED: std::ops::RangeInclusive<f32> = 0.5..=8.0;
/// What screenshot tools write as DPI: macOS counts from 72, and Windows from 96.
const BY_DPI: [(u32, f32); 6] = [(96, 1.0), (120, 1.25), (144, 2.0), (168, 1.75), (192, 2.0), (216, 3.0)];
/// Both write 144 DPI. Body text of fewer pixels than this is too small for 2x, and so is at Windows's 1.5x.
const SMALLEST_TEXT_AT_2X: f32 = 23.0;

/// The density that is `given`, or else what the file's name (`logo@2x.png`) or its DPI says.
pub(super) fn of(picture: &Picture, em: f32, given: Option<f32>) -> Result<Option<f32>, Error> {
    if let Some(density) = given.filter(|density| !ALLOWED.contains(density)) {
        let message = format!("the density is {density}: give {} to {}", ALLOWED.start(), ALLOWED.end());
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let named = || picture.source().path.as_ref()?.rsplit_once('@')?.1.split_once("x.")?.0.parse().ok();
    let by_dpi = || match picture.metadata().dpi? {
        144 if em < SMALLEST_TEXT_AT_2X => Some(1.5),
        dpi => BY_DPI.iter().find(|known| known.0 == dpi).map(|known| known.1),
    };
    Ok(given.or_else(|| named().filter(|density| ALLOWED.contains(density))).or_else(by_dpi))
}

impl Paint {
    /// Divides its lengths by `density`, and rounds them.
    pub(crate) fn scale_down(&mut self, density: f32) {
        // Browsers round a border down to whole pixels of the screen.
        let whole =
            |width: f32| Some((width / density - 0.1).ceil()).filter(|css| (css * density).floor() <= width + 0.25);
        if let Some(border) = &mut self.border {
            border.width = whole(border.width).unwrap_or((2.0 * border.width / density).round() / 2.0).max(0.5);
        }
        let shadow = self.box_shadow.iter_mut().flat_map(|it| [&mut it.x, &mut it.y, &mut it.blur, &mut it.spread]);
        self.border_radius.iter_mut().flatten().chain(shadow).for_each(|length| scale_down(length, density));
    }
}

fn scale_down(length: &mut f32, density: f32) {
    // Adding zero turns -0 into 0.
    *length = (*length / density).round() + 0.0;
}

/// Converts all lengths but the boxes.
pub(super) fn to_css_pixels(element: &mut Element, density: f32) {
    element.paint.scale_down(density);
    let font = element.font.iter_mut().flat_map(|font| std::iter::once(&mut font.size).chain(&mut font.line_height));
    (element.padding.iter_mut().flatten().flatten())
        .chain(element.flow.iter_mut().flat_map(|flow| &mut flow.gaps))
        .chain(font)
        .for_each(|length| scale_down(length, density));
    element.children.iter_mut().for_each(|child| to_css_pixels(child, density));
}
