//! Which of many images show a phrase.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Answer, Scope, TextMatch, find_text};
use crate::{
    Error, Evidence,
    render::{counted, escape},
};

/// The most places that are listed in one image, and the most images that are named as unread.
const MOST_PLACES: usize = 3;
const MOST_FAILURES: usize = 5;

/// The images that show a phrase: first those that show it exactly, then by path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ImageMatches {
    /// What was looked for.
    pub phrase: String,
    /// How many images were searched.
    pub searched: usize,
    /// All that show it.
    pub images: Vec<ImageMatch>,
    /// Why each of the others could not be searched.
    pub failures: Vec<String>,
}

/// One image that shows a phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ImageMatch {
    /// Its path.
    pub path: String,
    /// In how many places.
    pub total: usize,
    /// The best three of them.
    pub matches: Vec<TextMatch>,
}

/// Finds a phrase in many images, each given by its path. Only the last entry for a path counts.
///
/// No evidence is kept, so memory grows only with the paths and the matches.
pub fn find_in_images(
    images: impl IntoIterator<Item = (String, Result<Evidence, Error>)>,
    phrase: &str,
    scope: &Scope,
) -> Result<ImageMatches, Error> {
    super::find::wanted(phrase)?;
    let mut outcomes = BTreeMap::new();
    for (path, evidence) in images {
        let search = |evidence| find_text(&evidence, phrase, scope).map_err(|error| error.about(path.as_ref()));
        let outcome =
            evidence.and_then(search).map(|found| (found.total, found.matches.into_iter().take(MOST_PLACES).collect()));
        outcomes.insert(path, outcome);
    }
    let mut all = ImageMatches { phrase: phrase.into(), searched: 0, images: Vec::new(), failures: Vec::new() };
    for (path, outcome) in outcomes {
        all.searched += usize::from(outcome.is_ok());
        match outcome {
            Ok((0, _)) => {}
            Ok((total, matches)) => all.images.push(ImageMatch { path, total, matches }),
            Err(error) => all.failures.push(error.to_string()),
        }
    }
    all.images.sort_by_key(|image| !image.matches[0].exact);
    Ok(all)
}

impl Answer for ImageMatches {
    fn lines(&self) -> Vec<String> {
        let (count, phrase) = (self.images.len(), escape::quoted(&self.phrase));
        let mut lines = vec![format!("«{phrase} is in {count} of {}»", counted(self.searched, "image"))];
        if !self.failures.is_empty() {
            lines.push(format!("«{} more could not be searched»", self.failures.len()));
            lines.extend(self.failures.iter().take(MOST_FAILURES).map(|why| format!("«{}»", escape::quoted(why))));
        }
        for image in &self.images {
            lines.push(format!("«{}, {}»", escape::quoted(&image.path), counted(image.total, "place")));
            lines.extend(image.matches.iter().map(|found| format!(" {}", found.written())));
        }
        lines
    }
}
