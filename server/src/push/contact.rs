//! Whom a push service may write to about this server.

use std::fmt;
use std::str::FromStr;

use url::Url;

use super::BadPushSetting;
use crate::PublicUrl;

/// Apple refuses a contact whose domain cannot exist on the internet. This one does, and is nobody's.
const NOBODY: &str = "mailto:noughts@example.com";
const PRIVATE_ENDINGS: [&str; 9] =
    ["localhost", "local", "lan", "home", "internal", "arpa", "test", "invalid", "example"];
const MAX_BYTES: usize = 256;

/// A mail address, with or without `mailto:`, or an `https` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PushContact(String);

impl PushContact {
    /// The server's own address if that will do.
    pub(super) fn usual(public_url: Option<&PublicUrl>) -> PushContact {
        let own = public_url.and_then(|url| url.to_string().parse().ok());
        own.unwrap_or_else(|| PushContact(NOBODY.into()))
    }
}

impl FromStr for PushContact {
    type Err = BadPushSetting;

    fn from_str(text: &str) -> Result<PushContact, BadPushSetting> {
        let text = text.trim();
        let url = Url::parse(text).or_else(|_| Url::parse(&format!("mailto:{text}")));
        let url = url.ok().filter(|url| url.as_str().len() <= MAX_BYTES);
        let domain = url.as_ref().and_then(|url| match url.scheme() {
            "mailto" if !url.path().contains(' ') => Some(url.path().split_once('@')?.1),
            "https" => url.domain(),
            _ => None,
        });
        let (Some(url), Some(domain)) = (&url, domain) else {
            return Err(BadPushSetting(
                "expected a mail address or an https URL, of up to 256 bytes",
            ));
        };
        match domain.to_ascii_lowercase().rsplit_once('.') {
            Some((_, ending)) if !PRIVATE_ENDINGS.contains(&ending) => {
                Ok(PushContact(url.to_string()))
            }
            _ => Err(BadPushSetting("Apple refuses a contact whose domain is not on the internet")),
        }
    }
}

impl fmt::Display for PushContact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contact_is_mail_or_https_on_a_public_domain() {
        let read = |text: &str| text.parse::<PushContact>().ok().map(|contact| contact.0);
        assert_eq!(read(" ada@example.org\n").unwrap(), "mailto:ada@example.org");
        assert_eq!(read("MAILTO:ada@example.org").unwrap(), "mailto:ada@example.org");
        assert_eq!(read("https://example.org/ttt").unwrap(), "https://example.org/ttt");
        for bad in
            ["", "ada", "ada@localhost", "a@b.invalid", "mailto: a@b.org", "http://example.org"]
        {
            assert_eq!(read(bad), None, "{bad}");
        }
    }

    #[test]
    fn the_usual_one_is_the_public_url_only_where_apple_takes_that() {
        let usual = |url: &str| PushContact::usual(Some(&url.parse().unwrap())).0;
        assert_eq!(usual("https://example.org/ttt"), "https://example.org/ttt");
        for url in [
            "http://example.org",
            "https://localhost:7333",
            "https://192.0.2.7",
            "https://pi.local",
        ] {
            assert_eq!(usual(url), NOBODY);
        }
        assert_eq!(NOBODY.parse().ok(), Some(PushContact::usual(None)));
    }
}
