//! Finds discs and rings that are cut into slices of flat colour.

use std::f32::consts::TAU;

use super::{
    page::Page,
    paint::{FLAT, SAME_FILL, runs},
};
use crate::{
    evidence::{Color, Rect},
    geometry::median,
    segment::{
        Surface,
        sample::{median_color, spread},
    },
};

/// In ems.
const SMALLEST_RADIUS: f32 = 2.5;
/// Colours within this of the paper, in any channel, are paper.
const NEAR_PAPER: u8 = 12;
/// Neighbouring stretches within this, in any channel, are one slice.
const SAME_SLICE: u8 = 8;
/// Steps of the walk round a disc.
const STEPS: usize = 1080;

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
}

impl Circle {
    /// The least-squares circle through `points`.
    fn fit(points: &[(f32, f32)]) -> Option<Self> {
        let count = points.len() as f32;
        let mean = points.iter().fold((0.0, 0.0), |sum, p| (sum.0 + p.0 / count, sum.1 + p.1 / count));
        let sum = |term: fn(f32, f32) -> f32| points.iter().map(|p| term(p.0 - mean.0, p.1 - mean.1)).sum::<f32>();
        let (xx, xy, yy) = (sum(|x, _| x * x), sum(|x, y| x * y), sum(|_, y| y * y));
        let (along_x, along_y) = (sum(|x, y| x * (x * x + y * y)), sum(|x, y| y * (x * x + y * y)));
        let determinant = 2.0 * (xx * yy - xy * xy);
        let (x, y) = ((along_x * yy - along_y * xy) / determinant, (along_y * xx - along_x * xy) / determinant);
        let radius = (x * x + y * y + (xx + yy) / count).sqrt();
        radius.is_normal().then_some(Self { x: x + mean.0, y: y + mean.1, radius })
    }

    /// The point at `turn`, from 0 to 1 clockwise from the top, and `out` pixels from the centre.
    fn point(self, turn: f32, out: f32) -> (f32, f32) {
        (self.x + out * (turn * TAU).sin(), self.y - out * (turn * TAU).cos())
    }

    /// The turn of a point, and its distance from the centre.
    pub fn polar(self, (x, y): (f32, f32)) -> (f32, f32) {
        (((x - self.x).atan2(self.y - y) / TAU).rem_euclid(1.0), (x - self.x).hypot(y - self.y))
    }

    fn on_rim(self, points: &[(f32, f32)], tolerance: f32) -> impl Iterator<Item = (f32, f32)> {
        let band = (self.radius - tolerance).powi(2)..(self.radius + tolerance).powi(2);
        points.iter().copied().filter(move |p| band.contains(&((p.0 - self.x).powi(2) + (p.1 - self.y).powi(2))))
    }

