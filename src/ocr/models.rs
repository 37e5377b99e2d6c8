//! The weights of the engines that are not embedded: where they are published, and how they are loaded.
//!
//! The library never downloads. `image-evidence models fetch` does, from this list.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use crate::{Error, ErrorKind, input::sha256};

/// The files that one engine needs.
#[derive(Debug)]
pub struct Pack {
    /// Its name in `image-evidence models fetch NAME`.
    pub name: &'static str,
    /// Who publishes it, and under what licence.
    pub credit: &'static str,
    /// Its files.
    pub files: &'static [ModelFile],
}

/// One published file.
#[derive(Debug)]
pub struct ModelFile {
    /// Its place under the models folder.
    pub path: &'static str,
    /// Its address: whole, or starting with `/` for a file on the Hugging Face hub or a mirror of it.
    pub url: &'static str,
    /// Its length.
    pub bytes: u64,
    /// Its SHA-256, in lower-case hex.
    pub sha256: &'static str,
}

/// PP-OCRv6 small: the detector, the recogniser, and the recogniser's configuration, which lists its characters.
pub const PADDLE: Pack = Pack {
    name: "paddle",
    credit: "PP-OCRv6 small, by PaddlePaddle, under Apache-2.0",
    files: &[
        ModelFile {
            path: "PP-OCRv6_small_det_onnx/inference.onnx",
            url: "/PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/28fe5895c24fd108c19eb3e8479f4ab385fbfc62/inference.onnx",
            bytes: 9_880_512,
            sha256: "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
        },
        ModelFile {
            path: "PP-OCRv6_small_rec_onnx/inference.onnx",
            url: "/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.onnx",
            bytes: 21_159_378,
            sha256: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
        },
        ModelFile {
            path: "PP-OCRv6_small_rec_onnx/inference.yml",
            url: "/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.yml",
            bytes: 150_579,
            sha256: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
        },
    ],
};

/// The detector and recogniser of `ocrs`, from the store that its own examples use.
/// The files on its Hugging Face page are other checkpoints.
pub const OCRS: Pack = Pack {
    name: "ocrs",
    credit: "the ocrs models, by Robert Knight, under CC BY-SA 4.0",
    files: &[
        ModelFile {
            path: "ocrs/text-detection.rten",
            url: "https://ocrs-models.s3-accelerate.amazonaws.com/text-detection.rten",
            bytes: 2_510_284,
            sha256: "f15cfb56bd02c4bf478a20343986504a1f01e1665c2b3a0ad66340f054b1b5ca",
        },
        ModelFile {
            path: "ocrs/text-recognition.rten",
            url: "https://ocrs-models.s3-accelerate.amazonaws.com/text-recognition.rten",
            bytes: 9_716_568,
            sha256: "e484866d4cce403175bd8d00b128feb08ab42e208de30e42cd9889d8f1735a6e",
        },
    ],
};

/// Every pack.
pub const PACKS: [&Pack; 2] = [&PADDLE, &OCRS];

/// A pack's files in a folder. They may be other exports of the models than the published ones.
pub(super) struct Installed {
    pack: &'static Pack,
    folder: PathBuf,
}

impl Installed {
    pub fn new(pack: &'static Pack, folder: Option<&Path>) -> Result<Self, Error> {
        let message = format!("the {} engine needs a folder of models: give --models, or `Options::models`", pack.name);
        Ok(Self { pack, folder: folder.ok_or_else(|| Error::new(ErrorKind::Model, message))?.to_owned() })
    }

    /// An `.onnx` file may stand in for an `.rten` one.
    fn path(&self, file: &ModelFile) -> PathBuf {
        let path = self.folder.join(file.path);
        let export = path.with_extension("onnx");
        if file.path.ends_with(".rten") && !path.exists() && export.exists() { export } else { path }
    }

    pub fn has(&self, file: &ModelFile) -> bool {
        self.path(file).exists()
    }

    /// Tells sets of weights apart by samples of them: a full digest would take longer than a screenshot does.
    pub fn fingerprint(&self, files: &[ModelFile]) -> Result<String, Error> {
        let mut samples = Vec::new();
        for file in files {
            sample(&self.path(file), &mut samples).map_err(|error| self.unreadable(file, &error))?;
        }
        Ok(sha256(&samples)[..8].into())
    }

    pub fn read(&self, file: &ModelFile) -> Result<Vec<u8>, Error> {
        let bytes = fs::read(self.path(file)).map_err(|error| self.unreadable(file, &error))?;
        // A model with a few wrong bytes still loads, and then misreads.
        if bytes.len() as u64 == file.bytes && sha256(&bytes) != file.sha256 {
            return Err(self.damaged(file, "its SHA-256 is not the published one"));
        }
        Ok(bytes)
    }

    pub fn load(&self, file: &ModelFile) -> Result<rten::Model, Error> {
        let loaded = rten::ModelOptions::with_all_ops().prepack_weights(true).load(self.read(file)?);
        let model = loaded.map_err(|error| self.damaged(file, error))?;
        // A file that was cut between two fields parses as a model with nothing in it.
        match (model.input_ids(), model.output_ids()) {
            ([_], [_, ..]) => Ok(model),
            _ => Err(self.damaged(file, "it does not take one image")),
        }
    }

    pub fn damaged(&self, file: &ModelFile, cause: impl Display) -> Error {
        self.error(file, format_args!("is damaged ({cause})"))
    }

    fn unreadable(&self, file: &ModelFile, error: &io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::NotFound => self.error(file, "is missing"),
            _ => self.error(file, format_args!("cannot be read ({error})")),
        }
    }

    fn error(&self, file: &ModelFile, fault: impl Display) -> Error {
        let remedy = format!("image-evidence models fetch {} --models \"{}\"", self.pack.name, self.folder.display());
        Error::new(ErrorKind::Model, format!("the model file {} {fault}; run `{remedy}`", self.path(file).display()))
    }
}

fn sample(path: &Path, samples: &mut Vec<u8>) -> io::Result<()> {
    const PLACES: u64 = 32;
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    samples.extend(length.to_le_bytes());
    for place in 0..PLACES {
        file.seek(SeekFrom::Start(length * place / PLACES))?;
        file.by_ref().take(1024).read_to_end(samples)?;
    }
    Ok(())
}
