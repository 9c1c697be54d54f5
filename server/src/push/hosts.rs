//! The push services that may be posted to. An endpoint comes from a stranger, so no other is.

use std::fmt;
use std::str::FromStr;

use url::{Host, Position, Url};

use super::BadPushSetting;

const HTTPS_PORT: u16 = 443;

/// A leading dot stands for any host below that name.
const BROWSERS: [&str; 5] = [
    // Chrome and its relatives; the second is for Chromium and Chrome's early channels.
    "fcm.googleapis.com",
    "jmt17.google.com",
    // Firefox, Safari, and Edge on Windows.
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
];

/// A push service besides the browsers' own: `HOST` or `HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PushHost {
    host: String,
    port: u16,
}

impl PushHost {
    fn of(url: &Url) -> Option<PushHost> {
        Some(PushHost { host: url.host_str()?.to_owned(), port: url.port_or_known_default()? })
    }

    fn covers(&self, other: &PushHost) -> bool {
        let is_below = || self.host.starts_with('.') && other.host.ends_with(&self.host);
        self.port == other.port && (self.host == other.host || is_below())
    }
}

impl FromStr for PushHost {
    type Err = BadPushSetting;

    fn from_str(text: &str) -> Result<PushHost, BadPushSetting> {
        let text = text.trim();
        let url = Url::parse(&format!("https://{}", text.strip_prefix("https://").unwrap_or(text)));
        let is_bare = |url: &Url| &url[Position::BeforePath..] == "/" && is_plain(url);
        url.ok().filter(is_bare).as_ref().and_then(PushHost::of).ok_or(BadPushSetting(
            "expected one host and perhaps its port, such as push.example.org or push.example.org:8443",
        ))
    }
}

impl fmt::Display for PushHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            HTTPS_PORT => f.write_str(&self.host),
            port => write!(f, "{}:{port}", self.host),
        }
    }
}

/// No user info, and an address or a name of whole labels.
fn is_plain(url: &Url) -> bool {
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
    };
    url[Position::BeforeUsername..Position::BeforeHost].is_empty()
        && !matches!(url.host(), Some(Host::Domain(name)) if !name.split('.').all(is_label))
}

pub(super) struct Services(Vec<PushHost>);

impl Services {
    pub(super) fn with(operators: &[PushHost]) -> Services {
        let browsers = BROWSERS.map(|host| PushHost { host: host.into(), port: HTTPS_PORT });
        Services([&browsers, operators].concat())
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    /// For the log: it comes from the list, and never from an endpoint.
    pub(super) fn name(&self, service: usize) -> String {
        self.0[service].to_string()
    }

    /// The number of the endpoint's service, or a sentence on why it has none.
    pub(super) fn find(&self, endpoint: &Url) -> Result<usize, String> {
        let host = PushHost::of(endpoint).filter(|_| endpoint.scheme() == "https");
        let host = host.ok_or("This server posts notifications only over https.")?;
        if !is_plain(endpoint) {
            return Err(
                "A push endpoint must have a plain host, and no user name or password.".into()
            );
        }
        self.0.iter().position(|service| service.covers(&host)).ok_or_else(|| {
            format!(
                "This server does not post to the push service at {host}; its operator can add it."
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(added: &[&str], endpoint: &str) -> Result<String, String> {
        let added: Vec<PushHost> = added.iter().map(|host| host.parse().unwrap()).collect();
        let services = Services::with(&added);
        services.find(&endpoint.parse().unwrap()).map(|service| services.name(service))
    }

    #[test]
    fn each_browser_s_endpoints_have_their_service() {
        for (endpoint, service) in [
            ("https://fcm.googleapis.com/fcm/send/a:b", "fcm.googleapis.com"),
            ("HTTPS://FCM.googleapis.com:443/wp/a", "fcm.googleapis.com"),
            ("https://jmt17.google.com/fcm/send/a", "jmt17.google.com"),
            ("https://updates.push.services.mozilla.com/wpush/v2/a", ".push.services.mozilla.com"),
            ("https://web.push.apple.com/a", ".push.apple.com"),
            ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", ".notify.windows.com"),
        ] {
            assert_eq!(find(&[], endpoint).as_deref(), Ok(service));
        }
    }

    #[test]
    fn what_only_resembles_one_has_none() {
        for endpoint in [
            "http://fcm.googleapis.com/a",
            "http://fcm.googleapis.com:443/a",
            "wss://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://user@fcm.googleapis.com/a",
            "https://:word@fcm.googleapis.com/a",
            "https://fcm.googleapis.com@push.example/a",
            "https://push.example\\@fcm.googleapis.com/a",
            "https://push.example/fcm.googleapis.com",
            "https://push.example#.push.apple.com",
            "https://fcm.googleapis.com.push.example/a",
            "https://xfcm.googleapis.com/a",
            "https://x.fcm.googleapis.com/a",
            "https://storage.googleapis.com/a",
            "https://webpush.apple.com/a",
            "https://.push.apple.com/a",
            "https://web.push.apple.com./a",
            "https://localhost/a",
            "https://127.0.0.1/a",
            "https://[::1]/a",
        ] {
            assert!(find(&[], endpoint).is_err(), "{endpoint}");
        }
    }

    #[test]
    fn an_added_host_stands_for_itself_on_one_port() {
        let added = [" Push.Example ", "https://other.example:8443/", "[::1]:9"];
        for endpoint in
            ["https://push.example/a", "https://other.example:8443/a", "https://[::1]:9/"]
        {
            assert!(find(&added, endpoint).is_ok(), "{endpoint}");
        }
        for endpoint in
            ["https://push.example:8443/a", "https://other.example/", "https://a.push.example/"]
        {
            assert!(find(&added, endpoint).is_err(), "{endpoint}");
        }
        for bad in
            ["", ".example", "*.example", "http://a.example", "a.example/b", "a@b.example", "a:b"]
        {
            assert!(bad.parse::<PushHost>().is_err(), "{bad}");
        }
    }
}
