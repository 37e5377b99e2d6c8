//! Straight lines, closed boxes and solid shapes. Strokes of text are among them until the text is known.

mod lines;
mod lit;
mod panels;
mod shapes;

use image::RgbImage;

pub(crate) use self::panels::Panel;
use crate::{
    evidence::{Line, Shape},
    segment::Segments,
};

pub(crate) struct Scan {
    pub lines: Vec<Line>,
    /// Largest first.
    pub panels: Vec<Panel>,
    pub shapes: Vec<Shape>,
}

pub(crate) fn scan(pixels: &RgbImage, segments: &Segments) -> Scan {
    Scan {
        lines: lines::find(pixels, &segments.boundaries),
        panels: panels::find(pixels, segments),
        shapes: shapes::find(pixels, &segments.surfaces),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evidence::{Color, Orientation, Rect, ShapeKind},
        segment::segment,
        testing::painted,
    };

    fn scanned(boxes: &[(Rect, [u8; 3])]) -> Scan {
        let pixels = painted(300, 200, boxes);
        scan(&pixels, &segment(&pixels))
    }

    #[test]
    fn a_stroke_is_a_line_and_a_change_of_fill_is_not() {
        let (stroke, color) = (Rect::new(200, 20, 3, 150), [255, 200, 0]);
        let found = scanned(&[(Rect::new(0, 0, 100, 200), [30; 3]), (stroke, color)]);
        assert_eq!(found.lines, [Line { orientation: Orientation::Vertical, rect: stroke, color: Color(color) }]);
    }

    #[test]
    fn a_bordered_box_is_one_panel() {
        let outer = Rect::new(40, 50, 120, 30);
        let found = scanned(&[(outer, [150; 3]), (outer.grown(-1, -1), [250; 3])]);
        let panels: Vec<_> = found.panels.iter().map(|panel| (panel.rect, panel.fill, panel.border)).collect();
        assert_eq!(panels, [(outer, Color([250; 3]), Some(Color([150; 3])))]);
    }

    #[test]
    fn a_solid_square_is_a_shape() {
        let square = Rect::new(40, 50, 30, 30);
        let found = scanned(&[(square, [240, 140, 30])]);
        assert_eq!(found.shapes, [Shape { kind: ShapeKind::Rectangle, rect: square, fill: Color([240, 140, 30]) }]);
    }
}
