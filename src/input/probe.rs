//! Reads each format's header, much of which `image`'s common decoder interface leaves out.

use std::io::{BufRead, Seek};

use tiff::{TiffError, decoder::ifd::Value, tags::Tag};

use super::{
    format::Format,
    header::{Header, tiff_dpi, whole_dpi},
    jpeg,
};
use crate::{Error, evidence::ColorMode};

const INCHES_PER_METRE: f64 = 1.0 / 0.0254;

/// Counting stops here, so that a file of nothing but empty frames is still quick.
const MOST_FRAMES: u32 = 100_000;

/// Reads the header, and refuses an image past the limits as soon as its size is known.
pub(super) fn header(format: Format, file: impl BufRead + Seek) -> Result<Header, Error> {
    match format {
        Format::Png => read_png(file),
        Format::Jpeg => jpeg::read_header(file),
        Format::WebP => read_webp(file),
        Format::Gif => read_gif(file),
        Format::Bmp => read_bmp(file),
        Format::Tiff => read_tiff(file),
    }
}

fn read_png(file: impl BufRead + Seek) -> Result<Header, Error> {
    let damaged = |error| Format::Png.damaged(error);
    let mut decoder = png::Decoder::new(file);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let plain = Header::of_size(width, height)?;
    let reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    let density = info.pixel_dims.filter(|density| density.unit == png::Unit::Meter);
    Ok(Header {
        color_mode: match info.color_type {
            png::ColorType::Grayscale | png::ColorType::GrayscaleAlpha => ColorMode::Gray,
            png::ColorType::Indexed => ColorMode::Indexed,
            png::ColorType::Rgb | png::ColorType::Rgba => ColorMode::Rgb,
        },
        has_alpha: info.trns.is_some() || matches!(info.color_type.samples(), 2 | 4),
        dpi: density.and_then(|density| whole_dpi(f64::from(density.xppu) / INCHES_PER_METRE)),
        frames: info.animation_control.map_or(1, |animation| animation.num_frames.max(1)),
        code_points: info.coding_independent_code_points.map(|code| (code.color_primaries, code.transfer_function)),
        ..plain
    })
}

fn read_webp(file: impl BufRead + Seek) -> Result<Header, Error> {
    let decoder = image_webp::WebPDecoder::new(file).map_err(|error| Format::WebP.damaged(error))?;
    let (width, height) = decoder.dimensions();
    Ok(Header {
        has_alpha: decoder.has_alpha(),
        frames: decoder.num_frames().max(1),
        ..Header::of_size(width, height)?
    })
}

fn read_gif(file: impl BufRead) -> Result<Header, Error> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(file).map_err(|error| Format::Gif.damaged(error))?;
    let mut header = Header::of_size(decoder.width().into(), decoder.height().into())?;
    header.color_mode = ColorMode::Indexed;
    header.has_alpha = matches!(decoder.next_frame_info(), Ok(Some(frame)) if frame.transparent.is_some());
    while header.frames < MOST_FRAMES && matches!(decoder.next_frame_info(), Ok(Some(_))) {
        header.frames += 1;
    }
    Ok(header)
}

/// Offsets are those of `BITMAPINFOHEADER` and its successors. The older 12-byte header has 16-bit sizes.
fn read_bmp(mut file: impl BufRead + Seek) -> Result<Header, Error> {
    let start = file.fill_buf().map_err(|error| Format::Bmp.damaged(error))?;
    let field = |offset: usize, length: usize| {
        let bytes =
            start.get(offset..offset + length).ok_or_else(|| Format::Bmp.damaged("its header is incomplete"))?;
        Ok::<_, Error>(bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)))
    };
    let (mut header, bits) = if field(14, 4)? == 12 {
        (Header::of_size(field(18, 2)?, field(20, 2)?)?, field(24, 2)?)
    } else {
        // A negative height means that rows run from the top.
        let plain = Header::of_size(field(18, 4)?, field(22, 4)?.cast_signed().unsigned_abs())?;
        (Header { dpi: whole_dpi(f64::from(field(38, 4)?) / INCHES_PER_METRE), ..plain }, field(28, 2)?)
    };
    header.color_mode = if bits <= 8 { ColorMode::Indexed } else { ColorMode::Rgb };
    header.has_alpha = image::codecs::bmp::BmpDecoder::new(file)
        .is_ok_and(|decoder| image::ImageDecoder::color_type(&decoder).has_alpha());
    Ok(header)
}

fn read_tiff(file: impl BufRead + Seek) -> Result<Header, Error> {
    use tiff::ColorType::{CMYK, Gray, GrayA, RGBA};
    let failed = |error| match error {
        TiffError::UnsupportedError(feature) => Format::Tiff.unsupported(feature),
        other => Format::Tiff.damaged(other),
    };
    let mut decoder = tiff::decoder::Decoder::new(file).map_err(failed)?;
    let (width, height) = decoder.dimensions().map_err(failed)?;
    let mut header = Header::of_size(width, height)?;
    let color = decoder.colortype().map_err(failed)?;
    header.has_alpha = matches!(color, GrayA(_) | RGBA(_));
    header.color_mode = match color {
        Gray(_) | GrayA(_) => ColorMode::Gray,
        CMYK(_) => ColorMode::Cmyk,
        _ => ColorMode::Rgb,
    };
    if let Ok(Some(Value::Rational(dots, length))) = decoder.find_tag(Tag::XResolution) {
        let unit = decoder.find_tag_unsigned(Tag::ResolutionUnit).ok().flatten();
        header.dpi = tiff_dpi(f64::from(dots) / f64::from(length), unit);
    }
    while header.frames < MOST_FRAMES && decoder.more_images() {
        header.frames += 1;
        if decoder.next_image().is_err() {
            break;
        }
    }
    Ok(header)
}
