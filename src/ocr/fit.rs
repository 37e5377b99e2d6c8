//! Makes blocks like the built-in engine's from the loose boxes and rough positions that other engines give.

use super::frame::Frame;
use crate::{
    evidence::{Block, Glyph, Rect, Unread, UnreadReason},
    geometry::Grid,
    segment::Segments,
};

/// Letters further apart than this, in heights of their frame, belong to separate blocks.
const WIDEST_GAP: f32 = 1.6;

/// Smaller angles, in degrees, are those of a tilted photograph rather than of turned text.
const LEAST_ROTATION: f32 = 10.0;

/// A character as an engine read it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Letter {
    pub character: char,
    /// Pixels from the start of the line's frame to its centre.
    pub at: f32,
    pub confidence: f32,
}

pub(super) struct Fitter {
    ink: Grid,
    bounds: Rect,
}

impl Fitter {
    pub fn new(segments: &Segments, bounds: Rect) -> Self {
        Self { ink: Grid::new(segments.blobs.iter().map(|blob| blob.rect)), bounds }
    }

    pub fn blocks(&self, frame: Frame, letters: &[Letter]) -> Vec<Block> {
        let inked: Vec<usize> = (0..letters.len()).filter(|&at| !letters[at].character.is_whitespace()).collect();
        let runs = inked.chunk_by(|&a, &b| letters[b].at - letters[a].at < WIDEST_GAP * frame.height);
        runs.filter_map(|run| self.block(frame, &letters[run[0]..=run[run.len() - 1]])).collect()
    }

    /// The stretches of the line that have ink and no letters, as words in a script that the engine lacks do.
    pub fn skipped(&self, frame: Frame, letters: &[Letter]) -> Vec<Unread> {
        let inked = letters.iter().filter(|letter| !letter.character.is_whitespace()).map(|letter| letter.at);
        let places: Vec<f32> = [0.0].into_iter().chain(inked).chain([frame.length]).collect();
        let gaps = places.windows(2).filter(|pair| pair[1] - pair[0] > 1.5 * WIDEST_GAP * frame.height);
        let gaps = gaps.map(|pair| frame.bounds(pair[0] + frame.height / 3.0, pair[1] - frame.height / 3.0));
        let is_letter = |blob: &Rect| blob.height as f32 > frame.height / 4.0;
        gaps.filter(|&gap| {
            self.ink.rects_touching(gap).filter(|blob| is_letter(blob) && gap.contains(*blob)).count() >= 2
        })
        .map(|gap| Unread { rect: gap.intersection(self.bounds), reason: UnreadReason::UnknownScript })
        .collect()
    }

    fn block(&self, frame: Frame, letters: &[Letter]) -> Option<Block> {
        let from = (letters[0].at - 0.6 * frame.height).max(0.0);
        let to = (letters[letters.len() - 1].at + 0.6 * frame.height).min(frame.length);
        let loose = frame.bounds(from, to).intersection(self.bounds);
        let rect = if frame.is_level() { self.ink_in(loose) } else { loose };
        let border = |index: usize| match index {
            0 => from,
            _ if index == letters.len() => to,
            _ => letters[index - 1].at.midpoint(letters[index].at),
        };
        let glyph = |(index, letter): (usize, &Letter)| {
            let cell = frame.bounds(border(index), border(index + 1));
            let [left, right] = [cell.x, cell.right()].map(|x| x.clamp(rect.x, rect.right()));
            let [top, bottom] = [cell.y, cell.bottom()].map(|y| y.clamp(rect.y, rect.bottom()));
            let rect = Rect::from_edges(left, top, right, bottom);
            let center_x = frame.point(letter.at, frame.height / 2.0).0;
            let center_x =
                if frame.is_level() { self.center_of_ink(rect, center_x, letter.character) } else { center_x };
            Glyph { character: letter.character, rect, center_x, confidence: letter.confidence }
        };
        let mut block = Block::from_glyphs(rect, letters.iter().enumerate().map(glyph).collect());
        block.rotation = (frame.degrees().abs() >= LEAST_ROTATION).then(|| frame.degrees().round() as i16);
        block.monospaced = frame.is_level() && is_monospaced(&block.glyphs);
        (!rect.is_empty()).then_some(block)
    }

