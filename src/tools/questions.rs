//! The questions that can be asked of images. The fields' comments are what models are told of the parameters.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    arguments::{invalid, optional_region, region, unless_zero},
    caller::Caller,
    collection::Collection,
    reader::Reader,
    style::{Detail, Style},
};
use crate::{
    Error, Picture,
    evidence::Rect,
    query::{self, DEFAULT_MIN_SCORE, Scope, diff},
};

/// A call of one of the tools for image files, with its arguments.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Question {
    /// `read_image`.
    Read(Read),
    /// `find_in_image`.
    Find(Find),
    /// `pick_color`.
    PickColor(PickColor),
    /// `compare_images`.
    Compare(Compare),
}

impl Question {
    pub(super) fn answer(&self, reader: &Reader, caller: &Caller, style: &Style) -> Result<String, Error> {
        match self {
            Self::Read(read) => read.answer(reader, caller, style),
            Self::Find(find) => find.answer(reader, caller, style),
            Self::PickColor(PickColor { file_path, at }) => {
                Ok(style.answer(&query::sample_color(&(caller.load)(file_path)?, *at)?))
            }
            Self::Compare(compare) => compare.answer(reader, caller, style),
        }
    }
}

/// Loads an image while the engine is built.
fn load_to_read(reader: &Reader, caller: &Caller, path: &Path) -> Result<Picture, Error> {
    let (engine, picture) = rayon::join(|| reader.engine(), || (caller.load)(path));
    engine?;
    picture
}

/// All that an image shows.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// The image
    pub file_path: PathBuf,
    /// Only this part, as x,y,w,h
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    pub region: Option<Rect>,
    /// style: each element's box, fill, border, radius, shadow, padding, gaps and font as CSS. Best with a region
    pub detail: Option<String>,
    /// For style: image pixels per CSS pixel, such as 2
    #[serde(default, deserialize_with = "unless_zero")]
    #[schemars(with = "Option<f32>")]
    pub density: Option<f32>,
}

impl Read {
    fn answer(&self, reader: &Reader, caller: &Caller, style: &Style) -> Result<String, Error> {
        let detail = self.detail.as_deref().filter(|&name| name != "none").map(str::parse).transpose()?;
        let picture = load_to_read(reader, caller, &self.file_path)?;
        let mut evidence = (*reader.read(&picture, &caller.cancel)?).clone();
        // The same content may have been read under another name.
        evidence.source = picture.source().clone();
        Detail::add(detail, self.density, &picture, &mut evidence)?;
        style.part(evidence, &picture, self.region)
    }
}

/// Where something is. Give one of `text`, `icon`, `color`, `template` and `shape`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// The image; for text, also a folder or a batch's output
    pub file_path: PathBuf,
    /// A word or phrase
    pub text: Option<String>,
    /// An icon's name, such as search, settings, close or delete; or any
    pub icon: Option<String>,
    /// A colour: a name such as green, #RRGGBB, #RRGGBB~TOLERANCE, or hsv(90-150,40-100,30-100)
    pub color: Option<String>,
    /// A smaller image, to be found at any pixel density
    pub template: Option<PathBuf>,
    /// rectangle, circle, ellipse, triangle, other or any
    pub shape: Option<String>,
    /// Search only this part, as x,y,w,h
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    pub region: Option<Rect>,
    /// Least length of a result's longer side, in pixels
    #[serde(default, deserialize_with = "unless_zero")]
    #[schemars(with = "Option<u32>")]
    pub min_size: Option<u32>,
    /// Greatest length of a result's longer side, in pixels
    #[serde(default, deserialize_with = "unless_zero")]
    #[schemars(with = "Option<u32>")]
    pub max_size: Option<u32>,
    /// Least score of a template, 0.5 to 1; 0.8 unless given
    #[serde(default, deserialize_with = "unless_zero")]
    #[schemars(with = "Option<f32>")]
    pub min_score: Option<f32>,
}

impl Find {
    fn answer(&self, reader: &Reader, caller: &Caller, style: &Style) -> Result<String, Error> {
        let scope = Scope { region: self.region, min_size: self.min_size, max_size: self.max_size };
        let picture = || (caller.load)(&self.file_path);
        let evidence = || reader.read(&load_to_read(reader, caller, &self.file_path)?, &caller.cancel);
        Ok(match (&self.text, &self.icon, &self.color, &self.template, &self.shape) {
            (Some(text), None, None, None, None) => match Collection::open(caller, &self.file_path) {
                Some(images) => style.answer(&images.find_text((reader, caller), text, &scope, style.most_images())?),
                None => style.answer(&query::find_text(&*evidence()?, text, &scope)?),
            },
            (None, Some(icon), None, None, None) => style.answer(&query::find_icon(&*evidence()?, icon, &scope)?),
            (None, None, Some(color), None, None) => {
                style.answer(&query::find_color(&picture()?, &color.parse()?, &scope)?)
            }
            (None, None, None, Some(template), None) => {
                let min_score = self.min_score.unwrap_or(DEFAULT_MIN_SCORE);
                style.answer(&query::find_template(&picture()?, &(caller.load)(template)?, min_score, &scope)?)
            }
            (None, None, None, None, Some(shape)) => {
                let kind = (shape != "any").then(|| shape.parse()).transpose()?;
                style.answer(&query::find_shapes(&picture()?, kind, &scope)?)
            }
            _ => return Err(invalid("give exactly one of text, icon, color, template and shape")),
        })
    }
}

/// The exact colour of a place.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PickColor {
    /// The image
    pub file_path: PathBuf,
    /// A point as x,y or a box as x,y,w,h
    #[serde(deserialize_with = "region")]
    #[schemars(with = "String")]
    pub at: Rect,
}

/// What changed between two images.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// The earlier or expected image
    pub before: PathBuf,
    /// The later or actual image
    pub after: PathBuf,
    /// Report only changes in this part, as x,y,w,h
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    pub region: Option<Rect>,
}

impl Compare {
    fn answer(&self, reader: &Reader, caller: &Caller, style: &Style) -> Result<String, Error> {
        let (before, after) = rayon::join(|| load_to_read(reader, caller, &self.before), || (caller.load)(&self.after));
        let (before, after) = (before?, after?);
        let (old, new) = rayon::join(|| reader.read(&before, &caller.cancel), || reader.read(&after, &caller.cancel));
        let mut diff = diff::compare((&before, &*old?), (&after, &*new?));
        if let Some(region) = self.region {
            let region =
                query::visible_part(region, (diff.before.0.max(diff.after.0), diff.before.1.max(diff.after.1)))?;
            diff.keep_within(region);
        }
        Ok(style.answer(&diff))
    }
}
