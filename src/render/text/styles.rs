//! Writes the elements of a page with their CSS, each indented under the one that holds it.

use super::{Entry, Priority, escape, spelled};
use crate::{
    evidence::{Element, Flow, Rect, Styles},
    style::css,
};

const KEY: &str = "boxes include borders, and a text's is its line box; ~ marks an estimate";

pub(super) fn append(styles: &Styles, entries: &mut Vec<Entry>) {
    let unit = match styles.density {
        None => "the image's pixels, since its density is not known".into(),
        Some(1.0) => "CSS pixels".into(),
        Some(density) => format!("CSS pixels; multiply by {density} for a region or a box in another note"),
    };
    let text = format!("«styles in {unit}; {KEY}»");
    entries.push(Entry { text, rect: None, priority: Priority::Summary, heading: None });
    let mut pending = vec![(&styles.page, 0, None)];
    while let Some((element, depth, heading)) = pending.pop() {
        let text = " ".repeat(depth) + &line(element, styles.density.unwrap_or(1.0));
        let own = Some(entries.len());
        entries.push(Entry { text, rect: Some(element.rect), priority: Priority::Ordinary, heading });
        pending.extend(element.children.iter().rev().map(|child| (child, depth + 1, own)));
    }
}

fn flow(Flow { direction, gaps, align }: &Flow) -> Vec<String> {
    let mut declarations = vec![format!("flex-direction: {}", spelled(direction))];
    declarations.push(match gaps.iter().all(|gap| *gap == gaps[0]) {
        true => format!("gap: {}", css::length(gaps.first().copied().unwrap_or_default())),
        false => format!("gaps {}", gaps.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")),
    });
    declarations.extend(align.map(|align| format!("align-items: {}", spelled(align))));
    declarations
}

fn line(element: &Element, density: f32) -> String {
    let Rect { x, y, width, height } = element.rect;
    let [x, y, width, height] = [x, y, width, height].map(|length| (length as f32 / density).round());
    let text = element.text.as_deref().map(escape::content);
    let (name, words) = if element.font.is_some() { (None, text) } else { (text, None) };
    let mut head = Vec::from_iter(name);
    head.push(escape::content(&element.kind));
    head.extend(element.state.map(spelled));
    head.push(format!("{x},{y},{width},{height}"));

    let mut declarations = css::paint(&element.paint);
    declarations.extend(element.padding.into_iter().flat_map(css::padding));
    declarations.extend(element.flow.iter().flat_map(flow));
    declarations.extend(element.font.map(|font| {
        let line_height = font.line_height.map_or(format!("~{height}px"), css::length);
        format!("font: {} {}/{line_height} {}", font.weight, css::length(font.size), spelled(font.family))
    }));
    let doubt = if element.font.is_some_and(|font| font.exact_color) { "" } else { "~" };
    declarations.extend(element.color.map(|color| format!("color: {doubt}{color}")));
    declarations.extend(element.font.map(|font| format!("contrast {}", font.contrast)));
    head.extend((!declarations.is_empty()).then(|| declarations.join("; ")));
    format!("«{}»{}", head.join(" "), words.map_or(String::new(), |words| format!(" {words}")))
}
