//! Standard input and output.

use std::{
    io::{self, Write},
    path::Path,
};

use image_evidence::{Error, Picture};

use crate::failure::Failure;

/// Loads the image that an argument names: a path, or `-` for standard input.
pub fn load(file: &Path) -> Result<Picture, Error> {
    if file == Path::new("-") { Picture::from_reader(io::stdin().lock()) } else { Picture::open(file) }
}

/// Writes a line to standard output. Unlike `println!`, it does not panic when the reader has left.
pub fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| Failure::writing("standard output", &error))
}
