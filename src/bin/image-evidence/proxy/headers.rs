//! Which requests are let in, and which headers go on.

use hyper::header::{CONNECTION, HOST, HeaderMap, ORIGIN, UPGRADE};
use image_evidence::tools::Address;

use super::refusal::Refusal;

/// These concern one connection, not the message (RFC 9110, section 7.6.1), as do those that `Connection` names.
const OF_THE_CONNECTION: [&str; 9] = [
    "connection",
    "expect",
    "host",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

/// These describe the very bytes of a body.
const OF_THE_BYTES: [&str; 6] =
    ["content-digest", "content-encoding", "content-length", "content-md5", "digest", "repr-digest"];

/// Browsers add `Origin` or `Sec-Fetch-Site`, and a page cannot remove them. A page whose own name has been made to
/// resolve to this machine has that name in `Host`.
pub fn admit(headers: &HeaderMap) -> Result<(), Refusal> {
    let host = headers.get(HOST).and_then(|host| format!("http://{}", host.to_str().ok()?).parse::<Address>().ok());
    if headers.contains_key(ORIGIN) || headers.contains_key("sec-fetch-site") || !host.is_some_and(|h| h.is_loopback())
    {
        return Err(Refusal::WebPage);
    }
    match headers.get(UPGRADE) {
        Some(protocol) if protocol.as_bytes().eq_ignore_ascii_case(b"websocket") => Err(Refusal::WebSocket),
        _ => Ok(()),
    }
}

pub fn remove_connection_headers(headers: &mut HeaderMap) {
    let lists = headers.get_all(CONNECTION).iter().filter_map(|list| list.to_str().ok());
    let named: Vec<String> = lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_lowercase()).collect();
    for name in named.iter().map(String::as_str).chain(OF_THE_CONNECTION) {
        headers.remove(name);
    }
}

/// For a body that was rewritten.
pub fn remove_body_headers(headers: &mut HeaderMap) {
    for name in OF_THE_BYTES {
        headers.remove(name);
    }
}
