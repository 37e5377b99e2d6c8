//! JPEG, through `zune-jpeg` itself: `image` fills a cut-off file with grey and does not say so.

use std::io::{BufRead, Seek};

use image::{DynamicImage, ImageBuffer, metadata::Orientation};
use zune_jpeg::{
    JpegDecoder,
    errors::DecodeErrors,
    zune_core::{
        bytestream::{ZByteReaderTrait, ZCursor},
        colorspace::ColorSpace,
        options::DecoderOptions,
    },
};

use super::{
    decoded::Decoded,
    format::Format,
    header::{Header, tiff_dpi},
    profile::Inks,
};
use crate::{Error, evidence::ColorMode};

pub(super) fn read_header(mut file: impl BufRead + Seek) -> Result<Header, Error> {
    let dpi = match *file.fill_buf().map_err(|error| Format::Jpeg.damaged(error))? {
        // JFIF numbers its units one lower than TIFF does.
        [_, _, 0xFF, 0xE0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit, high, low, ..] => {
            tiff_dpi(u16::from_be_bytes([high, low]).into(), Some(u32::from(unit) + 1))
        }
        _ => None,
    };
    let info = open(file)?.info().expect("the headers are decoded");
    let color_mode = match info.components {
        1 => ColorMode::Gray,
        4 => ColorMode::Cmyk,
        _ => ColorMode::Rgb,
    };
    Ok(Header { color_mode, dpi, ..Header::of_size(info.width.into(), info.height.into())? })
}

pub(super) fn decode(bytes: &[u8], header: &Header, warnings: &mut Vec<String>) -> Result<Decoded, Error> {
    let headers = open(ZCursor::new(bytes))?;
    let (icc, exif) = (headers.icc_profile(), headers.exif().cloned());
    let inks = icc.as_deref().filter(|_| header.color_mode == ColorMode::Cmyk).and_then(Inks::new);
    let output = if inks.is_some() { ColorSpace::CMYK } else { ColorSpace::RGB };
    let mut samples = decode_samples(bytes, output, warnings)?;
    if let Some(inks) = inks {
        // Adobe's files store 255 for no ink.
        samples.iter_mut().for_each(|sample| *sample = !*sample);
        samples = inks.to_srgb(&samples);
    }
    let pixels = ImageBuffer::from_raw(header.width, header.height, samples);
    let image = DynamicImage::ImageRgb8(pixels.ok_or_else(|| Format::Jpeg.damaged("rows are missing"))?);
    let orientation = exif.as_deref().and_then(Orientation::from_exif_chunk).unwrap_or(Orientation::NoTransforms);
    Ok(Decoded { image, icc, exif, orientation })
}

/// Decodes strictly, and if that fails decodes as viewers do, with a warning.
fn decode_samples(bytes: &[u8], output: ColorSpace, warnings: &mut Vec<String>) -> Result<Vec<u8>, Error> {
    let attempt = |bytes: &[u8], strict: bool| {
        let mut decoder = open(ZCursor::new(bytes))?;
        decoder.set_options(options().jpeg_set_out_colorspace(output).set_strict_mode(strict));
        Ok::<_, Error>(decoder.decode())
    };
    match attempt(bytes, true)? {
        Ok(samples) => Ok(samples),
        // Nothing is lost if only the end marker is missing.
        Err(error) if error.is_recoverable_eof() => match is_progressive(bytes)? {
            false => attempt(&[bytes, b"\xFF\xD9"].concat(), true)?.map_err(|_| failed(error)),
            true => Err(failed(error)),
        },
        Err(_) => {
            warnings.push("The JPEG data is damaged, so parts of the image may be missing or wrong.".into());
            attempt(bytes, false)?.map_err(failed)
        }
    }
}

fn is_progressive(bytes: &[u8]) -> Result<bool, Error> {
    Ok(open(ZCursor::new(bytes))?.info().is_some_and(|info| info.sof.is_progressive()))
}

fn open<R: ZByteReaderTrait>(file: R) -> Result<JpegDecoder<R>, Error> {
    let mut decoder = JpegDecoder::new_with_options(file, options());
    decoder.decode_headers().map_err(failed)?;
    Ok(decoder)
}

fn options() -> DecoderOptions {
    DecoderOptions::default().set_strict_mode(false).set_max_width(usize::MAX).set_max_height(usize::MAX)
}

fn failed(error: DecodeErrors) -> Error {
    match error {
        DecodeErrors::Unsupported(scheme) => Format::Jpeg.unsupported(format!("{scheme:?}")),
        error if error.is_recoverable_eof() => Format::Jpeg.damaged("it ends before the picture does"),
        error => Format::Jpeg.damaged(error),
    }
}
