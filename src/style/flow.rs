//! Sorts siblings into nested rows and columns by cutting along the gaps between them: the XY-cut.

use crate::evidence::{Align, Direction, Element, Flow, Rect};

/// Groups are nested no deeper than this in one box.
const DEEPEST: usize = 3;
/// Edges that are within this many ems of each other line up.
const IN_LINE: f32 = 0.11;
/// Neighbours may overlap by this many ems, as line boxes do, and still follow each other.
const SLACK: f32 = 0.2;

/// The box as if the flow ran from left to right.
fn along(direction: Direction, rect: Rect) -> Rect {
    if direction == Direction::Row { rect } else { rect.transposed() }
}

fn cut(mut elements: Vec<Element>, direction: Direction, em: f32) -> Vec<Vec<Element>> {
    elements.sort_by_key(|element| along(direction, element.rect).x);
    let (mut parts, mut end) = (Vec::<Vec<Element>>::new(), i32::MIN);
    for element in elements {
        let rect = along(direction, element.rect);
        match parts.last_mut().filter(|_| rect.x + ((SLACK * em) as i32).min(rect.width / 2) < end) {
            Some(part) => part.push(element),
            None => parts.push(vec![element]),
        }
        end = end.max(rect.right());
    }
    parts
}

fn alignment(rects: &[Rect], em: f32) -> Option<Align> {
    let agree = |doubled: fn(&Rect) -> i32| {
        let (least, most) = (rects.iter().map(doubled).min(), rects.iter().map(doubled).max());
        least.zip(most).is_some_and(|(least, most)| (most - least) as f32 <= 2.0 * IN_LINE * em)
    };
    match (agree(|rect| 2 * rect.y), agree(|rect| 2 * rect.bottom())) {
        (true, true) => Some(Align::Stretch),
        _ if agree(|rect| rect.y + rect.bottom()) => Some(Align::Center),
        (true, _) => Some(Align::Start),
        (_, true) => Some(Align::End),
        _ => None,
    }
}

fn arrange_at(parent: &mut Element, em: f32, depth: usize) {
    for direction in [Direction::Column, Direction::Row] {
        let parts = cut(std::mem::take(&mut parent.children), direction, em);
        if parts.len() < 2 || depth == DEEPEST && parts.iter().any(|part| part.len() > 1) {
            parent.children = parts.into_iter().flatten().collect();
            continue;
        }
        let as_one = |mut children: Vec<Element>| {
            if children.len() == 1 {
                return children.remove(0);
            }
            let rect = Rect::around(children.iter().map(|child| child.rect)).unwrap_or_default();
            let mut group = Element { kind: "group".into(), rect, children, ..Element::default() };
            arrange_at(&mut group, em, depth + 1);
            group
        };
        parent.children = parts.into_iter().map(as_one).collect();
        let rects: Vec<Rect> = parent.children.iter().map(|child| along(direction, child.rect)).collect();
        let gaps = rects.windows(2).map(|pair| (pair[1].x - pair[0].right()) as f32).collect();
        parent.flow = Some(Flow { direction, gaps, align: alignment(&rects, em) });
        return;
    }
}

/// Orders and groups the children, and gives the parent its flow. `em` is the body text's size in pixels.
pub(super) fn arrange(parent: &mut Element, em: f32) {
    arrange_at(parent, em, 0);
}
