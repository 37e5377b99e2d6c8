//! Text that runs over the side of its box, or is cut off by it.

use super::Page;
use crate::{
    evidence::{Block, Color, ControlKind, Fault, FaultKind, Part, Rect, UnreadReason},
    geometry::Grid,
    segment::sample::{color_at, colors_in, strip_color},
    style::{
        blend::share_between,
        frame::{Frame, Side},
        lettering,
    },
};

/// A pixel is a letter's when it has this share of the text's colour, and is within this many levels of such a mix.
const INK: (f32, u8) = (0.45, 40);
/// The widest gap between words, in ems. Text that ends nearer to an edge than this may go on behind it.
const WORD_GAP: f32 = 0.42;
/// Text that starts further than this many ems from its box's left may be set flush right.
const WIDEST_PADDING: f32 = 3.0;
/// Text is known to be too long only if its box leaves it this many ems of padding at its start.
const LEAST_PADDING: f32 = 0.5;
/// At least this many ems of the text are inside the box.
const SHORTEST_PART: f32 = 2.0;
/// In a lossy image, a side differs from the fill by more than this many levels, which noise does not.
const LOSSY_WALL: u8 = 20;
/// A card has one ground round it, to within this many levels of shadow, from this many pixels out.
const ONE_GROUND: (u8, i32) = (32, 4);
/// Text that is sliced along its length shows at least this many strokes at the cut.
const FEWEST_STROKES: usize = 4;
/// A box that is taller than this many ems may well scroll.
const TALLEST_CARD: f32 = 12.0;
/// A slice of a line differs from its fill by at least this many levels.
const FAINTEST_SLICE: u8 = 48;
/// Shorter text may be a badge or a mark that is meant to sit on an edge.
const FEWEST_CHARACTERS: usize = 4;

/// Whether a strip, one pixel wide, crosses a stroke of the block's colour.
fn has_ink(page: &Page, strip: Rect, block: &Block) -> bool {
    let ground = color_at(page.canvas.pixels, strip.x, strip.y - 2);
    let is_ink = |color: Color| share_between(color, ground, block.color, INK.1).is_some_and(|share| share >= INK.0);
    ground.difference(block.color) > INK.1 && colors_in(page.canvas.pixels, strip).any(is_ink)
}

/// Whether the right side runs straight past a line, above and below it. A letter's stem or a rounded end does not.
fn is_walled(page: &Page, frame: &Frame, line: Rect) -> bool {
    let (canvas, x, far) = (page.canvas, frame.inner().right(), (line.height / 3).max(3));
    let least = if canvas.is_lossy { LOSSY_WALL } else { 0 };
    [line.y - far, line.y - 2, line.bottom() + 1, line.bottom() + far - 1].into_iter().all(|y| {
        let [inside, edge, outside] = [-2, 0, 1].map(|dx| color_at(canvas.pixels, x + dx, y).difference(frame.fill));
        inside <= 2 * canvas.noise() && edge.max(outside) > inside.max(least)
    })
}

/// What is wrong with a line at the right side of its box.
fn at_the_end(page: &Page, frame: &Frame, block: &Block) -> Option<FaultKind> {
    let (inner, em) = (frame.inner(), lettering::size(block));
    let ems = |count: f32| (count * em).ceil() as i32;
    let is_padded =
        block.rect.x - inner.x >= ems(LEAST_PADDING) && inner.grown(0, -2).overlap_y(block.rect) == block.rect.height;
    if !is_padded || block.rect.x > inner.right() - ems(SHORTEST_PART) || !is_walled(page, frame, block.rect) {
        return None;
    }
    let column = |x: i32| Rect { x, width: 1, ..block.rect };
    let before = (0..=ems(WORD_GAP)).find(|gap| has_ink(page, column(inner.right() - 1 - gap), block))?;
    let after = (0..=ems(WORD_GAP) - before).find(|gap| has_ink(page, column(frame.rect.right() + gap), block));
    // The text of the next cell or tab starts just as near, but in a box of its own.
    let is_neighbour = |gap: i32| {
        let ink = column(frame.rect.right() + gap);
        block.rect.right() <= frame.rect.right() && page.boxes.rects_touching(ink).any(|it| it.x >= inner.right() - 1)
    };
    let padding = block.rect.x - inner.x;
    let is_flush_left = padding > 2 * (before + 1) && padding <= ems(WIDEST_PADDING).min(block.rect.width / 3);
    match after {
        Some(gap) if !is_neighbour(gap) => Some(FaultKind::Overflow),
        // A cell's number is set close to its right side.
        None if is_flush_left && (before == 0 || block.part_of.is_none()) && !block.text.ends_with(['…', '.']) => {
            Some(FaultKind::CutOff)
        }
        _ => None,
    }
}

