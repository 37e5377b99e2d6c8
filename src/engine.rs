//! The steps from an image to its evidence.

use std::path::{Path, PathBuf};

use image::{DynamicImage, RgbImage};

use crate::{
    Cancel, Error, Evidence, Picture, colors,
    evidence::{Rect, SCHEMA_VERSION},
    ocr::{self, Choice, OcrEngine, Reading, paddle::Paddle, second},
    page::{self, Measurements},
    privacy::{self, Masker},
    scan,
    screen::ScreenModel,
    segment::{self, Segments},
    skew::Skew,
    structure::{self, scene::body_em},
};

/// How an [`Engine`] reads. The default needs no files and masks credentials.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What is masked.
    pub privacy: privacy::Settings,
    /// Which engine reads the text.
    pub ocr: Choice,
    /// The folder that holds the weights of the engines that are not embedded.
    pub models: Option<PathBuf>,
}

/// Reads images. Build one and share it between threads.
pub struct Engine {
    choice: Choice,
    ocr: Box<dyn OcrEngine>,
    /// Reads what `ocr` left unread.
    second: Option<Paddle>,
    screen: ScreenModel,
    masker: Masker,
    privacy: privacy::Settings,
}

impl Engine {
    /// An engine with the default options.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(&Options::default())
    }

    /// An engine with these options.
    pub fn with_options(options: &Options) -> Result<Self, Error> {
        let (choice, models) = (options.ocr, options.models.as_deref());
        Ok(Self {
            choice,
            masker: Masker::new(&options.privacy)?,
            privacy: options.privacy.clone(),
            screen: ScreenModel::new()?,
            ocr: ocr::load(choice, models)?,
            second: (choice == Choice::BuiltinThenPaddle).then(|| Paddle::find(models)).transpose()?,
        })
    }

    /// Reads an image file.
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<Evidence, Error> {
        self.read(&Picture::open(path)?)
    }

    /// Reads the bytes of an image file.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Evidence, Error> {
        self.read(&Picture::from_bytes(bytes)?)
    }

    /// Reads a decoded image, taken to be upright and in sRGB.
    pub fn read_image(&self, image: DynamicImage) -> Result<Evidence, Error> {
        self.read(&Picture::from_image(image)?)
    }

    /// Reads a picture that is already loaded.
    pub fn read(&self, picture: &Picture) -> Result<Evidence, Error> {
        self.read_unless_cancelled(picture, &Cancel::default())
    }

    /// The same, but another thread can stop it.
    pub fn read_unless_cancelled(&self, picture: &Picture, cancel: &Cancel) -> Result<Evidence, Error> {
        let pixels = picture.pixels();
        let (colors, evidence) = rayon::join(
            || colors::measure(pixels),
            || {
                let segments = segment::segment(pixels);
                let Some(skew) = Skew::of(&segments) else { return self.read_level(picture, pixels, segments, cancel) };
                let level = skew.levelled(pixels);
                let mut evidence = self.read_level(picture, &level, segment::segment(&level), cancel)?;
                skew.restore(&mut evidence);
                Ok(evidence)
            },
        );
        Ok(Evidence { colors, ..evidence? })
    }

    /// All but the colours. `pixels` are the picture's, made level if they were not.
    fn read_level(
        &self,
        picture: &Picture,
        pixels: &RgbImage,
        segments: Segments,
        cancel: &Cancel,
    ) -> Result<Evidence, Error> {
        let (reading, scan) =
            rayon::join(|| self.ocr.read(pixels, &segments, cancel), || scan::scan(pixels, &segments));
        let assemble = |reading: Reading, scan, sight| {
            let mut evidence = Evidence {
                schema_version: SCHEMA_VERSION.into(),
                source: picture.source().clone(),
                metadata: picture.metadata().clone(),
                fingerprint: Some(self.fingerprint()),
                warnings: picture.warnings().to_vec(),
                ..Evidence::default()
            };
            evidence.ocr.engine = self.ocr_name();
            let measured =
                Measurements { pixels, backdrop: picture.backdrop(), segments: &segments, scan, reading, sight };
            page::assemble(measured, &self.masker, &mut evidence);
            evidence.warnings.extend(self.choice.advice(&evidence.unread).map(Into::into));
            evidence
        };
        let mut reading = reading?;
        let sight = page::look(&self.screen, pixels, &segments, &scan, &reading.blocks)?;
        for area in
            structure::figures::diagram_areas(&sight, body_em(&reading.blocks), Rect::of_size(pixels.dimensions()))
        {
            self.read_diagram_again(pixels, &mut reading, area, cancel)?;
        }
        let Some(paddle) = &self.second else { return Ok(assemble(reading, scan, sight)) };
        // Which areas are pictures, and so were not read, is known only once the structure is.
        let first = assemble(reading.clone(), scan, sight.clone());
        let open = second::open_areas(&first);
        if open.is_empty() {
            return Ok(first);
        }
        let reading = second::fill_in(paddle, pixels, &segments, reading, &open, cancel)?;
        Ok(assemble(reading, scan::scan(pixels, &segments), sight))
    }

    /// Reads the labels that the connectors of a diagram hid. It must come before masking.
    fn read_diagram_again(
        &self,
        pixels: &RgbImage,
        reading: &mut Reading,
        area: Rect,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let read = |page: &RgbImage| self.ocr.read(page, &segment::segment(page), cancel).map(|reading| reading.blocks);
        structure::read_diagram_again(pixels, &mut reading.blocks, area, read)?;
        let is_read = |rect: Rect| reading.blocks.iter().any(|block| rect.share_inside(block.rect.grown(2, 2)) > 0.5);
        reading.unread.retain(|unread| !(area.intersects(unread.rect) && is_read(unread.rect)));
        Ok(())
    }

    /// Masks the blocks of stored evidence, which may have been read with less masking.
    pub(crate) fn mask_stored(&self, evidence: &mut Evidence) {
        if evidence.fingerprint != Some(self.fingerprint()) {
            let secrets = self.masker.find(&evidence.ocr.blocks, &[]);
            privacy::apply(&mut evidence.ocr.blocks, &secrets);
        }
    }

    /// Stands for all that shapes the evidence besides the image: the release, the weights and the masking settings.
    pub fn fingerprint(&self) -> String {
        let privacy::Settings { credentials, personal, patterns } = &self.privacy;
        let all = serde_json::json!([
            env!("CARGO_PKG_VERSION"),
            self.ocr_name(),
            ScreenModel::version(),
            credentials,
            personal,
            patterns
        ]);
        crate::input::sha256(all.to_string().as_bytes())[..16].into()
    }

    /// Names the OCR engine and its weights, as [`Ocr::engine`](crate::evidence::Ocr::engine) does.
    pub fn ocr_name(&self) -> String {
        self.ocr.name() + &self.second.as_ref().map_or(String::new(), |second| format!("+{}", second.name()))
    }
}
