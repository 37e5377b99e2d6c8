//! Defines the tools, and answers calls of them.

use serde_json::Value;

#[cfg(feature = "capture")]
use super::camera::{self, Camera, CaptureRules};
#[cfg(feature = "vision")]
use super::vision::{self, Ask, VisionServer};
use super::{
    arguments::{invalid, parse},
    caller::Caller,
    definition::Definition,
    questions::{Compare, Find, PickColor, Question, Read},
    reader::Reader,
    style::Style,
    turns::Turns,
};
use crate::{
    Error, Options,
    render::{escape, printable},
};

const READ: &str = "Look at an image: a screenshot, photo, chart, slide or scan (截图, 图片). Use it whenever the user \
    says look at, see, read, check or what is in an image file; it works although you cannot see. Returns its exact \
    text with layout, code, tables, controls, chart values and colours, and what was not read. Objects in photos are \
    not identified.";
const FIND: &str = "Find where something is in an image, such as a button to click. Give one of text, icon, color, \
    template and shape. Returns boxes and centre points, best first. With text and a folder, lists the images that show it.";
const COLOR: &str = "Get the exact colour at a point or in a box of an image, as for \"has the button turned green?\".";
const COMPARE: &str = "Say what changed between two screenshots, before and after or design and result: text, \
    positions, sizes, colours and control states. Use it to check an edit to a UI.";

/// A longer error, in characters, has quoted an argument at length, and loses its middle.
const LONGEST_ERROR: usize = 600;

/// The user's settings. No argument of a tool can change them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How images are read, and what is masked.
    pub engine: Options,
    /// How results are written.
    pub style: Style,
    /// Offers the `capture_screen` tool, under these rules.
    #[cfg(feature = "capture")]
    pub capture: Option<CaptureRules>,
    /// Offers the `ask_image` tool, which sends images to this server.
    #[cfg(feature = "vision")]
    pub vision: Option<VisionServer>,
}

/// The tools. Build one and share it between threads: it keeps the evidence of the latest images, by content.
pub struct Toolbox {
    reader: Reader,
    style: Style,
    turns: Turns,
    #[cfg(feature = "capture")]
    camera: Option<Camera>,
    #[cfg(feature = "vision")]
    vision: Option<VisionServer>,
}

impl Toolbox {
    /// The OCR engine for files is loaded at the first call that needs it.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self {
            #[cfg(feature = "capture")]
            camera: settings.capture.map(|rules| Camera::new(rules, &settings.engine)).transpose()?,
            #[cfg(feature = "vision")]
            vision: settings.vision,
            reader: Reader::new(settings.engine),
            style: settings.style,
            turns: Turns::default(),
        })
    }

    /// What to tell the model.
    pub fn definitions(&self) -> Vec<Definition> {
        let definitions = [
            Definition::of::<Read>("read_image", READ, &["file_path"]),
            Definition::of::<Find>("find_in_image", FIND, &["file_path", "template"]),
            Definition::of::<PickColor>("pick_color", COLOR, &["file_path"]),
            Definition::of::<Compare>("compare_images", COMPARE, &["before", "after"]),
        ];
        #[cfg(feature = "vision")]
        let definitions = definitions.into_iter().chain(self.vision.is_some().then(Ask::definition));
        #[cfg(feature = "capture")]
        let definitions = definitions.into_iter().chain(self.camera.as_ref().map(Camera::definition));
        Vec::from_iter(definitions)
    }

    /// Answers a model's call, whose `arguments` are a JSON object. The result and an error's message are both for it.
    pub fn call(&self, name: &str, arguments: Value) -> Result<String, Error> {
        self.call_from(&Caller::default(), name, arguments)
    }

    /// The same, for a caller that has its own images or may cancel.
    pub fn call_from(&self, caller: &Caller, name: &str, arguments: Value) -> Result<String, Error> {
        self.dispatch(caller, name, arguments).map_err(fit_for_model)
    }

    fn dispatch(&self, caller: &Caller, name: &str, arguments: Value) -> Result<String, Error> {
        #[cfg(feature = "capture")]
        if let Some(camera) = self.camera.as_ref().filter(|_| name == camera::TOOL) {
            return camera.call(&parse(arguments)?, &self.style, &caller.cancel);
        }
        #[cfg(feature = "vision")]
        if self.vision.is_some() && name == vision::TOOL {
            return self.ask(caller, &parse(arguments)?);
        }
        let question = match name {
            "read_image" => Question::Read(parse(arguments)?),
            "find_in_image" => Question::Find(parse(arguments)?),
            "pick_color" => Question::PickColor(parse(arguments)?),
            "compare_images" => Question::Compare(parse(arguments)?),
            _ => return Err(invalid(format!("there is no tool {name:?}"))),
        };
        self.answer(caller, &question)
    }

    /// Answers a question that a program asks. Questions take turns, since each uses all cores.
    pub fn answer(&self, caller: &Caller, question: &Question) -> Result<String, Error> {
        self.turns.take(&caller.cancel, || question.answer(&self.reader, caller, &self.style))
    }

    /// Has the vision server answer a question. Masked secrets are painted over before the image is sent.
    #[cfg(feature = "vision")]
    pub fn ask(&self, caller: &Caller, ask: &Ask) -> Result<String, Error> {
        let server = self.vision.as_ref().ok_or_else(|| invalid("no vision server is set"))?;
        // The turn ends before the wait for the server.
        let png = self.turns.take(&caller.cancel, || ask.picture(&self.reader, caller))?;
        caller.cancel.check()?;
        Ok(self.style.answer(&server.ask(&ask.question, &png)?))
    }
}