    pub fn rect(self) -> Rect {
        let edge = |at: f32, side: f32| (at + side * self.radius).round() as i32;
        Rect::from_edges(edge(self.x, -1.0), edge(self.y, -1.0), edge(self.x, 1.0), edge(self.y, 1.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    /// In turns, clockwise from the top.
    pub start: f32,
    pub share: f32,
    pub color: Color,
}

pub(super) struct Disc {
    pub circle: Circle,
    /// The radius of a ring's hole; 0 for a pie.
    pub hole: f32,
    /// Clockwise from the top.
    pub slices: Vec<Slice>,
}

fn color(page: &Page, (x, y): (f32, f32)) -> Color {
    page.color((x.floor() as i32, y.floor() as i32))
}

/// Points on the outline of a surface, as seen from each of its sides in turn.
fn outline(page: &Page, surface: &Surface) -> Vec<(f32, f32)> {
    // JPEG noise wears a surface away from its edges.
    let rect = surface.rect.grown(8, 8);
    let is_own = |point: &(i32, i32)| page.color(*point).difference(surface.color) <= SAME_FILL;
    let (xs, ys) = (rect.x..rect.right(), rect.y..rect.bottom());
    let (columns, rows) = (spread(rect.x, rect.right()), spread(rect.y, rect.bottom()));
    let top = columns.clone().filter_map(|x| ys.clone().map(|y| (x, y)).find(is_own));
    let right = rows.clone().filter_map(|y| xs.clone().map(|x| (x, y)).rfind(is_own));
    let bottom = columns.filter_map(|x| ys.clone().map(|y| (x, y)).rfind(is_own));
    let left = rows.filter_map(|y| xs.clone().map(|x| (x, y)).find(is_own));
    let inner = top.chain(right).chain(bottom).chain(left).filter(|&point| rect.grown(-1, -1).contains_point(point));
    inner.map(|(x, y)| (x as f32 + 0.5, y as f32 + 0.5)).collect()
}

/// The circle that the most points of a slice's outline lie on.
fn arc(points: &[(f32, f32)], slice: Rect, smallest: f32) -> Option<Circle> {
    let reach = slice.width.max(slice.height) as f32;
    let triples = [5, 12].into_iter().flat_map(|step| {
        (0..points.len().saturating_sub(2 * step)).step_by(3).map(move |at| [0, 1, 2].map(|i| points[at + i * step]))
    });
    let holds_all = |circle: &Circle| {
        let outer = (circle.radius + 3.0).powi(2);
        12 * points.iter().filter(|p| (p.0 - circle.x).powi(2) + (p.1 - circle.y).powi(2) > outer).count()
            < points.len()
    };
    let circles = triples.filter_map(|three| Circle::fit(&three));
    let circles = circles.filter(|circle| (smallest..2.5 * reach).contains(&circle.radius)).filter(holds_all);
    let best = circles.max_by_key(|circle| circle.on_rim(points, 1.5).count())?;
    let on_rim: Vec<_> = best.on_rim(points, 2.0).collect();
    Circle::fit(&on_rim).filter(|_| 5 * on_rim.len() >= points.len())
}

/// Fits `rough` to the rim all the way round. Returns it with the colour outside.
fn refined(page: &Page, rough: Circle) -> Option<(Circle, Color)> {
    const RAYS: usize = 72;
    let turns = (0..RAYS).map(|ray| (ray as f32 + 0.3) / RAYS as f32);
    let margin = 4.0 + 0.08 * rough.radius;
    let paper = median_color(turns.clone().map(|turn| color(page, rough.point(turn, rough.radius + margin))));
    let is_ink = |turn: f32, out: f32| color(page, rough.point(turn, out)).difference(paper) > NEAR_PAPER;
    let rim = |turn: f32| {
        let mut outs = (0..2 * margin as i32).map(|step| rough.radius - margin + step as f32);
        let edge = outs.find(|&out| is_ink(turn, out - 1.0) && (0..3).all(|past| !is_ink(turn, out + past as f32)))?;
        Some(rough.point(turn, edge - 0.5))
    };
    let points: Vec<_> = turns.filter_map(rim).collect();
    let first = Circle::fit(&points)?;
    let circle = Circle::fit(&first.on_rim(&points, 3.0).collect::<Vec<_>>())?;
    (4 * circle.on_rim(&points, 1.5 + 0.012 * circle.radius).count() >= 3 * RAYS).then_some((circle, paper))
}

fn sliced(page: &Page, circle: Circle, paper: Color) -> Option<Disc> {
    let is_paper = |color: Color| color.difference(paper) <= NEAR_PAPER;
    let hole_at = |turn: f32| {
        let blank = |out: &i32| (0..4).all(|back| is_paper(color(page, circle.point(turn, (out - back) as f32))));
        (4..circle.radius as i32 - 3).rfind(blank).unwrap_or(0)
    };
    let hole = median((0..15).map(|ray| hole_at((ray as f32 + 0.4) / 15.0)))? as f32;
    let inner = hole.max(0.3 * circle.radius);
    let outs = [0.15, 0.4, 0.65, 0.8, 0.9].map(|share| inner + share * (circle.radius - inner));
    let mut plain = 0;
    let mut colors: Vec<Color> = (0..STEPS)
        .map(|step| {
            let mut ray = outs.map(|out| color(page, circle.point((step as f32 + 0.5) / STEPS as f32, out)));
            let usual = *ray.select_nth_unstable_by_key(2, |color| (color.luma(), *color)).1;
            plain += usize::from(ray.iter().filter(|color| color.difference(usual) <= SAME_FILL).count() >= 4);
            usual
        })
        .collect();
    let shortest = ((3.5 * STEPS as f32 / (TAU * circle.radius)).ceil() as usize).max(3);
    // Start at the end of the widest slice, so that none is cut in two.
    let start = runs(&colors, shortest)
        .iter()
        .filter(|run| run.span.end < STEPS as i32)
        .max_by_key(|run| run.span.len())?
        .span
        .end;
    colors.rotate_left(start as usize);
    let mut fills = runs(&colors, shortest);
    fills.retain(|run| !is_paper(run.color));
    fills.dedup_by(|next, run| {
        let joins = next.color.difference(run.color) <= SAME_SLICE;
        run.span.end = if joins { next.span.end } else { run.span.end };
        joins
    });
    if fills.len() > 2 && fills[0].color.difference(fills[fills.len() - 1].color) <= SAME_SLICE {
        let first = fills.remove(0);
        fills.last_mut()?.span.end = first.span.end + STEPS as i32;
    }
    let border = |at: usize| {
        let lap = |at: usize| (at / fills.len() * STEPS) as i32;
        let (before, after) = (&fills[(at - 1) % fills.len()], &fills[at % fills.len()]);
        (before.span.end + lap(at - 1) + after.span.start + lap(at) + 2 * start) as f32 / (2 * STEPS) as f32
    };
    let slice = |at: usize| Slice {
        start: border(at).rem_euclid(1.0),
        share: border(at + 1) - border(at),
        color: fills[at % fills.len()].color,
    };
    let mut slices: Vec<Slice> = (1..=fills.len()).map(slice).collect();
    slices.sort_by(|a, b| ((a.start + 0.005) % 1.0).total_cmp(&((b.start + 0.005) % 1.0)));
    (slices.len() >= 2 && 3 * plain >= 2 * STEPS).then_some(Disc { circle, hole, slices })
}

pub(super) fn find(page: &Page) -> Vec<Disc> {
    let smallest = SMALLEST_RADIUS * page.scene.em;
    let could_be_slice = |surface: &&Surface| {
        let (rect, inset) =
            (surface.rect, surface.rect.grown(-surface.rect.width / 24 - 1, -surface.rect.height / 24 - 1));
        let corners = [inset.x, inset.right()].into_iter().flat_map(|x| [(x, inset.y), (x, inset.bottom())]);
        (rect.width.max(rect.height) as f32) >= 0.8 * smallest
            && 4 * rect.width.min(rect.height) >= rect.width.max(rect.height)
            && (rect.area() / 8..rect.area() * 7 / 8).contains(&surface.area)
            && corners.filter(|&corner| page.color(corner).difference(surface.color) <= FLAT).count() <= 2
    };
    let mut seeds: Vec<&Surface> = page.scene.segments.surfaces.iter().filter(could_be_slice).collect();
    seeds.sort_by_key(|surface| -surface.area);
    // A few for each screenful are enough, and a photograph has hundreds.
    seeds.truncate(24 + (page.scene.bounds.area() / 100_000) as usize);
    let disc = |rough: Circle| refined(page, rough).and_then(|(circle, paper)| sliced(page, circle, paper));
    // JPEG leaves a small pie no flat slices, but its rim is one blob.
    let round = page
        .scene
        .segments
        .blobs
        .iter()
        .map(|blob| blob.rect)
        .filter(|rect| rect.width as f32 >= 2.0 * smallest && 12 * (rect.width - rect.height).abs() <= rect.width);
    let inscribed = |rect: Rect| Circle {
        x: rect.center().0 as f32,
        y: rect.center().1 as f32,
        radius: (rect.width + rect.height) as f32 / 4.0,
    };
    let mut discs: Vec<Disc> = round.map(inscribed).filter_map(disc).collect();
    for seed in seeds {
        if !discs.iter().any(|disc| disc.circle.rect().contains_point(seed.rect.center())) {
            discs.extend(arc(&outline(page, seed), seed.rect, smallest).and_then(disc));
        }
    }
    discs
}
