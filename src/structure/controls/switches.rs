//! Checkboxes, radio buttons and toggles: a figure with a label beside it.

use super::figure::{Figure, identify};
use crate::{
    evidence::{Block, Color, Control, ControlKind, Glyph, Part, Rect, State},
    geometry::{Grid, on_one_row},
    segment::{Components, ink_box},
    structure::{
        ink,
        scene::{Scene, font_size, part},
    },
};

struct Switch {
    rect: Rect,
    figure: Figure,
    color: Color,
    label: usize,
    label_follows: bool,
    is_on_dark: bool,
}

/// Boxes of the right size and shape. Faint edges give pale outlines whole; sharp ones survive JPEG.
fn candidates(scene: &Scene) -> Vec<Rect> {
    let faint = Components::of(&scene.segments.faint).list.into_iter().map(|component| ink_box(component.rect));
    let sharp = scene.segments.blobs.iter().map(|blob| blob.rect);
    let is_shaped = |rect: &Rect| {
        let square = (rect.width - rect.height).abs() <= 1 + rect.height / 12;
        let pill = (14 * rect.height..=25 * rect.height).contains(&(10 * rect.width));
        (scene.ems(0.62).clamp(10, 24)..=scene.ems(3.2)).contains(&rect.height) && (square || pill)
    };
    sharp.chain(faint).chain(scene.scan.panels.iter().map(|panel| panel.rect)).filter(is_shaped).collect()
}

/// Whether a figure is a letter of a word. OCR may also read a control as a sign before its label.
fn is_in_text(rect: Rect, block: &Block) -> bool {
    let mut after =
        block.glyphs.iter().skip_while(|glyph| glyph.character != ' ' && glyph.center_x < rect.right() as f32);
    let stands_first = rect.x <= block.rect.x + 2 && after.next().is_none_or(|glyph| glyph.character == ' ');
    let is_letter = block.glyphs[0].character.is_alphanumeric() && block.glyphs[0].confidence > 0.9 && block.monospaced;
    !stands_first || is_letter
}

fn labelled(scene: &Scene, blocks: &[Block], text: &Grid, rect: Rect) -> Option<Switch> {
    if text.touching(rect.grown(-2, -2)).any(|index| is_in_text(rect, &blocks[index])) {
        return None;
    }
    let (figure, color) = identify(scene.pixels, rect)?;
    let is_caption = |index: &usize| {
        let block = &blocks[*index];
        let past: String = block
            .glyphs
            .iter()
            .filter(|glyph| !rect.contains_point(glyph.rect.center()))
            .map(|glyph| glyph.character)
            .collect();
        let is_state =
            matches!(figure, Figure::Toggle { .. }) && ["on", "off", "开", "关"].contains(&past.to_lowercase().trim());
        block.part_of.is_none()
            && !is_state
            && block.rect.share_inside(rect) < 0.6
            && block.text.chars().any(char::is_alphanumeric)
            && (block.text.len() > 1 || block.confidence > 0.95 && !"0Oo".contains(&block.text))
    };
    let after = Rect { x: rect.right(), width: rect.height.max(scene.ems(1.0)) * 2, ..rect };
    let following = text
        .touching(after)
        .filter(is_caption)
        .filter(|&i| on_one_row(blocks[i].rect, rect))
        .min_by_key(|&i| blocks[i].rect.x);
    // A setting's name may have a second line below it, which leaves neither level with the control.
    let before = Rect::from_edges(rect.x - scene.ems(70.0), rect.y - rect.height / 4, rect.x, rect.bottom());
    let nearest = text.touching(before).filter(is_caption).max_by_key(|&i| blocks[i].rect.right());
    let preceding = nearest.and_then(|nearest| {
        text.touching(before)
            .filter(is_caption)
            .filter(|&i| (blocks[i].rect.x - blocks[nearest].rect.x).abs() <= 3)
            .min_by_key(|&i| blocks[i].rect.y)
    });
    let label = following.or(preceding)?;
    let size = rect.height as f32 / font_size(&blocks[label]);
    (0.64..3.0).contains(&size).then_some(Switch {
        rect,
        figure,
        color,
        label,
        label_follows: following.is_some(),
        is_on_dark: blocks[label].background.luma() < 80 && !blocks[label].monospaced,
    })
}

