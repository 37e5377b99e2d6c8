//! Chooses among proposals, so that each character has at most one holder, and cuts the text where holders change.

use super::nest::child;
use crate::{
    Evidence,
    evidence::{Block, NodeKind, PageNode, Part},
    structure::{
        proposal::{Chosen, Proposal, Slot, TableGrid, Thing},
        text::{Text, part},
    },
};

/// An accepted proposal, by its index, and a place in it.
type Place = (usize, Slot);

pub(super) struct Resolver {
    pub chosen: Chosen,
    /// For each character of each block.
    places: Vec<Vec<Option<Place>>>,
}

pub(super) struct Resolved<'a> {
    /// Each thing with the text that it holds, and each block that nothing holds.
    pub nodes: Vec<PageNode>,
    /// One for each table.
    pub grids: Vec<&'a TableGrid>,
}

/// Whether a later thing may lie inside this earlier one.
fn admits(outer: &Thing, inner: &Thing) -> bool {
    match outer {
        Thing::Barcode(_) | Thing::Chart(_) => matches!(inner, Thing::Code(_)),
        Thing::Diagram(_) => inner.is_icon() || matches!(inner, Thing::Code(_)),
        Thing::Picture(_) => !inner.is_icon(),
        _ => true,
    }
}

/// Children for the `held` blocks, under a line or under a row and a cell where their slots say so.
fn children(held: &[(Slot, usize)]) -> Vec<PageNode> {
    let mut holder = PageNode::leaf(NodeKind::Region, 0);
    for &(slot, block) in held {
        let parent = match slot {
            Slot::Gutter(line) | Slot::Line(line) => child(&mut holder, NodeKind::Line, line),
            Slot::Cell(row, column) => child(child(&mut holder, NodeKind::Row, row), NodeKind::Cell, column),
            _ => &mut holder,
        };
        parent.children.push(PageNode::leaf(NodeKind::Text, block));
    }
    holder.children
}

fn push<T: Clone>(list: &mut Vec<T>, item: &T) -> usize {
    list.push(item.clone());
    list.len() - 1
}

impl Resolver {
    pub fn new(text: &Text) -> Self {
        let chosen = Chosen { proposals: Vec::new(), holders: vec![None; text.len()] };
        Self { chosen, places: text.iter().map(|block| vec![None; block.glyphs.len()]).collect() }
    }

    /// Whether the proposal would write out text that another already does.
    fn clashes(&self, proposal: &Proposal) -> bool {
        let mut held =
            proposal.claims.iter().flat_map(|(run, _)| &self.places[run.block][run.characters.clone()]).flatten();
        held.any(|(holder, _)| match (&self.chosen.proposals[*holder].thing, &proposal.thing) {
            // The table keeps its cells, and stands in for those lines of the listing.
            (Thing::Table(_, grid), Thing::Code(_)) => !grid.in_listing,
            _ => true,
        })
    }

    /// Accepts those of one round's proposals that fit in with all before them, the likeliest first.
    pub fn offer(&mut self, mut proposals: Vec<Proposal>) {
        proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
        let earlier = self.chosen.grid(|_| true);
        for proposal in proposals {
            let is_admitted = |outer: usize| admits(&self.chosen.proposals[outer].thing, &proposal.thing);
            if !earlier.around(proposal.rect).all(is_admitted) || self.clashes(&proposal) {
                continue;
            }
            let index = self.chosen.proposals.len();
            for (run, slot) in &proposal.claims {
                self.chosen.holders[run.block].get_or_insert(index);
                for place in &mut self.places[run.block][run.characters.clone()] {
                    place.get_or_insert((index, *slot));
                }
            }
            self.chosen.proposals.push(proposal);
        }
    }

    /// The parts of a block that each have one place.
    fn parts(&self, text: &Text, id: usize) -> impl Iterator<Item = (Block, Option<Place>)> {
        let mut end = 0;
        self.places[id].chunk_by(|a, b| a == b).filter_map(move |run| {
            end += run.len();
            Some((part(&text[id], end - run.len()..end)?, run[0]))
        })
    }

