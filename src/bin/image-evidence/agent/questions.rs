//! The subcommands that ask a question of images.

use std::path::PathBuf;

use image_evidence::{
    evidence::Rect,
    query,
    tools::{self, Caller, Question, Settings, Toolbox},
};

use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
    stdio,
};

#[derive(clap::Args)]
pub struct Asked<Q: clap::Args> {
    #[command(flatten)]
    question: Q,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl<Q: clap::Args + Into<Question>> Asked<Q> {
    pub fn run(self) -> Result<(), Failure> {
        let mut settings = Settings::default();
        (settings.engine, settings.style) = (self.engine.options(), self.format.for_command());
        stdio::print(
            &Toolbox::new(settings)?.answer(&Caller::loading(&stdio::load).opening_folders(), &self.question.into())?,
        )
    }
}

#[derive(clap::Args)]
pub struct Find {
    /// The image; for text, also a folder or a batch's output
    #[arg(value_name = "FILE")]
    file_path: PathBuf,
    /// A word or phrase
    text: Option<String>,
    /// An icon's name, such as search, settings, close or delete; or any
    #[arg(long, value_name = "NAME")]
    icon: Option<String>,
    /// A colour: a name such as green, #RRGGBB, #RRGGBB~TOLERANCE, or hsv(90-150,40-100,30-100)
    #[arg(long)]
    color: Option<String>,
    /// A smaller image, to be found at any pixel density
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// rectangle, circle, ellipse, triangle, other or any
    #[arg(long)]
    shape: Option<String>,
    /// Search only this part, as x,y,w,h
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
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

impl From<Find> for Question {
    fn from(
        Find { file_path, text, icon, color, template, shape, region, min_size, max_size, min_score }: Find,
    ) -> Self {
        Self::Find(tools::Find { file_path, text, icon, color, template, shape, region, min_size, max_size, min_score })
    }
}

#[derive(clap::Args)]
pub struct Color {
    /// The image
    #[arg(value_name = "FILE")]
    file_path: PathBuf,
    /// A point as x,y or a box as x,y,w,h
    #[arg(value_name = "X,Y[,W,H]", value_parser = query::parse_region, allow_hyphen_values = true)]
    at: Rect,
}

impl From<Color> for Question {
    fn from(Color { file_path, at }: Color) -> Self {
        Self::PickColor(tools::PickColor { file_path, at })
    }
}

#[derive(clap::Args)]
pub struct Compare {
    /// The earlier or expected image
    before: PathBuf,
    /// The later or actual image
    after: PathBuf,
    /// Report only changes in this part, as x,y,w,h
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
}

impl From<Compare> for Question {
    fn from(Compare { before, after, region }: Compare) -> Self {
        Self::Compare(tools::Compare { before, after, region })
    }
}
