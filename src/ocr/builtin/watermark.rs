//! A watermark is faint text that is repeated across a page. It is reported once, and its scraps are not.

use super::{
    finder::Line,
    worth::{RULES, is_sure},
};
use crate::{
    evidence::{Block, Mark, Rect},
    geometry::Grid,
    ocr::Reading,
};

/// Of its copies, this many are read.
const COPIES_READ: usize = 8;
/// A block that was read with more confidence is text of the page, even on a copy, unless it is turned as the copy is.
const PAGE_CONFIDENCE: f32 = 0.8;
const SAME_TURN: f32 = 10.0;

/// The copies to read: the longest, where least of the page's own text lies on them.
pub(super) fn clearest(copies: &[Line], text: &[Block]) -> Vec<Line> {
    let text = Grid::new(text.iter().map(|block| block.rect));
    let clear_length = |line: &Line| {
        let step = line.em().max(1.0) as usize;
        let places =
            (0..line.frame.length as usize).step_by(step).map(|at| line.frame.bounds(at as f32, (at + step) as f32));
        places.map(|place| if text.touching(place).next().is_none() { 1 } else { -1 }).sum::<i32>()
    };
    let mut copies = copies.to_vec();
    copies.sort_by_cached_key(|line| -clear_length(line));
    copies.truncate(COPIES_READ);
    copies
}

/// `copies` are where the finder saw it, and `read` is what some of them say.
pub(super) fn report_once(reading: &mut Reading, copies: &[Line], read: Vec<Block>) {
    let Some(mut best) = read.into_iter().filter(is_sure).max_by(|a, b| RULES.worth(a).total_cmp(&RULES.worth(b)))
    else {
        return;
    };
    let grid = Grid::new(copies.iter().map(|line| line.rect()));
    let copy_under = |rect: Rect| {
        let (x, y) = rect.center();
        grid.touching(rect)
            .map(|index| copies[index])
            .find(|line| line.frame.holds((x as f32, y as f32)) && rect.share_inside(line.rect().grown(2, 2)) > 0.8)
    };
    reading.blocks.retain(|block| {
        copy_under(block.rect).is_none_or(|copy| match block.rotation {
            Some(degrees) => (f32::from(degrees) - copy.frame.degrees()).abs() > SAME_TURN,
            None => block.confidence > PAGE_CONFIDENCE || is_sure(block),
        })
    });
    reading.unread.retain(|unread| copy_under(unread.rect).is_none());
    best.marks = vec![Mark::Watermark];
    reading.blocks.push(best);
}
