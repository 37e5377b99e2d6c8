//! Images that are not files: the clipboard, and those that passed through the proxy.

use std::{path::Path, time::Duration};

use image_evidence::{
    Error, ErrorKind, Picture,
    tools::{Address, Load},
};

use crate::{clipboard, proxy};

const CLIPBOARD: &str = "clipboard:";

const PROXY_VARIABLE: &str = "IMAGE_EVIDENCE_PROXY";

/// How long the proxy may take to hand over an image, which it has in memory.
const PROXY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args, Clone)]
pub struct Sources {
    /// Let models read the image on the clipboard
    #[arg(long)]
    allow_clipboard: bool,
    /// Where `image-evidence proxy` listens, so that models can ask about the images that passed through it
    #[arg(long, value_name = "URL", env = PROXY_VARIABLE)]
    proxy: Option<Address>,
}

impl Sources {
    /// Whoever runs the command may read their own clipboard.
    pub fn for_command() -> Self {
        Self { allow_clipboard: true, proxy: std::env::var(PROXY_VARIABLE).ok().and_then(|url| url.parse().ok()) }
    }

    /// What to add to the description of `read_image`.
    pub fn advice(&self) -> &'static str {
        if self.allow_clipboard { " For an image that the user has copied, file_path is \"clipboard:\"." } else { "" }
    }

    /// The image that `name` stands for. Any other name is left to `files`.
    pub fn load(&self, name: &Path, files: Load) -> Result<Picture, Error> {
        let text = name.to_str().unwrap_or_default();
        if text == CLIPBOARD && self.allow_clipboard {
            return clipboard::load();
        }
        if text == CLIPBOARD {
            return Err(Error::new(ErrorKind::InvalidArgument, "the user has not allowed reading the clipboard"));
        }
        // A plugin sends its own attachments under such names, so the proxy comes second.
        match (files(name), proxy::path_of_attachment(text)) {
            (Err(error), Some(path)) if error.kind() == ErrorKind::NotFound => {
                self.fetch(&path).map_err(|error| error.about(name))
            }
            (picture, _) => picture,
        }
    }

    fn fetch(&self, path: &str) -> Result<Picture, Error> {
        let missing = |why: &str| Error::new(ErrorKind::NotFound, why);
        let Some(proxy) = &self.proxy else {
            return Err(missing(&format!("the user must give the proxy's URL, as --proxy or {PROXY_VARIABLE}")));
        };
        match ureq::get(proxy.join(path)).config().proxy(None).timeout_global(Some(PROXY_TIMEOUT)).build().call() {
            Ok(response) => Picture::from_reader(response.into_body().into_reader()),
            Err(ureq::Error::StatusCode(404)) => {
                Err(missing("the proxy does not have it; ask the user to attach it again"))
            }
            Err(error) => Err(Error::new(ErrorKind::Server, format!("the proxy at {proxy} did not answer: {error}"))),
        }
    }
}
