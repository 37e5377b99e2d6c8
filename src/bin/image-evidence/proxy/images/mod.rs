//! Finds the images in the JSON of a request, and puts text in their place. Every other byte stays as it is.
//!
//! | API | Image | Text |
//! |---|---|---|
//! | OpenAI Chat Completions | `{"type": "image_url", "image_url": {"url": …}}` | `text` |
//! | OpenAI Responses | `{"type": "input_image", "image_url": …}`, or with `file_id` | `input_text` |
//! | Anthropic Messages | `{"type": "image", "source": {"type": "base64", "data": …}}`, or `url` or `file` | `text` |

use std::{collections::BTreeMap, sync::LazyLock};

use image_evidence::input::name::inline_bytes;
use regex::bytes::Regex;
use serde_json::value::{RawValue, to_raw_value};

/// The fields of a request that hold its conversation.
const CONVERSATION: [&str; 3] = ["messages", "input", "items"];

/// The fields of a message, a tool's result or a document that hold its parts. A tool call's arguments are not among them.
const PARTS: [&str; 3] = ["content", "output", "source"];

/// The fields of an image that mark where the provider's prompt cache ends. Text has the same ones.
const CACHE_MARKS: [&str; 2] = ["cache_control", "prompt_cache_breakpoint"];

/// Levels of arrays and objects that are searched. An image in a document in a tool's result is at the ninth.
const MAX_DEPTH: usize = 16;

/// How every image's type ends, or a letter written as an escape.
static SIGN_OF_AN_IMAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"image(_url)?"|\\u00[5-7]"#).expect("the pattern is valid"));

/// Where an image's bytes are.
#[derive(Debug, PartialEq)]
pub enum Source {
    Inline(Vec<u8>),
    /// Inline, but missing or not decodable.
    Damaged,
    Address(String),
    /// In the provider's file store.
    Stored,
}

/// An object's fields, as slices of the body. Strings are not decoded, so half a surrogate pair in one does no harm.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

struct Image<'a> {
    whole: &'a RawValue,
    fields: Fields<'a>,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Chat,
    Responses,
    Anthropic,
}

/// Whether a POST to `path` is a request of one of the APIs. That includes counting tokens, compacting and batches.
pub fn is_model_request(path: &str) -> bool {
    path.contains("/chat/completions")
        || path.split('/').any(|segment| ["responses", "conversations", "messages"].contains(&segment))
}

/// If not, `json` need not be parsed.
pub fn may_hold_image(json: &[u8]) -> bool {
    SIGN_OF_AN_IMAGE.is_match(json)
}

/// `body` with the text from `describe` in each image's place, or `None` if it has no image for a model that cannot see.
pub fn replace(
    body: &str,
    can_see: &dyn Fn(&str) -> bool,
    mut describe: impl FnMut(Source) -> String,
) -> Option<String> {
    let (request, mut images) = (fields(body), Vec::new());
    search_request(&request, can_see, &mut images);
    // A batch of Anthropic's holds whole requests, each for its own model.
    for entry in request.get("requests").map(|list| elements(list)).unwrap_or_default() {
        search_request(&object(&fields(entry.get()), "params"), can_see, &mut images);
    }
    let start = |image: &Image| image.whole.get().as_ptr().addr() - body.as_ptr().addr();
    images.sort_by_key(start);
    let (mut rewritten, mut copied) = (String::new(), 0);
    for image in &images {
        rewritten.push_str(&body[copied..start(image)]);
        rewritten.push_str(&image.as_text(&describe(image.source())));
        copied = start(image) + image.whole.get().len();
    }
    (!images.is_empty()).then(|| rewritten + &body[copied..])
}

fn search_request<'a>(request: &Fields<'a>, can_see: &dyn Fn(&str) -> bool, images: &mut Vec<Image<'a>>) {
    if string(request, "model").is_some_and(|model| can_see(&model)) {
        return;
    }
    // The variables of a stored prompt of OpenAI's may be images.
    let variables = object(&object(request, "prompt"), "variables");
    for value in CONVERSATION.iter().filter_map(|&key| request.get(key)).chain(variables.values()) {
        search(value, MAX_DEPTH, images);
    }
}

fn search<'a>(value: &'a RawValue, depth: usize, images: &mut Vec<Image<'a>>) {
    if depth == 0 || !may_hold_image(value.get().as_bytes()) {
        return;
    }
    if value.get().starts_with('[') {
        return elements(value).into_iter().for_each(|element| search(element, depth - 1, images));
    }
    let fields = fields(value.get());
    let kind = match string(&fields, "type").as_deref() {
        Some("image_url") => Kind::Chat,
        Some("input_image") => Kind::Responses,
        Some("image") => Kind::Anthropic,
        _ => return PARTS.iter().filter_map(|&key| fields.get(key)).for_each(|part| search(part, depth - 1, images)),
    };
    images.push(Image { whole: value, fields, kind });
}

impl Image<'_> {
    fn source(&self) -> Source {
        let holder = match self.kind {
            Kind::Chat => &object(&self.fields, "image_url"),
            Kind::Responses => &self.fields,
            Kind::Anthropic => &object(&self.fields, "source"),
        };
        // Some clients give Chat Completions the bare URL, as Responses takes it.
        if let Some(url) = string(holder, "url").or_else(|| string(&self.fields, "image_url")) {
            return match inline_bytes(&url) {
                Some(bytes) => bytes.map_or(Source::Damaged, Source::Inline),
                None if url.starts_with("http") => Source::Address(url),
                None => Source::Damaged,
            };
        }
        if let Some(data) = string(holder, "data") {
            return data_url::forgiving_base64::decode_to_vec(data.as_bytes()).map_or(Source::Damaged, Source::Inline);
        }
        if string(holder, "file_id").is_some() { Source::Stored } else { Source::Damaged }
    }

    fn as_text(&self, text: &str) -> String {
        let kind = if matches!(self.kind, Kind::Responses) { "input_text" } else { "text" };
        let marks = CACHE_MARKS.iter().filter_map(|key| Some(format!(r#","{key}":{}"#, self.fields.get(*key)?)));
        let text = to_raw_value(text).expect("any string can be JSON");
        format!(r#"{{"type":"{kind}","text":{text}{}}}"#, marks.collect::<String>())
    }
}

/// Empty for what is not an object: the upstream judges a request's shape.
fn fields(json: &str) -> Fields<'_> {
    serde_json::from_str(json).unwrap_or_default()
}

fn elements(array: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(array.get()).unwrap_or_default()
}

fn object<'a>(parent: &Fields<'a>, key: &str) -> Fields<'a> {
    parent.get(key).map(|value| fields(value.get())).unwrap_or_default()
}

fn string(parent: &Fields, key: &str) -> Option<String> {
    serde_json::from_str(parent.get(key)?.get()).ok()
}

#[cfg(test)]
mod tests;
