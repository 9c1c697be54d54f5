//! What an invite leads to, and its link as a QR code. Neither takes a seat.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use noughts_protocol::{Invite, ServerMessage};
use qrcode::QrCode;
use qrcode::render::svg::Color;
use serde::Deserialize;

use super::{Named, Query, Segment, aside, svg};
use crate::PublicUrl;
use crate::hub::FEATURES;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;

#[derive(Deserialize)]
pub(super) struct InviteQuery {
    /// The page's own address: behind a proxy that nobody declared, only the page knows it.
    base: Option<String>,
}

pub(super) async fn invite(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Segment(file): Segment,
    Query(query): Query<InviteQuery>,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let picture = file.strip_suffix(".svg");
    let invite: Invite = picture.unwrap_or(&file).parse()?;
    // Anyone can read a picture.
    let features = if picture.is_some() { FEATURES } else { features };
    site.limits.wrong_invites.take(visitor.address(), Instant::now())?;
    let game = site.in_turn(site.service.invited(invite, features)).await?;
    site.limits.wrong_invites.give_back(visitor.address());
    if picture.is_none() {
        return Ok(Json(ServerMessage::Game(Box::new(game))).into_response());
    }

    let base = match query.base.map(|base| base.parse::<PublicUrl>()) {
        None => visitor.base_url(&site, &headers),
        Some(Ok(base)) => base.text(),
        Some(Err(why)) => return Err(bad_base(why)),
    };
    let _place = site.limits.chore(visitor.address())?;
    let code = aside(move || QrCode::new(format!("{base}/join/{invite}"))).await?;
    Ok(svg(code.map_err(bad_base)?.render::<Color>().build()))
}

pub(super) fn bad_base(why: impl std::fmt::Display) -> Failure {
    Failure::bad(StatusCode::BAD_REQUEST, format!("`base` cannot start a link: {why}."))
}
