//! One static HTML page for a whole batch, made from its current records.

mod card;

use std::{
    fs::File,
    io::{self, BufRead, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::{history, ordered, progress};
use crate::{draft, failure::Failure};

const HEAD: &str = include_str!("head.html");
const SCRIPT: &str = include_str!("page.js");

/// Near the top of `HEAD`. Only a file that has it is replaced.
const SIGNATURE: &str = r#"<meta name="generator" content="image-evidence report">"#;

pub struct Report {
    path: PathBuf,
}

impl Report {
    /// Checks that the page can be written, before hours go into reading the images.
    pub fn prepare(path: &Path) -> Result<Self, Failure> {
        let mut start = Vec::new();
        let is_replaceable = !path.exists()
            || (path.is_file()
                && File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_ok()
                && (start.is_empty() || String::from_utf8_lossy(&start).contains(SIGNATURE)));
        if !is_replaceable {
            return Err(Failure::Usage(format!("{} exists and is not a report; choose another file", path.display())));
        }
        draft::beside(path).map_err(|error| Failure::writing(path.display(), &error))?;
        Ok(Self { path: path.to_owned() })
    }

    /// The page takes its name only once it is whole.
    pub fn write(self, records: &mut (impl BufRead + Seek), fingerprint: &str, jobs: usize) -> Result<(), Failure> {
        let written = draft::beside(&self.path).and_then(|mut draft: NamedTempFile| {
            write_page(BufWriter::new(&mut draft), records, fingerprint, jobs)?;
            Ok(draft.persist(&self.path)?)
        });
        written.map(drop).map_err(|error| Failure::writing(self.path.display(), &error))
    }
}

fn write_page(
    mut page: impl Write,
    records: &mut (impl BufRead + Seek),
    fingerprint: &str,
    jobs: usize,
) -> io::Result<()> {
    let (count, lines) = history::current_records(records, fingerprint)?;
    // Thumbnails shrink as they multiply, so that a browser can still open the page.
    let thumbnail_width = match count {
        0..=200 => 960,
        201..=2000 => 480,
        2001..=10_000 => 240,
        _ => 120,
    };
    // Browsers hash a script after turning its line ends into newlines.
    let script = SCRIPT.replace("\r\n", "\n");
    page.write_all(HEAD.replace("SCRIPT_DIGEST", &BASE64_STANDARD.encode(Sha256::digest(&script))).as_bytes())?;
    let bar = progress::bar(count, "report");
    let written = ordered::for_each(
        lines,
        jobs,
        |line| card::of(&line?, thumbnail_width),
        |card| {
            bar.inc(1);
            page.write_all(card?.as_bytes())
        },
    );
    bar.finish_and_clear();
    written?;
    writeln!(page, "</main>\n<script>{script}</script>")?;
    page.flush()
}
