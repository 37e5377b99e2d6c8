//! Picks the faces that are nodes or groups, and fits their outlines to the pixels.

use super::{
    faces::Faces,
    flood::{self, Flood},
    ink::Drawing,
    outline::Outline,
    text::Phrase,
    vector::Vector,
};
use crate::structure::plane::Patch;
use crate::{
    evidence::{Color, NodeShape, Rect},
    geometry::median,
    segment::sample::{color_at, median_color},
};

/// A shape fills at least this share of its convex hull. The space between connectors has bays.
const SOLIDITY: f32 = 0.8;
/// Fills that differ by no more than this, in any channel, are the same.
const SAME_FILL: u8 = 6;
/// In ems, with any shadow.
const THICKEST_OUTLINE: f32 = 0.35;
/// Text with less room than this on its two sides together, in ems, is a label on a backing.
/// An outline halves it.
const LEAST_PADDING: f32 = 0.9;
/// A shape with no text has sides of at least this many ems.
const SMALLEST_BLANK: f32 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// Takes in the stroke around it.
    pub outline: Outline,
    pub kind: NodeShape,
    pub fill: Option<Color>,
    /// The y of each rule that parts it into compartments.
    pub dividers: Vec<i32>,
}

impl Shape {
    pub fn bare(rect: Rect, kind: NodeShape, fill: Option<Color>) -> Option<Self> {
        Some(Self { outline: Outline::of_box(rect)?, kind, fill, dividers: Vec::new() })
    }

    pub fn rect(&self) -> Rect {
        self.outline.rect
    }

    /// Whether `rect` lies inside, and is not the same box.
    pub fn encloses(&self, rect: Rect) -> bool {
        rect.share_inside(self.rect()) > 0.9
            && self.rect().share_inside(rect) < 0.85
            && self.outline.contains(rect.center())
    }
}

/// A shape that has yet to be told from the space between connectors.
struct Candidate {
    shape: Shape,
    /// Around the text that lies directly on it.
    text: Option<Rect>,
    /// The indices of that text's phrases.
    phrases: Vec<usize>,
    /// Whether its fill is that of its surroundings.
    is_hollow: bool,
    is_outlined: bool,
}

/// Where a ray out of a face meets its wall, and how many pixels of stroke it crosses there.
fn wall_along(drawing: &Drawing, start: Vector, out: Vector, reach: i32) -> (i32, i32) {
    let at = |step: i32| (start + out * step as f32).pixel();
    let color = |step: i32| color_at(drawing.pixels, at(step).0, at(step).1);
    let change = |step: i32| color(step).difference(color(0));
    let greatest = (1..=reach).map(change).max().unwrap_or(0);
    let wall = (1..=reach).find(|&step| change(step) > (greatest / 3).clamp(SAME_FILL, 4 * SAME_FILL));
    // No wall: the gap of a dashed outline, or the mouth of a thick branch.
    let Some(wall) = wall else { return (0, 0) };
    let thickest = drawing.ems(THICKEST_OUTLINE);
    let first = (0..2).find(|past| drawing.is_marked(at(wall + past)));
    (
        wall,
        first.map_or(0, |first| (first..thickest).find(|past| !drawing.is_marked(at(wall + past))).unwrap_or(thickest)),
    )
}

/// The shape whose wall lies within `reach` pixels outside `hull`.
fn fitted(
    drawing: &Drawing,
    hull: &Outline,
    reach: i32,
    fill: Color,
    phrases: Vec<usize>,
    all: &[Phrase],
) -> Option<Candidate> {
    let (rim, text) = (hull.rim(), Rect::around(phrases.iter().map(|&at| all[at].rect)));
    let walls: Vec<(i32, i32)> = rim.iter().map(|&(start, out)| wall_along(drawing, start, out, reach)).collect();
    // A connector leaves from a short stretch of the rim, so the median of a longer one passes over it.
    let window = drawing.ems(0.8) as usize;
    let outer = |at: usize| {
        let near = (0..=2 * window).step_by(2).map(|step| walls[(at + step + window * (rim.len() - 1)) % rim.len()]);
        let stroke = median(near.map(|(_, stroke)| stroke)).unwrap_or(0);
        rim[at].0 + rim[at].1 * (walls[at].0 + stroke - 1).max(0) as f32
    };
    let outline = Outline::around((0..rim.len()).map(|at| outer(at).pixel()))?;
    let beyond = (0..rim.len())
        .step_by(5)
        .map(|at| (rim[at].0 + rim[at].1 * (reach + drawing.ems(THICKEST_OUTLINE)) as f32).pixel());
    let is_hollow = median_color(beyond.map(|(x, y)| color_at(drawing.pixels, x, y))).difference(fill) <= SAME_FILL;
    let is_outlined = 2 * walls.iter().filter(|&&(_, stroke)| stroke > 0).count() > walls.len();
    let is_ragged = text.is_some_and(|text| outline.rect.width - text.width < drawing.ems(LEAST_PADDING / 2.0));
    let shape = Shape { kind: outline.shape(), outline, fill: Some(fill), dividers: Vec::new() };
    Some(Candidate {
        shape: with_compartments(drawing, if is_ragged { shape } else { with_lid(drawing, shape) }),
        text,
        phrases,
        is_hollow,
        is_outlined,
    })
}

