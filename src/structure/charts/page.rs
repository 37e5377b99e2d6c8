//! The text of an image as labels, which charts take one by one.

use super::{
    number::{self, Number},
    powers,
};
use crate::{
    evidence::{Block, Color, Glyph, Mark, Rect},
    geometry::Grid,
    segment::sample::color_at,
    structure::{
        run::Run,
        scene::{Scene, font_size, is_wide},
        tables::{Piece, append, pieces},
    },
};

/// A gap of this many ems parts two labels that were read as one block.
const LABEL_GAP: f32 = 0.7;
/// Letters this many ems apart, middle to middle, have room for a legend's key between them.
const KEY_GAP: f32 = 2.2;
/// What tick marks, grid lines and leader lines are read as.
const TICK_SIGNS: &str = "| ├┤┬┴┼─│└┘┌┐";
/// These belong to a label when they follow a word.
const PUNCTUATION: &str = "(（,，;:：";
/// These belong to a label when they follow its last letter or digit.
const CLOSING_SIGNS: &str = "%‰°)）]」\"”’'*.?？!！+$€£¥";

#[derive(Clone, Debug)]
pub(super) struct Label {
    pub run: Run,
    pub text: String,
    pub rect: Rect,
    /// Degrees anticlockwise, from -180 to 180.
    pub rotation: i16,
    pub em: f32,
    pub bold: bool,
    pub color: Color,
    pub background: Color,
    pub number: Option<Number>,
    /// Whether it is printed as a power of ten.
    pub is_power: bool,
}

pub(super) struct Page<'a> {
    pub scene: &'a Scene<'a>,
    pub labels: Vec<Label>,
    /// Tick marks that were read as a character.
    pub tick_marks: Vec<Label>,
    /// The long straight edges.
    pub rules: Grid,
    grid: Grid,
    is_taken: Vec<bool>,
    /// For each label, whether it was last taken as a tick of an axis.
    pub is_tick: Vec<bool>,
    /// In the order in which they were taken.
    pub taken: Vec<usize>,
}

/// Cuts a line of a legend at the keys between its names, which are read as signs or as nothing.
fn between_keys(block: &Block, mut rest: Piece, em: f32) -> Vec<Piece> {
    let is_name = |&at: &usize| !" |=-–—•●■□~_".contains(block.glyphs[at].character);
    let (named, mut pieces) = (rest.characters.clone().filter(is_name), Vec::new());
    for (before, at) in named.clone().zip(named.skip(1)) {
        let (a, b) = (block.glyphs[before].center_x, block.glyphs[at].center_x);
        if b - a >= KEY_GAP * em {
            let Piece { block, characters, rect } = rest;
            let between = |left, right| Rect::from_edges(left, rect.y, right, rect.bottom());
            pieces.push(Piece {
                block,
                characters: characters.start..before + 1,
                rect: between(rect.x, (a + 0.4 * em) as i32),
            });
            rest = Piece { block, characters: at..characters.end, rect: between((b - 0.4 * em) as i32, rect.right()) };
        }
    }
    pieces.push(rest);
    pieces
}

/// How many of `glyphs` are left without the tick mark or grid line that was read after them.
fn end_of_label(glyphs: &[Glyph]) -> usize {
    let text: String = glyphs.iter().map(|glyph| glyph.character).collect();
    // A tick that runs into the plot's corner reads as a dash and a letter.
    let words = text.split_once(" -").filter(|(number, rest)| number::parse(number).is_some() && rest.len() == 1);
    let words = words.map_or(glyphs.len(), |(number, _)| number.chars().count());
    let last = glyphs[..words].iter().rposition(|glyph| glyph.character.is_alphanumeric()).unwrap_or(0);
    let closes = |at: &usize| {
        let is_spaced_unit =
            glyphs[*at].character == ' ' && glyphs.get(at + 1).is_some_and(|next| "%€$°".contains(next.character));
        let is_punctuation = glyphs[last].character.is_alphabetic() && PUNCTUATION.contains(glyphs[*at].character);
        let opens_unit = glyphs[*at].character == ' ' && glyphs.get(at + 1).is_some_and(|next| next.character == '(');
        CLOSING_SIGNS.contains(glyphs[*at].character) || is_spaced_unit || is_punctuation || opens_unit
    };
    (last + 1..glyphs.len()).find(|at| !closes(at)).unwrap_or(glyphs.len())
}

