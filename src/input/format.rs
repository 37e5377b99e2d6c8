//! What a file is, known by its first bytes.

use std::fmt::Display;

use image::ImageFormat;

use crate::{Error, ErrorKind};

/// A format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Jpeg,
    WebP,
    Gif,
    Bmp,
    Tiff,
}

impl Format {
    /// The format of the file that begins with `start`, or an error that says what the file is instead.
    pub fn of(start: &[u8]) -> Result<Self, Error> {
        match start {
            [0x89, b'P', b'N', b'G', ..] => Ok(Self::Png),
            [0xFF, 0xD8, 0xFF, ..] => Ok(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Ok(Self::WebP),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Ok(Self::Gif),
            // The zeros are the top of the header's length, and tell a bitmap from text that starts with "BM".
            [b'B', b'M', rest @ ..] if rest.get(13..16) == Some(&[0, 0, 0]) => Ok(Self::Bmp),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Self::Tiff),
            _ => Err(Error::new(ErrorKind::UnsupportedFormat, describe_other(&start[..start.len().min(4096)]))),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
            Self::Bmp => "BMP",
            Self::Tiff => "TIFF",
        }
    }

    pub fn codec(self) -> ImageFormat {
        ImageFormat::from_extension(self.name()).expect("each name is an extension too")
    }

    pub fn damaged(self, cause: impl Display) -> Error {
        let message = format!("the {} file is cut short or damaged ({})", self.name(), one_line(cause));
        Error::new(ErrorKind::Corrupt, message)
    }

    pub fn unsupported(self, feature: impl Display) -> Error {
        let (name, feature) = (self.name(), one_line(feature));
        Error::new(ErrorKind::UnsupportedFormat, format!("this kind of {name} is not read ({feature}); {MAGICK}"))
    }
}

const MAGICK: &str = "convert it to PNG first, for example with `magick FILE out.png`";

/// A decoder's complaint may quote the file, at any length.
fn one_line(text: impl Display) -> String {
    text.to_string().trim().chars().filter(|character| !character.is_control()).take(200).collect()
}

fn describe_other(start: &[u8]) -> String {
    use ImageFormat::{Dds, Hdr, Ico, OpenExr, Qoi};
    let not_read = |name: &str, command: &str| {
        format!("{name} files are not read; convert it to PNG first, for example with `{command}`")
    };
    // The brands of an ISO media file fill its first box.
    let brands = if start.get(4..8) == Some(b"ftyp") { &start[8..start.len().min(64)] } else { &[] };
    let has_brand = |names: &[&[u8]]| brands.chunks(4).any(|brand| names.contains(&brand));
    let text = String::from_utf8_lossy(start).to_lowercase();
    if start.is_empty() {
        "the file is empty".into()
    } else if has_brand(&[b"avif", b"avis"]) {
        not_read("AVIF", "avifdec FILE out.png")
    } else if has_brand(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]) {
        not_read("HEIC", "heif-convert FILE out.png` or, on macOS, `sips -s format png FILE --out out.png")
    } else if !brands.is_empty() || start.starts_with(b"\x1A\x45\xDF\xA3") {
        not_read("Video", "ffmpeg -i FILE -frames:v 1 out.png")
    } else if text.contains("%pdf-") {
        not_read("PDF", "pdftoppm -png -r 150 FILE page")
    } else if text.contains("<html") || text.contains("<!doctype html") {
        "this is an HTML page, not an image; a download may have saved a login or error page".into()
    } else if text.contains("<svg") {
        not_read("SVG", "rsvg-convert FILE -o out.png")
    } else if start.starts_with(b"\xFF\x0A") || start.get(4..8) == Some(b"JXL ") {
        not_read("JPEG XL", "djxl FILE out.png")
    } else if text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the image; run `git lfs pull`".into()
    } else if let Ok(other @ (Ico | OpenExr | Hdr | Qoi | Dds)) = image::guess_format(start) {
        not_read(&other.extensions_str()[0].to_uppercase(), "magick FILE out.png")
    } else {
        "this is not a PNG, JPEG, WebP, GIF, BMP or TIFF image".into()
    }
}
