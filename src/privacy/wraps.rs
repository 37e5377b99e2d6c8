//! Secrets that run over several lines: those that wrap, and private keys.

use std::iter::successors;

use super::{
    Characters, issuers,
    neighbours::Neighbours,
    passage::Passage,
    random::{is_hex, is_piece, is_random, secret_end},
    values::is_measure,
    words::{has_digit, is_mixed_case, is_token_char, until, within_one_edit},
};

/// Lines shorter than this, in characters, are not taken to have reached a margin.
const SHORTEST_FULL_LINE: usize = 24;
/// A random string of this many characters goes on from the line above, wherever that ends.
const SHORTEST_RANDOM_REST: usize = 8;
/// The middle of a wrapped line, or of a key's next line, is at most this many heights further down.
const LINE_PITCH: i32 = 3;

/// Lines that seem to go on in the middle of a word, each joined to the rest.
pub(super) fn joined_lines(page: &Neighbours) -> Vec<Passage> {
    let mut used = vec![false; page.blocks.len()];
    let mut passages = Vec::new();
    for &first in &page.order {
        let mut next = continuation(page, first).filter(|_| !used[first]);
        if next.is_some() {
            let mut passage = Passage::default();
            page.left[first].into_iter().chain([first]).for_each(|index| page.append(&mut passage, index));
            while let Some(index) = next {
                passage.append(page.blocks, index);
                next = continuation(page, index).filter(|_| !used[index]);
                used[index] = true;
            }
            passages.push(passage);
        }
    }
    passages
}

/// Adds to a secret that reaches the end of its line what goes on below.
pub(super) fn with_tail(page: &Neighbours, mut secret: Vec<Characters>) -> Vec<Characters> {
    while let Some((block, range)) = secret.last()
        && range.end == page.blocks[*block].text.chars().count()
        && let Some(next) = continuation(page, *block).filter(|next| secret.iter().all(|(own, _)| own != next))
    {
        let text = &page.blocks[next].text;
        let tail = &text[..secret_end(text, 0)];
        // A list of passwords is no wrapped line.
        if !is_random(tail) && !is_hex(tail) && !is_piece(tail) {
            break;
        }
        secret.push((next, 0..tail.chars().count()));
    }
    secret
}

/// The block that goes on with the last word of block `index`.
fn continuation(page: &Neighbours, index: usize) -> Option<usize> {
    // The line may start some blocks further left.
    let line = successors(Some(index), |&index| page.left[index]).take(3);
    line.filter_map(|start| Some((start, page.below_within(start, LINE_PITCH)?))).find_map(|(start, next)| {
        let (above, under) = (&page.blocks[index].text, &page.blocks[next].text);
        let (upper, lower) = (page.boxes[index], page.boxes[next]);
        let height = upper.height.max(lower.height);
        let word = until(under, char::is_whitespace);
        let head = until(word, |c| !is_token_char(c) && c != '.');
        if -upper.overlap_y(lower) > height * 3 / 2 || above.ends_with("-----") || starts_anew(word, head) {
            return None;
        }
        let at_margin =
            start == index && above.chars().count() >= SHORTEST_FULL_LINE && lower.right() <= upper.right() + height;
        let closes_quote = ['"', '\''].iter().any(|&q| above.matches(q).count() % 2 == 1 && under.contains(q));
        let is_word = !has_digit(head) && !is_random(head) && !is_mixed_case(head);
        let may_be_rest = !is_word && !is_measure(head) || word.contains('@') || closes_quote;
        let is_rest = head.len() >= SHORTEST_RANDOM_REST && is_random(head) && (start == index || !is_hex(head));
        (is_rest || at_margin && may_be_rest).then_some(next)
    })
}

/// Whether a line's first `word`, whose letters and digits are `head`, starts something of its own.
fn starts_anew(word: &str, head: &str) -> bool {
    let after = &word[head.len()..];
    let is_assignment = after.starts_with([':', '(']) || after.starts_with('=') && !is_random(head) && after.len() > 2;
    let is_prompt = word.ends_with(['$', '#', '>', '%']) || after.contains(":~");
    let is_list_item = word == "-" || word.starts_with("--") || word.starts_with("//");
    is_assignment && !word.contains('@') || is_prompt || is_list_item || issuers::starts_with_prefix(word)
}

/// The lines between `BEGIN … PRIVATE KEY` and its `END`.
pub(super) fn private_keys(page: &Neighbours) -> Vec<Vec<Characters>> {
    let text = |index: usize| page.blocks[index].text.as_str();
    let has = |index: usize, word: &str| {
        let letters: String = text(index).chars().filter(char::is_ascii_alphanumeric).collect();
        (0..letters.len()).any(|at| within_one_edit(&letters[at..letters.len().min(at + word.len())], word))
    };
    let is_rule = |index: usize| text(index).contains("--");
    let is_body = |&index: &usize| !is_rule(index) && text(index).matches(' ').count() <= 1 + text(index).len() / 16;
    let headers = page.order.iter().filter(|&&index| is_rule(index) && has(index, "PRIVATEKEY") && has(index, "BEGIN"));
    let body = |&header: &usize| {
        // A blank line may follow the header.
        let lines = successors(Some(header), |&index| page.below_within(index, 2 * LINE_PITCH)).skip(1);
        lines.take_while(is_body).map(|index| (index, 0..text(index).chars().count())).collect()
    };
    headers.map(body).collect()
}
