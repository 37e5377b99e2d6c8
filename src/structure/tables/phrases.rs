//! Lines of phrases: text cut at every gap that is wide enough to lie between two columns.

use std::ops::Range;

use crate::{
    evidence::{Block, Glyph, Rect},
    geometry::{median, on_one_row},
    segment::ink_box,
    structure::{
        run::Run,
        scene::{Scene, font_size, is_wide, usual_font_size},
        text::append,
    },
};

use super::rules::Rules;

/// From this gap, in ems, a block is cut if the other rows have a gap there too. A space is about 0.3.
const NARROWEST_GAP: f32 = 0.4;
/// From this gap, in ems, text is taken for two phrases.
const CLEAR_GAP: f32 = 0.8;
/// The same, where a space or a full-width sign is itself that wide.
const CLEAR_GAP_IN_WIDE_TEXT: f32 = 1.25;

/// Some of a block's characters.
#[derive(Clone, Debug)]
pub(in crate::structure) struct Piece {
    pub block: usize,
    pub characters: Range<usize>,
    pub rect: Rect,
}

/// Text that belongs to one cell.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub pieces: Vec<Piece>,
    pub rect: Rect,
    pub text: String,
}

impl Phrase {
    pub fn of(blocks: &[Block], pieces: &[Piece]) -> Self {
        let rect = Rect::around(pieces.iter().map(|piece| piece.rect)).unwrap_or_default();
        let (phrase, mut text) = (Self { pieces: pieces.to_vec(), rect, text: String::new() }, String::new());
        for run in phrase.runs() {
            let glyphs = &blocks[run.block].glyphs[run.characters];
            append(&mut text, glyphs.iter().map(|glyph| glyph.character).collect::<String>().trim());
        }
        Self { text, ..phrase }
    }

