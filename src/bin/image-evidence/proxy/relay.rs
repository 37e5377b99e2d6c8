//! Takes one request to the upstream, and its answer back.

use std::{error::Error, sync::Arc, time::Duration};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    HeaderMap, Method, Request, Response, Version,
    body::{Body as _, Bytes, Incoming},
    header::CONTENT_ENCODING,
};
use image_evidence::{Cancel, tools::Address};
use reqwest::{Body, Client, redirect::Policy};
use tokio::sync::Semaphore;
use wildmatch::WildMatch;

use super::{
    MAX_REQUEST_BYTES,
    attachments::{self, Attachments},
    compression, headers, images,
    refusal::Refusal,
};
use crate::failure::Failure;

/// There is no limit on an answer, which a model may think about for many minutes.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// How many bodies are unpacked and rewritten at once, which bounds the memory for that. With two, a request whose images
/// are known need not wait for another's to be read.
static REWRITERS: Semaphore = Semaphore::const_new(2);

pub struct Relay {
    upstream: Address,
    client: Client,
    attachments: Attachments,
    /// The models that get images as they are.
    seeing: Vec<WildMatch>,
}

/// Stops the reading when the agent hangs up, for hyper then drops the request's future.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Relay {
    pub fn new(upstream: Address, attachments: Attachments, seeing: Vec<WildMatch>) -> Result<Self, Failure> {
        let client = Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        let client = if upstream.is_loopback() { client.no_proxy() } else { client };
        let client = client.build().map_err(|error| Failure::Failed(with_causes(&error)))?;
        Ok(Self { upstream, client, attachments, seeing })
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<Body>, Refusal> {
        let (mut head, body) = request.into_parts();
        headers::admit(&head.headers)?;
        if let Some(id) = head.uri.path().strip_prefix(attachments::PATH_PREFIX) {
            return Ok(Response::new(self.attachments.bytes(id).ok_or(Refusal::NoSuchAttachment)?.into()));
        }
        headers::remove_connection_headers(&mut head.headers);
        let body = if head.method == Method::POST && images::is_model_request(head.uri.path()) {
            self.clone().without_images(collect(body).await?, &mut head.headers).await?.into()
        } else {
            Body::wrap(body)
        };
        // Only a path is taken from the request, so nothing in it can choose another host.
        let path = head.uri.path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
        let request = self.client.request(head.method, self.upstream.join(path.unwrap_or("/")));
        let response = request.headers(head.headers).body(body).send().await.map_err(|error| {
            // The URL's query may hold a key.
            Refusal::Upstream(format!("{} did not answer: {}", self.upstream, with_causes(&error.without_url())))
        })?;
        let mut response = Response::from(response);
        headers::remove_connection_headers(response.headers_mut());
        *response.version_mut() = Version::HTTP_11;
        Ok(response)
    }

    /// The very same bytes, unless they hold an image.
    async fn without_images(self: Arc<Self>, body: Bytes, headers: &mut HeaderMap) -> Result<Bytes, Refusal> {
        let encoding =
            headers.get(CONTENT_ENCODING).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
        if encoding.is_none() && !images::may_hold_image(&body) {
            return Ok(body);
        }
        let turn = REWRITERS.acquire().await;
        let guard = CancelOnDrop(Cancel::default());
        let (original, cancel) = (body.clone(), guard.0.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            self.rewrite(&body, &encoding.unwrap_or_default(), &cancel)
        });
        // A decompressor that panics has met a damaged body, which goes on like any other.
        let Some(rewritten) = work.await.unwrap_or(Ok(None))? else { return Ok(original) };
        headers::remove_body_headers(headers);
        Ok(rewritten.into())
    }

    fn rewrite(&self, body: &[u8], encoding: &str, cancel: &Cancel) -> Result<Option<String>, Refusal> {
        let unpacked = compression::unpack(body, encoding, MAX_REQUEST_BYTES)?;
        let json = unpacked.as_deref().and_then(|bytes| str::from_utf8(bytes).ok());
        let can_see = |model: &str| self.seeing.iter().any(|glob| glob.matches(model));
        Ok(json.and_then(|json| images::replace(json, &can_see, |source| self.attachments.describe(source, cancel))))
    }
}

async fn collect(body: Incoming) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > MAX_REQUEST_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    match Limited::new(body, MAX_REQUEST_BYTES).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(Refusal::TooLarge),
        Err(_) => Err(Refusal::Incomplete),
    }
}

/// reqwest's own message says no more than that sending failed.
fn with_causes(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
