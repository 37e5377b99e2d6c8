//! The exact sides and border of a box whose place is roughly known.
//!
//! Each side is read as a profile: the usual colour of each row or column of pixels, going outward from the fill.

use super::{Canvas, blend::share_between};
use crate::{
    evidence::{Border, Color, Rect},
    geometry::median,
    segment::sample::{median_color, strip_color, usual_color},
};

/// The least width and height of a box, in pixels.
const SMALLEST: i32 = 8;
/// How far a side may be from where it is thought to be, and the widest border: in ems, and at least in pixels.
const REACH: (f32, i32) = (0.33, 4);
/// The ends of a side are left out for this many ems, since they may be rounded.
const CORNER: f32 = 2.0;
/// Colours that differ by no more than this are one: in a lossless image, where gradients are dithered, and a lossy one.
const SAME: (u8, u8) = (2, 5);
/// Compression rings by up to this part of the strongest step nearby.
const RINGING: u8 = 4;
/// A border's colour varies by up to this part of its contrast with the fill: lossless, and lossy.
const BORDER_SPREAD: (u8, u8) = (10, 3);
/// A border on some sides only must differ this much from both the fill and the outside.
const LONE_BORDER: u8 = 8;
/// A pixel that is covered by less than this share is taken for bare.
const LEAST_COVER: f32 = 0.2;
/// Pixels within this of half covered are the smoothing of an edge, and no border of their own.
const NEAR_HALF: f32 = 0.08;

/// One side of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

impl Side {
    /// In CSS's order, which is that of every array of four.
    pub const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];

    /// The row or column `out` pixels past this side of `rect`: 0 is its outermost, and 1 the first outside it.
    pub fn strip(self, rect: Rect, out: i32) -> Rect {
        match self {
            Self::Top => Rect { y: rect.y - out, height: 1, ..rect },
            Self::Right => Rect { x: rect.right() - 1 + out, width: 1, ..rect },
            Self::Bottom => Rect { y: rect.bottom() - 1 + out, height: 1, ..rect },
            Self::Left => Rect { x: rect.x - out, width: 1, ..rect },
        }
    }

    /// The same without `trim` pixels at each end, but never less than its middle.
    pub fn middle(self, rect: Rect, out: i32, trim: i32) -> Rect {
        let strip = self.strip(rect, out);
        strip.grown(-trim.min((strip.width - 1) / 2), -trim.min((strip.height - 1) / 2))
    }
}

/// A box that is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    /// With its border.
    pub rect: Rect,
    /// The y or x of each side, in fractions of a pixel.
    pub edges: [f32; 4],
    /// The colour just inside each side; `None` where the box runs off the image.
    pub inside: [Option<Color>; 4],
    pub fill: Color,
    pub border: Option<Border>,
}

/// The colours across one side.
struct Profile {
    /// Where the fill ends, in pixels past the rough box.
    end: i32,
    /// From the last of the fill outward.
    colors: Vec<Color>,
    /// The step is a level or two, as above a box whose shadow falls downward.
    is_faint: bool,
}

/// A band of one colour round the fill, on one side.
#[derive(Clone, Copy)]
struct Band {
    width: f32,
    /// The colour just past it.
    beyond: Color,
    /// Whether it ends in a step, where a shadow would fade.
    is_sharp: bool,
}

