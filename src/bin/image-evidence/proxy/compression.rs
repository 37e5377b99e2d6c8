//! Unpacks a request's body.

use std::{borrow::Cow, io::Read};

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::refusal::Refusal;

/// In bytes.
const BROTLI_BUFFER: usize = 16 << 10;

/// What `body` holds under this `Content-Encoding`. `None` if that is unknown or the body is damaged, which is then for
/// the upstream to judge.
pub fn unpack<'a>(body: &'a [u8], encoding: &str, limit: usize) -> Result<Option<Cow<'a, [u8]>>, Refusal> {
    let reader: Box<dyn Read + 'a> = match encoding.trim().to_ascii_lowercase().as_str() {
        "" | "identity" => return Ok(Some(body.into())),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(body)),
        "deflate" => Box::new(ZlibDecoder::new(body)),
        "br" => Box::new(brotli_decompressor::Decompressor::new(body, BROTLI_BUFFER)),
        "zstd" => match StreamingDecoder::new(body) {
            Ok(decoder) => Box::new(decoder),
            Err(_) => return Ok(None),
        },
        _ => return Ok(None),
    };
    let mut unpacked = Vec::new();
    match reader.take(limit as u64 + 1).read_to_end(&mut unpacked) {
        Ok(length) if length > limit => Err(Refusal::TooLarge),
        Ok(_) => Ok(Some(unpacked.into())),
        Err(_) => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use flate2::{Compression, read::GzEncoder};
    use proptest::{prelude::*, test_runner::RngSeed};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

        #[test]
        fn a_body_unpacks_within_the_limit_and_damage_never_passes_it(text in "[ab]{1,400}", at: usize, flip in 1_u8..) {
            let (text, mut gzip) = (text.as_bytes(), Vec::new());
            GzEncoder::new(text, Compression::fast()).read_to_end(&mut gzip).unwrap();
            for (encoding, mut body) in [("GZIP", gzip), ("zstd", compress_to_vec(text, CompressionLevel::Fastest))] {
                prop_assert_eq!(unpack(&body, encoding, text.len()), Ok(Some(text.into())));
                prop_assert_eq!(unpack(&body, encoding, text.len() - 1), Err(Refusal::TooLarge));
                let at = at % body.len();
                body[at] ^= flip;
                for encoding in [encoding, "br", "deflate"] {
                    let unpacked = unpack(&body, encoding, text.len()).ok().flatten().unwrap_or_default();
                    prop_assert!(unpacked.len() <= text.len());
                }
            }
        }
    }
}
