//! The address of a server that the user has named.

use std::{fmt, str::FromStr};

use url::{Host, Url};

use super::arguments::invalid;
use crate::Error;

/// An `http` or `https` URL to which paths are added. It holds no credentials, so it may be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    /// The URL of `path`, which starts with a slash, under this address.
    pub fn join(&self, path: &str) -> String {
        format!("{self}{path}")
    }

    /// Whether the server is on this machine. If so, `HTTP_PROXY` and its like must not take a request elsewhere.
    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    /// The port, given or implied.
    pub fn port(&self) -> Option<u16> {
        self.0.port_or_known_default()
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or_else(|| invalid("give a URL that starts with http:// or https://"))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("give a URL with no user name, password, query or fragment"));
        }
        Ok(Self(url))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_go_under_the_address_and_only_plain_web_addresses_are_taken() {
        let address = |text: &str| text.parse::<Address>();
        assert_eq!(address("https://example.com/api/").unwrap().join("/v1?a=b"), "https://example.com/api/v1?a=b");
        for (text, is_loopback) in [
            ("http://LOCALHOST:1", true),
            ("http://[::1]", true),
            ("http://127.0.0.1", true),
            ("http://localhost.example.com", false),
        ] {
            assert_eq!(address(text).unwrap().is_loopback(), is_loopback, "{text}");
        }
        for text in ["localhost:11434", "file:///a", "https://me:word@example.com", "https://example.com?key=1"] {
            assert!(address(text).is_err(), "{text}");
        }
    }
}
