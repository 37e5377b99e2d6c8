use image::{RgbImage, codecs::jpeg::JpegEncoder, imageops};

use super::*;
use crate::{
    evidence::{Block, Control, ControlKind, Region, RegionKind},
    query::Answer,
    testing::{PITCH, block, evidence, painted, picture},
};

const BLUE: [u8; 3] = [37, 99, 235];
const GREEN: [u8; 3] = [22, 163, 74];

/// A page whose evidence is known, with a pattern of dots for each character.
#[derive(Clone)]
struct Page {
    size: (u32, u32),
    boxes: Vec<(Rect, [u8; 3])>,
    blocks: Vec<Block>,
    is_ticked: bool,
}

impl Page {
    fn new() -> Self {
        let blocks = vec![block("Settings", 10, 10), block("Total: 42", 10, 40), block("Footer", 10, 120)];
        let boxes = vec![(Rect::new(150, 10, 80, 30), BLUE), (Rect::new(10, 145, 200, 1), [90; 3])];
        Self { size: (260, 200), boxes, blocks, is_ticked: false }
    }

    fn draw(&self) -> (RgbImage, Evidence) {
        let (mut boxes, tick) = (self.boxes.clone(), Rect::new(10, 80, 14, 14));
        boxes.push((tick, if self.is_ticked { BLUE } else { [200; 3] }));
        for glyph in self.blocks.iter().flat_map(|block| block.glyphs.iter().map(move |glyph| (glyph, block.color))) {
            let (code, Rect { x, y, .. }) = ((glyph.0.character as u32).wrapping_mul(0x9E37_79B1) >> 8, glyph.0.rect);
            let dots = (0..21).filter(|bit| code >> bit & 1 == 1);
            boxes.extend(dots.map(|bit| (Rect::new(x + bit % 3 * (PITCH / 4), y + bit / 3 * 2, 2, 2), glyph.1.0)));
        }
        let mut evidence = evidence(self.size.0, self.size.1, self.blocks.clone());
        let state = Some(if self.is_ticked { State::On } else { State::Off });
        let (kind, label, color) = (ControlKind::Checkbox, Some("Sync".into()), Color(BLUE));
        evidence.controls =
            vec![Control { rect: tick, kind, label, state, value: None, color, disabled: false, placeholder: None }];
        (painted(self.size.0, self.size.1, &boxes), evidence)
    }
}

fn jpeg(pixels: &RgbImage) -> Picture {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 70).encode_image(pixels).unwrap();
    Picture::from_bytes(&bytes).unwrap()
}

fn edited(edit: impl Fn(&mut Page)) -> Page {
    let mut page = Page::new();
    edit(&mut page);
    page
}

fn said(edit: impl Fn(&mut Page)) -> Vec<String> {
    let (before, after) = (Page::new().draw(), edited(edit).draw());
    let diff = compare((&picture(before.0), &before.1), (&picture(after.0.clone()), &after.1));
    diff.lines().into_iter().filter(|line| !line.contains("to the second")).collect()
}

