//! A tool as a model is told of it.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::{Map, Value};

/// A tool's name, purpose and parameters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// What the model calls it by.
    pub name: &'static str,
    /// When to use it.
    pub description: String,
    /// A JSON schema.
    pub parameters: Map<String, Value>,
    /// The parameters that name images.
    pub images: &'static [&'static str],
    /// Whether a call sends the image to a server.
    pub uses_network: bool,
}

impl Definition {
    pub(super) fn of<T: JsonSchema>(name: &'static str, description: &str, images: &'static [&'static str]) -> Self {
        let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value();
        let mut parameters = schema.as_object().cloned().unwrap_or_default();
        // Only what every provider takes is kept: one type and a description for each parameter.
        parameters.retain(|key, _| ["type", "properties", "required"].contains(&key.as_str()));
        for property in parameters["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            let kind = property["type"].get(0).unwrap_or(&property["type"]);
            *property = serde_json::json!({"type": kind, "description": property["description"]});
        }
        Self { name, description: description.into(), parameters, images, uses_network: false }
    }
}
