//! What may be a control or an icon: cells that agree on one box, and drawn spots that the model does not rule out.

use super::{
    cells::{CONTROL_EDGES, Cell, Cells, ICON_EDGES, KINDS, Trait},
    spots::Spots,
};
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
/// The least probability at which a spot that is in no group gets a closer look.
const POSSIBLE: f32 = 0.06;
/// The same for a box that is longer than a toggle, in cells. From close up, a table's cell looks just like a field.
const POSSIBLE_FIELD: f32 = 0.35;
const LONG: f32 = 7.0;
/// The sides of a square differ by at most this many pixels.
const SQUARE: i32 = 1;
/// Of two boxes, the one that lies this much inside the other is part of it.
const SAME_THING: f32 = 0.6;

/// What may be a control or a tag.
pub(super) struct Candidate {
    /// Right to within a few pixels.
    pub rect: Rect,
    /// Whether it is a drawn spot, and no group.
    pub is_spot: bool,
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

fn all_odds(cell: &Cell) -> f32 {
    1.0 + KINDS.map(|kind| cell.odds(kind)).sum::<f32>()
}

fn candidate<'a>(rect: Rect, is_spot: bool, cells: impl Iterator<Item = &'a Cell> + Clone) -> Candidate {
    let (mut chances, count) = ([0.0; KINDS.end], cells.clone().count() as f32);
    for cell in cells {
        let share = (all_odds(cell) * count).recip();
        chances[0] += share;
        KINDS.for_each(|kind| chances[kind] += cell.odds(kind) * share);
    }
    Candidate { rect, is_spot, chances }
}

pub(super) fn controls(cells: &Cells, spots: &Spots) -> Vec<Candidate> {
    let found = groups(cells, CONTROL_EDGES, LIKELY_CONTROL, |cell| 1.0 - all_odds(cell).recip());
    let taken = Grid::new(found.iter().map(|group| group.rect));
    let is_new = |&rect: &Rect| !taken.rects_touching(rect).any(|group| group.iou(rect) > SAME_THING);
    let spots = spots.boxes.iter().chain(&spots.symbols).copied().filter(is_new);
    let spots = spots.map(|rect| candidate(rect, true, cells.within(rect)));
    let groups = found.iter().map(|group| candidate(group.rect, false, group.members.iter().map(|member| member.cell)));
    let is_possible = |spot: &Candidate| {
        let is_long = spot.rect.width as f32 > LONG * cells.side;
        // From afar, a switch may pass for an icon or a letter.
        let is_square = (spot.rect.width - spot.rect.height).abs() <= SQUARE && spot.rect.width as f32 > cells.side;
        is_square && !is_long
            || spot.chances[KINDS].iter().sum::<f32>() >= if is_long { POSSIBLE_FIELD } else { POSSIBLE }
    };
    groups.chain(spots.filter(is_possible)).collect()
}

/// Each box, and whether it is a drawn spot.
pub(super) fn icons(cells: &Cells, spots: &Spots) -> Vec<(Rect, bool)> {
    let found = groups(cells, ICON_EDGES, SURE_ICON, |cell| cell.chance(Trait::Icon));
    let taken = Grid::new(found.iter().map(|group| group.rect));
    let is_possible = |&&rect: &&Rect| {
        // A typed tick in a cell looks like text from afar, but OCR makes nothing of it.
        let is_unread_cell = cells.chance(Trait::Table, rect) > 0.5 && spots.read.touching(rect).next().is_none();
        taken.touching(rect).next().is_none() && (is_unread_cell || cells.chance(Trait::Icon, rect) >= POSSIBLE)
    };
    let spots = spots.symbols.iter().filter(is_possible).map(|&rect| (rect, true));
    found.iter().map(|group| (group.rect, false)).chain(spots).collect()
}
