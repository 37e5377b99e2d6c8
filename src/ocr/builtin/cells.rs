//! Once each character's place is known, the pixels can settle what the network finds hard.

use image::RgbImage;

use super::{group::Group, letter::Letter};
use crate::{
    evidence::{Color, Rect},
    geometry::median,
    segment::sample::{background_of, colors_in},
};

/// The dots that show spaces have less than this share of the contrast of the letters beside them.
const FAINTEST_MARK: f32 = 0.4;

struct Row<'a> {
    pixels: &'a RgbImage,
    rect: Rect,
    pitch: f32,
    background: Color,
}

impl Row<'_> {
    /// The middle of the cell that is centred on `x`.
    fn cell(&self, x: f32) -> Rect {
        let edge = |side: f32| (x + side * 0.33 * self.pitch).round() as i32;
        Rect::from_edges(edge(-1.0), self.rect.y, edge(1.0), self.rect.bottom())
    }

    fn strengths(&self, area: Rect) -> impl Iterator<Item = f32> {
        colors_in(self.pixels, area).map(|color| f32::from(color.difference(self.background)))
    }

    fn contrast(&self, x: f32) -> f32 {
        self.strengths(self.cell(x)).fold(0.0, f32::max)
    }

    fn mass(&self, x: f32) -> f32 {
        self.strengths(self.cell(x)).sum()
    }

    /// Whether a stroke crosses the cell at `y`.
    fn has_bar(&self, x: f32, y: i32, ink: f32) -> bool {
        self.strengths(Rect { y, height: 1, ..self.cell(x) }).reduce(f32::min).is_some_and(|least| least > 0.55 * ink)
    }

    /// The box round the ink of a cell.
    fn ink_box(&self, x: f32) -> Option<Rect> {
        let (cell, ink) = (self.cell(x).intersection(Rect::of_size(self.pixels.dimensions())), 0.4 * self.contrast(x));
        let inked = self.strengths(cell).zip(0..).filter(|&(strength, _)| strength > ink);
        Rect::around(inked.map(|(_, at)| Rect::new(cell.x + at % cell.width, cell.y + at / cell.width, 1, 1)))
    }
}

/// In a long run of one sign, such as `^^^^`, the network may miss one.
fn fill_runs(row: &Row, letters: &mut [Letter]) {
    for at in (1..letters.len().saturating_sub(2)).rev() {
        let [before, own, next, after] = [at - 1, at, at + 1, at + 2].map(|at| letters[at]);
        let is_run =
            next.character.is_ascii_punctuation() && [before.character, after.character].contains(&next.character);
        if own.character == ' '
            && is_run
            && row.mass(own.x) > 0.7 * row.mass(next.x)
            && row.contrast(own.x) > 0.7 * row.contrast(next.x)
        {
            letters[at] = Letter { x: own.x, confidence: 0.95, ..next };
        }
    }
}

/// Some letters have one shape in both cases. A doubtful one that is as low as an `e` or `n` near it is no capital.
pub(super) fn settle_case(pixels: &RgbImage, rect: Rect, letters: &mut [Letter]) {
    let is_open = |letter: &Letter| "COSUVWXZ".contains(letter.character) && letter.confidence < 0.95;
    if rect.height < 8 || !letters.iter().any(is_open) {
        return;
    }
    let row = Row { pixels, rect, pitch: 0.55 * rect.height as f32, background: background_of(pixels, rect) };
    for at in (0..letters.len()).filter(|&at| is_open(&letters[at])).collect::<Vec<_>>() {
        let near = &letters[at.saturating_sub(6)..(at + 6).min(letters.len())];
        let small = median(
            near.iter()
                .filter(|letter| "aemnr".contains(letter.character))
                .filter_map(|letter| Some(row.ink_box(letter.x)?.y)),
        );
        let letter = &mut letters[at];
        if small.zip(row.ink_box(letter.x)).is_some_and(|(small, own)| 14 * (small - own.y).abs() < rect.height) {
            letter.character.make_ascii_lowercase();
        }
    }
}

/// Turns the dots that an editor draws for spaces into spaces, and restores underscores that touched the line below.
/// The first of `letters` is the space before the line.
pub(super) fn check(pixels: &RgbImage, group: &Group, letters: &mut [Letter], pitch: f32) {
    let row = Row { pixels, rect: group.rect, pitch, background: background_of(pixels, group.rect) };
    fill_runs(&row, &mut letters[1..]);
    let tall = group.blobs.iter().map(|blob| blob.rect).filter(|rect| rect.height as f32 > 0.7 * pitch);
    let Some(baseline) = median(tall.map(Rect::bottom)) else { return };
    let is_letter = |letter: &&Letter| letter.character.is_ascii_alphanumeric();
    for at in (0..letters.len()).filter(|&at| !letters[at].character.is_alphanumeric()).collect::<Vec<_>>() {
        let sides = [letters[..at].iter().rfind(is_letter), letters[at..].iter().find(is_letter)];
        let sides = sides.map(|side| side.map(|letter| letter.x));
        let Some(ink) = sides.iter().flatten().map(|&x| row.contrast(x)).reduce(f32::min) else { continue };
        let Letter { character, x, .. } = letters[at];
        // An underline or a border runs on under the letters too.
        let is_underscore =
            |y: i32| row.has_bar(x, y, ink) && !sides.iter().flatten().any(|&x| row.has_bar(x, y, 0.7 * ink));
        let is_empty = || {
            row.strengths(Rect { y: baseline - (0.8 * pitch) as i32, height: (0.6 * pitch) as i32, ..row.cell(x) })
                .all(|strength| strength < 0.3 * ink)
        };
        let is_dot = || row.ink_box(x).is_some_and(|dot| dot.width.max(dot.height) as f32 <= 1.0 + 0.3 * pitch);
        if character != ' ' && row.contrast(x) < FAINTEST_MARK * ink && is_dot() {
            (letters[at].character, letters[at].confidence) = (' ', 0.98);
        } else if character == ' '
            && ink > 60.0
            && (baseline..=baseline + (0.5 * pitch) as i32).any(is_underscore)
            && is_empty()
        {
            (letters[at].character, letters[at].confidence) = ('_', 0.9);
        }
    }
}