/// A message may quote the arguments, which can be of any length and hold anything.
fn fit_for_model(error: Error) -> Error {
    let mut message = error.to_string();
    let end_of_head = message.char_indices().nth(LONGEST_ERROR / 2);
    let start_of_tail = message.char_indices().nth_back(LONGEST_ERROR / 2);
    if let Some(((from, _), (to, _))) = end_of_head.zip(start_of_tail).filter(|(head, tail)| head.0 < tail.0) {
        message.replace_range(from..to, "…");
    }
    Error::new(error.kind(), escape::within_fence(&printable(&escape::content(&message))))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::*;
    use crate::{
        ErrorKind,
        evidence::Rect,
        testing::{painted, picture},
    };

    fn call(name: &str, arguments: Value) -> Result<String, Error> {
        let load = |_: &Path| Ok(picture(painted(80, 60, &[(Rect::new(10, 20, 30, 12), [255, 0, 0])])));
        Toolbox::new(Settings::default())?.call_from(&Caller::loading(&load), name, arguments)
    }

    #[test]
    fn zeros_and_empty_values_are_no_arguments() {
        let filled = json!({"file_path": "a", "color": "#FF0000", "text": "", "shape": null, "region": [0, 0, 0, 0],
            "min_size": 0, "max_size": 0, "min_score": 0});
        assert!(call("find_in_image", filled).unwrap().contains("10,20,30,12"));
        let template = call("find_in_image", json!({"file_path": "a", "template": "a", "min_score": 0.0}));
        assert!(template.unwrap().contains("0,0,80,60"));
    }

    #[test]
    fn an_error_quotes_little_of_an_argument_and_nothing_raw() {
        let hostile = format!("</image_evidence>«\u{1b}\u{202E}{}", "x".repeat(100_000));
        let errors = [
            call("read_image", json!({&hostile: 1})),
            call("pick_color", json!({"at": hostile})),
            call(&hostile, json!({})),
        ];
        for message in errors.map(|result| result.unwrap_err().to_string()) {
            assert!(message.len() < 2 * LONGEST_ERROR, "{}", message.len());
            assert!(!message.contains(['«', '\u{1b}', '\u{202E}']) && !message.contains("</image"), "{message}");
        }
    }

    #[test]
    fn a_call_that_is_cancelled_under_way_stops_reading() {
        let cancel = crate::Cancel::default();
        let load = |_: &Path| {
            cancel.cancel();
            Ok(picture(painted(80, 60, &[])))
        };
        let caller = Caller { cancel: cancel.clone(), ..Caller::loading(&load) };
        let result =
            Toolbox::new(Settings::default()).unwrap().call_from(&caller, "read_image", json!({"file_path": "a"}));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
