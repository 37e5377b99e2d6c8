//! Icons that look like characters: window buttons, chevrons, dividers. Only their surroundings give them away.

use super::scene::{font_size, is_wide};
use crate::{
    evidence::{Block, PictureArea, Unread, UnreadReason},
    geometry::Grid,
};

/// Characters that, standing alone outside code, are far more often icons.
const LOOK_ALIKES: &str = "_|>^<\"'`:.,;。，：一十口丨二三川□■▶▼▲◆v";

fn is_stray(block: &Block) -> bool {
    let marks = || block.text.chars().filter(|&c| c != ' ');
    let is_faint_guess = block.confidence < 0.6 && marks().count() <= 2
        || block.confidence < 0.85 && marks().all(|c| !c.is_alphanumeric() || "ilI".contains(c));
    let is_look_alike = marks().all(|c| LOOK_ALIKES.contains(c))
        && marks().filter(|&c| c.is_alphabetic() && c != '口').count() + usize::from(block.text.contains('口')) <= 1;
    is_look_alike
        || block.text == "***" && block.confidence < 0.95
        || is_faint_guess && !marks().all(|c| c.is_ascii_digit())
}

/// Moves stray marks from `blocks` to `unread`, except near code, where every mark counts.
pub(super) fn remove(blocks: &mut Vec<Block>, unread: &mut Vec<Unread>, em: f32) {
    let is_code = |block: &&Block| block.monospaced && block.text.bytes().filter(u8::is_ascii_alphabetic).count() >= 4;
    let reach = |block: &Block| block.rect.grown((12.0 * font_size(block)) as i32, (4.0 * font_size(block)) as i32);
    let code = Grid::new(blocks.iter().filter(is_code).map(reach));
    // A row of 一 二 三, as in a calendar, is text.
    let han = Grid::new(
        blocks
            .iter()
            .filter(|block| "二三四五六日".contains(&block.text))
            .map(|block| block.rect.grown(8 * block.rect.width, 0)),
    );
    let is_spared = |block: &Block| {
        code.touching(block.rect).next().is_some()
            || "一二三".contains(&block.text) && han.touching(block.rect).nth(1).is_some()
    };
    for block in blocks.extract_if(.., |block| is_stray(block) && !is_spared(block)) {
        if block.rect.width.min(block.rect.height) as f32 >= 0.45 * em {
            unread.push(Unread { rect: block.rect, reason: UnreadReason::Icon });
        }
    }
}

/// Drops the few doubtful characters that the details of a picture pass for.
pub(super) fn remove_from_pictures(blocks: &mut Vec<Block>, pictures: &[PictureArea]) {
    let pictures = Grid::new(pictures.iter().map(|picture| picture.rect));
    blocks.retain(|block| {
        let letters: usize =
            block.text.chars().filter(|c| c.is_alphanumeric()).map(|c| 1 + usize::from(is_wide(c))).sum();
        let is_credible = block.part_of.is_some() || letters > 4 || letters >= 2 && block.confidence > 0.8;
        is_credible || !pictures.rects_touching(block.rect).any(|picture| picture.contains(block.rect))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block;

    #[test]
    fn a_lone_bar_is_text_only_beside_code() {
        let mut blocks = vec![
            block("|", 10, 30),
            Block { monospaced: true, ..block("let value", 30, 10) },
            block("|", 600, 30),
            block("7", 600, 90),
        ];
        remove(&mut blocks, &mut Vec::new(), 14.0);
        assert_eq!(
            blocks.iter().map(|block| (block.text.as_str(), block.rect.x)).collect::<Vec<_>>(),
            [("|", 10), ("let value", 30), ("7", 600)]
        );
    }
}