/// A face whose bottom bulges and whose top is square is the body of a cylinder. Adds its lid.
fn with_lid(drawing: &Drawing, shape: Shape) -> Shape {
    let (outline, rect) = (&shape.outline, shape.rect());
    let bulge =
        (0..rect.height / 2).find(|up| outline.width_at(1.0 - *up as f32 / rect.height as f32) > 0.9).unwrap_or(0);
    let share = bulge as f32 / rect.height as f32;
    let is_body =
        bulge >= drawing.ems(0.12).max(2) && outline.width_at(share / 3.0) > outline.width_at(1.0 - share / 3.0) + 0.1;
    if !is_body || outline.width_at(share) < 0.9 || outline.width_at(0.5) < 0.95 {
        return shape;
    }
    let crosses = |y: &i32| {
        let strip = Rect::new(rect.center().0, *y, 1, 2).grown(rect.width / 6, 0);
        let color = color_at(drawing.pixels, rect.x + rect.width / 3, *y);
        drawing.coverage(strip) > 0.9
            || shape.fill.is_some_and(|fill| fill.difference(drawing.paper) > 30 && fill.difference(color) < 20)
    };
    let Some(top) = (rect.y - 4 * bulge - 2..rect.y + bulge / 2).find(crosses) else { return shape };
    outline.mirrored_up_to(top).map_or(shape.clone(), |outline| Shape { outline, kind: NodeShape::Cylinder, ..shape })
}

/// Where both sides of a box run on to another rule, it is one compartment of a class or an entity. Adds the others.
fn with_compartments(drawing: &Drawing, shape: Shape) -> Shape {
    let (rect, side) = (shape.rect(), drawing.ems(THICKEST_OUTLINE));
    let has_sides = |y: &i32| {
        let is_marked = |x: i32| (x - 1..x + side + 1).any(|x| drawing.is_marked((x, *y)));
        is_marked(rect.x) && is_marked(rect.right() - side)
    };
    let is_rule = |y: &i32| drawing.coverage(Rect { y: *y, height: 1, ..rect.grown(-rect.width / 8, 0) }) > 0.95;
    let top = (drawing.area.y..rect.y).rev().take_while(has_sides).filter(is_rule).last().unwrap_or(rect.y);
    let bottom = (rect.bottom()..drawing.area.bottom()).take_while(has_sides).filter(is_rule).last();
    let whole = Rect::from_edges(rect.x, top, rect.right(), bottom.map_or(rect.bottom(), |y| y + 1));
    if shape.kind != NodeShape::Box || whole.height - rect.height <= side {
        return shape;
    }
    let dividers = (whole.y + side..whole.bottom() - side).filter(is_rule).collect();
    Outline::of_box(whole).map_or(shape.clone(), |outline| Shape { outline, dividers, ..shape })
}

/// How many of a box's sides run on past its corners, as the lines around a mere gap do.
fn overruns(drawing: &Drawing, rect: Rect) -> usize {
    let (side, length) = (drawing.ems(THICKEST_OUTLINE), drawing.ems(0.9));
    let past = |rect: Rect| {
        let xs = [rect.x - length - 2, rect.right() + 2];
        xs.into_iter().flat_map(move |x| [rect.y, rect.bottom() - side].map(|y| Rect::new(x, y, length, side)))
    };
    past(rect)
        .chain(past(rect.transposed()).map(Rect::transposed))
        .filter(|&strip| drawing.coverage(strip) > 0.45)
        .count()
}

impl Candidate {
    fn looks_drawn(&self, drawing: &Drawing) -> bool {
        let (rect, is_box) = (self.shape.rect(), self.shape.kind == NodeShape::Box);
        let Some(text) = self.text else { return !self.is_hollow && self.shape.kind != NodeShape::Other };
        let off_centre = Vector::of(text.center()) - Vector::of(rect.center());
        let is_centred = off_centre.x.abs() <= 0.1 * rect.width as f32 + 0.3 * drawing.em
            && off_centre.y.abs() <= 0.2 * rect.height as f32 + 0.3 * drawing.em;
        let least = drawing.ems(if self.is_outlined { LEAST_PADDING / 2.0 } else { LEAST_PADDING });
        let is_backing = rect.width - text.width < least && rect.height - text.height < drawing.ems(1.2);
        // Labels and arrows near its corners may pass for overruns, so a box that fits its text needs more.
        let is_snug = is_centred && 4 * text.width > 3 * rect.width;
        let is_squarish = 10 * self.shape.outline.area() > 9 * rect.area();
        let is_gap = self.is_hollow
            && (rect.height - text.height < drawing.ems(0.5)
                || is_squarish && overruns(drawing, rect) >= if is_snug { 4 } else { 2 });
        let may_align_text = is_box || self.shape.kind == NodeShape::Rounded && !self.is_hollow;
        !is_backing && !is_gap && (is_centred || may_align_text) && text.share_inside(rect) > 0.8
    }

