//! The web page: one document for every screen, and the assets that the build packed for it.

#[cfg(test)]
mod tests;

use axum::Router;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

/// A digest of the assets. It is part of their addresses, so they may be cached for ever.
const VERSION: &str = env!("PAGE_VERSION");
const DOCUMENT: &str = include_str!("../../web/index.html");
const SCREENS: [&str; 8] = [
    "/leaderboard",
    "/local",
    "/people",
    "/join/{invite}",
    "/game/{id}",
    "/replay/{id}",
    "/player/{id}",
    "/challenge/{id}",
];
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; \
    trusted-types worker";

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
pub(crate) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let page = get(async |uri: Uri| document(uri.path()));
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
            (header::CONTENT_SECURITY_POLICY, POLICY),
        ];
        router = router.route(path, get(async move || (headers, body)));
    }
    router
}

/// The document names its assets relative to `path`, so it works under any prefix.
fn document(path: &str) -> Response {
    let up = "../".repeat(path.matches('/').count().saturating_sub(1));
    let title =
        if path.starts_with("/join/") { "You are invited to a game of Noughts" } else { "Noughts" };
    let assets = format!("{up}assets/{VERSION}");
    let html =
        DOCUMENT.replace("{assets}", &assets).replace("{root}", &up).replace("{title}", title);
    let headers = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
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
        if request.get_all(header::ACCEPT_ENCODING).iter().any(accepts_gzip) {
            (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzip).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}

fn accepts_gzip(encodings: &HeaderValue) -> bool {
    encodings.to_str().unwrap_or_default().split(',').any(|encoding| {
        let (name, weight) = encoding.split_once(';').unwrap_or((encoding, ""));
        let refused = weight.split_once('=').is_some_and(|(_, q)| q.trim().parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case("gzip") && !refused
    })
}
