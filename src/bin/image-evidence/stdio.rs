//! Standard input and output.

use std::{
    io::{self, Write},
    path::Path,
};

use image_evidence::{Error, Picture, input::name};

use crate::{failure::Failure, sources::Sources};

/// Loads the image that an argument names: `-` for standard input, or anything that a tool takes.
pub fn load(file: &Path) -> Result<Picture, Error> {
    if file == Path::new("-") {
        return Picture::from_reader(io::stdin().lock());
    }
    Sources::for_command().load(file, &name::open)
}

/// Writes a line to standard output. Unlike `println!`, it does not panic when the reader has left.
pub fn print(text: &str) -> Result<(), Failure> {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| Failure::writing("standard output", &error))
}
