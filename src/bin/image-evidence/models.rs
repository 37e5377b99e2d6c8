//! Downloads the weights of the other OCR engines.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
    time::Duration,
};

use clap::builder::PossibleValuesParser;
use image_evidence::render::printable;
use image_evidence::{
    input::sha256,
    ocr::models::{ModelFile, PACKS},
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::{args::ModelsDir, draft, failure::Failure, stdio};

/// How long a server may say nothing.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download an engine's models from their publisher, or mend them
    Fetch {
        /// The engine; paddle also serves builtin+paddle
        #[arg(value_parser = PossibleValuesParser::new(PACKS.map(|pack| pack.name)))]
        name: String,
        /// The Hugging Face hub, or a mirror of it
        #[arg(
            long,
            value_name = "URL",
            env = "HF_ENDPOINT",
            default_value = "https://huggingface.co",
            hide_env_values = true
        )]
        endpoint: String,
        #[command(flatten)]
        folder: ModelsDir,
    },
}

pub fn run(Command::Fetch { name, endpoint, folder }: &Command) -> Result<(), Failure> {
    let pack = PACKS.into_iter().find(|pack| pack.name == name).expect("clap checked the name");
    let folder = folder.path().ok_or_else(|| Failure::Usage("this user has no cache folder; give --models".into()))?;
    pack.files.iter().try_for_each(|file| fetch(file, endpoint, &folder))?;
    stdio::print(&printable(&format!("{} is ready in {}: {}", pack.name, folder.display(), pack.credit)))
}

fn fetch(file: &ModelFile, endpoint: &str, folder: &Path) -> Result<(), Failure> {
    let path = folder.join(file.path);
    if fs::read(&path).is_ok_and(|bytes| sha256(&bytes) == file.sha256) {
        return Ok(());
    }
    let is_on_hub = file.url.starts_with('/');
    let url = if is_on_hub { format!("{}{}", endpoint.trim_end_matches('/'), file.url) } else { file.url.into() };
    let bytes = download(file, &url).map_err(|cause| {
        let mirror = if is_on_hub { "set HF_ENDPOINT to a mirror, or " } else { "" };
        let advice =
            format!("Try again, {mirror}fetch it on another machine and copy the folder to {}", folder.display());
        Failure::Failed(format!("cannot download {}: {cause}. {advice}", file.path))
    })?;
    let save = || {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut draft = draft::beside(&path)?;
        draft.write_all(&bytes)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&path)?)
    };
    save().map(drop).map_err(|error| Failure::writing(path.display(), &error))
}

/// The file is held in memory until it is known to be right, so that even a killed download leaves nothing.
fn download(file: &ModelFile, url: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let request = ureq::get(url).config().timeout_connect(Some(PATIENCE)).timeout_per_read(Some(PATIENCE)).build();
    let body = request.call()?.into_body().into_reader();
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    let bar = ProgressBar::new(file.bytes).with_style(style).with_prefix(file.path);
    let mut bytes = Vec::new();
    bar.wrap_read(body).take(file.bytes + 1).read_to_end(&mut bytes)?;
    if sha256(&bytes) != file.sha256 {
        return Err(format!("what the server sent does not have the pinned SHA-256, {}", file.sha256).into());
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader},
        net::TcpListener,
        thread,
    };

    use super::*;

    /// The digest is the standard's own example for "abc".
    const FILE: ModelFile = ModelFile {
        path: "pack/model.onnx",
        url: "/owner/pack/resolve/main/model.onnx",
        bytes: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    };

    /// Fetches `FILE` from a server that gives these responses in turn, and returns what it was asked for.
    fn fetch_from(responses: &'static [&str], folder: &Path) -> (Result<(), Failure>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let answer = move |response: &&str| {
            let mut stream = listener.accept().unwrap().0;
            let head: Vec<_> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {response}").unwrap();
            head[0].split(' ').nth(1).unwrap().to_owned()
        };
        let server = thread::spawn(move || responses.iter().map(answer).collect());
        (fetch(&FILE, &endpoint, folder), server.join().unwrap())
    }

    #[test]
    fn a_damaged_file_is_mended_through_a_redirect_and_a_good_one_is_left() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("pack")).unwrap();
        fs::write(folder.path().join(FILE.path), "ab").unwrap();
        let moved = &[
            "302 Found\r\nLocation: /cdn\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
            "200 OK\r\nContent-Length: 3\r\n\r\nabc",
        ];
        let (result, asked) = fetch_from(moved, folder.path());
        assert!(result.is_ok(), "{result:?}");
        assert_eq!(asked, [FILE.url, "/cdn"]);
        assert_eq!(fs::read(folder.path().join(FILE.path)).unwrap(), b"abc");
        assert!(fetch_from(&[], folder.path()).0.is_ok());
    }

    #[test]
    fn a_failed_download_leaves_nothing() {
        let cases: [(&[&str], &str); 4] = [
            (&["200 OK\r\nContent-Length: 3\r\n\r\nab"], "cannot download pack/model.onnx"),
            (&["200 OK\r\nContent-Length: 3\r\n\r\nabd"], "SHA-256"),
            (&["200 OK\r\nContent-Length: 6\r\n\r\nabcabc"], "SHA-256"),
            (&["403 Forbidden\r\nContent-Length: 0\r\n\r\n"], "403"),
        ];
        for (responses, expected) in cases {
            let folder = tempfile::tempdir().unwrap();
            let (result, _) = fetch_from(responses, folder.path());
            assert!(matches!(&result, Err(Failure::Failed(message)) if message.contains(expected)), "{result:?}");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        }
    }
}
