//! Evidence as text for a model, and as a picture for a person.

mod annotate;
mod tables;
mod terminal;
mod text;

#[cfg(feature = "vision")]
pub(crate) use self::annotate::black_out_secrets;
pub(crate) use self::text::{answer, counted, escape, spelled};
pub use self::{
    annotate::annotate,
    tables::{csv, markdown, markdown_text},
    terminal::{json, printable},
    text::{DEFAULT_BUDGET, MIN_BUDGET, Recall, TextOptions, text},
};
