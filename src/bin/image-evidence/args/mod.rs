//! The flags that several subcommands share.

mod engine;
mod format;
mod privacy;
mod reading;

pub use self::{
    engine::{EngineArgs, ModelsDir},
    format::FormatArgs,
    reading::ReadingArgs,
};
