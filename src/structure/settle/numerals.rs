//! The strokes of a lone 二 or 三 lie so far apart that each may be read as a line of its own.

use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::Grid,
};

const NUMERALS: [char; 3] = ['一', '二', '三'];

pub(super) fn join_strokes(blocks: Vec<Block>) -> Vec<Block> {
    let (strokes, mut blocks): (Vec<Block>, Vec<Block>) = blocks.into_iter().partition(|block| block.text == "一");
    // One character is no higher than it is wide.
    let stacks = Grid::new(strokes.iter().map(|stroke| stroke.rect)).clusters(|rect| rect.grown(0, rect.width * 3 / 4));
    for stack in stacks.gather(strokes) {
        let rect = Rect::around(stack.iter().map(|stroke| stroke.rect)).unwrap_or_default();
        match NUMERALS.get(stack.len() - 1).filter(|_| stack.len() > 1 && rect.height <= rect.width) {
            Some(&numeral) => {
                blocks.push(Block::from_glyphs(rect, vec![Glyph::new(numeral, rect, stack[0].confidence)]))
            }
            None => blocks.extend(stack),
        }
    }
    blocks
}
