//! Which engine reads the text.

use std::{fmt, str::FromStr};

use crate::{
    Error, ErrorKind,
    evidence::{Unread, UnreadReason},
};

/// The warning that goes with text that the built-in engine could not read.
/// Unread ink is worth another engine from this many times as wide as it is high.
const SHORTEST_WORDS: i32 = 3;
const TRY_PADDLE: &str = "Some text was not read; the user's option --ocr builtin+paddle may read it.";

/// An OCR engine. All but the default read their weights from [`Options::models`](crate::Options::models).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Choice {
    /// The embedded recogniser, made for Chinese and English screens.
    #[default]
    Builtin,
    /// PP-OCRv6 small: slower, and covers Japanese, more Latin-script languages and photographs.
    Paddle,
    /// The embedded recogniser, then PP-OCRv6 on the areas that it could not read.
    BuiltinThenPaddle,
    /// The `ocrs` crate with its published models, which read ASCII only. Needs the `ocrs` feature.
    Ocrs,
}

impl Choice {
    /// Every choice.
    pub const ALL: [Self; 4] = [Self::Builtin, Self::Paddle, Self::BuiltinThenPaddle, Self::Ocrs];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Paddle => "paddle",
            Self::BuiltinThenPaddle => "builtin+paddle",
            Self::Ocrs => "ocrs",
        }
    }

    /// What the reader should know about this engine, given what it left unread.
    pub(crate) fn advice(self, unread: &[Unread]) -> Option<&'static str> {
        use UnreadReason::{Illegible, TextTooSmall, UnknownScript};
        let is_words = |area: &Unread| {
            let is_long = area.rect.width >= SHORTEST_WORDS * area.rect.height;
            area.reason == UnknownScript || is_long && matches!(area.reason, Illegible | TextTooSmall)
        };
        match self {
            Self::Builtin if unread.iter().any(is_words) => Some(TRY_PADDLE),
            Self::Ocrs => {
                Some("The ocrs engine reads ASCII only and does not measure confidence, which is given as 0.5.")
            }
            _ => None,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|choice| choice.name() == name).ok_or_else(|| {
            let known = Self::ALL.map(Self::name).join(", ");
            Error::new(ErrorKind::InvalidArgument, format!("there is no OCR engine {name:?}; choose from {known}"))
        })
    }
}
