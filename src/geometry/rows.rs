//! What it means for text to stand on one row. Give turned text as its [`upright_box`](super::upright_box).

use crate::evidence::Rect;

/// Whether two boxes of text stand on one row: they share at least half the height of the lower one.
pub(crate) fn on_one_row(a: Rect, b: Rect) -> bool {
    2 * a.overlap_y(b) >= a.height.min(b.height)
}

/// Sorts `items` into rows from the top, each from the left.
pub(crate) fn rows<T>(items: impl IntoIterator<Item = T>, box_of: impl Fn(&T) -> Rect) -> Vec<Vec<T>> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_by_key(|item| box_of(item).center().1);
    // A row is measured by its widest box, since a narrow one may be a comma or a tall bracket.
    let mut rows: Vec<(Rect, Vec<T>)> = Vec::new();
    for item in items {
        let rect = box_of(&item);
        match rows.last_mut() {
            Some((widest, row)) if on_one_row(*widest, rect) => {
                *widest = if rect.width > widest.width { rect } else { *widest };
                row.push(item);
            }
            _ => rows.push((rect, vec![item])),
        }
    }
    rows.iter_mut().for_each(|(_, row)| row.sort_by_key(|item| box_of(item).x));
    rows.into_iter().map(|(_, row)| row).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn uneven_words_in_any_order_return_to_their_rows(
            words in prop::collection::vec((0..6, -2..=2, 10..=14, 5..40), 0..30),
        ) {
            let place = |(column, &(row, rise, height, width)): (usize, &(i32, i32, i32, i32))| {
                (row, Rect::new(2000 - 50 * column as i32, 20 * row + rise, width, height))
            };
            let mut words: Vec<_> = words.iter().enumerate().map(place).collect();
            let found = rows(words.clone(), |word| word.1);
            words.sort_by_key(|&(row, rect)| (row, rect.x));
            prop_assert_eq!(found, words.chunk_by(|a, b| a.0 == b.0).collect::<Vec<_>>());
        }
    }
}
