//! Reads the lines that the finder sees in what is left: text in columns, on a photograph, or under something else.

use image::RgbImage;
use rayon::prelude::*;

use super::{
    areas, band, columns,
    finder::{Line, LineFinder, Role},
    group::LOWEST_WORD,
    letter::{Letter, look_monospaced, set_style, trimmed},
    recogniser::Recogniser,
    spelling::{FOREIGN, ICON},
    tidy::tidy,
    watermark,
    worth::{self, RULES},
};
use crate::{
    Cancel, Error,
    evidence::{Block, Mark, Rect, UnreadReason},
    geometry::{Grid, median},
    ocr::{
        Reading,
        fit::{self, Fitter},
    },
    segment::Segments,
};

/// A block is settled when it was read with more confidence, or has more characters with a better mean.
const SETTLED_CONFIDENCE: f32 = 0.9;
const SETTLED_MEAN: f32 = 0.95;
const SETTLED_LENGTH: usize = 8;
/// The finder sees the unread letters at least this high, in pixels, or else an area with at most `MOST_PIXELS`.
const LEAST_BODY: i32 = 14;
const MOST_PIXELS: f64 = 500_000.0;
/// An area is also looked at this many times smaller for titles, if that leaves `LEAST_SIDE` pixels. In that look, an em
/// under `LEAST_TITLE` pixels is no title.
const TITLE_SHRINK: usize = 3;
const LEAST_SIDE: usize = 16;
const LEAST_TITLE: f32 = 15.0;
/// The finder takes a large area in squares of this side, with a margin for context, in its own pixels. That bounds memory.
const TILE: usize = 1280;
const TILE_MARGIN: usize = 64;
/// A line is read already when settled text covers this share of its length, but for its margins.
const READ_SHARE: f32 = 0.97;
/// Lines read at a time, which bounds memory.
const LINES_AT_ONCE: usize = 128;

pub(super) struct LastLook<'a> {
    pub finder: &'a LineFinder,
    pub recogniser: &'a Recogniser,
    pub pixels: &'a RgbImage,
    pub segments: &'a Segments,
    pub cancel: &'a Cancel,
}

fn is_settled(block: &Block) -> bool {
    block.confidence > SETTLED_CONFIDENCE
        || block.mean_confidence() > SETTLED_MEAN && block.glyphs.len() > SETTLED_LENGTH
}

/// Where there are signs of text that is not `settled`. Elsewhere, loose ink is icons and drawings.
fn open_text(reading: &Reading, settled: &[&Block]) -> Vec<Rect> {
    let settled = Grid::new(settled.iter().map(|block| block.rect));
    let words =
        reading.blocks.iter().filter(|block| block.text.contains(char::is_alphanumeric)).map(|block| block.rect);
    let unread = reading.unread.iter().filter(|unread| unread.reason != UnreadReason::Icon).map(|unread| unread.rect);
    words.chain(unread).filter(|&rect| !settled.holds(rect)).collect()
}

/// Whether all of a level line lies in settled text.
fn is_read(line: Line, settled: &Grid) -> bool {
    let (rect, em) = (line.rect(), line.em());
    let core = rect.grown((-0.6 * em).max(1.0 - rect.width as f32 / 2.0) as i32, (-0.4 * em) as i32);
    let on_it = settled.rects_touching(core).filter(|block| block.height as f32 <= 2.0 * em);
    let covered: i32 = on_it.map(|block| block.grown(em as i32 / 2, 0).overlap_x(core)).sum();
    line.role == Role::Text && line.frame.along.0 > 0.99 && covered as f32 >= READ_SHARE * core.width as f32
}

