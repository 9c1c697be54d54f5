//! The page's Content-Security-Policy.

use axum::http::{HeaderMap, header};
use url::{Position, Url};

use crate::PublicUrl;
use crate::net::visitor::first_value;

/// The longest DNS name, with a port.
const LONGEST_HOST: usize = 253 + 6;

/// It ends in `connect-src`, to which the document adds its sockets.
pub(super) const COMMON: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker; \
    connect-src 'self'";

/// Safari before 15.4 does not count a WebSocket as `'self'`, so each host that the page may have
/// been loaded from is named. With both schemes, since behind a tunnel only the browser knows which.
pub(super) fn of_document(
    request: &HeaderMap,
    is_from_proxy: bool,
    public_url: Option<&PublicUrl>,
) -> String {
    let named = |name| first_value(request, name);
    let forwarded = named("x-forwarded-host").filter(|_| is_from_proxy);
    let public_url = public_url.and_then(|url| Url::parse(&url.text()).ok());
    let public = public_url.as_ref().map(|url| &url[Position::BeforeHost..Position::AfterPort]);
    let hosts = [named(header::HOST.as_str()), forwarded, public].into_iter().flatten();
    let mut hosts = Vec::from_iter(hosts.filter(|host| is_plain(host)));
    hosts.sort_unstable();
    hosts.dedup();
    hosts
        .iter()
        .fold(COMMON.to_owned(), |policy, host| format!("{policy} ws://{host} wss://{host}"))
}

/// Whether a policy can name it, and it can mean nothing but one host. It has no way to write IPv6.
fn is_plain(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "0"));
    let consists_of = |text: &str, fits: fn(u8) -> bool| !text.is_empty() && text.bytes().all(fits);
    let is_label = |label| consists_of(label, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    host.len() <= LONGEST_HOST
        && name.split('.').all(is_label)
        && consists_of(port, |byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(lines: &[(&'static str, &str)], is_from_proxy: bool, public: Option<&str>) -> String {
        let mut request = HeaderMap::new();
        for (name, value) in lines {
            request.append(*name, value.parse().unwrap());
        }
        let public = public.map(|url| url.parse().unwrap());
        of_document(&request, is_from_proxy, public.as_ref()).strip_prefix(COMMON).unwrap().into()
    }

    #[test]
    fn it_names_the_sockets_of_each_host_that_the_page_may_be_at() {
        let lines = [("host", "inner:7333"), ("x-forwarded-host", "outer.test")];
        let (inner, outer) =
            (" ws://inner:7333 wss://inner:7333", " ws://outer.test wss://outer.test");
        assert_eq!(added(&lines, false, None), inner);
        let public = Some("https://outer.test/games/ttt");
        for (is_from_proxy, public) in [(true, None), (false, public), (true, public)] {
            assert_eq!(added(&lines, is_from_proxy, public), format!("{inner}{outer}"));
        }
    }

    #[test]
    fn a_host_that_could_mean_more_is_left_out() {
        let long = "a".repeat(LONGEST_HOST + 1);
        for host in [
            "*",
            "*.test",
            "a:*",
            "a; script-src *",
            "a b",
            "a/b",
            "a'",
            "a:",
            "",
            "[::1]:80",
            &long,
        ] {
            assert_eq!(added(&[("host", host)], false, None), "", "{host}");
        }
        assert_eq!(added(&[], false, Some("http://a;b")), "");
    }
}
