//! Separates straight rules and borders from the rest of the edges, which leaves glyphs and icons as blobs.

use image::RgbImage;

use super::{
    Bitmap, Components,
    edges::Edges,
    sample::{contrast, strip_color},
};
use crate::{evidence::Rect, geometry::Grid};

/// Shorter straight edges, in pixels, are never rules.
const SHORTEST_RULE: i32 = 12;
/// In a frame or grid, straight edges from this length are rules even where text touches them.
const CERTAIN_RULE: i32 = 48;
/// In pixels.
const SHORTEST_HAIRLINE: i32 = 34;
/// A row or column within so many pixels of a rule is another side of it when this share is edges.
const THICKEST_RULE: i32 = 2;
const OTHER_SIDE: f32 = 0.85;
/// No glyph is taken to be taller, in pixels.
const TALLEST_GLYPH: i32 = 400;

/// A connected patch of edges: a glyph, part of one, a few that touch, or an icon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blob {
    pub rect: Rect,
    /// How many pixels are edges.
    pub pixels: i32,
    /// The range of colour across it, in the channel where that is greatest.
    pub contrast: u8,
}

/// The straight edges of one component.
#[derive(Clone, Default)]
struct Straight {
    across: Vec<Rect>,
    down: Vec<Rect>,
}

fn straight_edges(edges: &Edges, components: &Components) -> Vec<Straight> {
    let mut found = vec![Straight::default(); components.list.len()];
    // In blurred small print every pixel is an edge both ways; along a rule, few are.
    edges.horizontal.for_each_run(|run| {
        if run.width >= SHORTEST_RULE && 4 * edges.vertical.count(run) <= run.width {
            found[components.label_at(run.x, run.y)].across.push(run);
        }
    });
    edges.vertical.for_each_column_run(|run| {
        if run.height >= SHORTEST_RULE && 4 * edges.horizontal.count(run) <= run.height {
            found[components.label_at(run.x, run.y)].down.push(run);
        }
    });
    found
}

/// The straight edges of a component that are too long, for its size, to be strokes of a glyph.
fn rules_of(pixels: &RgbImage, rect: Rect, mut straight: Straight) -> Straight {
    let (width, height) = (rect.width, rect.height);
    let widest = straight.across.iter().map(|run| run.width).max().unwrap_or(0);
    let tallest = straight.down.iter().map(|run| run.height).max().unwrap_or(0);
    let is_dash = widest >= width - 3 && height <= 8 && width <= 3 * CERTAIN_RULE && 2 * height <= width;
    // One long stroke may be underscores that touch a bracket; a frame has one above and one below.
    let spans = || straight.across.iter().filter(|run| 10 * run.width >= 6 * width);
    let is_closed = Rect::around(spans().copied()).is_some_and(|both| 2 * both.height > height);
    let is_broad = 10 * width >= 14 * height && spans().next().is_some() && (is_closed || widest >= CERTAIN_RULE);
    let is_frame = widest >= 20 && (10 * widest >= 22 * height || is_broad);
    let is_large_box = height > 120 && 10 * widest >= 8 * width && 10 * tallest >= 8 * height;
    let is_vertical_rule = tallest > CERTAIN_RULE && (tallest > 16 * width || tallest > 150 && 2 * tallest > height);
    // An indent guide or a divider is far thinner for its length than any stroke of a letter.
    let mut long: Vec<Rect> =
        straight.down.iter().copied().filter(|run| run.height >= SHORTEST_HAIRLINE).take(64).collect();
    let sides = &straight.down[..straight.down.len().min(256)];
    long.retain(|run| {
        let parallel = sides
            .iter()
            .filter(|other| 4 * other.overlap_y(*run) > run.height && 4 * (other.x - run.x).abs() <= run.height);
        // The soft side of a heavy stem is two edges as well, but its colour does not come back.
        let is_line = |stroke: Rect| {
            let [before, inside, after] =
                [stroke.x, stroke.x + 1, stroke.right()].map(|x| strip_color(pixels, Rect { x, ..*run }));
            before.difference(after) <= before.difference(inside).max(inside.difference(after)) / 2
        };
        Rect::around(parallel.copied())
            .is_some_and(|stroke| stroke.width > 1 && 20 * (stroke.width - 1) <= run.height && is_line(stroke))
    });
    if is_dash && straight.across.iter().any(|run| run.y == rect.y && run.width >= width - 3)
        || !(is_frame || is_large_box || is_vertical_rule || height > TALLEST_GLYPH)
    {
        return Straight { across: Vec::new(), down: long };
    }
    straight.across.retain(|run| {
        run.width
            >= (2 * height)
                .min(if height > 2 * CERTAIN_RULE { 28 } else { CERTAIN_RULE })
                .min(6 * width / 10)
                .max(SHORTEST_RULE)
    });
    let corners = Grid::new(ends(&straight.across));
    let ends_a_rule = |x: i32, y: i32| corners.touching(Rect::new(x - 2, y - 2, 5, 5)).next().is_some();
    let is_side = |run: &Rect| ends_a_rule(run.x, run.y) && ends_a_rule(run.x, run.bottom());
    let down = straight.down.into_iter().filter(|run| run.height >= CERTAIN_RULE || is_side(run)).collect();
    Straight { down, across: straight.across }
}

