//! Puts each element in the smallest box around it, and measures each box's paint and padding.

use rayon::prelude::*;

use super::{Canvas, elements::Item, flow, gradient};
use crate::{
    evidence::{Element, Paint, Rect},
    geometry::Grid,
    segment::sample::{median_color, usual_color},
};

/// Boxes that lie deeper than this are not nested further, so that the JSON can be read back.
const DEEPEST: usize = 12;
/// Opposite paddings that differ by no more than this many ems are the same.
const SAME_PADDING: f32 = 0.2;
/// The line heights, in ems, that a line which stands alone may be given.
const USUAL_LINE_HEIGHTS: std::ops::RangeInclusive<f32> = 1.1..=1.75;

struct Tree<'a> {
    canvas: Canvas<'a>,
    items: Vec<Item>,
    /// For each item, and last for the page.
    children: Vec<Vec<usize>>,
}

pub(super) fn page(canvas: Canvas, mut items: Vec<Item>) -> Element {
    items.sort_by_key(|item| (!item.is_container, -item.element.rect.area()));
    let containers = Grid::new(items.iter().take_while(|item| item.is_container).map(|item| item.element.rect));
    let (mut children, mut depths) = (vec![Vec::new(); items.len() + 1], vec![0; items.len()]);
    for (index, item) in items.iter().enumerate() {
        let around = containers.around(item.element.rect);
        let parent = around.filter(|&other| other < index && (depths[other] < DEEPEST || !item.is_container)).max();
        depths[index] = parent.map_or(0, |parent| depths[parent] + 1);
        children[parent.unwrap_or(items.len())].push(index);
    }
    let tree = Tree { canvas, items, children };
    let mut page = Element { kind: "page".into(), rect: canvas.bounds(), ..Element::default() };
    page.children = tree.children_of(tree.items.len(), page.rect);
    if let [backdrop] = &mut page.children[..]
        && backdrop.rect == page.rect
        && backdrop.paint.gradient.is_some()
    {
        return Element { kind: page.kind, ..std::mem::take(backdrop) };
    }
    let contents = Grid::new(page.children.iter().map(|child| child.rect));
    let bare: Vec<_> = gradient::samples(canvas, page.rect, &contents).into_iter().map(|sample| sample.1).collect();
    let fill = if bare.is_empty() { usual_color(canvas.pixels, page.rect) } else { median_color(bare) };
    let gradient = gradient::fit(canvas, page.rect, &contents);
    page.paint = Paint { background: gradient.is_none().then_some(fill), gradient, ..Paint::default() };
    flow::arrange(&mut page, canvas.em);
    page
}

impl Tree<'_> {
    /// A single line's height does not show: only its sum with the padding does. The first and last line of a box are
    /// given the height that makes their padding that of the left side, if it is a usual one.
    fn children_of(&self, parent: usize, inner: Rect) -> Vec<Element> {
        let indices = &self.children[parent];
        let mut children: Vec<Element> = indices.par_iter().map(|&index| self.element(index)).collect();
        let content = Rect::around(children.iter().map(|child| child.rect)).unwrap_or_default();
        let side = (content.x - inner.x) as f32;
        for (child, &index) in children.iter_mut().zip(indices) {
            let Some((line, font)) = self.items[index].lettering.zip(child.font) else { continue };
            let above = (child.rect.y == content.y).then_some(line.middle - inner.y as f32);
            let below = (child.rect.bottom() == content.bottom()).then_some(inner.bottom() as f32 - line.middle);
            let height = above.or(below).map(|room| 2.0 * (room - side));
            let height = height.filter(|height| USUAL_LINE_HEIGHTS.contains(&(height / font.size)));
            if let (Some(height), None) = (height, font.line_height) {
                child.rect = line.line_box(height);
            }
        }
        children
    }

    fn element(&self, index: usize) -> Element {
        let Item { element, frame, .. } = &self.items[index];
        let mut element = element.clone();
        element.children = self.children_of(index, frame.as_ref().map_or(element.rect, |frame| frame.inner()));
        let contents = Grid::new(element.children.iter().map(|child| child.rect));
        if element.kind == "picture"
            && let Some(gradient) = gradient::fit(self.canvas, element.rect, &contents)
        {
            (element.kind, element.paint.gradient) = ("box".into(), Some(gradient));
        }
        if let Some(frame) = frame {
            element.paint = self.canvas.paint(frame, &contents);
            let content = Rect::around(element.children.iter().map(|child| child.rect));
            element.padding = content.map(|content| padding(frame.inner(), content, SAME_PADDING * self.canvas.em));
        }
        flow::arrange(&mut element, self.canvas.em);
        element
    }
}

/// Of two opposite sides, the one with more room tells only that the content is short.
fn padding(inner: Rect, content: Rect, tolerance: f32) -> [Option<f32>; 4] {
    let pair = |a: i32, b: i32| {
        let [a, b] = [a, b].map(|room| Some(room as f32).filter(|&room| room >= -tolerance));
        match a.zip(b) {
            Some((a, b)) if (a - b).abs() <= tolerance => [Some(((a + b) / 2.0).max(0.0)); 2],
            Some((a, b)) => [(a < b).then_some(a.max(0.0)), (b < a).then_some(b.max(0.0))],
            None => [a, b].map(|room| room.map(|room| room.max(0.0))),
        }
    };
    let [top, bottom] = pair(content.y - inner.y, inner.bottom() - content.bottom());
    let [left, right] = pair(content.x - inner.x, inner.right() - content.right());
    [top, right, bottom, left]
}
