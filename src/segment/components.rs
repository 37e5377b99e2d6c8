//! Eight-connected components of a bitmap, found run by run.

use super::Bitmap;
use crate::{evidence::Rect, geometry::Sets};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    pub rect: Rect,
    pub pixels: i32,
}

pub(crate) struct Components {
    pub list: Vec<Component>,
    runs: Vec<Rect>,
    labels: Vec<u32>,
}

impl Components {
    pub fn of(bitmap: &Bitmap) -> Self {
        let (mut runs, mut sets, mut above) = (Vec::<Rect>::new(), Sets::default(), 0);
        bitmap.for_each_run(|run| {
            let index = sets.add();
            runs.push(run);
            while (runs[above].y, runs[above].right()) < (run.y - 1, run.x) {
                above += 1;
            }
            for other in (above..index).take_while(|&other| runs[other].y < run.y && runs[other].x <= run.right()) {
                sets.join(index, other);
            }
        });
        let labels = sets.into_labels();
        let mut list = Vec::<Component>::new();
        for (&run, &label) in runs.iter().zip(&labels) {
            match list.get_mut(label as usize) {
                Some(found) => *found = Component { rect: found.rect.union(run), pixels: found.pixels + run.width },
                None => list.push(Component { rect: run, pixels: run.width }),
            }
        }
        Self { list, runs, labels }
    }

    /// The components that `wanted` picks, each with its pixels as (x, y).
    pub fn points_of(&self, wanted: impl Fn(&Component) -> bool) -> Vec<(Component, Vec<(i32, i32)>)> {
        let mut found: Vec<_> =
            self.list.iter().map(|component| wanted(component).then(|| (*component, Vec::new()))).collect();
        for (run, &label) in self.runs.iter().zip(&self.labels) {
            if let Some((_, points)) = &mut found[label as usize] {
                points.extend((run.x..run.right()).map(|x| (x, run.y)));
            }
        }
        found.into_iter().flatten().collect()
    }

    /// The index in `list` of the component that holds the set pixel (x, y).
    pub fn label_at(&self, x: i32, y: i32) -> usize {
        self.labels[self.runs.partition_point(|run| (run.y, run.right()) <= (y, x))] as usize
    }
}
