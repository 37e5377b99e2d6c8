//! Parts rows of text that were chained together by a descender touching the next line, or by an icon beside both.

use super::group::Group;
use crate::{
    evidence::Rect,
    geometry::median,
    segment::{Bitmap, Blob, ink_box},
};

/// No row of text is lower, in pixels.
const LOWEST_ROW: usize = 6;

/// How clear the space between two rows must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Valley {
    Deep,
    /// For a group that did not read as one line.
    Shallow,
}

/// The y of the emptiest row of pixels that has a full row of text above and below it.
fn valley(group: &Group, mask: &Bitmap, least: Valley) -> Option<i32> {
    let rect = group.rect;
    let usual = median(group.blobs.iter().map(|blob| blob.rect.height))?;
    if rect.height < 2 * LOWEST_ROW as i32 + 1 || rect.width < 2 * rect.height && 10 * rect.height < 19 * usual {
        return None;
    }
    let mut profile = vec![0; rect.height as usize];
    for blob in &group.blobs {
        for y in blob.rect.y..blob.rect.bottom() {
            profile[(y - rect.y) as usize] += mask.count(Rect { y, height: 1, ..blob.rect });
        }
    }
    let margin = LOWEST_ROW.max(usual.min(rect.height / 2) as usize * 2 / 3);
    let at = (margin..profile.len().checked_sub(margin - 1)?).min_by_key(|&at| profile[at])?;
    // The fifth fullest row of pixels, so that an underline or a row of serifs is not taken for text.
    let fullness = |part: &[i32]| {
        let mut part = part.to_vec();
        part.sort_unstable();
        part[part.len() - 5]
    };
    let (above, below) = (fullness(&profile[..at]), fullness(&profile[at..]));
    let y = rect.y + at as i32;
    let crossing = |blob: &&Blob| blob.rect.y < y - 2 && blob.rect.bottom() > y + 3;
    let crossed: i32 = group.blobs.iter().filter(crossing).map(|blob| blob.rect.width).sum();
    let deep = 5 * profile[at] <= above.min(below) || 2 * profile[at] <= above.min(below) && 3 * crossed <= rect.width;
    (deep || least == Valley::Shallow && 3 * profile[at] <= 2 * above.min(below)).then_some(y + 1)
}

/// The blobs above a valley, those below it, and an icon that stands beside both, if the group has a valley.
pub(super) fn split(group: &Group, mask: &Bitmap, least: Valley) -> Option<[Vec<Blob>; 3]> {
    let cut = valley(group, mask, least)?;
    let mut parts = [Vec::new(), Vec::new(), Vec::new()];
    for &blob in &group.blobs {
        let Rect { x, y, .. } = blob.rect;
        let halves = [
            Rect::from_edges(x - 1, y - 1, blob.rect.right(), (cut - 1).min(blob.rect.bottom())),
            Rect::from_edges(x - 1, cut.max(y) - 1, blob.rect.right(), blob.rect.bottom()),
        ];
        if halves[0].height.min(halves[1].height) <= 3 {
            parts[usize::from(halves[1].height > halves[0].height)].push(blob);
            continue;
        }
        let is_square = 2 * (blob.rect.width - blob.rect.height).abs() < blob.rect.height;
        if is_square
            && (x == group.rect.x || blob.rect.right() == group.rect.right())
            && parts[2].is_empty()
            && group.blobs.len() > 2
        {
            parts[2].push(blob);
            continue;
        }
        for (part, half) in parts.iter_mut().zip(halves) {
            part.extend(mask.extent(half).map(|edges| Blob { rect: ink_box(edges), pixels: mask.count(half), ..blob }));
        }
    }
    let shrinks =
        |part: &Vec<Blob>| Rect::around(part.iter().map(|b| b.rect)).is_some_and(|r| r.height < group.rect.height);
    parts[..2].iter().all(shrinks).then_some(parts)
}
