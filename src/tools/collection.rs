//! Many images under one name: a folder, or a batch's output.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use super::{arguments::invalid, caller::Caller, reader::Reader};
use crate::{
    Engine, Error, ErrorKind, Evidence,
    evidence::{BATCH_OPENINGS, BatchLine, Rect},
    input,
    query::{self, ImageMatches, Scope},
};

pub(super) enum Collection {
    Folder(PathBuf),
    Batch(PathBuf, BufReader<File>),
}

impl Collection {
    /// `None` for anything else, such as an image, and for a caller whose images are not this machine's files.
    pub fn open(caller: &Caller, name: &Path) -> Option<Self> {
        let path = caller.opens_folders.then(|| input::name::locate(name))?;
        if path.is_dir() {
            return Some(Self::Folder(path));
        }
        let mut file = BufReader::new(path.is_file().then(|| File::open(&path).ok())??);
        let start = file.fill_buf().ok()?;
        BATCH_OPENINGS.iter().any(|opening| start.starts_with(opening.as_bytes())).then_some(Self::Batch(path, file))
    }

    /// A folder that has more than `most` images is refused.
    pub fn find_text(
        self,
        (reader, caller): (&Reader, &Caller),
        phrase: &str,
        scope: &Scope,
        most: usize,
    ) -> Result<ImageMatches, Error> {
        let engine = reader.engine()?;
        let images: Box<dyn Iterator<Item = _>> = match self {
            Self::Folder(folder) => {
                let paths: Vec<_> = input::images_in(&folder).take(most.saturating_add(1)).collect();
                if paths.len() > most {
                    let advice = "name a smaller folder, or the output of `image-evidence batch`";
                    return Err(invalid(format!("this folder has more than {most} images: {advice}")).about(&folder));
                }
                Box::new(paths.into_iter().map(|(path, unlisted)| {
                    let evidence = match unlisted {
                        Some(cause) => Err(Error::new(ErrorKind::Io, cause).about(&path)),
                        None => (caller.load)(&path).and_then(|it| engine.read_unless_cancelled(&it, &caller.cancel)),
                    };
                    (path.to_string_lossy().into_owned(), evidence)
                }))
            }
            Self::Batch(path, file) => {
                Box::new(file.split(b'\n').map_while(Result::ok).zip(1..).map(move |(line, number)| {
                    stored(engine, &line).unwrap_or_else(|| {
                        let name = format!("{}, line {number}", path.display());
                        let error = Error::new(ErrorKind::Corrupt, format!("{name}: this is no record of a batch"));
                        (name, Err(error))
                    })
                }))
            }
        };
        let found = query::find_in_images(images.take_while(|_| caller.cancel.check().is_ok()), phrase, scope);
        caller.cancel.check().and(found)
    }
}

/// The path and evidence in one line of a batch's output, under this engine's masking.
fn stored(engine: &Engine, line: &[u8]) -> Option<(String, Result<Evidence, Error>)> {
    match serde_json::from_slice::<BatchLine<Evidence>>(line).ok()? {
        BatchLine::Error(error) => Some((error.path, Err(Error::new(ErrorKind::Io, error.message)))),
        BatchLine::ImageEvidence(mut evidence) => {
            let size = (evidence.metadata.width, evidence.metadata.height);
            input::check_size(size.0, size.1).ok()?;
            let side = Rect::of_size(size).width.max(Rect::of_size(size).height);
            let is_sound =
                |Rect { x, y, width, height }| [x, y, width, height].iter().all(|it| (-side..=side).contains(it));
            evidence.ocr.blocks.iter().all(|block| is_sound(block.rect)).then_some(())?;
            engine.mask_stored(&mut evidence);
            Some((evidence.source.path.clone().unwrap_or_else(|| evidence.source.sha256.clone()), Ok(evidence)))
        }
    }
}
