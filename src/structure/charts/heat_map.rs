//! Heat maps: a grid of numbers, each on a fill of its own.

use super::{
    axis::{Axis, usual_unit},
    categories,
    page::Page,
    paint::{SAME_FILL, index_in},
};
use crate::{
    evidence::{Chart, ChartKind, Color, Orientation, Point, Rect, Series},
    geometry::{Grid, median},
    segment::sample::background_of,
};

/// The numbers of neighbouring cells are at most this many ems apart: across, and down.
const CELL_REACH: (f32, f32) = (14.0, 8.0);
/// Numbers whose middles are this near, in ems, are in one row or column.
const IN_LINE: f32 = 0.6;
const FEWEST_FILLS: usize = 4;

/// The places that these middles gather at, if those are evenly spaced, and their pitch.
fn lanes(middles: impl Iterator<Item = i32>, em: f32) -> Option<(Vec<i32>, i32)> {
    let mut middles: Vec<i32> = middles.collect();
    middles.sort_unstable();
    let lanes: Vec<i32> =
        middles.chunk_by(|a, b| ((b - a) as f32) <= IN_LINE * em).map(|lane| lane[lane.len() / 2]).collect();
    let pitch = median(lanes.windows(2).map(|pair| pair[1] - pair[0]))?;
    lanes.windows(2).all(|pair| ((pair[1] - pair[0] - pitch).abs() as f32) <= IN_LINE * em).then_some((lanes, pitch))
}

/// The boxes of the groups of numbers that stand on fills.
pub(super) fn find(page: &Page) -> Vec<Rect> {
    let (em, paper) = (page.scene.em, background_of(page.scene.pixels, page.scene.bounds.grown(-4, -2)));
    let is_filled = |fill: Color| fill.difference(paper) > SAME_FILL && fill.chroma() > SAME_FILL;
    let cells: Vec<Rect> = page
        .labels
        .iter()
        .filter(|label| label.number.is_some() && is_filled(label.background))
        .map(|label| label.rect)
        .collect();
    let reach = |rect: Rect| rect.grown((CELL_REACH.0 * em) as i32, (CELL_REACH.1 * em) as i32);
    let groups = Grid::new(cells.iter().copied()).clusters(reach).gather(cells);
    groups.into_iter().filter(|group| group.len() >= 3).filter_map(Rect::around).collect()
}

/// The heat map whose numbers lie in `numbers`, and the size of its text.
pub(super) fn read(page: &mut Page, numbers: Rect) -> Option<(Chart, f32)> {
    let cells: Vec<usize> =
        page.free_in(numbers).filter(|(_, label)| label.number.is_some()).map(|(index, _)| index).collect();
    let middles = || cells.iter().map(|&index| page.labels[index].rect.center());
    let em = median(cells.iter().map(|&index| page.labels[index].em))?;
    let ((columns, width), (rows, height)) =
        (lanes(middles().map(|(x, _)| x), em)?, lanes(middles().map(|(_, y)| y), em)?);
    let cell = |x: i32, y: i32| Rect::new(x - width / 2, y - height / 2, width, height);
    let mut fills = Vec::new();
    cells.iter().for_each(|&index| _ = index_in(&mut fills, page.labels[index].background, SAME_FILL / 2));
    // Bars and badges have paper between them.
    let fills_its_cell = |&&index: &&usize| {
        let ((x, y), fill) = (page.labels[index].rect.center(), page.labels[index].background);
        [-2, 2]
            .iter()
            .all(|side| page.color((x + side * width / 5, y + side * height / 5)).difference(fill) <= SAME_FILL)
    };
    let is_full = 10 * cells.iter().filter(fills_its_cell).count() >= 7 * rows.len() * columns.len();
    if !is_full || fills.len() < FEWEST_FILLS.min(cells.len() - 1) {
        return None;
    }
    let grid = cell(columns[0], rows[0]).union(cell(columns[columns.len() - 1], rows[rows.len() - 1]));
    page.take(cells.iter().copied());
    let under = categories::below(page, grid, grid.bottom() as f32 - 2.0, em, 0.0);
    let column_name = |&x: &i32| {
        let below = under.iter().find(|category| (category.place - x as f32).abs() < width as f32 / 2.0);
        let above = Rect::new(x, grid.y - (2.0 * em) as i32, 1, (2.0 * em) as i32);
        let above = || {
            page.free_in(above)
                .filter(|(_, label)| label.rect.width <= width && under.len() < 2)
                .map(|(index, _)| index)
                .take(1)
                .collect()
        };
        below.map_or_else(above, |category| category.labels.clone())
    };
    let row_name = |&y: &i32| {
        let left = Rect::new(grid.x - (3.0 * em) as i32, y - 1, (3.0 * em) as i32, 3);
        let level = page.free_in(left).filter(|(_, label)| label.rotation == 0 || label.rect.height < height);
        Vec::from_iter(level.max_by_key(|(_, label)| label.rect.x).map(|(index, _)| index))
    };
    let names: [Vec<Vec<usize>>; 2] = [columns.iter().map(column_name).collect(), rows.iter().map(row_name).collect()];
    page.take(names.concat().concat());
    let series = |(&y, name): (&i32, &Vec<usize>)| {
        let point = |((column, &x), name): ((usize, &i32), &Vec<usize>)| {
            let printed = cells
                .iter()
                .map(|&index| &page.labels[index])
                .find(|label| cell(x, y).contains_point(label.rect.center()));
            let number = printed.and_then(|label| label.number.as_ref());
            let label = if name.is_empty() { format!("column {}", column + 1) } else { page.text(name) };
            Point {
                label: Some(label),
                value: number.map(|number| number.value),
                printed: number.and_then(|number| number.spelling()),
                ..Point::default()
            }
        };
        let points = columns.iter().enumerate().zip(&names[0]).map(point).collect();
        Series::new((!name.is_empty()).then(|| page.text(name)), page.color((grid.x + width / 8, y)), points)
    };
    let chart = Chart::new(
        grid,
        ChartKind::HeatMap,
        usual_unit(page, &cells),
        rows.iter().zip(&names[1]).map(series).collect(),
    );
    Some((chart, em))
}

/// Whether an axis numbers a strip of smoothly changing colour, and so measures no marks.
pub(super) fn is_color_bar(page: &Page, axis: &Axis) -> bool {
    let is_bar = |x: i32| {
        let colors: Vec<Color> = (axis.high as i32..axis.low as i32).map(|y| page.color((x, y))).collect();
        let mut fills = Vec::new();
        colors.iter().for_each(|&color| _ = index_in(&mut fills, color, SAME_FILL / 2));
        fills.len() >= 2 * FEWEST_FILLS && colors.windows(2).all(|pair| pair[0].difference(pair[1]) <= SAME_FILL)
    };
    axis.orientation == Orientation::Vertical
        && [0.6, 1.1].iter().any(|ems| is_bar(axis.rect.x - (ems * axis.em) as i32))
}
