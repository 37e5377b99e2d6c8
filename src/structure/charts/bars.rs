//! Measures the bars that stand on a baseline.

use std::ops::Range;

use super::{
    axis::values_down,
    page::Page,
    paint::{Paper, SAME_FILL, Stretch, runs},
};
use crate::{
    evidence::{Color, Orientation, Rect},
    geometry::median,
    segment::sample::median_color,
};

/// Text or a grid line may hide this many ems of a bar.
const LONGEST_COVER: f32 = 1.2;
/// Bars that touch and differ only in height are at least this many ems thick.
const THINNEST_STEP: f32 = 0.6;

/// One fill of a bar, between two places along the value axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub from: f32,
    pub to: f32,
    pub color: Color,
}

#[derive(Clone, Debug)]
pub(super) struct Bar {
    pub across: Range<i32>,
    /// From the baseline out; never empty.
    pub segments: Vec<Segment>,
}

impl Bar {
    pub fn end(&self) -> f32 {
        self.segments[self.segments.len() - 1].to
    }

    pub fn length(&self) -> f32 {
        (self.end() - self.segments[0].from).abs()
    }

    pub fn thickness(&self) -> i32 {
        self.across.end - self.across.start
    }

    pub fn middle(&self) -> f32 {
        (self.across.start + self.across.end) as f32 / 2.0
    }

    /// The turned box between two places.
    pub fn between(&self, a: f32, b: f32) -> Rect {
        Rect::from_edges(self.across.start, a.min(b).round() as i32, self.across.end, a.max(b).round() as i32)
    }

    pub fn rect(&self) -> Rect {
        self.between(self.segments[0].from, self.end())
    }
}

/// Where bars are looked for. Boxes are turned so that values run down them.
#[derive(Clone, Copy)]
pub(super) struct Baseline {
    pub orientation: Orientation,
    pub place: f32,
    pub area: Rect,
    pub paper: Paper,
    pub em: f32,
}

/// The pixels on one side of a baseline.
struct Side<'a> {
    page: &'a Page<'a>,
    line: Baseline,
    /// 1 when bars grow down or to the right, else -1.
    direction: i32,
}

