//! Seeded damage to the corpus causes no panic and no hang. `MUTATIONS=10000` sets how many cases run.

use std::{
    fs,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
    time::Duration,
};

use image_evidence::image::{self, ImageFormat, Rgb, RgbImage, imageops};
use proptest::{
    prelude::RngExt,
    test_runner::{RngAlgorithm, TestRng},
};

use crate::{ENGINE, encoded, files_in};

/// Far more than any case needs, even one whose header now claims 200 megapixels.
const HANG: Duration = Duration::from_secs(120);

/// A piece of a corpus image, perhaps painted over. Damage to a PNG's bytes alone would stop at its checksums.
fn altered_picture(source: &RgbImage, random: &mut TestRng) -> Vec<u8> {
    let (left, top) = (random.random_range(0..source.width() * 2 / 3), random.random_range(0..source.height() * 2 / 3));
    let mut piece =
        imageops::crop_imm(source, left, top, random.random_range(1..400), random.random_range(1..300)).to_image();
    match random.random_range(0..8) {
        0 => piece = imageops::rotate90(&piece),
        1 => imageops::invert(&mut piece),
        2 => piece = imageops::thumbnail(&piece, piece.width().div_ceil(2), piece.height().div_ceil(3)),
        3 => piece.iter_mut().for_each(|sample| *sample ^= random.random_range(0..64)),
        _ => {}
    }
    for _ in 0..random.random_range(0..4) {
        let patch = RgbImage::from_pixel(random.random_range(1..200), random.random_range(1..40), Rgb(random.random()));
        imageops::replace(&mut piece, &patch, random.random_range(-20..300), random.random_range(-20..200));
    }
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tiff];
    encoded(piece, formats[random.random_range(0..formats.len())])
}

fn damage(bytes: &mut Vec<u8>, random: &mut TestRng) {
    // Headers are a small part of a file and hold most of its structure.
    let reach = if random.random() { bytes.len().min(200) } else { bytes.len() };
    let at = random.random_range(0..reach);
    let end = (at + random.random_range(1..16)).min(bytes.len());
    match random.random_range(0..8) {
        0 => bytes.truncate(at + 1),
        1 => drop(bytes.drain(at + 1..end)),
        2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        3 => bytes[at..end].fill(if random.random() { 0 } else { 0xFF }),
        4 => bytes[at] = random.random(),
        _ => bytes[at] ^= 1 << random.random_range(0..8),
    }
}

#[test]
fn damaged_files_give_evidence_or_an_error() {
    let count: u64 = std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let pictures: Vec<_> =
        files_in("corpus/images").iter().map(|path| image::open(path).unwrap().into_rgb8()).collect();
    let paths = files_in("tests/data/kinds").into_iter().chain(files_in("corpus/images"));
    let files: Vec<_> = paths.map(|path| fs::read(path).unwrap()).collect();
    let (mut read, mut panicked) = (0, Vec::new());
    for seed in 0..count {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let mut bytes = match seed % 3 {
            0 => files[random.random_range(0..files.len())].clone(),
            _ => altered_picture(&pictures[random.random_range(0..pictures.len())], random),
        };
        for _ in 0..if seed % 3 == 2 { 0 } else { random.random_range(1..4) } {
            damage(&mut bytes, random);
        }
        let (reply, result) = mpsc::channel();
        let case = bytes.clone();
        thread::spawn(move || reply.send(catch_unwind(AssertUnwindSafe(|| ENGINE.read_bytes(&case).is_ok()))));
        let keep = || {
            let path = format!("{}/mutation-{seed}", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&path, &bytes).map(|()| path).unwrap()
        };
        match result.recv_timeout(HANG).unwrap_or_else(|_| panic!("{} hangs", keep())) {
            Ok(is_read) => read += u64::from(is_read),
            Err(_) => panicked.push(keep()),
        }
    }
    println!("{read} of {count} were read and the rest refused");
    assert!(panicked.is_empty(), "these panic: {panicked:#?}");
    assert!(read > count / 3 && read < count, "the cases should reach both the engine and the errors");
}
