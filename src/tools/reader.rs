//! The engine, built when first needed, and the evidence of the latest images.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use crate::{Cancel, Engine, Error, Evidence, Options, Picture};

/// How many images' evidence is kept. Their pixels are not.
const KEPT: usize = 16;

/// A reader's options never change, so an image's digest is all that its cache is keyed on.
pub(super) struct Reader {
    options: Options,
    engine: OnceLock<Engine>,
    latest: Mutex<VecDeque<Arc<Evidence>>>,
}

impl Reader {
    pub fn new(options: Options) -> Self {
        Self { options, engine: OnceLock::new(), latest: Mutex::default() }
    }

    /// A failure is not kept, so a model that the user then fetches is found.
    pub fn engine(&self) -> Result<&Engine, Error> {
        match self.engine.get() {
            Some(engine) => Ok(engine),
            None => Engine::with_options(&self.options).map(|engine| self.engine.get_or_init(|| engine)),
        }
    }

    pub fn read(&self, picture: &Picture, cancel: &Cancel) -> Result<Arc<Evidence>, Error> {
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |evidence: &Arc<Evidence>| evidence.source.sha256 == picture.source().sha256;
        let known = latest().iter().find(|evidence| is_same(evidence)).cloned();
        let evidence = match known {
            Some(evidence) => evidence,
            None => Arc::new(self.engine()?.read_unless_cancelled(picture, cancel)?),
        };
        let mut latest = latest();
        latest.retain(|other| !is_same(other));
        latest.push_front(evidence.clone());
        latest.truncate(KEPT);
        Ok(evidence)
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgb, RgbImage};

    use super::*;

    #[test]
    fn the_same_content_is_read_once() {
        let reader = Reader::new(Options::default());
        let read = |level| {
            reader
                .read(
                    &Picture::from_image(RgbImage::from_pixel(40, 40, Rgb([level; 3])).into()).unwrap(),
                    &Cancel::default(),
                )
                .unwrap()
        };
        let (first, other) = (read(0), read(255));
        assert!(Arc::ptr_eq(&first, &read(0)));
        assert_eq!(other.colors.dominant.0, [255; 3]);
    }
}
