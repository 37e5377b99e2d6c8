//! Changes of a box's corners, border and shadow, and of a text's size and weight.

use super::{ChangeKind, Comparison};
use crate::{
    evidence::{Block, Paint, Rect, Shadow},
    geometry::Grid,
    style::{
        elements::frames,
        frame::{Frame, Side},
        lettering::{self, Lettering},
    },
};

/// The most boxes of an image whose styles are compared.
const MAX_BOXES: usize = 400;
/// Two boxes are one before and after if they share this much of their union.
const SAME_BOX: f32 = 0.7;
/// The least change of a radius, in pixels: exactly, and with noise.
const LEAST_RADIUS: (f32, f32) = (1.5, 3.5);
/// The least change of a border's width, in pixels.
const LEAST_WIDTH: f32 = 0.75;
/// The least change of a border's colour, in levels: exactly, and with noise.
const LEAST_COLOR: (u8, u8) = (3, 48);
/// Text at another size is as much higher as it is wider, to within this many pixels, and its ink grows with its area,
/// to within this share.
const SCALED: (f32, f32) = (2.0, 0.16);
/// Text in another weight has at least this share more or less ink for its length.
const REWEIGHTED: f32 = 0.12;

/// The four bands of `outer` that lie round `inner`.
pub(super) fn ring(outer: Rect, inner: Rect) -> [Rect; 4] {
    [
        Rect::from_edges(outer.x, outer.y, outer.right(), inner.y),
        Rect::from_edges(outer.x, inner.bottom(), outer.right(), outer.bottom()),
        Rect::from_edges(outer.x, outer.y, inner.x, outer.bottom()),
        Rect::from_edges(inner.right(), outer.y, outer.right(), outer.bottom()),
    ]
    .map(|part| part.intersection(outer))
}

fn corners(rect: Rect, radius: i32) -> [Rect; 4] {
    let (right, bottom) = (rect.right() - radius, rect.bottom() - radius);
    [(rect.x, rect.y), (right, rect.y), (right, bottom), (rect.x, bottom)].map(|(x, y)| Rect::new(x, y, radius, radius))
}

