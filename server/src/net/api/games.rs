//! A game by its id: the state, the picture, the record and the review.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use noughts_protocol::{ErrorCode, Refusal, ServerMessage};
use noughts_rules::Record;
use serde::Deserialize;

use super::{Named, Query, Segment, TEXT, svg, typed};
use crate::hub::FEATURES;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;
use crate::service::ReviewState;

pub(super) async fn game(
    State(site): State<Arc<Site>>,
    Segment(file): Segment,
    Named(features): Named,
) -> Result<Response, Failure> {
    if let Some(id) = file.strip_suffix(".svg") {
        Ok(svg(record(&site, id).await?.to_svg()))
    } else if let Some(id) = file.strip_suffix(".txt") {
        Ok(typed(TEXT, record(&site, id).await?.to_string()))
    } else {
        let game = site.in_turn(site.service.game(file.parse()?, features)).await?;
        Ok(Json(ServerMessage::Game(Box::new(game))).into_response())
    }
}

async fn record(site: &Site, id: &str) -> Result<Record, Refusal> {
    let game = site.in_turn(site.service.game(id.parse()?, FEATURES)).await?;
    game.record()
        .map_err(|_| Refusal::new(ErrorCode::Unavailable, "This game's moves are damaged."))
}

#[derive(Deserialize)]
pub(super) struct ReviewQuery {
    wait: Option<bool>,
}

pub(super) async fn review(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Segment(id): Segment,
    Query(query): Query<ReviewQuery>,
) -> Result<Response, Failure> {
    let id = id.parse()?;
    site.limits.review(visitor.address(), id)?;
    let game = site.in_turn(site.service.game(id, FEATURES)).await?;
    Ok(match site.service.review(&game, query.wait.unwrap_or(true)).await? {
        ReviewState::Ready(review) => Json(review).into_response(),
        ReviewState::Working(progress) => (StatusCode::ACCEPTED, Json(progress)).into_response(),
    })
}
