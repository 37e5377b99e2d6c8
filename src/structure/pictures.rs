//! Photographs and drawings: where they are, and where each colour lies in them.

use super::{
    proposal::{Proposal, Thing},
    scene::Scene,
    text::Text,
};
use crate::{
    colors,
    evidence::{Color, Patch, PictureArea, Rect},
    screen::Trait,
    segment::{
        Bitmap,
        sample::{color_at, median_color, spread},
        snap,
    },
};

/// A smaller picture, in ems, is an icon or an avatar.
const SMALLEST: f32 = 3.2;
/// How far a side of the model's box may be from the picture's, in ems.
const BOX_ERROR: f32 = 0.7;
/// The least mean probability of a picture.
const SURE: f32 = 0.6;
/// An area with this share in three colours is a plain fill.
const PLAIN: f32 = 0.85;
/// A picture that covers this share of the image is all of it.
const WHOLE: f32 = 0.85;
/// From these sizes, in ems, a picture is described in three parts, and in nine.
const IN_THREE: f32 = 7.0;
const IN_NINE: f32 = 20.0;
/// Patches whose colours differ by less, in any channel, are described as one.
const ALIKE: u8 = 28;
/// A background shades when its three commonest colours cover less than this share, and its corners differ by this much.
const SHADED: (f32, u8) = (0.22, 16);
/// The share of its pixels that are edges, above which a patch is textured.
const TEXTURED: f32 = 0.3;

/// The share of `area`, outside the text, that has one of its three commonest colours.
fn flat_share(scene: &Scene, area: Rect, text: &Text) -> f32 {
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
    if rect.width.max(rect.height) < scene.ems(IN_THREE) {
        return vec![patch(None, None)];
    }
    let cells: Vec<Patch> = (0..9).map(|at| patch(Some(at / 3), Some(at % 3))).collect();
    let alike = |a: usize, b: usize| {
        cells[a].color.difference(cells[b].color) < ALIKE
            || colors::name(cells[a].color) == colors::name(cells[b].color)
    };
    let (by_rows, by_columns) = ((0..9).all(|at| alike(at, at / 3 * 3 + 1)), (0..9).all(|at| alike(at, at % 3 + 3)));
    match (by_rows, by_columns) {
        (true, true) => vec![patch(None, None)],
        (true, false) => (0..3).map(|row| patch(Some(row), None)).collect(),
        (false, true) => (0..3).map(|column| patch(None, Some(column))).collect(),
        (false, false) if rect.width.max(rect.height) < scene.ems(IN_NINE) => {
            (0..3).map(|row| patch(Some(row), None)).collect()
        }
        (false, false) => cells,
    }
}

/// Where the screen model sees pictures.
pub(super) fn areas(scene: &Scene) -> Vec<Rect> {
    let seen = scene.areas(Trait::Picture, SMALLEST, 0.0).into_iter();
    let exact = |rough: Rect| match scene.bounds.share_inside(rough) {
        WHOLE.. => scene.bounds,
        _ => snap::to_edges(scene.pixels, rough, scene.ems(BOX_ERROR)),
    };
    let is_picture = |&rough: &Rect| {
        scene.chance(Trait::Picture, rough) >= SURE && flat_share(scene, rough, &Text::new(Vec::new())) < PLAIN
    };
    seen.filter(is_picture).map(exact).collect()
}

pub(crate) fn find(scene: &Scene, text: &Text) -> Vec<Proposal> {
    let areas = areas(scene);
    if areas.is_empty() {
        return Vec::new();
    }
    let mut edges = scene.segments.faint.clone();
    text.iter().for_each(|block| edges.fill(block.rect.grown(4, 4), false));
    let propose = |rect: Rect| {
        let thing = Thing::Picture(PictureArea { rect, patches: patches(scene, rect, &edges) });
        Proposal { rect, score: scene.chance(Trait::Picture, rect), thing, claims: Vec::new() }
    };
    // A tile with a gradient behind its text has one colour, and nothing drawn on it.
    let shows_something = |&rect: &Rect| {
        let inner = rect.grown(-scene.ems(BOX_ERROR), -scene.ems(BOX_ERROR));
        let in_text: i32 =
            text.rects_touching(inner).map(|it| scene.segments.mask.count(it.grown(4, 4).intersection(inner))).sum();
        rect == scene.bounds || scene.segments.mask.count(inner) > in_text || patches(scene, rect, &edges).len() > 1
    };
    areas.into_iter().filter(shows_something).map(propose).collect()
}

/// A sentence on the background, if it is a gradient.
pub(crate) fn gradient(scene: &Scene, text: &Text) -> Option<String> {
    let corners = scene.bounds.grown(-4, -4);
    let from = color_at(scene.pixels, corners.x, corners.y);
    let to = color_at(scene.pixels, corners.right() - 1, corners.bottom() - 1);
    let is_shaded = from.difference(to) > SHADED.1 && flat_share(scene, scene.bounds, text) < SHADED.0;
    (is_shaded && !scene.sees(Trait::Picture, scene.bounds))
        .then(|| format!("The background shades from {from} at the top left to {to} at the bottom right."))
}
