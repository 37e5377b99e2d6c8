//! The branches that `tree` and its like draw before names. They join from line to line, so OCR takes them for rules.

use image::RgbImage;

use crate::{
    evidence::{Block, Glyph, Rect},
    segment::sample::colors_in,
    structure::scene::part,
};

/// The most columns that branches take up.
const DEEPEST: i32 = 48;

/// The cells to the left of a name.
struct Cells<'a> {
    pixels: &'a RgbImage,
    name: &'a Block,
    pitch: f32,
    /// The y of the stroke that leads to the name.
    y: i32,
}

impl Cells<'_> {
    fn x(&self, back: i32) -> f32 {
        self.name.glyphs[0].center_x - back as f32 * self.pitch
    }

    /// A box given in pitches from the middle of a cell.
    fn area(&self, back: i32, across: [f32; 2], down: [f32; 2]) -> Rect {
        let [left, right] = across.map(|by| (self.x(back) + by * self.pitch).round() as i32);
        let [top, bottom] = down.map(|by| self.y + (by * self.pitch).round() as i32);
        Rect::from_edges(left, top, right.max(left + 1), bottom + 1)
    }

    fn has_ink(&self, area: Rect) -> bool {
        colors_in(self.pixels, area).any(|color| color.difference(self.name.background) > 40)
    }

    fn runs_level(&self, back: i32, across: [f32; 2]) -> bool {
        let arm = self.area(back, across, [0.0; 2]);
        (arm.x..arm.right()).all(|x| self.has_ink(Rect { x, width: 1, ..arm }))
    }

    fn runs_upright(&self, back: i32, down: [f32; 2]) -> bool {
        let arm = self.area(back, [-0.27, 0.27], down);
        (arm.y..arm.bottom()).all(|y| self.has_ink(Rect { y, height: 1, ..arm }))
    }

    fn character(&self, back: i32) -> char {
        let [left, right] = [[-0.45, -0.1], [0.15, 0.45]].map(|across| self.runs_level(back, across));
        match (self.runs_upright(back, [-0.8, -0.2]), self.runs_upright(back, [0.2, 0.8]), left, right) {
            (false, false, true, true) => '─',
            (false, true, true, true) => '┬',
            (true, true, false, true) => '├',
            (true, false, false, true) => '└',
            (true, true, false, false) => '│',
            _ => ' ',
        }
    }
}

/// The branch that leads to `name`, if one does.
fn branch(pixels: &RgbImage, name: &Block, pitch: f32) -> Option<Block> {
    let on_row = |y| Cells { pixels, name, pitch, y };
    let cells = (name.rect.y..name.rect.bottom()).map(on_row).find(|cells| cells.runs_level(2, [-1.0, 0.4]))?;
    let fork = (2..DEEPEST).find(|&back| !"─┬".contains(cells.character(back)))?;
    if fork == 2 || !"├└".contains(cells.character(fork)) || cells.runs_level(1, [-0.1, 0.3]) {
        return None;
    }
    // The trunks of outer levels stand one indent apart.
    let trunks = (2..).map(|level| level * fork).take_while(|&back| back < DEEPEST && cells.x(back) > 0.0);
    let first = trunks.filter(|&back| cells.character(back) == '│').last().unwrap_or(fork);
    let glyph = |back: i32| Glyph {
        character: if back <= fork || back % fork == 0 { cells.character(back) } else { ' ' },
        rect: Rect { y: name.rect.y, height: name.rect.height, ..cells.area(back, [-0.5, 0.5], [0.0; 2]) },
        center_x: cells.x(back),
        confidence: 0.99,
    };
    let glyphs: Vec<Glyph> = (2..=first).rev().map(glyph).collect();
    let rect = Rect::around(glyphs.iter().map(|glyph| glyph.rect))?.intersection(Rect::of_size(pixels.dimensions()));
    let Block { text, confidence, glyphs, .. } = Block::from_glyphs(rect, glyphs);
    Some(Block { text, rect, confidence, glyphs, marks: Vec::new(), ..name.clone() })
}

/// Replaces whatever was read of each row's branch. Blocks that this empties are left without text.
pub(super) fn restore(pixels: &RgbImage, blocks: &mut Vec<Block>, rows: &mut [Vec<usize>], pitch: f32) {
    let is_stroke = |glyph: &Glyph| " |lL-—_=+`─│├└┬".contains(glyph.character);
    for row in rows {
        let Some(at) = row.iter().position(|&index| !blocks[index].glyphs.iter().all(is_stroke)) else { continue };
        let block = &blocks[row[at]];
        let strokes = block.glyphs.iter().take_while(|glyph| is_stroke(glyph)).count();
        let start =
            block.glyphs[..strokes].iter().rposition(|glyph| glyph.character == ' ').map_or(0, |space| space + 1);
        let name = if start == 0 { Some(block.clone()) } else { part(block, start..block.glyphs.len()) };
        let Some((branch, name)) = name.and_then(|name| Some((branch(pixels, &name, pitch)?, name))) else { continue };
        blocks[row[at]] = name;
        row.splice(..at, [blocks.len()]).for_each(|index| blocks[index] = Block::default());
        blocks.push(branch);
    }
}
