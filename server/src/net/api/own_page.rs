//! A request that only this server's own page can have a browser make.

use axum::body::to_bytes;
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, StatusCode, header};
use noughts_protocol::{ErrorCode, Refusal};
use serde::de::DeserializeOwned;

use super::JSON;
use crate::net::connection::SLOW_REQUEST;
use crate::net::failure::Failure;

const MOST_BYTES: usize = 2048;

/// A small JSON body. Before it lets another origin send one, a browser asks, and is refused.
pub(super) struct FromOwnPage<T>(pub(super) T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for FromOwnPage<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        check_sender(request.headers())?;
        let body = tokio::time::timeout(SLOW_REQUEST, to_bytes(request.into_body(), MOST_BYTES))
            .await
            .map_err(|_| Failure::bad(StatusCode::REQUEST_TIMEOUT, "The body took over 10 s."))?
            .map_err(|_| Failure::bad(StatusCode::PAYLOAD_TOO_LARGE, "The body is over 2 KiB."))?;
        serde_json::from_slice(&body).map(FromOwnPage).map_err(|bad| {
            Failure::bad(StatusCode::BAD_REQUEST, format!("The body cannot be read: {bad}."))
        })
    }
}

fn check_sender(headers: &HeaderMap) -> Result<(), Failure> {
    if headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin") {
        return Err(foreign());
    }
    let media_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    match media_type.and_then(|value| value.split(';').next()) {
        Some(media_type) if media_type.trim().eq_ignore_ascii_case(JSON) => Ok(()),
        _ => Err(Failure::bad(StatusCode::BAD_REQUEST, "The body must be application/json.")),
    }
}

pub(super) fn foreign() -> Failure {
    Failure::from(Refusal::new(ErrorCode::NotAllowed, "Only this server's own page may ask that."))
        .with_status(StatusCode::FORBIDDEN)
}
