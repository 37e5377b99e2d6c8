//! The pixels of a file, as they are stored.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, ImageResult, Limits, metadata::Orientation};

use super::{decoded::Decoded, format::Format, header::Header, jpeg};
use crate::Error;

/// Decodes the first frame.
pub(super) fn decode(
    format: Format,
    bytes: &[u8],
    header: &Header,
    warnings: &mut Vec<String>,
) -> Result<Decoded, Error> {
    if format == Format::Jpeg {
        return jpeg::decode(bytes, header, warnings);
    }
    let mut decoded = decode_within_limits(format, bytes, header).map_err(|error| match error {
        ImageError::Unsupported(feature) => format.unsupported(feature),
        ImageError::Limits(_) => format.damaged("it asks for more memory than its size explains"),
        other => format.damaged(std::error::Error::source(&other).unwrap_or(&other)),
    })?;
    if let (Format::Bmp, DynamicImage::ImageRgba8(pixels)) = (format, &mut decoded.image)
        && pixels.pixels().all(|pixel| pixel[3] == 0)
    {
        // Windows programs often leave the fourth byte at zero, and viewers show such bitmaps as opaque.
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(decoded)
}

fn decode_within_limits(format: Format, bytes: &[u8], header: &Header) -> ImageResult<Decoded> {
    // Two copies of the widest pixel, four 32-bit floats, and room for metadata.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(u64::from(header.width) * u64::from(header.height) * 32 + (64 << 20));
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format.codec());
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    // Damaged metadata is no reason to refuse good pixels.
    let icc = decoder.icc_profile().ok().flatten();
    let exif = decoder.exif_metadata().ok().flatten().map(|chunk| match chunk.strip_prefix(b"Exif\0\0") {
        // Some WebP and PNG writers keep the prefix that belongs in JPEG alone.
        Some(fields) => fields.to_vec(),
        None => chunk,
    });
    let orientation = exif.as_deref().and_then(Orientation::from_exif_chunk).or_else(|| decoder.orientation().ok());
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);
    Ok(Decoded { image: DynamicImage::from_decoder(decoder)?, icc, exif, orientation })
}
