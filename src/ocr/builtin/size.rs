//! A crop is scaled to one height, which hides how large its marks are. Their size beside the body text tells them apart.

use super::{
    group::Group,
    letter::{Letter, look_monospaced},
    spelling::ICON,
};
use crate::{evidence::Rect, segment::Blob};

/// A lone vertical stroke could be any of several characters.
fn settle_lone_stroke(group: &Group, letters: &mut [Letter], body_height: i32) {
    let Rect { width, height, .. } = group.rect;
    if let [letter] = letters
        && "|lI│".contains(letter.character)
    {
        if 4 * width <= height && (9 * body_height..=15 * body_height).contains(&(10 * height)) {
            (letter.character, letter.confidence) = ('|', letter.confidence.max(0.8));
        } else if 4 * width > 3 * height && height > 8 {
            letter.character = ICON;
        }
    }
}

/// A lone letter that has one shape in both cases is a capital if it is nearly as tall as a line.
fn settle_lone_case(group: &Group, letters: &mut [Letter], body_height: i32) {
    if let [letter] = letters
        && "cosuvwxzCOSUVWXZ".contains(letter.character)
        && (0.3..0.9).contains(&letter.confidence)
        && 2 * group.rect.height <= 3 * body_height
    {
        let is_tall = 10 * group.rect.height >= 7 * body_height;
        letter.character =
            if is_tall { letter.character.to_ascii_uppercase() } else { letter.character.to_ascii_lowercase() };
        letter.confidence = (1.6 * letter.confidence).min(0.9);
    }
}

/// The dots that hide a password look like noughts once they are scaled up, or like quotes.
fn settle_password_dots(group: &Group, letters: &mut Vec<Letter>, body_height: i32) {
    let is_dot = |letter: &Letter| "0Oo•● ".contains(letter.character) || letter.character == '"' && !letter.monospaced;
    if letters.len() >= 4 && letters.iter().all(is_dot) && 2 * group.rect.height <= body_height {
        letters.retain(|letter| letter.character != ' ');
        letters.iter_mut().for_each(|letter| (letter.character, letter.confidence) = ('•', 0.99));
    }
}

/// In code, an arrow is the ligature of `->`. Standing alone in prose, and in one piece, it is an arrow.
fn settle_arrows(group: &Group, letters: &mut Vec<Letter>) {
    for at in (1..letters.len().saturating_sub(2)).rev() {
        let Some(&[before, shaft, head, after]) = letters.get(at - 1..at + 3) else { continue };
        let is_one_piece = |blob: &Blob| (blob.rect.x as f32) < shaft.x && head.x < blob.rect.right() as f32;
        if [before, shaft, head, after].map(|letter| letter.character) == [' ', '-', '>', ' ']
            && !look_monospaced(letters)
            && group.blobs.iter().any(is_one_piece)
        {
            letters.splice(at..at + 2, [Letter { character: '→', x: shaft.x.midpoint(head.x), ..head }]);
        }
    }
}

pub(super) fn settle(group: &Group, letters: &mut Vec<Letter>, body_height: i32) {
    settle_lone_stroke(group, letters, body_height);
    settle_password_dots(group, letters, body_height);
    settle_lone_case(group, letters, body_height);
    settle_arrows(group, letters);
}
