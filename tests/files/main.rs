//! Files in and evidence out, through the library and the command. One binary, since each is slow to link.
#![cfg(feature = "cli")]

mod batch;
mod collections;
mod command;
mod engines;
mod kinds;
mod mutations;
mod refusals;
mod resume;
mod schema;

use std::{
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

use image_evidence::{
    Engine,
    image::{DynamicImage, ImageFormat},
};
use serde_json::Value;
use tempfile::TempDir;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new().unwrap());

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn kind(name: &str) -> Vec<u8> {
    fs::read(repository("tests/data/kinds").join(name)).unwrap()
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A folder to run the command in.
struct Folder(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    /// Holds the same small image under each of these names.
    fn of_images(names: &[impl AsRef<str>]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        names.iter().for_each(|name| folder.write(name.as_ref(), kind("plain.png")));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_image-evidence"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }
}

impl Run {
    fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, message: &str) {
        assert!(self.status == status && self.stderr.contains(message), "status {}: {}", self.status, self.stderr);
    }
}

/// Each line of a batch's output as its path, and then its error code if it has one.
fn outline(lines: &str) -> Vec<String> {
    let outlined = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        let text = |pointer: &str| record.pointer(pointer).and_then(Value::as_str).map(|text| text.replace('\\', "/"));
        text("/image_evidence/source/path")
            .unwrap_or_else(|| format!("{} {}", text("/error/path").unwrap(), text("/error/code").unwrap()))
    };
    lines.lines().map(outlined).collect()
}
