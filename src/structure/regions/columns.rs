//! Columns that only white space divides, such as an article and its sidebar. Distances are in ems.

use crate::{
    evidence::{Line, Orientation, Rect},
    geometry::{median, on_one_row, rows},
    structure::{
        proposal::{Chosen, Thing},
        scene::Scene,
        text::Text,
    },
};

/// The places tried for a gutter, the most shared left margins first.
const MOST_MARGINS: usize = 8;
const FEWEST_ROWS: usize = 3;
const DEEPEST: usize = 3;
/// The narrowest gutter between two columns of prose, and between any others.
const PROSE_GUTTER: f32 = 0.85;
const GUTTER: f32 = 1.5;
/// Lines of this length are prose.
const PROSE: f32 = 12.0;
/// Rows whose middles are this close are level, and two sides with this share of level rows are read across.
const LEVEL: f32 = 0.17;
const SHARED_ROWS: f32 = 0.6;
/// A column is itself only columns when those in it reach this share of its height.
const SPLIT_THROUGH: f32 = 0.8;
/// A column's box reaches this far past its contents.
const PADDING: f32 = 0.3;

/// Something that a gutter cannot pass through.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub rect: Rect,
    /// Whether it counts as a row. An icon or a figure does not.
    is_line: bool,
    /// Line numbers and closing brackets alone are no column.
    has_words: bool,
}

/// The text that nothing holds, and each thing with the text that it holds.
pub(super) fn items<'a>(text: &'a Text, chosen: &'a Chosen) -> impl Iterator<Item = Item> {
    let free = (0..text.len()).filter(|&id| chosen.is_free(id) && text[id].rotation.is_none()).map(|id| &text[id]);
    let lines = free.map(|block| Item {
        rect: block.rect,
        is_line: true,
        has_words: block.text.chars().filter(|c| c.is_alphabetic()).nth(1).is_some(),
    });
    let things = chosen.proposals.iter().filter(|it| !matches!(it.thing, Thing::Picture(_))).map(|it| Item {
        rect: it.claims.iter().map(|(run, _)| text[run.block].rect).fold(it.rect, Rect::union),
        is_line: it.thing.is_control(),
        has_words: !it.claims.is_empty(),
    });
    lines.chain(things)
}

struct Side {
    items: Vec<Item>,
    /// The first item of each row.
    starts: Vec<Rect>,
    rect: Rect,
    is_prose: bool,
}

impl Side {
    fn new(scene: &Scene, items: Vec<Item>) -> Option<Self> {
        let rows = rows(items.iter().filter(|item| item.is_line).map(|item| item.rect), |&rect| rect);
        let is_prose =
            median(rows.iter().filter_map(|row| row.iter().map(|rect| rect.width).max()))? > scene.ems(PROSE);
        let rect = Rect::around(items.iter().map(|item| item.rect))?;
        let starts = rows.iter().map(|row| row[0]).collect();
        (rows.len() >= FEWEST_ROWS && items.iter().any(|item| item.has_words)).then_some(Self {
            items,
            starts,
            rect,
            is_prose,
        })
    }
}

/// Whether the two sides flow on their own. Labels and values, or cells of a table, share their rows.
fn are_independent(scene: &Scene, left: &Side, right: &Side) -> bool {
    let (few, many) = if left.starts.len() <= right.starts.len() { (left, right) } else { (right, left) };
    let beside: Vec<&Rect> = few.starts.iter().filter(|row| row.overlap_y(many.rect) > 0).collect();
    let is_matched = |row: &&&Rect| {
        let at = many.starts.partition_point(|other| other.bottom() <= row.y);
        let level =
            |other: &Rect| on_one_row(***row, *other) && (other.center().1 - row.center().1).abs() <= scene.ems(LEVEL);
        many.starts[at..].iter().take(2).any(level)
    };
    let both = left.rect.union(right.rect);
    let crosses = |line: &&Line| {
        line.orientation == Orientation::Horizontal
            && both.intersects(line.rect)
            && line.rect.x < left.rect.right()
            && line.rect.right() > right.rect.x
    };
    let share_rows = beside.iter().filter(is_matched).count() as f32 >= SHARED_ROWS * beside.len() as f32;
    let is_wide = right.rect.x - left.rect.right() >= scene.ems(GUTTER);
    beside.len() >= FEWEST_ROWS
        && scene.scan.lines.iter().filter(crosses).nth(1).is_none()
        && (is_wide && !share_rows || left.is_prose && right.is_prose)
}

/// The largest pair of columns among `items`.
fn best_pair(scene: &Scene, items: &[Item]) -> Option<[Side; 2]> {
    let mut margins: Vec<i32> = items.iter().map(|item| item.rect.x).collect();
    margins.sort_unstable();
    let mut shared: Vec<&[i32]> =
        margins.chunk_by(|a, b| b - a <= 2).skip(1).filter(|margin| margin.len() > 1).collect();
    shared.sort_by_key(|margin| std::cmp::Reverse(margin.len()));
    let mut by_height = items.to_vec();
    by_height.sort_by_key(|item| item.rect.y);
    let mut pairs = Vec::new();
    for margin in shared.into_iter().take(MOST_MARGINS) {
        for width in [PROSE_GUTTER, GUTTER] {
            let gap = Rect::from_edges(margin[0] - scene.ems(width), 0, margin[0] - 1, 1);
            for band in by_height.split(|item| item.rect.overlap_x(gap) > 0) {
                let (left, right) = band.iter().partition(|item| item.rect.x < gap.x);
                let sides = Side::new(scene, left).zip(Side::new(scene, right));
                pairs.extend(sides.filter(|(left, right)| are_independent(scene, left, right)).map(<[Side; 2]>::from));
            }
        }
    }
    pairs.into_iter().max_by_key(|[left, right]| left.items.len() + right.items.len())
}

fn add(scene: &Scene, items: &[Item], depth: usize, found: &mut Vec<Rect>) {
    let Some(pair) = (depth < DEEPEST).then(|| best_pair(scene, items)).flatten() else { return };
    let both = pair[0].rect.union(pair[1].rect);
    for side in pair {
        let before = found.len();
        add(scene, &side.items, depth + 1, found);
        if found[before..].iter().all(|inner| (inner.height as f32) < SPLIT_THROUGH * side.rect.height as f32) {
            let column = Rect { y: both.y, height: both.height, ..side.rect };
            found.push(column.grown(scene.ems(PADDING), 2).intersection(scene.bounds));
        }
    }
    let rest: Vec<Item> = items.iter().copied().filter(|item| !both.intersects(item.rect)).collect();
    add(scene, &rest, depth + 1, found);
}

pub(super) fn find(scene: &Scene, items: &[Item]) -> Vec<Rect> {
    let mut found = Vec::new();
    add(scene, items, 0, &mut found);
    found
}