#[test]
fn each_kind_of_edit_is_named_and_nothing_else() {
    assert_eq!(said(|_| ()), ["«the images are identical»"]);
    let retyped = said(|page| page.blocks[1] = block("Total: 43", 10, 40));
    assert_eq!(retyped, [r#"«text changed from "Total: 42" to "Total: 43", at 10,40,72,14»"#]);
    assert_eq!(said(|page| page.blocks.push(block("New", 150, 80))), [r#"«text "New" appeared, at 150,80,24,14»"#]);
    assert_eq!(said(|page| drop(page.blocks.remove(0))), [r#"«text "Settings" vanished, at 10,10,64,14»"#]);
    assert_eq!(said(|page| page.is_ticked = true), [r#"«checkbox "Sync" turned on, at 10,80,14,14»"#]);
    let refilled = said(|page| page.boxes[0].1 = GREEN);
    assert_eq!(refilled, ["«area changed colour from blue #2563EB to green #16A34A, at 150,10,80,30»"]);
    let widened = said(|page| page.boxes[0].0.width = 100);
    assert_eq!(widened, ["«area changed size from 80x30 to 100x30, at 150,10,100,30»"]);
    let recoloured = said(|page| page.blocks[0].color = Color(GREEN));
    assert_eq!(recoloured, [r#"«text "Settings" changed colour from black #000000 to green #16A34A, at 10,10,64,14»"#]);
    let dotted = said(|page| page.boxes.push((Rect::new(200, 100, 2, 2), [0; 3])));
    assert_eq!(dotted, ["«area looks different; how was not determined, at 200,100,2,2»"]);
}

#[test]
fn a_rule_moves_with_its_text_on_a_page_that_grew() {
    let lines = said(|page| {
        (page.size.1, page.blocks[2], page.boxes[1].0.y) = (230, block("Footer", 10, 150), 175);
    });
    let size = "«the size went from 260x200 to 260x230; they are aligned at the top left»";
    assert_eq!(lines, [size, r#"«text "Footer" moved 30 px down, at 10,150,48,14»"#]);
}

#[test]
fn noise_and_another_reading_of_the_same_pixels_are_no_change() {
    let (pixels, evidence) = Page::new().draw();
    let mut misread = evidence.clone();
    (misread.ocr.blocks[0].text, misread.controls[0].state) = ("5ettings".into(), Some(State::On));
    misread.ocr.blocks.pop();
    for after in [jpeg(&pixels), picture(jpeg(&pixels).pixels().clone())] {
        let diff = compare((&picture(pixels.clone()), &evidence), (&after, &misread));
        assert_eq!(diff.lines(), ["«no change: the pixels differ by no more than noise»"]);
    }
    let after = edited(|page| page.blocks[1] = block("Total: 43", 10, 40)).draw();
    let diff = compare((&picture(pixels), &evidence), (&jpeg(&after.0), &after.1));
    let kinds: Vec<_> = diff.changes.into_iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::Text { from: "Total: 42".into(), to: "Total: 43".into() }]);
}

#[test]
fn a_bar_that_is_measured_to_a_jpeg_ring_has_not_changed_size() {
    let draw = |height: i32, ring: u8| {
        let bar = Rect::new(0, 0, 260, 47);
        let mut evidence = evidence(260, 200, Vec::new());
        let rect = Rect { height, ..bar };
        evidence.layout.regions =
            vec![Region { id: 1, parent: None, kind: RegionKind::Bar, rect, background: Color(BLUE) }];
        let rippled = (Rect::new(0, 38, 260, 2), BLUE.map(|channel| channel + ring));
        (jpeg(&painted(260, 200, &[(bar, BLUE), rippled, (Rect::new(9, 20, 20, 12), [20 * ring; 3])])), evidence)
    };
    let (before, after) = (draw(47, 0), draw(38, 9));
    let diff = compare((&before.0, &before.1), (&after.0, &after.1));
    let kinds: Vec<_> = diff.changes.into_iter().map(|change| change.kind).collect();
    assert!(kinds.len() == 1 && !matches!(kinds[0], ChangeKind::Resized { .. }), "{kinds:?}");
}

#[test]
fn a_capture_at_twice_the_density_is_compared_at_the_first_one_s() {
    let (before, (pixels, evidence)) = (Page::new().draw(), edited(|page| page.is_ticked = true).draw());
    let large = imageops::resize(&pixels, 520, 400, imageops::FilterType::Nearest);
    let mut evidence = scale::evidence(&evidence, (520, 400));
    (evidence.metadata.width, evidence.metadata.height) = (520, 400);
    let diff = compare((&picture(before.0), &before.1), (&picture(large), &evidence));
    let changes: Vec<_> = diff.changes.into_iter().map(|change| (change.kind, change.rect)).collect();
    assert_eq!(
        (diff.scale, changes),
        (Some(2.0), vec![(ChangeKind::State { to: State::On }, Rect::new(10, 80, 14, 14))])
    );
}
