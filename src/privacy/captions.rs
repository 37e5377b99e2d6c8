//! Secrets whose name stands apart from them: a field's caption, a dialog's title or a column's heading.

use std::iter::successors;

use super::{
    Characters, Named,
    names::{self, Holds},
    neighbours::Neighbours,
    passage::Passage,
    random::{is_public, secret_end},
    values::{Place, could_be, is_address, is_message},
    words::{QUOTES, ascii_twin, has_lowercase, is_capitalised},
};
use crate::evidence::Block;

/// A text of more words is a sentence, which vouches only for a long random string.
const MOST_WORDS: usize = 6;
/// The middle of a value is at most this many heights of text under its caption's.
const CAPTION_PITCH: i32 = 5;
/// A dialog may have this many lines of text from its title down to the key.
const LINES_UNDER_TITLE: usize = 5;

struct Caption {
    holds: Holds,
    /// Whether it is the credential's name and little else, as "Admin password" is.
    is_exact: bool,
}

impl Caption {
    fn of(text: &str) -> Option<Self> {
        let text: String = text.chars().map(ascii_twin).collect();
        let name = names::find(&text).pop()?;
        let after = text[name.range.end..].trim_matches([':', '*', ')', ' ']);
        let has_own_value =
            text.contains(['=', '{', ';']) || text[name.range.end..].starts_with(':') && !after.is_empty();
        if has_own_value || names::is_about_an_aspect(after) {
            return None;
        }
        let is_sentence = text.split(' ').count() > MOST_WORDS;
        let is_exact = name.is_sure && !is_sentence && (after.is_empty() || after.starts_with('('));
        Some(Self { holds: if is_sentence { Holds::Key } else { name.holds }, is_exact })
    }

    /// The secret that `value` is, perhaps with quotes or tags round it or a word such as "Copy" after it.
    fn secret_in(&self, value: &Passage, place: Place) -> Option<Vec<Characters>> {
        let text = value.text().split("</").next()?.trim_end_matches(',').trim_end_matches(QUOTES);
        let untagged = text.strip_prefix('<').and_then(|rest| rest.split_once('>')).map_or(text, |(_, inside)| inside);
        let start = text.len() - untagged.trim_start_matches(QUOTES).len();
        let first_end = secret_end(text, start);
        let has_label = text[first_end..].starts_with(' ') && is_message(&text[first_end + 1..]);
        let (range, place) = if has_label { (start..first_end, Place::Near) } else { (start..text.len(), place) };
        let secret = &text[range.clone()];
        (could_be(secret, self.holds, place)
            && !secret.contains(": ")
            && !is_address(secret)
            && !is_public(text, start))
        .then(|| value.characters(range))
    }
}

/// The secret in a value whose name the page's structure gives.
pub(super) fn in_named(blocks: &[Block], named: &Named) -> Option<Vec<Characters>> {
    let caption = Caption::of(&named.name)?;
    let mut value = Passage::default();
    for characters in &named.value {
        value.part_with(' ');
        value.append_part(blocks, characters);
    }
    // A column headed "Secret" often lists the names of secrets.
    let is_certain = caption.is_exact && caption.holds != Holds::Secret;
    caption.secret_in(&value, if is_certain { Place::Literal } else { Place::Near })
}

/// The secrets beside and under the blocks that look like captions.
pub(super) fn by_position(page: &Neighbours) -> Vec<Vec<Characters>> {
    let mut found = Vec::new();
    for (index, block) in page.blocks.iter().enumerate() {
        let Some(caption) = Caption::of(&block.text) else { continue };
        // Labels start with capitals or are Chinese, so beside such a caption a word in lower case is its value.
        let is_label = |text: &str| is_capitalised(text) && has_lowercase(text) || !text.is_ascii();
        let is_form = caption.is_exact && caption.holds == Holds::Password && is_label(&block.text);
        let adjacent = |other: usize| {
            let text = &page.blocks[other].text;
            let is_typed = is_form && text.len() >= 6 && text.starts_with(|c: char| c.is_ascii_lowercase());
            secret_at(page, &caption, other, if is_typed { Place::Bare } else { Place::Near })
        };
        // A colon, an asterisk or a misread icon may stand between.
        let mut beside = successors(page.right[index], |&other| page.right[other]).take(2);
        found.extend(beside.find(|&other| page.blocks[other].text.chars().count() > 1).and_then(adjacent));
        found.extend(page.below_within(index, CAPTION_PITCH).and_then(adjacent));
        found.extend(in_column(page, &caption, index));
        let under = successors(Some(index), |&line| page.below[line]).skip(1).take(LINES_UNDER_TITLE);
        found.extend(under_title(page, under));
    }
    found
}

/// The value that starts at block `index`. OCR may have split it into several.
fn secret_at(page: &Neighbours, caption: &Caption, index: usize, place: Place) -> Option<Vec<Characters>> {
    let mut alone = Passage::default();
    alone.append(page.blocks, index);
    caption.secret_in(&page.cell(index), place).or_else(|| caption.secret_in(&alone, place))
}

/// Every row of a table's column, or of a list, under `heading`.
fn in_column(page: &Neighbours, caption: &Caption, heading: usize) -> Vec<Vec<Characters>> {
    let are_aligned = |a: usize, b: usize| page.boxes[a].overlap_x(page.boxes[b]) > 0;
    let is_in_table = |cell: usize| {
        [&page.left, &page.right]
            .iter()
            .any(|side| side[heading].zip(side[cell]).is_some_and(|(a, b)| are_aligned(a, b)))
    };
    let mut cells: Vec<(usize, Option<Vec<Characters>>)> = Vec::new();
    // A short cell such as "-" may not reach over the next, so each is looked for under the heading too.
    let later = page.order.iter().copied().skip_while(|&index| index != heading).skip(1);
    for cell in
        later.filter(|&cell| page.blocks[cell].rotation == page.blocks[heading].rotation && are_aligned(heading, cell))
    {
        let (last, last_is_secret) = cells.last().map_or((heading, true), |(last, secret)| (*last, secret.is_some()));
        let (above, own) = (page.boxes[last], page.boxes[cell]);
        let pitch = if is_in_table(cell) { 3 * CAPTION_PITCH } else { CAPTION_PITCH };
        if own.y - above.y > pitch * own.height.max(page.boxes[heading].height) || !is_in_table(cell) && !last_is_secret
        {
            break;
        }
        cells.push((cell, secret_at(page, caption, cell, Place::Near)));
    }
    // Where most cells are plainly passwords, the others are too.
    let secrets = cells.iter().filter(|(_, secret)| secret.is_some()).count();
    let is_certain = caption.is_exact && secrets >= 2 && 2 * secrets >= cells.len();
    let second_look =
        |cell: usize| (is_certain && is_in_table(cell)).then(|| secret_at(page, caption, cell, Place::Literal))?;
    cells.into_iter().filter_map(|(cell, secret)| secret.or_else(|| second_look(cell))).collect()
}

/// A long random string among the `lines` under a title, with only sentences before it. A short label is its own name.
fn under_title(page: &Neighbours, lines: impl Iterator<Item = usize>) -> Option<Vec<Characters>> {
    let title = Caption { holds: Holds::Key, is_exact: false };
    for line in lines {
        let text = &page.blocks[line].text;
        let is_sentence = text.split(' ').count() > 3
            || text.ends_with(['.', '!', '。'])
            || !text.is_ascii() && text.chars().count() > 8;
        match secret_at(page, &title, line, Place::Near) {
            None if is_sentence => {}
            secret => return secret,
        }
    }
    None
}