    /// The box of the ink in a detector's box. On a photograph, where blobs are not letters, it is only trimmed.
    fn ink_in(&self, loose: Rect) -> Rect {
        let core = loose.grown(0, -loose.height / 8);
        let belongs = |blob: &Rect| blob.share_inside(loose) > 0.6 && core.contains_point(blob.center());
        let ink = Rect::around(self.ink.rects_touching(loose).filter(belongs)).map(|ink| ink.intersection(self.bounds));
        ink.filter(|ink| ink.width + 3 * loose.height / 2 >= loose.width && 4 * ink.height >= loose.height)
            .unwrap_or(core)
    }

    /// A recogniser places a letter to within a sixth of the line's height. A blob of its own places it exactly.
    fn center_of_ink(&self, cell: Rect, rough: f32, character: char) -> f32 {
        let center = |blob: Rect| blob.x as f32 + blob.width as f32 / 2.0;
        let own = self.ink.rects_touching(cell).filter(|&blob| {
            (cell.x as f32..cell.right() as f32).contains(&center(blob)) && 2 * blob.width <= 3 * cell.width
        });
        Rect::around(own).filter(|_| character != ' ').map_or(rough, center)
    }
}

/// Whether steps beside narrow characters are as long as the other steps.
fn is_monospaced(glyphs: &[Glyph]) -> bool {
    let is_narrow = |glyph: &Glyph| "iljtfrI.,:;!|'()[]{}".contains(glyph.character);
    let (mut narrow, mut other) = (Vec::new(), Vec::new());
    for pair in glyphs.windows(2).filter(|pair| pair.iter().all(|glyph| glyph.character.is_ascii_graphic())) {
        let steps = if pair.iter().any(is_narrow) { &mut narrow } else { &mut other };
        steps.push(pair[1].center_x - pair[0].center_x);
    }
    let mean = |steps: &[f32]| steps.iter().sum::<f32>() / steps.len() as f32;
    narrow.len() >= 2 && other.len() >= 2 && mean(&narrow) > 0.9 * mean(&other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{segment::segment, testing::painted};

    fn fitted(text: &str, places: &[i32]) -> Vec<Block> {
        let strokes: Vec<_> = places.iter().map(|&x| (Rect::new(x - 2, 14, 4, 12), [0; 3])).collect();
        let fitter = Fitter::new(&segment(&painted(300, 40, &strokes)), Rect::new(0, 0, 300, 40));
        let letter = |(character, &x): (char, &i32)| Letter { character, at: x as f32 + 1.0, confidence: 1.0 };
        fitter
            .blocks(Frame::level(Rect::new(0, 10, 300, 20)), &text.chars().zip(places).map(letter).collect::<Vec<_>>())
    }

    #[test]
    fn a_wide_gap_splits_a_line_and_boxes_close_on_the_ink() {
        let blocks = fitted("abcd", &[20, 30, 200, 210]);
        let found: Vec<_> = blocks.iter().map(|block| (block.text.as_str(), block.rect)).collect();
        assert_eq!(found, [("ab", Rect::new(18, 14, 14, 12)), ("cd", Rect::new(198, 14, 14, 12))]);
        assert_eq!(blocks[1].glyphs[1].center_x, 210.0);
    }

    #[test]
    fn even_steps_around_narrow_letters_mean_a_monospaced_font() {
        assert!(fitted("amoilb", &[20, 32, 44, 56, 68, 80])[0].monospaced);
        assert!(!fitted("amoilb", &[20, 34, 48, 57, 64, 73])[0].monospaced);
    }
}
