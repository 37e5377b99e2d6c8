//! How each block stands out from the text round it.

mod doubt;
mod strokes;

use std::collections::HashMap;

use rayon::prelude::*;

pub(crate) use self::doubt::small_text;
use super::{
    ink,
    scene::{Scene, font_size},
};
use crate::{
    evidence::{Block, Code, Color, Mark, Part, Rect, RegionKind, Shape, ShapeKind},
    geometry::{Grid, median, rows},
    screen::Trait,
    segment::sample::{self, color_at, usual_color},
};

/// A heading is this many times the size of the body text, and was read with this confidence.
const HEADING: (f32, f32) = (1.32, 0.4);
/// The items of one bar are at most this many ems apart.
const PEER_GAP: f32 = 14.0;
/// No monospaced face has narrower columns than this, in ems.
const NARROWEST_PITCH: f32 = 0.5;
/// Greyed text has less than this share of its neighbours' contrast, and less chroma and luma than these.
const GREYED: (f32, u8, u8) = (0.55, 30, 225);
/// Text that differs from its background by less than this, in every channel, is not seen.
const INVISIBLE: u8 = 26;
/// Colours that differ by no more than this are one fill. A highlight differs from the page by at least the second.
const SAME_FILL: u8 = 3;
const FAINTEST_FILL: u8 = 6;
/// A tint that marks a row of a diff leans this far to green or red, and differs from the page by less than the
/// second. Text that marks one leans by the third.
const DIFF_TINT: (i32, u8, i32) = (10, 80, 50);
/// A dot in a gutter has this chroma, is at most this many ems wide, and lies within this many of the code's left.
const GUTTER_DOT: (u8, f32, f32) = (90, 1.2, 4.0);

/// What is usual in one region.
#[derive(Clone, Copy)]
struct Usual {
    background: Color,
    /// Of its strongest common text against that text's background.
    contrast: u8,
    is_picture: bool,
}

fn contrast(block: &Block) -> u8 {
    block.color.luma().abs_diff(block.background.luma())
}

fn usual(scene: &Scene, blocks: &[Block], regions: &[crate::evidence::Region]) -> HashMap<Option<u32>, Usual> {
    let mut contrasts: HashMap<Option<u32>, Vec<u8>> = HashMap::new();
    blocks.iter().for_each(|block| contrasts.entry(block.region).or_default().push(contrast(block)));
    let page = median(blocks.iter().map(contrast)).unwrap_or(0);
    let summary = |(id, mut contrasts): (Option<u32>, Vec<u8>)| {
        let region = id.map(|id| &regions[id as usize - 1]);
        contrasts.sort_unstable();
        let usual = Usual {
            background: region.map_or_else(|| usual_color(scene.pixels, scene.bounds), |region| region.background),
            contrast: if contrasts.len() < 3 { page } else { contrasts[contrasts.len() * 3 / 4] },
            is_picture: region.is_some_and(|region| region.kind == RegionKind::Picture),
        };
        (id, usual)
    };
    contrasts.into_iter().map(summary).collect()
}

/// Whether the block lies on a fill of its own, with the region's showing just past it.
fn is_on_a_fill(scene: &Scene, block: &Block, page: Color) -> bool {
    let (rect, (x, y), reach) = (block.rect, block.rect.center(), (2.0 * font_size(block)) as i32);
    let probes =
        [(x, rect.y - reach), (x, rect.bottom() + reach), (rect.x - 2 * reach, y), (rect.right() + 2 * reach, y)];
    let shows_page = |&(px, py): &(i32, i32)| {
        scene.bounds.contains_point((px, py)) && color_at(scene.pixels, px, py).difference(page) < SAME_FILL
    };
    let flat = color_at(scene.pixels, rect.x - 3, y)
        .difference(block.background)
        .min(color_at(scene.pixels, rect.right() + 2, y).difference(block.background))
        <= SAME_FILL;
    let sharply = |&(px, py): &(i32, i32)| {
        let (from_x, from_y) = (px.clamp(rect.x - 3, rect.right() + 2), py.clamp(rect.y - 3, rect.bottom() + 2));
        scene.segments.faint.count(Rect::new(from_x, from_y, 1, 1).union(Rect::new(px, py, 1, 1))) > 0
    };
    let is_one_row = [probes[0], probes[1]]
        .iter()
        .any(|&(px, py)| color_at(scene.pixels, px, py).difference(block.background) >= SAME_FILL);
    let fills_its_row = [0, scene.bounds.width]
        .iter()
        .all(|&end| color_at(scene.pixels, end + (x - end) / 8, y).difference(block.background) < SAME_FILL);
    let is_bar = fills_its_row && (y < reach + rect.height || y > scene.bounds.height - reach - rect.height);
    block.background.difference(page) >= FAINTEST_FILL
        && is_one_row
        && !is_bar
        && flat
        && probes.iter().any(|probe| shows_page(probe) && sharply(probe))
}

