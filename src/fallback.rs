//! The one call that an agent needs.
