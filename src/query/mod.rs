//! Follow-up questions about an image.
//!
//! Every answer serialises as JSON and, through [`Answer::text`], as text for a model.

mod color;
mod color_range;
pub mod diff;
mod find;
mod icon;
mod images;
mod region;
mod shapes;
mod template;

use serde::Serialize;

#[cfg(test)]
pub(crate) use self::region::filtered;
pub use self::{
    color::{ColorArea, ColorAreas, ColorSample, ColorShare, find_color, sample_color},
    color_range::ColorRange,
    find::{TextMatch, TextMatches, find_text},
    icon::{IconMatch, IconMatches, find_icon},
    images::{ImageMatch, ImageMatches, find_in_images},
    region::{parse_region, visible_part, within},
    shapes::{Contour, Contours, Outline, find_shapes},
    template::{DEFAULT_MIN_SCORE, TemplateMatch, TemplateMatches, find_template},
};
use crate::{
    Error, ErrorKind,
    evidence::Rect,
    render::{self, TextOptions, counted},
};

/// The most results that a search lists. Its `total` counts them all.
pub const MAX_RESULTS: usize = 50;

/// The answer to a question.
pub trait Answer: Serialize {
    /// Its lines in the text form, most important first.
    fn lines(&self) -> Vec<String>;

    /// The answer for a model to read, inside an `<image_evidence>` fence.
    fn text(&self, options: &TextOptions) -> String {
        render::answer(&self.lines(), options)
    }
}

/// Where to search, and for things of what size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// The part of the image; `None` for all of it.
    pub region: Option<Rect>,
    /// The least length of a result's longer side, in pixels.
    pub min_size: Option<u32>,
    /// The greatest length of a result's longer side, in pixels.
    pub max_size: Option<u32>,
}

impl Scope {
    /// The part of an image of this size that is searched.
    fn area(&self, size: (u32, u32)) -> Result<Rect, Error> {
        if let Some((min, max)) = self.min_size.zip(self.max_size).filter(|(min, max)| min > max) {
            return Err(invalid(format!(
                "the least size is {min}, so the greatest cannot be {max}: give {min} or more"
            )));
        }
        visible_part(self.region.unwrap_or(Rect::of_size(size)), size)
    }

    fn admits(&self, rect: Rect) -> bool {
        let size = rect.width.max(rect.height) as u32;
        (self.min_size.unwrap_or(0)..=self.max_size.unwrap_or(u32::MAX)).contains(&size)
    }
}

fn invalid(message: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// `«3 results for WHAT, ORDER»`.
fn tally(total: usize, what: &str, order: &str) -> String {
    match total {
        0 => format!("«nothing found for {what}»"),
        1 => format!("«1 result for {what}»"),
        2..=MAX_RESULTS => format!("«{} for {what}, {order} first»", counted(total, "result")),
        _ => format!("«{total} results for {what}; the {MAX_RESULTS} {order} follow»"),
    }
}

/// `x,y,w,h centre x,y`.
fn place(rect: Rect, (x, y): (i32, i32)) -> String {
    format!("{rect} centre {x},{y}")
}
