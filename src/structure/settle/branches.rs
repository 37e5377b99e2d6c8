//! The branches that `tree` and its like draw before names. They join from line to line, so OCR takes them for rules.

use image::RgbImage;

use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::Grid,
    segment::sample::colors_in,
    structure::text::part,
};

/// The most columns that branches take up.
const DEEPEST: i32 = 48;
/// The least difference of a stroke from the background, in any channel.
const INK: u8 = 40;
/// Where a cell's level arms lie, from its middle, in pitches: to the left, and to the right.
const LEVEL_ARMS: [[f32; 2]; 2] = [[-0.45, -0.1], [0.15, 0.45]];
/// The same for its upright arms, above and below, and how far across they may lie.
const UPRIGHT_ARMS: [[f32; 2]; 2] = [[-0.8, -0.2], [0.2, 0.8]];
const TRUNK: [f32; 2] = [-0.27, 0.27];
/// The stroke that leads to a name crosses this part of the second cell before it, and leaves this part of the first.
const LEAD: [f32; 2] = [-1.0, 0.4];
const SPACE: [f32; 2] = [-0.1, 0.3];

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
        colors_in(self.pixels, area).any(|color| color.difference(self.name.background) > INK)
    }

    fn runs_level(&self, back: i32, across: [f32; 2]) -> bool {
        let arm = self.area(back, across, [0.0; 2]);
        (arm.x..arm.right()).all(|x| self.has_ink(Rect { x, width: 1, ..arm }))
    }

    fn runs_upright(&self, back: i32, down: [f32; 2]) -> bool {
        let arm = self.area(back, TRUNK, down);
        (arm.y..arm.bottom()).all(|y| self.has_ink(Rect { y, height: 1, ..arm }))
    }

    fn character(&self, back: i32) -> char {
        let [left, right] = LEVEL_ARMS.map(|across| self.runs_level(back, across));
        let [above, below] = UPRIGHT_ARMS.map(|down| self.runs_upright(back, down));
        match (above, below, left, right) {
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
    let cells = (name.rect.y..name.rect.bottom()).map(on_row).find(|cells| cells.runs_level(2, LEAD))?;
    let fork = (2..DEEPEST).find(|&back| !"─┬".contains(cells.character(back)))?;
    if fork == 2 || !"├└".contains(cells.character(fork)) || cells.runs_level(1, SPACE) {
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

/// Replaces whatever was read of each name's branch. `pitches` are those of the code around each block.
pub(super) fn restore(pixels: &RgbImage, blocks: Vec<Block>, pitches: &[Option<f32>]) -> Vec<Block> {
    let is_stroke = |glyph: &Glyph| " |lL-—_=+`─│├└┬".contains(glyph.character);
    let (mut kept, mut branches) = (Vec::new(), Vec::new());
    for (block, pitch) in blocks.into_iter().zip(pitches) {
        let with_branch = |pitch: f32| {
            let strokes = block.glyphs.iter().position(|glyph| !is_stroke(glyph))?;
            let start = block.glyphs[..strokes].iter().rposition(|glyph| glyph.character == ' ').map_or(0, |at| at + 1);
            let name = part(&block, start..block.glyphs.len())?;
            Some((branch(pixels, &name, pitch)?, name))
        };
        let (branch, name) = pitch.and_then(with_branch).unzip();
        branches.extend(branch);
        kept.push(name.unwrap_or(block));
    }
    let drawn = Grid::new(branches.iter().map(|branch| branch.rect));
    let is_scrap = |block: &Block| block.glyphs.len() == 1 || block.glyphs.iter().all(is_stroke);
    kept.retain(|block| !is_scrap(block) || drawn.touching(block.rect).next().is_none());
    [kept, branches].concat()
}
