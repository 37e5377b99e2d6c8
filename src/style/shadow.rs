//! Fits CSS's `box-shadow`, a blurred copy of the box, to the colours that fade away from its sides.

use super::{
    Canvas,
    blend::{mix, share},
    frame::{Frame, Side},
};
use crate::{
    evidence::{Color, Shadow},
    segment::sample::strip_color,
};

/// How far a shadow is followed, in ems.
const LONGEST: f32 = 6.0;
/// It has faded once this many ems, and this share of the way so far, bring no further change.
const SETTLED: (f32, f32) = (0.4, 0.35);
/// The least depth of a shadow, in multiples of the image's noise.
const FAINTEST: u8 = 2;
/// A spread is given only if it leaves less than this share of the misfit.
const SPREAD_GAIN: f32 = 0.3;
/// The model must leave less than this share of the squared depths unexplained.
const MOST_MISFIT: f32 = 0.1;
/// A shadow whose channels darken alike to within this many levels is black.
const NEUTRAL: u8 = 4;
/// Fits of one shadow differ by this many pixels and this much opacity, or by this share of either.
const FIT_ERROR: (f32, f32, f32) = (1.0, 0.02, 0.12);
/// The most steps of the search.
const MOST_STEPS: usize = 60;

/// The colours outward from one side, until they stop changing.
struct Fade {
    side: Side,
    colors: Vec<Color>,
    ground: Color,
}

/// `None` when a neighbour, or its shadow, is met first.
fn fade(canvas: Canvas, frame: &Frame, side: Side) -> Option<Fade> {
    // The middle of a side is furthest from where the shadow rounds off.
    let whole = side.strip(frame.rect, 0);
    let strip = |out: i32| side.middle(frame.rect, out, whole.width.max(whole.height) * 3 / 8);
    let first = strip_color(canvas.pixels, strip(1));
    let (mut colors, mut furthest) = (vec![first], 0);
    for out in 2..=canvas.ems(LONGEST) {
        let (color, last) = (strip_color(canvas.pixels, strip(out)), colors[colors.len() - 1]);
        let steepest = colors.get(1).map_or(u8::MAX, |second| second.difference(first).saturating_mul(3));
        let turns_back = color.difference(first).saturating_add(canvas.noise()) < colors[furthest].difference(first);
        if !canvas.bounds().contains(strip(out)) || turns_back || color.difference(last) > steepest.max(8) {
            // Close neighbours leave a gap that is flat, if there is no shadow.
            let is_flat = colors.len() - furthest > 2;
            return is_flat.then(|| Fade { side, ground: colors[furthest], colors });
        }
        if color.difference(first) > colors[furthest].difference(first) {
            furthest = colors.len();
        }
        colors.push(color);
        if (colors.len() - furthest) as f32 > (SETTLED.0 * canvas.em).max(SETTLED.1 * furthest as f32) {
            return Some(Fade { side, ground: colors[furthest], colors });
        }
    }
    None
}

/// The logistic approximation of the normal distribution.
fn normal_share(x: f32) -> f32 {
    1.0 / (1.0 + (-1.5976 * x * (1.0 + 0.04417 * x * x)).exp())
}

/// Offset to the right, offset down, blur and spread, in pixels.
type Shape = [i32; 4];

/// How dark the shadow is at points round the box.
struct Depths {
    /// Half the box's width and height.
    half: (f32, f32),
    /// From the box's middle: x, y, and the depth there as a share of the deepest.
    points: Vec<(f32, f32, f32)>,
}

impl Depths {
    /// The squared misfit of a shape, and the depth that it would have under the box.
    fn fit(&self, [dx, dy, blur, spread]: Shape) -> (f32, f32) {
        let sigma = (blur as f32 / 2.0).max(0.2);
        let along = |at: f32, half: f32| {
            let half = half + spread as f32;
            (normal_share((at + half) / sigma) - normal_share((at - half) / sigma)).max(0.0)
        };
        let (mut product, mut model, mut seen) = (0.0, f32::EPSILON, 0.0);
        for &(x, y, depth) in &self.points {
            let expected = along(x - dx as f32, self.half.0) * along(y - dy as f32, self.half.1);
            (product, model, seen) = (product + expected * depth, model + expected * expected, seen + depth * depth);
        }
        ((seen - product * product / model).max(0.0) / seen, product / model)
    }

    /// Climbs from `start`, changing only the numbers that are `free`.
    fn best(&self, start: Shape, free: [bool; 4]) -> (f32, Shape) {
        let steps = (0..81).map(|code| [1, 3, 9, 27].map(|place| code / place % 3 - 1));
        let steps: Vec<Shape> = steps.filter(|step| (0..4).all(|i| free[i] || step[i] == 0)).collect();
        let mut best = (self.fit(start).0, start);
        for _ in 0..MOST_STEPS {
            let near = steps.iter().map(|step| std::array::from_fn(|i| best.1[i] + step[i]));
            let near = near.filter(|shape: &Shape| shape[2] >= 0).map(|shape| (self.fit(shape).0, shape));
            match near.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|next| next.0 < best.0) {
                Some(next) => best = next,
                None => break,
            }
        }
        best
    }
}

