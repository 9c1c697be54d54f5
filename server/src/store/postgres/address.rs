//! Where the database is, and how the way there is secured.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::str::FromStr;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio_postgres::config::{Config, Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::{OpenError, StoreError};

/// A `postgres://` URL. It is shown without its password, which may also come from `PGPASSWORD`.
///
/// The connection uses TLS and checks the certificate, against `sslrootcert` if given, unless the
/// URL says `sslmode=disable`, or the database is on this machine and the URL does not ask for TLS.
#[derive(Clone)]
pub struct DatabaseUrl {
    pub(super) config: Config,
    root_certificate: Option<PathBuf>,
}

/// Text that is no [`DatabaseUrl`]. The message never repeats it, since it may hold a password.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected a URL such as postgres://USER:PASSWORD@HOST/DATABASE ({0})")]
pub struct BadDatabaseUrl(&'static str);

impl FromStr for DatabaseUrl {
    type Err = BadDatabaseUrl;

    fn from_str(text: &str) -> Result<DatabaseUrl, BadDatabaseUrl> {
        let (base, query) = text.trim().split_once('?').unwrap_or((text.trim(), ""));
        if !base.starts_with("postgres://") && !base.starts_with("postgresql://") {
            return Err(BadDatabaseUrl("this has another scheme"));
        }
        // What follows an unencoded `@` in a password would be taken for the host, and shown.
        if base.matches('@').count() > 1 || query.contains('@') {
            return Err(BadDatabaseUrl("in a password or an option, write @ as %40 and ? as %3F"));
        }
        let (mut wants_tls, mut root_certificate, mut others) = (None, None, Vec::new());
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match url::form_urlencoded::parse(pair.as_bytes()).next() {
                Some((key, path)) if key == "sslrootcert" => {
                    root_certificate = Some(PathBuf::from(&*path))
                }
                Some((key, mode)) if key == "sslmode" => match &*mode {
                    "disable" => wants_tls = Some(false),
                    "allow" | "prefer" => wants_tls = None,
                    "require" | "verify-ca" | "verify-full" => wants_tls = Some(true),
                    _ => return Err(BadDatabaseUrl("this has an unknown sslmode")),
                },
                _ => others.push(pair),
            }
        }
        let unreadable = BadDatabaseUrl(
            "this has a bad port or option, or a password that needs percent-encoding",
        );
        let rest = if others.is_empty() {
            base.to_owned()
        } else {
            format!("{base}?{}", others.join("&"))
        };
        let mut config: Config = rest.parse().map_err(|_| unreadable)?;
        if config.get_hosts().is_empty() {
            return Err(BadDatabaseUrl("this names no host"));
        }
        let tls = wants_tls
            .unwrap_or(root_certificate.is_some() || !config.get_hosts().iter().all(is_local));
        config.ssl_mode(if tls { SslMode::Require } else { SslMode::Disable });
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("noughts");
        }
        Ok(DatabaseUrl {
            config,
            root_certificate: root_certificate.filter(|path| path.as_os_str() != "system"),
        })
    }
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

impl DatabaseUrl {
    pub(super) fn tls(&self) -> Result<MakeRustlsConnect, StoreError> {
        let mut roots = rustls::RootCertStore::empty();
        if let Some(path) = &self.root_certificate {
            let unreadable =
                |why| StoreError::damaged(&format!("sslrootcert {}", path.display()), why);
            for certificate in CertificateDer::pem_file_iter(path).map_err(unreadable)? {
                roots.add_parsable_certificates([certificate.map_err(unreadable)?]);
            }
        } else if self.config.get_ssl_mode() != SslMode::Disable {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let builder = rustls::ClientConfig::builder_with_provider(crate::base::crypto::provider());
        let builder = builder
            .with_safe_default_protocol_versions()
            .expect("the provider supports the default versions");
        Ok(MakeRustlsConnect::new(builder.with_root_certificates(roots).with_no_client_auth()))
    }

    pub(super) fn failure(&self, cause: StoreError) -> OpenError {
        OpenError::Database { place: self.to_string(), cause }
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("postgres://")?;
        match self.config.get_hosts().first() {
            Some(Host::Tcp(name)) => f.write_str(name)?,
            #[cfg(unix)]
            Some(Host::Unix(folder)) => folder.display().fmt(f)?,
            None => {}
        }
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(f, ":{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_password_is_never_shown() {
        for text in ["postgres://ada:s3cret@db/games", "postgres://ada@db/games?password=s3cret"] {
            assert_eq!(
                format!("{:?}", text.parse::<DatabaseUrl>().unwrap()),
                "postgres://db:5432/games"
            );
        }
        for text in [
            "mysql://ada:s3cret@db",
            "postgres://ada:s3cret@db:port/games",
            "postgres://ada:x@s3cret@db/games",
            "postgres://db/games?password=x@s3cret",
        ] {
            assert!(!format!("{:?}", text.parse::<DatabaseUrl>().unwrap_err()).contains("s3cret"));
        }
    }

    #[test]
    fn tls_is_the_default_beyond_this_machine() {
        let mode = |text: &str| text.parse::<DatabaseUrl>().unwrap().config.get_ssl_mode();
        assert_eq!(mode("postgres://db/games"), SslMode::Require);
        assert_eq!(mode("postgres://db/games?sslmode=prefer"), SslMode::Require);
        assert_eq!(mode("postgres://db/games?sslmode=disable"), SslMode::Disable);
        assert_eq!(mode("postgres://127.0.0.1/games"), SslMode::Disable);
        assert_eq!(
            mode("postgres://localhost/games?sslmode=verify-full&connect_timeout=3"),
            SslMode::Require
        );
    }
}
