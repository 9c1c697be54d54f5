//! Profiles, histories and the leaderboard.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use noughts_protocol::{ErrorCode, History, Leaderboard, Profile, Refusal, Token, Versus};
use serde::Deserialize;

use super::{Named, Query, Segment, read_variant};
use crate::net::Site;
use crate::net::failure::Failure;

const DEFAULT_PAGE: usize = 20;

pub(super) async fn profile(
    State(site): State<Arc<Site>>,
    Segment(id): Segment,
    Named(features): Named,
) -> Result<Json<Profile>, Failure> {
    Ok(Json(site.with_permit(site.service.profile(id.parse()?, features)).await?))
}

#[derive(Deserialize)]
pub(super) struct HistoryQuery {
    before: Option<String>,
    limit: Option<usize>,
}

pub(super) async fn history(
    State(site): State<Arc<Site>>,
    Segment(id): Segment,
    Query(query): Query<HistoryQuery>,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Json<History>, Failure> {
    let before = query.before.as_deref().filter(|before| !before.is_empty());
    let limit = query.limit.unwrap_or(DEFAULT_PAGE);
    let history = site.service.history(id.parse()?, bearer(&headers)?, before, limit, features);
    Ok(Json(site.with_permit(history).await?))
}

pub(super) async fn unfinished(
    State(site): State<Arc<Site>>,
    Segment(id): Segment,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Json<History>, Failure> {
    Ok(Json(
        site.with_permit(site.service.unfinished(id.parse()?, bearer(&headers)?, features)).await?,
    ))
}

pub(super) async fn versus(
    State(site): State<Arc<Site>>,
    Segment((id, other)): Segment<(String, String)>,
    Named(features): Named,
    headers: HeaderMap,
) -> Result<Json<Versus>, Failure> {
    let versus = site.service.versus(id.parse()?, other.parse()?, bearer(&headers)?, features);
    Ok(Json(site.with_permit(versus).await?))
}

/// Another scheme, such as a proxy's Basic, is not meant for us.
fn bearer(headers: &HeaderMap) -> Result<Option<Token>, Refusal> {
    let Some(value) = headers.get(header::AUTHORIZATION) else { return Ok(None) };
    let value =
        value.to_str().map_err(|_| Refusal::new(ErrorCode::BadToken, "That is not a token."))?;
    let (scheme, token) = value.split_once(' ').unwrap_or((value, ""));
    scheme.eq_ignore_ascii_case("bearer").then(|| token.parse()).transpose()
}

#[derive(Deserialize)]
pub(super) struct LeaderboardQuery {
    variant: Option<String>,
}

pub(super) async fn leaderboard(
    State(site): State<Arc<Site>>,
    Query(query): Query<LeaderboardQuery>,
    Named(features): Named,
) -> Result<Json<Leaderboard>, Failure> {
    let variant = read_variant(query.variant.as_deref())?;
    let is_banned = |player| site.bans.covers_player(player);
    Ok(Json(site.with_permit(site.service.leaderboard(variant, features, is_banned)).await?))
}
