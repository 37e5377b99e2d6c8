//! Evidence and pictures built in code, for tests.

use image::{Rgb, RgbImage};
use proptest::test_runner::{Config, RngSeed};

use crate::{
    Evidence,
    evidence::{Block, Color, Glyph, Rect, SCHEMA_VERSION},
};

/// The width of a character, in pixels.
pub(crate) const PITCH: i32 = 8;

/// Black monospaced text on white, 14 px high.
pub(crate) fn block(text: &str, x: i32, y: i32) -> Block {
    let glyph = |(character, column)| {
        let rect = Rect::new(x + column * PITCH, y, PITCH, 14);
        Glyph::new(character, rect, 1.0)
    };
    let glyphs: Vec<Glyph> = text.chars().zip(0..).map(glyph).collect();
    let rect = Rect::new(x, y, glyphs.len() as i32 * PITCH, 14);
    Block { background: Color([255; 3]), ..Block::from_glyphs(rect, glyphs) }
}

/// The block once its picture is turned anticlockwise about the origin.
pub(crate) fn turned(block: &Block, degrees: i16) -> Block {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    let corner = |(x, y): (i32, i32)| {
        let (x, y) = (f64::from(x), f64::from(y));
        Rect::new((x * cos + y * sin).round() as i32, (y * cos - x * sin).round() as i32, 0, 0)
    };
    let around = |r: Rect| {
        Rect::around([(r.x, r.y), (r.right(), r.y), (r.x, r.bottom()), (r.right(), r.bottom())].map(corner)).unwrap()
    };
    let glyphs = block.glyphs.iter().map(|glyph| Glyph::new(glyph.character, around(glyph.rect), 1.0)).collect();
    Block { rect: around(block.rect), glyphs, rotation: Some(degrees), ..block.clone() }
}

/// One block for each line, from the top left.
pub(crate) fn lines<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> Vec<Block> {
    texts.into_iter().zip(0..).map(|(text, row)| block(text.as_ref(), 10, 10 + 20 * row)).collect()
}

/// A white PNG that holds these blocks.
pub(crate) fn evidence(width: u32, height: u32, blocks: Vec<Block>) -> Evidence {
    let mut evidence = Evidence { schema_version: SCHEMA_VERSION.into(), ..Evidence::default() };
    (evidence.metadata.width, evidence.metadata.height, evidence.metadata.format) = (width, height, "PNG".into());
    evidence.colors.dominant = Color([255; 3]);
    evidence.ocr.blocks = blocks;
    evidence
}

pub(crate) fn picture(pixels: RgbImage) -> crate::Picture {
    crate::Picture::from_image(pixels.into()).unwrap()
}

/// The same cases in every run of a property test.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A white picture with these boxes painted on it in turn.
pub(crate) fn painted(width: u32, height: u32, boxes: &[(Rect, [u8; 3])]) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(boxes.iter().rfind(|(rect, _)| rect.contains_point((x as i32, y as i32))).map_or([255; 3], |b| b.1))
    })
}