impl LastLook<'_> {
    fn lines_at(&self, area: Rect, shrink: usize) -> Result<Vec<Line>, Error> {
        let (side, margin) = ((TILE * shrink) as i32, (TILE_MARGIN * shrink) as i32);
        // Lines run across, so only a very wide area is cut that way.
        let across = if area.width > 2 * side { side } else { area.width };
        let mut lines = Vec::new();
        for y in (area.y..area.bottom()).step_by(side as usize) {
            for x in (area.x..area.right()).step_by(across as usize) {
                self.cancel.check()?;
                let tile = Rect::new(x, y, across, side).intersection(area);
                let found = self.finder.find(self.pixels, tile.grown(margin, margin).intersection(area), shrink)?;
                lines.extend(found.into_iter().filter(|line| tile.contains_point(line.rect().center())));
            }
        }
        Ok(lines)
    }

    /// The lines of ordinary size, and the titles.
    fn lines(&self, area: Rect, letters: &Grid, body: i32) -> Result<[Vec<Line>; 2], Error> {
        let short = area.width.min(area.height) as usize;
        let by_size = (area.area().min(short as i64 * short as i64 * 2) as f64 / MOST_PIXELS).sqrt() as usize;
        let heights = letters.rects_touching(area).map(|letter| letter.height).filter(|&height| height >= LOWEST_WORD);
        let by_text = median(heights).unwrap_or(body).min(body) / LEAST_BODY;
        let shrink = (by_text as usize).max(by_size).min(short / LEAST_SIDE).max(1);
        let far = TITLE_SHRINK * shrink;
        let mut titles = if short >= LEAST_SIDE * far { self.lines_at(area, far)? } else { Vec::new() };
        titles.retain(|line| line.em() >= LEAST_TITLE * far as f32);
        Ok([self.lines_at(area, shrink)?, titles])
    }

    fn blocks(line: Line, mut letters: Vec<Letter>, fitter: &Fitter) -> Vec<Block> {
        tidy(&mut letters, line.em() as i32);
        let foreign = letters.iter().filter(|letter| letter.character == FOREIGN).count();
        let runs = letters.split(|letter| [ICON, FOREIGN].contains(&letter.character)).map(trimmed);
        let blocks = |run: &[Letter]| {
            let placed = |letter: &Letter| fit::Letter {
                character: letter.character,
                at: letter.x,
                confidence: letter.confidence,
            };
            let mut blocks = fitter.blocks(line.frame, &run.iter().map(placed).collect::<Vec<_>>());
            for block in &mut blocks {
                set_style(block, run);
                block.monospaced = look_monospaced(run) && block.rotation.is_none();
                block.marks.extend((line.role == Role::Column).then_some(Mark::Vertical));
            }
            blocks
        };
        // Of a script that is not covered, only the few letters that look Latin would be left.
        if 4 * foreign >= letters.len().max(8) { Vec::new() } else { runs.flat_map(blocks).collect() }
    }

    /// The blocks of each line.
    fn read_as_found(&self, lines: &[Line], fitter: &Fitter) -> Result<Vec<Vec<Block>>, Error> {
        let mut blocks = Vec::new();
        for lines in lines.chunks(LINES_AT_ONCE) {
            let crops: Vec<_> = lines.par_iter().map(|&line| band::crop(self.pixels, line)).collect();
            let read = lines.iter().zip(self.recogniser.read(&crops, self.cancel)?);
            blocks.extend(read.map(|(&line, letters)| Self::blocks(line, letters, fitter)));
        }
        Ok(blocks)
    }

    /// A line that does not read as it was found is also tried the other ways that it could run.
    fn read(&self, lines: &[Line], fitter: &Fitter) -> Result<Vec<Block>, Error> {
        let mut read = self.read_as_found(lines, fitter)?;
        let failed = (0..lines.len()).filter(|&at| !read[at].iter().any(is_settled));
        let (places, others): (Vec<usize>, Vec<Line>) =
            failed.flat_map(|at| lines[at].other_ways().map(move |line| (at, line))).unzip();
        let total = |blocks: &[Block]| blocks.iter().map(|block| RULES.worth(block)).sum::<f32>();
        for (at, blocks) in places.into_iter().zip(self.read_as_found(&others, fitter)?) {
            if total(&blocks) > total(&read[at]) {
                read[at] = blocks;
            }
        }
        Ok(read.concat())
    }

    /// Adds to `reading` what can be read better. `body` is the height of most of its text, in pixels.
    pub fn improve(&self, reading: &mut Reading, body: i32) -> Result<(), Error> {
        let stacked = columns::stacked(&reading.blocks);
        let settled = reading.blocks.iter().zip(stacked).filter(|(block, is_stacked)| is_settled(block) && !is_stacked);
        let settled: Vec<&Block> = settled.map(|(block, _)| block).collect();
        let mut areas = areas::find(self.segments, &settled, body);
        let doubts = Grid::new(open_text(reading, &settled));
        areas.retain(|&area| doubts.touching(area).next().is_some());
        if areas.is_empty() {
            return Ok(());
        }
        let settled = Grid::new(settled.iter().map(|block| block.rect));
        let letters = Grid::new(self.segments.blobs.iter().map(|blob| blob.rect).filter(|&rect| !settled.holds(rect)));
        let found: Vec<_> = areas.par_iter().map(|&area| self.lines(area, &letters, body)).collect::<Result<_, _>>()?;
        let fitter = Fitter::new(self.segments, Rect::of_size(self.pixels.dimensions()));
        let mut watermarks = Vec::new();
        for size in 0..2 {
            let lines = found.iter().flat_map(|lines| &lines[size]).copied().filter(|&line| !is_read(line, &settled));
            let (faint, lines): (Vec<Line>, Vec<Line>) = lines.partition(|line| line.role == Role::Watermark);
            watermarks.extend(faint);
            let mut blocks = self.read(&lines, &fitter)?;
            blocks.retain(worth::is_sure);
            columns::settle(&mut reading.blocks, &mut blocks);
            RULES.merge(reading, blocks);
        }
        let copies = self.read(&watermark::clearest(&watermarks, &reading.blocks), &fitter)?;
        watermark::report_once(reading, &watermarks, copies);
        Ok(())
    }
}
