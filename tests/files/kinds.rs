//! The same picture, saved in the ways that users' files come in. `tests/data/make.py` writes the files.

use image_evidence::{
    Picture,
    evidence::{Color, ColorMode},
    image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage, codecs},
};
use moxcms::ColorProfile;

use crate::{ENGINE, encoded, kind};

fn with_profile(color: [u8; 3], icc: Vec<u8>) -> Picture {
    let (image, mut png) = (RgbImage::from_pixel(67, 9, Rgb(color)), Vec::new());
    let mut encoder = codecs::png::PngEncoder::new(&mut png);
    encoder.set_icc_profile(icc).unwrap();
    image.write_with_encoder(encoder).unwrap();
    Picture::from_bytes(&png).unwrap()
}

#[test]
fn every_kind_gives_the_same_picture_and_its_own_metadata() {
    let plain = Picture::from_bytes(&kind("plain.png")).unwrap();
    let [rgb, gray, indexed, cmyk] = [ColorMode::Rgb, ColorMode::Gray, ColorMode::Indexed, ColorMode::Cmyk];
    let cases = [
        ("plain.png", "PNG", rgb, Some(192), 1),
        ("indexed.png", "PNG", indexed, None, 1),
        ("gray16.png", "PNG", gray, None, 1),
        ("alpha-black.png", "PNG", rgb, None, 1),
        ("cmyk.jpg", "JPEG", cmyk, Some(300), 1),
        ("progressive.jpg", "JPEG", rgb, None, 1),
        ("indexed.bmp", "BMP", indexed, Some(96), 1),
        ("exif-2.png", "PNG", rgb, Some(144), 1),
        ("exif-6.jpg", "JPEG", rgb, Some(144), 1),
        ("exif-8.webp", "WebP", rgb, Some(144), 1),
        ("animated.gif", "GIF", indexed, None, 3),
        ("animated.png", "PNG", rgb, None, 3),
        ("animated.webp", "WebP", rgb, None, 3),
        ("pages.tiff", "TIFF", rgb, Some(200), 3),
    ];
    for (name, format, mode, dpi, frames) in cases {
        let picture = Picture::from_bytes(&kind(name)).unwrap();
        let found = picture.metadata();
        assert_eq!((found.width, found.height), (360, 96), "{name}");
        assert_eq!((&*found.format, found.color_mode, found.dpi, found.frames), (format, mode, dpi, frames), "{name}");
        let says_first = picture.warnings().iter().any(|warning| warning.starts_with("Only the first of 3"));
        assert_eq!(says_first, frames > 1, "{name}");
        let worst = picture.pixels().iter().zip(plain.pixels().iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!(worst < 60, "{name} is off by {worst}");
        assert!(ENGINE.read(&picture).unwrap().ocr.full_text.contains("Check the network cable"), "{name}");
    }
}

#[test]
fn black_and_white_text_both_survive_transparency() {
    for (name, backdrop) in
        [("alpha-black.png", "#FFFFFF"), ("alpha-white.png", "#000000"), ("alpha-both.png", "#808080")]
    {
        let evidence = ENGINE.read_bytes(&kind(name)).unwrap();
        let text = &evidence.ocr.full_text;
        assert!(text.contains("stopped at 73 percent") && text.contains("Check the network cable"), "{name}: {text}");
        assert!(evidence.metadata.has_alpha);
        assert_eq!(evidence.warnings[0], format!("93% of the image is transparent, and is reported as {backdrop}."));
    }
}

#[test]
fn an_unused_alpha_channel_changes_nothing() {
    for (format, alpha) in [(ImageFormat::Png, 255), (ImageFormat::Bmp, 0)] {
        let image = RgbaImage::from_fn(33, 7, |x, y| Rgba([x as u8, y as u8, 200, alpha]));
        let picture = Picture::from_bytes(&encoded(image, format)).unwrap();
        assert_eq!(*picture.pixels(), RgbImage::from_fn(33, 7, |x, y| Rgb([x as u8, y as u8, 200])), "{format:?}");
        assert!(picture.warnings().is_empty());
    }
}

#[test]
fn display_p3_becomes_srgb_and_stays_flat() {
    // CSS Color 4's matrices take sRGB's #2563EB to Display P3's 54, 98, 227.
    let picture = with_profile([54, 98, 227], ColorProfile::new_display_p3().encode().unwrap());
    let evidence = ENGINE.read(&picture).unwrap();
    assert_eq!(evidence.metadata.color_space, "display-p3");
    assert!(evidence.colors.dominant.difference(Color([0x25, 0x63, 0xEB])) <= 2, "{:?}", evidence.colors);
    assert!(picture.pixels().pixels().all(|pixel| pixel.0 == evidence.colors.dominant.0));
}

#[test]
fn a_png_s_code_points_come_before_its_profile_if_they_name_something() {
    let read = |code_points: [u8; 4], profile: ColorProfile| {
        let (mut info, mut bytes) = (png::Info::with_size(1, 1), Vec::new());
        (info.color_type, info.icc_profile) = (png::ColorType::Rgb, Some(profile.encode().unwrap().into()));
        let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
        writer.write_chunk(png::chunk::cICP, &code_points).unwrap();
        writer.write_image_data(&[54, 98, 227]).unwrap();
        writer.finish().unwrap();
        Picture::from_bytes(&bytes).unwrap().metadata().color_space.clone()
    };
    assert_eq!(read([12, 13, 0, 1], ColorProfile::new_srgb()), "display-p3");
    assert_eq!(read([1, 13, 0, 1], ColorProfile::new_display_p3()), "srgb");
    assert_eq!(read([2, 2, 0, 1], ColorProfile::new_display_p3()), "display-p3");
}

#[test]
fn an_srgb_or_damaged_profile_leaves_colours_exact() {
    for (icc, warnings) in [(ColorProfile::new_srgb().encode().unwrap(), 0), (vec![7; 200], 1)] {
        let picture = with_profile([30, 31, 200], icc);
        assert_eq!((picture.pixels()[(0, 0)].0, picture.warnings().len()), ([30, 31, 200], warnings));
        assert_eq!(picture.metadata().color_space, "srgb");
    }
}

#[test]
fn a_jpeg_without_its_end_marker_or_with_a_trailer_is_whole() {
    let jpeg = kind("exif-6.jpg");
    let whole = Picture::from_bytes(&jpeg).unwrap();
    for bytes in [&jpeg[..jpeg.len() - 2], &[&jpeg, &b"a phone's motion clip"[..]].concat()] {
        let picture = Picture::from_bytes(bytes).unwrap();
        assert!(picture.pixels() == whole.pixels() && picture.warnings().is_empty());
    }
}

#[test]
fn a_jpeg_with_a_piece_missing_does_not_pass_for_whole() {
    let jpeg = kind("exif-6.jpg");
    let read = Picture::from_bytes(&[&jpeg[..3000], &jpeg[5000..]].concat());
    assert!(read.is_err() || read.unwrap().warnings()[0].contains("damaged"));
}

#[test]
fn an_image_without_text_is_a_success_at_any_size() {
    for (width, height) in [(1, 1), (1, 3000), (3000, 1), (2, 2), (640, 480), (8, 70_000)] {
        let evidence = ENGINE.read_image(RgbImage::from_pixel(width, height, Rgb([37, 99, 235])).into()).unwrap();
        assert_eq!(
            (evidence.colors.dominant, evidence.ocr.blocks.len()),
            (Color([37, 99, 235]), 0),
            "{width}x{height}"
        );
    }
}

#[test]
fn the_source_has_the_digest_of_the_file() {
    // From `sha256sum`.
    assert_eq!(
        ENGINE.read_bytes(&kind("plain.png")).unwrap().source.sha256,
        "59a3d631b2531f188f0db4f7bb7ea4ce189d5320bb9767404c5e83d81efd42e8"
    );
}
