//! One HTTP connection: its deadlines, and the checks before each request is routed.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use axum::Router;
use axum::http::{HeaderValue, Request, header};
use axum::response::{IntoResponse, Redirect, Response};
use futures::FutureExt;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::api::cors;
use super::failure::Failure;
use super::quota::Permit;
use super::wire::Stream;
use super::{Certificate, Site, visitor};
use crate::{Network, PublicUrl};

/// For each of a TLS handshake, the first request's head, and a request's body.
pub(super) const SLOW_REQUEST: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// For each later head. A balancer usually keeps a connection for 60 s, and must be the one to close it.
const IDLE: Duration = Duration::from_secs(75);
/// After this long the next answer says that it is the last. After as long again the connection is closed.
const LIFETIME: Duration = Duration::from_secs(120);

/// The other end of a connection, which is counted for as long as this lives.
pub(super) struct Peer {
    pub(super) ip: IpAddr,
    _in_all: Permit<()>,
    /// `None` for a trusted proxy, whose visitors are counted one by one as they open sockets.
    by_address: Option<Permit<Network>>,
    stopping: watch::Receiver<bool>,
}

impl Peer {
    pub(super) fn admit(site: &Site, ip: IpAddr) -> Result<Peer, Failure> {
        Peer::count(site, ip, !visitor::is_trusted(&site.config, ip))
    }

    /// For a connection on which no proxy can name a visitor.
    pub(super) fn admit_direct(site: &Site, ip: IpAddr) -> Result<Peer, Failure> {
        Peer::count(site, ip, true)
    }

    fn count(site: &Site, ip: IpAddr, direct: bool) -> Result<Peer, Failure> {
        let by_address = direct.then(|| site.limits.connect_from(Network::subscriber(ip)));
        let (by_address, _in_all) = (by_address.transpose()?, site.limits.connect()?);
        Ok(Peer { ip, _in_all, by_address, stopping: site.stopping.subscribe() })
    }

    pub(super) fn is_proxy(&self) -> bool {
        self.by_address.is_none()
    }
}

/// Who made a request; handlers find it among the request's extensions.
#[derive(Clone)]
pub(super) struct Visitor {
    pub(super) ip: IpAddr,
    pub(super) peer: Arc<Peer>,
}

impl Visitor {
    pub(super) fn address(&self) -> Network {
        Network::subscriber(self.ip)
    }

    pub(super) fn base_url(&self, site: &Site, headers: &header::HeaderMap) -> Arc<str> {
        visitor::base_url(&site.config, site.address, self.peer.ip, headers)
    }
}

pub(super) async fn serve_visitor(
    stream: TcpStream,
    peer: Peer,
    site: Arc<Site>,
    router: Router,
    certificate: Option<Arc<Certificate>>,
) {
    let stream: Stream = match certificate {
        None => Box::new(stream),
        Some(certificate) => match timeout(SLOW_REQUEST, certificate.accept(stream)).await {
            Ok(Ok(stream)) => Box::new(stream),
            Ok(Err(error)) => {
                return tracing::debug!(address = %peer.ip, %error, "no TLS handshake");
            }
            Err(_) => return site.metrics.limited("slow_request"),
        },
    };
    serve_stream(stream, Arc::new(peer), site, router).await
}

pub(super) async fn serve_stream(stream: Stream, peer: Arc<Peer>, site: Arc<Site>, router: Router) {
    let (stopping, metrics) = (peer.stopping.clone(), site.metrics.clone());
    let answer = move |request| answer(site.clone(), router.clone(), peer.clone(), request);
    if serve_http(stream, stopping, answer).await == Ending::NoRequest {
        metrics.limited("slow_request");
    }
}

#[derive(PartialEq)]
pub(super) enum Ending {
    NoRequest,
    Other,
}

