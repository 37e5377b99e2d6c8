//! Where a phrase stands.

use serde::Serialize;

use super::{Answer, MAX_RESULTS, Scope, invalid, place, tally};
use crate::{
    Error, Evidence,
    evidence::{Block, Rect},
    geometry::{on_one_row, upright_box},
    privacy::ascii_twin,
    render::escape,
};

/// A shorter phrase is forgiven a wrong character only when it is a whole block and nothing matches exactly.
const MIN_LOOSE_LENGTH: usize = 4;

/// A phrase does not run over a wider gap in its row, in heights of the text.
const WIDEST_GAP: i32 = 4;

/// The places of a phrase, best first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextMatches {
    /// What was looked for.
    pub phrase: String,
    /// How many places there are.
    pub total: usize,
    /// The best of them.
    pub matches: Vec<TextMatch>,
}

/// One place of a phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextMatch {
    /// The characters as they were read.
    pub text: String,
    /// The box around them.
    #[serde(flatten)]
    pub rect: Rect,
    /// A point on them, as (x, y): the middle of their first line.
    pub center: (i32, i32),
    /// False when one character differs. Case and spacing are not compared.
    pub exact: bool,
    /// The blocks that hold them.
    pub line: String,
}

/// A character of the page, without its case.
#[derive(Clone, Copy)]
struct Letter {
    key: char,
    block: usize,
    index: usize,
}

fn key(c: char) -> Option<char> {
    ascii_twin(c).to_lowercase().next().filter(|c| !c.is_whitespace())
}

/// The characters of a phrase that count.
pub(super) fn wanted(phrase: &str) -> Result<Vec<char>, Error> {
    let keys = Some(phrase.chars().filter_map(key).collect::<Vec<_>>()).filter(|keys| !keys.is_empty());
    keys.ok_or_else(|| invalid("the text to find is empty: give at least one character"))
}

/// Finds a phrase in the masked text, also inside a longer line or over a line break.
pub fn find_text(evidence: &Evidence, phrase: &str, scope: &Scope) -> Result<TextMatches, Error> {
    let area = scope.area((evidence.metadata.width, evidence.metadata.height))?;
    let wanted = wanted(phrase)?;
    let blocks = &evidence.ocr.blocks;
    let mut found = Vec::new();
    let numbered: Vec<_> = blocks.iter().enumerate().collect();
    for passage in numbered.chunk_by(|(_, a), (_, b)| reads_on(a, b)) {
        let letters = passage.iter().flat_map(|&(block, Block { text, .. })| {
            text.chars().enumerate().filter_map(move |(index, c)| Some(Letter { key: key(c)?, block, index }))
        });
        let letters: Vec<Letter> = letters.collect();
        found.extend(occurrences(&letters, &wanted).into_iter().map(|(run, exact)| describe(blocks, run, exact)));
    }
    found.retain(|(found, _)| area.contains_point(found.center) && scope.admits(found.rect));
    if wanted.len() < MIN_LOOSE_LENGTH {
        let has_exact = found.iter().any(|(found, _)| found.exact);
        let is_twin = |found: &TextMatch| found.text == found.line && found.text.chars().count() == wanted.len();
        found.retain(|(found, _)| found.exact || (!has_exact && is_twin(found)));
    }
    found.sort_by_key(|(found, is_word)| (!found.exact, !is_word, found.text != found.line, found.text != phrase));
    let total = found.len();
    Ok(TextMatches {
        phrase: phrase.into(),
        total,
        matches: found.into_iter().take(MAX_RESULTS).map(|f| f.0).collect(),
    })
}

/// Whether a phrase could run from one block into the next.
fn reads_on(a: &Block, b: &Block) -> bool {
    let (first, next) = (upright_box(a, a.rotation), upright_box(b, a.rotation));
    let height = first.height.max(next.height);
    let beside = on_one_row(first, next) && -first.overlap_x(next) < WIDEST_GAP * height;
    let under = first.overlap_x(next) > 0 && next.y > first.y && -first.overlap_y(next) < height;
    a.region == b.region && (beside || under)
}

/// Runs of `letters` that do not overlap and are `wanted` (true) or one edit from it (false).
fn occurrences<'a>(letters: &'a [Letter], wanted: &[char]) -> Vec<(&'a [Letter], bool)> {
    let length = wanted.len();
    let mut taken = vec![false; letters.len()];
    let mut found = Vec::new();
    let passes = [(length, true), (length, false), (length + 1, false), (length - 1, false)];
    for (width, exact) in passes.into_iter().filter(|&(_, exact)| exact || length > 1) {
        for (start, run) in letters.windows(width).enumerate() {
            let head = run.iter().zip(wanted).take_while(|(letter, c)| letter.key == **c).count();
            let tail = run.iter().rev().zip(wanted.iter().rev()).take_while(|(letter, c)| letter.key == **c).count();
            // A wrong character at either end must not be borrowed from the next block.
            let is_borrowed = width > 1
                && ((head == 0 && run[0].block != run[1].block)
                    || (tail == 0 && run[width - 1].block != run[width - 2].block));
            let matches = if exact { head == length } else { head + tail + 1 >= width.max(length) && !is_borrowed };
            if matches && !taken[start..start + width].contains(&true) {
                taken[start..start + width].fill(true);
                found.push((run, exact));
            }
        }
    }
    found
}