impl Side<'_> {
    fn origin(&self) -> i32 {
        self.line.place.floor() as i32
    }

    fn color(&self, across: i32, out: i32) -> Color {
        let point = values_down(Rect::new(across, self.origin() + self.direction * out, 1, 1), self.line.orientation);
        self.page.color((point.x, point.y))
    }

    /// Pixels from the baseline to the end of the area.
    fn room(&self) -> i32 {
        if self.direction > 0 { self.line.area.bottom() - self.origin() } else { self.origin() - self.line.area.y }
    }

    /// How far the baseline may be from where it was expected, in pixels.
    fn grace(&self) -> i32 {
        2 + (0.15 * self.line.em) as i32
    }

    /// The first stretch of ink out from the baseline, up to `limit`.
    fn foot(&self, across: i32, limit: i32) -> Range<i32> {
        let is_ink = |out: &i32| !self.line.paper.shows(self.color(across, *out));
        let Some(start) = (0..=self.grace()).rfind(is_ink) else { return 0..0 };
        (0..start).rfind(|out| !is_ink(out)).map_or(0, |out| out + 1)
            ..(start..limit).find(|out| !is_ink(out)).unwrap_or(limit)
    }

    /// How far `color` goes on from `start`, over any text or grid line.
    fn reach(&self, across: i32, start: i32, color: Color) -> i32 {
        let (mut end, mut streak) = (start, 2);
        for out in start..self.room() {
            streak = if self.color(across, out).difference(color) <= 2 * SAME_FILL { streak + 1 } else { 0 };
            if streak >= 3 {
                end = out + 1;
            } else if (out - end) as f32 > LONGEST_COVER * self.line.em {
                break;
            }
        }
        end
    }

    /// Parts a run of one colour into level-topped bars; none when its top slopes, as an area's does.
    fn plateaus(&self, run: &Stretch, start: i32) -> Vec<Range<i32>> {
        let ends: Vec<i32> = run.span.clone().map(|across| self.reach(across, start, run.color)).collect();
        let mut at = run.span.start;
        let mut level: Vec<Range<i32>> = Vec::new();
        for steady in ends.chunk_by(|a, b| (a - b).abs() <= 1) {
            let span = at..at + steady.len() as i32;
            at = span.end;
            if span.len() as f32 >= THINNEST_STEP * self.line.em && (steady[0] - steady[steady.len() - 1]).abs() <= 2 {
                level.push(span);
            }
        }
        let end_of = |span: &Range<i32>| ends[(span.start.midpoint(span.end) - run.span.start) as usize];
        let all_differ = level.windows(2).all(|pair| (end_of(&pair[0]) - end_of(&pair[1])).abs() > 1);
        let narrowest = level.iter().map(|span| span.len() as i32).min().unwrap_or(1);
        let are_alike = median(level.iter().map(|span| span.len() as i32))
            .is_some_and(|usual| 4 * usual <= 5 * narrowest)
            && level.iter().all(|span| span.len() as i32 <= 4 * narrowest);
        if level.len() >= 3
            && all_differ
            && are_alike
            && 10 * level.iter().map(Range::len).sum::<usize>() >= 9 * ends.len()
        {
            // Bars of one height that touch make one wide plateau.
            let cut = |span: Range<i32>| {
                let (width, count) = (span.len() as i32, (span.len() as i32 + narrowest / 2) / narrowest);
                (0..count).map(move |i| span.start + width * i / count..span.start + width * (i + 1) / count)
            };
            return level.into_iter().flat_map(cut).collect();
        }
        let usual = median(ends.iter().copied()).unwrap_or(0);
        let slack = 2 + (ends.len() as i32 / 6).min(self.line.em as i32 / 2);
        let is_level = 2 * ends.iter().filter(|&&end| (end - usual).abs() <= slack).count() >= ends.len();
        Vec::from_iter(is_level.then(|| run.span.clone()))
    }

    fn bar(&self, across: Range<i32>, start: i32, color: Color) -> Option<Bar> {
        let (paper, width) = (self.line.paper, across.len() as i32);
        // Text and whiskers keep to the middle.
        let samples = [2, 3, 5, 10, 15, 17, 18].map(|twentieths| across.start + width * twentieths / 20);
        let (mut colors, mut blank) = (Vec::new(), 0);
        for out in start..self.room() {
            let mut row = samples.map(|across| self.color(across, out));
            let usual = *row.select_nth_unstable_by_key(3, |color| (color.luma(), *color)).1;
            let last = colors.last().copied().unwrap_or(color);
            let goes_on = !paper.shows(last) && row.iter().filter(|other| other.difference(last) <= 4).count() >= 3;
            colors.push(if goes_on { last } else { usual });
            blank = if paper.shows(usual) && !goes_on { blank + 1 } else { 0 };
            if blank as f32 > self.line.em {
                break;
            }
        }
        let mut fills: Vec<Stretch> = Vec::new();
        for run in runs(&colors, 3).into_iter().filter(|run| !paper.shows(run.color)) {
            let same = fills.iter().rposition(|fill| fill.color.difference(run.color) <= SAME_FILL);
            let end = fills.last().map_or(0, |fill| fill.span.end);
            let is_broken =
                colors[end as usize..run.span.start as usize].iter().filter(|&&c| paper.shows(c)).count() > 2;
            match same.filter(|&at| (run.span.start - fills[at].span.end) as f32 <= LONGEST_COVER * self.line.em) {
                Some(at) if !is_broken || run.span.len() as f32 >= self.line.em => {
                    fills.truncate(at + 1);
                    fills[at].span.end = run.span.end;
                }
                _ if is_broken && !fills.is_empty() || run.span.start - end > 2 * self.grace() + 2 => break,
                _ => fills.push(run),
            }
        }
        if fills.is_empty() {
            let stub = colors.iter().take_while(|&&color| !paper.shows(color)).count() as i32;
            fills.extend((1..=4).contains(&stub).then_some(Stretch { span: 0..stub, color }));
        }
        // An edge lies in the middle of the blur or outline that follows a fill.
        let rim = |end: i32| colors[end as usize..].iter().take(3).take_while(|&&color| !paper.shows(color)).count();
        let place = |out: f32| self.origin() as f32 + 0.5 + self.direction as f32 * (start as f32 + out - 0.5);
        let mut from = self.line.place;
        let segment = |(at, fill): (usize, &Stretch)| {
            let past = fills.get(at + 1).map_or(rim(fill.span.end) as i32, |next| next.span.start - fill.span.end);
            let to = place(fill.span.end as f32 + past as f32 / 2.0);
            Segment { from: std::mem::replace(&mut from, to), to, color: fill.color }
        };
        let segments: Vec<Segment> = fills.iter().enumerate().map(segment).collect();
        (!segments.is_empty()).then_some(Bar { across, segments })
    }

    fn bars(&self) -> Vec<Bar> {
        let (area, limit) = (self.line.area, (self.grace() + 8).min(self.room()));
        let feet: Vec<Range<i32>> = (area.x..area.right()).map(|across| self.foot(across, limit)).collect();
        // The axis line is the lowest ink that much of the baseline has.
        let low = feet.iter().filter(|foot| foot.end <= self.grace() + 2).count();
        let is_common = |end: &i32| 6 * feet.iter().filter(|foot| foot.end == *end).count() > low;
        let start = (1..=self.grace() + 2).find(is_common).unwrap_or(0);
        let fill = |(across, foot): (i32, &Range<i32>)| {
            let outs = foot.start.max(start)..foot.end.min(start.max(foot.start) + 7);
            let is_bare = outs.is_empty();
            if is_bare { self.line.paper.plot } else { median_color(outs.map(|out| self.color(across, out))) }
        };
        let fills: Vec<Color> = (area.x..).zip(&feet).map(fill).collect();
        let mut bars = Vec::new();
        for run in runs(&fills, 2.max((0.2 * self.line.em) as usize)) {
            if !self.line.paper.shows(run.color) {
                let start = start.max(feet[run.span.start.midpoint(run.span.end) as usize].start);
                let run = Stretch { span: run.span.start + area.x..run.span.end + area.x, ..run };
                bars.extend(self.plateaus(&run, start).into_iter().filter_map(|span| self.bar(span, start, run.color)));
            }
        }
        self.rejoin_halves(&mut bars);
        bars
    }

    /// Joins the bars that a grid line, drawn over them, has cut lengthwise.
    fn rejoin_halves(&self, bars: &mut Vec<Bar>) {
        let are_halves = |a: &Bar, b: &Bar| {
            (b.across.start - a.across.end) as f32 <= 2.0 + 0.15 * self.line.em
                && (a.end() - b.end()).abs() <= 2.0
                && a.segments[0].color.difference(b.segments[0].color) <= SAME_FILL
        };
        if 4 * bars.windows(2).filter(|pair| are_halves(&pair[0], &pair[1])).count() >= bars.len() {
            bars.dedup_by(|b, a| {
                let joins = are_halves(a, b) && (a.thickness() - b.thickness()).abs() <= 2 + b.thickness() / 2;
                a.across.end = if joins { b.across.end } else { a.across.end };
                joins
            });
        }
    }
}

