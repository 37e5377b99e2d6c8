//! From the file's colour space to sRGB.

use std::sync::Arc;

use image::RgbImage;
use moxcms::{
    CicpProfile, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, TransferCharacteristics,
    Transform8BitExecutor, TransformOptions,
};
use rayon::prelude::*;

pub(super) const SRGB: &str = "srgb";

/// The code point that names no primaries or transfer function, in ITU-T H.273.
const UNSPECIFIED: u8 = 2;

/// Colours that show a change of primaries or of tone curve.
const PROBE: [[u8; 3]; 8] = [[0; 3], [16; 3], [64; 3], [128; 3], [255; 3], [200, 60, 60], [60, 200, 60], [60, 60, 200]];

/// The colour space that an RGB or grey file declares.
pub(super) enum Profile {
    Unstated,
    Unusable,
    Stated(Box<ColorProfile>),
}

impl Profile {
    /// A PNG's `cICP` chunk, if it is understood, comes before its ICC profile, as PNG's third edition has it.
    pub fn of(icc: Option<&[u8]>, code_points: Option<(u8, u8)>) -> Self {
        match code_points.and_then(from_code_points).or_else(|| ColorProfile::new_from_slice(icc?).ok()) {
            Some(profile) => Self::Stated(Box::new(profile)),
            None if icc.is_none() && code_points.is_none() => Self::Unstated,
            None => Self::Unusable,
        }
    }

    /// Converts `pixels` to sRGB, and names the space that they were in.
    pub fn convert(&self, pixels: &mut RgbImage, warnings: &mut Vec<String>) -> &'static str {
        let converted = match self {
            Self::Unstated => Some(SRGB),
            Self::Unusable => None,
            Self::Stated(profile) if is_hdr(profile) => {
                // Without tone mapping, white paper would come out nearly black.
                warnings.push("This is an HDR image. Colours are its stored values, which look duller.".into());
                Some("hdr")
            }
            Self::Stated(profile) if profile.color_space == DataColorSpace::Gray => convert_gray(profile, pixels),
            Self::Stated(profile) => convert_rgb(profile, pixels),
        };
        converted.unwrap_or_else(|| {
            warnings.push("The colour profile could not be used, so colours were taken as sRGB.".into());
            SRGB
        })
    }
}

fn from_code_points((primaries, transfer): (u8, u8)) -> Option<ColorProfile> {
    let code_points = CicpProfile {
        color_primaries: primaries.try_into().ok()?,
        transfer_characteristics: transfer.try_into().ok()?,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    };
    let mut profile = ColorProfile::new_from_cicp(code_points);
    profile.cicp = Some(code_points);
    (is_hdr(&profile) || to_srgb(&profile, Layout::Rgb).is_some() && ![primaries, transfer].contains(&UNSPECIFIED))
        .then_some(profile)
}

fn is_hdr(profile: &ColorProfile) -> bool {
    use TransferCharacteristics::{Hlg, Smpte2084};
    profile.cicp.is_some_and(|code| matches!(code.transfer_characteristics, Smpte2084 | Hlg))
}

fn to_srgb(profile: &ColorProfile, layout: Layout) -> Option<Arc<Transform8BitExecutor>> {
    profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgb, TransformOptions::default()).ok()
}

/// Whether a conversion changes nothing but by rounding. Skipping it keeps flat colours exact.
fn is_negligible(before: &[u8], after: &[u8]) -> bool {
    before.iter().zip(after).all(|(before, after)| before.abs_diff(*after) <= 1)
}

fn convert_rgb(profile: &ColorProfile, pixels: &mut RgbImage) -> Option<&'static str> {
    let transform = to_srgb(profile, Layout::Rgb).filter(|_| profile.color_space == DataColorSpace::Rgb)?;
    let mut probed = PROBE;
    transform.transform(PROBE.as_flattened(), probed.as_flattened_mut()).ok()?;
    if is_negligible(PROBE.as_flattened(), probed.as_flattened()) {
        return Some(SRGB);
    }
    let row_length = pixels.width() as usize * 3;
    let rows = pixels.par_chunks_mut(row_length).with_min_len(64);
    rows.try_for_each_init(
        || vec![0; row_length],
        |stored, row| {
            stored.copy_from_slice(row);
            transform.transform(stored, row).ok()
        },
    )?;
    Some(name_by_primaries(profile))
}

fn convert_gray(profile: &ColorProfile, pixels: &mut RgbImage) -> Option<&'static str> {
    let stored: [u8; 256] = std::array::from_fn(|level| level as u8);
    let mut converted = [[0; 3]; 256];
    to_srgb(profile, Layout::Gray)?.transform(&stored, converted.as_flattened_mut()).ok()?;
    let levels = converted.map(|[_, green, _]| green);
    if is_negligible(&stored, &levels) {
        return Some(SRGB);
    }
    pixels.iter_mut().for_each(|sample| *sample = levels[usize::from(*sample)]);
    Some("icc")
}

/// A profile's own description is free text from the file, so it stays out of the evidence.
fn name_by_primaries(profile: &ColorProfile) -> &'static str {
    let primaries = |of: &ColorProfile| [of.red_colorant, of.green_colorant, of.blue_colorant].map(|c| [c.x, c.y, c.z]);
    let same = |other: &ColorProfile| {
        let (ours, theirs) = (primaries(profile), primaries(other));
        ours.as_flattened().iter().zip(theirs.as_flattened()).all(|(a, b)| (a - b).abs() < 0.005)
    };
    let known = [
        ("display-p3", ColorProfile::new_display_p3 as fn() -> ColorProfile),
        ("adobe-rgb", ColorProfile::new_adobe_rgb),
        ("bt2020", ColorProfile::new_bt2020),
    ];
    known.into_iter().find(|(_, make)| same(&make())).map_or("icc", |(name, _)| name)
}

/// The conversion that a CMYK profile describes.
pub(super) struct Inks(Arc<Transform8BitExecutor>);

impl Inks {
    pub fn new(icc: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(icc).ok()?;
        // moxcms passes four inks in the layout that it calls RGBA.
        to_srgb(&profile, Layout::Rgba).filter(|_| profile.color_space == DataColorSpace::Cmyk).map(Self)
    }

    /// Takes four samples a pixel, with 0 for no ink, and gives three.
    pub fn to_srgb(&self, inks: &[u8]) -> Vec<u8> {
        const PIXELS: usize = 1 << 14;
        let mut rgb = vec![0; inks.len() / 4 * 3];
        inks.par_chunks(4 * PIXELS).zip(rgb.par_chunks_mut(3 * PIXELS)).for_each(|(inks, rgb)| {
            self.0.transform(inks, rgb).expect("both hold the same number of pixels");
        });
        rgb
    }
}
