use image::Rgb;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn color(hex: &str) -> Color {
    hex.parse().unwrap()
}

fn swatch<'a>(colors: &'a Colors, hex: &str) -> &'a Swatch {
    colors.palette.iter().find(|swatch| swatch.hex == color(hex)).unwrap_or_else(|| panic!("no {hex} in {colors:?}"))
}

fn noise(x: u32, y: u32, seed: u32) -> [u8; 3] {
    let mixed = (x.wrapping_mul(0x9E37_79B9) ^ y.wrapping_mul(0x85EB_CA6B) ^ seed).wrapping_mul(0xC2B2_AE35);
    let [_, r, g, b] = (mixed ^ mixed >> 15).wrapping_mul(0x27D4_EB2F).to_le_bytes();
    [r, g, b]
}

#[test]
fn close_flat_colours_stay_exact_and_one_red_button_is_kept() {
    let colors = measure(&RgbImage::from_fn(1920, 1080, |x, y| match (x, y) {
        (900..960, 500..524) => Rgb(color("#DC2626").0),
        (..480, _) => Rgb(color("#252526").0),
        _ => Rgb(color("#1E1E1E").0),
    }));
    assert_eq!(colors.dominant, color("#1E1E1E"));
    assert_eq!(colors.palette.len(), 3);
    assert!(colors.palette.iter().all(|swatch| swatch.exact));
    assert!((swatch(&colors, "#252526").ratio - 0.25).abs() < 0.005);
    assert_eq!(swatch(&colors, "#DC2626").name, "red");
}

#[test]
fn a_button_on_a_noisy_picture_is_kept() {
    let colors = measure(&RgbImage::from_fn(1280, 720, |x, y| match (x, y) {
        (600..680, 300..330) => Rgb(color("#DC2626").0),
        _ => Rgb(noise(x, y, 0).map(|sample| 90 + sample / 4)),
    }));
    assert!(swatch(&colors, "#DC2626").exact);
    assert!(!colors.palette[0].exact);
}

#[test]
fn the_bands_of_a_gradient_are_not_flat_colours() {
    for (rows, step) in [(40, 1), (15, 1), (10, 3)] {
        let colors = measure(&RgbImage::from_fn(800, 400, |_, y| Rgb([0, 20 + step * (y / rows) as u8, 220])));
        let exact: f64 = colors.palette.iter().filter(|swatch| swatch.exact).map(|swatch| swatch.ratio).sum();
        assert!(exact < 0.1 && colors.palette[0].name == "blue", "{colors:?}");
    }
}

#[test]
fn stripes_and_checks_do_not_fall_into_step_with_the_sampling() {
    let patterns: [fn(u32, u32) -> bool; 3] = [|x, _| x % 2 == 0, |_, y| y % 6 < 3, |x, y| (x + y) % 2 == 0];
    for is_black in patterns {
        let colors = measure(&RgbImage::from_fn(1920, 1080, |x, y| Rgb([if is_black(x, y) { 0 } else { 255 }; 3])));
        assert!((swatch(&colors, "#000000").ratio - 0.5).abs() < 0.04, "{colors:?}");
    }
}

#[test]
fn colours_have_the_names_that_people_use() {
    let cases = [
        ("#000000", "black"),
        ("#1E1E1E", "dark grey"),
        ("#6B7280", "grey"),
        ("#E2E8F0", "light grey"),
        ("#FAFAFA", "white"),
        ("#F14C4C", "red"),
        ("#8B0000", "dark red"),
        ("#FFEBE9", "light red"),
        ("#F97316", "orange"),
        ("#8B4513", "brown"),
        ("#F5F5DC", "beige"),
        ("#FFD700", "yellow"),
        ("#808000", "olive"),
        ("#008000", "green"),
        ("#6A9955", "green"),
        ("#E6FFEC", "light green"),
        ("#008080", "teal"),
        ("#00FFFF", "cyan"),
        ("#007ACC", "blue"),
        ("#0F2747", "dark blue"),
        ("#BFDBFE", "light blue"),
        ("#7C3AED", "purple"),
        ("#EC4899", "pink"),
    ];
    let wrong: Vec<_> = cases.iter().map(|&(hex, want)| (hex, want, name(color(hex)))).filter(|c| c.1 != c.2).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn ratios_are_ordered_and_sum_to_one(width in 1..400u32, height in 1..400u32, cell in 1..90u32, seed: u32) {
        let colors = measure(&RgbImage::from_fn(width, height, |x, y| Rgb(noise(x / cell, y / cell, seed))));
        prop_assert!((colors.palette.iter().map(|swatch| swatch.ratio).sum::<f64>() - 1.0).abs() < 1e-9);
        prop_assert!(colors.palette.is_sorted_by(|a, b| a.ratio >= b.ratio && b.ratio > 0.0));
        prop_assert_eq!(colors.dominant, colors.palette[0].hex);
    }
}
