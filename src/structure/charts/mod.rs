//! Finds charts. Each starts from something that is cheap to look for: a run of evenly spaced numbers, boxes
//! on one baseline, a long sloping stroke, or a slice of a disc. Only then are pixels measured.

mod account;
mod axis;
mod bar_chart;
mod bars;
mod calendar;
mod categories;
mod disc;
mod heat_map;
mod legend;
mod line_chart;
mod number;
mod page;
mod paint;
mod pie_chart;
mod plot;
mod powers;
mod ruler;
mod scatter;
mod second_axis;
mod strokes;
mod titles;
mod traces;
mod values;
mod vertices;

use self::{axis::Axis, page::Page, plot::Plot};
use super::{run::Run, scene::Scene};
use crate::evidence::{Block, Chart, Orientation, Rect};

/// Titles, legends and labels may lie this many ems outside the area that is asked about.
const MARGIN: f32 = 12.0;
/// Its axes may lie this many ems outside.
const AREA_SLACK: f32 = 4.0;

/// A chart, and the text that it accounts for. All other text, such as a note in the plot, stays plain text.
pub(super) struct FoundChart {
    pub chart: Chart,
    /// What the chart's text form writes out: titles, names, categories and printed values.
    pub said: Vec<Run>,
    /// The labels of its axes' ticks, which its values make needless.
    pub ticks: Vec<Run>,
}

struct Finder<'a> {
    page: Page<'a>,
    area: Rect,
    found: Vec<FoundChart>,
}

impl Finder<'_> {
    /// Whether a chart may start from something with this box.
    fn is_vacant(&self, rect: Rect) -> bool {
        let slack = self.page.scene.ems(AREA_SLACK);
        rect.intersects(self.area.grown(slack, slack))
            && !self.found.iter().any(|found| rect.share_inside(found.chart.rect) > 0.5)
    }

    /// Keeps what `read` finds, with its titles. It returns a chart and the size of its text.
    fn add(&mut self, read: impl FnOnce(&mut Page) -> Option<(Chart, f32)>) {
        let before = self.page.taken.len();
        let Some((mut chart, em)) = self.page.attempt(read) else { return };
        let page = &mut self.page;
        let near = chart.rect.grown((categories::REACH * em) as i32, (categories::REACH * em) as i32);
        let labels = page.taken[before..].iter().map(|&index| page.labels[index].rect);
        let axes = labels.filter(|label| label.intersects(near)).fold(chart.rect, Rect::union);
        titles::add(page, &mut chart, axes, em);
        chart.rect = page.taken[before..].iter().map(|&index| page.labels[index].rect).fold(chart.rect, Rect::union);
        self.found.push(account::for_text(page, chart, &page.taken[before..]));
    }

    fn add_measured(&mut self, axes: &[Axis], flipped: bool) {
        let plots: Vec<Plot> = axes
            .iter()
            .filter(|axis| self.is_vacant(axis.rect))
            .filter_map(|axis| Plot::beside(&self.page, axis, axes, flipped))
            .collect();
        let bars = |page: &mut Page, plot: &Plot, right: Option<&Axis>| {
            let (line, bars) = bar_chart::measured(page, plot)?;
            bar_chart::read(page, line, bars, Some(plot), right)
        };
        plots.iter().for_each(|plot| self.add_to_axis(plot, axes, bars));
        let dots_or_lines = |page: &mut Page, plot: &Plot, right: Option<&Axis>| {
            (plot.axis.orientation == Orientation::Vertical && !plot.is_full_of_text(page)).then_some(())?;
            page.attempt(|page| right.is_none().then(|| scatter::read(page, plot))?)
                .or_else(|| line_chart::measured(page, plot, right))
        };
        plots.iter().for_each(|plot| self.add_to_axis(plot, axes, dots_or_lines));
    }

    /// Keeps what `read` finds in a plot, which it is given with any second axis.
    fn add_to_axis(
        &mut self,
        plot: &Plot,
        axes: &[Axis],
        read: impl Fn(&mut Page, &Plot, Option<&Axis>) -> Option<Chart>,
    ) {
        self.add(|page| {
            plot.axis.ticks.iter().all(|&tick| page.is_free(tick)).then(|| page.take_ticks(&plot.axis.ticks))?;
            let right = second_axis::find(page, plot, axes);
            let mut chart = read(page, plot, right)?;
            // Values from the wrong axis are worse than none.
            chart
                .series
                .retain(|series| series.right_axis || !series.name.as_deref().is_some_and(second_axis::says_right));
            chart.series.first()?;
            chart.logarithmic = plot.axis.scale.is_logarithmic();
            if let Some(right) = right {
                let is_used = chart.series.iter().any(|series| series.right_axis);
                if is_used {
                    page.take_ticks(&right.ticks)
                } else {
                    page.take(right.ticks.iter().copied())
                }
                (chart.rect, chart.right_unit) = (chart.rect.union(right.rect), right.unit.clone());
            }
            Some((chart, plot.axis.em))
        });
    }
}

/// The charts in `area`, from the top. The area may be a few ems off, and may leave out titles and legends.
pub(super) fn read(scene: &Scene, blocks: &[Block], area: Rect) -> Vec<FoundChart> {
    let page = Page::new(scene, blocks, area.grown(scene.ems(MARGIN), scene.ems(MARGIN)));
    let mut finder = Finder { page, area, found: Vec::new() };
    if finder.page.labels.len() < 2 {
        return Vec::new();
    }
    for disc in disc::find(&finder.page) {
        if finder.is_vacant(disc.circle.rect()) {
            finder.add(|page| pie_chart::read(page, &disc));
        }
    }
    for numbers in heat_map::find(&finder.page) {
        if finder.is_vacant(numbers) {
            finder.add(|page| heat_map::read(page, numbers));
        }
    }
    let mut axes = axis::find(&finder.page);
    axes.retain(|axis| !heat_map::is_color_bar(&finder.page, axis));
    finder.add_measured(&axes, false);
    finder.add_measured(&axes, true);
    for (line, bars) in bar_chart::unmeasured(&finder.page) {
        if bars.iter().all(|bar| finder.is_vacant(axis::values_down(bar.rect(), line.orientation))) {
            finder.add(|page| Some((bar_chart::read(page, line, bars, None, None)?, line.em)));
        }
    }
    for stroke in line_chart::strokes(&finder.page) {
        if finder.is_vacant(stroke) {
            finder.add(|page| Some((line_chart::unmeasured(page, stroke)?, scene.em)));
        }
    }
    finder.found.sort_by_key(|found| (found.chart.rect.y, found.chart.rect.x));
    finder.found
}
