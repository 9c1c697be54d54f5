//! The web page: one document for every screen, and the assets that the build packed for it.

mod policy;
#[cfg(test)]
mod tests;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::connection::Visitor;
use crate::PublicUrl;

/// A digest of the assets. It is part of their addresses, so they may be cached for ever.
const VERSION: &str = env!("PAGE_VERSION");
const DOCUMENT: &str = include_str!("../../web/index.html");
const SCREENS: [&str; 14] = [
    "/leaderboard",
    "/local",
    "/people",
    "/organise",
    "/wall",
    "/wall/{id}",
    "/tournament/{id}",
    "/join/{invite}",
    "/game/{id}",
    "/replay/{id}",
    "/analysis",
    "/analysis/{variant}",
    "/player/{id}",
    "/challenge/{id}",
];
/// The document climbs to its assets once for each part of the address, so it grows with them.
const MOST_SEGMENTS: usize = 64;

struct Asset {
    name: &'static str,
    media_type: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
}

macro_rules! asset {
    ($name:literal, $media_type:literal) => {
        Asset {
            name: $name,
            media_type: $media_type,
            plain: include_bytes!(concat!(env!("OUT_DIR"), "/", $name)),
            gzip: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".gz")),
        }
    };
}

static ASSETS: [Asset; 3] = [
    asset!("page.js", "text/javascript; charset=utf-8"),
    asset!("page.css", "text/css; charset=utf-8"),
    asset!("icon.svg", "image/svg+xml"),
];

/// What an installed page refers to, at addresses that outlast an upgrade. A worker serves only
/// the folder that it comes from, so they are at the root.
static INSTALLED: [(&str, &str, &[u8]); 4] = [
    ("/manifest.json", "application/manifest+json", include_bytes!("../../web/app/manifest.json")),
    ("/worker.js", "text/javascript; charset=utf-8", include_bytes!("../../web/app/worker.js")),
    ("/icon-192.png", "image/png", include_bytes!("../../web/app/icon-192.png")),
    ("/icon-512.png", "image/png", include_bytes!("../../web/app/icon-512.png")),
];

/// The page's routes. None reads or changes any state, so a link preview takes no seat.
pub(crate) fn router<S: Clone + Send + Sync + 'static>(public_url: Option<PublicUrl>) -> Router<S> {
    let page = get(async move |request: Request| document(&request, public_url.as_ref()));
    let mut router = Router::new().route("/", page.clone());
    for screen in SCREENS {
        router = router.route(screen, page.clone()).route(&format!("{screen}/"), page.clone());
    }
    for asset in &ASSETS {
        let serve = move |headers: HeaderMap| async move { asset.response(&headers) };
        router = router.route(&format!("/assets/{VERSION}/{}", asset.name), get(serve));
    }
    for (path, media_type, body) in INSTALLED {
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CACHE_CONTROL, "no-cache"),
            (header::CONTENT_SECURITY_POLICY, policy::COMMON),
        ];
        router = router.route(path, get(async move || (headers, body)));
    }
    router
}

/// The answer to an address that no route has, if a person asks for it. The page then says what is wrong.
pub(super) fn for_stray(request: &Request, public_url: Option<&PublicUrl>) -> Option<Response> {
    let path = request.uri().path();
    let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
    let is_for_programs = path.split('/').nth(1) == Some("api");
    if !is_read || is_for_programs || !accepts(request.headers(), header::ACCEPT, "text/html") {
        return None;
    }
    Some(match path.matches('/').count() {
        ..=MOST_SEGMENTS => (StatusCode::NOT_FOUND, document(request, public_url)).into_response(),
        _ => (StatusCode::NOT_FOUND, "There is nothing at this address.\n").into_response(),
    })
}

/// The document names its assets relative to its address, so it works under any prefix.
fn document(request: &Request, public_url: Option<&PublicUrl>) -> Response {
    let path = request.uri().path();
    let is_from_proxy =
        request.extensions().get().is_some_and(|from: &Visitor| from.peer.is_proxy());
    let policy = policy::of_document(request.headers(), is_from_proxy, public_url);
    let up = "../".repeat(path.matches('/').count().saturating_sub(1));
    let is_under = |folder| path.strip_prefix(folder).is_some_and(|rest| !rest.is_empty());
    let title = match (is_under("/join/"), is_under("/tournament/")) {
        (true, _) => "You are invited to a game of Noughts",
        (_, true) => "A tournament in Noughts",
        _ => "Noughts",
    };
    let assets = format!("{up}assets/{VERSION}");
    let html =
        DOCUMENT.replace("{assets}", &assets).replace("{root}", &up).replace("{title}", title);
    let headers = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, Html(html)).into_response()
}

impl Asset {
    fn response(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (header::VARY, "Accept-Encoding"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        if accepts(request, header::ACCEPT_ENCODING, "gzip") {
            (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzip).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}

/// Whether the header's list has this very value, with a weight above 0.
fn accepts(request: &HeaderMap, list: HeaderName, wanted: &str) -> bool {
    let lines = request.get_all(list).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, ""));
        let refused = weight.split_once('=').is_some_and(|(_, q)| q.trim().parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case(wanted) && !refused
    })
}
