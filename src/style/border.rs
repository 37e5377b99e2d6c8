//! The border of a box: a band of one colour that the profiles of its sides agree on.

use super::{Canvas, blend::share_between, frame::Profile};
use crate::{
    evidence::{Border, Color, Rect},
    geometry::median,
    segment::sample::colors_in,
};

/// A border's colour varies by up to this part of its contrast with the fill: lossless, and lossy.
const SPREAD: (u8, u8) = (10, 3);
/// A border on some sides only must differ this many levels from both the fill and the outside.
const LONE_BORDER: u8 = 8;
/// A band that is this many times nearer to the outside's colour than to the fill's may be a tight shadow.
const PALE: u8 = 3;
/// A pixel that is covered by less than this share is taken for bare.
const LEAST_COVER: f32 = 0.2;
/// Pixels within this of half covered are the smoothing of an edge, and no border of their own.
const NEAR_HALF: f32 = 0.08;
/// Smoothing or an inner shadow may lie for this many pixels between the fill and the border.
const LONGEST_LEAD: usize = 2;
/// Sides whose widths differ by less than this many pixels have one border.
const SAME_WIDTH: f32 = 0.75;
/// Dashes are looked for in this many pixels of a side. There are at least this many, the longest this many pixels.
const DASHES: (i32, usize, usize) = (64, 2, 12);

/// A band of one colour round the fill, on one side.
#[derive(Clone, Copy)]
struct Band {
    /// From the fill to its start, in pixels.
    lead: f32,
    width: f32,
    /// The colour just past it.
    beyond: Color,
    /// Whether it ends in a step, where a shadow would fade.
    is_sharp: bool,
}

/// How much of the pixel `colors[1]` is covered by `colors[0]`, if the colours after it are settled.
pub(super) fn cover(canvas: Canvas, colors: &[Color]) -> f32 {
    let [from, pixel, to, next, ..] = *colors else { return 0.0 };
    let is_settled = u16::from(to.difference(next)) * 4 < u16::from(pixel.difference(to));
    let share = share_between(pixel, to, from, canvas.noise()).filter(|&share| is_settled && share > LEAST_COVER);
    share.unwrap_or(0.0)
}

/// The colour of the dashes along a strip, if it is dashed at an even pitch.
pub(super) fn dashes(canvas: Canvas, strip: Rect, fill: Color) -> Option<Color> {
    let strip = Rect { width: strip.width.min(DASHES.0), height: strip.height.min(DASHES.0), ..strip };
    let dash = colors_in(canvas.pixels, strip).max_by_key(|color| color.difference(fill))?;
    if canvas.is_lossy || dash.difference(fill) < LONE_BORDER {
        return None;
    }
    let inked: Vec<bool> =
        colors_in(canvas.pixels, strip).map(|it| it.difference(dash) < it.difference(fill)).collect();
    let starts: Vec<usize> = (1..inked.len()).filter(|&at| inked[at] && !inked[at - 1]).collect();
    let pitches = || starts.windows(2).map(|pair| pair[1] - pair[0]);
    let (shortest, longest) = pitches().min().zip(pitches().max())?;
    let is_even = longest - shortest <= 1 && longest <= DASHES.2 && (starts.len() + 2) * longest >= inked.len();
    (starts.len() >= DASHES.1 && is_even).then_some(dash)
}

fn band(canvas: Canvas, colors: &[Color], color: Color) -> Option<Band> {
    let spread = if canvas.is_lossy { SPREAD.1 } else { SPREAD.0 };
    let tolerance = canvas.noise().max(colors[0].difference(color) / spread);
    let is_it = |other: &Color| other.difference(color) <= tolerance;
    let start = 1 + colors[1..=1 + LONGEST_LEAD].iter().position(is_it)?;
    let mut shares = colors[1..start].iter().map(|&pixel| share_between(pixel, colors[0], color, tolerance));
    let before =
        shares.try_fold(0.0, |_, share| share.map(|share| if share > 2.0 * LEAST_COVER { share } else { 0.0 }))?;
    let run = colors[start..].iter().take_while(|other| is_it(other)).count();
    let [last, past, next, _] = *colors.get(start + run - 1..)?.first_chunk()?;
    let after = cover(canvas, &colors[start + run - 1..]);
    (run <= canvas.reach() as usize).then_some(Band {
        lead: (start - 1) as f32 - before,
        width: before + run as f32 + after,
        beyond: if after > 0.0 { next } else { past },
        is_sharp: after > 0.0 || u16::from(last.difference(past)) > 2 * u16::from(past.difference(next)),
    })
}

/// The border, and how far past the fill it ends on each side.
pub(super) fn find(canvas: Canvas, profiles: &[Option<Profile>; 4]) -> Option<(Border, [f32; 4])> {
    let (closed, noise) = (|| profiles.iter().flatten(), canvas.noise());
    let fill = closed().next()?.colors[0];
    let bands = |color: Color| profiles.each_ref().map(|profile| band(canvas, &profile.as_ref()?.colors, color));
    let (color, bands) = (closed().flat_map(|profile| [profile.colors[1], profile.colors[2]]))
        .filter(|color| color.difference(fill) > noise)
        .map(|color| (color, bands(color)))
        .max_by_key(|(color, bands)| (bands.iter().flatten().count(), color.difference(fill)))?;
    let found = || bands.iter().flatten();
    let (width, beyond) = (median(found().map(|band| band.width))?, found().next()?.beyond);
    let share = share_between(color, fill, beyond, noise);
    let is_pale = color.difference(beyond) < color.difference(fill) / PALE;
    let is_all_round = found().count() >= 3 && found().filter(|band| band.is_sharp).count() >= 2;
    let is_real = if is_all_round {
        let is_smoothing = |share: f32| width <= 1.0 && (canvas.is_lossy || (share - 0.5).abs() <= NEAR_HALF);
        share.is_none_or(|share| !is_pale && !is_smoothing(share))
    } else {
        // A tight shadow is a faint band on some sides, and fades on the others.
        let fades = |profile: &Profile| profile.colors[1..4].windows(2).any(|pair| pair[0].difference(pair[1]) > noise);
        let is_shadowed =
            profiles.iter().zip(&bands).any(|(side, band)| band.is_none() && side.as_ref().is_some_and(fades));
        let stands_out = color.difference(fill).min(color.difference(beyond)) >= LONE_BORDER;
        // A narrow gap to a neighbour has the colour of the ground at the other sides.
        let is_ground = |side: &Profile| side.colors[1].difference(color) <= noise;
        let is_gap =
            profiles.iter().zip(&bands).any(|(side, band)| band.is_none() && side.as_ref().is_some_and(is_ground));
        share.is_none() && stands_out && !is_pale && !is_shadowed && !is_gap && found().all(|band| band.is_sharp)
    };
    let sides = std::array::from_fn(|i| bands[i].is_some() || (is_all_round && profiles[i].is_some()));
    // A shadow may go on in the border's colour.
    let end = |band: Band| band.lead + if (band.width - width).abs() < SAME_WIDTH { band.width } else { width };
    let ends = std::array::from_fn(|i| if sides[i] { bands[i].map_or(width, end) } else { 0.0 });
    is_real.then_some((Border { width, color, dashed: false, sides }, ends))
}
