//! What lies behind a line of text, which changes where part of it is highlighted.

use std::ops::Range;

use image::RgbImage;

use crate::{
    evidence::{Color, Rect},
    segment::sample::{background_of, colors_in, median_color, rows},
};

/// A smaller change of colour behind the text, in any channel, is noise or shading.
const STEP: u8 = 22;

/// Columns of a line, counted from its left, that share a background.
pub(super) struct Stretch {
    pub columns: Range<usize>,
    pub background: Color,
}

/// Text never hides its background for as long as the line is high; where the background vanishes, a new one began.
pub(super) fn stretches(pixels: &RgbImage, line: Rect) -> Vec<Stretch> {
    let inner = line.grown(0, -(line.height / 8).max(1).min((line.height - 1) / 2));
    let inner_rows: Vec<_> = rows(pixels, inner).collect();
    let (width, longest_hidden) = (line.width as usize, (line.height as usize).max(8));
    let mut found = vec![Stretch { columns: 0..width, background: background_of(pixels, line) }];
    let showing = |column: usize, color: Color| {
        inner_rows.iter().filter(|row| Color(row[column]).difference(color) <= STEP).count()
    };
    let mut hidden = 0;
    for column in 0..width {
        let last = found.len() - 1;
        let shows = showing(column, found[last].background) > inner_rows.len() / 6;
        hidden = if shows { 0 } else { hidden + 1 };
        if hidden == longest_hidden {
            let start = column + 1 - hidden;
            let area = Rect { x: line.x + start as i32, width: hidden as i32, ..inner };
            let background = median_color(colors_in(pixels, area));
            let flat = colors_in(pixels, area).filter(|color| color.difference(background) <= STEP / 2).count();
            if 10 * flat as i64 >= 3 * area.area() && background.difference(found[last].background) > STEP {
                let is_new = |column: &usize| showing(*column, background) > showing(*column, found[last].background);
                let start = (found[last].columns.start..start).rev().take_while(is_new).last().unwrap_or(start);
                found[last].columns.end = start;
                found.push(Stretch { columns: start..width, background });
            }
            hidden = 0;
        }
    }
    found.retain(|stretch| !stretch.columns.is_empty());
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::painted;

    #[test]
    fn a_highlight_is_a_stretch_and_a_stem_is_not() {
        let pixels =
            painted(300, 40, &[(Rect::new(20, 12, 4, 14), [0; 3]), (Rect::new(100, 10, 60, 18), [255, 220, 0])]);
        let found: Vec<_> =
            stretches(&pixels, Rect::new(0, 12, 300, 14)).into_iter().map(|s| (s.columns, s.background.0)).collect();
        assert_eq!(found, [(0..100, [255; 3]), (100..160, [255, 220, 0]), (160..300, [255; 3])]);
    }
}
