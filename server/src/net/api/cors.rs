//! Letting other sites' pages use the API. No answer that they can read depends on a cookie.

use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};

/// These routes are for this server's own page, so another site's preflight request must fail.
const OWN_PAGE: [&str; 2] = ["keys/", "handover/"];

pub(in crate::net) fn is_open(path: &str) -> bool {
    path.strip_prefix("/api/").is_some_and(|rest| !OWN_PAGE.iter().any(|own| rest.starts_with(own)))
}

/// The answer to a browser's preflight request.
pub(in crate::net) fn permission<B>(request: &Request<B>) -> Option<Response> {
    let asks = request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD);
    let terms = [
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (asks && request.method() == Method::OPTIONS)
        .then(|| (StatusCode::NO_CONTENT, terms).into_response())
}

pub(in crate::net) fn open(response: &mut Response) {
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
}
