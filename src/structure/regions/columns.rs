//! Columns of text that only white space divides, such as an article and its sidebar.

use crate::{
    evidence::{Block, Orientation, Rect},
    geometry::{median, on_one_row},
    structure::scene::{Scene, rows},
};

/// The places tried for a gap, the most shared left margins first.
const MOST_MARGINS: usize = 8;
const FEWEST_ROWS: usize = 3;

struct Side {
    members: Vec<usize>,
    /// The first block of each row.
    starts: Vec<Rect>,
    rect: Rect,
    is_prose: bool,
}

impl Side {
    fn new(scene: &Scene, blocks: &[Block], members: Vec<usize>) -> Option<Self> {
        let rows = rows(blocks, members.iter().copied());
        let longest = |row: &Vec<usize>| row.iter().map(|&index| blocks[index].rect.width).max().unwrap_or(0);
        let is_prose = median(rows.iter().map(longest))? > scene.ems(14.0);
        let rect = Rect::around(members.iter().map(|&index| blocks[index].rect))?;
        let starts = rows.iter().map(|row| blocks[row[0]].rect).collect();
        // Line numbers and closing brackets are no column.
        let is_worded =
            members.iter().any(|&index| blocks[index].text.chars().filter(|c| c.is_alphabetic()).count() >= 2);
        (rows.len() >= FEWEST_ROWS && is_worded).then_some(Self { members, starts, rect, is_prose })
    }
}

/// Whether the two sides flow on their own. Labels and values, or cells of a table, share their rows.
fn are_independent(scene: &Scene, left: &Side, right: &Side) -> bool {
    let (few, many) = if left.starts.len() <= right.starts.len() { (left, right) } else { (right, left) };
    let beside: Vec<&Rect> = few.starts.iter().filter(|row| row.overlap_y(many.rect) > 0).collect();
    let is_matched = |row: &&&Rect| {
        let at = many.starts.partition_point(|other| other.bottom() <= row.y);
        let level =
            |other: &Rect| on_one_row(***row, *other) && (other.center().1 - row.center().1).abs() <= scene.ems(0.17);
        many.starts[at..].iter().take(2).any(level)
    };
    let both = left.rect.union(right.rect);
    let crosses = |line: &&crate::evidence::Line| {
        line.orientation == Orientation::Horizontal
            && both.intersects(line.rect)
            && line.rect.x < left.rect.right()
            && line.rect.right() > right.rect.x
    };
    let aligned = 10 * beside.iter().filter(is_matched).count() >= 6 * beside.len();
    beside.len() >= FEWEST_ROWS
        && scene.scan.lines.iter().filter(crosses).count() < 2
        && (!aligned || left.is_prose && right.is_prose)
}

/// The largest pair of columns among `members`.
fn best_pair(scene: &Scene, blocks: &[Block], members: &[usize]) -> Option<[Side; 2]> {
    let mut margins: Vec<i32> = members.iter().map(|&index| blocks[index].rect.x).collect();
    margins.sort_unstable();
    let mut shared: Vec<&[i32]> =
        margins.chunk_by(|a, b| b - a <= 2).skip(1).filter(|margin| margin.len() >= 2).collect();
    shared.sort_by_key(|margin| std::cmp::Reverse(margin.len()));
    let mut by_height = members.to_vec();
    by_height.sort_by_key(|&index| blocks[index].rect.y);
    let mut pairs = Vec::new();
    for margin in shared.into_iter().take(MOST_MARGINS) {
        let gap = Rect::from_edges(margin[0] - scene.ems(1.5), 0, margin[0] - 1, 1);
        for band in by_height.split(|&index| blocks[index].rect.overlap_x(gap) > 0) {
            let (left, right) = band.iter().partition(|&&index| blocks[index].rect.x < gap.x);
            let sides = Side::new(scene, blocks, left).zip(Side::new(scene, blocks, right));
            pairs.extend(
                sides.filter(|(left, right)| are_independent(scene, left, right)).map(|(left, right)| [left, right]),
            );
        }
    }
    pairs.into_iter().max_by_key(|[left, right]| left.members.len() + right.members.len())
}

/// Adds the columns among `members` to `found`.
pub(super) fn find(scene: &Scene, blocks: &[Block], members: &[usize], depth: usize, found: &mut Vec<Rect>) {
    let Some(pair) = (depth < 3).then(|| best_pair(scene, blocks, members)).flatten() else { return };
    let both = pair[0].rect.union(pair[1].rect);
    for side in pair {
        let before = found.len();
        find(scene, blocks, &side.members, depth + 1, found);
        if found[before..].iter().all(|inner| 10 * inner.height < 8 * side.rect.height) {
            found.push(
                Rect { y: both.y, height: both.height, ..side.rect }
                    .grown(scene.ems(0.3), 2)
                    .intersection(scene.bounds),
            );
        }
    }
    let rest: Vec<usize> = members.iter().copied().filter(|&index| !both.intersects(blocks[index].rect)).collect();
    find(scene, blocks, &rest, depth + 1, found);
}
