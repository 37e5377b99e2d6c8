//! Photographs and drawings: where they are, and where each colour lies in them.

use super::scene::Scene;
use crate::{
    colors,
    evidence::{Block, Color, Patch, PictureArea, Rect, Unread, UnreadReason},
    geometry::Grid,
    segment::{
        Bitmap,
        sample::{color_at, has_plain_background, median_color, spread},
    },
};

/// A smaller picture, in text heights, is an icon.
const SMALLEST: f32 = 2.6;
/// Icons keep their size beside small print: launchers draw them up to this many pixels.
const LARGEST_ICON: i32 = 50;
/// The share of its pixels that are edges, above which a patch is textured.
const TEXTURED: f32 = 0.3;

/// The share of `area`, outside the text, that has one of its three commonest colours.
fn flat_share(scene: &Scene, area: Rect, text: &Grid) -> f32 {
    let points = spread(area.y, area.bottom()).flat_map(|y| spread(area.x, area.right()).map(move |x| (x, y)));
    let bare = points.filter(|&(x, y)| text.touching(Rect::new(x, y, 1, 1)).next().is_none());
    let mut colors: Vec<Color> = bare.map(|(x, y)| color_at(scene.pixels, x, y)).collect();
    colors.sort_unstable();
    let mut counts: Vec<usize> = colors.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    counts.sort_unstable();
    if colors.is_empty() { 1.0 } else { counts.iter().rev().take(3).sum::<usize>() as f32 / colors.len() as f32 }
}

fn is_textured(edges: &Bitmap, area: Rect) -> bool {
    edges.count(area) as f32 > TEXTURED * area.area() as f32
}

/// Thirds of the picture: as rows or columns where those are each of one colour, else all nine.
fn patches(scene: &Scene, rect: Rect, edges: &Bitmap) -> Vec<Patch> {
    let third = |start: i32, length: i32, part: Option<i32>| {
        part.map_or((start, start + length), |at| (start + length * at / 3, start + length * (at + 1) / 3))
    };
    let patch = |row: Option<i32>, column: Option<i32>| {
        let ((left, right), (top, bottom)) = (third(rect.x, rect.width, column), third(rect.y, rect.height, row));
        let samples = spread(top, bottom)
            .step_by(3)
            .flat_map(|y| spread(left, right).step_by(3).map(move |x| color_at(scene.pixels, x, y)));
        let words = [
            row.map(|at| ["top", "middle", "bottom"][at as usize]),
            column.map(|at| ["left", "centre", "right"][at as usize]),
        ];
        let place = words.into_iter().flatten().collect::<Vec<_>>().join(" ").replace("middle centre", "centre");
        let place = if place.is_empty() { "all".into() } else { place };
        Patch {
            place,
            color: median_color(samples),
            textured: is_textured(edges, Rect::from_edges(left, top, right, bottom)),
        }
    };
    if rect.width.max(rect.height) < scene.ems(7.0) {
        return vec![patch(None, None)];
    }
    let cells: Vec<Patch> = (0..9).map(|at| patch(Some(at / 3), Some(at % 3))).collect();
    let alike = |a: usize, b: usize| {
        cells[a].color.difference(cells[b].color) < 28 || colors::name(cells[a].color) == colors::name(cells[b].color)
    };
    let (by_rows, by_columns) = ((0..9).all(|at| alike(at, at / 3 * 3 + 1)), (0..9).all(|at| alike(at, at % 3 + 3)));
    match (by_rows, by_columns) {
        (true, true) => vec![patch(None, None)],
        (true, false) => (0..3).map(|row| patch(Some(row), None)).collect(),
        (false, true) => (0..3).map(|column| patch(None, Some(column))).collect(),
        (false, false) if rect.width.max(rect.height) < scene.ems(20.0) => {
            (0..3).map(|row| patch(Some(row), None)).collect()
        }
        (false, false) => cells,
    }
}

/// Areas full of edges that nothing else accounts for.
fn busy_areas(scene: &Scene, faint: &Bitmap, sharp: &Bitmap) -> Vec<Rect> {
    let side = scene.ems(1.0).clamp(12, 32);
    let row = |y| (0..scene.bounds.width).step_by(side as usize).map(move |x| Rect::new(x, y, side, side));
    let tiles = (0..scene.bounds.height).step_by(side as usize).flat_map(row);
    let busy: Vec<Rect> = tiles
        .filter(|&tile| faint.count(tile) > side && (is_textured(faint, tile) || sharp.count(tile) > side))
        .collect();
    let clusters = Grid::new(busy.iter().copied()).clusters(|tile| tile.grown(1, 1)).gather(busy);
    let area = |tiles: Vec<Rect>| {
        let around = Rect::around(tiles.iter().copied())
            .filter(|around| around.area() <= 4 * i64::from(side * side) * tiles.len() as i64)?;
        // Grain and shadows have faint edges only.
        sharp
            .extent(around.grown(side / 2, side / 2))
            .filter(|_| sharp.count(around) > 2 * (around.width + around.height))
    };
    let parted = |area: Rect| {
        bands(sharp, area, side / 2, |rect| rect)
            .into_iter()
            .flat_map(|band| bands(sharp, band, side / 2, Rect::transposed))
    };
    clusters.into_iter().filter_map(area).flat_map(parted).collect()
}

