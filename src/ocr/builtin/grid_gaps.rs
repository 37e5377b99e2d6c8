//! Reads the cells of a character grid that hold ink and no character: lone signs, rules of `=`, inverse video, and letters
//! that touch something. Each cell is taken against its own background.

use image::RgbImage;
use rayon::prelude::*;

use super::{
    blocks,
    crop::{Crop, signed_distance},
    grid::{self, Pane},
    group::Group,
    letter::{Letter, mean_confidence},
    recogniser::Recogniser,
    worth::RULES,
};
use crate::{
    Cancel, Error,
    evidence::{Block, Color, Rect},
    geometry::Grid,
    ocr::Reading,
    segment::{
        Blob, Segments,
        sample::{color_at, colors_in, median_color, rows},
    },
};

/// Fainter ink, of 255, is a guide or the dot that shows a space.
const FAINTEST: u8 = 64;
/// A character that was read with this confidence explains its cell.
const EXPLAINED: f32 = 0.6;
/// A pane may reach this many columns past its lines.
const OVERHANG: i32 = 4;
/// In cells.
const SHORTEST_TYPED_RULE: usize = 12;
/// Pixels of a crop to a cell, which leaves a blank step between like signs.
const CROP_PITCH: f32 = 10.4;
/// Two cells hold one sign when their ink differs by less than this share.
const SAME_SIGN: f32 = 0.2;
/// The confidence of a sign that looks just like the one before.
const COUNTED: f32 = 0.99;
/// The least mean confidence of what is read here, and of its letters and digits.
const LEAST_CONFIDENCE: f32 = 0.85;
const LEAST_WORD_CONFIDENCE: f32 = 0.9;

struct Cell {
    rect: Rect,
    background: Color,
    /// `None` in a space.
    ink: Option<Blob>,
}

impl Cell {
    fn of(pixels: &RgbImage, rect: Rect) -> Self {
        let (inner, Rect { x, y, .. }) = (rect.grown(-(rect.width / 5), 0), rect);
        let sides = (y..rect.bottom()).flat_map(|y| [(x, y), (rect.right() - 1, y)]);
        let ends = (x..rect.right()).flat_map(|x| [(x, y), (x, y + 1), (x, rect.bottom() - 1)]);
        let background = median_color(sides.chain(ends).map(|(x, y)| color_at(pixels, x, y)));
        let strengths = |area: Rect| colors_in(pixels, area).map(|color| color.difference(background));
        let contrast = strengths(inner).max().unwrap_or(0);
        let is_inked = |area: Rect| strengths(area).any(|strength| strength > contrast / 2);
        let inked = strengths(rect).zip(0..).filter(|&(strength, _)| strength > contrast / 2);
        let points = inked.map(|(_, at)| Rect::new(x + at % rect.width, y + at / rect.width, 1, 1));
        let (count, ink) =
            points.fold((0, None), |(count, ink), point| (count + 1, Rect::around(ink.into_iter().chain([point]))));
        // A line of a frame runs on into the rows above and below.
        let reach = rect.height / 4;
        let is_frame = |ink: &Rect| {
            3 * ink.width <= rect.width + 1
                && (y - reach..rect.bottom() + reach).all(|y| is_inked(Rect { y, height: 1, ..inner }))
        };
        let ink = ink.filter(|ink| contrast >= FAINTEST && !is_frame(ink));
        Self { rect, background, ink: ink.map(|rect| Blob { rect, pixels: count, contrast }) }
    }

    /// Whether its ink is what a rule, an underline or a squiggle leaves in a cell.
    fn is_crossed(&self) -> bool {
        let is_low = |ink: Rect| 4 * (ink.y - self.rect.y) >= 3 * self.rect.height;
        self.ink.is_some_and(|ink| {
            ink.rect.width == self.rect.width && (6 * ink.rect.height <= self.rect.height || is_low(ink.rect))
        })
    }
}

/// The stretches of a row that are to be read again: inked cells at most a space apart, of which one is not explained.
fn open_runs(pixels: &RgbImage, segments: &Segments, pane: &Pane, row: (i32, i32), read: &[&Block]) -> Vec<Vec<Cell>> {
    let bounds = segments.mask.bounds;
    let glyphs = || read.iter().flat_map(|block| &block.glyphs).filter(|glyph| glyph.character != ' ');
    let spans = glyphs().filter(|glyph| glyph.confidence >= EXPLAINED).map(|glyph| {
        let reach = if glyph.character.is_ascii() { 0.0 } else { pane.pitch };
        pane.column_at(glyph.center_x - reach)..=pane.column_at(glyph.center_x + reach)
    });
    let explained: std::collections::HashSet<i32> = spans.flatten().collect();
    let columns = pane.column_at(pane.rect.x as f32) - OVERHANG..=pane.column_at(pane.rect.right() as f32) + OVERHANG;
    let place = |column: i32| {
        Some(pane.cell(column, row).intersection(bounds))
            .filter(|rect| 2.0 * rect.width as f32 > pane.pitch && rect.height > 2)
    };
    let unexplained = |column: i32| {
        let has_edges = |rect: &Rect| segments.faint.count(rect.grown(-1, 0)) > 0;
        let rect = place(column).filter(|rect| !explained.contains(&column) && has_edges(rect))?;
        Some(Cell::of(pixels, rect)).filter(|cell| cell.ink.is_some())
    };
    let cell = |column: i32| place(column).map(|rect| Cell::of(pixels, rect));
    let is_inked = |column: i32| cell(column).is_some_and(|cell| cell.ink.is_some());
    let end_from = |mut column: i32, step: i32| {
        while let Some(next) = [column + step, column + 2 * step].into_iter().find(|&next| is_inked(next)) {
            column = next;
        }
        column
    };
    let (mut runs, mut reached) = (Vec::new(), i32::MIN);
    for column in columns {
        if column <= reached || unexplained(column).is_none() {
            continue;
        }
        reached = end_from(column, 1);
        let span = end_from(column, -1)..=reached;
        let open: Vec<Cell> = span.clone().filter_map(unexplained).collect();
        // A row of underscores stops for the words in it, and a border or an underline does not.
        let is_typed = open.len() >= SHORTEST_TYPED_RULE
            && span.clone().any(|column| explained.contains(&column))
            && span.clone().any(|column| !is_inked(column));
        if is_typed || !open.iter().all(Cell::is_crossed) {
            runs.push(span.filter_map(cell).collect());
        }
    }
    runs
}