/// The first and last pixel of each rule.
fn ends(rules: &[Rect]) -> impl Iterator<Item = Rect> {
    rules.iter().flat_map(|run| [Rect::new(run.x, run.y, 1, 1), Rect::new(run.right() - 1, run.bottom() - 1, 1, 1)])
}

fn marked(bounds: Rect, pixels: impl Iterator<Item = Rect>) -> Bitmap {
    let mut bitmap = Bitmap::new(bounds);
    pixels.for_each(|pixel| bitmap.fill(pixel, true));
    bitmap
}

/// Erases `rules` and their other sides, which `before` has some `step`s away, and returns all of those. Where a letter touches a
/// rule, that side does not look straight by itself.
fn erase(plane: &mut Bitmap, before: &Bitmap, mut rules: Vec<Rect>, step: (i32, i32)) -> Vec<Rect> {
    rules.iter().for_each(|&run| plane.fill(run, false));
    for index in 0..rules.len() {
        for way in [-1, 1] {
            let rule = rules[index];
            let sides = (1..=THICKEST_RULE).map(|at| Rect {
                x: rule.x + at * way * step.0,
                y: rule.y + at * way * step.1,
                ..rule
            });
            for side in sides.take_while(|&side| before.count(side) as f32 >= OTHER_SIDE * side.area() as f32) {
                plane.fill(side, false);
                rules.push(side);
            }
        }
    }
    rules
}

/// Erases the rules from `edges`, and returns them.
fn cut_rules(pixels: &RgbImage, edges: &mut Edges, boundaries: &[Rect]) -> Straight {
    let mut cut = Straight::default();
    // Beside strong text a faint rule drops below the threshold, and its scraps would pass for dashes.
    for &run in boundaries {
        let (length, plane, list) = match run.height {
            1 => (run.width, &mut edges.horizontal, &mut cut.across),
            _ => (run.height, &mut edges.vertical, &mut cut.down),
        };
        let sharp = plane.count(run);
        if length >= CERTAIN_RULE && sharp > 0 && 10 * sharp < 9 * length {
            plane.fill(run, false);
            list.push(run);
        }
    }
    let (whole, before) = (Components::of(&edges.either()), [edges.horizontal.clone(), edges.vertical.clone()]);
    for (component, straight) in whole.list.iter().zip(straight_edges(edges, &whole)) {
        let Straight { across, down } = rules_of(pixels, component.rect, straight);
        cut.across.extend(erase(&mut edges.horizontal, &before[0], across, (0, 1)));
        cut.down.extend(erase(&mut edges.vertical, &before[1], down, (1, 0)));
    }
    cut
}

/// The blobs, and the edges that they are made of. `boundaries` are all the long straight edges.
pub(super) fn find(pixels: &RgbImage, mut edges: Edges, boundaries: &[Rect]) -> (Vec<Blob>, Bitmap) {
    let cut = cut_rules(pixels, &mut edges, boundaries);
    let mask = edges.either();
    let [across_ends, down_ends] = [&cut.across, &cut.down].map(|rules| marked(mask.bounds, ends(rules)));
    let open =
        |rules, others: &'_ Bitmap| ends(rules).filter(|end| others.count(end.grown(1, 1)) == 0).collect::<Vec<_>>();
    let open_ends = marked(mask.bounds, open(&cut.across, &down_ends).into_iter().chain(open(&cut.down, &across_ends)));
    let all_ends = across_ends.union(&down_ends);
    // The corners and sides of a frame are thin pieces that lead from the open end of one rule to that of another.
    let is_remnant = |rect: Rect, count: i32| {
        let joins_two = |ends: Rect| 3 * ends.height >= 2 * rect.height.max(5);
        match rect.width.max(rect.height) {
            ..=4 => all_ends.count(rect.grown(2, 2)) > 0,
            _ => count <= 5 * (rect.width + rect.height) && open_ends.extent(rect.grown(2, 2)).is_some_and(joins_two),
        }
    };
    let blobs = Components::of(&mask)
        .list
        .into_iter()
        .filter(|found| found.rect.height <= TALLEST_GLYPH && !is_remnant(found.rect, found.pixels))
        .map(|found| Blob { rect: ink_box(found.rect), pixels: found.pixels, contrast: contrast(pixels, found.rect) })
        .collect();
    (blobs, mask)
}

/// Edges are marked on the pixel before the change, so ink starts one pixel later, except at the image's border.
pub(crate) fn ink_box(edges: Rect) -> Rect {
    let inward = |start: i32, length: i32| start + i32::from(start > 0 && length > 1);
    Rect::from_edges(inward(edges.x, edges.width), inward(edges.y, edges.height), edges.right(), edges.bottom())
}
