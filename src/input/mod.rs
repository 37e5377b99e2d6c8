//! From a file's bytes to an upright sRGB picture and its metadata.

mod alpha;
mod decode;
mod decoded;
mod folder;
mod format;
mod header;
mod jpeg;
mod limits;
pub mod name;
mod probe;
mod profile;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read, Seek},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use image::{DynamicImage, RgbImage};
use sha2::{Digest, Sha256};

pub use self::folder::images_in;
pub(crate) use self::limits::check_size;
pub use self::limits::{MAX_FILE_BYTES, MAX_PIXELS, MAX_SIDE};
use self::{format::Format, profile::Profile};
use crate::{
    Error, ErrorKind,
    evidence::{Color, ColorMode, Metadata, Source},
};

/// A file up to this size is read at once. A longer one has its header checked first.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// An image as the engine sees it: upright, opaque and in sRGB.
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: RgbImage,
    backdrop: Option<Color>,
    source: Source,
    metadata: Metadata,
    warnings: Vec<String>,
}

impl Picture {
    /// Loads an image file. Its format is known by content, whatever its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let loaded = read_file(path).and_then(|bytes| Self::from_bytes(&bytes));
        Ok(loaded.map_err(|error| error.about(path))?.with_path(path))
    }

    /// Loads an image file from a stream, such as standard input.
    pub fn from_reader(reader: impl Read) -> Result<Self, Error> {
        Self::from_bytes(&read_stream(reader)?)
    }

    /// Decodes the bytes of an image file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        limits::check_file(bytes.len() as u64)?;
        let format = Format::of(bytes)?;
        let mut picture = guarded(format, || decode_picture(format, bytes))?;
        picture.source.sha256 = sha256(bytes);
        Ok(picture)
    }

    /// Takes a decoded image as upright and in sRGB.
    pub fn from_image(image: DynamicImage) -> Result<Self, Error> {
        limits::check_size(image.width(), image.height())?;
        let metadata = Metadata {
            width: image.width(),
            height: image.height(),
            format: "raw".into(),
            color_mode: if image.color().has_color() { ColorMode::Rgb } else { ColorMode::Gray },
            color_space: profile::SRGB.into(),
            has_alpha: image.color().has_alpha(),
            dpi: None,
            frames: 1,
        };
        let source = Source { path: None, sha256: sha256(image.as_bytes()) };
        let mut warnings = Vec::new();
        let (pixels, backdrop) = alpha::flatten(image, &mut warnings);
        Ok(Self { pixels, backdrop, source, metadata, warnings })
    }

    fn with_path(mut self, path: &Path) -> Self {
        self.source.path = Some(path.to_string_lossy().into_owned());
        self
    }

    /// The pixels.
    pub fn pixels(&self) -> &RgbImage {
        &self.pixels
    }

    /// The colour that its transparent parts were given, if it has any.
    pub(crate) fn backdrop(&self) -> Option<Color> {
        self.backdrop
    }

    /// Where it came from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its size and encoding.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// What was left out or assumed in decoding it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn decode_picture(format: Format, bytes: &[u8]) -> Result<Picture, Error> {
    let header = probe::header(format, Cursor::new(bytes))?;
    let mut warnings = Vec::new();
    if header.frames > 1 {
        let unit = if format == Format::Tiff { "pages" } else { "frames" };
        warnings.push(format!("Only the first of {} {unit} was read.", header.frames));
    }
    let decoded = decode::decode(format, bytes, &header, &mut warnings)?;
    let (mut pixels, backdrop) = alpha::flatten(decoded.image, &mut warnings);
    let color_space = match header.color_mode {
        ColorMode::Cmyk => "cmyk",
        _ => Profile::of(decoded.icc.as_deref(), header.code_points).convert(&mut pixels, &mut warnings),
    };
    let mut upright = DynamicImage::ImageRgb8(pixels);
    upright.apply_orientation(decoded.orientation);
    let metadata = Metadata {
        width: upright.width(),
        height: upright.height(),
        format: format.name().into(),
        color_mode: header.color_mode,
        color_space: color_space.into(),
        has_alpha: header.has_alpha,
        dpi: header.dpi.or_else(|| header::exif_dpi(decoded.exif?)),
        frames: header.frames,
    };
    Ok(Picture { pixels: upright.into_rgb8(), backdrop, source: Source::default(), metadata, warnings })
}

/// The decoders are not ours, and a damaged file must not take the caller down with them.
fn guarded<T>(format: Format, decode: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(format.damaged("its decoder gave up")))
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io, "this is a folder, not an image; `image-evidence batch` reads folders"));
    }
    let mut file = File::open(path).map_err(unreadable)?;
    let facts = file.metadata().map_err(unreadable)?;
    if !facts.is_file() {
        return read_stream(file);
    }
    if facts.len() > SMALL_FILE_BYTES {
        refuse_early(BufReader::new(&file))?;
        limits::check_file(facts.len())?;
        file.rewind().map_err(unreadable)?;
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn read_stream(mut reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if reader.by_ref().take(SMALL_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)? as u64 == SMALL_FILE_BYTES {
        refuse_early(Cursor::new(&bytes))?;
        reader.take(MAX_FILE_BYTES - SMALL_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    Ok(bytes)
}

/// Refuses what is no image, or too large a one. Other faults wait, since `start` may be only part of the file.
fn refuse_early(mut start: impl BufRead + Seek) -> Result<(), Error> {
    Format::of(start.fill_buf().map_err(unreadable)?)?;
    match header_of(start) {
        Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
        _ => Ok(()),
    }
}

/// The width and height that an image file's header gives, before any EXIF turn. No pixels are decoded.
pub fn stored_size(path: &Path) -> Result<(u32, u32), Error> {
    let header = File::open(path).map_err(unreadable).and_then(|file| header_of(BufReader::new(file)));
    header.map(|header| (header.width, header.height)).map_err(|error| error.about(path))
}

fn header_of(mut file: impl BufRead + Seek) -> Result<header::Header, Error> {
    let format = Format::of(file.fill_buf().map_err(unreadable)?)?;
    guarded(format, || probe::header(format, file))
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Error::new(ErrorKind::NotFound, "no such file"),
        _ => Error::new(ErrorKind::Io, format!("cannot be read: {error}")),
    }
}

/// The SHA-256 of `bytes` in lower-case hex, as [`Source::sha256`] gives it.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
