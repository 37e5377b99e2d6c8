//! The finders. Each reads the measurements and proposes things; none changes the text. `page` chooses among them.

pub(crate) mod annotations;
pub(crate) mod code;
pub(crate) mod controls;
pub(crate) mod figures;
pub(crate) mod icons;
pub(crate) mod leftovers;
pub(crate) mod marks;
pub(crate) mod pictures;
pub(crate) mod proposal;
pub(crate) mod regions;
pub(crate) mod run;
pub(crate) mod scene;
pub(crate) mod settle;
pub(crate) mod tables;
pub(crate) mod text;

mod barcodes;
mod charts;
mod diagrams;
mod ink;
mod plane;

pub(crate) use self::diagrams::read_again as read_diagram_again;
