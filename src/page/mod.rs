//! Builds the page tree: the finders propose, the resolver chooses, and every block of text gets exactly one place.

mod depth;
mod migrate;
mod named;
mod nest;
mod order;
mod resolve;
pub(crate) mod tree;

use image::RgbImage;

pub(crate) use self::migrate::with_tree;
use self::resolve::{Resolved, Resolver};
use crate::{
    Error, Evidence,
    evidence::{Block, Color, Region},
    geometry::page_turn,
    ocr::Reading,
    privacy::{self, Masker},
    scan::Scan,
    screen::{ScreenModel, Sight, Spots},
    segment::{Segments, sample::usual_color},
    structure::{
        annotations, code, controls, figures, icons, leftovers, marks, pictures,
        regions::{self, Regions},
        scene::{Scene, body_em},
        settle::settle,
        tables,
        text::Text,
    },
};

/// What was measured in one image.
pub(crate) struct Measurements<'a> {
    pub pixels: &'a RgbImage,
    /// What transparency was filled with, if there was any.
    pub backdrop: Option<Color>,
    pub segments: &'a Segments,
    pub scan: Scan,
    pub reading: Reading,
    pub sight: Sight,
}

/// Shows the image to the screen model, at the scale of the text that was read in it.
pub(crate) fn look(
    model: &ScreenModel,
    pixels: &RgbImage,
    segments: &Segments,
    scan: &Scan,
    blocks: &[Block],
) -> Result<Sight, Error> {
    // The model knows only upright screens.
    if page_turn(blocks).is_some() {
        return Ok(Sight::default());
    }
    let em = body_em(blocks);
    model.look(pixels, &Spots::find(segments, scan, blocks, em), em)
}

/// The text, and what was chosen on it.
struct Page {
    text: Text,
    resolver: Resolver,
    regions: Regions,
}

impl Page {
    /// Runs the finders in rounds, the surest first. Each sees what the earlier rounds have chosen.
    fn of(scene: &Scene, text: Text) -> Self {
        let (mut resolver, dialogs) = (Resolver::new(&text), regions::dialogs::find(scene, &text));
        let bubbles = regions::bubbles::find(scene, &text);
        resolver.offer(figures::find(scene, &text));
        resolver.offer(pictures::find(scene, &text));
        resolver.offer(controls::find(scene, &text, &resolver.chosen, &bubbles));
        resolver.offer(icons::find(scene, &resolver.chosen));
        resolver.offer(tables::find(scene, &text, &resolver.chosen, &dialogs));
        let regions = regions::find(scene, &text, &resolver.chosen, &dialogs, &bubbles);
        resolver.offer(code::find(&text, &resolver.chosen, &regions));
        Self { text, resolver, regions }
    }

    /// The page with its secrets masked. Finders copy text, so all that they made of the unmasked text is thrown away.
    fn masked(self, scene: &Scene, masker: &Masker, evidence: &mut Evidence) -> Self {
        let secrets = masker.find(&self.text, &named::values(&self.text, &self.resolver.chosen, &self.regions));
        if secrets.is_empty() {
            return self;
        }
        let mut blocks = self.text.to_vec();
        (evidence.masked, evidence.masks) = (secrets.len(), privacy::apply(&mut blocks, &secrets));
        Self::of(scene, Text::new(blocks))
    }
}

/// Masks what each QR code holds, which is text from the image too.
fn mask_barcodes(masker: &Masker, evidence: &mut Evidence) {
    for code in &mut evidence.barcodes {
        let mut held = [Block { text: std::mem::take(&mut code.text), rect: code.rect, ..Block::default() }];
        let secrets = masker.find(&held, &[]);
        evidence.masked += secrets.len();
        evidence.masks.extend(privacy::apply(&mut held, &secrets));
        code.text = std::mem::take(&mut held[0].text);
    }
}

/// Fills in all of `evidence` that depends on the text.
pub(crate) fn assemble(measured: Measurements, masker: &Masker, evidence: &mut Evidence) {
    let Measurements { pixels, backdrop, segments, scan, reading, sight } = measured;
    let mut scene = Scene::new(pixels, segments, scan, sight, &reading.blocks);
    let text = settle(&mut scene, reading.blocks);
    let strokes = annotations::strokes(&scene, &text);
    annotations::erase(&strokes, &mut scene.scan);
    let Page { text, resolver, regions } = Page::of(&scene, text).masked(&scene, masker, evidence);

    let region = |(id, &(rect, kind))| Region { id, parent: None, kind, rect, background: usual_color(pixels, rect) };
    evidence.layout.regions = (1..).zip(&regions.list).map(region).collect();
    evidence.annotations = strokes.into_iter().map(|stroke| annotations::with_words(&scene, &text, stroke)).collect();
    evidence.warnings.extend(marks::small_text(scene.em));
    evidence.warnings.extend(pictures::gradient(&scene, &text));
    let Resolved { nodes, grids } = resolver.store(&text, evidence);
    mask_barcodes(masker, evidence);
    for block in &mut evidence.ocr.blocks {
        block.region = regions.innermost(block.rect).map(|index| index as u32 + 1);
    }
    marks::add(&scene, evidence, backdrop);
    leftovers::store(&scene, &text, &resolver.chosen, reading.unread, evidence);

    evidence.tree = nest::nest(evidence, nodes, &grids);
    order::arrange_tree(evidence);
    tree::follow(evidence);
    tree::number_regions(evidence);
    depth::add(evidence);
    crate::faults::add(&scene, evidence);
}
