//! Whether the way to the database is encrypted, and whose certificate is believed.

use std::path::{Path, PathBuf};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::{self, PemObject};
use rustls::{ClientConfig, SupportedProtocolVersion};
use tokio_postgres::config::{Config, SslMode, SslNegotiation};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::store::StoreError;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    Off,
    #[default]
    IfNeeded,
    /// On, and a certificate that `roots` vouch for may name another host.
    AnyName,
    On,
}

#[derive(Clone, Default)]
pub(super) struct Tls {
    pub mode: Mode,
    /// A PEM file, or `system` for the platform's.
    pub roots: Option<PathBuf>,
    pub hides_name: bool,
    /// Versions, by their numbers on the wire.
    pub oldest: Option<u16>,
    pub newest: Option<u16>,
}

impl Tls {
    pub(super) fn is_used(&self, is_needed: bool) -> bool {
        match self.mode {
            Mode::Off => false,
            Mode::IfNeeded => is_needed || self.roots.is_some(),
            Mode::AnyName | Mode::On => true,
        }
    }

    pub(super) fn has_a_version(&self) -> bool {
        !self.versions().is_empty()
    }

    fn versions(&self) -> Vec<&'static SupportedProtocolVersion> {
        let allowed = self.oldest.unwrap_or(u16::MIN)..=self.newest.unwrap_or(u16::MAX);
        let known = rustls::DEFAULT_VERSIONS.iter().copied();
        known.filter(|known| allowed.contains(&known.version.into())).collect()
    }

    /// Reads the roots each time, so that a renewed file needs no restart.
    pub(super) fn connector(&self, session: &Config) -> Result<MakeRustlsConnect, StoreError> {
        let (platform, own) = match self.roots.as_deref().filter(|&file| file != "system") {
            _ if session.get_ssl_mode() == SslMode::Disable => (vec![], vec![]),
            Some(file) => (vec![], read_roots(file)?),
            None => (rustls_native_certs::load_native_certs().certs, vec![]),
        };
        let provider = crate::base::crypto::provider();
        let verifier =
            noughts_trust::verifier(&provider, platform, own, self.mode != Mode::AnyName);
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&self.versions())
            .expect("a URL allows a version, and the provider has them all")
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_no_client_auth();
        config.enable_sni = !self.hides_name;
        if session.get_ssl_negotiation() == SslNegotiation::Direct {
            config.alpn_protocols = vec![b"postgresql".into()];
        }
        Ok(MakeRustlsConnect::new(config))
    }
}

fn read_roots(file: &Path) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    let roots: Result<Vec<_>, _> = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
    roots
        .and_then(|roots| if roots.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(roots) })
        .map_err(|why| StoreError::damaged(&format!("sslrootcert {}", file.display()), why))
}
