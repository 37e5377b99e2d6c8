//! The `ask_image` tool: a question for a model that can see, on a server that the user has named.

mod opinion;
mod server;

use std::{io::Cursor, path::PathBuf};

use image::{
    DynamicImage, ImageFormat, RgbImage,
    imageops::{self, FilterType},
};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::server::VisionServer;
use super::{
    arguments::{invalid, optional_region},
    caller::Caller,
    definition::Definition,
    reader::Reader,
};
use crate::{Error, ErrorKind, evidence::Rect, query, render};

pub(super) const TOOL: &str = "ask_image";

const DESCRIPTION: &str = "Ask a vision model about an image or a part of it: what an object, animal, logo or scene \
    is, or how something looks. The answer is that model's opinion. For text, numbers, positions and colours use \
    read_image, which measures them.";

/// In pixels. Vision models shrink anything larger themselves, and a photograph of this size stays within 5 MB as PNG.
const LONGEST_SIDE: u32 = 1536;

/// A question that measuring cannot answer.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// The image
    pub file_path: PathBuf,
    /// One plain question
    pub question: String,
    /// Show only this part, as x,y,w,h
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    pub region: Option<Rect>,
}

impl Ask {
    pub(super) fn definition() -> Definition {
        let mut definition = Definition::of::<Self>(TOOL, DESCRIPTION, &["file_path"]);
        definition.uses_network = true;
        definition
    }

    /// What the server is shown, as PNG. It is encoded anew, so the file's metadata, such as a GPS position, stays here.
    pub(super) fn picture(&self, reader: &Reader, caller: &Caller) -> Result<Vec<u8>, Error> {
        if self.question.trim().is_empty() {
            return Err(invalid("give a question"));
        }
        let picture = (caller.load)(&self.file_path)?;
        let size = picture.pixels().dimensions();
        let part = query::visible_part(self.region.unwrap_or(Rect::of_size(size)), size)?;
        // The whole image is read, since the name that gives a secret away may be outside the part.
        let evidence = reader.read(&picture, &caller.cancel)?;
        let mut pixels = picture.pixels().clone();
        render::black_out_secrets(&mut pixels, &evidence);
        let mut png = Cursor::new(Vec::new());
        cut(&pixels, part).write_to(&mut png, ImageFormat::Png).map_err(|error| Error::new(ErrorKind::Io, error))?;
        Ok(png.into_inner())
    }
}

/// The `part` of `pixels`, shrunk if it is large.
fn cut(pixels: &RgbImage, part: Rect) -> DynamicImage {
    let [x, y, width, height] = [part.x, part.y, part.width, part.height].map(|value| value as u32);
    let image = DynamicImage::from(imageops::crop_imm(pixels, x, y, width, height).to_image());
    if width.max(height) > LONGEST_SIDE {
        image.resize(LONGEST_SIDE, LONGEST_SIDE, FilterType::Triangle)
    } else {
        image
    }
}
