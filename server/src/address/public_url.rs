//! The address at which people reach the server.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use url::{Position, Url};

/// Keeps an invite link within a message and a QR code.
const MAX_BYTES: usize = 512;

/// An `http` or `https` URL, with or without a path, such as `https://example.org/games/ttt`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    /// Without a trailing slash.
    text: Arc<str>,
    path_start: usize,
}

/// Text that is no [`PublicUrl`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}; expected a URL such as https://example.org/games/ttt")]
pub struct BadPublicUrl(String);

impl PublicUrl {
    pub(crate) fn text(&self) -> Arc<str> {
        self.text.clone()
    }

    /// The path, such as `/games/ttt`; empty at the root.
    pub(crate) fn prefix(&self) -> &str {
        &self.text[self.path_start..]
    }
}

impl FromStr for PublicUrl {
    type Err = BadPublicUrl;

    fn from_str(text: &str) -> Result<PublicUrl, BadPublicUrl> {
        let bad = |why: &str| Err(BadPublicUrl(why.to_owned()));
        let scheme = text.trim().split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if !matches!(scheme.as_deref(), Some("http" | "https")) {
            return bad("it does not start with http:// or https://");
        }
        let url = Url::parse(text).map_err(|error| BadPublicUrl(error.to_string()))?;
        if url.query().is_some() || url.fragment().is_some() {
            return bad("it has a query or a fragment");
        }
        if !url[Position::BeforeUsername..Position::BeforeHost].is_empty() {
            return bad("it has a user name or a password");
        }
        if url.as_str().len() > MAX_BYTES {
            return bad(&format!("it is longer than {MAX_BYTES} bytes"));
        }
        let path_start = url[..Position::BeforePath].len();
        Ok(PublicUrl { text: url.as_str().trim_end_matches('/').into(), path_start })
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_url_are_the_same() {
        for typed in ["https://example.org/games/ttt", " HTTPS://Example.org:443/games/ttt/ "] {
            let url: PublicUrl = typed.parse().unwrap();
            assert_eq!(url.to_string(), "https://example.org/games/ttt");
            assert_eq!(url.prefix(), "/games/ttt");
        }
        assert_eq!("http://[::1]:80/".parse::<PublicUrl>().unwrap().prefix(), "");
    }

    #[test]
    fn what_cannot_start_a_link_is_refused() {
        for bad in
            ["example.org:80", "ws://a", "http://a/?b", "http://a/#b", "http://u:p@a", "http://"]
        {
            assert!(bad.parse::<PublicUrl>().is_err(), "{bad}");
        }
    }
}
