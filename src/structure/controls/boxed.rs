//! Buttons and inputs: one line of text in a box of its own.

use crate::{
    evidence::{Block, Control, ControlKind, Part, Rect},
    geometry::{Grid, on_one_row},
    scan::Panel,
    segment::sample::strip_color,
    structure::scene::{Scene, font_size, is_tiled, rows, text_of},
};

/// A longer text, in characters, is a sentence and not a caption.
const LONGEST_CAPTION: usize = 40;

struct Finder<'a> {
    scene: &'a Scene<'a>,
    blocks: &'a [Block],
    text: Grid,
    panels: Grid,
    rules: Grid,
}

impl Finder<'_> {
    /// The text to the left of an input, or else just above it.
    fn caption(&self, rect: Rect) -> Option<usize> {
        let is_short = |index: &usize| {
            self.blocks[*index].part_of.is_none() && self.blocks[*index].glyphs.len() <= LONGEST_CAPTION
        };
        let is_bare = |index: &usize| {
            self.panels
                .rects_touching(self.blocks[*index].rect)
                .all(|panel| panel.contains(rect) || !panel.contains(self.blocks[*index].rect))
        };
        let left =
            Rect::from_edges(rect.x - self.scene.ems(16.0), rect.y, rect.x, rect.bottom()).grown(0, -rect.height / 3);
        let above = Rect::from_edges(rect.x, rect.y - self.scene.ems(1.3), rect.x + self.scene.ems(1.2), rect.y);
        let beside = self.text.touching(left).max_by_key(|&index| self.blocks[index].rect.right());
        let over =
            || self.text.touching(above).find(|&index| self.blocks[index].rect.x >= rect.x - self.scene.ems(0.4));
        // Far from its field, a caption is known by the form's other captions above or below it.
        let is_tied = |index: &usize| {
            let own = self.blocks[*index].rect;
            let in_form = self
                .text
                .rects_touching(own.grown(0, self.scene.ems(4.0)))
                .any(|other| other != own && (other.x - own.x).abs() <= self.scene.ems(2.0));
            let gap = rect.x - own.right();
            gap >= self.scene.ems(0.2) && (gap <= self.scene.ems(4.0) || in_form)
        };
        let is_worded = |index: &usize| {
            let caption = &self.blocks[*index];
            caption.text.chars().any(char::is_alphabetic) && (!caption.monospaced || caption.text.ends_with(':'))
        };
        beside.filter(is_bare).filter(is_tied).or_else(over).filter(is_short).filter(is_worded)
    }

    /// In a ruled table, the lines round a cell run on past its corners.
    fn is_ruled_cell(&self, rect: Rect) -> bool {
        let is_ruled = |probe: Rect| {
            self.rules.rects_touching(probe).any(|rule| (rule.width > rule.height) == (probe.width > probe.height))
        };
        let sideways = [rect.x - 8, rect.right() + 4]
            .map(|x| [rect.y, rect.bottom()].iter().all(|&y| is_ruled(Rect::new(x, y - 1, 4, 2))));
        let upright = [rect.y - 7, rect.bottom() + 3]
            .map(|y| [rect.x, rect.right()].iter().all(|&x| is_ruled(Rect::new(x - 1, y, 2, 4))));
        sideways.contains(&true) && upright.contains(&true)
    }

    /// The control that a panel is, and the blocks that it uses.
    fn control(&self, panel: &Panel) -> Option<(Control, Vec<usize>)> {
        let (rect, blocks) = (panel.rect, self.blocks);
        let mut members: Vec<usize> = self.text.touching(rect.grown(-2, -2)).collect();
        let ink = Rect::around(members.iter().map(|&index| blocks[index].rect));
        let size = members.iter().map(|&index| font_size(&blocks[index])).reduce(f32::max).unwrap_or(self.scene.em);
        let plain = members.iter().all(|&index| blocks[index].part_of.is_none())
            && rows(blocks, members.iter().copied()).len() <= 1;
        let level = ink.is_none_or(|ink| {
            rect.grown(1, 1).contains(ink) && ((ink.center().1 - rect.center().1).abs() as f32) < 0.45 * size
        });
        if !plain
            || !level
            || !(1.3..3.8).contains(&(rect.height as f32 / size))
            || rect.height > self.scene.ems(4.2)
            || is_tiled(&self.panels, rect)
            || self.is_ruled_cell(rect)
        {
            return None;
        }
        let words = Some(text_of(blocks, members.iter().copied())).filter(|words| !words.is_empty());
        let margins = ink.map(|ink| [ink.x - rect.x, rect.right() - ink.right()].map(|margin| margin as f32 / size));
        let control = |kind, label, value| Control { rect, kind, label, state: None, value, color: panel.fill };

        // An icon before the label shifts it to the right.
        if let (Some([left, right]), Some(ink)) = (margins, ink)
            && (-0.8..2.2).contains(&(left - right))
            && right >= 0.4
        {
            let in_sentence = self
                .text
                .rects_touching(rect.grown((size * 0.6) as i32, 0))
                .any(|other| !rect.contains(other) && on_one_row(other, ink));
            let worded = words.as_ref().is_some_and(|words| {
                // One letter in a square or a circle is an icon.
                words.chars().count() <= LONGEST_CAPTION
                    && words.chars().any(char::is_alphabetic)
                    && (words.len() > 1 || 2 * rect.width > 3 * rect.height)
            });
            // A bevel or a focus ring may lie just outside the face.
            let beyond = |y: i32| strip_color(self.scene.pixels, Rect { y, height: 1, ..rect });
            let margin = (0.5 * size) as i32;
            let stands_free = panel.outside[0].difference(panel.outside[1]) <= 24
                || beyond(rect.y - margin).difference(beyond(rect.bottom() + margin)) <= 6;
            let inked: i32 = members.iter().map(|&index| blocks[index].rect.width).sum();
            let is_one_label = members.len() <= 2 && (ink.width - inked) as f32 <= 1.5 * size;
            return (worded && stands_free && !in_sentence && is_one_label)
                .then(|| (control(ControlKind::Button, words, None), members));
        }
        let caption = self.caption(rect);
        let is_field =
            panel.fill.chroma() <= 20 && rect.width >= 3 * rect.height && margins.is_none_or(|[left, _]| left < 3.5);
        // Without a border, a field is lighter than its page; a selected row is darker.
        let sunken = panel.fill.luma() > panel.outside[0].luma().max(240)
            || caption.is_some_and(|index| on_one_row(blocks[index].rect, rect));
        let sunken = sunken && panel.fill.difference(panel.outside[2]) >= 6;
        let is_listing = members.iter().any(|&index| blocks[index].monospaced)
            && caption.is_none_or(|index| !on_one_row(blocks[index].rect, rect));
        let explained = caption.is_some() || members.len() == 1;
        if !(is_field && explained && panel.floats() && (panel.border.is_some() || sunken))
            || is_listing
            || members.len() > 2
        {
            return None;
        }
        members.extend(caption);
        Some((control(ControlKind::Input, caption.map(|index| blocks[index].text.clone()), words), members))
    }
}

pub(super) fn find(scene: &Scene, blocks: &mut [Block], taken: Vec<Rect>) -> Vec<Control> {
    let (taken, panels) = (Grid::new(taken), &scene.scan.panels);
    let text = Grid::new(blocks.iter().map(|block| block.rect));
    let finder = Finder {
        scene,
        blocks,
        text,
        rules: Grid::new(scene.segments.boundaries.iter().copied()),
        panels: Grid::new(panels.iter().map(|panel| panel.rect)),
    };
    let is_free = |panel: &&Panel| !taken.rects_touching(panel.rect).any(|other| panel.rect.share_inside(other) > 0.6);
    let found: Vec<_> = panels.iter().filter(is_free).filter_map(|panel| finder.control(panel)).collect();
    let mut controls = Vec::new();
    for (control, members) in found {
        // A focus ring is a second box round the same text.
        if members.iter().all(|&index| blocks[index].part_of.is_none()) {
            members.iter().for_each(|&index| blocks[index].part_of = Some(Part::Control));
            controls.push(control);
        }
    }
    controls
}
