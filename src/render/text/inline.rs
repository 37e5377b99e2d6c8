//! What stands side by side on one line or in one cell: text, controls, icons, shapes and unread ink.

use super::{
    appearance::{self, Hues, VIVID},
    escape, note, noted, spelled,
};
use crate::{
    Evidence, colors,
    evidence::{Block, Color, ControlKind, Icon, NodeKind, PageNode, Shape, ShapeKind, State, UnreadReason},
    geometry::median,
};

/// A button whose fill has this chroma is named by its colour.
const COLORED_BUTTON: u8 = 40;
/// A shape or unnamed symbol needs no box up to this many pixels, or this part of the image's width.
const SMALL: (i32, i32) = (64, 24);
/// Unread text needs no box unless it is this many times as wide as it is high.
const WORDS: i32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The fill that goes without saying; `None` for any.
    pub ground: Option<Color>,
    /// In a table, row and column say where a thing is.
    pub in_cell: bool,
    /// In a tree view, a chevron says whether an item is open.
    pub in_tree: bool,
}

/// Text, with the notes that follow it.
pub(super) type Piece = (String, Vec<String>);

/// The fill behind most of these blocks.
pub(super) fn usual_ground<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<Color> {
    median(blocks.map(|block| (block.background.luma(), block.background))).map(|(_, fill)| fill)
}

pub(super) fn shape_name(shape: &Shape) -> String {
    let kind = if shape.kind == ShapeKind::Other { "shape".into() } else { spelled(shape.kind) };
    format!("solid {} {kind}", colors::name(shape.fill))
}

fn icon_name(icon: &Icon) -> String {
    let color = (icon.color.chroma() >= VIVID).then(|| colors::name(icon.color) + " ");
    color.unwrap_or_default() + &escape::content(&icon.name)
}

/// What an icon is called in a list of them, if the node is one.
fn as_icon(evidence: &Evidence, node: &PageNode) -> Option<String> {
    match node.kind {
        NodeKind::Icon => Some(icon_name(&evidence.icons[node.index])),
        NodeKind::Unread
            if evidence.unread[node.index].reason == UnreadReason::Icon && !gives_its_place(evidence, node) =>
        {
            Some("unnamed".into())
        }
        _ => None,
    }
}

/// `edit, more icons`, for those of `nodes` that are icons.
pub(super) fn icons<'a>(evidence: &Evidence, nodes: impl IntoIterator<Item = &'a PageNode>) -> Option<String> {
    let names: Vec<String> = nodes.into_iter().filter_map(|node| as_icon(evidence, node)).collect();
    let counted =
        |same: &[String]| if same.len() > 1 { format!("{} {}", same.len(), same[0]) } else { same[0].clone() };
    let listed = names.chunk_by(|a, b| a == b).map(counted).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => None,
        1 if listed == "unnamed" => Some("icon".into()),
        1 => Some(listed + " icon"),
        _ => Some(listed + " icons"),
    }
}

/// Whether what is written for the node has its coordinates in it.
pub(super) fn gives_its_place(evidence: &Evidence, node: &PageNode) -> bool {
    let rect = evidence.bounds(node);
    match node.kind {
        NodeKind::Control => evidence.controls[node.index].kind != ControlKind::Tab,
        NodeKind::Unread if evidence.unread[node.index].reason != UnreadReason::Icon => {
            rect.width >= WORDS * rect.height
        }
        NodeKind::Unread | NodeKind::Shape => {
            rect.width.max(rect.height) > SMALL.0.max(evidence.metadata.width as i32 / SMALL.1)
        }
        _ => false,
    }
}

/// A note, then the label.
fn control(evidence: &Evidence, node: &PageNode, setting: Setting) -> String {
    let control = &evidence.controls[node.index];
    let mut words = Vec::from_iter(control.disabled.then(|| "disabled".to_owned()));
    if control.kind == ControlKind::Button && control.color.chroma() >= COLORED_BUTTON {
        words.push(colors::name(control.color));
    }
    words.push(spelled(control.kind));
    words.extend(control.state.map(spelled).or(control.kind.has_state().then(|| "neither on nor off".into())));
    let (x, y) = control.rect.center();
    words.extend((!setting.in_cell).then(|| format!("@{x},{y}")));
    let mut parts = vec![words.join(" ")];
    parts.extend(icons(evidence, &node.children));
    let is_field = matches!(control.kind, ControlKind::Input | ControlKind::Select);
    let is_unread = |child: &PageNode| is_field && child.kind == NodeKind::Unread && as_icon(evidence, child).is_none();
    parts.extend(match (control.value.as_deref().filter(|value| !value.is_empty()), &control.placeholder) {
        (Some(value), _) => Some(format!("holds {}", escape::quoted(value))),
        (None, Some(hint)) => Some(format!("empty, placeholder {}", escape::quoted(hint))),
        // The dots of a password are not read.
        _ if node.children.iter().any(is_unread) => Some("holds something unread".into()),
        _ => (control.kind == ControlKind::Input).then(|| "empty".into()),
    });
    let hues = if control.kind == ControlKind::Button { Hues::None } else { Hues::Signals };
    let described = evidence.blocks_in(node).map(|block| (block, appearance::of_block(block, block.background, hues)));
    parts.extend(appearance::of_line(&described.collect::<Vec<_>>()));
    control.label.iter().fold(note(&parts), |note, label| format!("{note} {}", escape::content(label)))
}

