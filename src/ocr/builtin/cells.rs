//! On a character grid each cell's place is known, so the pixels can settle what the network finds hard.

use image::RgbImage;

use super::{group::Group, network::Letter};
use crate::{
    evidence::{Color, Rect},
    segment::sample::{background_of, colors_in, median},
};

/// A full stop has more than this share of the contrast of the letters beside it. The dots that show spaces have less.
const FAINTEST_STOP: f32 = 0.4;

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

    /// Whether an even stroke crosses the cell at `y`.
    fn has_bar(&self, x: f32, y: i32, ink: f32) -> bool {
        let strengths = || self.strengths(Rect { y, height: 1, ..self.cell(x) });
        let (least, most) = (strengths().fold(f32::MAX, f32::min), strengths().fold(0.0, f32::max));
        least > 0.55 * ink && least > 0.8 * most && least <= most
    }
}

/// Turns the dots that an editor draws for spaces into spaces, and restores underscores that touched the line below.
pub(super) fn check(pixels: &RgbImage, group: &Group, letters: &mut [Letter], pitch: f32) {
    let row = Row { pixels, rect: group.rect, pitch, background: background_of(pixels, group.rect) };
    let tall = group.blobs.iter().map(|blob| blob.rect).filter(|rect| rect.height as f32 > 0.7 * pitch);
    let Some(baseline) = median(tall.map(Rect::bottom)) else { return };
    let is_letter = |letter: &&Letter| letter.character.is_ascii_alphanumeric();
    for at in (0..letters.len()).filter(|&at| " .·".contains(letters[at].character)).collect::<Vec<_>>() {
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
        if character != ' ' && row.contrast(x) < FAINTEST_STOP * ink {
            (letters[at].character, letters[at].confidence) = (' ', 0.98);
        } else if character == ' '
            && ink > 60.0
            && (baseline..=baseline + (0.4 * pitch) as i32).any(is_underscore)
            && is_empty()
        {
            (letters[at].character, letters[at].confidence) = ('_', 0.9);
        }
    }
}