/// The control that a figure is. Those that could as well be icons need others of their size to vouch for them.
fn judge(switch: &Switch, all: &[Switch]) -> Option<(ControlKind, Option<State>)> {
    let peers = || {
        all.iter().filter(|other| {
            other.rect != switch.rect && (other.rect.height - switch.rect.height).abs() <= 2 + switch.rect.height / 8
        })
    };
    // The squares of an icon stand closer than controls do.
    if all
        .iter()
        .any(|other| other.rect != switch.rect && other.rect.intersects(switch.rect.grown(switch.rect.width / 3, 0)))
    {
        return None;
    }
    let stacked =
        || peers().filter(|other| (other.rect.x - switch.rect.x).abs() <= 2 || other.rect.overlap_y(switch.rect) > 0);
    let is_sure = |other: &Switch| !matches!(other.figure, Figure::Solid { .. } | Figure::Toggle { .. });
    let vouched = if switch.label_follows { peers().any(is_sure) } else { stacked().any(is_sure) };
    let beside = |figure: Figure| stacked().any(|other| other.figure == figure);
    let (on, off) = (Some(State::On), Some(State::Off));
    Some(match switch.figure {
        Figure::Toggle { on: true } => (ControlKind::Toggle, on),
        Figure::Toggle { on: false } => (ControlKind::Toggle, off),
        Figure::TickedBox if switch.label_follows || vouched => (ControlKind::Checkbox, on),
        Figure::EmptyBox if switch.label_follows && switch.color.chroma() < 60 || vouched => {
            (ControlKind::Checkbox, off)
        }
        Figure::EmptyRing if beside(Figure::TickedRing) => (ControlKind::Checkbox, off),
        Figure::EmptyRing if vouched => (ControlKind::Radio, off),
        Figure::DottedRing if vouched && peers().any(|other| other.figure != Figure::DottedRing) => {
            (ControlKind::Radio, on)
        }
        Figure::TickedRing if beside(Figure::EmptyRing) => (ControlKind::Checkbox, on),
        Figure::TickedRing if beside(Figure::TickedRing) && !switch.label_follows => {
            // A paler tick than its neighbours' may mean off or disabled.
            let is_pale = stacked().any(|other| other.color.chroma() > switch.color.chroma().saturating_add(30));
            (ControlKind::Checkbox, on.filter(|_| !is_pale))
        }
        Figure::Solid { round: false } if switch.color.chroma() < 20 && beside(Figure::TickedBox) => {
            (ControlKind::Checkbox, off)
        }
        // On a dark page, an empty box may be plain white.
        Figure::Solid { round: false }
            if switch.label_follows && switch.color.chroma() < 8 && switch.color.luma() > 215 && switch.is_on_dark =>
        {
            (ControlKind::Checkbox, off)
        }
        Figure::Solid { round: true } if switch.color.chroma() < 20 && beside(Figure::DottedRing) => {
            (ControlKind::Radio, off)
        }
        _ => return None,
    })
}

/// Options in a row are read as one line, with a sign for each control. Cuts such lines before each sign.
fn part_options(blocks: &mut Vec<Block>) {
    let starts_option =
        |three: &[Glyph]| three[0].character == ' ' && "○●□■".contains(three[1].character) && three[2].character == ' ';
    for index in 0..blocks.len() {
        let block = &blocks[index];
        let is_free = block.part_of.is_none() && !block.monospaced;
        let signs = block.glyphs.windows(3).zip(1..).filter(|(three, _)| is_free && starts_option(three));
        let cuts: Vec<usize> = signs.map(|(_, at)| at).collect();
        if let Some(first) = cuts.first().and_then(|&cut| part(block, 0..cut)) {
            let ends = cuts[1..].iter().copied().chain([block.glyphs.len()]);
            let rest: Vec<Block> = cuts.iter().zip(ends).filter_map(|(&start, end)| part(block, start..end)).collect();
            blocks[index] = first;
            blocks.extend(rest);
        }
    }
}

pub(super) fn find(scene: &Scene, blocks: &mut Vec<Block>) -> Vec<Control> {
    part_options(blocks);
    let text = Grid::new(blocks.iter().map(|block| block.rect));
    let mut found: Vec<Switch> =
        candidates(scene).into_iter().filter_map(|rect| labelled(scene, blocks, &text, rect)).collect();
    // A toggle's knob and a radio's dot are figures too, and each outline comes from several sources.
    let grid = Grid::new(found.iter().map(|switch| switch.rect));
    let rects: Vec<Rect> = found.iter().map(|switch| switch.rect).collect();
    let outranks =
        |a: usize, b: usize| if rects[a].iou(rects[b]) > 0.6 { a < b } else { rects[a].area() > rects[b].area() };
    let mut index = 0..;
    found
        .retain(|switch| index.next().is_some_and(|own| !grid.touching(switch.rect).any(|other| outranks(other, own))));
    found.sort_by_key(|switch| switch.rect.y);

    let mut controls = Vec::new();
    for (at, switch) in found.iter().enumerate() {
        let Some((kind, state)) = judge(switch, &found[at.saturating_sub(16)..(at + 16).min(found.len())]) else {
            continue;
        };
        for index in text.touching(switch.rect.grown(-2, -2)) {
            let block = &blocks[index];
            let covered =
                block.glyphs.iter().take_while(|glyph| glyph.center_x < switch.rect.right() as f32 + 2.0).count();
            blocks[index] = part(block, covered..block.glyphs.len()).unwrap_or_default();
            ink::measure_roughly(scene.pixels, &mut blocks[index]);
        }
        blocks[switch.label].part_of = Some(Part::Control);
        let label = Some(blocks[switch.label].text.clone());
        controls.push(Control { rect: switch.rect, kind, label, state, value: None, color: switch.color });
    }
    blocks.retain(|block| !block.text.is_empty());
    controls
}
