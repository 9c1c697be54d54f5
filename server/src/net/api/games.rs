//! A game by its id: the state, the picture, and the record in each form.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use noughts_protocol::{ErrorCode, Refusal, ServerMessage};
use noughts_rules::{Record, RecordError};

use super::{Named, Segment, TEXT, svg, typed};
use crate::hub::FEATURES;
use crate::net::Site;
use crate::net::failure::Failure;

pub(super) async fn game(
    State(site): State<Arc<Site>>,
    Segment(file): Segment,
    Named(features): Named,
) -> Result<Response, Failure> {
    if let Some(id) = file.strip_suffix(".svg") {
        Ok(svg(record(&site, id).await?.to_svg()))
    } else if let Some(id) = file.strip_suffix(".txt") {
        Ok(typed(TEXT, record(&site, id).await?.to_string()))
    } else if let Some(id) = file.strip_suffix(".sgf") {
        Ok(typed("application/x-go-sgf", record(&site, id).await?.to_sgf().map_err(unfit)?))
    } else if let Some(id) = file.strip_suffix(".psq") {
        Ok(typed(TEXT, record(&site, id).await?.to_psq().map_err(unfit)?))
    } else {
        let game = site.with_permit(site.service.game(file.parse()?, features)).await?;
        Ok(Json(ServerMessage::Game(Box::new(game))).into_response())
    }
}

pub(super) async fn record(site: &Site, id: &str) -> Result<Record, Refusal> {
    let game = site.with_permit(site.service.game(id.parse()?, FEATURES)).await?;
    game.record()
        .map_err(|_| Refusal::new(ErrorCode::Unavailable, "This game's moves are damaged."))
}

fn unfit(why: RecordError) -> Refusal {
    Refusal::new(ErrorCode::BadVariant, why.to_string())
}