    /// Adds all the text, and the things that were chosen, to the lists of `evidence`.
    pub fn store(&self, text: &Text, evidence: &mut Evidence) -> Resolved<'_> {
        let (mut nodes, mut grids) = (Vec::new(), Vec::new());
        let mut held = vec![Vec::new(); self.chosen.proposals.len()];
        for (block, place) in (0..text.len()).flat_map(|id| self.parts(text, id)) {
            let part_of = place.map(|(holder, slot)| match (&self.chosen.proposals[holder].thing, slot) {
                (_, Slot::Gutter(_)) => Part::Gutter,
                (_, Slot::Line(_)) => Part::Code,
                (_, Slot::Cell(..)) => Part::Table,
                (Thing::Chart(_), _) => Part::Chart,
                (Thing::Diagram(_), _) => Part::Diagram,
                _ => Part::Control,
            });
            match place {
                Some((holder, slot)) => held[holder].push((slot, evidence.ocr.blocks.len())),
                None => nodes.push(PageNode::leaf(NodeKind::Text, evidence.ocr.blocks.len())),
            }
            evidence.ocr.blocks.push(Block { part_of, ..block });
        }
        for (proposal, held) in self.chosen.proposals.iter().zip(held) {
            let (kind, index) = match &proposal.thing {
                Thing::Barcode(code) => (NodeKind::Barcode, push(&mut evidence.barcodes, code)),
                Thing::Chart(chart) => (NodeKind::Chart, push(&mut evidence.charts, chart)),
                Thing::Diagram(diagram) => (NodeKind::Diagram, push(&mut evidence.diagrams, diagram)),
                Thing::Control(control) => (NodeKind::Control, push(&mut evidence.controls, control)),
                Thing::Icon(icon) => (NodeKind::Icon, push(&mut evidence.icons, icon)),
                Thing::Code(code) => (NodeKind::Code, push(&mut evidence.code, code)),
                Thing::Table(table, grid) => {
                    grids.push(grid);
                    (NodeKind::Table, push(&mut evidence.tables, table))
                }
                // A picture is in the tree as a region, and an icon with no name as something unread.
                Thing::Picture(picture) => {
                    evidence.pictures.push(picture.clone());
                    continue;
                }
                Thing::UnnamedIcon => continue,
            };
            nodes.push(PageNode::new(kind, index, children(&held)));
        }
        Resolved { nodes, grids }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        evidence::{Color, Control, ControlKind, Rect},
        page::{nest::nest, order::arrange_tree, tree::follow},
        render::{self, TextOptions},
        structure::run::Run,
        testing::{evidence, lines, seeded},
    };

    const WORDS_IN_A_LINE: usize = 4;

    /// A button on `count` words of a line. Each word is three characters and a space.
    fn button(text: &Text, (line, first, count, score): (usize, usize, usize, f32)) -> Proposal {
        let run = Run { block: line, characters: 4 * first..4 * (first + count).min(WORDS_IN_A_LINE) - 1 };
        let rect = Rect::around(text.glyphs(&run).iter().map(|glyph| glyph.rect)).unwrap();
        let label = Some(text.glyphs(&run).iter().map(|glyph| glyph.character).collect());
        let (kind, color) = (ControlKind::Button, Color::default());
        let control =
            Control { rect, kind, label, state: None, value: None, placeholder: None, disabled: false, color };
        Proposal { rect, score, thing: Thing::Control(control), claims: vec![(run, Slot::Label)] }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn whatever_is_proposed_each_word_is_written_once(
            rounds in prop::collection::vec(prop::collection::vec((0..5usize, 0..WORDS_IN_A_LINE, 1..4usize, 0.0..1f32), 0..6), 0..3),
        ) {
            let word = |line: usize, at: usize| format!("w{line}{at}");
            let line = |line: usize| (0..WORDS_IN_A_LINE).map(|at| word(line, at)).collect::<Vec<_>>().join(" ");
            let text = Text::new(lines((0..5).map(line)));
            let mut resolver = Resolver::new(&text);
            for round in rounds {
                resolver.offer(round.into_iter().map(|wanted| button(&text, wanted)).collect());
            }
            let mut page = evidence(200, 200, Vec::new());
            let Resolved { nodes, grids } = resolver.store(&text, &mut page);
            page.tree = nest(&page, nodes, &grids);
            arrange_tree(&mut page);
            follow(&mut page);
            let written = render::text(&page, &TextOptions { budget: None, ..TextOptions::default() });
            for word in (0..5).flat_map(|line| (0..WORDS_IN_A_LINE).map(move |at| word(line, at))) {
                prop_assert_eq!((written.matches(&word).count(), page.ocr.full_text.matches(&word).count()), (1, 1), "{}", written);
            }
        }
    }
}