/// The colour that gives `deepest` over `ground` at the least opacity, and that opacity.
fn ink(deepest: Color, ground: Color) -> (Color, f32) {
    let black = Color::default();
    let opacity = share(deepest, ground, black);
    if opacity > 0.0 && mix(ground, black, opacity).difference(deepest) <= NEUTRAL {
        return (black, opacity);
    }
    let needed = |(own, ground): (u8, u8)| {
        f32::from(own.abs_diff(ground)) / f32::from(if own < ground { ground } else { u8::MAX - ground }.max(1))
    };
    let opacity = deepest.0.into_iter().zip(ground.0).map(needed).fold(f32::EPSILON, f32::max);
    (mix(ground, deepest, 1.0 / opacity), opacity)
}

/// The box's shadow, in the image's pixels.
pub(super) fn fit(canvas: Canvas, frame: &Frame) -> Option<Shadow> {
    let closed = Side::ALL.into_iter().zip(frame.inside).filter(|(_, inside)| inside.is_some());
    let fades: Vec<Fade> = closed.filter_map(|(side, _)| fade(canvas, frame, side)).collect();
    let depth = |fade: &Fade| fade.colors[0].difference(fade.ground);
    let main = fades.iter().max_by_key(|fade| depth(fade)).filter(|fade| depth(fade) > FAINTEST * canvas.noise())?;
    let length = main.colors.iter().position(|&color| color == main.ground)? as i32;
    // Light comes from above, and one soft pixel is an edge's smoothing.
    let below = fades.iter().find(|fade| fade.side == Side::Bottom);
    if length < 2 || below.is_some_and(|below| depth(below) < depth(main) / 2) {
        return None;
    }
    let half = (frame.rect.width as f32 / 2.0, frame.rect.height as f32 / 2.0);
    let mut points = Vec::new();
    for fade in &fades {
        // The ground may differ from side to side, but the shadow changes each in one direction.
        let change = |i: usize| i32::from(main.colors[0].0[i]) - i32::from(main.ground.0[i]);
        let deepest = Color(std::array::from_fn(|i| (i32::from(fade.ground.0[i]) + change(i)).clamp(0, 255) as u8));
        points.extend(fade.colors.iter().enumerate().step_by(length as usize / 16 + 1).map(|(index, &color)| {
            let (out, depth) = (index as f32 + 0.5, share(color, fade.ground, deepest));
            match fade.side {
                Side::Top => (0.0, -half.1 - out, depth),
                Side::Right => (half.0 + out, 0.0, depth),
                Side::Bottom => (0.0, half.1 + out, depth),
                Side::Left => (-half.0 - out, 0.0, depth),
            }
        }));
    }
    let depths = Depths { half, points };
    let of = |side: Side| fades.iter().find(|fade| fade.side == side).map(depth);
    let leans = of(Side::Left).zip(of(Side::Right)).is_some_and(|(a, b)| a.abs_diff(b) > FAINTEST * canvas.noise());
    let plain = depths.best([0, length / 4, length * 2 / 3, 0], [leans, true, true, false]);
    let spread = (fades.len() > 2).then(|| depths.best(plain.1, [leans, true, true, true]));
    // Rounding to whole levels is a misfit that no shape removes.
    let rounding = (1.0 / f32::from(depth(main))).powi(2);
    let (misfit, shape) = spread.filter(|spread| spread.0 + rounding < SPREAD_GAIN * plain.0).unwrap_or(plain);
    let (color, opacity) = ink(main.colors[0], main.ground);
    let opacity = (opacity * depths.fit(shape).1 * 100.0).round() / 100.0;
    let [x, y, blur, spread] = shape.map(|length| length as f32);
    (misfit < MOST_MISFIT && opacity <= 1.0).then_some(Shadow { x, y, blur, spread, color, opacity })
}

impl Shadow {
    /// Whether the two differ by no more than two fits of one shadow do.
    pub(crate) fn is_like(self, other: Self) -> bool {
        let lengths = |it: Self| [it.x, it.y, it.blur, it.spread];
        let is_near = |a: f32, b: f32, least: f32| (a - b).abs() <= least.max(FIT_ERROR.2 * a.abs().min(b.abs()));
        lengths(self).into_iter().zip(lengths(other)).all(|(a, b)| is_near(a, b, FIT_ERROR.0))
            && is_near(self.opacity, other.opacity, FIT_ERROR.1)
            && self.color.difference(other.color) <= u8::MAX / 4
    }

    /// How far from the box it shows, in pixels.
    pub(crate) fn reach(self) -> i32 {
        (self.x.abs().max(self.y.abs()) + self.spread + 1.5 * self.blur).ceil() as i32
    }
}