/// The box around the strokes that cross a row of pixels, if there are as many as text has.
fn strokes(page: &Page, row: Rect, ground: Color) -> Option<Rect> {
    let inked: Vec<bool> =
        colors_in(page.canvas.pixels, row).map(|it| it.difference(ground) >= FAINTEST_SLICE).collect();
    let count = inked.windows(2).filter(|pair| !pair[0] && pair[1]).count();
    let (first, last) = (inked.iter().position(|&ink| ink)?, inked.iter().rposition(|&ink| ink)?);
    (count >= FEWEST_STROKES).then(|| Rect::new(row.x + first as i32, row.y, (last - first) as i32 + 1, 1))
}

/// A line that the bottom of a box runs through.
fn at_the_bottom(page: &Page, frame: &Frame, unread: &Grid) -> Option<Fault> {
    let (inner, em) = (frame.inner(), page.canvas.ems(1.0));
    let row = |rect: Rect, out: i32| Side::Bottom.middle(rect, out, em / 2);
    let cut = strokes(page, row(inner, 0), frame.inside[2]?)?;
    strokes(page, Rect { y: cut.y - 1, ..cut }.grown(1, 0), frame.fill)?;
    let slice = Rect { y: cut.y - em / 2, height: em / 2 + 1, ..cut };
    let block = page.blocks_touching(slice).filter(|block| page.is_plain_text(block)).max_by_key(|it| it.rect.width);
    let seen = block.map(|block| block.rect).or_else(|| unread.rects_touching(slice).next())?;
    // The line is one of a card's, and not under a dialog or at the end of a pane that scrolls.
    let above = Rect::from_edges(cut.x - em / 2, inner.y, cut.x + em / 2, seen.y);
    let follows_a_line = page
        .blocks_touching(above)
        .any(|it| it.rect.x >= above.x && inner.contains(it.rect) && it.rect.bottom() <= seen.y);
    let [under, left, right] = [Side::Bottom, Side::Left, Side::Right]
        .map(|side| strip_color(page.canvas.pixels, side.strip(frame.rect, ONE_GROUND.1)));
    let floats = under.difference(left).max(under.difference(right)) <= ONE_GROUND.0;
    if page.canvas.is_lossy || !follows_a_line || !floats || block.is_some_and(|it| it.part_of == Some(Part::Table)) {
        return None;
    }
    let below = Rect { y: frame.rect.bottom() + 1, ..cut }.grown(1, 0);
    let ground = color_at(page.canvas.pixels, below.x - 2, below.y);
    let kind = if strokes(page, below, ground).is_some() { FaultKind::Overflow } else { FaultKind::CutOff };
    let is_whole = kind == FaultKind::Overflow || inner.height <= page.canvas.ems(TALLEST_CARD);
    // What is read of half a line is not to be trusted.
    let text = block.filter(|_| kind == FaultKind::Overflow).map(|block| block.text.clone());
    (is_whole && seen.y > inner.y + 1).then(|| Fault {
        kind,
        rect: slice.union(Rect { x: cut.x, width: cut.width, ..seen }),
        text,
    })
}

pub(super) fn find(page: &Page) -> Vec<Fault> {
    let evidence = page.evidence;
    let fields = evidence.controls.iter().filter(|it| matches!(it.kind, ControlKind::Input | ControlKind::Select));
    let fields = Grid::new(fields.map(|field| field.rect));
    let unread = evidence.unread.iter().filter(|area| area.reason != UnreadReason::Picture);
    let unread = Grid::new(unread.map(|area| area.rect));
    let mut faults: Vec<Fault> = Vec::new();
    // A long value scrolls in its field.
    let is_checked = |it: &&Frame| it.is_closed() && !page.drawings.holds(it.rect) && !fields.holds(it.rect);
    for frame in page.frames.iter().filter(is_checked) {
        let end = Side::Right.strip(frame.inner(), 0).grown(page.canvas.ems(1.0), 0);
        let lines = page.blocks_touching(end).filter(|block| page.is_plain_text(block));
        faults.extend(lines.filter(|block| block.text.chars().count() >= FEWEST_CHARACTERS).filter_map(|block| {
            Some(Fault { kind: at_the_end(page, frame, block)?, rect: block.rect, text: Some(block.text.clone()) })
        }));
        faults.extend(at_the_bottom(page, frame, &unread));
    }
    // Text that leaves two boxes is one fault.
    faults.sort_by_key(|fault| (fault.rect.y, fault.rect.x));
    faults.dedup_by_key(|fault| fault.rect);
    faults
}
