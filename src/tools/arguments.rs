//! Takes a tool's arguments as models write them.

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _},
};
use serde_json::Value;

use crate::{Error, ErrorKind, evidence::Rect, query};

pub(super) fn invalid(message: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

pub(super) fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, Error> {
    let Value::Object(mut arguments) = arguments else {
        return Err(invalid("wrong arguments: give a JSON object"));
    };
    // Models fill the parameters that they do not need with these.
    arguments.retain(|_, value| !value.is_null() && value != "");
    serde_json::from_value(arguments.into()).map_err(|error| invalid(format!("wrong arguments: {error}")))
}

/// A number that models give as 0 when they mean to give none.
pub(super) fn unless_zero<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default + PartialEq>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(Some(T::deserialize(deserializer)?).filter(|number| *number != T::default()))
}

/// Models write a region as `"1,2,3,4"` or as `[1, 2, 3, 4]`.
fn region_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), String::from))
}

pub(super) fn region<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rect, D::Error> {
    query::parse_region(&region_text(deserializer)?).map_err(D::Error::custom)
}

/// Four zeros, or an empty list, are no region.
pub(super) fn optional_region<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Rect>, D::Error> {
    let text = region_text(deserializer)?;
    let is_none = ["", "0,0,0,0"].contains(&text.replace([' ', '[', ']'], "").as_str());
    (!is_none).then(|| query::parse_region(&text)).transpose().map_err(D::Error::custom)
}
