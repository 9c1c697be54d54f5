//! The HTTP routes, and the handlers of those that concern the server itself.

mod coach;
pub(super) mod cors;
mod games;
mod handover;
mod invites;
mod keys;
mod own_page;
mod players;
mod qr;
mod records;
mod tournaments;

use std::sync::{Arc, LazyLock};

use axum::extract::{self, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use noughts_protocol::{ErrorCode, Features, PushKey, Refusal};
use noughts_rules::Variant;
use serde::de::DeserializeOwned;

use super::connection::Visitor;
use super::failure::Failure;
use super::{Site, page, upgrade, visitor};
use crate::base::task::blocking;

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

static SCHEMA: LazyLock<String> = LazyLock::new(|| noughts_protocol::schema().to_string());
static ASYNCAPI: LazyLock<String> = LazyLock::new(|| noughts_protocol::asyncapi().to_string());

pub(super) fn public(site: &Arc<Site>) -> Router {
    let mut router = Router::new()
        .route("/ws", get(upgrade::open))
        .route("/api/games/{file}", get(games::game))
        .route("/api/games/{id}/review", get(coach::review_game))
        .route("/api/review", get(coach::review_moves))
        .route("/api/analysis", get(coach::analysis))
        .route("/api/verdict", get(coach::verdict))
        .route("/api/invites/{file}", get(invites::invite))
        .route("/api/players/{id}", get(players::profile))
        .route("/api/players/{id}/games", get(players::history))
        .route("/api/players/{id}/unfinished", get(players::unfinished))
        .route("/api/players/{id}/versus/{other}", get(players::versus))
        .route("/api/tournaments/{file}", get(tournaments::tournament))
        .route("/api/tournaments/{id}/games", get(tournaments::games))
        .route("/api/qr.svg", get(qr::of_server))
        .route("/api/leaderboard", get(players::leaderboard))
        .route("/api/push", get(push_key))
        .route("/api/board", get(records::board))
        .route("/api/records", post(records::upload))
        .route("/api/keys/{origin}/cookie", post(keys::cookie))
        .route("/api/handover/qr", post(handover::qr_code))
        .route("/api/schema", get(async || typed(JSON, SCHEMA.as_str())))
        .route("/api/asyncapi", get(async || typed(JSON, ASYNCAPI.as_str())))
        .route("/healthz", get(health))
        .merge(page::router(site.config.public_url.clone()))
        .fallback(stray);
    if site.config.metrics_listen.is_none() {
        router = router.route("/metrics", get(metrics_for_neighbours));
    }
    finish(router, site)
}

pub(super) fn private(site: &Arc<Site>) -> Router {
    let router = Router::new().route("/metrics", get(metrics)).route("/healthz", get(health));
    finish(router.fallback(async || no_route()), site)
}

fn finish(router: Router<Arc<Site>>, site: &Arc<Site>) -> Router {
    let no_method =
        async || Failure::bad(StatusCode::METHOD_NOT_ALLOWED, "This address takes another method.");
    router.method_not_allowed_fallback(no_method).with_state(site.clone())
}

fn no_route() -> Failure {
    Failure::bad(StatusCode::NOT_FOUND, "There is nothing at this address.")
}

async fn stray(State(site): State<Arc<Site>>, request: Request) -> Response {
    let page = page::for_stray(&request, site.config.public_url.as_ref());
    ([(header::VARY, "Accept")], page.ok_or_else(no_route)).into_response()
}

async fn push_key(State(site): State<Arc<Site>>) -> Json<PushKey> {
    Json(PushKey::new(site.service.push().public_key()))
}

async fn health(State(site): State<Arc<Site>>) -> Result<&'static str, Failure> {
    match site.service.healthy() {
        true => Ok("ok\n"),
        false => Err(Refusal::new(ErrorCode::Unavailable, "Moves cannot be stored.").into()),
    }
}

async fn metrics_for_neighbours(site: State<Arc<Site>>, request: Request) -> Response {
    let peer = request.extensions().get::<Visitor>().map(|visitor| visitor.peer.ip);
    if peer.is_some_and(|peer| visitor::is_neighbour(peer, request.headers())) {
        return metrics(site).await;
    }
    let sentence =
        "Metrics are for the server's own network. --metrics-listen serves them elsewhere.";
    let refusal = Failure::from(Refusal::new(ErrorCode::NotAllowed, sentence));
    refusal.with_status(StatusCode::FORBIDDEN).into_response()
}

async fn metrics(State(site): State<Arc<Site>>) -> Response {
    let limits = &site.limits;
    site.metrics.count_open(limits.connections.count(()), limits.sockets.count(()));
    typed(OPEN_METRICS, site.metrics.encode())
}

fn typed(media_type: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, media_type)], body).into_response()
}

/// A picture that can run nothing, even when opened as a page.
fn svg(picture: String) -> Response {
    const POLICY: (HeaderName, &str) =
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'");
    typed("image/svg+xml", ([POLICY], picture))
}

fn read_variant(text: Option<&str>) -> Result<Variant, Refusal> {
    let variant = text.filter(|text| !text.is_empty()).map(str::parse::<Variant>).transpose();
    let variant = variant.map_err(|bad| Refusal::new(ErrorCode::BadVariant, bad.to_string()))?;
    Ok(variant.unwrap_or_default())
}

/// Does work that takes milliseconds away from the thread that carries the moves.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    blocking(work).await.ok_or_else(could_not)
}

fn could_not() -> Failure {
    Refusal::new(ErrorCode::Unavailable, "The server could not do that.").into()
}

/// The query string; unlike axum's own, it is refused with an `error` object.
struct Query<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = extract::Query::try_from_uri(&parts.uri).map(|query| Query(query.0));
        query.map_err(|bad| Failure::bad(bad.status(), bad.body_text()))
    }
}

/// The features that the caller names with `?features=a,b`.
struct Named(Features);

impl<S: Sync> FromRequestParts<S> for Named {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let Query(pairs) = Query::<Vec<(String, String)>>::from_request_parts(parts, state).await?;
        let lists = pairs.iter().filter(|(key, _)| key == "features");
        Ok(Named(Features::named(lists.flat_map(|(_, names)| names.split(',')))))
    }
}

/// The route's variable part, or several as a tuple, refused in the same way.
struct Segment<T = String>(T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Segment<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Segment(path.0)).map_err(|bad| Failure::bad(bad.status(), bad.body_text()))
    }
}
