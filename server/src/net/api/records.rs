//! The rules as a service, for a page that has none: boards from moves, and from uploaded records.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::StatusCode;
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
pub(super) struct BoardQuery {
    variant: Option<String>,
    #[serde(default)]
    moves: String,
}

pub(super) async fn board(Query(query): Query<BoardQuery>) -> Result<Json<Board>, Failure> {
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
    Ok(Json(Board::from(&position)))
}

pub(super) async fn upload(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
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
    // The turn goes with the work, which runs on even if the client hangs up.
    let turn = site.record_readers.clone().acquire_owned().await;
    let (record, _) = aside(move || (Record::parse(&bytes), turn)).await?;
    Ok(Json(Replay::from(&record.map_err(|bad| Failure::bad(status, bad.to_string()))?)))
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