impl Comparison<'_> {
    /// Boxes that are in both images, near a difference. What one image's evidence has is also tried in the other.
    fn paired_frames(&self) -> Vec<[Frame; 2]> {
        let reach = self.canvases[0].ems(1.0);
        let boxes = self.evidence.iter().flat_map(|evidence| {
            let others =
                evidence.controls.iter().map(|it| it.rect).chain(evidence.layout.regions.iter().map(|it| it.rect));
            let all = evidence.layout.boxes.iter().copied().chain(others);
            all.filter(|rect| self.differing.count(rect.grown(reach, reach)) > 0).take(MAX_BOXES)
        });
        let boxes: Vec<Rect> = boxes.collect();
        let [old, new] = self.canvases.map(|canvas| frames(canvas, &boxes));
        let grid = Grid::new(new.iter().map(|(_, frame)| frame.rect));
        let candidates = old.iter().enumerate().flat_map(|(from, (_, frame))| {
            let (grid, rect) = (&grid, frame.rect);
            grid.touching(rect).map(move |to| (-grid.rect(to).iou(rect), from, to)).filter(|it| -it.0 >= SAME_BOX)
        });
        crate::geometry::assign(candidates)
            .into_iter()
            .map(|(from, to)| [old[from].1.clone(), new[to].1.clone()])
            .collect()
    }

    pub(super) fn compare_styles(&mut self) {
        for [old, new] in self.paired_frames() {
            let [from, to] = [(0, &old), (1, &new)].map(|(side, frame)| {
                let mut paint = self.canvases[side].outline(frame);
                paint.scale_down(1.0);
                paint
            });
            self.compare_paint([&old, &new], &from, &to);
        }
    }

    fn compare_paint(&mut self, [old, new]: [&Frame; 2], from: &Paint, to: &Paint) {
        let is_noisy = self.pair.is_noisy();
        let (both, offset) = (old.rect.union(new.rect), (new.rect.x - old.rect.x, new.rect.y - old.rect.y));
        let differs = |parts: &[Rect]| parts.iter().any(|&part| !part.is_empty() && !self.pair.is_same(part, offset));
        let [before, after] = [from, to].map(|paint| paint.border_radius.unwrap_or_default());
        let radius = before.into_iter().chain(after).fold(0.0, f32::max) as i32;
        let reach = [from, to].iter().filter_map(|paint| paint.box_shadow).map(Shadow::reach).max().unwrap_or(0);
        let mut found = Vec::new();

        // A pill's radius follows its height.
        let is_pill = |radii: [f32; 4], frame: &Frame| 2.0 * radii[0] + 2.0 >= frame.rect.height as f32;
        let least = if is_noisy { LEAST_RADIUS.1 } else { LEAST_RADIUS.0 };
        if (0..4).filter(|&corner| (before[corner] - after[corner]).abs() >= least).count() >= 2
            && !(is_pill(before, old) && is_pill(after, new))
            && differs(&corners(old.rect, radius))
        {
            let parts = corners(both, radius).map(|corner| corner.grown(reach / 2, reach / 2));
            found.push((ChangeKind::Radius { from: before, to: after }, parts.to_vec()));
        }

        let least = if is_noisy { LEAST_COLOR.1 } else { LEAST_COLOR.0 };
        let is_new_border = match (from.border, to.border) {
            (Some(a), Some(b)) => {
                (a.width - b.width).abs() >= LEAST_WIDTH
                    || a.dashed != b.dashed && !is_noisy
                    || a.color.difference(b.color) >= least
            }
            // A border of the fill's colour does not show, so only the fill may have changed.
            (Some(border), None) => border.color.difference(new.fill) >= least,
            (None, Some(border)) => border.color.difference(old.fill) >= least,
            (None, None) => false,
        };
        let sides = Side::ALL.map(|side| side.middle(old.rect, 0, radius).union(side.middle(old.inner(), 0, radius)));
        if is_new_border && differs(&sides) {
            let mut parts = ring(both, old.inner().intersection(new.inner())).to_vec();
            parts.extend(corners(both, radius));
            found.push((ChangeKind::Border { from: from.border, to: to.border }, parts));
        }

        // A shadow on another ground, or round another size of box, has other pixels but the same numbers.
        let is_new_shadow = match (from.box_shadow, to.box_shadow) {
            (Some(a), Some(b)) => !a.is_like(b),
            (a, b) => a != b,
        };
        let below = |frame: &Frame| Side::Bottom.middle(frame.rect, 2, frame.rect.width / 4).grown(0, 1);
        let drop = (0, new.rect.bottom() - old.rect.bottom());
        if is_new_shadow && !self.pair.is_same(below(old), drop) {
            let mut parts = ring(both.grown(reach, reach), both).to_vec();
            parts.extend(corners(both, radius));
            self.shadowed.extend(parts);
            found.push((ChangeKind::Shadow { from: from.box_shadow, to: to.box_shadow }, Vec::new()));
        }
        for (kind, parts) in found {
            self.explained.extend(parts);
            self.report(kind, self.subject_at(new.rect), new.rect);
        }
    }

    /// What became of the font of a text whose letters are the same, and whose pixels are not.
    pub(super) fn font_change(&self, from: &Block, to: &Block) -> Option<ChangeKind> {
        let [old, new] = [(0, from), (1, to)].map(|(side, block)| Lettering::of(self.canvases[side], block));
        let (wider, inkier) = ((new.right - new.left) / (old.right - old.left), new.ink / old.ink.max(1.0));
        let is_as_high = |growth: f32| (to.rect.height as f32 - growth * from.rect.height as f32).abs() <= SCALED.0;
        let (size, weights) = (lettering::size(from), [from, to].map(lettering::weight));
        // The ratio of the widths is surer than either size.
        let mean = (size * lettering::size(to)).sqrt();
        let [from, to] = [mean / wider.sqrt(), mean * wider.sqrt()].map(|size| size.round() as u32);
        if is_as_high(wider) && (inkier / wider.powi(2) - 1.0).abs() <= SCALED.1 && from != to {
            return Some(ChangeKind::FontSize { from, to });
        }
        let heavier = inkier / wider - 1.0;
        let is_reweighted =
            heavier.abs() >= REWEIGHTED && weights[0] != weights[1] && (heavier > 0.0) == (weights[1] > weights[0]);
        (is_as_high(1.0) && is_reweighted).then_some(ChangeKind::FontWeight { from: weights[0], to: weights[1] })
    }
}
