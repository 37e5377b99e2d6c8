//! Gathers the cells that agree on a control or an icon into one box.

use super::cells::{CONTROL_EDGES, Cell, Cells, ICON_EDGES, KINDS, Trait};
use crate::{
    evidence::Rect,
    geometry::{Grid, Sets},
};

/// Two neighbouring cells each say how far their element reaches towards the other. In one element the two sum to at
/// least 2 cells, and in two to at most 1.
const LEAST_SHARED_REACH: f32 = 1.5;
/// Only cells this near a side of their group, in cells, say where that side is.
const NEAR_SIDE: i32 = 1;
/// A group that fills less of its box is a fragment of something else.
const LEAST_FILL: f32 = 0.5;
/// The least mean probability of a group. The control reader confirms controls; nothing confirms icons.
const LIKELY_CONTROL: f32 = 0.6;
const SURE_ICON: f32 = 0.62;
/// Of two boxes, the one that lies this much inside the other is part of it.
const SAME_THING: f32 = 0.6;

/// What may be a control or a tag.
pub(super) struct Candidate {
    /// Right to within a few pixels.
    pub rect: Rect,
    /// The probability of no element, and then of each kind.
    pub chances: [f32; KINDS.end],
}

/// A cell that is likely part of an element.
struct Member<'a> {
    x: i32,
    y: i32,
    cell: &'a Cell,
    chance: f32,
}

struct Group<'a> {
    members: Vec<Member<'a>>,
    rect: Rect,
    score: f32,
}

impl<'a> Group<'a> {
    fn new(cells: &Cells, members: Vec<Member<'a>>, edges: usize) -> Option<Self> {
        let span = Rect::around(members.iter().map(|member| Rect::new(member.x, member.y, 1, 1)))?;
        let side = |side: usize| {
            let (outermost, outward) =
                [(span.x, -1.0), (span.y, -1.0), (span.right() - 1, 1.0), (span.bottom() - 1, 1.0)][side];
            let (mut sum, mut weights) = (0.0, 0.0);
            for member in &members {
                let at = [member.x, member.y][side % 2];
                if (at - outermost).abs() <= NEAR_SIDE {
                    sum += member.chance * (at as f32 + 0.5 + outward * member.cell.value(edges + side));
                    weights += member.chance;
                }
            }
            sum / weights
        };
        let (rect, count) = (cells.in_pixels(std::array::from_fn(side)), members.len() as f32);
        let score = members.iter().map(|member| member.chance).sum::<f32>() / count;
        let is_whole = !rect.is_empty() && count * cells.side.powi(2) >= LEAST_FILL * rect.area() as f32;
        is_whole.then_some(Self { members, rect, score })
    }
}

/// The groups of cells whose `chance` is over a half and whose score is `sure`, without those inside a larger one.
fn groups(cells: &Cells, edges: usize, sure: f32, chance: impl Fn(&Cell) -> f32) -> Vec<Group<'_>> {
    let width = cells.bounds.width;
    let member = |(index, cell)| Member { x: index % width, y: index / width, cell, chance: chance(cell) };
    let members: Vec<Member> = (0..).zip(&cells.list).map(member).filter(|member| member.chance > 0.5).collect();
    let mut sets = Sets::new(members.len());
    for (index, member) in members.iter().enumerate() {
        for (axis, next) in [(member.y, member.x + 1), (member.y + 1, member.x)].into_iter().enumerate() {
            if let Ok(other) = members.binary_search_by_key(&next, |other| (other.y, other.x))
                && member.cell.value(edges + 2 + axis) + members[other].cell.value(edges + axis) > LEAST_SHARED_REACH
            {
                sets.join(index, other);
            }
        }
    }
    let found = sets.gather(members).into_iter().filter_map(|members| Group::new(cells, members, edges));
    let mut found: Vec<Group> = found.filter(|group| group.score >= sure).collect();
    found.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
    let boxes: Vec<Rect> = found.iter().map(|group| group.rect).collect();
    let grid = Grid::new(boxes.iter().copied());
    let is_part = |index: usize| {
        grid.touching(boxes[index]).any(|other| other < index && boxes[index].share_inside(boxes[other]) > SAME_THING)
    };
    found.into_iter().enumerate().filter(|(index, _)| !is_part(*index)).map(|(_, group)| group).collect()
}

pub(super) fn controls(cells: &Cells) -> Vec<Candidate> {
    let all_odds = |cell: &Cell| 1.0 + KINDS.map(|kind| cell.odds(kind)).sum::<f32>();
    let candidate = |group: Group| {
        let mut chances = [0.0; KINDS.end];
        for Member { cell, .. } in &group.members {
            let share = (all_odds(cell) * group.members.len() as f32).recip();
            chances[0] += share;
            KINDS.for_each(|kind| chances[kind] += cell.odds(kind) * share);
        }
        Candidate { rect: group.rect, chances }
    };
    groups(cells, CONTROL_EDGES, LIKELY_CONTROL, |cell| 1.0 - all_odds(cell).recip())
        .into_iter()
        .map(candidate)
        .collect()
}

pub(super) fn icons(cells: &Cells) -> Vec<Rect> {
    groups(cells, ICON_EDGES, SURE_ICON, |cell| cell.chance(Trait::Icon)).iter().map(|group| group.rect).collect()
}
