//! The image with its evidence drawn over it.

use image::{Rgb, RgbImage};
use imageproc::drawing::draw_filled_rect_mut;

use crate::{Evidence, Picture, evidence::Rect};

const SCAN: [u8; 3] = [0, 200, 220];
const REGION: [u8; 3] = [30, 90, 255];
const PICTURE: [u8; 3] = [150, 100, 50];
const CODE: [u8; 3] = [150, 60, 240];
const TABLE: [u8; 3] = [255, 140, 0];
const CHART: [u8; 3] = [255, 0, 200];
const CONTROL: [u8; 3] = [230, 200, 0];
const ANNOTATION: [u8; 3] = [140, 140, 140];
const UNREAD: [u8; 3] = [255, 30, 30];
const TEXT: [u8; 3] = [0, 180, 60];
const SECRET: [u8; 3] = [0, 0, 0];

/// A stroke gains a pixel for each of this many along the image's shorter side, so that it survives scaling down.
const PIXELS_PER_STROKE: u32 = 1200;

/// Draws the boxes of `evidence` on a copy of the picture that it was read from.
///
/// Text is green, regions blue, code violet, tables orange, charts magenta, controls and icons yellow, pictures brown,
/// drawn marks grey, lines and shapes cyan, and what was not read red. Masked secrets are blacked out.
pub fn annotate(picture: &Picture, evidence: &Evidence) -> RgbImage {
    let mut canvas = picture.pixels().clone();
    let thin = 1 + (canvas.width().min(canvas.height()) / PIXELS_PER_STROKE) as i32;
    let mut draw = |rects: &mut dyn Iterator<Item = Rect>, strokes: i32, color: [u8; 3]| {
        rects.for_each(|rect| outline(&mut canvas, rect, strokes * thin, color));
    };
    let around = |rect: Rect| rect.grown(thin, thin);
    let well_around = |rect: Rect| rect.grown(3 * thin, 3 * thin);
    draw(&mut evidence.layout.lines.iter().map(|line| line.rect), 1, SCAN);
    draw(&mut evidence.layout.shapes.iter().map(|shape| shape.rect), 1, SCAN);
    draw(&mut evidence.layout.regions.iter().map(|region| region.rect), 2, REGION);
    draw(&mut evidence.pictures.iter().map(|area| area.rect), 2, PICTURE);
    draw(&mut evidence.code.iter().map(|code| well_around(code.rect)), 2, CODE);
    draw(&mut evidence.tables.iter().map(|table| well_around(table.rect)), 2, TABLE);
    draw(&mut evidence.charts.iter().map(|chart| well_around(chart.rect)), 2, CHART);
    draw(&mut evidence.controls.iter().map(|control| around(control.rect)), 2, CONTROL);
    draw(&mut evidence.icons.iter().map(|icon| around(icon.rect)), 1, CONTROL);
    draw(&mut evidence.annotations.iter().map(|mark| well_around(mark.rect)), 2, ANNOTATION);
    draw(&mut evidence.unread.iter().map(|unread| around(unread.rect)), 1, UNREAD);
    draw(&mut evidence.ocr.blocks.iter().map(|block| around(block.rect)), 1, TEXT);
    black_out_secrets(&mut canvas, evidence);
    if evidence.masked > 0 && evidence.masks.is_empty() {
        // Format 1.0 has no boxes for its masks. That of a short secret is asterisks alone.
        let masked =
            evidence.ocr.blocks.iter().filter(|block| block.text.contains("[masked") || block.text.contains('*'));
        masked.for_each(|block| fill(&mut canvas, around(block.rect), SECRET));
    }
    canvas
}

pub(crate) fn black_out_secrets(canvas: &mut RgbImage, evidence: &Evidence) {
    evidence.masks.iter().for_each(|&mask| fill(canvas, mask, SECRET));
}

/// Strokes the inside of `rect`'s edges.
fn outline(canvas: &mut RgbImage, rect: Rect, stroke: i32, color: [u8; 3]) {
    let sides = [
        Rect { height: stroke, ..rect },
        Rect { y: rect.bottom() - stroke, height: stroke, ..rect },
        Rect { width: stroke, ..rect },
        Rect { x: rect.right() - stroke, width: stroke, ..rect },
    ];
    sides.into_iter().for_each(|side| fill(canvas, side.intersection(rect), color));
}

fn fill(canvas: &mut RgbImage, rect: Rect, color: [u8; 3]) {
    if !rect.is_empty() {
        let area = imageproc::rect::Rect::at(rect.x, rect.y).of_size(rect.width as u32, rect.height as u32);
        draw_filled_rect_mut(canvas, area, Rgb(color));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::Block;

    fn drawn(text: &str, rect: Rect, masked: usize) -> RgbImage {
        let picture = Picture::from_image(RgbImage::from_pixel(60, 30, Rgb([255; 3])).into()).unwrap();
        let mut evidence = Evidence { masked, ..Evidence::default() };
        evidence.ocr.blocks.push(Block { text: text.into(), rect, ..Block::default() });
        annotate(&picture, &evidence)
    }

    #[test]
    fn text_is_outlined_and_stays_visible() {
        let canvas = drawn("2 * 3", Rect::new(10, 10, 20, 8), 0);
        let row = [8, 9, 10, 29, 30, 31].map(|x| canvas.get_pixel(x, 12).0);
        assert_eq!(row, [[255; 3], TEXT, [255; 3], [255; 3], TEXT, [255; 3]]);
    }

    #[test]
    fn a_mask_is_blacked_out_even_where_no_block_is_left() {
        let evidence = Evidence { masked: 1, masks: vec![Rect::new(5, 5, 10, 8)], ..Evidence::default() };
        let canvas = annotate(&crate::testing::picture(RgbImage::from_pixel(60, 30, Rgb([255; 3]))), &evidence);
        assert_eq!([4, 5, 14, 15].map(|x| canvas.get_pixel(x, 8).0), [[255; 3], SECRET, SECRET, [255; 3]]);
    }

    #[test]
    fn a_secret_in_format_1_0_is_blacked_out_up_to_the_edge() {
        let canvas = drawn("key=[masked]", Rect::new(40, 20, 20, 10), 1);
        assert_eq!([(40, 20), (59, 29)].map(|(x, y)| canvas.get_pixel(x, y).0), [SECRET; 2]);
    }
}
