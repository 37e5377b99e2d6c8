//! The fill around a label, followed pixel by pixel. Unlike a face it reaches into the tips of a diamond, and is not
//! stopped by text that touches an outline; but it leaks through a dashed one, and stops short on a gradient.

use super::{ink::Drawing, text::Phrase};
use crate::structure::plane::{Patch, Pixel, Plane, pixels_of};
use crate::{
    evidence::{Color, Rect},
    geometry::median,
    segment::sample::{background_of, color_at},
};

/// How far a pixel may stray from its fill, in any channel: at least, and at most.
const TOLERANCE: (u8, u8) = (6, 36);
/// It may stray this many times as far as the usual pixel beside the text does.
const NOISE_MARGIN: u8 = 5;
/// How far past its text a fill may reach, in ems: one in the paper's colour, and any other.
const REACH: (f32, f32) = (7.0, 16.0);

pub(super) struct Flood {
    pub patch: Patch,
    pub fill: Color,
    /// The indices of the phrases on it.
    pub phrases: Vec<usize>,
}

/// The bounded fills that hold text.
pub(super) fn find(drawing: &Drawing, phrases: &[Phrase]) -> Vec<Flood> {
    // For each pixel, one more than the index of the flood that reached it.
    let mut owners = Plane::<u16>::new(drawing.area);
    let mut floods: Vec<Option<Flood>> = Vec::new();
    for (index, text) in phrases.iter().map(|phrase| phrase.rect).enumerate().take(usize::from(u16::MAX) - 1) {
        let fill = background_of(drawing.pixels, text);
        let contrast = fill.difference(drawing.paper);
        let is_paper = contrast < TOLERANCE.0;
        let stray = |(x, y): Pixel| color_at(drawing.pixels, x, y).difference(fill);
        let noise = median(pixels_of(Rect { y: text.y - 2, height: 1, ..text }).map(stray)).unwrap_or(0);
        let most = if is_paper { TOLERANCE.1 / 2 } else { contrast / 2 };
        let tolerance =
            noise.saturating_mul(NOISE_MARGIN).saturating_add(TOLERANCE.0).min(most).clamp(TOLERANCE.0, TOLERANCE.1);
        let is_fill = |pixel: Pixel| stray(pixel) <= tolerance;
        let core = text.grown(-text.width / 4, 2).intersection(drawing.area);
        let mut pending: Vec<Pixel> = pixels_of(core).filter(|&pixel| is_fill(pixel)).collect();
        if let Some(known) = pending.iter().find_map(|&pixel| owners.get(pixel).checked_sub(1)) {
            floods[usize::from(known)].iter_mut().for_each(|flood| flood.phrases.push(index));
            continue;
        }
        let reach = drawing.ems(if is_paper { REACH.0 } else { REACH.1 });
        let bounds = text.grown(reach + text.width / 2, reach).intersection(drawing.area);
        let (own, mut pixels, mut has_leaked) = (floods.len() as u16 + 1, Vec::new(), false);
        while let Some((x, y)) = pending.pop().filter(|_| !has_leaked) {
            let owner = owners.get((x, y));
            if owner != own && is_fill((x, y)) {
                has_leaked = owner != 0 || !bounds.contains_point((x, y));
                owners.set((x, y), if owner == 0 { own } else { owner });
                pixels.push((x, y));
                pending.extend([(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]);
            }
        }
        let rect = Rect::around(pixels.iter().map(|&(x, y)| Rect::new(x, y, 1, 1))).filter(|_| !has_leaked);
        floods.push(rect.map(|rect| {
            let is_own = |&pixel: &Pixel| owners.get(pixel) == own || text.contains_point(pixel);
            Flood {
                patch: Patch { rect, pixels: pixels_of(rect).filter(is_own).collect() },
                fill,
                phrases: vec![index],
            }
        }));
    }
    floods.into_iter().flatten().collect()
}
