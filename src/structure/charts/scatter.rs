//! Scatter plots: dots that no line joins.

use super::{
    categories, legend,
    page::Page,
    paint::{SAME_FILL, Tint, index_in, is_grey},
    plot::Plot,
    ruler::Ruler,
    strokes::FAINTEST,
};
use crate::{
    evidence::{Chart, ChartKind, Color, Point, Rect, Series},
    geometry::{Grid, median},
    structure::plane::{Patch, Pixel, Plane, pixels_of},
};

/// The width of a dot, in ems.
const SIZES: std::ops::RangeInclusive<f32> = 0.25..=2.0;
const FEWEST_DOTS: usize = 5;
/// A series with more dots is given as its clusters.
const MOST_LISTED: usize = 40;
const MOST_CLUSTERS: usize = 6;
/// Dots this near, in ems, are in one cluster.
const CLUSTER_GAP: f32 = 2.5;
/// In degrees.
const SAME_TINT: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
struct Dot {
    x: f32,
    y: f32,
    color: Color,
}

impl Dot {
    fn rect(&self) -> Rect {
        Rect::new(self.x as i32, self.y as i32, 1, 1)
    }
}

/// Covers a clump of overlapping dots with dots of the usual radius.
fn split(page: &Page, clump: &Patch, ink: &Plane<bool>, radius: f32) -> Vec<Dot> {
    let reach = (radius - 1.0).max(1.0) as i32;
    let is_middle = |&&(x, y): &&Pixel| {
        let is_same = |pixel: Pixel| page.color(pixel).difference(page.color((x, y))) <= 2 * SAME_FILL;
        let sides = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        sides.iter().all(|(dx, dy)| ink.get((x + dx * reach, y + dy * reach)))
            && sides.iter().filter(|(dx, dy)| is_same((x + dx * (reach - 1), y + dy * (reach - 1)))).count() >= 3
    };
    let (mut is_covered, mut dots) = (Plane::<bool>::new(clump.rect), Vec::new());
    for &(x, y) in clump.pixels.iter().filter(is_middle) {
        if !is_covered.get((x, y)) {
            is_covered.fill(Rect::new(x, y, 1, 1).grown(reach + 1, reach + 1), true);
            dots.push(Dot { x: x as f32 + 0.5, y: y as f32 + 1.0, color: page.color((x, y)) });
        }
    }
    dots
}

/// The dots in `area` and their radius, unless they are the markers of a line.
fn dots(page: &Page, plot: &Plot, area: Rect) -> Option<(Vec<Dot>, f32)> {
    let (em, paper) = (plot.axis.em, plot.paper);
    let strength = |color: Color| color.difference(paper.plot).min(color.difference(paper.page));
    let mut ink = Plane::from_fn(area, |pixel| strength(page.color(pixel)) >= FAINTEST);
    // A dot may be read as one coloured character.
    for label in page.labels.iter().filter(|label| label.text.len() > 1 || is_grey(label.color)) {
        ink.fill(label.rect.grown(1, 1), false);
    }
    let patches = ink.clone().opened(((0.09 * em) as i32).max(1)).patches(|side| side as f32 >= SIZES.start() * em);
    let is_round =
        |rect: Rect| 4 * (rect.width - rect.height).abs() <= rect.width && SIZES.contains(&(rect.width as f32 / em));
    let round: Vec<Rect> = patches.iter().map(|patch| patch.rect).filter(|&rect| is_round(rect)).collect();
    let is_joined = |rect: &&Rect| {
        let (tint, ring) = (Tint::of(page.color(rect.center()), paper.plot), rect.grown(3, 3));
        let is_line =
            |pixel: Pixel| ink.get(pixel) && Tint::of(page.color(pixel), paper.plot).angle_to(tint) < SAME_TINT;
        pixels_of(ring).any(|pixel| !ring.grown(-1, -1).contains_point(pixel) && is_line(pixel))
    };
    if round.len() < FEWEST_DOTS || 2 * round.iter().filter(is_joined).count() > round.len() {
        return None;
    }
    let width = median(round.iter().map(|rect| rect.width))?;
    let of_patch = |patch: &Patch| {
        let Rect { x, y, width: across, height: down } = patch.rect;
        // A legend's swatch fills its box, as no clump of round dots does.
        if across > 2 * down && 20 * patch.pixels.len() as i64 > 19 * patch.rect.area() {
            return Vec::new();
        }
        if 5 * across.max(down) > 6 * width + 5 {
            return split(page, patch, &ink, width as f32 / 2.0);
        }
        let dot = Dot {
            x: x as f32 + across as f32 / 2.0,
            y: y as f32 + down as f32 / 2.0,
            color: page.color(patch.rect.center()),
        };
        Vec::from_iter((2 * across.min(down) > width).then_some(dot))
    };
    Some((patches.iter().flat_map(of_patch).collect(), width as f32 / 2.0))
}

