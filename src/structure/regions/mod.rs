//! Panes, cards, dialogs, bubbles, pictures and columns.

mod boxes;
pub(crate) mod bubbles;
mod columns;
pub(crate) mod dialogs;
mod panes;

use std::collections::BTreeMap;

use super::{
    proposal::{Chosen, Thing},
    scene::Scene,
    text::Text,
};
use crate::{
    evidence::{Rect, RegionKind},
    geometry::Grid,
};

/// Two regions whose intersection over union is above this are one.
const SAME_BOX: f32 = 0.85;

/// Regions that can say which of them holds a box.
pub(crate) struct Regions {
    pub list: Vec<(Rect, RegionKind)>,
    grid: Grid,
}

impl Regions {
    pub fn new(list: Vec<(Rect, RegionKind)>) -> Self {
        Self { grid: Grid::new(list.iter().map(|region| region.0)), list }
    }

    /// Of regions with one box, the first is kept.
    fn distinct(list: Vec<(Rect, RegionKind)>) -> Self {
        let Self { list, grid } = Self::new(list);
        let is_repeat = |index: usize| {
            grid.touching(list[index].0).any(|other| other < index && list[other].0.iou(list[index].0) > SAME_BOX)
        };
        Self::new((0..list.len()).filter(|&index| !is_repeat(index)).map(|index| list[index]).collect())
    }

    /// What is in a dialog is not in the panes behind it, however small they are.
    fn innermost_of(&self, around: impl Iterator<Item = usize>) -> Option<usize> {
        let around: Vec<usize> = around.collect();
        let dialog = around.iter().map(|&index| self.list[index]).find(|region| region.1 == RegionKind::Dialog);
        let in_front = |index: &usize| dialog.is_none_or(|dialog| dialog.0.grown(2, 2).contains(self.list[*index].0));
        around.into_iter().filter(in_front).min_by_key(|&index| (self.list[index].0.area(), index))
    }

    /// The dialog that holds `rect`.
    pub fn dialog_around(&self, rect: Rect) -> Option<usize> {
        self.grid.around(rect).find(|&index| self.list[index].1 == RegionKind::Dialog)
    }

    /// The smallest region that holds `rect`.
    pub fn innermost(&self, rect: Rect) -> Option<usize> {
        self.innermost_of(self.grid.around(rect))
    }

    /// The region around region `index`. A dialog is in front of the page, not in it.
    pub fn parent(&self, index: usize) -> Option<usize> {
        let (rect, kind) = self.list[index];
        let is_larger = |&other: &usize| (self.list[other].0.area(), other) > (rect.area(), index);
        self.innermost_of(self.grid.around(rect).filter(is_larger)).filter(|_| kind != RegionKind::Dialog)
    }

    /// Sorts `items` by their innermost regions, and gives the kind of each of those.
    pub fn sort<T>(
        &self,
        items: impl Iterator<Item = T>,
        box_of: impl Fn(&T) -> Rect,
    ) -> Vec<(Option<RegionKind>, Vec<T>)> {
        let mut sorted = BTreeMap::<Option<usize>, Vec<T>>::new();
        items.for_each(|item| sorted.entry(self.innermost(box_of(&item))).or_default().push(item));
        sorted.into_iter().map(|(region, items)| (region.map(|index| self.list[index].1), items)).collect()
    }
}

pub(crate) fn find(scene: &Scene, text: &Text, chosen: &Chosen, dialogs: &[Rect], bubbles: &[Rect]) -> Regions {
    let pictures = chosen.rects(|thing| matches!(thing, Thing::Picture(_))).map(|rect| (rect, RegionKind::Picture));
    let mut found: Vec<_> = dialogs.iter().map(|&rect| (rect, RegionKind::Dialog)).chain(pictures).collect();
    // The boxes inside these are parts of them.
    let closed = || {
        let elements = scene.sight.elements.iter().map(|element| element.rect.grown(2, 2));
        chosen.rects(|thing| thing.is_figure() || thing.is_table() || thing.is_control()).chain(elements)
    };
    let figures = chosen.grid(|thing| thing.is_figure() || thing.is_table());
    let bubbles: Vec<Rect> = bubbles.iter().copied().filter(|&rect| !figures.holds(rect)).collect();
    found.extend(bubbles.iter().map(|&rect| (rect, RegionKind::Bubble)));
    found.extend(boxes::find(scene, text, chosen, &Grid::new(closed().chain(bubbles))));

    let drawn = Regions::distinct(found);
    let groups = drawn.sort(columns::items(text, chosen), |item| item.rect);
    let columns = groups.into_iter().flat_map(|(_, items)| columns::find(scene, &items));
    Regions::distinct(drawn.list.iter().copied().chain(columns.map(|rect| (rect, RegionKind::Panel))).collect())
}
