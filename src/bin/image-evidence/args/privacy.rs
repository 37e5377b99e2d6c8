//! The flags that choose what is masked.

use image_evidence::privacy::Settings;

#[derive(clap::Args, Clone, Debug)]
pub struct PrivacyArgs {
    /// What to mask in the text [default: credentials; for a capture, personal]
    #[arg(long, value_name = "WHAT")]
    mask: Option<Level>,
    /// Also mask whatever matches this regular expression; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    mask_pattern: Vec<String>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Level {
    /// API keys, tokens, private keys and passwords
    Credentials,
    /// Those, and e-mail addresses and phone, ID and card numbers
    Personal,
    /// Nothing but the patterns given
    Off,
}

impl PrivacyArgs {
    /// Whether `--mask` was given, so that no default applies.
    #[cfg(feature = "capture")]
    pub fn is_chosen(&self) -> bool {
        self.mask.is_some()
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.credentials = self.mask != Some(Level::Off);
        settings.personal = self.mask == Some(Level::Personal);
        settings.patterns.clone_from(&self.mask_pattern);
        settings
    }
}