fn crop(pixels: &RgbImage, cells: &[Cell]) -> Crop {
    let area = cells[0].rect.union(cells[cells.len() - 1].rect);
    let mut plane = vec![0.0; area.area() as usize];
    for (cell, ink) in cells.iter().filter_map(|cell| Some((cell, cell.ink?))) {
        let distances =
            |row: &'_ [[u8; 3]]| row.iter().map(|&pixel| signed_distance(pixel, cell.background)).collect::<Vec<_>>();
        let values: Vec<Vec<f32>> = rows(pixels, cell.rect).map(distances).collect();
        let sign = rows(pixels, ink.rect).flat_map(distances).sum::<f32>().signum();
        let strongest =
            values.iter().flatten().fold(f32::from(ink.contrast) / 3.0, |most, value| most.max(sign * value));
        for (out, row) in plane.chunks_mut(area.width as usize).zip(values) {
            let out = &mut out[(cell.rect.x - area.x) as usize..];
            out.iter_mut().zip(row).for_each(|(out, value)| *out = (255.0 * sign * value / strongest).max(0.0));
        }
    }
    let pitch = area.width as f32 / cells.len() as f32;
    Crop::new(
        plane,
        area.width as usize,
        CROP_PITCH * area.height as f32 / (pitch * super::crop::HEIGHT as f32),
        area.x as f32,
        1.0,
    )
}

/// In a long run of one sign, the reader loses count. The cells do not.
fn complete_runs(cells: &[Cell], letters: &mut Vec<Letter>) {
    let mut last: Option<(Letter, Blob)> = None;
    for (cell, ink) in cells.iter().map(|cell| (cell.rect, cell.ink)) {
        let (first, end) = [cell.x, cell.right()].map(|x| letters.partition_point(|letter| letter.x < x as f32)).into();
        let own = letters[first..end].iter().copied().find(|letter| letter.character != ' ');
        let is_alike = |(sign, other): &(Letter, Blob)| {
            let is_same = |ink: Blob| {
                ink.rect.overlap_y(other.rect) == ink.rect.height
                    && ink.pixels.abs_diff(other.pixels) as f32 <= SAME_SIGN * other.pixels as f32
            };
            sign.character.is_ascii_punctuation()
                && ink.is_some_and(is_same)
                && own.is_none_or(|own| own.character == sign.character)
        };
        match last.filter(is_alike) {
            Some((sign, other)) => {
                let confidence = own.map_or(0.0, |own| own.confidence).max(sign.confidence).max(COUNTED);
                letters.splice(first..end, [Letter { x: cell.x as f32 + cell.width as f32 / 2.0, confidence, ..sign }]);
                last = Some((Letter { confidence, ..sign }, ink.unwrap_or(other)));
            }
            None => last = own.zip(ink),
        }
    }
}

pub(super) fn read(
    recogniser: &Recogniser,
    pixels: &RgbImage,
    segments: &Segments,
    reading: &mut Reading,
    cancel: &Cancel,
) -> Result<(), Error> {
    let panes = grid::panes(&reading.blocks);
    let placed = Grid::new(reading.blocks.iter().map(|block| block.rect));
    let runs_in = |(pane, &row): (&Pane, &(i32, i32))| {
        let middle = Rect::from_edges(0, row.0, pixels.width() as i32, row.1).grown(0, -(row.1 - row.0) / 4);
        let read: Vec<&Block> = placed.touching(middle).map(|index| &reading.blocks[index]).collect();
        open_runs(pixels, segments, pane, row, &read)
    };
    let rows: Vec<_> = panes.iter().flat_map(|pane| pane.rows.iter().map(move |row| (pane, row))).collect();
    let mut runs: Vec<Vec<Cell>> = rows.into_par_iter().flat_map_iter(runs_in).collect();
    runs.sort_by_key(|cells| (cells[0].rect.y, cells[0].rect.x));
    runs.dedup_by(|a, b| a[0].rect.iou(b[0].rect) > 0.5);
    let crops: Vec<Crop> = runs.par_iter().map(|cells| crop(pixels, cells)).collect();
    let mut found = Vec::new();
    for (cells, mut letters) in runs.iter().zip(recogniser.read(&crops, cancel)?) {
        letters.iter_mut().for_each(|letter| letter.monospaced = true);
        // Counted signs are sure, and would outweigh words that were misread among them.
        let words: Vec<Letter> = letters.iter().copied().filter(|letter| letter.character.is_alphanumeric()).collect();
        if !words.is_empty() && mean_confidence(&words) < LEAST_WORD_CONFIDENCE {
            continue;
        }
        complete_runs(cells, &mut letters);
        let group = Group::of(cells.iter().filter_map(|cell| cell.ink).collect());
        found.extend(blocks::interpret(pixels, &group, letters, cells[0].rect.height).blocks);
    }
    found.retain(|block| {
        block.mean_confidence() >= LEAST_CONFIDENCE && block.text.contains(|c: char| c.is_ascii_graphic())
    });
    RULES.merge(reading, found);
    Ok(())
}
