//! Geometry that knows nothing of pixels: finding, grouping and pairing boxes.

mod assign;
mod grid;
mod rows;
mod sets;
mod turn;

pub(crate) use self::{
    assign::{assign, unpaired},
    grid::Grid,
    rows::{on_one_row, rows},
    sets::Sets,
    turn::{page_turn, upright, upright_box},
};

/// The middle value; of an even number, the lower of the two.
pub(crate) fn median<T: Copy + PartialOrd>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, |a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)).1)
}