/// Green for an added row and red for a removed one, as the fill or, after a sign, as the text.
fn diff_mark(block: &Block, page: Color) -> Option<Mark> {
    let lean = |color: Color, from: Color, least: i32| {
        let [r, g, b] = std::array::from_fn(|i| i32::from(color.0[i]) - i32::from(from.0[i]));
        [
            (g - r.max(b - least / 2) >= least, Mark::Added),
            (r - g.max(b) >= least && g - b < (r - b) / 2, Mark::Removed),
        ]
        .into_iter()
        .find(|m| m.0)
        .map(|m| m.1)
    };
    let signed = |mark: &Mark| block.text.starts_with(if *mark == Mark::Added { '+' } else { '-' });
    lean(block.background, page, DIFF_TINT.0).filter(|_| block.background.difference(page) < DIFF_TINT.1).or(lean(
        block.color,
        Color::default(),
        DIFF_TINT.2,
    )
    .filter(signed))
}

/// Marks the first block of each line of code that has a coloured dot in its gutter.
fn mark_gutter_dots(scene: &Scene, blocks: &mut [Block], text: &Grid, code: &[Code]) {
    let is_dot = |shape: &&Shape| {
        shape.kind != ShapeKind::Other
            && shape.fill.chroma() > GUTTER_DOT.0
            && shape.rect.width <= scene.ems(GUTTER_DOT.1)
            && (shape.rect.width - shape.rect.height).abs() <= 2
    };
    for dot in scene.scan.shapes.iter().filter(is_dot).map(|shape| shape.rect) {
        let beside = |code: &&Code| code.first_line.is_some() && (code.rect.x - dot.x).abs() <= scene.ems(GUTTER_DOT.2);
        let Some(code) = code.iter().filter(beside).find(|code| code.rect.overlap_y(dot) > 0) else { continue };
        let row = Rect { y: dot.center().1 - 1, height: 2, ..code.rect };
        if let Some(first) =
            text.touching(row).min_by_key(|&index| (blocks[index].part_of != Some(Part::Code), blocks[index].rect.x))
        {
            blocks[first].marks.push(Mark::GutterDot);
        }
    }
}

/// Marks what the screen model sees as selected. Of several side by side in one region, only the likeliest is.
fn mark_selected(scene: &Scene, blocks: &mut [Block], tags: &Grid) {
    let chance = |block: &Block| scene.chance(Trait::Selected, block.rect);
    let seen = blocks.iter_mut().filter(|block| {
        matches!(block.part_of, None | Some(Part::Control)) && chance(block) > 0.5 && !tags.holds(block.rect)
    });
    for mut row in rows(seen, |block| block.rect) {
        for peers in row.chunk_by_mut(|a, b| a.region == b.region && b.rect.x - a.rect.right() < scene.ems(PEER_GAP)) {
            if let Some(block) = peers.iter_mut().max_by(|a, b| chance(a).total_cmp(&chance(b))) {
                block.marks.push(Mark::Selected);
            }
        }
    }
}

/// Marks the light text of a transparent image that was laid on `backdrop`, since on a white page it does not show.
/// An image that has only such text is made for a dark page.
fn mark_unseen_on_white(blocks: &mut [Block], backdrop: Color) {
    let vanishes = |block: &Block| {
        block.background.difference(backdrop) <= SAME_FILL && block.color.difference(Color([u8::MAX; 3])) < INVISIBLE
    };
    if !blocks.iter().all(vanishes) {
        blocks.iter_mut().filter(|block| vanishes(block)).for_each(|block| block.marks.push(Mark::Hidden));
    }
}

