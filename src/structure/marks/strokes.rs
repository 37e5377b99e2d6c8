//! Squiggles, underlines and strike-through: strokes that run on where letters leave gaps.

use std::ops::Range;

use image::RgbImage;

use crate::{
    evidence::{Block, Color, Mark, Rect, Span},
    geometry::median,
    segment::sample::colors_in,
    structure::{
        ink::{ink_color, span},
        scene::font_size,
    },
};

/// How far each pixel round a block is from the background.
struct Band {
    area: Rect,
    strength: Vec<u8>,
}

impl Band {
    fn at(&self, x: i32, y: i32) -> u8 {
        if self.area.contains_point((x, y)) {
            self.strength[((y - self.area.y) * self.area.width + x - self.area.x) as usize]
        } else {
            0
        }
    }

    /// Stretches of at least `shortest` columns, each with ink somewhere in `rows`.
    fn unbroken(&self, rows: Range<i32>, threshold: u8, shortest: i32) -> Vec<Range<i32>> {
        let width = self.area.width as usize;
        let mut strongest = vec![0; width];
        for row in self.strength.chunks(width).skip((rows.start - self.area.y) as usize).take(rows.len()) {
            strongest.iter_mut().zip(row).for_each(|(strongest, &value)| *strongest = value.max(*strongest));
        }
        let mut start = self.area.x;
        let stretches = strongest.split(|&value| value < threshold).map(|run| {
            start += run.len() as i32 + 1;
            start - run.len() as i32 - 1..start - 1
        });
        stretches.filter(|stretch| stretch.len() as i32 >= shortest).collect()
    }

    /// The share of `columns` that has ink in row `y`.
    fn coverage(&self, columns: &Range<i32>, y: i32, threshold: u8) -> f32 {
        columns.clone().filter(|&x| self.at(x, y) >= threshold).count() as f32 / columns.len() as f32
    }

