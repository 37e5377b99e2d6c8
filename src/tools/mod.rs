//! The tools that models are offered: the same in a Rust agent, over MCP and in dsh.
//!
//! ```no_run
//! use image_evidence::tools::{Settings, Toolbox};
//!
//! let toolbox = Toolbox::new(Settings::default())?;
//! for tool in toolbox.definitions() {
//!     println!("{}: {}", tool.name, tool.description);
//! }
//! // An error's message is written for the model too.
//! let result = toolbox.call("read_image", serde_json::json!({"file_path": "screenshot.png"}));
//! println!("{}", result.unwrap_or_else(|error| error.to_string()));
//! # Ok::<(), image_evidence::Error>(())
//! ```

mod address;
mod arguments;
mod caller;
#[cfg(feature = "capture")]
mod camera;
mod collection;
mod definition;
mod questions;
mod reader;
mod style;
mod toolbox;
mod turns;
#[cfg(feature = "vision")]
mod vision;

#[cfg(feature = "capture")]
pub use self::camera::{Camera, CaptureRequest, CaptureRules};
#[cfg(feature = "vision")]
pub use self::vision::{Ask, VisionServer};
pub use self::{
    address::Address,
    caller::{Caller, Load},
    definition::Definition,
    questions::{Compare, Find, PickColor, Question, Read},
    style::{Detail, Format, Style},
    toolbox::{Settings, Toolbox},
};