/// Sets the size, colours, spans and marks of every block. `backdrop` is what transparency was filled with.
pub(crate) fn add(scene: &Scene, evidence: &mut crate::Evidence, backdrop: Option<Color>) {
    let (blocks, code) = (&mut evidence.ocr.blocks[..], &evidence.code[..]);
    let (usual, text) =
        (usual(scene, blocks, &evidence.layout.regions), Grid::new(blocks.iter().map(|block| block.rect)));
    if let Some(backdrop) = backdrop {
        mark_unseen_on_white(blocks, backdrop);
    }
    let mut fills: HashMap<Color, usize> = HashMap::new();
    blocks
        .iter()
        .filter(|block| block.part_of == Some(Part::Table))
        .for_each(|block| *fills.entry(block.background).or_default() += 1);
    let cells: usize = fills.values().sum();
    // The greyest background in a listing is its own; the others are tints.
    let page = |code: &Code| {
        Some((
            code.rect,
            text.touching(code.rect).map(|index| blocks[index].background).min_by_key(|color| color.chroma())?,
        ))
    };
    let pages: Vec<(Rect, Color)> = code.iter().filter_map(page).collect();
    let tags = Grid::new(scene.tags());
    mark_gutter_dots(scene, blocks, &text, code);
    mark_selected(scene, blocks, &tags);
    blocks.par_iter_mut().for_each(|block| {
        let (usual, size, rect) = (usual[&block.region], font_size(block), block.rect);
        block.spans = ink::measure(scene.pixels, block);
        if block.rotation.is_none() && !usual.is_picture && block.part_of != Some(Part::Chart) {
            // The rim of a highlight is no underline.
            let is_lit = |at: usize| {
                block.spans.iter().any(|span| {
                    span.mark == Some(Mark::Highlighted)
                        && (span.start.saturating_sub(2)..span.start + span.text.chars().count()).contains(&at)
                })
            };
            let mut strokes = strokes::find(scene.pixels, block);
            strokes.retain(|stroke| stroke.mark != Some(Mark::Underline) || !is_lit(stroke.start));
            block.spans.extend(strokes);
        }
        block.spans.extend(doubt::spans(block));
        block.spans.sort_by_key(|span| span.start);
        let is_decoration = |mark: &Mark| matches!(mark, Mark::Squiggle | Mark::Underline | Mark::Strikethrough);
        block.marks.extend(block.spans.iter().filter_map(|span| span.mark).filter(is_decoration));

        let worded = block.text.chars().filter(|c| c.is_alphabetic()).count() >= 2;
        let (free, in_code) = (block.part_of.is_none(), block.part_of == Some(Part::Code));
        let may_be_lit = match block.part_of {
            None | Some(Part::Code) => !usual.is_picture,
            // Stripes are common and a header is bold; a selected row is neither.
            Some(Part::Table) => {
                6 * fills.get(&block.background).unwrap_or(&cells) < cells && !block.marks.contains(&Mark::Bold)
            }
            _ => false,
        };
        let is_selected = block.marks.contains(&Mark::Selected);
        let page = pages.iter().find(|page| in_code && page.0.intersects(rect));
        let diff = page.and_then(|page| diff_mark(block, page.1));
        let is_hidden = block.color.difference(block.background) < INVISIBLE
            && sample::contrast(scene.pixels, rect) < 2 * INVISIBLE;
        let is_faded = f32::from(contrast(block)) < GREYED.0 * f32::from(usual.contrast)
            && block.color.chroma() < GREYED.1
            && block.color.luma() < GREYED.2;
        let is_large = size >= HEADING.0 * scene.em && block.confidence > HEADING.1 && block.rotation.is_none();
        let is_lit = may_be_lit
            && diff.is_none()
            && !is_selected
            && !tags.holds(rect)
            && is_on_a_fill(scene, block, usual.background);
        let tests = [
            (free && worded && is_large, Mark::Heading),
            (is_lit, Mark::Highlighted),
            (free && worded && is_faded && !is_hidden && !usual.is_picture, Mark::Greyed),
            (is_hidden, Mark::Hidden),
        ];
        // A squiggle adds to the height of the ink, but not to the pitch.
        let by_pitch = super::code::pitch([&*block].into_iter()).map_or(size, |pitch| pitch / NARROWEST_PITCH);
        block.font_size = Some(block.em.unwrap_or(size.min(by_pitch)).round() as u32);
        block.marks.extend(tests.into_iter().filter(|test| test.0).map(|test| test.1).chain(diff));
        block.marks.sort_unstable();
        block.marks.dedup();
    });
}
