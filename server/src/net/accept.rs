//! The listening ports: who gets a connection, and what the rest are told.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;

use super::connection::{self, Peer};
use super::turn_away::turn_away;
use super::{Certificate, Site, api};
use crate::base::task::detach;

const BACKLOG: u32 = 4096;
/// The kernel's own default grows to megabytes for a reader that has stopped.
const SEND_BUFFER: u32 = 64 * 1024;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Refused connections that are being told why. Any more are closed without a word.
const MAX_TURNING_AWAY: usize = 16;
const MAX_METRICS_CONNECTIONS: usize = 8;

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let a second program take the port.
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Raises the soft limit on open files as far as allowed, and returns it.
pub(crate) fn raise_file_limit() -> usize {
    let limit = rlimit::increase_nofile_limit(u64::MAX).unwrap_or_else(|error| {
        tracing::warn!(%error, "cannot raise the limit on open files");
        1024
    });
    usize::try_from(limit).unwrap_or(usize::MAX)
}

/// The next connection. An error, such as a lack of file descriptors, is waited out.
pub(super) async fn next(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset};
    let mut reported = false;
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {}
            Err(error) => {
                if !std::mem::replace(&mut reported, true) {
                    tracing::warn!(%error, "cannot accept connections for now");
                }
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

pub(crate) async fn serve_public(
    listener: TcpListener,
    site: Arc<Site>,
    certificate: Option<Arc<Certificate>>,
) {
    let router = api::public(&site);
    let turning_away = Arc::new(Semaphore::new(MAX_TURNING_AWAY));
    loop {
        let (stream, remote) = next(&listener).await;
        match Peer::admit(&site, remote.ip()) {
            Ok(peer) => {
                // Fails only for a connection that is already dead, as its first read will show.
                let _ = stream.set_nodelay(true);
                let (site, router, certificate) =
                    (site.clone(), router.clone(), certificate.clone());
                tokio::spawn(connection::serve_visitor(stream, peer, site, router, certificate));
            }
            // A TLS client could be told only after a handshake, which is the work to be spared.
            Err(_) if certificate.is_some() => {}
            Err(failure) => {
                if let Ok(permit) = turning_away.clone().try_acquire_owned() {
                    detach(async move {
                        turn_away(stream, failure).await;
                        drop(permit);
                    });
                }
            }
        }
    }
}

/// The operator's own port, which still answers when the public one is full.
pub(crate) async fn serve_metrics(listener: TcpListener, site: Arc<Site>) {
    let router = api::private(&site);
    let room = Arc::new(Semaphore::new(MAX_METRICS_CONNECTIONS));
    while let Ok(permit) = room.clone().acquire_owned().await {
        let (stream, _) = next(&listener).await;
        let (router, stopping) = (router.clone(), site.stopping.subscribe());
        detach(async move {
            let answer = move |request| connection::route(router.clone(), request);
            connection::serve_http(Box::new(stream), stopping, answer).await;
            drop(permit);
        });
    }
}