/// Answers requests until the connection ends or becomes a WebSocket.
pub(super) async fn serve_http<F: Future<Output = Response>>(
    stream: Stream,
    mut stopping: watch::Receiver<bool>,
    answer: impl Fn(Request<Incoming>) -> F + Sync,
) -> Ending {
    let (opened, has_asked) = (Instant::now(), AtomicBool::new(false));
    let service = service_fn(|request| {
        has_asked.store(true, Ordering::Relaxed);
        answer(request).map(move |mut response| {
            if opened.elapsed() > LIFETIME {
                let close = HeaderValue::from_static("close");
                response.headers_mut().entry(header::CONNECTION).or_insert(close);
            }
            Ok::<_, Infallible>(response)
        })
    });
    let connection = hyper::server::conn::http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE)
        .max_buf_size(MAX_HEAD_BYTES)
        .max_header_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    let overdue = async {
        sleep(SLOW_REQUEST).await;
        if !has_asked.load(Ordering::Relaxed) {
            return Ending::NoRequest;
        }
        sleep(2 * LIFETIME - SLOW_REQUEST).await;
        Ending::Other
    };
    tokio::select! {
        _ = &mut connection => return Ending::Other,
        ending = overdue => return ending,
        _ = stopping.wait_for(|&stopping| stopping) => {}
    }
    connection.as_mut().graceful_shutdown();
    let _ = timeout(LIFETIME, connection).await;
    Ending::Other
}

pub(super) async fn route(router: Router, request: Request<Incoming>) -> Response {
    let Ok(response) = TowerToHyperService::new(router).call(request).await;
    response
}

async fn answer(
    site: Arc<Site>,
    router: Router,
    peer: Arc<Peer>,
    mut request: Request<Incoming>,
) -> Response {
    let visitor = Visitor { ip: visitor::address(&site.config, peer.ip, request.headers()), peer };
    if !visitor.peer.is_proxy() && request.headers().contains_key("x-forwarded-for") {
        static HINT: Once = Once::new();
        HINT.call_once(|| tracing::info!(from = %visitor.ip, "ignoring X-Forwarded-For; if this is your proxy, name it in --trusted-proxy"));
    }
    let prefix = site.config.public_url.as_ref().map_or("", PublicUrl::prefix);
    let lacks_slash = request.uri().path() == prefix && !prefix.is_empty();
    strip_prefix(&mut request, prefix);

    let is_open = cors::is_open(request.uri().path());
    let mut response = match check(&site, &visitor, request.uri().path()) {
        Err(failure) => failure.into_response(),
        // The page's links are relative, so it must be loaded as a folder.
        Ok(()) if lacks_slash => Redirect::temporary(&format!("{prefix}/")).into_response(),
        Ok(()) if is_open && let Some(permission) = cors::permission(&request) => permission,
        Ok(()) => {
            request.extensions_mut().insert(visitor);
            route(router, request).await
        }
    };
    if is_open {
        cors::open(&mut response);
    }
    site.metrics.answered(response.status().as_u16());
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Else a cache on the way may keep a game's picture for its `.svg` alone.
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    response
}

fn check(site: &Site, visitor: &Visitor, path: &str) -> Result<(), Failure> {
    match path {
        // A supervisor must not take a limit for an outage.
        "/healthz" => Ok(()),
        _ if site.bans.covers(visitor.ip, None) => Err(Failure::banned()),
        // Counted as connections, so that a neighbour's requests keep no player from their game.
        "/ws" => Ok(()),
        _ => site.limits.requests.take(visitor.address(), Instant::now()),
    }
}

/// Some proxies take the public URL's path off and some pass it on; both work.
fn strip_prefix(request: &mut Request<Incoming>, prefix: &str) {
    if !prefix.is_empty()
        && let Some(target) = request.uri().path_and_query()
        && let Some(rest) = target.as_str().strip_prefix(prefix)
        && rest.starts_with('/')
        && let Ok(uri) = rest.parse()
    {
        *request.uri_mut() = uri;
    }
}
