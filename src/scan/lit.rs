//! The one bright box on a dimmed page. Its sides cross whatever lies behind, so they are no steady edges.

use image::RgbImage;

use super::Panel;
use crate::{
    evidence::Rect,
    segment::sample::{color_at, spread, strip_color, usual_color},
};

/// Nothing on a dimmed page is this bright, of 255.
const BRIGHT: u8 = 200;

pub(super) fn find(pixels: &RgbImage) -> Option<Panel> {
    let page = Rect::of_size(pixels.dimensions());
    // A phone's status bar is not dimmed.
    let inner = page.grown(0, -page.height / 12);
    let lattice = || spread(inner.y, inner.bottom()).flat_map(|y| spread(0, page.width).map(move |x| (x, y)));
    let is_bright = |&(x, y): &(i32, i32)| color_at(pixels, x, y).luma() >= BRIGHT;
    let mut rect = Rect::around(lattice().filter(is_bright).map(|(x, y)| Rect::new(x, y, 1, 1)))?;
    let (inside, bright) =
        (lattice().filter(|&point| rect.contains_point(point)).count(), lattice().filter(is_bright).count());
    if 10 * bright < 7 * inside || rect.width.min(rect.height) < 40 {
        return None;
    }
    let strips = |rect: Rect, out: i32| {
        let (row, column) = (Rect { height: 1, ..rect }, Rect { width: 1, ..rect });
        [
            Rect { y: rect.y - out, ..row },
            Rect { y: rect.bottom() - 1 + out, ..row },
            Rect { x: rect.x - out, ..column },
            Rect { x: rect.right() - 1 + out, ..column },
        ]
    };
    while let Some(lit) = strips(rect, 1).into_iter().find(|&strip| strip_color(pixels, strip).luma() >= BRIGHT) {
        rect = Some(rect.union(lit)).filter(|&grown| page.grown(-2, -2).contains(grown))?;
    }
    let (fill, outside) = (usual_color(pixels, rect), strips(rect, 4).map(|strip| strip_color(pixels, strip)));
    let is_crisp = strips(rect, -2).iter().all(|&strip| strip_color(pixels, strip).difference(fill) <= 12);
    (is_crisp && outside.iter().all(|color| color.luma() < BRIGHT - 30)).then_some(Panel {
        rect,
        fill,
        border: None,
        outside,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::painted;

    #[test]
    fn a_white_box_over_dim_stripes_is_found_only_while_the_page_is_dim() {
        let dialog = Rect::new(45, 120, 180, 230);
        let over = |paper: [u8; 3]| {
            let stripes = (0..9).map(|row| (Rect::new(20, 30 + 55 * row, 230, 33), [44, 69, 110]));
            let boxes: Vec<_> =
                [(Rect::new(0, 0, 270, 540), paper)].into_iter().chain(stripes).chain([(dialog, [255; 3])]).collect();
            find(&painted(270, 540, &boxes)).map(|panel| panel.rect)
        };
        assert_eq!((over([122; 3]), over([240; 3])), (Some(dialog), None));
    }
}
