//! Icons that were replaced, added, taken away or moved.

use super::{
    ChangeKind, Comparison, Subject,
    pixels::{contrast, shifted},
};
use crate::{
    evidence::{Color, Rect, UnreadReason},
    geometry::{assign, unpaired},
};

/// The most icons of an image that are paired.
const MAX_ICONS: usize = 200;
/// An icon's place is bare when its colours lie within this many levels.
const BARE: u8 = 24;
/// The least change of an icon's colour, in levels.
const LEAST_COLOR: u8 = 48;

#[derive(Clone, Copy)]
struct Symbol<'a> {
    rect: Rect,
    name: Option<&'a str>,
    color: Option<Color>,
}

fn subject(symbol: Symbol) -> Subject {
    Subject { kind: "icon".into(), text: symbol.name.map(String::from) }
}

impl Comparison<'_> {
    pub(super) fn compare_icons(&mut self) {
        let [old, new] = self.evidence.map(|evidence| {
            let named =
                evidence.icons.iter().map(|it| Symbol { rect: it.rect, name: Some(&it.name), color: Some(it.color) });
            let unnamed = evidence.unread.iter().filter(|area| area.reason == UnreadReason::Icon);
            let all = named.chain(unnamed.map(|area| Symbol { rect: area.rect, name: None, color: None }));
            let is_open = |rect: Rect| self.touches(rect) && !self.explained.iter().any(|done| done.contains(rect));
            all.filter(|symbol| is_open(symbol.rect)).take(MAX_ICONS).collect::<Vec<_>>()
        });
        let offsets: Vec<_> = self.common_offsets().into_iter().chain([(0, 0)]).collect();
        let cost = |a: &Symbol, b: &Symbol| {
            let guess = (b.rect.x - a.rect.x, b.rect.y - a.rect.y);
            let is_twin = a.name == b.name && self.pair.is_same(a.rect.grown(1, 1), guess);
            let is_in_place =
                offsets.iter().any(|&offset| shifted(a.rect, offset).grown(2, 2).contains_point(b.rect.center()));
            let is_along = offsets.contains(&guess);
            (is_twin || is_in_place).then_some((!(is_twin && is_along), !is_in_place, guess.0.abs() + guess.1.abs()))
        };
        let pairs =
            old.iter().enumerate().flat_map(|(from, a)| new.iter().enumerate().map(move |(to, b)| (a, b, from, to)));
        let pairs = assign(pairs.filter_map(|(a, b, from, to)| Some((cost(a, b)?, from, to))));
        pairs.iter().for_each(|&(from, to)| self.compare_symbols(old[from], new[to]));

        let (old, new) = unpaired(old, new, &pairs);
        for (symbols, kind, other) in [(old, ChangeKind::Vanished, 1), (new, ChangeKind::Appeared, 0)] {
            for symbol in symbols {
                let (rect, sign) = (symbol.rect, other as i32 - 1);
                let is_in_both =
                    |&(dx, dy): &_| self.pair.has_same_ink(shifted(rect, (sign * dx, sign * dy)), (dx, dy));
                // The other image may have an icon there that was not seen, unless the place is bare or text has taken it.
                let is_taken = self.evidence[other].ocr.blocks.iter().any(|block| block.rect.intersects(rect));
                let is_bare = contrast(self.canvases[other].pixels, rect) <= BARE;
                if !offsets.iter().any(is_in_both) && (is_bare || is_taken && symbol.name.is_some()) {
                    self.explained.push(rect);
                    self.report(kind.clone(), subject(symbol), rect);
                }
            }
        }
    }

    fn compare_symbols(&mut self, from: Symbol, to: Symbol) {
        let offset = self.pair.align(from.rect, (to.rect.x - from.rect.x, to.rect.y - from.rect.y));
        let growth = (from.rect.width - to.rect.width).abs().max((from.rect.height - to.rect.height).abs());
        let kind = if self.pair.has_same_ink(from.rect.grown(1, 1), offset) {
            if offset != (0, 0) {
                self.report_move(subject(to), from.rect, offset);
            }
            let colors = from.color.zip(to.color).filter(|(from, to)| from.difference(*to) >= LEAST_COLOR);
            colors.map(|(from, to)| ChangeKind::Color { from, to })
        } else if from.name == to.name && from.name.is_some() && growth > 2 {
            Some(ChangeKind::Resized { from: from.rect })
        } else {
            let [from, to] = [from.name, to.name].map(|name| name.map(String::from));
            (from.is_some() || to.is_some()).then_some(ChangeKind::Icon { from, to })
        };
        if let Some(kind) = kind {
            self.explained.extend([from.rect, to.rect]);
            self.report(kind, subject(to), to.rect);
        }
    }
}
