//! Thins ink to lines one pixel wide, and lists them as strands between their ends and junctions.

use std::collections::HashMap;

use super::vector::Vector;
use crate::structure::plane::{AROUND, Pixel, Plane};

/// A stretch of line that has no branch.
#[derive(Clone, Debug)]
pub(super) struct Strand {
    /// About a pixel apart; at least two.
    pub places: Vec<Vector>,
    /// The vertex at its first place, and that at its last. Strands that meet share a vertex.
    pub vertices: [usize; 2],
}

/// One end of a strand: the strand's index, and 0 for its first place or 1 for its last.
pub(super) type Tip = (usize, usize);

impl Strand {
    /// The place `steps` in from one end, or the other end if it is shorter.
    pub fn place(&self, end: usize, steps: usize) -> Vector {
        let steps = steps.min(self.places.len() - 1);
        self.places[if end == 0 { steps } else { self.places.len() - 1 - steps }]
    }

    /// The direction in which it runs out at one end, over the last `stretch` pixels.
    pub fn heading(&self, end: usize, stretch: f32) -> Vector {
        (self.place(end, 0) - self.place(end, stretch as usize)).unit()
    }

    /// From end to end, in pixels.
    pub fn chord(&self) -> f32 {
        (self.place(0, 0) - self.place(1, 0)).length()
    }

    pub fn length(&self) -> f32 {
        self.places.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
    }
}

/// Peels pixels off each side in turn, as long as that neither cuts a line nor shortens it.
fn thin(ink: &mut Plane<bool>) -> Vec<Pixel> {
    let can_go = |ink: &Plane<bool>, (x, y): Pixel| {
        let set = AROUND.map(|(dx, dy)| ink.get((x + dx, y + dy)));
        // Yokoi's connectivity number, for eight neighbours.
        let joins = [0, 2, 4, 6].into_iter().filter(|&at| !set[at] && (set[at + 1] || set[(at + 2) % 8])).count();
        joins == 1 && set.iter().filter(|&&set| set).count() > 1
    };
    let mut pixels = ink.pixels();
    loop {
        let before = pixels.len();
        for (dx, dy) in [(0, -1), (0, 1), (-1, 0), (1, 0)] {
            let exposed = |&(x, y): &Pixel| !ink.get((x + dx, y + dy)) && can_go(ink, (x, y));
            for pixel in pixels.iter().copied().filter(exposed).collect::<Vec<_>>() {
                ink.set(pixel, !can_go(ink, pixel));
            }
            pixels.retain(|&pixel| ink.get(pixel));
        }
        if pixels.len() == before {
            return pixels;
        }
    }
}

/// The strands of a drawing, and how they meet.
pub(super) struct Skeleton {
    pub strands: Vec<Strand>,
    /// One more than the greatest vertex.
    pub vertices: usize,
}

impl Skeleton {
    pub fn of(mut ink: Plane<bool>) -> Self {
        let pixels = thin(&mut ink);
        // A corner neighbour counts only where no side neighbour leads to it.
        let neighbours = |(x, y): Pixel| {
            let ink = &ink;
            let is_next = move |&(dx, dy): &Pixel| {
                ink.get((x + dx, y + dy)) && (dx == 0 || dy == 0 || !ink.get((x + dx, y)) && !ink.get((x, y + dy)))
            };
            AROUND.into_iter().filter(is_next).map(move |(dx, dy)| (x + dx, y + dy))
        };
        let (plain, meetings): (Vec<Pixel>, Vec<Pixel>) =
            pixels.iter().partition(|&&pixel| neighbours(pixel).count() == 2);
        let mut vertices: HashMap<Pixel, usize> = meetings.iter().copied().zip(0..).collect();
        let (mut walked, mut strands) = (Plane::<bool>::new(ink.bounds), Vec::new());
        // What is left after the ends and junctions are closed loops.
        for start in meetings.into_iter().chain(plain) {
            if walked.get(start) {
                continue;
            }
            let count = vertices.len();
            let first = *vertices.entry(start).or_insert(count);
            walked.set(start, true);
            for mut here in neighbours(start) {
                if walked.get(here) {
                    continue;
                }
                let (mut before, mut places) = (start, vec![Vector::of(start), Vector::of(here)]);
                while !vertices.contains_key(&here) {
                    walked.set(here, true);
                    (before, here) = (here, neighbours(here).find(|&next| next != before).unwrap_or(start));
                    places.push(Vector::of(here));
                }
                strands.push(Strand { places, vertices: [first, vertices[&here]] });
            }
        }
        Self { strands, vertices: vertices.len() }
    }