    /// Its characters, with the spaces between its pieces.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let run = |pieces: &[Piece]| Run {
            block: pieces[0].block,
            characters: pieces[0].characters.start..pieces[pieces.len() - 1].characters.end,
        };
        self.pieces.chunk_by(|a, b| a.block == b.block).map(run)
    }

    /// Whether it is a quantity, a range or a date, with at most a short unit.
    pub fn is_numeric(&self) -> bool {
        self.text.starts_with(|c: char| !c.is_alphabetic() && c != '(' && c != '[')
            && self.text.contains(|c: char| c.is_ascii_digit())
            && self.text.chars().filter(|c| c.is_alphabetic()).count() <= 4
    }

    /// The y on which its letters stand.
    pub fn baseline(&self) -> f32 {
        let hangs = self.text.contains(|c: char| "gjpqy()[]{}|_@µμ".contains(c) || is_wide(c));
        self.rect.bottom() as f32 - if hangs { 0.2 * self.rect.height as f32 } else { 0.0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// From the left.
    pub phrases: Vec<Phrase>,
    pub rect: Rect,
    pub em: f32,
}

impl Line {
    pub fn baseline(&self) -> f32 {
        median(self.phrases.iter().map(Phrase::baseline)).unwrap_or_default()
    }
}

/// Whether a block is from a terminal or an editor, where a space is wide and a row of dots is text.
pub(super) fn is_typed(block: &Block) -> bool {
    block.monospaced && block.text.contains(|c: char| c.is_ascii_alphabetic() || "[]#".contains(c))
}

/// The widest stretch without ink between two x's of a block.
fn widest_gap(scene: &Scene, block: Rect, between: Range<i32>) -> Range<i32> {
    let (mut widest, mut start) = (0..0, between.start);
    for x in between {
        if scene.segments.mask.count(Rect { x, width: 1, ..block }) > 0 {
            start = x + 1;
        } else if x + 2 - start > widest.len() as i32 {
            // An edge is marked one pixel before the ink.
            widest = start..x + 2;
        }
    }
    widest
}

/// The parts of a block between its leaders: rows of dots or dashes that lead the eye, or are a broken rule.
fn between_leaders(scene: &Scene, block: &Block, index: usize) -> Vec<Piece> {
    let is_dot = |glyph: &Glyph| "-_.,'·…─— ".contains(glyph.character);
    let is_leader = |run: &[Glyph]| {
        !is_typed(block) && is_dot(&run[0]) && run.iter().filter(|glyph| glyph.character != ' ').count() >= 5
    };
    let (mut spans, mut start, mut end) = (Vec::new(), 0, 0);
    for run in block.glyphs.chunk_by(|a, b| is_dot(a) == is_dot(b)) {
        end += run.len();
        if is_leader(run) {
            spans.push(start..end - run.len());
            start = end;
        }
    }
    spans.push(start..end);
    spans.retain(|span| !span.is_empty());
    if start == 0 || spans.is_empty() {
        return vec![Piece { block: index, characters: 0..end, rect: block.rect }];
    }
    let piece = |characters: Range<usize>| {
        let cells = block.glyphs[characters.start].rect.union(block.glyphs[characters.end - 1].rect);
        let rect = scene.segments.mask.extent(cells.grown(0, 1)).map_or(cells, ink_box);
        Piece { block: index, characters, rect }
    };
    spans.into_iter().map(piece).collect()
}

/// Cuts block number `index` at its leaders, and at each gap of at least `narrowest` pixels.
pub(in crate::structure) fn pieces(scene: &Scene, block: &Block, index: usize, narrowest: f32) -> Vec<Piece> {
    let (em, mut pieces) = (font_size(block), Vec::new());
    for mut rest in between_leaders(scene, block, index) {
        let inked = rest.characters.clone().map(|at| (at, &block.glyphs[at])).filter(|(_, g)| g.character != ' ');
        for ((before, a), (at, b)) in inked.clone().zip(inked.skip(1)) {
            let spaced = at > before + 1;
            if b.center_x - a.center_x < (narrowest + 0.4 * em).max(if spaced { 0.0 } else { 1.4 * em }) {
                continue;
            }
            let gap = widest_gap(scene, rest.rect, a.center_x as i32..b.center_x as i32);
            if gap.len() as f32 >= narrowest {
                let Piece { characters, rect, .. } = rest;
                let between = |left, right| Rect::from_edges(left, rect.y, right, rect.bottom());
                pieces.push(Piece { block: index, characters: characters.start..at, rect: between(rect.x, gap.start) });
                rest = Piece { block: index, characters: at..characters.end, rect: between(gap.end, rect.right()) };
            }
        }
        pieces.push(rest);
    }
    pieces
}

fn belong_together(blocks: &[Block], rules: &Rules, a: &Piece, b: &Piece) -> bool {
    let (left, right) = (&blocks[a.block], &blocks[b.block]);
    let before = || left.glyphs[a.characters.clone()].iter().map(|glyph| glyph.character).filter(|&c| c != ' ');
    let is_wide_sign = |c: char| is_wide(c) && !c.is_alphanumeric();
    let roomy = left.monospaced
        || before().all(|c| "•·◦▪●$¥€£±".contains(c))
        || before().next_back().is_some_and(is_wide_sign)
        || is_wide_sign(right.glyphs[b.characters.start].character);
    let widest = font_size(left).max(font_size(right)) * if roomy { CLEAR_GAP_IN_WIDE_TEXT } else { CLEAR_GAP };
    ((b.rect.x - a.rect.right()) as f32) < widest
        && on_one_row(a.rect, b.rect)
        && rules.wall_between(a.rect, b.rect).is_none()
}

/// The lines that `rows` of `blocks` make.
pub(super) fn lines(scene: &Scene, rules: &Rules, blocks: &[Block], rows: &[Vec<usize>]) -> Vec<Line> {
    let line = |row: &Vec<usize>| {
        let pieces: Vec<Piece> = row
            .iter()
            .flat_map(|&index| pieces(scene, &blocks[index], index, NARROWEST_GAP * font_size(&blocks[index])))
            .collect();
        let runs = pieces.chunk_by(|a, b| belong_together(blocks, rules, a, b));
        Some(Line {
            phrases: runs.map(|run| Phrase::of(blocks, run)).collect(),
            rect: Rect::around(pieces.iter().map(|piece| piece.rect))?,
            em: usual_font_size(row.iter().map(|&index| &blocks[index])).unwrap_or(scene.em),
        })
    };
    rows.iter().filter_map(line).collect()
}