/// The match, and whether it starts and ends where words do.
fn describe(blocks: &[Block], run: &[Letter], exact: bool) -> (TextMatch, bool) {
    let (mut texts, mut lines, mut rects, mut is_word) = (Vec::new(), Vec::new(), Vec::new(), true);
    for piece in run.chunk_by(|a, b| a.block == b.block) {
        let (block, range) = (&blocks[piece[0].block], piece[0].index..piece[piece.len() - 1].index + 1);
        let characters: Vec<char> = block.text.chars().collect();
        let outside = [range.start.wrapping_sub(1), range.end].map(|index| characters.get(index));
        is_word &= !outside.into_iter().flatten().any(char::is_ascii_alphanumeric);
        texts.push(characters[range.clone()].iter().collect::<String>());
        lines.push(block.text.as_str());
        rects.push(extent(block, &characters, range));
    }
    let first_line = rects.iter().copied().filter(|&rect| on_one_row(rect, rects[0]));
    let center = Rect::around(first_line).unwrap_or(rects[0]).center();
    let rect = Rect::around(rects).unwrap_or_default();
    (TextMatch { text: texts.join(" "), rect, center, exact, line: lines.join(" ") }, is_word)
}

/// The box of some characters. Stored evidence has no glyphs, and there it is estimated from their widths.
fn extent(block: &Block, characters: &[char], range: std::ops::Range<usize>) -> Rect {
    let rect = block.rect;
    if range.len() == characters.len() || block.rotation.is_some() {
        return rect;
    }
    if let Some(cells) = block.glyphs.get(range.clone()).and_then(|glyphs| Rect::around(glyphs.iter().map(|g| g.rect)))
    {
        return Rect::from_edges(cells.x.max(rect.x), rect.y, cells.right().min(rect.right()), rect.bottom());
    }
    let columns = |characters: &[char]| characters.iter().map(|&c| if c < '\u{2E80}' { 1 } else { 2 }).sum::<i64>();
    let x = |index| rect.x + (i64::from(rect.width) * columns(&characters[..index]) / columns(characters)) as i32;
    Rect::from_edges(x(range.start), rect.y, x(range.end), rect.bottom())
}

impl TextMatch {
    /// Its line in the text form.
    pub(super) fn written(&self) -> String {
        let doubt = if self.exact { String::new() } else { format!(", inexact: reads {}", escape::quoted(&self.text)) };
        format!("«{}{doubt}» {}", place(self.rect, self.center), escape::content(&self.line))
    }
}

impl Answer for TextMatches {
    fn lines(&self) -> Vec<String> {
        let heading = tally(self.total, &escape::quoted(&self.phrase), "best");
        std::iter::once(heading).chain(self.matches.iter().map(TextMatch::written)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{evidence, lines};

    fn find(texts: &[&str], phrase: &str) -> Vec<(String, Rect, bool)> {
        let found = find_text(&evidence(800, 600, lines(texts)), phrase, &Scope::default()).unwrap();
        found.matches.into_iter().map(|found| (found.text, found.rect, found.exact)).collect()
    }

    #[test]
    fn a_whole_label_comes_before_a_word_a_part_and_a_misreading() {
        let expected = [
            ("Save".into(), Rect::new(10, 70, 32, 14), true),
            ("save".into(), Rect::new(34, 50, 32, 14), true),
            ("save".into(), Rect::new(26, 30, 32, 14), true),
            ("5ave".into(), Rect::new(10, 10, 32, 14), false),
        ];
        assert_eq!(find(&["5ave", "unsaved", "to save it", "Save", "Cancel"], "Save"), expected);
    }

    #[test]
    fn one_character_may_be_wrong_lost_or_added_but_not_two() {
        for read in ["Sign 1n now", "Sign n now", "Sign iin now", "ign in now"] {
            assert_eq!(find(&[read], "sign in now"), [(read.into(), lines([read])[0].rect, false)]);
        }
        assert_eq!(find(&["5ign 1n now"], "sign in now"), []);
        assert_eq!(find(&["On the way"], "OK"), []);
        assert_eq!(find(&["保仔", "保持连接"], "保存").len(), 1);
    }

    #[test]
    fn a_phrase_is_found_over_a_line_break_and_in_stored_evidence() {
        let mut page = evidence(800, 600, lines(["it could not", "be saved"]));
        let live = find_text(&page, "could not be", &Scope::default()).unwrap();
        assert_eq!((live.matches[0].rect, live.matches[0].center), (Rect::new(10, 10, 96, 34), (70, 17)));
        page.ocr.blocks.iter_mut().for_each(|block| block.glyphs.clear());
        assert_eq!(find_text(&page, "could not be", &Scope::default()).unwrap(), live);
    }
}
