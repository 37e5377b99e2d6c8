//! What a finder returns, and what it may know of the choices made so far.

use super::run::Run;
use crate::{
    evidence::{Barcode, Chart, Code, Control, Diagram, Icon, PictureArea, Rect, Table},
    geometry::Grid,
};

/// Something that may be on the page.
pub(crate) struct Proposal {
    pub rect: Rect,
    /// From 0 to 1. Of two proposals in one round that want the same text, the higher wins.
    pub score: f32,
    pub thing: Thing,
    /// The text that the thing writes out, and where in it.
    pub claims: Vec<(Run, Slot)>,
}

pub(crate) enum Thing {
    Barcode(Barcode),
    Chart(Chart),
    Diagram(Diagram),
    Picture(PictureArea),
    Control(Control),
    Icon(Icon),
    UnnamedIcon,
    Table(Table, TableGrid),
    Code(Code),
}

/// Where a table's cells lie.
pub(crate) struct TableGrid {
    /// The y between each row and the next.
    pub rows: Vec<i32>,
    /// The x between each column and the next.
    pub columns: Vec<i32>,
    /// Whether it is drawn with characters, and so is also lines of a listing.
    pub in_listing: bool,
}

impl TableGrid {
    /// The row and column of the middle of `rect`.
    pub fn cell_of(&self, rect: Rect) -> (usize, usize) {
        let (x, y) = rect.center();
        (self.rows.partition_point(|&edge| edge <= y), self.columns.partition_point(|&edge| edge <= x))
    }
}

/// A place for text in a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slot {
    /// A control's label, or any text of a chart or diagram.
    Label,
    /// What a field holds.
    Value,
    Placeholder,
    /// The number beside this line of code.
    Gutter(usize),
    Line(usize),
    /// By row and column.
    Cell(usize, usize),
}

/// The proposals that were accepted in earlier rounds.
#[derive(Default)]
pub(crate) struct Chosen {
    pub proposals: Vec<Proposal>,
    /// For each block, the first of the proposals that holds any of its text.
    pub holders: Vec<Option<usize>>,
}

impl Chosen {
    pub fn is_free(&self, block: usize) -> bool {
        self.holders[block].is_none()
    }

    pub fn holder(&self, block: usize) -> Option<&Thing> {
        self.holders[block].map(|index| &self.proposals[index].thing)
    }

    pub fn rects(&self, wanted: impl Fn(&Thing) -> bool) -> impl Iterator<Item = Rect> {
        self.proposals.iter().filter(move |proposal| wanted(&proposal.thing)).map(|proposal| proposal.rect)
    }

    pub fn grid(&self, wanted: impl Fn(&Thing) -> bool) -> Grid {
        Grid::new(self.rects(wanted))
    }
}

impl Thing {
    /// Whether its lines, boxes and shapes are a drawing's, and no part of an interface.
    pub fn is_figure(&self) -> bool {
        matches!(self, Self::Barcode(_) | Self::Chart(_) | Self::Diagram(_) | Self::Picture(_))
    }

    pub fn is_icon(&self) -> bool {
        matches!(self, Self::Icon(_) | Self::UnnamedIcon)
    }

    pub fn is_control(&self) -> bool {
        matches!(self, Self::Control(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Self::Table(..))
    }
}
