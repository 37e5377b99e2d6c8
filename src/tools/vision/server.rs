//! One request to an OpenAI-compatible server's Chat Completions.

use std::{fmt, time::Duration};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::opinion::Opinion;
use crate::{Error, ErrorKind, tools::Address};

/// A server with a model that can see, such as Ollama or llama.cpp.
#[derive(Clone)]
#[non_exhaustive]
pub struct VisionServer {
    /// Its base URL, under which `/chat/completions` is.
    pub url: Address,
    /// The model's name there.
    pub model: String,
    /// Sent as a bearer token.
    pub key: Option<String>,
    /// How long an answer may take.
    pub timeout: Duration,
}

impl VisionServer {
    /// Long enough for a small model on a laptop's processor, which may have to be loaded first.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

    /// A server that needs no key.
    pub fn new(url: Address, model: impl Into<String>) -> Self {
        Self { url, model: model.into(), key: None, timeout: Self::DEFAULT_TIMEOUT }
    }

    pub(in crate::tools) fn ask(&self, question: &str, png: &[u8]) -> Result<Opinion, Error> {
        let image = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        let content = json!([{"type": "image_url", "image_url": {"url": image}}, {"type": "text", "text": question}]);
        let request = json!({"model": self.model, "messages": [{"role": "user", "content": content}]});
        let (status, body) = self.post(&request).map_err(|error| self.failure(&format!("did not answer: {error}")))?;
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        if !status.is_success() {
            let cause = reply["error"]["message"].as_str().or(reply["error"].as_str());
            return Err(self.failure(&format!("answered {status}: {}", cause.unwrap_or("check its URL and model"))));
        }
        match reply["choices"][0]["message"]["content"].as_str().map(str::trim) {
            Some(opinion) if !opinion.is_empty() => Ok(Opinion { model: self.model.clone(), opinion: opinion.into() }),
            _ => Err(self.failure("sent no text in the form of a chat completion")),
        }
    }

    fn post(&self, body: &Value) -> Result<(ureq::http::StatusCode, Vec<u8>), ureq::Error> {
        // A redirect would take the image to a server that the user has not named.
        let mut config = ureq::post(self.url.join("/chat/completions")).config().max_redirects(0);
        if self.url.is_loopback() {
            config = config.proxy(None);
        }
        let mut request = config.http_status_as_error(false).timeout_global(Some(self.timeout)).build();
        if let Some(key) = &self.key {
            request = request.header("authorization", format!("Bearer {key}"));
        }
        let mut response = request.content_type("application/json").send(body.to_string())?;
        Ok((response.status(), response.body_mut().read_to_vec()?))
    }

    /// Some servers quote a key that they refuse.
    fn failure(&self, what: &str) -> Error {
        let key = self.key.as_deref().filter(|key| !key.is_empty());
        let what = key.map_or_else(|| what.into(), |key| what.replace(key, "[masked]"));
        Error::new(ErrorKind::Server, format!("the vision server at {} {what}", self.url))
    }
}

impl fmt::Debug for VisionServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VisionServer").field("url", &self.url).field("model", &self.model).finish_non_exhaustive()
    }
}
