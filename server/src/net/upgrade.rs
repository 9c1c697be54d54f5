//! `GET /ws`: from an HTTP request to a socket with a task of its own.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::Site;
use super::connection::Visitor;
use super::failure::Failure;
use super::gate::Gate;
use super::rate::Rate;
use super::socket::Socket;
use super::wire::{Stream, Wire};

pub(super) async fn open(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
) -> Result<Response, Failure> {
    let Some((response, upgrade)) = handshake(&mut request) else {
        return Ok(not_a_websocket().into_response());
    };
    let forwarded = visitor.peer.is_proxy().then(|| site.limits.connect_from(visitor.address()));
    let forwarded = forwarded.transpose()?;
    let base_url = visitor.base_url(&site, request.headers());

    // A task apart from hyper's, so that hyper's state and buffers are freed.
    let crew = site.service.reactor().crew().clone();
    let task = crew.spawn(async move {
        let Some(mut socket) = take_over(upgrade, site.limits.socket_bytes()).await else { return };
        let mut gate = Gate::new(&site, visitor.ip, base_url, socket.writer());
        let ending = socket.converse(&mut gate).await;
        // The opponent hears of it now, however long the closing handshake takes.
        gate.leave(ending);
        Box::pin(socket.close(ending)).await;
        drop((visitor.peer, forwarded));
    });
    task.detach();
    Ok(response)
}

/// The answer to a request for a WebSocket, and the connection that follows it.
pub(super) fn handshake(request: &mut Request) -> Option<(Response, OnUpgrade)> {
    let response = create_response_with_body(request, Body::empty).ok()?;
    Some((response, hyper::upgrade::on(request)))
}

fn not_a_websocket() -> impl IntoResponse {
    let sentence = "This address takes WebSocket connections only. \
                    If this was one, a proxy on the way dropped its Upgrade header.";
    let wanted = [(header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_VERSION, "13")];
    (wanted, Failure::bad(StatusCode::UPGRADE_REQUIRED, sentence))
}

pub(super) async fn take_over(upgrade: OnUpgrade, byte_rate: Option<Rate>) -> Option<Socket> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
    let wire = Wire::new(parts.io.into_inner(), byte_rate);
    // Boxed, as is the closing, so that neither adds to the size of every socket's task.
    Some(Box::pin(Socket::new(wire, parts.read_buf.to_vec())).await)
}
