//! The flags of every subcommand that reads images.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use image_evidence::{Engine, Options, ocr::Choice};

use super::privacy::PrivacyArgs;
use crate::failure::Failure;

#[derive(clap::Args, Clone, Debug)]
pub struct EngineArgs {
    /// The OCR engine. All but builtin need `image-evidence models fetch` first
    #[arg(
        long,
        value_name = "ENGINE",
        default_value_t,
        value_parser = PossibleValuesParser::new(Choice::ALL.map(Choice::name)).try_map(|name| name.parse::<Choice>())
    )]
    ocr: Choice,
    #[command(flatten)]
    models: ModelsDir,
    #[command(flatten)]
    pub privacy: PrivacyArgs,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.ocr = self.ocr;
        options.models = self.models.path();
        options.privacy = self.privacy.settings();
        options
    }

    pub fn build(&self) -> Result<Engine, Failure> {
        Ok(Engine::with_options(&self.options())?)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct ModelsDir {
    /// The folder of downloaded OCR models [default: image-evidence/models in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "IMAGE_EVIDENCE_MODELS")]
    models: Option<PathBuf>,
}

impl ModelsDir {
    pub fn path(&self) -> Option<PathBuf> {
        self.models.clone().or_else(|| Some(dirs::cache_dir()?.join("image-evidence").join("models")))
    }
}
