//! Finding the server that takes writes, among a URL's hosts and each host's addresses.

use std::error::Error as _;
use std::fmt::Display;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rand::seq::SliceRandom;
use rustls::CertificateError::{NotValidForName, NotValidForNameContext};
use tokio::net::lookup_host;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_postgres::config::{Config, Host, LoadBalanceHosts};
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{Client, Connection, SimpleQueryMessage, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::hosts::Place;
use crate::store::StoreError;
use crate::store::postgres::PATIENCE;

/// Just under the store's patience, so that the error can say what each host did.
const LONGEST_DIAL: Duration = PATIENCE.saturating_sub(Duration::from_millis(200));
/// How long an attempt runs before the next one starts beside it.
const HEAD_START: Duration = Duration::from_millis(500);
/// It has a row unless the session can write.
const READ_ONLY: &str =
    "SELECT pg_is_in_recovery() WHERE current_setting('transaction_read_only') = 'on'";

type Encrypted = <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream;
pub(in crate::store::postgres) type Session = (Client, Connection<Socket, Encrypted>);

/// The driver would try the hosts in turn, and wait for ever on one that is silent.
pub(super) async fn connect(
    places: &[Place],
    session: &Config,
    tls: MakeRustlsConnect,
) -> Result<Session, StoreError> {
    let dial = Dial { session, tls, deadline: Instant::now() + LONGEST_DIAL };
    let found = dial.first_of(places.iter().collect(), |place| dial.place(place)).await;
    found.map_err(StoreError::NoHost)
}

struct Dial<'a> {
    session: &'a Config,
    tls: MakeRustlsConnect,
    deadline: Instant,
}

impl Dial<'_> {
    /// Gives the first session to open, or what went wrong with each way.
    async fn first_of<Way: Copy + Display, Attempt: Future<Output = Result<Session, String>>>(
        &self,
        mut ways: Vec<Way>,
        attempt: impl Fn(Way) -> Attempt,
    ) -> Result<Session, String> {
        if self.session.get_load_balance_hosts() == LoadBalanceHosts::Random {
            ways.shuffle(&mut rand::rng());
        }
        let (is_alone, mut waiting) = (ways.len() == 1, ways.into_iter());
        let (mut running, mut misses) = (FuturesUnordered::new(), Vec::new());
        loop {
            if let Some(way) = waiting.next() {
                let attempt = attempt(way);
                running.push(async move { (way, attempt.await) });
            }
            match timeout(HEAD_START, running.next()).await {
                Ok(Some((_, Ok(session)))) => return Ok(session),
                Ok(Some((_, Err(why)))) if is_alone => return Err(why),
                Ok(Some((way, Err(why)))) => misses.push(format!("{way} ({why})")),
                Ok(None) => return Err(misses.join(", ")),
                Err(_still_silent) => {}
            }
        }
    }

    async fn place(&self, place: &Place) -> Result<Session, String> {
        let mut config = self.session.clone();
        config.port(place.port);
        match &place.host {
            Host::Tcp(name) => {
                let addresses = match place.address {
                    Some(address) => vec![address],
                    None => self.look_up(name).await?,
                };
                let attempt = |address| {
                    let mut config = config.clone();
                    config.host(name).hostaddr(address);
                    self.server(config)
                };
                self.first_of(addresses, attempt).await
            }
            // PostgreSQL has no TLS on these sockets, and libpq asks for none whatever the mode.
            #[cfg(unix)]
            Host::Unix(folder) => {
                config.host_path(folder).ssl_mode(tokio_postgres::config::SslMode::Disable);
                self.server(config).await
            }
        }
    }

    async fn look_up(&self, name: &str) -> Result<Vec<IpAddr>, String> {
        let found = timeout_at(self.deadline, lookup_host((name, 0))).await;
        let found = found.map_err(|_| "no answer from DNS")?.map_err(|why| why.to_string())?;
        Ok(found.map(|address| address.ip()).collect())
    }

    /// The driver's own `connect_timeout` ends with the TCP handshake, and libpq's does not.
    async fn server(&self, config: Config) -> Result<Session, String> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let (limit, silence) = match config.get_connect_timeout() {
            Some(&limit) if limit < left => (limit, "no answer within connect_timeout"),
            _ => (left, "no answer"),
        };
        let open =
            async { writable(config.connect(self.tls.clone()).await.map_err(explain)?).await };
        timeout(limit, open).await.map_err(|_| silence)?
    }
}

/// The driver checks this only when asked to, and cannot tell a standby from a setting.
async fn writable((client, mut connection): Session) -> Result<Session, String> {
    let answer = tokio::select! {
        answer = client.simple_query(READ_ONLY) => answer.map_err(explain)?,
        ended = &mut connection => {
            return Err(ended.map_or_else(explain, |()| "it closed the connection".into()));
        }
    };
    let in_recovery = answer.iter().find_map(|message| match message {
        SimpleQueryMessage::Row(row) => Some(matches!(row.try_get(0), Ok(Some("t")))),
        _ => None,
    });
    let why = match in_recovery {
        None => return Ok((client, connection)),
        Some(true) => "it is a standby, and Noughts needs the primary",
        Some(false) => "it has default_transaction_read_only on, and Noughts needs to write",
    };
    Err(why.into())
}

fn explain(error: tokio_postgres::Error) -> String {
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()?.get_ref());
    match cause.and_then(|cause| cause.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(
            why @ (NotValidForName | NotValidForNameContext { .. }),
        )) => format!(
            "its certificate is for another host: {why}; \
             sslmode=verify-ca with sslrootcert=FILE checks only who signed it"
        ),
        _ => StoreError::from(error).to_string(),
    }
}
