//! The answers that the proxy gives itself.

use hyper::{
    Response, StatusCode,
    header::{CONTENT_TYPE, HeaderValue},
};
use reqwest::Body;

use super::MAX_REQUEST_BYTES;

#[derive(Debug, PartialEq)]
pub enum Refusal {
    WebPage,
    WebSocket,
    TooLarge,
    Incomplete,
    NoSuchAttachment,
    /// The upstream could not be reached, for this cause.
    Upstream(String),
}

impl Refusal {
    /// An error in the shape that both OpenAI's and Anthropic's clients show to the user.
    pub fn response(self) -> Response<Body> {
        let (status, kind, message) = match self {
            Self::WebPage => (
                StatusCode::FORBIDDEN,
                "permission_error",
                "it serves programs that call it as 127.0.0.1 or localhost, and no web pages".into(),
            ),
            Self::WebSocket => {
                (StatusCode::UPGRADE_REQUIRED, "invalid_request_error", "it takes no WebSockets; use HTTP".into())
            }
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                "request_too_large",
                format!("the request is past the limit of {} MiB; compact the conversation", MAX_REQUEST_BYTES >> 20),
            ),
            Self::Incomplete => (StatusCode::BAD_REQUEST, "invalid_request_error", "the request is cut short".into()),
            Self::NoSuchAttachment => (StatusCode::NOT_FOUND, "not_found_error", "there is no such image".into()),
            Self::Upstream(cause) => (StatusCode::BAD_GATEWAY, "api_error", cause),
        };
        let error = serde_json::json!({"type": kind, "message": format!("image-evidence proxy: {message}")});
        let mut response = Response::new(serde_json::json!({"type": "error", "error": error}).to_string().into());
        *response.status_mut() = status;
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }
}