/// `area` split at runs of at least `gap` rows without an edge; with `turn` a transposition, at columns.
fn bands(edges: &Bitmap, area: Rect, gap: i32, turn: fn(Rect) -> Rect) -> Vec<Rect> {
    let turned = turn(area);
    let inked: Vec<Rect> = (turned.y..turned.bottom())
        .map(|y| Rect { y, height: 1, ..turned })
        .filter(|&row| edges.count(turn(row)) > 0)
        .collect();
    inked
        .chunk_by(|a, b| b.y - a.y <= gap)
        .filter_map(|rows| edges.extent(turn(rows[0].union(rows[rows.len() - 1]))))
        .collect()
}

/// The pictures, and a sentence on the background if it is a gradient. `known` boxes are something else.
pub(super) fn find(
    scene: &Scene,
    blocks: &[Block],
    unread: &mut Vec<Unread>,
    known: &[Rect],
) -> (Vec<PictureArea>, Option<String>) {
    let text = Grid::new(blocks.iter().map(|block| block.rect.grown(2, 2)));
    let is_large = |rect: &Rect| rect.width.min(rect.height) >= scene.ems(SMALLEST).max(LARGEST_ICON);
    let is_small_print = |unread: &&Unread| {
        unread.reason != UnreadReason::Icon && unread.rect.height < scene.ems(3.0) || !is_large(&unread.rect)
    };
    let marks = unread
        .iter()
        .filter(is_small_print)
        .map(|unread| unread.rect)
        .filter(|&rect| has_plain_background(scene.pixels, rect));
    let lines = scene.segments.boundaries.iter().copied().filter(|edge| edge.width.max(edge.height) > scene.ems(3.0));
    let (mut faint, mut sharp) = (scene.segments.faint.clone(), scene.segments.mask.clone());
    for rect in blocks.iter().map(|block| block.rect).chain(known.iter().copied()).chain(marks).chain(lines) {
        faint.fill(rect.grown(4, 4), false);
        sharp.fill(rect.grown(2, 2), false);
    }
    let known = Grid::new(known.iter().copied());
    let is_new =
        |rect: &Rect| is_large(rect) && !known.rects_touching(*rect).any(|other| rect.share_inside(other) > 0.5);

    let mut areas = busy_areas(scene, &faint, &sharp);
    let busy_share = areas.iter().map(|area| area.area()).sum::<i64>() as f32 / scene.bounds.area() as f32;
    let is_shaded = flat_share(scene, scene.bounds, &text) < 0.22;
    let is_photograph =
        is_shaded && (blocks.is_empty() || busy_share > 0.2 || is_textured(&faint, scene.bounds) && busy_share > 0.02);
    let is_wordless = |rect: &Rect| {
        text.rects_touching(*rect).map(|block| block.intersection(*rect).area()).sum::<i64>() * 12 < rect.area()
    };
    let framed = scene.scan.panels.iter().map(|panel| panel.rect).filter(is_new).filter(is_wordless);
    let is_filled = |rect: &Rect| text.touching(*rect).next().is_none() || is_textured(&faint, *rect);
    areas.extend(framed.filter(is_filled).filter(|&rect| flat_share(scene, rect.grown(-3, -3), &text) < 0.4));
    let listed = Grid::new(unread.iter().map(|unread| unread.rect));
    let is_unlisted_icon = |rect: &&Rect| {
        !is_large(rect) && rect.width.min(rect.height) >= scene.ems(1.5) && listed.touching(**rect).next().is_none()
    };
    unread.extend(areas.iter().filter(is_unlisted_icon).map(|&rect| Unread { rect, reason: UnreadReason::Icon }));
    areas.retain(is_new);
    let joined = Grid::new(areas.iter().copied()).clusters(|rect| rect.grown(-rect.width / 4, -rect.height / 4));
    let areas = if is_photograph {
        vec![scene.bounds]
    } else {
        joined.gather(areas).into_iter().filter_map(Rect::around).collect()
    };

    let corner = |x: i32, y: i32| color_at(scene.pixels, x, y);
    let (from, to) = (corner(4, 4), corner(scene.bounds.width - 5, scene.bounds.height - 5));
    let gradient = (is_shaded && !is_photograph && from.difference(to) > 16)
        .then(|| format!("The background shades from {from} at the top left to {to} at the bottom right."));
    let pictures = areas.into_iter().map(|rect| PictureArea { rect, patches: patches(scene, rect, &faint) });
    (pictures.collect(), gradient)
}
