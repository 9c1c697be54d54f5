//! Port 80: it proves to the authority that the name is ours, and sends everyone else to HTTPS.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Response, StatusCode, Uri, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::AbortHandle;
use tokio::time::{sleep, timeout};
use url::Url;

const CHALLENGES: &str = "/.well-known/acme-challenge/";
/// One more closes the oldest, so idle connections cannot keep the authority out.
const MOST_CONNECTIONS: usize = 128;
const CONNECTION_TIME: Duration = Duration::from_secs(10);
const MOST_HEAD_BYTES: usize = 32 * 1024;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// A challenge's token, and the answer to it.
type Proof = Option<(String, String)>;

pub(super) struct Front {
    pub address: SocketAddr,
    proof: watch::Sender<Proof>,
}

impl Front {
    pub(super) async fn open(address: SocketAddr, public_url: &Url) -> io::Result<Front> {
        let listener = TcpListener::bind(address).await?;
        let (address, (proof, proofs)) = (listener.local_addr()?, watch::channel(None));
        tokio::spawn(serve(listener, public_url.origin().ascii_serialization().into(), proofs));
        Ok(Front { address, proof })
    }

    pub(super) fn show(&self, token: &str, answer: &str) {
        self.proof.send_replace(Some((token.into(), answer.into())));
    }
}

async fn serve(listener: TcpListener, origin: Arc<str>, proofs: watch::Receiver<Proof>) {
    let mut open = Vec::<AbortHandle>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        if open.len() == MOST_CONNECTIONS {
            open.remove(0).abort();
        }
        let (origin, proofs) = (origin.clone(), proofs.clone());
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(answer(
                request.uri(),
                &origin,
                &proofs.borrow(),
            )))
        });
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(MOST_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        open.push(tokio::spawn(timeout(CONNECTION_TIME, connection)).abort_handle());
    }
}

fn answer(target: &Uri, origin: &str, proof: &Proof) -> Response<String> {
    let mut response = Response::default();
    match (target.path().strip_prefix(CHALLENGES), proof) {
        (Some(asked), Some((token, answer))) if asked == token => {
            *response.body_mut() = answer.clone()
        }
        (Some(_), _) => *response.status_mut() = StatusCode::NOT_FOUND,
        (None, _) => {
            let path = target.path_and_query().map_or("", |path| path.as_str());
            let location = format!("{origin}/{}", path.trim_start_matches('/')).try_into();
            response.headers_mut().extend(location.map(|to| (header::LOCATION, to)));
            *response.status_mut() = StatusCode::PERMANENT_REDIRECT;
        }
    }
    response
}