    /// For each vertex, the tips that meet there.
    pub fn meetings(&self) -> Vec<Vec<Tip>> {
        let mut meetings = vec![Vec::new(); self.vertices];
        for (index, strand) in self.strands.iter().enumerate() {
            (0..2).for_each(|end| meetings[strand.vertices[end]].push((index, end)));
        }
        meetings
    }

    /// Gives a tip a vertex of its own.
    pub fn detach(&mut self, (strand, end): Tip) {
        self.strands[strand].vertices[end] = self.vertices;
        self.vertices += 1;
    }

    /// Makes one strand of those that meet in twos.
    pub fn splice(&mut self) {
        let (meetings, mut used) = (self.meetings(), vec![false; self.strands.len()]);
        let tips = (0..self.strands.len()).flat_map(|strand| [(strand, 0), (strand, 1)]);
        let (inner, outer): (Vec<Tip>, Vec<Tip>) =
            tips.partition(|&(at, end)| meetings[self.strands[at].vertices[end]].len() == 2);
        let mut spliced = Vec::new();
        for (mut at, mut end) in outer.into_iter().chain(inner) {
            let mut whole = Strand { places: Vec::new(), vertices: [self.strands[at].vertices[end]; 2] };
            while !std::mem::replace(&mut used[at], true) {
                let strand = &self.strands[at];
                let first = strand.place(end, 0);
                if let Some(last) = whole.places.pop().filter(|&last| last != first) {
                    whole.places.extend(last.line_to(first));
                    whole.places.pop();
                }
                whole.places.extend((0..strand.places.len()).map(|step| strand.place(end, step)));
                whole.vertices[1] = strand.vertices[1 - end];
                let [a, b] = meetings[whole.vertices[1]][..] else { break };
                (at, end) = if a == (at, 1 - end) { b } else { a };
            }
            spliced.extend((!whole.places.is_empty()).then_some(whole));
        }
        self.strands = spliced;
    }

    /// Removes tiny loops, and the dead ends no longer than `longest` that `may_go`, given the place of their tip.
    pub fn prune(&mut self, longest: f32, may_go: impl Fn(Vector) -> bool) {
        let meetings = self.meetings();
        self.strands.retain(|strand| {
            let is_spur = |end: usize| {
                meetings[strand.vertices[end]].len() == 1
                    && meetings[strand.vertices[1 - end]].len() > 2
                    && may_go(strand.place(end, 0))
            };
            let is_loop = strand.vertices[0] == strand.vertices[1] && strand.length() <= 3.0 * longest;
            !is_loop && (strand.length() > longest || !is_spur(0) && !is_spur(1))
        });
        self.splice();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{evidence::Rect, testing::seeded};

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn thinning_keeps_what_is_connected(values in prop::collection::vec(any::<bool>(), 144)) {
            let mut ink = Plane { bounds: Rect::new(0, 0, 12, 12), values };
            let (patches, mut skeleton) = (ink.patches(|_| true).len(), Skeleton::of(ink.clone()));
            skeleton.prune(3.0, |_| true);
            prop_assert!(skeleton.strands.iter().all(|strand| strand.places.len() >= 2));
            thin(&mut ink);
            prop_assert_eq!(ink.patches(|_| true).len(), patches);
        }

        #[test]
        fn a_cross_has_four_arms(thickness in 1..6, x in 15..30, y in 15..30) {
            let mut ink = Plane::new(Rect::new(0, 0, 50, 50));
            ink.fill(Rect::new(x, 2, thickness, 46), true);
            ink.fill(Rect::new(2, y, 46, thickness), true);
            let mut skeleton = Skeleton::of(ink);
            skeleton.prune(5.0, |_| true);
            prop_assert_eq!(skeleton.strands.iter().filter(|strand| strand.length() > 8.0).count(), 4);
        }
    }
}
