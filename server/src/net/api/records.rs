//! The rules as a service, for a page that has none: boards from moves, and from uploaded records.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::{Extension, Json};
use http_body_util::BodyExt;
use noughts_protocol::{Board, Replay};
use noughts_rules::{Cell, Position, Record};
use serde::Deserialize;

use super::{Query, aside, read_variant};
use crate::base::refusal::illegal_move;
use crate::net::Site;
use crate::net::connection::{SLOW_REQUEST, Visitor};
use crate::net::failure::Failure;

#[derive(Deserialize)]
struct BoardQuery {
    variant: Option<String>,
    #[serde(default)]
    moves: String,
}

/// The position that `?variant=V&moves=4,0` names.
pub(super) struct Moves(pub Position);

impl<S: Sync> FromRequestParts<S> for Moves {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let Query(query) = Query::from_request_parts(parts, state).await?;
        play(&query).map(Moves)
    }
}

#[derive(Deserialize)]
pub(super) struct Pick {
    game: Option<usize>,
}

pub(super) async fn board(Moves(position): Moves) -> Json<Board> {
    Json(Board::from(&position))
}

fn play(query: &BoardQuery) -> Result<Position, Failure> {
    let mut position = Position::new(read_variant(query.variant.as_deref())?);
    for typed in query.moves.split(',').map(str::trim).filter(|typed| !typed.is_empty()) {
        let number: i64 = typed.parse().map_err(|_| {
            Failure::bad(
                StatusCode::BAD_REQUEST,
                "`moves` is cell numbers with commas, such as 4,0,2.",
            )
        })?;
        let cell = Cell(number.try_into().unwrap_or(u16::MAX));
        position.play(cell).map_err(|why| illegal_move(&position, why))?;
    }
    Ok(position)
}

pub(super) async fn upload(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Query(Pick { game }): Query<Pick>,
    body: Body,
) -> Result<Json<Replay>, Failure> {
    let _place = site.limits.chore(visitor.address())?;
    let Ok(bytes) = tokio::time::timeout(SLOW_REQUEST, read_record(body)).await else {
        site.metrics.limited("slow_request");
        return Err(Failure::bad(StatusCode::REQUEST_TIMEOUT, "The upload took over 10 s."));
    };
    let bytes = bytes?;
    let too_long = bytes.len() > Record::MAX_BYTES;
    let status = if too_long { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
    // The permit goes with the work, which runs on even if the client hangs up.
    let permit = site.record_readers.clone().acquire_owned().await;
    let (replay, _) = aside(move || (replay(&bytes, game), permit)).await?;
    Ok(Json(replay.map_err(|why| Failure::bad(status, why))?))
}

/// The game with this number, from 1; or else the first that can be read, with the list if there are more.
fn replay(file: &[u8], number: Option<usize>) -> Result<Replay, String> {
    let games = Record::parse_all(file).map_err(|bad| bad.to_string())?;
    let index = number
        .map_or(games.iter().position(Result::is_ok).unwrap_or(0), |number| number.wrapping_sub(1));
    let game = games.get(index).ok_or_else(|| format!("`game` is from 1 to {}.", games.len()))?;
    let mut replay = Replay::from(game.as_ref().map_err(ToString::to_string)?);
    if number.is_none() && games.len() > 1 {
        replay.games.extend(
            games.iter().map(|game| game.as_ref().map_or_else(ToString::to_string, Record::title)),
        );
    }
    Ok(replay)
}

/// Stops as soon as it has more than a record can be.
async fn read_record(mut body: Body) -> Result<Vec<u8>, Failure> {
    const MOST: usize = Record::MAX_BYTES + 1;
    // All the room at once, since growing would leave a trail of smaller copies.
    let announced = body.size_hint().upper().and_then(|length| usize::try_from(length).ok());
    let mut bytes = Vec::with_capacity(announced.unwrap_or(MOST).min(MOST));
    while bytes.len() < MOST
        && let Some(frame) = body.frame().await
    {
        let frame =
            frame.map_err(|_| Failure::bad(StatusCode::BAD_REQUEST, "The upload broke off."))?;
        let data = frame.data_ref().map_or(&[][..], |data| data);
        bytes.extend_from_slice(&data[..data.len().min(MOST - bytes.len())]);
    }
    Ok(bytes)
}
