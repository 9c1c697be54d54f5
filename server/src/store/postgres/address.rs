//! Where the database is, and the way there.

mod dial;
mod hosts;
mod options;
#[cfg(test)]
mod tests;
mod tls;

use std::fmt;
use std::str::FromStr;

use tokio_postgres::config::{ChannelBinding, Config, SslMode};

use self::hosts::Place;
use self::options::Options;
use self::tls::Tls;
use crate::store::{OpenError, StoreError};

/// A `postgres://` URL. It is shown without its password, which may also come from `PGPASSWORD`.
///
/// The connection uses TLS and checks the certificate, against `sslrootcert` if given, unless the
/// URL says `sslmode=disable`, or the database is on this machine and the URL does not ask for TLS.
/// Of several hosts, the first that takes writes is used.
#[derive(Clone)]
pub struct DatabaseUrl {
    places: Vec<Place>,
    /// What holds for every place. It names no host.
    session: Config,
    tls: Tls,
}

/// Text that is no [`DatabaseUrl`]. The message never repeats it, since it may hold a password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadDatabaseUrl(String);

impl BadDatabaseUrl {
    fn form(why: &str) -> BadDatabaseUrl {
        let example = "postgres://USER:PASSWORD@HOST/DATABASE";
        BadDatabaseUrl(format!("expected a URL such as {example} ({why})"))
    }
}

impl FromStr for DatabaseUrl {
    type Err = BadDatabaseUrl;

    fn from_str(text: &str) -> Result<DatabaseUrl, BadDatabaseUrl> {
        let (base, query) = text.trim().split_once('?').unwrap_or((text.trim(), ""));
        let Some(("postgres" | "postgresql", rest)) = base.split_once("://") else {
            return Err(BadDatabaseUrl::form("this has another scheme"));
        };
        // What follows an unencoded `@` in a password would be taken for the host, and shown.
        if base.matches('@').count() > 1 || query.contains('@') {
            let advice = "in a password or an option, write @ as %40 and ? as %3F";
            return Err(BadDatabaseUrl::form(advice));
        }
        let (user, rest) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        let (hosts, database) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let options = Options::read(query)?;
        let places = hosts::places(&parse(hosts, &[])?, &parse("", &options.hosts)?)?;

        let mut session = parse(&format!("{user}{database}"), &options.session)?;
        let binds_to_tls = session.get_channel_binding() == ChannelBinding::Require;
        let encrypts = options.tls.is_used(binds_to_tls || !places.iter().all(Place::is_local));
        session.ssl_mode(if encrypts { SslMode::Require } else { SslMode::Disable });
        if session.get_password().is_none_or(<[u8]>::is_empty)
            && let Ok(password) = std::env::var("PGPASSWORD")
        {
            session.password(password);
        }
        if session.get_application_name().is_none() {
            session.application_name(options.fallback_name.as_deref().unwrap_or("noughts"));
        }
        Ok(DatabaseUrl { places, session, tls: options.tls })
    }
}

/// The driver reads a part of a URL at a time, since the hosts cannot be taken out of its result.
fn parse(base: &str, pairs: &[String]) -> Result<Config, BadDatabaseUrl> {
    format!("postgres://{base}?{}", pairs.join("&")).parse().map_err(|_| {
        BadDatabaseUrl::form(
            "this has a bad host or port, or a password that needs percent-encoding",
        )
    })
}

impl DatabaseUrl {
    /// A session on the first host that takes writes.
    pub(super) async fn connect(&self) -> Result<dial::Session, StoreError> {
        dial::connect(&self.places, &self.session, self.tls.connector(&self.session)?).await
    }

    pub(super) fn failure(&self, cause: StoreError) -> OpenError {
        OpenError::Database { place: self.to_string(), cause }
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places: Vec<_> = self.places.iter().map(Place::to_string).collect();
        let database = self.session.get_dbname().unwrap_or_default();
        write!(f, "postgres://{}/{database}", places.join(","))
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
