//! The colour of text and of what is behind it, and the parts of a line that differ.

use std::ops::Range;

use image::RgbImage;

use super::scene::is_wide;
use crate::{
    evidence::{Block, Color, Glyph, Mark, Rect, Span},
    segment::sample::{background_of, colors_in, has_plain_background, median_color},
};

/// The ink of an area, summed so that areas can be pooled.
#[derive(Clone, Copy)]
struct Ink {
    /// Differences from the background. Anti-aliasing, ClearType and JPEG spread ink about, but keep this direction.
    sum: [f32; 3],
    /// The pixel that is furthest from the background in brightness, and how far, in hundredths of a level.
    peak: (i32, Color),
    /// How many pixels lie at each distance from the background, in steps of four levels.
    distances: [u32; 64],
}

fn weight(difference: [f32; 3]) -> f32 {
    0.3 * difference[0].abs() + 0.55 * difference[1].abs() + 0.15 * difference[2].abs()
}

impl Ink {
    fn of(pixels: &RgbImage, area: Rect, background: Color) -> Self {
        let (mut sum, mut peak, mut distances) = ([0i64; 3], (0, background), [0; 64]);
        for color in colors_in(pixels, area).filter(|&color| color != background) {
            let [r, g, b] = std::array::from_fn(|i| i32::from(color.0[i]) - i32::from(background.0[i]));
            sum = [sum[0] + i64::from(r), sum[1] + i64::from(g), sum[2] + i64::from(b)];
            let distance = 30 * r.abs() + 55 * g.abs() + 15 * b.abs();
            distances[distance as usize / 400] += 1;
            if distance > peak.0 {
                peak = (distance, color);
            }
        }
        Self { sum: sum.map(|total| total as f32), peak, distances }
    }

    /// As `of`, for a box of text. A line that is drawn along the text colours only the top or bottom of its box.
    fn of_text(pixels: &RgbImage, area: Rect, background: Color) -> Self {
        let whole = Self::of(pixels, area, background);
        let chroma = whole.color(background).chroma();
        if chroma < 40 || area.height < 12 {
            return whole;
        }
        let middle = Self::of(pixels, area.grown(0, -area.height * 3 / 10), background);
        let is_greyer =
            2 * u32::from(middle.color(background).chroma()) < u32::from(chroma) && 2 * middle.peak.0 > whole.peak.0;
        if is_greyer { middle } else { whole }
    }

    fn pooled(self, other: Self) -> Self {
        Self {
            sum: std::array::from_fn(|i| self.sum[i] + other.sum[i]),
            peak: self.peak.max(other.peak),
            distances: std::array::from_fn(|i| self.distances[i] + other.distances[i]),
        }
    }

    /// How far full ink lies from the background. JPEG overshoots it, and shows itself by many pixels that are barely off.
    fn depth(self) -> f32 {
        let solid: u32 = self.distances[self.peak.0 as usize / 800..].iter().sum();
        let mut beyond = if self.distances[..3].iter().sum::<u32>() > solid {
            solid / 9
        } else {
            return self.peak.0 as f32 / 100.0;
        };
        let level =
            self.distances.iter().rposition(|&count| beyond.checked_sub(count).map(|rest| beyond = rest).is_none());
        (4.0 * level.unwrap_or(0) as f32 + 2.0).min(self.peak.0 as f32 / 100.0)
    }

    /// The direction of the sum, as far out as full ink.
    fn color(self, background: Color) -> Color {
        let scale = self.depth() / weight(self.sum).max(1.0);
        let estimate = Color(std::array::from_fn(|i| (f32::from(background.0[i]) + scale * self.sum[i]).round() as u8));
        if estimate.difference(self.peak.1) <= 12 { self.peak.1 } else { estimate }
    }
}

/// Whether two inks differ by more than thin strokes can explain.
fn differ(a: Color, b: Color, in_brightness_too: bool) -> bool {
    let hue = |color: Color| color.0.map(|channel| i32::from(channel) - i32::from(color.luma()));
    let hue_distance = (0..3).map(|i| (hue(a)[i] - hue(b)[i]).abs()).max().unwrap_or(0);
    hue_distance > 24 + i32::from(a.chroma().min(b.chroma())) / 4
        || in_brightness_too && a.luma().abs_diff(b.luma()) > 70
}

/// Characters of one colour on one background.
struct Run {
    characters: Range<usize>,
    ink: Ink,
    background: Color,
}

/// Words, numbers, single Han characters and runs of punctuation.
fn tokens(block: &Block) -> impl Iterator<Item = Range<usize>> {
    let class = |c: char| (c == ' ', c.is_alphanumeric() || c == '_');
    let mut end = 0;
    // Search results colour the number in a name such as office2016.
    let digits_from =
        |at: usize| block.glyphs[at..].iter().take_while(|glyph| glyph.character.is_ascii_digit()).count();
    let mut at = 0;
    let same = move |a: &Glyph, b: &Glyph| {
        at += 1;
        let starts_number = at >= 4
            && block.glyphs[at - 4..at].iter().all(|glyph| glyph.character.is_ascii_lowercase())
            && digits_from(at) >= 3;
        class(a.character) == class(b.character) && !is_wide(a.character) && !is_wide(b.character) && !starts_number
    };
    block.glyphs.chunk_by(same).filter_map(move |token| {
        end += token.len();
        (token[0].character != ' ').then_some(end - token.len()..end)
    })
}

