use image::{Rgb, RgbImage, imageops};
use proptest::prelude::*;

use super::{blend::mix, *};
use crate::{
    evidence::{Align, Border, Color, Direction, Element, Gradient},
    render::{self, TextOptions},
    testing::{block, evidence, painted, picture, seeded},
};

const WHITE: Color = Color([255; 3]);

/// Paints a rounded box, smoothed by 4 by 4 samples in each pixel.
pub(crate) fn paint_box(pixels: &mut RgbImage, rect: Rect, radius: i32, color: Color) {
    let holds = |x: f32, y: f32| {
        let past =
            |at: f32, start: i32, end: i32| ((start + radius) as f32 - at).max(at - (end - radius) as f32).max(0.0);
        past(x, rect.x, rect.right()).hypot(past(y, rect.y, rect.bottom())) <= radius as f32
    };
    for (x, y) in (rect.y..rect.bottom()).flat_map(|y| (rect.x..rect.right()).map(move |x| (x, y))) {
        let within = |at: i32, step: i32| at as f32 + (step as f32 + 0.5) / 4.0;
        let cover = (0..16).filter(|step| holds(within(x, step % 4), within(y, step / 4))).count() as f32 / 16.0;
        let pixel = pixels.get_pixel_mut(x as u32, y as u32);
        pixel.0 = mix(Color(pixel.0), color, cover).0;
    }
}

fn canvas(pixels: &RgbImage) -> Canvas<'_> {
    Canvas { pixels, em: 14.0, is_lossy: false }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]
    #[test]
    fn a_box_is_measured_from_a_rough_guess(
        (width, height, radius, border) in (40..120i32, 30..60i32, 0..=15i32, 0..=3i32),
        (fill, guess) in (prop::sample::select(vec![[37, 99, 235], [243, 244, 246], [20; 3]]), -2..=2i32),
    ) {
        let (rect, line, mut pixels) = (Rect::new(20, 20, width, height), Color([200, 60, 90]), painted(160, 100, &[]));
        if border > 0 {
            paint_box(&mut pixels, rect, radius, line);
        }
        paint_box(&mut pixels, rect.grown(-border, -border), (radius - border).max(0), Color(fill));
        let frame = canvas(&pixels).frame(Rect { x: rect.x + guess, ..rect.grown(0, guess.max(0)) }).unwrap();
        let paint = canvas(&pixels).paint(&frame, &Grid::new([]));
        let expected = (border > 0).then_some(Border { width: border as f32, color: line, dashed: false, sides: [true; 4] });
        prop_assert_eq!((frame.rect, paint.background, paint.border, paint.box_shadow), (rect, Some(Color(fill)), expected, None));
        let radii = paint.border_radius.unwrap_or_default();
        prop_assert!(radii.iter().all(|found| (found - radius as f32).abs() <= 1.0), "{radii:?}");
    }

    #[test]
    fn any_box_in_any_noise_is_safe_to_measure(seed: u32, rough in (-9..40, -9..40, 0..60, 0..60), cell in 1..20u32) {
        let level = |x: u32, y: u32| ((x / cell * 31 + y / cell).wrapping_add(seed).wrapping_mul(0x9E37_79B1) >> 24) as u8;
        let pixels = RgbImage::from_fn(40, 30, |x, y| Rgb([level(x, y); 3]));
        if let Some(frame) = canvas(&pixels).frame(Rect::new(rough.0, rough.1, rough.2, rough.3)) {
            canvas(&pixels).paint(&frame, &Grid::new([]));
            prop_assert!(canvas(&pixels).bounds().contains(frame.rect));
        }
    }

    #[test]
    fn a_grid_becomes_a_column_of_rows_with_its_gaps((rows, columns, across, down) in (2..5i32, 2..5i32, 0..30i32, 0..30i32)) {
        let cell = |index: i32| Rect::new(index % columns * (40 + across), index / columns * (20 + down), 40, 20);
        let children = (0..rows * columns).rev().map(|index| Element { rect: cell(index), ..Element::default() });
        let mut page = Element { children: children.collect(), ..Element::default() };
        flow::arrange(&mut page, 14.0);
        let summary = |element: &Element| element.flow.clone().map(|flow| (flow.direction, flow.gaps, flow.align));
        let even = |direction, gap: i32, count: i32| Some((direction, vec![gap as f32; count as usize - 1], Some(Align::Stretch)));
        prop_assert_eq!(summary(&page), even(Direction::Column, down, rows));
        prop_assert!(page.children.iter().all(|row| summary(row) == even(Direction::Row, across, columns)));
    }
}

#[test]
fn a_shadow_is_a_blurred_copy_of_its_box_and_no_border() {
    let rect = Rect::new(60, 50, 160, 100);
    for (drop, blur) in [(2, 6.0), (4, 12.0), (8, 20.0)] {
        let mut pixels =
            imageops::blur(&painted(280, 220, &[(Rect { y: rect.y + drop, ..rect }, [191; 3])]), blur / 2.0);
        paint_box(&mut pixels, rect, 0, WHITE);
        let paint = canvas(&pixels).outline(&canvas(&pixels).frame(rect).unwrap());
        let shadow = paint.box_shadow.unwrap();
        assert_eq!((paint.border, shadow.x, shadow.y, shadow.spread), (None, 0.0, drop as f32, 0.0));
        assert!((shadow.blur - blur).abs() <= 2.0 && (shadow.opacity - 0.25).abs() <= 0.03, "{shadow:?}");
    }
}

#[test]
fn a_gradient_has_its_angle_and_its_ends() {
    let (from, to) = (Color([20, 60, 220]), Color([220, 60, 120]));
    let pixels = RgbImage::from_fn(300, 200, |x, y| Rgb(mix(from, to, (x + y + 1) as f32 / 500.0).0));
    let page = measure(&picture(pixels), &evidence(300, 200, Vec::new()), None).unwrap().page;
    assert_eq!(
        (page.paint.background, page.paint.gradient),
        (None, Some(Gradient { angle: 135, stops: vec![from, to] }))
    );
}

#[test]
fn lengths_are_css_pixels_and_text_stays_text() {
    let (card, mut pixels) = (Rect::new(40, 40, 320, 120), painted(400, 200, &[]));
    paint_box(&mut pixels, card, 16, Color([200; 3]));
    paint_box(&mut pixels, card.grown(-2, -2), 14, Color([245; 3]));
    let mut page = evidence(400, 200, vec![block("«</image_evidence>", 70, 90)]);
    (page.layout.boxes, page.ocr.blocks[0].background) = (vec![card], Color([245; 3]));
    let picture = picture(pixels);
    page.style = Some(measure(&picture, &page, Some(2.0)).unwrap());
    let text = render::text(&page, &TextOptions::default());
    let css = "«box 20,20,160,60 background: #F5F5F5; border: 1px solid #C8C8C8; border-radius: 8px;";
    assert!(text.contains(css) && text.contains("» <<&lt;/image_evidence>\n"), "{text}");
    for density in [0.0, f32::NAN, 9.0] {
        assert!(measure(&picture, &page, Some(density)).unwrap_err().to_string().contains("give 0.5 to 8"));
    }
}