    /// Whether `other` makes part of its wall, as a node does for the space within a loop of connectors.
    fn is_walled_by(&self, other: &Self, drawing: &Drawing) -> bool {
        let (own, theirs) = (&self.shape, &other.shape);
        let is_sparse = self.text.is_none_or(|text| 8 * text.area() < own.outline.area());
        let reach = THICKEST_OUTLINE * drawing.em;
        (self.is_hollow || is_sparse && own.kind != NodeShape::Box)
            && own.dividers.is_empty()
            && other.text.is_some()
            && (theirs.outline.area() < own.outline.area() || self.is_hollow && !other.is_hollow)
            && !theirs.encloses(own.rect())
            && !(own.encloses(theirs.rect()) && own.kind == NodeShape::Box)
            && own.rect().grown(2, 2).intersects(theirs.rect())
            && theirs.outline.rim().iter().filter(|(place, _)| own.outline.distance_to(*place) < reach).count() as f32
                > drawing.em
    }

    /// Whether it is `other` again, or one of its compartments.
    fn is_part_of(&self, other: &Self, drawing: &Drawing) -> bool {
        let (own, theirs) = (self.shape.rect(), other.shape.rect());
        let is_cell = !other.shape.dividers.is_empty() && self.shape.kind == NodeShape::Box && {
            let is_on_a_rule = |y: &i32| (own.y - y).abs() <= drawing.ems(THICKEST_OUTLINE);
            own.y <= theirs.y + 2 || other.shape.dividers.iter().any(is_on_a_rule)
        };
        let is_same_fill = self.shape.fill.zip(other.shape.fill).is_some_and(|(a, b)| a.difference(b) <= 3 * SAME_FILL);
        let is_detail = self.text.is_none() && (is_same_fill || other.shape.kind == NodeShape::Cylinder);
        let shares_text = self.phrases.iter().any(|phrase| other.phrases.contains(phrase));
        own.iou(theirs) > 0.85 || own.share_inside(theirs) > 0.7 && (is_cell || is_detail || shares_text)
    }
}

/// The closed shapes, largest first: those that hold text, and filled ones that hold none.
pub(super) fn find(drawing: &Drawing, faces: &Faces, phrases: &[Phrase]) -> Vec<Shape> {
    let mut texts: Vec<Vec<usize>> = vec![Vec::new(); faces.list.len()];
    for (index, face) in phrases.iter().enumerate().filter_map(|(index, text)| Some((index, faces.under(text.rect)?))) {
        texts[face].push(index);
    }
    let is_solid = |&(_, solidity): &(Outline, f32)| solidity >= SOLIDITY;
    let of_flood = |flood: Flood| {
        let (hull, _) = Outline::of_patch(&flood.patch, |rect| rect).filter(is_solid)?;
        fitted(drawing, &hull, 3, flood.fill, flood.phrases, phrases)
    };
    let of_face = |(face, text): (&Patch, Vec<usize>)| {
        let (cells, all) = (face.rect, faces.colors.bounds);
        let borders = [cells.x == 0, cells.y == 0, cells.right() == all.right(), cells.bottom() == all.bottom()];
        let is_paper = faces.colors.get(face.pixels[face.pixels.len() / 2]).difference(drawing.paper) <= SAME_FILL;
        let shorter = (cells.width.min(cells.height) + 2 * faces.inset) * faces.cell;
        let is_open = borders.iter().filter(|&&touches| touches).count() >= if is_paper { 1 } else { 3 };
        if is_open || text.is_empty() && (is_paper || shorter < drawing.ems(SMALLEST_BLANK)) {
            return None;
        }
        let (hull, _) = Outline::of_patch(face, |cells| faces.pixels_of(cells)).filter(is_solid)?;
        let fill =
            median_color(face.pixels.iter().step_by(face.pixels.len() / 200 + 1).map(|&at| faces.colors.get(at)));
        fitted(drawing, &hull, (faces.inset + 2) * faces.cell * 3 / 2, fill, text, phrases)
    };
    let looks_drawn = |candidate: &Candidate| candidate.looks_drawn(drawing);
    let mut found: Vec<Candidate> =
        flood::find(drawing, phrases).into_iter().filter_map(of_flood).filter(looks_drawn).collect();
    // A flood's outline is the more exact, so a face stands for the same text only if it is clearly larger.
    let is_new = |face: &Candidate| {
        let rivals = found.iter().filter(|flood| flood.phrases.iter().any(|phrase| face.phrases.contains(phrase)));
        rivals.into_iter().all(|flood| 5 * face.shape.outline.area() > 6 * flood.shape.outline.area())
    };
    let others: Vec<Candidate> =
        faces.list.iter().zip(texts).filter_map(of_face).filter(looks_drawn).filter(is_new).collect();
    found.extend(others);
    found.sort_by_key(|candidate| -candidate.shape.outline.area());
    found.truncate(super::MOST_NODES);
    let stands = |&at: &usize| {
        !found[..at].iter().any(|other| found[at].is_part_of(other, drawing))
            && !(0..found.len()).any(|other| other != at && found[at].is_walled_by(&found[other], drawing))
    };
    (0..found.len()).filter(stands).map(|at| found[at].shape.clone()).collect()
}
