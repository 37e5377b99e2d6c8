//! A level axis whose labels follow their places, so that any place along it has a label.

use super::{
    axis::Scale,
    calendar::{ASSUMED_YEARS, Calendar},
    categories::Category,
    number,
};
use crate::evidence::Orientation;

/// A label may stand this many ems off its place.
const LABEL_SLACK: f32 = 0.45;
/// At least this share of the labels follow the scale; the others were misread.
const AGREEING: f32 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Ruler {
    pub scale: Scale,
    /// `None` for plain numbers.
    pub calendar: Option<Calendar>,
    /// The place and the value of each label that follows the scale.
    pub ticks: Vec<(f32, f64)>,
    pub unit: String,
}

/// A place in pixels, and the value there.
type Tick = (f32, f64);

/// The scale that most ticks follow, with those ticks and their summed distance from it in pixels.
fn fit(ticks: &[(f32, f64)], logarithmic: bool, slack: f32) -> Option<(Scale, Vec<Tick>, f32)> {
    let off = |scale: Scale, &(place, value): &(f32, f64)| (scale.place(value) - place).abs();
    let half = ticks.len() / 2;
    let guesses =
        (0..half.min(8)).filter_map(|at| Scale::fit(&[ticks[at], ticks[ticks.len() - half + at]], logarithmic));
    let following =
        guesses.map(|scale| ticks.iter().copied().filter(|tick| off(scale, tick) <= 2.0 * slack).collect::<Vec<_>>());
    let following = following.max_by_key(Vec::len)?;
    let scale = Scale::fit(&following, logarithmic).filter(|scale| scale.grows(Orientation::Horizontal))?;
    // Labels that rise in order but unevenly are names, such as the years of a few surveys.
    let is_misread = |at: usize| {
        at > 0 && ticks[at - 1].1 >= ticks[at].1 || ticks.get(at + 1).is_some_and(|next| next.1 <= ticks[at].1)
    };
    let is_even = (0..ticks.len()).all(|at| following.contains(&ticks[at]) || is_misread(at));
    let error = following.iter().map(|tick| off(scale, tick)).sum();
    (is_even && following.len() as f32 >= AGREEING * ticks.len() as f32).then_some((scale, following, error))
}

impl Ruler {
    pub fn of(categories: &[Category], em: f32) -> Option<Self> {
        let slack = 1.0 + LABEL_SLACK * em;
        let is_enough = |ticks: &Vec<(f32, f64)>| ticks.len() >= 2 && 2 * ticks.len() > categories.len();
        if let Some(calendar) =
            Calendar::of(&categories.iter().map(|category| category.text.as_str()).collect::<Vec<_>>())
        {
            let ticks = |year: i64| {
                let (mut laps, mut last) = (0, i64::MIN);
                let tick = |category: &Category| {
                    let count = calendar.count(&category.text, year, 0)?;
                    laps += i64::from(count < std::mem::replace(&mut last, count));
                    Some((category.place, calendar.count(&category.text, year, laps)? as f64))
                };
                categories.iter().filter_map(tick).collect::<Vec<_>>()
            };
            let fits =
                ASSUMED_YEARS.into_iter().map(ticks).filter(is_enough).filter_map(|ticks| fit(&ticks, false, slack));
            let (scale, ticks, _) =
                fits.min_by_key(|(_, ticks, error)| (std::cmp::Reverse(ticks.len()), *error as i32))?;
            return Some(Self { scale, calendar: Some(calendar), ticks, unit: String::new() });
        }
        let numbers: Vec<_> =
            categories.iter().filter_map(|category| Some((category.place, number::parse(&category.text)?))).collect();
        let (values, unit) = number::in_one_unit(&numbers.iter().map(|(_, number)| number).collect::<Vec<_>>());
        let ticks = Some(numbers.iter().map(|(place, _)| *place).zip(values).collect()).filter(is_enough)?;
        let (scale, ticks, _) = fit(&ticks, false, slack).or_else(|| fit(&ticks, true, slack))?;
        Some(Self { scale, calendar: None, ticks, unit: unit.unwrap_or_default() })
    }

    pub fn label(&self, value: f64) -> String {
        self.calendar
            .as_ref()
            .map_or_else(|| format!("{value}{}", self.unit), |calendar| calendar.label(value.round() as i64))
    }

    /// With no more digits than a pixel can tell; a whole number where the place is within a pixel of one.
    pub fn label_at(&self, x: f32) -> String {
        let whole = self.scale.value(x).round() + 0.0;
        let is_whole = self.pitch() >= 2.0 && (self.scale.place(whole) - x).abs() <= 1.5;
        self.label(if is_whole || self.calendar.is_some() { whole } else { self.scale.estimate(None, x) })
    }

    /// The roundest label within `slack` pixels of a place.
    pub fn rough_label_at(&self, x: f32, slack: f32) -> String {
        let (value, reach) = (self.scale.value(x), self.scale.value(x + slack) - self.scale.value(x));
        let candidates = [10.0, 5.0, 2.0, 1.0].map(|steps| number::rounded(value, steps * reach));
        let roundest = candidates.into_iter().find(|round| (round - value).abs() <= reach).unwrap_or(value);
        let is_counted = self.calendar.is_some() || self.whole_step().is_some() && (0.25..1.0).contains(&reach);
        self.label(if is_counted { value.round() } else { roundest })
    }

    /// Pixels from one whole value to the next; 0 on a logarithmic axis.
    pub fn pitch(&self) -> f32 {
        let first = self.ticks[0].1;
        if self.scale.is_logarithmic() { 0.0 } else { self.scale.place(first + 1.0) - self.scale.place(first) }
    }

    /// The least step from one tick to the next, if all ticks are at whole values.
    pub fn whole_step(&self) -> Option<i64> {
        let steps = self.ticks.windows(2).map(|pair| (pair[1].1 - pair[0].1) as i64);
        steps.min().filter(|&step| step > 0 && self.ticks.iter().all(|tick| tick.1.fract() == 0.0))
    }
}
