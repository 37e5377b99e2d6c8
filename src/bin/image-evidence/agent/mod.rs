//! What the command offers to models and agents.

mod output;
mod privacy;

pub use self::{output::OutputArgs, privacy::PrivacyArgs};
