//! The questions that can be asked of images. Each is both a subcommand's arguments and a tool's.

use std::path::{Path, PathBuf};

use image_evidence::{
    Picture,
    evidence::Rect,
    query::{self, DEFAULT_MIN_SCORE, Scope, diff},
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};

use super::{output::Style, reader::Reader};
use crate::failure::Failure;

/// Gives the image that an argument names.
pub type Load<'a> = &'a (dyn Fn(&Path) -> Result<Picture, Failure> + Sync);

pub trait Question {
    fn answer(&self, reader: &Reader, load: Load, style: &Style) -> Result<String, Failure>;
}

/// Models write a region as `"1,2,3,4"` or as `[1, 2, 3, 4]`.
fn region<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rect, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    query::parse_region(&value.as_str().map_or_else(|| value.to_string(), String::from)).map_err(D::Error::custom)
}

pub fn optional_region<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rect>, D::Error> {
    region(deserializer).map(Some)
}

/// Loads an image while the engine is built.
fn load_to_read(reader: &Reader, load: Load, path: &Path) -> Result<Picture, Failure> {
    let (engine, picture) = rayon::join(|| reader.engine(), || load(path));
    engine?;
    picture
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// The image
    file_path: PathBuf,
    /// Only this part, as x,y,w,h
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    region: Option<Rect>,
}

impl Question for Read {
    fn answer(&self, reader: &Reader, load: Load, style: &Style) -> Result<String, Failure> {
        let picture = load_to_read(reader, load, &self.file_path)?;
        let mut evidence = (*reader.read(&picture)?).clone();
        // The same content may have been read under another name.
        evidence.source = picture.source().clone();
        Ok(style.part(evidence, &picture, self.region)?)
    }
}

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// The image
    #[arg(value_name = "FILE")]
    file_path: PathBuf,
    /// A word or phrase
    text: Option<String>,
    /// A colour: a name such as green, #RRGGBB, #RRGGBB~TOLERANCE, or hsv(90-150,40-100,30-100)
    #[arg(long)]
    color: Option<String>,
    /// A smaller image, to be found at its own size
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// rectangle, circle, ellipse, triangle, other or any
    #[arg(long)]
    shape: Option<String>,
    /// Search only this part, as x,y,w,h
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    region: Option<Rect>,
    /// Least length of a result's longer side, in pixels
    #[arg(long, value_name = "PX")]
    min_size: Option<u32>,
    /// Greatest length of a result's longer side, in pixels
    #[arg(long, value_name = "PX")]
    max_size: Option<u32>,
    /// Least score of a template, 0.5 to 1; 0.8 unless given
    #[arg(long, value_name = "SCORE")]
    min_score: Option<f32>,
}

impl Question for Find {
    fn answer(&self, reader: &Reader, load: Load, style: &Style) -> Result<String, Failure> {
        let scope = Scope { region: self.region, min_size: self.min_size, max_size: self.max_size };
        let picture = || load(&self.file_path);
        Ok(match (&self.text, &self.color, &self.template, &self.shape) {
            (Some(text), None, None, None) => {
                let evidence = reader.read(&load_to_read(reader, load, &self.file_path)?)?;
                style.answer(&query::find_text(&evidence, text, &scope)?)
            }
            (None, Some(color), None, None) => style.answer(&query::find_color(&picture()?, &color.parse()?, &scope)?),
            (None, None, Some(template), None) => {
                let min_score = self.min_score.unwrap_or(DEFAULT_MIN_SCORE);
                style.answer(&query::find_template(&picture()?, &load(template)?, min_score, &scope)?)
            }
            (None, None, None, Some(shape)) => {
                let kind = (shape != "any").then(|| shape.parse()).transpose()?;
                style.answer(&query::find_shapes(&picture()?, kind, &scope)?)
            }
            _ => return Err(Failure::Usage("give exactly one of text, color, template and shape".into())),
        })
    }
}

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Color {
    /// The image
    #[arg(value_name = "FILE")]
    file_path: PathBuf,
    /// A point as x,y or a box as x,y,w,h
    #[arg(value_name = "X,Y[,W,H]", value_parser = query::parse_region, allow_hyphen_values = true)]
    #[serde(deserialize_with = "region")]
    #[schemars(with = "String")]
    at: Rect,
}

impl Question for Color {
    fn answer(&self, _: &Reader, load: Load, style: &Style) -> Result<String, Failure> {
        Ok(style.answer(&query::sample_color(&load(&self.file_path)?, self.at)?))
    }
}

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// The earlier or expected image
    before: PathBuf,
    /// The later or actual image
    after: PathBuf,
    /// Report only changes in this part, as x,y,w,h
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "optional_region")]
    #[schemars(with = "Option<String>")]
    region: Option<Rect>,
}

impl Question for Compare {
    fn answer(&self, reader: &Reader, load: Load, style: &Style) -> Result<String, Failure> {
        let (before, after) = rayon::join(|| load_to_read(reader, load, &self.before), || load(&self.after));
        let (before, after) = (before?, after?);
        let (old, new) = rayon::join(|| reader.read(&before), || reader.read(&after));
        let mut diff = diff::compare((&before, &*old?), (&after, &*new?));
        if let Some(region) = self.region {
            let region =
                query::visible_part(region, (diff.before.0.max(diff.after.0), diff.before.1.max(diff.after.1)))?;
            diff.keep_within(region);
        }
        Ok(style.answer(&diff))
    }
}
