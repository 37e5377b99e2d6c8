//! `--annotate`: saves the image with its evidence drawn over it.

use std::{
    fs,
    io::{self, Cursor},
    path::Path,
};

use image_evidence::{Evidence, Picture, image::ImageFormat, input::name, render};
use same_file::Handle;

use crate::{failure::Failure, paths::handle};

/// Refuses a `target` that is not a PNG's name, or is the input under any name: a link, or standard input's file.
pub fn check(input: &Path, target: &Path) -> Result<(), Failure> {
    let source = if input == Path::new("-") { Handle::stdin().ok() } else { handle(&name::locate(input)) };
    let problem = if source.is_some() && source == handle(target) {
        "is the image being read, which would be lost"
    } else if ImageFormat::from_path(target).ok() != Some(ImageFormat::Png) {
        "must end in .png"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(format!("--annotate {} {problem}", target.display())))
}

pub fn save(picture: &Picture, evidence: &Evidence, target: &Path) -> Result<(), Failure> {
    // `image` writes files through a buffer, and drops the error of its last write.
    let mut png = Cursor::new(Vec::new());
    let encoded = render::annotate(picture, evidence).write_to(&mut png, ImageFormat::Png).map_err(io::Error::other);
    let saved = encoded.and_then(|()| fs::write(target, png.into_inner()));
    saved.map_err(|error| Failure::Failed(format!("cannot write to {}: {error}", target.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_input_is_refused_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, link, other] = ["in.png", "link.png", "other.png"].map(|name| folder.path().join(name));
        fs::write(&input, "a").unwrap();
        fs::write(&other, "a").unwrap();
        fs::hard_link(&input, &link).unwrap();
        for target in [&input, &link, &folder.path().join("./in.png"), &folder.path().join("notes.txt")] {
            assert!(matches!(check(&input, target), Err(Failure::Usage(_))), "{target:?}");
        }
        let quoted = format!("'{}'", input.display());
        assert!(matches!(check(Path::new(&quoted), &input), Err(Failure::Usage(_))));
        assert!(check(&input, &other).is_ok());
        assert!(check(&input, &folder.path().join("new.PNG")).is_ok());
    }
}
