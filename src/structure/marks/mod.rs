//! How each block stands out from the text round it.

mod strokes;

use std::collections::HashMap;

use rayon::prelude::*;

use super::{
    ink,
    scene::{Scene, font_size},
};
use crate::{
    evidence::{Block, Code, Color, Mark, Orientation, Part, Rect, RegionKind, ShapeKind, Span},
    geometry::{Grid, median},
    segment::sample::{color_at, usual_color},
};

/// A character read with less confidence is doubtful.
const DOUBTFUL: f32 = 0.55;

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

fn usual(scene: &Scene, blocks: &[Block]) -> HashMap<Option<u32>, Usual> {
    let mut contrasts: HashMap<Option<u32>, Vec<u8>> = HashMap::new();
    blocks.iter().for_each(|block| contrasts.entry(block.region).or_default().push(contrast(block)));
    let page = median(blocks.iter().map(contrast)).unwrap_or(0);
    let summary = |(id, mut contrasts): (Option<u32>, Vec<u8>)| {
        let region = id.map(|id| &scene.regions[id as usize - 1]);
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
        scene.bounds.contains_point((px, py)) && color_at(scene.pixels, px, py).difference(page) <= 2
    };
    let flat = color_at(scene.pixels, rect.x - 3, y)
        .difference(block.background)
        .min(color_at(scene.pixels, rect.right() + 2, y).difference(block.background))
        <= 3;
    let sharply = |&(px, py): &(i32, i32)| {
        let (from_x, from_y) = (px.clamp(rect.x - 3, rect.right() + 2), py.clamp(rect.y - 3, rect.bottom() + 2));
        scene.segments.faint.count(Rect::new(from_x, from_y, 1, 1).union(Rect::new(px, py, 1, 1))) > 0
    };
    let is_one_row =
        [probes[0], probes[1]].iter().any(|&(px, py)| color_at(scene.pixels, px, py).difference(block.background) > 2);
    let fills_its_row = [0, scene.bounds.width]
        .iter()
        .all(|&end| color_at(scene.pixels, end + (x - end) / 8, y).difference(block.background) <= 2);
    let is_bar = fills_its_row && (y < reach + rect.height || y > scene.bounds.height - reach - rect.height);
    block.background.difference(page) >= 6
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
    lean(block.background, page, 10).filter(|_| block.background.difference(page) < 80).or(lean(
        block.color,
        Color::default(),
        50,
    )
    .filter(signed))
}

fn doubtful(block: &Block) -> impl Iterator<Item = Span> {
    let mut end = 0;
    let is_doubtful = |glyph: &crate::evidence::Glyph| {
        glyph.confidence < DOUBTFUL && glyph.character != ' ' || glyph.character == '\u{FFFD}'
    };
    block.glyphs.chunk_by(move |a, b| is_doubtful(a) == is_doubtful(b)).filter_map(move |run| {
        end += run.len();
        is_doubtful(&run[0]).then(|| ink::span(block, end - run.len()..end, None, Some(Mark::Doubtful)))
    })
}

/// Marks the first block of each line of code that has a coloured dot in its gutter.
fn mark_gutter_dots(scene: &Scene, blocks: &mut [Block], text: &Grid, code: &[Code]) {
    let is_dot = |shape: &&crate::evidence::Shape| {
        shape.kind != ShapeKind::Other
            && shape.fill.chroma() > 90
            && shape.rect.width <= scene.ems(1.2)
            && (shape.rect.width - shape.rect.height).abs() <= 2
    };
    for dot in scene.scan.shapes.iter().filter(is_dot).map(|shape| shape.rect) {
        let beside = |code: &&Code| {
            code.first_line.is_some() && (code.rect.x - scene.ems(4.0)..code.rect.x + scene.ems(4.0)).contains(&dot.x)
        };
        let Some(code) = code.iter().filter(beside).find(|code| code.rect.overlap_y(dot) > 0) else { continue };
        let row = Rect { y: dot.center().1 - 1, height: 2, ..code.rect };
        if let Some(first) =
            text.touching(row).min_by_key(|&index| (blocks[index].part_of != Some(Part::Code), blocks[index].rect.x))
        {
            blocks[first].marks.push(Mark::GutterDot);
        }
    }
}

/// Sets the colours, spans and marks of every block.
pub(super) fn add(scene: &Scene, blocks: &mut [Block], code: &[Code]) {
    let (usual, text) = (usual(scene, blocks), Grid::new(blocks.iter().map(|block| block.rect)));
    let mut fills: HashMap<Color, usize> = HashMap::new();
    blocks
        .iter()
        .filter(|block| block.part_of == Some(Part::Table))
        .for_each(|block| *fills.entry(block.background).or_default() += 1);
    let cells: usize = fills.values().sum();
    let accents =
        scene.scan.lines.iter().filter(|line| {
            line.orientation == Orientation::Horizontal && line.color.chroma() > 80 && line.rect.height > 1
        });
    let accents = Grid::new(accents.map(|line| line.rect));
    // The greyest background in a listing is its own; the others are tints.
    let page = |code: &Code| {
        Some((
            code.rect,
            text.touching(code.rect).map(|index| blocks[index].background).min_by_key(|color| color.chroma())?,
        ))
    };
    let pages: Vec<(Rect, Color)> = code.iter().filter_map(page).collect();
    mark_gutter_dots(scene, blocks, &text, code);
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
        block.spans.extend(doubtful(block).collect::<Vec<_>>());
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
        let below = Rect { y: rect.bottom() + 2, height: (1.3 * size) as i32, ..rect };
        let is_open_tab = free
            && accents
                .rects_touching(below)
                .any(|line| line.overlap_x(rect) >= rect.width - 4 && (line.width - rect.width) as f32 <= 4.0 * size);
        let page = pages.iter().find(|page| in_code && page.0.intersects(rect));
        let diff = page.and_then(|page| diff_mark(block, page.1));
        let faded = block.color.chroma() < 30
            && block.color.luma() < 225
            && 100 * u32::from(contrast(block)) < 55 * u32::from(usual.contrast);
        let tests = [
            (
                free && worded && block.rotation.is_none() && block.confidence > 0.4 && size >= 1.32 * scene.em,
                Mark::Heading,
            ),
            (
                diff.is_none() && (may_be_lit && is_on_a_fill(scene, block, usual.background) || is_open_tab),
                Mark::Highlighted,
            ),
            (faded && worded && !usual.is_picture && (free || block.part_of == Some(Part::Control)), Mark::Greyed),
        ];
        block.marks.extend(tests.into_iter().filter(|test| test.0).map(|test| test.1).chain(diff));
        block.marks.sort_unstable();
        block.marks.dedup();
    });
}
