//! Follow-up questions about an image.
