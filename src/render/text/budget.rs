//! Chooses the lines that fit, and says where the others are.

use super::{Entry, Priority, Recall, counted, escape};
use crate::evidence::Rect;

const ERROR_WORDS: &[&str] = &[
    "error",
    "exception",
    "fail",
    "fatal",
    "panic",
    "traceback",
    "denied",
    "refused",
    "cannot",
    "could not",
    "not found",
    "unable to",
    "invalid",
    "timed out",
    "err!",
    "squiggle",
    "错误",
    "失败",
    "异常",
    "无法",
    "拒绝",
    "超时",
    "錯誤",
    "失敗",
];

/// How far, in pixels, a line must lie left of those before it to be taken for the start of another column.
const COLUMN_STEP: i32 = 100;

/// The lines, each with its line break, in at most `room` characters.
pub(super) fn fit(entries: &mut [Entry], room: usize, recall: Recall) -> String {
    let fits = |text: &String| text.chars().count() <= room;
    let whole = write(entries, &vec![true; entries.len()], recall, true);
    if fits(&whole) {
        return whole;
    }
    raise_errors(entries);
    let mut ranked: Vec<usize> =
        (0..entries.len()).filter(|&index| entries[index].text.chars().count() < room).collect();
    ranked.sort_by_key(|&index| entries[index].priority);
    let with_best = |count: usize, by_column: bool| {
        let mut shown = vec![false; entries.len()];
        for &kept in &ranked[..count] {
            std::iter::successors(Some(kept), |&index| entries[index].heading).for_each(|index| shown[index] = true);
        }
        write(entries, &shown, recall, by_column)
    };
    let by_column = with_best(0, true).chars().count() <= room / 2;
    // Length grows with the count, but for the notes on gaps, so the search may stop a line or two short.
    let (mut low, mut high) = (0, ranked.len());
    while low < high {
        let middle = (low + high).div_ceil(2);
        if fits(&with_best(middle, by_column)) { low = middle } else { high = middle - 1 }
    }
    with_best(low, by_column)
}

/// Errors come before other text, with the lines around them that give the place and the cause.
fn raise_errors(entries: &mut [Entry]) {
    for index in 0..entries.len() {
        let text = entries[index].text.to_lowercase();
        let speaks_of_error = ERROR_WORDS.iter().any(|word| text.contains(word));
        let is_source = text.split_once('|').is_some_and(|(number, _)| number.parse::<u32>().is_ok());
        if entries[index].priority == Priority::Suspect || speaks_of_error {
            let rank = if speaks_of_error && !is_source { Priority::Error } else { Priority::Suspect };
            let heading = entries[index].heading;
            entries[index].priority = entries[index].priority.min(rank);
            for near in entries.iter_mut().take(index + 4).skip(index.saturating_sub(2)) {
                if near.heading == heading {
                    near.priority = near.priority.min(Priority::NearError);
                }
            }
        }
    }
}

/// A gap is split `by_column` so that its box holds little of what was shown, and asking for it gets further.
fn write(entries: &[Entry], shown: &[bool], recall: Recall, by_column: bool) -> String {
    let mut is_heading = vec![false; entries.len()];
    entries.iter().filter_map(|entry| entry.heading).for_each(|index| is_heading[index] = true);
    let mut body = String::new();
    let mut gap: Option<(usize, Rect)> = None;
    let close = |gap: &mut Option<(usize, Rect)>, body: &mut String| {
        if let Some((count, rect)) = gap.take() {
            body.push_str(&format!("«left out: {} in {rect}»\n", counted(count, "line")));
        }
    };
    for (index, entry) in entries.iter().enumerate() {
        if shown[index] {
            close(&mut gap, &mut body);
            body.push_str(&entry.text);
            body.push('\n');
        } else if let Some(rect) = entry.rect.filter(|_| !is_heading[index]) {
            if gap.is_some_and(|(_, all)| by_column && (rect.bottom() <= all.y || rect.x < all.x - COLUMN_STEP)) {
                close(&mut gap, &mut body);
            }
            gap = Some(gap.map_or((1, rect), |(count, all)| (count + 1, all.union(rect))));
        }
    }
    close(&mut gap, &mut body);
    if shown.contains(&false) {
        let call = match recall {
            Recall::Tool => "call read_image with region=\"x,y,w,h\"",
            Recall::Command => "run again with --region x,y,w,h",
        };
        body.insert_str(0, &format!("«cut to fit; for a box that was left out, {call}»\n"));
    }
    escape::within_fence(&body)
}
