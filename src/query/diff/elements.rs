//! Pairs the controls, regions and shapes of two images.

use image::RgbImage;

use super::{
    ChangeKind, Comparison, Subject,
    pixels::{contrast, shifted},
    styles::ring,
};
use crate::{
    Evidence,
    evidence::{Color, Rect, State},
    geometry::{assign, unpaired},
    render::spelled,
    segment::sample::{color_at, strip_color},
};

/// The most elements of an image, largest first, that are paired. The rest are left to the comparison of areas.
const MAX_ELEMENTS: usize = 400;

/// How far rounded corners, borders and shadows reach from an element's edge, in pixels.
const RIM: i32 = 12;

/// How far from where it was measured an edge is looked for, in pixels.
const EDGE_REACH: i32 = 3;

/// The most that compression changes the brightness of a whole row or column of pixels. Hue bleeds further.
const RINGING: u8 = 14;

pub(super) struct Element {
    pub subject: Subject,
    pub rect: Rect,
    fill: Color,
    state: Option<State>,
}

/// The first text inside a box.
pub(super) fn text_in(evidence: &Evidence, rect: Rect) -> Option<String> {
    evidence.ocr.blocks.iter().find(|block| block.rect.share_inside(rect) > 0.8).map(|block| block.text.clone())
}

pub(super) fn of(evidence: &Evidence, keep: impl Fn(Rect) -> bool) -> Vec<Element> {
    let controls = evidence.controls.iter().map(|c| (spelled(c.kind), c.rect, c.color, c.label.clone(), c.state));
    let regions = evidence.layout.regions.iter().map(|r| (spelled(r.kind), r.rect, r.background, None, None));
    let shapes = evidence.layout.shapes.iter().map(|s| ("shape".to_string(), s.rect, s.fill, None, None));
    let mut elements: Vec<Element> = Vec::new();
    for (kind, rect, fill, label, state) in
        controls.chain(regions).chain(shapes).filter(|e| keep(e.1)).take(MAX_ELEMENTS)
    {
        if elements.iter().all(|other| other.rect.iou(rect) < 0.8) {
            let text = label.or_else(|| text_in(evidence, rect));
            elements.push(Element { subject: Subject { kind, text }, rect, fill, state });
        }
    }
    elements
}

/// The four sides of a box, one pixel thick.
fn sides(rect: Rect) -> [Rect; 4] {
    let (across, down) = (Rect { height: 1, ..rect }, Rect { width: 1, ..rect });
    [across, Rect { y: rect.bottom() - 1, ..across }, down, Rect { x: rect.right() - 1, ..down }]
}

/// Whether a fill ends or a border runs along `side`.
fn has_edge(pixels: &RgbImage, side: Rect) -> bool {
    let across =
        |step: i32| strip_color(pixels, shifted(side, if side.width > side.height { (0, step) } else { (step, 0) }));
    (1 - EDGE_REACH..=EDGE_REACH).any(|step| across(step).difference(across(-EDGE_REACH)) > 4)
}