    /// Whether the ink in `rows` rises and falls in short, even waves.
    fn waves(&self, columns: &Range<i32>, rows: &Range<i32>, size: f32) -> bool {
        let height = |x: i32| {
            let (weight, moment) = rows.clone().fold((0.0, 0.0), |sum, y| {
                (sum.0 + f32::from(self.at(x, y)), sum.1 + f32::from(self.at(x, y)) * (y - rows.start) as f32)
            });
            moment / weight
        };
        let heights: Vec<f32> = columns.clone().map(height).collect();
        let mean = heights.iter().sum::<f32>() / heights.len() as f32;
        let agreement = |lag: usize| {
            heights.iter().zip(&heights[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum::<f32>()
                / (heights.len() - lag) as f32
        };
        let power = agreement(0);
        let periods = 3..=((1.1 * size) as usize).min(heights.len() / 2);
        power > 0.04
            && periods
                .into_iter()
                .any(|period| agreement(period) > 0.55 * power && agreement(period / 2) < -0.25 * power)
    }
}

fn marked(block: &Block, columns: &Range<i32>, color: Color, mark: Mark) -> Option<Span> {
    let over =
        |at: &usize| columns.contains(&(block.glyphs[*at].center_x as i32)) && block.glyphs[*at].character != ' ';
    let (first, last) = ((0..block.glyphs.len()).find(over)?, (0..block.glyphs.len()).rfind(over)?);
    let span = span(block, first..last + 1, Some(color), Some(mark));
    // Dashes and underscores are themselves such strokes.
    (2 * span.text.chars().filter(|&c| c.is_alphanumeric() && c != '一').count() > last - first).then_some(span)
}

pub(super) fn find(pixels: &RgbImage, block: &Block) -> Vec<Span> {
    let (rect, size) = (block.rect, font_size(block));
    let shortest = (1.7 * size) as i32;
    let area = Rect::from_edges(rect.x - 2, rect.y, rect.right() + 2, rect.bottom() + (0.6 * size) as i32 + 2);
    let area = area.intersection(Rect::of_size(pixels.dimensions()));
    if area.width < shortest || area.height < 5 {
        return Vec::new();
    }
    let band =
        Band { area, strength: colors_in(pixels, area).map(|color| color.difference(block.background)).collect() };
    let (faint, solid) = (28, (f32::from(block.color.difference(block.background)) * 0.4).max(28.0) as u8);
    let color = |columns: &Range<i32>, rows: Range<i32>| {
        ink_color(pixels, Rect::from_edges(columns.start, rows.start, columns.end, rows.end), block.background)
    };
    let mut found: Vec<(Range<i32>, Option<Span>)> = Vec::new();
    let is_new = |found: &[(Range<i32>, _)], columns: &Range<i32>| {
        found.iter().all(|(other, _)| other.end <= columns.start || columns.end <= other.start)
    };

    // From the bottom up, so that a stroke is met before the letters above it.
    let lowest_letters = rect.y + (0.6 * rect.height as f32) as i32;
    for thickness in [0.25, 0.42].map(|share| (share * size).round().max(3.0) as i32) {
        for top in (lowest_letters.max(area.y)..=area.bottom() - thickness).rev() {
            let rows = top..top + thickness;
            for columns in band.unbroken(rows.clone(), faint, shortest) {
                let is_clear =
                    band.coverage(&columns, rows.end, faint) < 0.3 && band.coverage(&columns, top - 1, solid) < 0.5;
                if is_new(&found, &columns) && is_clear && band.waves(&columns, &rows, size) {
                    // The feet of letters can wave too, but in the letters' colour.
                    let (own, above) = (color(&columns, top + 1..rows.end), color(&columns, rect.y..lowest_letters));
                    let is_vivid = own.chroma() >= 50
                        && own.difference(block.background) >= 70
                        && own.luma().abs_diff(block.background.luma()) >= 25;
                    if is_vivid && (own.difference(above) > 70 || top >= rect.bottom()) {
                        found.push((columns.clone(), marked(block, &columns, own, Mark::Squiggle)));
                    }
                }
            }
        }
    }
    for y in (rect.y + rect.height / 4..area.bottom().min(rect.bottom() + (0.3 * size) as i32 + 2)).rev() {
        for columns in band.unbroken(y..y + 1, solid, (2.6 * size) as i32) {
            let reach = 2 + (size / 14.0) as i32;
            let (above, below) = (band.coverage(&columns, y - reach, solid), band.coverage(&columns, y + reach, solid));
            let steady = median(columns.clone().skip(1).map(|x| band.at(x, y).abs_diff(band.at(x - 1, y)))) <= Some(8);
            // A rule runs on past the text.
            let runs_on = |x: i32| {
                let on = Rect::new(x, y, (0.6 * size) as i32, 1);
                colors_in(pixels, on).filter(|color| color.difference(block.background) >= solid).count()
                    == on.width as usize
            };
            let is_rule = columns.start == area.x && columns.end == area.right() && y > rect.bottom()
                || columns.end == area.right() && runs_on(area.right())
                || columns.start == area.x && runs_on(area.x - (0.6 * size) as i32);
            let mark = match y < lowest_letters + 1 {
                true if above.max(below) < 0.85
                    && above.max(band.coverage(&columns, y - 2, solid)).min(below) > 0.12 =>
                {
                    Mark::Strikethrough
                }
                false if below < 0.15 && above < 0.75 && !is_rule => Mark::Underline,
                _ => continue,
            };
            if steady && is_new(&found, &columns) {
                found.push((columns.clone(), marked(block, &columns, color(&columns, y..y + 1), mark)));
            }
        }
    }
    joined(block, found.into_iter().filter_map(|(_, span)| span).collect())
}

/// An underline breaks round each descender. Joins its pieces within a word, and takes in the word's ends.
fn joined(block: &Block, mut spans: Vec<Span>) -> Vec<Span> {
    let in_word = |at: &usize| block.glyphs[*at].character != ' ';
    let descends = |at: usize| block.glyphs.get(at).is_some_and(|glyph| "gjpqy".contains(glyph.character));
    for own in spans.iter_mut().filter(|span| span.mark == Some(Mark::Underline)) {
        let (mut start, mut end) = (own.start, own.start + own.text.chars().count());
        if descends(start) || descends(start.wrapping_sub(1)) {
            start -= (0..start).rev().take_while(in_word).count();
        }
        if descends(end - 1) || descends(end) {
            end += (end..block.glyphs.len()).take_while(in_word).count();
        }
        *own = span(block, start..end, own.color, own.mark);
    }
    spans.sort_by_key(|span| (span.mark, span.start));
    spans.dedup_by(|next, kept| {
        let [kept_end, next_end] = [&kept, &next].map(|span| span.start + span.text.chars().count());
        let meets = next.mark == kept.mark && next.start <= kept_end;
        if meets {
            *kept = span(block, kept.start..kept_end.max(next_end), kept.color, kept.mark);
        }
        meets
    });
    spans
}