fn runs(pixels: &RgbImage, block: &Block, shared_background: Color) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for characters in tokens(block) {
        let area = block.glyphs[characters.start].rect.union(block.glyphs[characters.end - 1].rect);
        let is_word = block.glyphs[characters.start].character.is_alphanumeric();
        let own = (is_word && area.width > area.height).then(|| background_of(pixels, area));
        // A fill runs the whole length of a word; an outline or a shadow does not.
        let runs_along = |own: &Color| {
            let rim = [area.y - 1, area.bottom()].map(|y| Rect { y, height: 1, ..area });
            let is_filled = |row: &&Rect| {
                10 * colors_in(pixels, **row).filter(|color| color.difference(*own) <= 12).count()
                    > 9 * area.width as usize
            };
            rim.iter().filter(is_filled).count() > usize::from(characters.len() < 4)
        };
        let own =
            own.map(
                |own| if own.difference(shared_background) > 24 && runs_along(&own) { own } else { shared_background },
            );
        let inherited = runs.last().map_or(shared_background, |run| run.background);
        let background = own.unwrap_or(inherited);
        let ink = Ink::of_text(pixels, area.grown(0, 2), background);
        let solid = is_word && characters.len() >= 3;
        match runs.last_mut() {
            Some(run)
                if run.background.difference(background) <= 24
                    && (!is_word && characters.len() < 3
                        || !differ(
                            run.ink.color(background),
                            ink.color(background),
                            solid && run.characters.len() >= 3,
                        )) =>
            {
                run.characters.end = characters.end;
                run.ink = if is_word { run.ink.pooled(ink) } else { run.ink };
            }
            _ => runs.push(Run { characters, ink, background }),
        }
    }
    runs
}

pub(super) fn span(block: &Block, characters: Range<usize>, color: Option<Color>, mark: Option<Mark>) -> Span {
    Span {
        text: block.glyphs[characters.clone()].iter().map(|glyph| glyph.character).collect(),
        start: characters.start,
        color,
        mark,
    }
}

pub(super) fn ink_color(pixels: &RgbImage, area: Rect, background: Color) -> Color {
    Ink::of(pixels, area, background).color(background)
}

/// On a photograph, ink is the colour that is common inside the text's box and rare above and below it.
fn commonest_ink(pixels: &RgbImage, rect: Rect) -> Option<Color> {
    let bin = |color: Color| color.0.iter().fold(0, |bin, &channel| bin << 3 | usize::from(channel >> 5));
    let mut surplus = [0i64; 512];
    colors_in(pixels, rect).for_each(|color| surplus[bin(color)] += 2);
    colors_in(pixels, rect.grown(0, rect.height / 2)).for_each(|color| surplus[bin(color)] -= 1);
    let best = (0..surplus.len()).max_by_key(|&bin| surplus[bin]).filter(|&bin| 6 * surplus[bin] > rect.area())?;
    Some(median_color(colors_in(pixels, rect).filter(|&color| bin(color) == best)))
}

/// Whether the colour just above the text changes much along it, and nowhere suddenly.
fn is_on_a_gradient(pixels: &RgbImage, text: Rect) -> bool {
    let above = || colors_in(pixels, Rect { y: text.y - 3, height: 1, ..text });
    let Some(first) = above().next() else { return false };
    above().any(|color| color.difference(first) > 24) && above().zip(above().skip(1)).all(|(a, b)| a.difference(b) <= 8)
}

/// Sets the block's background, and its colour as if it had only one.
pub(super) fn measure_roughly(pixels: &RgbImage, block: &mut Block) {
    block.background = background_of(pixels, block.rect);
    block.color = Ink::of_text(pixels, block.rect.grown(1, 1), block.background).color(block.background);
}

/// Sets the block's colour to that of most of its text, and returns the spans that differ from it.
pub(super) fn measure(pixels: &RgbImage, block: &mut Block) -> Vec<Span> {
    let background = background_of(pixels, block.rect);
    block.background = background;
    if !has_plain_background(pixels, block.rect)
        && let Some(color) = commonest_ink(pixels, block.rect)
    {
        block.color = color;
        return Vec::new();
    }
    if is_on_a_gradient(pixels, block.rect) {
        let word = tokens(block)
            .map(|word| block.glyphs[word.start].rect.union(block.glyphs[word.end - 1].rect))
            .max_by_key(|word| word.width);
        block.color = word.map_or(block.color, |word| ink_color(pixels, word, background_of(pixels, word)));
        return Vec::new();
    }
    let runs = if block.rotation.is_none() { runs(pixels, block, background) } else { Vec::new() };
    let color = |run: &Run| run.ink.color(run.background);
    let length_like = |run: &Run| -> usize {
        runs.iter().filter(|other| !differ(color(run), color(other), true)).map(|other| other.characters.len()).sum()
    };
    let plain = runs.iter().filter(|run| run.background == background).take(64);
    let Some(main) = plain.max_by_key(|run| (length_like(run), run.characters.len())).filter(|_| runs.len() > 1) else {
        return Vec::new();
    };
    block.color = color(main);
    let stands_out = |run: &Run| {
        if run.background != background {
            return Some(span(block, run.characters.clone(), Some(run.background), Some(Mark::Highlighted)));
        }
        // Short punctuation after the last word was not measured.
        let last = run.characters.clone().rfind(|&at| block.glyphs[at].character.is_alphanumeric())?;
        differ(color(run), block.color, run.characters.len() >= 3)
            .then(|| span(block, run.characters.start..last + 1, Some(color(run)), None))
    };
    runs.iter().filter_map(stands_out).collect()
}
