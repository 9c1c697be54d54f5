//! The cookie in which a browser keeps its player's keys, since Safari clears what scripts store.
//!
//! Cookies ignore ports, so the route has the page's origin in it. The cookie names no `Path`: the
//! browser then takes the route's folder, with whatever prefix a proxy has put before it.

use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use noughts_protocol::Token;
use serde::{Deserialize, Serialize};

use super::Segment;
use super::own_page::{FromOwnPage, foreign};
use crate::net::failure::Failure;

const MOST_KEYS: usize = 8;
/// The longest that browsers allow. The page renews it at each connection.
const LIFETIME_SECONDS: u32 = 400 * 24 * 60 * 60;

#[derive(Deserialize)]
pub(super) struct Change {
    /// Replaces the cookie's keys. Without it they are only read.
    keys: Option<Vec<Token>>,
}

#[derive(Serialize)]
struct Kept {
    keys: Vec<Token>,
}

pub(super) async fn cookie(
    Segment(origin): Segment,
    headers: HeaderMap,
    FromOwnPage(change): FromOwnPage<Change>,
) -> Result<Response, Failure> {
    let sender = headers.get(header::ORIGIN).and_then(|sender| sender.to_str().ok());
    let sender = sender.filter(|sender| as_segment(sender) == origin).ok_or_else(foreign)?;
    // Browsers that know the prefix let no script plant such a cookie. It needs `Secure`.
    let (name, secure) = match sender.starts_with("https://") {
        true => ("__Http-noughts-keys", "; Secure"),
        false => ("noughts-keys", ""),
    };
    let uncached = [(header::CACHE_CONTROL, "no-store")];
    let Some(keys) = change.keys else {
        return Ok((uncached, Json(Kept { keys: read(&headers, name) })).into_response());
    };
    if keys.len() > MOST_KEYS {
        return Err(Failure::bad(StatusCode::BAD_REQUEST, "A browser keeps at most 8 keys."));
    }
    let value = keys.iter().map(Token::expose).collect::<Vec<_>>().join(".");
    let seconds = if keys.is_empty() { 0 } else { LIFETIME_SECONDS };
    let cookie = format!("{name}={value}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
    Ok((uncached, [(header::SET_COOKIE, cookie)], Json(Kept { keys })).into_response())
}

/// `http://[::1]:7333` is `http_1_7333`.
fn as_segment(origin: &str) -> String {
    let parts = origin.split([':', '/', '[', ']']).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("_")
}

/// A browser sends the cookie with the longest path first, so one planted on `/` does not count.
fn read(headers: &HeaderMap, name: &str) -> Vec<Token> {
    // As bytes, since another program on this host may have left a cookie that is not ASCII.
    let lines = headers.get_all(header::COOKIE).iter();
    let value = lines
        .flat_map(|line| line.as_bytes().split(|&byte| byte == b';'))
        .find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(name)?.strip_prefix('='));
    value
        .unwrap_or_default()
        .split('.')
        .filter_map(|key| key.parse().ok())
        .take(MOST_KEYS)
        .collect()
}