fn tab(evidence: &Evidence, node: &PageNode, is_first: bool) -> String {
    let tab = &evidence.controls[node.index];
    let notes = [(is_first, "«tabs» "), (tab.state == Some(State::On), "«selected» ")];
    let notes: String = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
    notes + &escape::content(tab.label.as_deref().unwrap_or_default())
}

fn mark(evidence: &Evidence, node: &PageNode) -> String {
    let rect = evidence.bounds(node);
    if node.kind == NodeKind::Shape {
        let shape = &evidence.layout.shapes[node.index];
        let small = if shape.kind == ShapeKind::Ellipse { "dot" } else { "mark" };
        return match gives_its_place(evidence, node) {
            true => format!("«{} {rect}»", shape_name(shape)),
            false => format!("«{} {small}»", colors::name(shape.fill)),
        };
    }
    let what = match evidence.unread[node.index].reason {
        UnreadReason::TextTooSmall => "text too small",
        UnreadReason::UnknownScript => "text in an unknown script",
        UnreadReason::Icon => "a drawing",
        _ => "illegible text",
    };
    if gives_its_place(evidence, node) { format!("«not read: {what} {rect}»") } else { format!("«{what}»") }
}

/// One piece for each node, but one for each run of icons. A note on icons goes in the piece after it.
pub(super) fn pieces(evidence: &Evidence, nodes: &[&PageNode], setting: Setting) -> Vec<Piece> {
    let is_icon = |node: &PageNode| as_icon(evidence, node).is_some();
    let is_tab =
        |node: &PageNode| node.kind == NodeKind::Control && evidence.controls[node.index].kind == ControlKind::Tab;
    let opening = nodes.first().filter(|node| setting.in_tree && node.kind == NodeKind::Icon);
    let opening = opening.and_then(|node| match evidence.icons[node.index].name.as_str() {
        "chevron-down" => Some("«expanded»"),
        "chevron-right" => Some("«collapsed»"),
        _ => None,
    });
    let mut pieces = Vec::from_iter(opening.map(|note| (note.to_owned(), Vec::new())));
    let mut has_tabs = false;
    for run in nodes[pieces.len()..].chunk_by(|a, b| is_icon(a) && is_icon(b)) {
        let node = run[0];
        let text = match node.kind {
            NodeKind::Text => {
                let block = &evidence.ocr.blocks[node.index];
                let notes = appearance::of_block(block, setting.ground.unwrap_or(block.background), Hues::Any);
                pieces.push((escape::content(&block.text), notes));
                continue;
            }
            NodeKind::Control if is_tab(node) => tab(evidence, node, !std::mem::replace(&mut has_tabs, true)),
            NodeKind::Control => control(evidence, node, setting),
            NodeKind::Shape | NodeKind::Unread if !is_icon(node) => mark(evidence, node),
            _ => note(&Vec::from_iter(icons(evidence, run.iter().copied()))),
        };
        pieces.push((text, Vec::new()));
    }
    pieces.dedup_by(|a, b| a.0 == "«illegible text»" && a == b);
    pieces
}

/// Pieces two spaces apart, or one after a lone note. Notes that all the text shares are written once.
pub(super) fn line(evidence: &Evidence, nodes: &[&PageNode], setting: Setting) -> String {
    let mut pieces = pieces(evidence, nodes, setting);
    let is_shared = pieces.len() > 1 && pieces.iter().all(|(_, notes)| !notes.is_empty() && *notes == pieces[0].1);
    let shared = if is_shared { format!(" «all {}»", pieces[0].1.join(", ")) } else { String::new() };
    pieces.iter_mut().filter(|_| is_shared).for_each(|(_, notes)| notes.clear());
    let mut line = String::new();
    let mut gap = "";
    for (text, notes) in pieces {
        let is_lone_note = text.starts_with('«') && text.ends_with('»') && !text.contains('@');
        line = line + gap + &noted(text, &notes);
        gap = if is_lone_note { " " } else { "  " };
    }
    line + &shared
}
