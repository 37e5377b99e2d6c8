//! The exact sides and border of a box whose place is roughly known.
//!
//! Each side is read as a profile: the usual colour of each row or column of pixels, going outward from the fill.

use super::{Canvas, border};
use crate::{
    evidence::{Border, Color, Rect},
    segment::sample::{colors_in, median_color, strip_color, usual_color},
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
pub(super) struct Profile {
    /// Where the fill ends, in pixels past the rough box.
    end: i32,
    /// From the last of the fill outward.
    pub colors: Vec<Color>,
    /// The step is a level or two, as above a box whose shadow falls downward.
    is_faint: bool,
}

impl Canvas<'_> {
    pub(super) fn reach(self) -> i32 {
        self.ems(REACH.0).clamp(REACH.1, 4 * REACH.1)
    }

    /// The most that two pixels of one colour differ by.
    pub fn noise(self) -> u8 {
        if self.is_lossy { SAME.1 } else { SAME.0 }
    }

    fn profile(self, rough: Rect, side: Side, fill: Color, dashes: Option<Color>) -> Option<Profile> {
        let (reach, half) = (self.reach(), rough.width.min(rough.height) / 2);
        let (inward, trim) = ((reach + 2).min(half), self.ems(CORNER).min(half));
        let color = |out: i32| {
            let is_dashed = |dash: &Color| {
                out.abs() <= 1 && border::dashes(self, side.middle(rough, out, trim / 2), fill) == Some(*dash)
            };
            dashes.filter(is_dashed).unwrap_or_else(|| strip_color(self.pixels, side.middle(rough, out, trim)))
        };
        let colors: Vec<Color> = (-inward..=2 * reach + 7).map(color).collect();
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

    /// The box that is drawn at about `rough`, if each of its sides shows or lies on the image's edge.
    pub fn frame(self, rough: Rect) -> Option<Frame> {
        let (bounds, rough) = (self.bounds(), rough.intersection(self.bounds()));
        if rough.width.min(rough.height) < SMALLEST {
            return None;
        }
        let usual = usual_color(self.pixels, rough.grown(-2, -2));
        let dashes = (-1..=1).find_map(|out| {
            let [top, bottom] = [Side::Top, Side::Bottom].map(|side| side.middle(rough, out, rough.height / 2));
            border::dashes(self, top, usual).filter(|&dash| border::dashes(self, bottom, usual) == Some(dash))
        });
        let mut profiles = [const { None }; 4];
        for (profile, side) in profiles.iter_mut().zip(Side::ALL) {
            if bounds.contains(side.strip(rough, 1)) {
                *profile = Some(self.profile(rough, side, usual, dashes)?);
            }
        }
        let (faint, clear): (Vec<_>, Vec<_>) = profiles.iter().flatten().partition(|profile| profile.is_faint);
        if clear.is_empty() || faint.len() > 1 {
            return None;
        }
        let border = border::find(self, &profiles);
        let [top, right, bottom, left]: [f32; 4] = std::array::from_fn(|i| {
            let width = border.map(|(_, widths)| widths[i]).filter(|&width| width > 0.0);
            profiles[i]
                .as_ref()
                .map_or(0.0, |it| it.end as f32 + width.unwrap_or_else(|| border::cover(self, &it.colors)))
        });
        let edges =
            [rough.y as f32 - top, rough.right() as f32 + right, rough.bottom() as f32 + bottom, rough.x as f32 - left];
        let [top, right, bottom, left] = edges.map(|edge| edge.round() as i32);
        let inside = profiles.each_ref().map(|profile| profile.as_ref().map(|profile| profile.colors[0]));
        // Most of a small box may be its text, and most of a large one its children.
        let rim = || inside.into_iter().flatten();
        let is_usual = self.is_lossy || rim().any(|color| color.difference(usual) <= self.noise());
        let frame = Frame {
            rect: Rect::from_edges(left, top, right, bottom).intersection(bounds),
            edges,
            inside,
            fill: if is_usual { usual } else { median_color(rim()) },
            border: border.map(|(border, _)| Border { dashed: dashes == Some(border.color), ..border }),
        };
        (frame.inner().width.min(frame.inner().height) >= SMALLEST / 2 && self.has_corners(&frame)).then_some(frame)
    }

    /// Whether the left and right sides meet the top and bottom. A neighbour's side, or a letter's stem, does not.
    fn has_corners(self, frame: &Frame) -> bool {
        let is_even = |strip: Rect| {
            let colors = || colors_in(self.pixels, strip);
            colors().zip(colors().skip(1)).all(|(a, b)| a.difference(b) <= self.noise())
        };
        let (inner, tall) = (frame.inner(), frame.rect.grown(0, 2));
        let is_dashed = frame.border.is_some_and(|border| border.dashed);
        is_dashed
            || [Side::Right, Side::Left].into_iter().filter(|&side| frame.inside[side as usize].is_some()).all(|side| {
                let column = |rect: Rect, out: i32| Rect { y: tall.y, height: tall.height, ..side.strip(rect, out) };
                let (within, beyond) = (column(inner, -1), column(frame.rect, 2));
                let is_gap = frame.is_closed() && is_even(within);
                let runs_on = [inner.y + 1, inner.bottom() - 2].into_iter().all(|y| {
                    let row = Rect { y, height: 1, ..within.union(beyond) };
                    is_even(row) && colors_in(self.pixels, row).all(|color| color == frame.fill)
                });
                let has_top = !is_even(Rect { height: inner.y + 2 - tall.y, ..beyond });
                !(is_gap || runs_on && has_top)
            })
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
