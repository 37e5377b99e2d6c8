//! Evidence as text for a model, and as a picture for a person.

mod annotate;

pub use self::annotate::annotate;
