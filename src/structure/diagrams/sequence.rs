//! The lifelines of a sequence diagram.

use super::{ink::Drawing, nodes::Part, wiring::End};
use crate::evidence::Rect;
use crate::structure::plane::Plane;

/// In ems.
const SHORTEST_LIFELINE: f32 = 4.0;
/// Text or an activation bar may hide this many ems of a lifeline at a time.
const LONGEST_GAP: f32 = 1.6;
/// An activation bar reaches this many ems to each side of its lifeline.
const BAR_REACH: f32 = 0.8;

/// The line that hangs from a participant.
pub(super) struct Lifeline {
    pub part: usize,
    /// The copy of the participant at its foot.
    pub twin: Option<usize>,
    pub rect: Rect,
}

fn hanging_from(drawing: &Drawing, parts: &[Part], strokes: &[Rect], part: usize) -> Option<Lifeline> {
    let (own, gap) = (parts[part].rect().union(text_or_shape(&parts[part])), drawing.ems(LONGEST_GAP));
    let is_below = |stroke: &&Rect| {
        (stroke.center().0 - own.center().0).abs() <= drawing.ems(0.3) && stroke.bottom() > own.bottom() + gap
    };
    let column = *strokes.iter().filter(is_below).max_by_key(|stroke| stroke.height)?;
    let is_under = |other: &Part| {
        !other.is_group && other.rect().y > own.bottom() && (other.rect().center().0 - own.center().0).abs() <= gap / 2
    };
    let twin = parts.iter().position(|other| is_under(other) && other.text.text() == parts[part].text.text());
    let lowest = strokes.iter().filter(is_below).map(|stroke| stroke.bottom()).max()?;
    let rect =
        Rect::from_edges(column.x, own.bottom(), column.right(), twin.map_or(lowest, |twin| parts[twin].rect().y));
    // A line that reaches another node is a connector.
    let is_reached = |other: &Part| {
        is_under(other) && (other.rect().y - rect.bottom()).abs() <= gap && !other.text.phrases.is_empty()
    };
    let is_drawn = drawing.coverage(rect.grown(drawing.ems(BAR_REACH), 0)) >= super::frames::DASHED_COVERAGE;
    (rect.height >= drawing.ems(SHORTEST_LIFELINE) && is_drawn && (twin.is_some() || !parts.iter().any(is_reached)))
        .then_some(Lifeline { part, twin, rect })
}

fn text_or_shape(part: &Part) -> Rect {
    if part.text.phrases.is_empty() { part.rect() } else { part.text.rect }
}

/// Two or more lines of one length, side by side, that hang from nodes and end freely or at their copies.
pub(super) fn lifelines(drawing: &Drawing, parts: &[Part], strokes: &[Rect]) -> Vec<Lifeline> {
    let named = (0..parts.len()).filter(|&at| !parts[at].is_group && !parts[at].text.phrases.is_empty());
    let mut lines: Vec<Lifeline> = named.filter_map(|part| hanging_from(drawing, parts, strokes, part)).collect();
    let Some(longest) = lines.iter().map(|line| line.rect).max_by_key(|rect| rect.height) else { return lines };
    let slack = drawing.ems(3.0);
    lines.retain(|line| line.rect.y - longest.y <= slack && longest.bottom() - line.rect.bottom() <= slack);
    // In a flowchart such lines are a few among many nodes.
    let is_level = |part: &&Part| !part.is_group && !part.text.phrases.is_empty() && part.rect().y < longest.y;
    if lines.len() < 2 || 3 * lines.len() < 2 * parts.iter().filter(is_level).count() { Vec::new() } else { lines }
}

impl Lifeline {
    /// Clears the line and the sides of its activation bars.
    pub fn erase(&self, ink: &mut Plane<bool>, drawing: &Drawing, strokes: &[Rect]) {
        let near = self.rect.grown(drawing.ems(BAR_REACH), 0);
        let sides =
            strokes.iter().copied().filter(|stroke| stroke.intersects(near) && stroke.height > 8 * stroke.width);
        sides.chain([self.rect]).for_each(|stroke| ink.fill(stroke.grown(1, 1), false));
    }

    /// Whether a message stops here.
    pub fn holds(&self, end: &End, drawing: &Drawing) -> bool {
        end.heading.x.abs() > end.heading.y.abs() && end.place.distance_to(self.rect) <= (BAR_REACH + 0.7) * drawing.em
    }
}