impl Canvas<'_> {
    fn reach(self) -> i32 {
        self.ems(REACH.0).clamp(REACH.1, 4 * REACH.1)
    }

    /// The most that two pixels of one colour differ by.
    pub fn noise(self) -> u8 {
        if self.is_lossy { SAME.1 } else { SAME.0 }
    }

    fn profile(self, rough: Rect, side: Side, fill: Color) -> Option<Profile> {
        let (reach, half) = (self.reach(), rough.width.min(rough.height) / 2);
        let (inward, trim) = ((reach + 2).min(half), self.ems(CORNER).min(half));
        let colors: Vec<Color> =
            (-inward..=2 * reach + 5).map(|out| strip_color(self.pixels, side.middle(rough, out, trim))).collect();
        let at = |out: i32| (out + inward) as usize;
        let step = |out: i32| colors[at(out)].difference(colors[at(out + 1)]);
        let strongest = (-inward..=reach).map(step).max()?;
        let calm = if self.is_lossy { self.noise().max(strongest / RINGING) } else { self.noise() };
        let ends = |calm: u8| (1 - inward..=reach).filter(move |&out| step(out) > calm && step(out - 1) <= calm);
        let of_fill = |calm: u8| {
            ends(calm).filter(|&out| colors[at(out)].difference(fill) <= calm).min_by_key(|out| (out + 1).abs())
        };
        // The side of a gradient, or of a box with a heading strip, has another colour than its middle.
        let clear = of_fill(calm).or_else(|| ends(calm).next());
        let end = clear.or_else(|| of_fill(0).filter(|_| !self.is_lossy))?;
        Some(Profile { end, colors: colors[at(end)..].to_vec(), is_faint: clear.is_none() })
    }

    /// How much of the pixel `colors[1]` is covered by `colors[0]`, if the colours after it are settled.
    fn cover(self, colors: &[Color]) -> f32 {
        let [from, pixel, to, next, ..] = *colors else { return 0.0 };
        let is_settled = u16::from(to.difference(next)) * 4 < u16::from(pixel.difference(to));
        let share = share_between(pixel, to, from, self.noise()).filter(|&share| is_settled && share > LEAST_COVER);
        share.unwrap_or(0.0)
    }

    fn band(self, profile: &Profile, color: Color) -> Option<Band> {
        let colors = &profile.colors;
        let spread = if self.is_lossy { BORDER_SPREAD.1 } else { BORDER_SPREAD.0 };
        let tolerance = self.noise().max(colors[0].difference(color) / spread);
        let is_it = |other: &&Color| other.difference(color) <= tolerance;
        let (start, before) = match is_it(&&colors[1]) {
            true => (1, 0.0),
            false => (2, share_between(colors[1], colors[0], color, tolerance)?),
        };
        let run = colors[start..].iter().take_while(is_it).count();
        let [last, past, next, _] = *colors.get(start + run - 1..)?.first_chunk()?;
        let after = self.cover(&colors[start + run - 1..]);
        let is_sharp = after > 0.0 || u16::from(last.difference(past)) > 2 * u16::from(past.difference(next));
        let band = Band { width: before + run as f32 + after, beyond: if after > 0.0 { next } else { past }, is_sharp };
        (1..=self.reach() as usize).contains(&run).then_some(band)
    }

    /// The border, and its width on each side.
    fn border(self, profiles: &[Option<Profile>; 4]) -> Option<(Border, [f32; 4])> {
        let closed = || profiles.iter().flatten();
        let fill = closed().next()?.colors[0];
        let bands = |color: Color| profiles.each_ref().map(|profile| self.band(profile.as_ref()?, color));
        let (color, bands) = (closed().flat_map(|profile| [profile.colors[1], profile.colors[2]]))
            .filter(|color| color.difference(fill) > self.noise())
            .map(|color| (color, bands(color)))
            .max_by_key(|(color, bands)| (bands.iter().flatten().count(), color.difference(fill)))?;
        let found = || bands.iter().flatten();
        let (width, beyond) = (median(found().map(|band| band.width))?, found().next()?.beyond);
        let share = share_between(color, fill, beyond, self.noise());
        let is_all_round = found().count() >= 3 && found().filter(|band| band.is_sharp).count() >= 2;
        let is_real = if is_all_round {
            width > 1.0 || share.is_none_or(|share| !self.is_lossy && (share - 0.5).abs() > NEAR_HALF)
        } else {
            // A tight shadow is a faint band on some sides, and fades on the others.
            let fades = |profile: &Profile| profile.colors[2].difference(profile.colors[3]) > self.noise();
            let stands_out = color.difference(fill).min(color.difference(beyond)) >= LONE_BORDER;
            let mut others =
                profiles.iter().zip(&bands).filter_map(|(profile, band)| profile.as_ref().filter(|_| band.is_none()));
            let is_shadowed = others.any(|it| fades(it) || it.colors[1].difference(it.colors[2]) > self.noise());
            share.is_none() && stands_out && found().all(|band| band.is_sharp) && !is_shadowed
        };
        let sides = std::array::from_fn(|i| bands[i].is_some() || (is_all_round && profiles[i].is_some()));
        // A shadow may go on in the border's colour.
        let own = |i: usize| bands[i].map(|band| band.width).filter(|own| (own - width).abs() < 0.75);
        let widths = std::array::from_fn(|i| if sides[i] { own(i).unwrap_or(width) } else { 0.0 });
        is_real.then_some((Border { width, color, sides }, widths))
    }

    /// The box that is drawn at about `rough`, if each of its sides shows or lies on the image's edge.
    pub fn frame(self, rough: Rect) -> Option<Frame> {
        let (bounds, rough) = (self.bounds(), rough.intersection(self.bounds()));
        if rough.width.min(rough.height) < SMALLEST {
            return None;
        }
        let usual = usual_color(self.pixels, rough.grown(-2, -2));
        let mut profiles = [const { None }; 4];
        for (profile, side) in profiles.iter_mut().zip(Side::ALL) {
            if bounds.contains(side.strip(rough, 1)) {
                *profile = Some(self.profile(rough, side, usual)?);
            }
        }
        let (faint, clear): (Vec<_>, Vec<_>) = profiles.iter().flatten().partition(|profile| profile.is_faint);
        if clear.is_empty() || faint.len() > 1 {
            return None;
        }
        let border = self.border(&profiles);
        let [top, right, bottom, left]: [f32; 4] = std::array::from_fn(|i| {
            let width = border.map(|(_, widths)| widths[i]).filter(|&width| width > 0.0);
            profiles[i].as_ref().map_or(0.0, |it| it.end as f32 + width.unwrap_or_else(|| self.cover(&it.colors)))
        });
        let edges =
            [rough.y as f32 - top, rough.right() as f32 + right, rough.bottom() as f32 + bottom, rough.x as f32 - left];
        let [top, right, bottom, left] = edges.map(|edge| edge.round() as i32);
        let inside = profiles.each_ref().map(|profile| profile.as_ref().map(|profile| profile.colors[0]));
        // Most of a small box may be its text, and most of a large one its children.
        let rim = || inside.into_iter().flatten();
        let is_usual = self.is_lossy || rim().any(|color| color == usual);
        let frame = Frame {
            rect: Rect::from_edges(left, top, right, bottom).intersection(bounds),
            edges,
            inside,
            fill: if is_usual { usual } else { median_color(rim()) },
            border: border.map(|(border, _)| border),
        };
        (frame.inner().width.min(frame.inner().height) >= SMALLEST / 2).then_some(frame)
    }
}

impl Frame {
    /// The box inside the border.
    pub fn inner(&self) -> Rect {
        let width = |side: usize| self.border.filter(|border| border.sides[side]).map_or(0.0, |border| border.width);
        let inset = |side: usize, sign: f32| (self.edges[side] + sign * width(side)).round() as i32;
        Rect::from_edges(inset(3, 1.0), inset(0, 1.0), inset(1, -1.0), inset(2, -1.0))
    }

    /// Whether no side lies on the image's edge.
    pub fn is_closed(&self) -> bool {
        self.inside.iter().all(Option::is_some)
    }

    /// Whether its fill is surely one colour.
    pub fn is_flat(&self) -> bool {
        self.inside.iter().all(|&color| color == Some(self.fill))
    }
}