/// The labels in a block, without the legend keys and leader lines that were read as signs before them.
fn labels_in(scene: &Scene, block: &Block, index: usize) -> Vec<Label> {
    let (em, rotation) = (font_size(block), (block.rotation.unwrap_or(0) + 540) % 360 - 180);
    let label = |text: String, characters, rect: Rect| Label {
        run: Run { block: index, characters },
        number: number::parse(&text),
        is_power: false,
        text,
        rect,
        rotation,
        em,
        bold: block.marks.contains(&Mark::Bold),
        color: block.color,
        background: block.background,
    };
    if rotation != 0 || block.glyphs.is_empty() {
        return vec![label(
            block.text.trim_matches(|c| TICK_SIGNS.contains(c)).into(),
            0..block.text.chars().count(),
            block.rect,
        )];
    }
    let pieces = pieces(scene, block, index, em * if block.monospaced { 2.0 * LABEL_GAP } else { LABEL_GAP });
    let trimmed = pieces.into_iter().flat_map(|piece| between_keys(block, piece, em)).filter_map(|piece| {
        let glyphs = &block.glyphs[piece.characters.clone()];
        // A minus may be read as the Chinese for one, and a legend's stroke too.
        let is_stroke =
            |at: usize| glyphs[at].character == '一' && glyphs.get(at + 1).is_some_and(|next| !is_wide(next.character));
        let first = (0..glyphs.len()).find(|&at| glyphs[at].character.is_alphanumeric() && !is_stroke(at))?;
        let is_key = |c: char| !"<>≤≥$€£¥+(（[#.\"“".contains(c);
        let signs = &glyphs[..first];
        let is_minus = first == 1 && glyphs[1].character.is_numeric() || signs.iter().any(|g| !is_key(g.character));
        let start = if is_minus { 0 } else { first };
        let end = end_of_label(glyphs);
        let edge = |at: usize, ems: f32| (glyphs[at].center_x + ems * em) as i32;
        let left = if start == 0 { piece.rect.x } else { glyphs[start].rect.x.max(edge(start, -0.55)) };
        let half = if is_wide(glyphs[end - 1].character) { 0.55 } else { 0.35 };
        let right = if end == glyphs.len() { piece.rect.right() } else { edge(end - 1, half).min(piece.rect.right()) };
        let character = |at: usize| if is_stroke(at) && at == start { '-' } else { glyphs[at].character };
        let text: String = (start..end).map(character).collect();
        Some(label(
            text.trim().into(),
            // A legend's key that touches its name stays plain text, so that no word changes.
            piece.characters.start + start * usize::from(start > 0 && glyphs[start - 1].character != ' ')
                ..piece.characters.end,
            Rect::from_edges(left, piece.rect.y, right, piece.rect.bottom()),
        ))
    });
    trimmed.collect()
}

impl<'a> Page<'a> {
    pub fn new(scene: &'a Scene<'a>, blocks: &[Block], area: Rect) -> Self {
        let near = blocks.iter().enumerate().filter(|(_, block)| block.rect.intersects(area));
        let mut labels: Vec<Label> = near.flat_map(|(index, block)| labels_in(scene, block, index)).collect();
        // A tick mark may be read as a thin letter.
        let is_tick = |label: &Label| {
            let is_short = label.number.is_none() || label.rect.height < scene.ems(0.45);
            label.text.len() == 1 && is_short && label.rect.width <= scene.ems(0.15).max(2)
        };
        let tick_marks = labels.iter().filter(|label| is_tick(label)).cloned().collect();
        labels.retain(|label| label.text.contains(char::is_alphanumeric) && !label.rect.is_empty() && !is_tick(label));
        powers::settle(&mut labels);
        let grid = Grid::new(labels.iter().map(|label| label.rect));
        let rules = Grid::new(scene.segments.boundaries.iter().copied());
        Self {
            scene,
            rules,
            is_taken: vec![false; labels.len()],
            is_tick: vec![false; labels.len()],
            labels,
            tick_marks,
            grid,
            taken: Vec::new(),
        }
    }

    pub fn color(&self, (x, y): (i32, i32)) -> Color {
        color_at(self.scene.pixels, x, y)
    }

    /// The boxes of all labels that touch `area`, taken or not.
    pub fn text_in(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.grid.rects_touching(area)
    }

    /// The labels that touch `area` and are not taken.
    pub fn free_in(&self, area: Rect) -> impl Iterator<Item = (usize, &Label)> {
        self.grid.touching(area).filter(|&index| self.is_free(index)).map(|index| (index, &self.labels[index]))
    }

    pub fn is_free(&self, index: usize) -> bool {
        !self.is_taken[index]
    }

    pub fn take(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            if !std::mem::replace(&mut self.is_taken[index], true) {
                self.taken.push(index);
                self.is_tick[index] = false;
            }
        }
    }

    pub fn take_ticks(&mut self, indices: &[usize]) {
        self.take(indices.iter().copied());
        indices.iter().for_each(|&index| self.is_tick[index] = true);
    }

    /// Runs `read`, and frees the labels that it took if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.taken.len();
        let found = read(self);
        if found.is_none() {
            self.taken.drain(before..).for_each(|index| self.is_taken[index] = false);
        }
        found
    }

    /// `first`, and the free lines that are set close below it and pass `belongs`.
    pub fn paragraph(&self, first: usize, belongs: impl Fn(&Label) -> bool) -> Vec<usize> {
        let mut lines = vec![first];
        while lines.len() < 5 {
            let above = &self.labels[lines[lines.len() - 1]];
            let below = Rect { y: above.rect.bottom(), height: (0.8 * above.em) as i32 + 1, ..above.rect };
            let follows = |(_, label): &(usize, &Label)| {
                let level = label.rotation == 0 && above.rotation == 0;
                level && label.rect.y > above.rect.center().1 && label.em < 1.4 * above.em && belongs(label)
            };
            let Some((next, _)) = self.free_in(below).filter(follows).min_by_key(|(_, label)| label.rect.y) else {
                break;
            };
            lines.push(next);
        }
        lines
    }

    pub fn text(&self, indices: &[usize]) -> String {
        let mut text = String::new();
        indices.iter().for_each(|&index| append(&mut text, &self.labels[index].text));
        text
    }

    pub fn rect(&self, indices: &[usize]) -> Rect {
        Rect::around(indices.iter().map(|&index| self.labels[index].rect)).unwrap_or_default()
    }

    /// The smallest card that holds `area` with room to spare, or else the image.
    pub fn card_around(&self, area: Rect) -> Rect {
        let cards = self.scene.scan.panels.iter().rev().map(|panel| panel.rect);
        cards.into_iter().find(|card| card.contains(area.grown(1, 1))).unwrap_or(self.scene.bounds)
    }
}

/// The gap between two boxes, in pixels; 0 when they touch.
pub(super) fn distance(a: Rect, b: Rect) -> f32 {
    (a.overlap_x(b).min(0) as f32).hypot(a.overlap_y(b).min(0) as f32)
}
