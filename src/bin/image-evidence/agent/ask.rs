//! The `ask` subcommand, and the flags that name a vision server.

use std::{path::PathBuf, time::Duration};

use image_evidence::{
    evidence::Rect,
    query,
    tools::{Address, Ask, Caller, Settings, Toolbox, VisionServer},
};

use crate::{
    args::{EngineArgs, FormatArgs},
    failure::Failure,
    stdio,
};

/// There is no flag for the key, since other users can list a command's arguments.
const KEY_VARIABLE: &str = "IMAGE_EVIDENCE_VISION_KEY";

#[derive(clap::Args)]
pub struct VisionArgs {
    /// An OpenAI-compatible server to send images to, such as http://localhost:11434/v1. A key is taken from
    /// IMAGE_EVIDENCE_VISION_KEY
    #[arg(long, value_name = "URL", env = "IMAGE_EVIDENCE_VISION_URL", requires = "vision_model")]
    vision_url: Option<Address>,
    /// The model on that server, which must be able to see
    #[arg(long, value_name = "NAME", env = "IMAGE_EVIDENCE_VISION_MODEL", requires = "vision_url")]
    vision_model: Option<String>,
    /// How long its answer may take
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = VisionServer::DEFAULT_TIMEOUT.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..=3600)
    )]
    vision_timeout: u64,
}

impl VisionArgs {
    pub fn server(&self) -> Option<VisionServer> {
        let mut server = VisionServer::new(self.vision_url.clone()?, self.vision_model.clone()?);
        server.key = std::env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
        server.timeout = Duration::from_secs(self.vision_timeout);
        Some(server)
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The image
    #[arg(value_name = "FILE")]
    file_path: PathBuf,
    /// What to ask
    question: String,
    /// Show only this part
    #[arg(long, value_name = "X,Y,W,H", value_parser = query::parse_region, allow_hyphen_values = true)]
    region: Option<Rect>,
    #[command(flatten)]
    vision: VisionArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let missing = || Failure::Usage("name the server to ask, with --vision-url and --vision-model".into());
        let mut settings = Settings::default();
        (settings.engine, settings.style) = (self.engine.options(), self.format.for_command());
        settings.vision = Some(self.vision.server().ok_or_else(missing)?);
        let ask = Ask { file_path: self.file_path, question: self.question, region: self.region };
        stdio::print(&Toolbox::new(settings)?.ask(&Caller::loading(&stdio::load), &ask)?)
    }
}