/// How y goes with x, in words, by Pearson's coefficient.
fn relation(dots: &[Dot]) -> &'static str {
    let mean = |term: &dyn Fn(&Dot) -> f32| dots.iter().map(term).sum::<f32>() / dots.len() as f32;
    let (x, y) = (mean(&|dot| dot.x), mean(&|dot| dot.y));
    let spread = (mean(&|dot| (dot.x - x).powi(2)) * mean(&|dot| (dot.y - y).powi(2))).sqrt();
    // Down the image is down the axis.
    match -mean(&|dot| (dot.x - x) * (dot.y - y)) / spread {
        0.5.. => "y rises with x",
        ..=-0.5 => "y falls with x",
        _ => "no clear trend",
    }
}

fn series(mut dots: Vec<Dot>, name: Option<String>, color: Color, plot: &Plot, ruler: &Ruler) -> Series {
    let value = |y: f32| plot.axis.scale.estimate(None, y);
    let point = |x: f32, y: f32| Point {
        label: Some(ruler.label_at(x)),
        value: Some(value(y)),
        estimated: true,
        ..Point::default()
    };
    dots.sort_by(|a, b| a.x.total_cmp(&b.x));
    if dots.len() <= MOST_LISTED {
        let trend = (dots.len() >= 2 * FEWEST_DOTS).then(|| relation(&dots).to_owned());
        return Series { trend, ..Series::new(name, color, dots.iter().map(|dot| point(dot.x, dot.y)).collect()) };
    }
    let gap = (CLUSTER_GAP * plot.axis.em) as i32;
    let mut clusters =
        Grid::new(dots.iter().map(Dot::rect)).clusters(|rect| rect.grown(gap, gap)).gather(dots.iter().copied());
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    clusters.truncate(MOST_CLUSTERS);
    clusters.retain(|cluster| 10 * cluster.len() >= dots.len());
    let middle =
        |dots: &Vec<Dot>| Some(point(median(dots.iter().map(|dot| dot.x))?, median(dots.iter().map(|dot| dot.y))?));
    let all = Rect::around(dots.iter().map(Dot::rect)).unwrap_or_default();
    let (left, right) = (ruler.label_at(all.x as f32), ruler.label_at(all.right() as f32));
    let (low, high) = (value(all.bottom() as f32), value(all.y as f32));
    let trend = format!(
        "about {} dots or more, x {left} to {right}, y {low} to {high}, {}; the points are the middles of its clusters",
        dots.len(),
        relation(&dots)
    );
    Series { trend: Some(trend), ..Series::new(name, color, clusters.iter().filter_map(middle).collect()) }
}

pub(super) fn read(page: &mut Page, plot: &Plot) -> Option<Chart> {
    let (em, floor) = (plot.axis.em, plot.floor.max(plot.axis.low));
    let area = Rect::from_edges(plot.area.x, plot.area.y, plot.area.right() + em as i32, (floor + 0.6 * em) as i32);
    let (mut dots, radius) = dots(page, plot, area.intersection(page.scene.bounds))?;
    let is_key = |dot: &Dot| {
        let after = Rect { width: (radius + 2.0 * em) as i32, ..dot.rect() };
        page.free_in(after)
            .any(|(_, label)| label.number.is_none() && (label.rect.center().1 - after.y).abs() as f32 <= 0.3 * em)
    };
    let (keys, marks): (Vec<Dot>, Vec<Dot>) = dots.iter().partition(|dot| is_key(dot));
    // Where most dots have a text beside them, those are their names.
    if keys.len() < marks.len() {
        dots = marks;
    }
    let drawn = Rect::around(dots.iter().map(Dot::rect))?;
    let categories =
        categories::below(page, Rect { y: drawn.y, height: drawn.height, ..plot.area }, floor, em, plot.axis.step);
    let ruler = Ruler::of(&categories, em)?;
    let (mut palette, mut groups) = (Vec::new(), Vec::<Vec<Dot>>::new());
    for dot in &dots {
        let at = index_in(&mut palette, dot.color, 2 * SAME_FILL);
        groups.resize(palette.len(), Vec::new());
        groups[at].push(*dot);
    }
    // Where dots overlap, their colours mix.
    let most = groups.iter().map(Vec::len).max()?;
    groups.retain(|group| group.len() >= 3 || 4 * group.len() > most);
    let palette: Vec<Color> = groups.iter().map(|group| group[0].color).collect();
    let area = drawn.union(plot.axis.rect);
    let on_a_dot = |key: Rect| dots.iter().any(|dot| key.intersects(dot.rect()));
    let names = legend::take(page, &legend::labels(page, area, em, &palette, true, on_a_dot));
    page.take_ticks(&categories::labels(&categories));
    let series =
        groups.into_iter().zip(names).zip(palette).map(|((dots, name), color)| series(dots, name, color, plot, &ruler));
    Some(Chart::new(area, ChartKind::Scatter, plot.axis.unit.clone(), series.collect()))
}
