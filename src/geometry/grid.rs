//! Finds the boxes near a place without looking at all of them.

use super::Sets;
use crate::evidence::Rect;

/// Pixels along a cell's side.
const CELL: i32 = 32;

/// The share of a box that must lie in another for that to hold it.
const MOST: f32 = 0.75;

pub(crate) struct Grid {
    rects: Vec<Rect>,
    bounds: Rect,
    columns: usize,
    /// Cell `i` holds `members[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Grid {
    pub fn new(rects: impl IntoIterator<Item = Rect>) -> Self {
        let rects: Vec<Rect> = rects.into_iter().collect();
        let bounds = Rect::around(rects.iter().copied()).unwrap_or_default();
        let columns = (bounds.width / CELL + 1) as usize;
        let mut grid = Self { rects, bounds, columns, starts: Vec::new(), members: Vec::new() };
        let mut ends = vec![0u32; columns * (bounds.height / CELL + 1) as usize + 1];
        grid.rects.iter().flat_map(|&rect| grid.cells(rect)).for_each(|cell| ends[cell] += 1);
        for cell in 1..ends.len() {
            ends[cell] += ends[cell - 1];
        }
        let mut members = vec![0; ends[ends.len() - 1] as usize];
        for (index, &rect) in grid.rects.iter().enumerate().rev() {
            for cell in grid.cells(rect) {
                ends[cell] -= 1;
                members[ends[cell] as usize] = index as u32;
            }
        }
        (grid.starts, grid.members) = (ends, members);
        grid
    }

    fn cell(&self, x: i32, y: i32) -> usize {
        ((y - self.bounds.y) / CELL) as usize * self.columns + ((x - self.bounds.x) / CELL) as usize
    }

    fn cells(&self, area: Rect) -> impl Iterator<Item = usize> {
        let area = area.intersection(self.bounds);
        let across = |y: i32| self.cell(area.x, y)..self.cell(area.right() - 1, y) + 1;
        let (first, last) = if area.is_empty() { (0..0, 0) } else { (across(area.y), across(area.bottom() - 1).end) };
        (first.start..last).step_by(self.columns).flat_map(move |start| start..start + first.len())
    }

    /// The index of each box that shares a pixel with `area`, once.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.cells(area).flat_map(move |cell| {
            let members = &self.members[self.starts[cell] as usize..self.starts[cell + 1] as usize];
            members.iter().map(|&index| index as usize).filter(move |&index| {
                let shared = self.rects[index].intersection(area);
                !shared.is_empty() && self.cell(shared.x, shared.y) == cell
            })
        })
    }

    /// The boxes that share a pixel with `area`.
    pub fn rects_touching(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.touching(area).map(|index| self.rects[index])
    }

    pub fn len(&self) -> usize {
        self.rects.len()
    }

    pub fn rect(&self, index: usize) -> Rect {
        self.rects[index]
    }

    /// Whether most of `rect` lies inside one of the boxes.
    pub fn holds(&self, rect: Rect) -> bool {
        self.around(rect).next().is_some()
    }

    /// The index of each box that holds most of `rect`.
    pub fn around(&self, rect: Rect) -> impl Iterator<Item = usize> {
        let (x, y) = rect.center();
        let holds = move |index: &usize| rect.is_empty() || rect.share_inside(self.rects[*index]) > MOST;
        self.touching(Rect::new(x, y, 1, 1)).filter(holds)
    }

    /// Sets of boxes that are chained by one touching the `reach` of another.
    pub fn clusters(&self, reach: impl Fn(Rect) -> Rect) -> Sets {
        let mut sets = Sets::new(self.rects.len());
        for (index, &rect) in self.rects.iter().enumerate() {
            self.touching(reach(rect)).for_each(|other| sets.join(index, other));
        }
        sets
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn rect() -> impl Strategy<Value = Rect> {
        (-50..300, -50..300, 0..120, 0..120).prop_map(|(x, y, width, height)| Rect::new(x, y, width, height))
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn finds_what_a_full_search_finds(rects in prop::collection::vec(rect(), 0..30), area in rect()) {
            let mut found: Vec<_> = Grid::new(rects.clone()).touching(area).collect();
            found.sort_unstable();
            prop_assert_eq!(found, (0..rects.len()).filter(|&i| rects[i].intersects(area)).collect::<Vec<_>>());
        }
    }
}
