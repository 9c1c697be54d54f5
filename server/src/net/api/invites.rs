//! What an invite leads to, and its link as a QR code. Neither takes a seat.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use noughts_protocol::{Invite, ServerMessage};

use super::qr::{self, Base};
use super::{Named, Query, Segment};
use crate::hub::FEATURES;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;

pub(super) async fn invite(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Segment(file): Segment,
    Query(base): Query<Base>,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let picture = file.strip_suffix(".svg");
    let invite: Invite = picture.unwrap_or(&file).parse()?;
    // Anyone can read a picture.
    let features = if picture.is_some() { FEATURES } else { features };
    site.limits.wrong_invites.take(visitor.address(), Instant::now())?;
    let game = site.with_permit(site.service.invited(invite, features)).await?;
    site.limits.wrong_invites.give_back(visitor.address());
    if picture.is_none() {
        return Ok(Json(ServerMessage::Game(Box::new(game))).into_response());
    }

    let base = base.or_own(&site, &visitor, &headers)?;
    qr::picture(&site, &visitor, format!("{base}/join/{invite}")).await
}
