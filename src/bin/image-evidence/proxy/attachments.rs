//! The text that stands for an image, and the latest images, kept in memory for follow-up questions.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use hyper::body::Bytes;
use image_evidence::{
    Cancel, Error, ErrorKind, Picture,
    input::sha256,
    tools::{Caller, Toolbox},
};
use lru::LruCache;

use super::{MAX_REQUEST_BYTES, images::Source};

const NAME_PREFIX: &str = "attachment:";

/// Where the proxy hands out its images. Their names cannot be guessed, and are not listed.
pub const PATH_PREFIX: &str = "/.image-evidence/attachments/";

/// Hex digits of the SHA-256 that make an image's name.
const NAME_DIGITS: usize = 16;

/// Room for all images of the largest request, so that resending a conversation reads none of them again.
const KEPT_BYTES: usize = MAX_REQUEST_BYTES;

/// Characters of a web address that are repeated to the model.
const LONGEST_ADDRESS: usize = 2000;

/// The path at which the proxy serves the image called `name`, if that is such a name.
pub fn path_of_attachment(name: &str) -> Option<String> {
    let is_digest = |id: &&str| id.len() == NAME_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    name.strip_prefix(NAME_PREFIX).filter(is_digest).map(|id| format!("{PATH_PREFIX}{id}"))
}

struct Attachment {
    bytes: Bytes,
    text: String,
}

/// The least recently used go first.
struct Latest {
    by_id: LruCache<String, Attachment>,
    bytes: usize,
}

impl Latest {
    fn keep(&mut self, id: String, attachment: Attachment, limit: usize) {
        let size = |attachment: &Attachment| attachment.bytes.len() + attachment.text.len();
        self.bytes += size(&attachment);
        self.bytes -= self.by_id.put(id, attachment).as_ref().map_or(0, size);
        while self.bytes > limit
            && let Some((_, oldest)) = self.by_id.pop_lru()
        {
            self.bytes -= size(&oldest);
        }
    }
}

pub struct Attachments {
    toolbox: Toolbox,
    latest: Mutex<Latest>,
}

impl Attachments {
    pub fn new(toolbox: Toolbox) -> Self {
        Self { toolbox, latest: Mutex::new(Latest { by_id: LruCache::unbounded(), bytes: 0 }) }
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn bytes(&self, id: &str) -> Option<Bytes> {
        self.latest().by_id.get(id).map(|attachment| attachment.bytes.clone())
    }

    /// What the model gets in an image's place. It depends on the image alone, so the provider's prompt cache holds.
    pub fn describe(&self, source: Source, cancel: &Cancel) -> String {
        let text = match source {
            Source::Inline(bytes) => self.describe_inline(bytes, cancel),
            Source::Damaged => unread("Its data is missing, or is not valid base64."),
            Source::Stored => unread("It is stored at the provider."),
            Source::Address(url) => {
                let url: String = url.chars().filter(|c| !c.is_control()).take(LONGEST_ADDRESS).collect();
                unread(&format!("It was given by its address, and not fetched: {url}"))
            }
        };
        // Providers join adjacent parts with nothing between them.
        format!("\n{text}\n")
    }

    fn describe_inline(&self, mut bytes: Vec<u8>, cancel: &Cancel) -> String {
        let id = sha256(&bytes)[..NAME_DIGITS].to_owned();
        if let Some(known) = self.latest().by_id.get(&id) {
            return known.text.clone();
        }
        let name = format!("{NAME_PREFIX}{id}");
        let text = match self.read(&name, &bytes, cancel) {
            Ok(evidence) => format!("An image, whose file_path is {name}\n{evidence}"),
            Err(error) => unread(&format!("The cause: {error}")),
        };
        if !cancel.is_cancelled() {
            bytes.shrink_to_fit();
            self.latest().keep(id, Attachment { bytes: bytes.into(), text: text.clone() }, KEPT_BYTES);
        }
        text
    }

    /// A panic would otherwise fail every later request of the conversation, since each resends the image.
    fn read(&self, name: &str, bytes: &[u8], cancel: &Cancel) -> Result<String, Error> {
        let load = |_: &Path| Picture::from_bytes(bytes);
        let mut caller = Caller::loading(&load);
        caller.cancel = cancel.clone();
        let read = || self.toolbox.call_from(&caller, "read_image", serde_json::json!({"file_path": name}));
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::new(ErrorKind::Model, "reading it failed")))
    }
}

fn unread(why: &str) -> String {
    format!("An image that could not be read, so do not guess what it shows. {why}")
}

#[cfg(test)]
mod tests {
    use image_evidence::tools::Settings;

    use super::*;

    #[test]
    fn the_least_recently_used_image_makes_room() {
        let mut latest = Latest { by_id: LruCache::unbounded(), bytes: 0 };
        for id in ["a", "b", "a", "c"] {
            latest.keep(id.into(), Attachment { bytes: vec![0; 9].into(), text: id.into() }, 25);
        }
        assert_eq!(latest.by_id.iter().map(|(id, _)| id.as_str()).collect::<Vec<_>>(), ["c", "a"]);
        assert_eq!(latest.bytes, 20);
    }

    #[test]
    fn a_reading_that_was_given_up_is_not_remembered() {
        let attachments = Attachments::new(Toolbox::new(Settings::default()).unwrap());
        let describe = |cancel| attachments.describe(Source::Inline(b"no image".into()), cancel);
        let (left, waiting) = (Cancel::default(), Cancel::default());
        left.cancel();
        assert!(describe(&left).contains("cancelled"));
        assert!(describe(&waiting).contains("this is not a PNG"));
    }
}
