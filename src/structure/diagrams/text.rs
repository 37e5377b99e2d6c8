//! The text of a diagram, as phrases and paragraphs.

use std::ops::Range;

use super::ink::Drawing;
use crate::{
    evidence::{Block, Rect},
    geometry::{Grid, Sets, on_one_row, rows},
    structure::{
        run::Run,
        scene::Scene,
        tables::{aligned, append, pieces},
    },
};

/// A gap of this many ems parts two labels on one row.
const LABEL_GAP: f32 = 0.9;
/// Lines of one label are at most this many ems apart.
const LINE_GAP: f32 = 0.75;
/// What connectors and outlines are read as.
const STROKE_SIGNS: &str = "-–—―_─│|¦`'~^·…<>►▶◀▲▼→←•\\; ；";
/// Alone at the end of a label, one of these is a piece of an outline.
const BRACKETS: [[char; 2]; 2] = [['[', ']'], ['{', '}']];
/// So is a sign that the reader is less sure of than this.
const SURE_SIGN: f32 = 0.6;

/// Text on one line, with no wide gap in it.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub run: Run,
    pub text: String,
    pub rect: Rect,
}

/// These characters of a block, without the strokes that were read at their ends; `None` with no letter or digit.
pub(super) fn without_strokes(block: &Block, characters: Range<usize>) -> Option<Range<usize>> {
    let text = |at: usize| block.glyphs.get(at).map_or(' ', |glyph| glyph.character);
    characters.clone().find(|&at| text(at).is_alphanumeric())?;
    let has = |sign: char| characters.clone().any(|at| text(at) == sign);
    let is_stereotype = text(characters.start) == '<' && has('>') || text(characters.end - 1) == '>' && has('<');
    let is_text = |&at: &usize| {
        let is_dotted_line = text(at) == '.' && (text(at + 1) == '.' || at > 0 && text(at - 1) == '.');
        let is_unpaired =
            BRACKETS.iter().any(|&[open, close]| text(at) == open && !has(close) || text(at) == close && !has(open));
        let is_doubtful_sign = !text(at).is_alphanumeric() && block.glyphs[at].confidence < SURE_SIGN;
        !is_dotted_line
            && !is_unpaired
            && !is_doubtful_sign
            && (!STROKE_SIGNS.contains(text(at)) || is_stereotype && "<>".contains(text(at)))
    };
    Some(characters.clone().find(is_text)?..characters.clone().rfind(is_text)? + 1)
}

pub(super) fn phrases(scene: &Scene, blocks: &[Block], drawing: &Drawing) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.rect.share_inside(drawing.area) > 0.5) {
        if block.rotation.is_some() || block.glyphs.is_empty() {
            let run = Run { block: index, characters: 0..block.text.chars().count() };
            phrases.push(Phrase { run, text: block.text.clone(), rect: block.rect });
            continue;
        }
        for piece in pieces(scene, block, index, LABEL_GAP * drawing.em) {
            let Some(mut characters) = without_strokes(block, piece.characters.clone()) else { continue };
            // One dash before a word is a bullet, a minus or a private member.
            if characters.start - piece.characters.start <= 2 && block.glyphs[piece.characters.start].character == '-' {
                characters.start = piece.characters.start;
            }
            let glyphs = &block.glyphs[characters.clone()];
            let cells = glyphs[0].rect.union(glyphs[glyphs.len() - 1].rect);
            let rect = if characters == piece.characters { piece.rect } else { cells.intersection(piece.rect) };
            let text = glyphs.iter().map(|glyph| glyph.character).collect();
            phrases.push(Phrase { run: Run { block: index, characters }, text, rect });
        }
    }
    // Arrowheads and the dashes of outlines are read as small or thin characters.
    let is_sized = |rect: Rect| {
        rect.height >= drawing.ems(0.3)
            && rect.width.max(rect.height) >= drawing.ems(0.55)
            && rect.width > drawing.ems(0.2)
    };
    // An open arrowhead is a V with a shaft over its middle.
    let is_arrowhead = |Phrase { text, rect, .. }: &Phrase| {
        let above = Rect { y: rect.y - drawing.ems(0.5), height: drawing.ems(0.3).max(1), ..*rect };
        text.eq_ignore_ascii_case("v") && (f32::EPSILON..0.5).contains(&drawing.coverage(above))
    };
    phrases.retain(|phrase| is_sized(phrase.rect) && !is_arrowhead(phrase));
    phrases
}

/// Phrases that are read together.
#[derive(Clone, Debug, Default)]
pub(super) struct Paragraph {
    pub phrases: Vec<Phrase>,
    pub rect: Rect,
}

impl Paragraph {
    pub fn of(phrases: Vec<Phrase>) -> Self {
        Self { rect: Rect::around(phrases.iter().map(|phrase| phrase.rect)).unwrap_or_default(), phrases }
    }

    /// From the top.
    pub fn lines(&self) -> Vec<String> {
        let line = |row: Vec<&Phrase>| joined(row.iter().map(|phrase| phrase.text.as_str()));
        rows(&self.phrases, |phrase| phrase.rect).into_iter().map(line).collect()
    }

    pub fn text(&self) -> String {
        joined(self.lines().iter().map(String::as_str))
    }
}

fn joined<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    parts.for_each(|part| append(&mut text, part));
    text
}

/// Gathers phrases that follow one another on a row, or stand in line one under another with no stroke between.
pub(super) fn paragraphs(drawing: &Drawing, phrases: Vec<Phrase>) -> Vec<Paragraph> {
    let (grid, mut sets) = (Grid::new(phrases.iter().map(|phrase| phrase.rect)), Sets::new(phrases.len()));
    for (index, own) in phrases.iter().map(|phrase| phrase.rect).enumerate() {
        for other in grid.touching(own.grown(drawing.ems(LABEL_GAP / 2.0), drawing.ems(LINE_GAP))) {
            let rect = phrases[other].rect;
            let between = Rect::from_edges(own.x, own.bottom() + 2, own.right(), rect.y - 2);
            let is_ruled = || !between.is_empty() && drawing.coverage(between.grown(drawing.ems(1.0), 0)) > 0.6;
            if on_one_row(own, rect) || rect.y > own.y && aligned(own, rect, drawing.em) && !is_ruled() {
                sets.join(index, other);
            }
        }
    }
    sets.gather(phrases).into_iter().map(Paragraph::of).collect()
}
