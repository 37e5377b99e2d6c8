//! Evidence built by hand, for tests.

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
        Glyph { character, rect, center_x: rect.center().0 as f32, confidence: 1.0 }
    };
    let glyphs: Vec<Glyph> = text.chars().zip(0..).map(glyph).collect();
    let rect = Rect::new(x, y, glyphs.len() as i32 * PITCH, 14);
    Block { background: Color([255; 3]), ..Block::from_glyphs(rect, glyphs) }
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

pub(crate) fn picture(pixels: image::RgbImage) -> crate::Picture {
    crate::Picture::from_image(pixels.into()).unwrap()
}
