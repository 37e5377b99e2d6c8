//! The tools that models are offered, the same over MCP and in dsh.

use std::sync::{Mutex, PoisonError};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{
    output::{Format, FormatArgs, Style},
    questions::{Color, Compare, Find, Load, Question, Read},
    reader::Reader,
};
use crate::{engine_args::EngineArgs, failure::Failure};

const READ: &str = "Look at an image: a screenshot, photo, chart, slide or scan (截图, 图片). Use it whenever the user \
    says look at, see, read, check or what is in an image file; it works although you cannot see. Returns its exact \
    text with layout, code, tables, controls, chart values and colours, and what was not read. Objects in photos are \
    not identified.";
const FIND: &str = "Find where something is in an image, such as a button to click. Give one of text, color, template \
    and shape. Returns boxes and centre points, best first.";
const COLOR: &str = "Get the exact colour at a point or in a box of an image, as for \"has the button turned green?\".";
const COMPARE: &str = "Say what changed between two screenshots, before and after or design and result: text, \
    positions, sizes, colours and control states. Use it to check an edit to a UI.";

/// The user's settings. No argument of a tool can change them.
#[derive(clap::Args)]
pub struct ToolArgs {
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Offer models the capture_screen tool
    #[arg(long)]
    allow_capture: bool,
    #[cfg(feature = "capture")]
    #[command(flatten)]
    capture: super::capture::Rules,
}

#[derive(Serialize)]
pub struct Definition {
    pub name: &'static str,
    pub description: String,
    /// A JSON schema.
    pub parameters: Map<String, Value>,
    /// The parameters that name images.
    pub images: &'static [&'static str],
}

impl Definition {
    pub fn of<T: JsonSchema>(name: &'static str, description: &str, images: &'static [&'static str]) -> Self {
        let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value();
        let mut parameters = schema.as_object().cloned().unwrap_or_default();
        // Only what every provider takes is kept: one type and a description for each parameter.
        parameters.retain(|key, _| ["type", "properties", "required"].contains(&key.as_str()));
        for property in parameters["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            let kind = property["type"].get(0).unwrap_or(&property["type"]);
            *property = serde_json::json!({"type": kind, "description": property["description"]});
        }
        Self { name, description: description.into(), parameters, images }
    }
}

pub struct Toolbox {
    reader: Reader,
    style: Style,
    /// Questions take turns. Each uses all cores, and the next is often about the same image.
    turn: Mutex<()>,
    #[cfg(feature = "capture")]
    camera: Option<super::capture::Camera>,
}

impl Toolbox {
    pub fn new(args: &ToolArgs) -> Result<Self, Failure> {
        #[cfg(not(feature = "capture"))]
        if args.allow_capture {
            return Err(super::no_capture());
        }
        Ok(Self {
            reader: Reader::new(args.engine.options()?),
            style: args.format.style(Format::Text).for_tools(),
            turn: Mutex::default(),
            #[cfg(feature = "capture")]
            camera: args.allow_capture.then(|| super::capture::Camera::new(&args.capture, &args.engine)).transpose()?,
        })
    }

    pub fn definitions(&self) -> Vec<Definition> {
        let definitions = [
            Definition::of::<Read>("read_image", READ, &["file_path"]),
            Definition::of::<Find>("find_in_image", FIND, &["file_path", "template"]),
            Definition::of::<Color>("pick_color", COLOR, &["file_path"]),
            Definition::of::<Compare>("compare_images", COMPARE, &["before", "after"]),
        ];
        #[cfg(feature = "capture")]
        let definitions = definitions.into_iter().chain(self.camera.as_ref().map(super::capture::Camera::definition));
        Vec::from_iter(definitions)
    }

    /// The text of the result. `is_cancelled` tells whether the caller has given up.
    pub fn call(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        load: Load,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<String, Failure> {
        #[cfg(feature = "capture")]
        if let Some(camera) = self.camera.as_ref().filter(|_| name == super::capture::TOOL) {
            return camera.call(&parse(arguments)?, &self.style, is_cancelled);
        }
        let question: Box<dyn Question> = match name {
            "read_image" => Box::new(parse::<Read>(arguments)?),
            "find_in_image" => Box::new(parse::<Find>(arguments)?),
            "pick_color" => Box::new(parse::<Color>(arguments)?),
            "compare_images" => Box::new(parse::<Compare>(arguments)?),
            _ => return Err(Failure::Usage(format!("there is no tool {name:?}"))),
        };
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if is_cancelled() {
            return Err(Failure::ClosedPipe);
        }
        question.answer(&self.reader, load, &self.style)
    }
}

fn parse<T: DeserializeOwned>(mut arguments: Map<String, Value>) -> Result<T, Failure> {
    // Models fill the parameters that they do not need with these.
    arguments.retain(|_, value| !value.is_null() && value != "");
    serde_json::from_value(arguments.into()).map_err(|error| Failure::Usage(format!("wrong arguments: {error}")))
}
