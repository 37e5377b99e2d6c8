//! Follow-up questions about an image.

mod region;

#[cfg(test)]
pub(crate) use self::region::filtered;
pub use self::region::{parse_region, visible_part, within};
