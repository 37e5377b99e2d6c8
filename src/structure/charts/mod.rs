//! Finds charts. Each starts from something that is cheap to look for: a run of evenly spaced numbers, boxes
//! on one baseline, a long sloping stroke, or a slice of a disc. Only then are pixels measured.

mod axis;
mod bar_chart;
mod bars;
mod categories;
mod disc;
mod legend;
mod line_chart;
mod number;
mod page;
mod paint;
mod pie_chart;
mod plot;
mod titles;
mod traces;
mod values;

use self::{axis::Axis, page::Page, plot::Plot};
use super::scene::Scene;
use crate::evidence::{Block, Chart, ChartKind, Orientation, Part, Rect};

struct Finder<'a> {
    page: Page<'a>,
    charts: Vec<Chart>,
}

impl Finder<'_> {
    fn is_vacant(&self, area: Rect) -> bool {
        !self.charts.iter().any(|chart| area.share_inside(chart.rect) > 0.5)
    }

    /// Keeps what `read` finds, with its titles. It returns a chart and the size of its text.
    fn add(&mut self, read: impl FnOnce(&mut Page) -> Option<(Chart, f32)>) {
        let before = self.page.taken.len();
        let Some((mut chart, em)) = self.page.attempt(read) else { return };
        let page = &mut self.page;
        let near = chart.rect.grown((2.6 * em) as i32, (2.6 * em) as i32);
        let labels = page.taken[before..].iter().map(|&index| page.labels[index].rect);
        let axes = labels.filter(|label| label.intersects(near)).fold(chart.rect, Rect::union);
        titles::add(page, &mut chart, axes, em);
        let inside: Vec<usize> = page.free_in(chart.rect).map(|(index, _)| index).collect();
        chart.rect = page.taken[before..].iter().map(|&index| page.labels[index].rect).fold(chart.rect, Rect::union);
        page.take(inside.into_iter().filter(|_| chart.kind != ChartKind::Pie));
        self.charts.push(chart);
    }

    fn add_measured(&mut self, axes: &[Axis], flipped: bool) {
        let plots: Vec<Plot> = axes
            .iter()
            .filter(|axis| self.is_vacant(axis.rect))
            .filter_map(|axis| Plot::beside(&self.page, axis, axes, flipped))
            .collect();
        let is_unused = |page: &Page, plot: &Plot| plot.axis.ticks.iter().all(|&tick| page.is_free(tick));
        for plot in &plots {
            self.add(|page| {
                is_unused(page, plot).then(|| page.take(plot.axis.ticks.iter().copied()))?;
                let (line, bars) = bar_chart::measured(page, plot)?;
                Some((bar_chart::read(page, line, &bars, Some(plot))?, plot.axis.em))
            });
        }
        for plot in plots.iter().filter(|plot| plot.axis.orientation == Orientation::Vertical) {
            self.add(|page| {
                (is_unused(page, plot) && !plot.is_full_of_text(page))
                    .then(|| page.take(plot.axis.ticks.iter().copied()))?;
                Some((line_chart::measured(page, plot)?, plot.axis.em))
            });
        }
    }
}

pub(super) fn find(scene: &Scene, blocks: &mut [Block]) -> Vec<Chart> {
    let mut finder = Finder { page: Page::new(scene, blocks), charts: Vec::new() };
    if finder.page.labels.len() < 2 {
        return Vec::new();
    }
    for disc in disc::find(&finder.page) {
        if finder.is_vacant(disc.circle.rect()) {
            finder.add(|page| pie_chart::read(page, &disc));
        }
    }
    let axes = axis::find(&finder.page);
    finder.add_measured(&axes, false);
    finder.add_measured(&axes, true);
    for (line, bars) in bar_chart::unmeasured(&finder.page) {
        if bars.iter().all(|bar| finder.is_vacant(axis::upright(bar.rect(), line.orientation))) {
            finder.add(|page| Some((bar_chart::read(page, line, &bars, None)?, line.em)));
        }
    }
    for stroke in line_chart::strokes(&finder.page) {
        if finder.is_vacant(stroke) {
            finder.add(|page| Some((line_chart::unmeasured(page, stroke)?, scene.em)));
        }
    }
    let Finder { page, mut charts } = finder;
    page.taken.iter().for_each(|&index| blocks[page.labels[index].block].part_of = Some(Part::Chart));
    charts.sort_by_key(|chart| (chart.rect.y, chart.rect.x));
    charts
}