/// The bars of one thickness on both sides of a baseline, in order across it.
pub(super) fn on(page: &Page, line: Baseline) -> Vec<Bar> {
    if !(line.area.y as f32..line.area.bottom() as f32).contains(&line.place) {
        return Vec::new();
    }
    let mut bars: Vec<Bar> = [-1, 1].into_iter().flat_map(|direction| Side { page, line, direction }.bars()).collect();
    let alike = |a: i32, b: i32| (a - b).abs() <= 2 + a.max(b) / 5;
    let mut thicknesses: Vec<i32> = bars.iter().map(Bar::thickness).collect();
    thicknesses.sort_unstable();
    thicknesses.dedup();
    let weight = |thickness: i32| {
        let like = bars.iter().filter(|bar| alike(bar.thickness(), thickness) && bar.length() > 0.5 * line.em);
        like.map(|bar| (bar.length() * bar.thickness() as f32).sqrt()).sum::<f32>() as i64
    };
    let usual = thicknesses.into_iter().max_by_key(|&thickness| weight(thickness)).unwrap_or(0);
    bars.retain(|bar| alike(bar.thickness(), usual));
    bars.sort_by_key(|bar| bar.across.start);
    // A bar may reach a little past the baseline.
    bars.dedup_by(|b, a| {
        let is_stub = b.across.start < a.middle() as i32 && a.length().min(b.length()) <= 0.4 * line.em + 2.0;
        if is_stub && b.length() > a.length() {
            std::mem::swap(a, b);
        }
        is_stub
    });
    bars
}
