//! The coach: reviews of games, what each cell is worth, and the verdict on a move that is tried.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use noughts_rules::{Ending, Mark, Opened, Opening, Reason};
use serde::Deserialize;

use super::records::Moves;
use super::{Query, Segment, games};
use crate::base::refusal::not_allowed;
use crate::net::Site;
use crate::net::connection::Visitor;
use crate::net::failure::Failure;
use crate::service::{Ask, Progress, Question};

#[derive(Deserialize)]
pub(super) struct Patience {
    wait: Option<bool>,
}

/// What the moves alone do not say of a game.
#[derive(Deserialize)]
pub(super) struct Circumstances {
    winner: Option<Mark>,
    reason: Option<Reason>,
    opening_stones: Option<usize>,
}

pub(super) async fn review_game(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Segment(id): Segment,
    Query(Patience { wait }): Query<Patience>,
) -> Result<Response, Failure> {
    site.limits.coach(visitor.address(), &id)?;
    let game = games::record(&site, &id).await?;
    let ending =
        game.ending.ok_or_else(|| not_allowed("A game can be reviewed once it is over."))?;
    let question = Question::new(Ask::Review(Some(ending), game.opened), &game.position);
    ask(&site, question, wait).await
}

pub(super) async fn review_moves(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Moves(position): Moves,
    Query(Circumstances { winner, reason, opening_stones }): Query<Circumstances>,
    Query(Patience { wait }): Query<Patience>,
) -> Result<Response, Failure> {
    let ending = winner.map(|_| Ending { winner, reason });
    let openings = [false, true].map(|two_more| Opened::new(Opening::Swap2, two_more));
    let opened = opening_stones.map(|stones| {
        let known = openings.into_iter().find(|opened| opened.stones == stones);
        known.ok_or_else(|| Failure::bad(StatusCode::BAD_REQUEST, "`opening_stones` is 3 or 5."))
    });
    answer(
        &site,
        &visitor,
        Question::new(Ask::Review(ending, opened.transpose()?), &position),
        wait,
    )
    .await
}

pub(super) async fn analysis(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Moves(position): Moves,
) -> Result<Response, Failure> {
    answer(&site, &visitor, Question::new(Ask::Analysis, &position), None).await
}

pub(super) async fn verdict(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    Moves(position): Moves,
) -> Result<Response, Failure> {
    if position.moves().is_empty() {
        return Err(Failure::bad(
            StatusCode::BAD_REQUEST,
            "`moves` must end with the move to judge.",
        ));
    }
    answer(&site, &visitor, Question::new(Ask::Verdict, &position), None).await
}

async fn answer(
    site: &Site,
    visitor: &Visitor,
    question: Question,
    wait: Option<bool>,
) -> Result<Response, Failure> {
    site.limits.coach(visitor.address(), &question)?;
    ask(site, question, wait).await
}

async fn ask(site: &Site, question: Question, wait: Option<bool>) -> Result<Response, Failure> {
    Ok(match site.service.ask_coach(question, wait.unwrap_or(true)).await? {
        Progress::Ready(advice) => Json(advice).into_response(),
        Progress::Working(progress) => (StatusCode::ACCEPTED, Json(progress)).into_response(),
    })
}
