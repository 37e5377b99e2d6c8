//! The text that was read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Rect};

/// All text in the image.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ocr {
    /// The engine and its weights.
    pub engine: String,
    /// The blocks in reading order, one row of a region to a line.
    pub full_text: String,
    /// Every run of text, in reading order, whatever structure also holds it.
    pub blocks: Vec<Block>,
}

/// One run of text on one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Block {
    /// The characters.
    pub text: String,
    /// The box around the ink.
    #[serde(flatten)]
    pub rect: Rect,
    /// How likely it is that every character is right, from 0 to 1.
    pub confidence: f32,
    /// The em, in pixels, estimated from the height of the ink. Format 1.0 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub font_size: Option<u32>,
    /// The colour of most of the text.
    pub color: Color,
    /// The colour behind it.
    pub background: Color,
    /// How the text stands out.
    #[serde(default)]
    pub marks: Vec<Mark>,
    /// Parts of the text with a colour or a mark of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    /// The id of the innermost region that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<u32>,
    /// The structure that also holds this text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<Part>,
    /// For an item of a tree view, how many items it is nested in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Degrees by which the text is turned anticlockwise; absent when it is level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rotation: Option<i16>,
    /// One entry for each character of `text`. Not stored.
    #[serde(skip)]
    pub glyphs: Vec<Glyph>,
    /// Whether the font is monospaced. Not stored.
    #[serde(skip)]
    pub monospaced: bool,
    /// Whether the font has serifs. Not stored.
    #[serde(skip)]
    pub serif: bool,
    /// The font's weight as CSS counts it, if the engine tells it. Not stored.
    #[serde(skip)]
    pub font_weight: Option<u16>,
    /// The em in pixels, if the engine tells it.
    #[serde(skip)]
    pub(crate) em: Option<f32>,
}

impl Block {
    /// A block of these glyphs, with no colours or marks yet.
    pub fn from_glyphs(rect: Rect, glyphs: Vec<Glyph>) -> Self {
        let certainty: f32 = glyphs.iter().map(|glyph| glyph.confidence).product();
        Self {
            text: glyphs.iter().map(|glyph| glyph.character).collect(),
            rect,
            confidence: (certainty * 100.0).floor() / 100.0,
            glyphs,
            ..Self::default()
        }
    }

    /// Whether any of its spans has this mark.
    pub(crate) fn has_span(&self, mark: Mark) -> bool {
        self.spans.iter().any(|span| span.mark == Some(mark))
    }

    /// Of one character; 0 for a block without glyphs.
    pub(crate) fn mean_confidence(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.confidence).sum::<f32>() / self.glyphs.len().max(1) as f32
    }
}

/// One character and where it lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glyph {
    /// The character.
    pub character: char,
    /// Its cell: as high as the line, and reaching to its neighbours.
    pub rect: Rect,
    /// The x of its centre, in fractions of a pixel.
    pub center_x: f32,
    /// From 0 to 1.
    pub confidence: f32,
}

impl Glyph {
    /// A character in the middle of its cell.
    pub fn new(character: char, rect: Rect, confidence: f32) -> Self {
        Self { character, rect, center_x: rect.center().0 as f32, confidence }
    }
}

/// A way in which text stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// Clearly larger than the body text.
    Heading,
    /// In a heavy weight.
    Bold,
    /// A wavy underline.
    Squiggle,
    /// A straight underline.
    Underline,
    /// Struck through.
    Strikethrough,
    /// The current tab, menu item, list row or page number.
    Selected,
    /// On any other fill that its neighbours lack.
    Highlighted,
    /// Much fainter than its neighbours.
    Greyed,
    /// So like its background that a person would not see it.
    Hidden,
    /// A green row of a diff.
    Added,
    /// A red row of a diff.
    Removed,
    /// A dot in the gutter of this line of code, such as a breakpoint.
    GutterDot,
    /// The engine is unsure of these characters.
    Doubtful,
    /// Its characters stand upright, one above another. Its `rotation` is -90, the direction of reading.
    Vertical,
    /// Faint text that is repeated across the page. Only one copy is given.
    Watermark,
}

/// Part of a block's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Span {
    /// The characters.
    pub text: String,
    /// Where they start in the block's text, in Unicode code points.
    pub start: usize,
    /// The colour of the mark or, with no mark, of the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The mark on these characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

/// A structure that a block belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    /// A line of a `code` entry.
    Code,
    /// A line number beside code.
    Gutter,
    /// A cell of a table.
    Table,
    /// The label or value of a control.
    Control,
    /// A title, label or value of a chart.
    Chart,
    /// The label of a node or edge of a diagram.
    Diagram,
}

/// The contents of an editor pane, terminal or code listing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Code {
    /// The box around the code and its line numbers.
    #[serde(flatten)]
    pub rect: Rect,
    /// Verbatim, with indentation and blank lines, and without line numbers.
    pub text: String,
    /// The number printed beside the first line.
    pub first_line: Option<u32>,
    /// One entry for each line of `text`.
    #[serde(default)]
    pub lines: Vec<CodeLine>,
}

/// Where one line of code lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CodeLine {
    /// The y of its middle.
    pub y: i32,
    /// The number printed beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u32>,
}
