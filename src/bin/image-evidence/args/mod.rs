//! The flags that several subcommands share.

mod engine;
mod format;
mod privacy;

pub use self::{
    engine::{EngineArgs, ModelsDir},
    format::FormatArgs,
};
