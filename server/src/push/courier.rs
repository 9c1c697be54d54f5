//! One post to a push service, made on a thread that carries no move.

use std::error::Error;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::{HeaderMap, StatusCode, header};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use noughts_protocol::GameId;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::recipient::Recipient;
use super::vapid::Vapid;

/// From the look-up of the name until the answer's head.
const LONGEST_POST: Duration = Duration::from_secs(10);
/// An answer's body is read only so that the connection can be used again.
const LONGEST_BODY: Duration = Duration::from_secs(1);
const MAX_BODY_BYTES: usize = 16 << 10;
const IDLE_CONNECTIONS_KEPT: Duration = Duration::from_secs(30);

pub(super) enum Answer {
    Taken,
    /// The subscription has ended.
    Gone,
    /// The service wants to be left alone, perhaps for a stated time.
    Busy(Option<Duration>),
    /// Trying again would change nothing. A redirect is one of these.
    Refused(StatusCode),
    /// The cause, which never holds the endpoint.
    Failed(String),
}

impl Answer {
    fn read(status: StatusCode, headers: &HeaderMap, now: SystemTime) -> Answer {
        match (status.as_u16(), retry_after(headers, now)) {
            (200..300, _) => Answer::Taken,
            (404 | 410, _) => Answer::Gone,
            // Microsoft throttles with 406.
            (406 | 429, asked) | (503, asked @ Some(_)) => Answer::Busy(asked),
            (408 | 500.., _) => Answer::Failed(status.to_string()),
            _ => Answer::Refused(status),
        }
    }
}

/// A date is held against the service's own clock, if the answer shows that.
fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok().map(str::trim);
    let date = |name| httpdate::parse_http_date(text(name)?).ok();
    let seconds = text(header::RETRY_AFTER)?.parse().ok().map(Duration::from_secs);
    let now = date(header::DATE).unwrap_or(now);
    seconds.or_else(|| Some(date(header::RETRY_AFTER)?.duration_since(now).unwrap_or_default()))
}

pub(super) struct Courier {
    /// Started by the first post.
    thread: OnceLock<io::Result<Runtime>>,
    poster: Arc<Poster>,
}

/// What the thread works with.
struct Poster {
    own_roots: Vec<CertificateDer<'static>>,
    vapid: Arc<Vapid>,
    /// Made there too, since reading the platform's roots takes a while.
    client: OnceLock<Client<HttpsConnector<HttpConnector>, Full<Bytes>>>,
}

impl Courier {
    pub(super) fn new(own_roots: Vec<CertificateDer<'static>>, vapid: Arc<Vapid>) -> Courier {
        let poster = Arc::new(Poster { own_roots, vapid, client: OnceLock::new() });
        Courier { thread: OnceLock::new(), poster }
    }

    pub(super) async fn post(&self, recipient: Recipient, game: GameId, payload: String) -> Answer {
        let thread = match self.thread.get_or_init(start_thread) {
            Ok(thread) => thread,
            Err(error) => return Answer::Failed(format!("cannot start a thread: {error}")),
        };
        let poster = self.poster.clone();
        let post = thread.spawn(async move { poster.post(&recipient, game, payload).await });
        post.await.unwrap_or_else(|_| Err("it panicked".into())).unwrap_or_else(Answer::Failed)
    }
}

impl Drop for Courier {
    fn drop(&mut self) {
        if let Some(Ok(thread)) = self.thread.take() {
            thread.shutdown_background();
        }
    }
}

fn start_thread() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("push")
        .on_thread_start(crate::base::task::give_way)
        .enable_all()
        .build()
}

impl Poster {
    async fn post(
        &self,
        recipient: &Recipient,
        game: GameId,
        payload: String,
    ) -> Result<Answer, String> {
        let mut request = recipient.seal(game, payload).ok_or("it cannot be encrypted")?;
        let authorization = self.vapid.authorization(&recipient.origin, SystemTime::now());
        request
            .headers_mut()
            .insert(header::AUTHORIZATION, authorization.ok_or("it cannot be signed")?);

        let client = self.client.get_or_init(|| client(self.own_roots.clone()));
        let answer = timeout(LONGEST_POST, client.request(request.map(Full::from))).await;
        let answer =
            answer.map_err(|_| "no answer in time")?.map_err(|error| root_cause(&error))?;
        let (head, body) = answer.into_parts();
        let _ = timeout(LONGEST_BODY, Limited::new(body, MAX_BODY_BYTES).collect()).await;
        Ok(Answer::read(head.status, &head.headers, SystemTime::now()))
    }
}

/// It follows no redirect and uses no proxy.
fn client(
    own_roots: Vec<CertificateDer<'static>>,
) -> Client<HttpsConnector<HttpConnector>, Full<Bytes>> {
    let provider = crate::base::crypto::provider();
    let platform = rustls_native_certs::load_native_certs().certs;
    let verifier = noughts_trust::verifier(&provider, platform, own_roots, true);
    let tls = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("the provider has them all")
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_only().enable_http1();
    Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_CONNECTIONS_KEPT)
        .build(connector.build())
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

pub(super) fn read_roots(file: &Path) -> io::Result<Vec<CertificateDer<'static>>> {
    let unusable = |why: &dyn std::fmt::Display| {
        io::Error::other(format!("cannot use {} for push services: {why}", file.display()))
    };
    let roots: Result<Vec<_>, _> = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
    let roots = roots.map_err(|why| unusable(&why))?;
    match RootCertStore::empty().add_parsable_certificates(roots.iter().cloned()) {
        (1.., 0) => Ok(roots),
        (_, 0) => Err(unusable(&"it holds no certificate in PEM form")),
        _ => Err(unusable(&"a certificate in it is damaged")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_service_s_clock() {
        let now = httpdate::parse_http_date("Tue, 29 Dec 2026 06:00:00 GMT").unwrap();
        let seconds = |asked: &str, date: &str| {
            let headers = [(header::RETRY_AFTER, asked), (header::DATE, date)];
            let headers = headers.into_iter().map(|(name, text)| (name, text.parse().unwrap()));
            retry_after(&headers.collect(), now).map(|time| time.as_secs())
        };
        assert_eq!(seconds(" 120", ""), Some(120));
        assert_eq!(seconds("Tue, 29 Dec 2026 06:01:30 GMT", ""), Some(90));
        assert_eq!(
            seconds("Tue, 29 Dec 2026 06:01:30 GMT", "Tue, 29 Dec 2026 06:01:00 GMT"),
            Some(30)
        );
        assert_eq!(seconds("Tue, 29 Dec 2026 05:00:00 GMT", ""), Some(0));
        assert_eq!([seconds("soon", ""), seconds("-1", ""), seconds("", "")], [None; 3]);
    }
}