impl Comparison<'_> {
    pub(super) fn compare_elements(&mut self) {
        let [old, new] = [0, 1].map(|side| {
            let mut elements = of(self.evidence[side], |rect| self.touches(rect));
            // The screen model's box may be a pixel or two off.
            for element in elements.iter_mut().filter(|_| !self.pair.is_noisy()) {
                element.rect = self.canvases[side].frame(element.rect).map_or(element.rect, |frame| frame.rect);
            }
            elements
        });
        let mut candidates = Vec::new();
        for (from, a) in old.iter().enumerate() {
            candidates.extend(new.iter().enumerate().filter_map(|(to, b)| Some((self.distance(a, b)?, from, to))));
        }
        let pairs = assign(candidates);
        pairs.iter().for_each(|&(from, to)| self.compare_pair(&old[from], &new[to]));
        let (old, new) = unpaired(old, new, &pairs);
        let offsets: Vec<_> = self.common_offsets();
        for (elements, kind, sign) in [(old, ChangeKind::Vanished, 0), (new, ChangeKind::Appeared, -1)] {
            for element in elements {
                let rect = element.rect;
                let has_moved = offsets
                    .iter()
                    .any(|&(dx, dy)| self.pair.is_same(shifted(rect, (sign * dx, sign * dy)).grown(2, 2), (dx, dy)));
                let images = [self.pair.before, self.pair.after];
                let (own, other) =
                    if kind == ChangeKind::Appeared { (images[1], images[0]) } else { (images[0], images[1]) };
                // The evidence may have missed it in the other image, so there must be no outline there.
                let edges = |pixels| sides(rect).into_iter().filter(|&side| has_edge(pixels, side)).count();
                if has_moved || self.explained.iter().any(|done| done.contains(rect) && done.iou(rect) > 0.3) {
                    continue;
                } else if let Some(to) = self.switched(&element) {
                    self.explained.push(rect.grown(2, 2));
                    self.report(ChangeKind::State { to }, element.subject, rect);
                } else if edges(own) == 4 && edges(other) < 3 {
                    self.explained.push(rect.grown(2, 2));
                    self.report(kind.clone(), element.subject, rect);
                }
            }
        }
    }

    /// The new state of a checkbox or radio that was recognised in one image alone, if its mark came or went.
    fn switched(&self, element: &Element) -> Option<State> {
        let rect = element.rect;
        let inside = rect.grown(-rect.width / 4, -rect.height / 4);
        let [before, after] = [self.pair.before, self.pair.after].map(|pixels| {
            let middle = color_at(pixels, rect.center().0, rect.center().1);
            let is_marked =
                contrast(pixels, inside) > 60 || (middle.chroma() > 60 && contrast(pixels, rect.grown(-2, -2)) > 60);
            (contrast(pixels, rect.grown(1, 1)) > 40).then_some(is_marked)
        });
        let is_box = element.state.is_some() && rect.width < rect.height * 3 / 2;
        (is_box && before? != after?).then_some(if after? { State::On } else { State::Off })
    }

    fn slack(&self) -> i32 {
        if self.pair.is_noisy() { 3 } else { 1 }
    }

    /// How unlikely it is that `b` is what became of `a`; `None` when it cannot be.
    fn distance(&self, a: &Element, b: &Element) -> Option<(u8, i32)> {
        let gap = (a.rect.x - b.rect.x).abs() + (a.rect.y - b.rect.y).abs();
        let growth = (a.rect.width - b.rect.width).abs() + (a.rect.height - b.rect.height).abs();
        let (same_fill, same_size) = (a.fill.difference(b.fill) <= 8, growth <= 2 * self.slack());
        let same_label = a.subject.text.is_some() && a.subject.text == b.subject.text;
        let rank = if same_label
            && (same_size || (a.subject.kind == b.subject.kind && growth < a.rect.width + a.rect.height))
        {
            0
        } else if same_size && gap <= 2 * self.slack() {
            1
        } else if same_size && same_fill {
            2
        } else if same_fill && a.rect.iou(b.rect) > 0.3 {
            3
        } else {
            return None;
        };
        Some((rank, gap + growth))
    }

    fn compare_pair(&mut self, a: &Element, b: &Element) {
        let guess = (b.rect.x - a.rect.x, b.rect.y - a.rect.y);
        let growth = (a.rect.width - b.rect.width).abs().max((a.rect.height - b.rect.height).abs());
        if let Some(to) =
            b.state.filter(|_| a.state.is_some() && a.state != b.state && !self.pair.is_same(a.rect, guess))
        {
            self.explained.extend([a.rect.grown(2, 2), b.rect.grown(2, 2)]);
            self.report(ChangeKind::State { to }, b.subject.clone(), b.rect);
        } else if growth > self.slack() + 1 {
            // An edge that was only measured differently is in both images, or in neither.
            let distance = |(a, b): (Rect, Rect)| -a.overlap_x(b).min(a.overlap_y(b));
            let mut moved =
                sides(a.rect).into_iter().zip(sides(b.rect)).filter(|&sides| distance(sides) > self.slack()).peekable();
            let (before, after) = (self.pair.before, self.pair.after);
            let has_moved = |(a, b): (Rect, Rect)| {
                let has_left = distance((a, b)) > 2 * EDGE_REACH && !(has_edge(after, a) && has_edge(before, b));
                let differs =
                    distance((a, b)) <= 2 * EDGE_REACH && i64::from(self.differing.count(a.union(b))) >= a.area();
                // JPEG rings beside a long edge, and the rings pass for edges too.
                let repainted = |strip: &Rect| {
                    strip_color(before, *strip).luma().abs_diff(strip_color(after, *strip).luma()) > RINGING
                };
                let halfway = shifted(a, ((b.x - a.x) / 2, (b.y - a.y) / 2));
                let is_real = !self.pair.is_noisy() || [a, halfway, b].iter().any(repainted);
                has_edge(before, a) && has_edge(after, b) && (has_left || differs) && is_real
            };
            if moved.peek().is_some() && moved.all(has_moved) {
                let (all, kept) = (a.rect.union(b.rect).grown(2, 2), a.rect.intersection(b.rect).grown(-RIM, -RIM));
                self.explained.extend(ring(all, kept));
                self.report(ChangeKind::Resized { from: a.rect }, b.subject.clone(), b.rect);
            }
        } else if guess != (0, 0) {
            let outline = a.rect.grown(2, 2);
            let is_exact = !self.pair.is_noisy() && growth == 0;
            let corner = Rect { height: outline.height.min(48), ..outline };
            let offset = if is_exact { guess } else { self.pair.align(corner, guess) };
            let is_small = offset.0.abs().max(offset.1.abs()) <= self.slack();
            if offset != (0, 0) && (!is_small || self.pair.is_same(outline, offset)) {
                self.report_move(b.subject.clone(), a.rect, offset);
            }
        }
    }
}
