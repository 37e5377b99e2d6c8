//! Files that are not read get an error that says why.

use std::io::{self, Read};

use image_evidence::{ErrorKind, Picture, image::DynamicImage};

use crate::{Folder, files_in, kind};

#[test]
fn other_formats_are_named_with_a_way_to_convert_them() {
    let cases: [(&[u8], &str); 10] = [
        (b"", "the file is empty"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC files are not read; convert it to PNG first"),
        (b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf", "AVIF files are not read"),
        (b"\0\0\0\x18ftypisom\0\0\0\0mp42", "ffmpeg"),
        (b"<?xml version=\"1.0\"?>\n<svg xmlns=\"\"/>", "SVG files are not read"),
        (b"%PDF-1.7\n", "pdftoppm"),
        (b"\n<!DOCTYPE html><body><svg/>", "HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\0\0\x01\0\x01\0", "ICO files are not read"),
        (b"BMW sales rose in the second quarter.", "not a PNG, JPEG"),
    ];
    for (bytes, expected) in cases {
        let error = Picture::from_bytes(bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::UnsupportedFormat && error.to_string().contains(expected), "{error:?}");
    }
}

#[test]
fn a_file_that_was_cut_short_is_corrupt_in_every_format() {
    for path in files_in("tests/data/kinds") {
        let bytes = std::fs::read(&path).unwrap();
        let frames = Picture::from_bytes(&bytes).unwrap().metadata().frames as usize;
        for length in [20, 100, bytes.len() / 3, bytes.len() * 95 / 100 / frames] {
            let read = Picture::from_bytes(&bytes[..length]).map(drop).map_err(|error| error.kind());
            assert_eq!(read, Err(ErrorKind::Corrupt), "{} cut to {length}", path.display());
        }
    }
}

fn patched(name: &str, find: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = kind(name);
    let at = bytes.windows(find.len()).position(|window| window == find).unwrap() + offset;
    bytes[at..at + patch.len()].copy_from_slice(patch);
    bytes
}

fn png_header(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    drop(png::Encoder::new(&mut bytes, width, height).write_header().unwrap());
    bytes
}

#[test]
fn an_image_past_the_limits_is_refused_from_its_header() {
    let cases = [
        png_header(20_000, 10_001),
        png_header(1, 200_001),
        patched("exif-6.jpg", b"\xFF\xC0\0\x11", 5, &[0xF0; 4]),
        patched("animated.gif", b"GIF", 6, &[0xF0; 4]),
        patched("indexed.bmp", b"BM", 18, &[0, 0, 1, 0, 0, 0, 1, 0]),
        patched("animated.webp", b"VP8X", 12, &[0, 0x80, 0, 0, 0x80, 0]),
    ];
    for bytes in cases {
        let error = Picture::from_bytes(&bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("200 megapixels"), "{error:?}");
    }
    assert_eq!(Picture::from_bytes(&png_header(20_000, 10_000)).unwrap_err().kind(), ErrorKind::Corrupt);
    assert_eq!(Picture::from_image(DynamicImage::new_rgb8(0, 5)).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn a_huge_stream_or_file_is_refused_before_it_is_read_in() {
    for (start, expected) in
        [(png_header(90_000, 90_000), ErrorKind::TooLarge), (Vec::new(), ErrorKind::UnsupportedFormat)]
    {
        let mut endless = start.chain(io::repeat(0)).take(u64::MAX);
        assert_eq!(Picture::from_reader(&mut endless).unwrap_err().kind(), expected);
        assert!(u64::MAX - endless.limit() <= 4 << 20);
    }
    let folder = Folder::of_images(&["sparse.png"]);
    std::fs::File::options().write(true).open(folder.path("sparse.png")).unwrap().set_len(2 << 30).unwrap();
    folder.run("sparse.png").assert_fails(1, "past the limit of 1 GiB");
}
