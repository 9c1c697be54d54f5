//! TLS from two PEM files, which may be replaced while the server runs.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use axum::http::StatusCode;
use parking_lot::RwLock;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::failure::Failure;
use super::turn_away::turn_away;
use crate::TlsFiles;
use crate::base::task::blocking;

const REREAD_EVERY: Duration = Duration::from_secs(2);
/// The first byte that any TLS client sends.
const HANDSHAKE_RECORD: u8 = 0x16;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct TlsError(String);

/// The text of the certificate chain and of the key.
type Pem = [Vec<u8>; 2];

pub(crate) struct Certificate {
    files: TlsFiles,
    current: RwLock<(Pem, TlsAcceptor)>,
}

impl Certificate {
    pub(crate) fn load(files: TlsFiles) -> Result<Arc<Certificate>, TlsError> {
        let pem = read(&files)?;
        let acceptor = acceptor(&files, &pem)?;
        Ok(Arc::new(Certificate { files, current: RwLock::new((pem, acceptor)) }))
    }

    pub(super) async fn accept(&self, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let mut first = [HANDSHAKE_RECORD];
        stream.peek(&mut first).await?;
        if first != [HANDSHAKE_RECORD] {
            let sentence = "This port speaks TLS: use https:// or wss://.";
            turn_away(stream, Failure::bad(StatusCode::BAD_REQUEST, sentence)).await;
            return Err(io::Error::other("the client spoke plain HTTP"));
        }
        let acceptor = self.current.read().1.clone();
        acceptor.accept(stream).await
    }

    /// Uses the files for new connections whenever they have changed and make a valid pair.
    pub(crate) async fn follow(self: Arc<Self>) {
        let mut reported = None;
        loop {
            tokio::time::sleep(REREAD_EVERY).await;
            let this = self.clone();
            let Some(reloaded) = blocking(move || this.reload()).await else {
                return;
            };
            let fault = reloaded.err();
            if let Some(error) = &fault
                && fault != reported
            {
                tracing::warn!(%error, "keeping the old certificate");
            }
            reported = fault;
        }
    }

    fn reload(&self) -> Result<(), TlsError> {
        let pem = read(&self.files)?;
        if pem != self.current.read().0 {
            let acceptor = acceptor(&self.files, &pem)?;
            *self.current.write() = (pem, acceptor);
            tracing::info!("loaded the new certificate");
        }
        Ok(())
    }
}

fn read(files: &TlsFiles) -> Result<Pem, TlsError> {
    let read = |path: &Path| match fs::read(path) {
        // Some Windows editors put a byte order mark first.
        Ok(bytes) => Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec()),
        Err(error) => Err(TlsError(format!("cannot read {}: {error}", path.display()))),
    };
    Ok([read(&files.cert)?, read(&files.key)?])
}

fn acceptor(files: &TlsFiles, [cert_pem, key_pem]: &Pem) -> Result<TlsAcceptor, TlsError> {
    let (cert, key) = (files.cert.display(), files.key.display());
    let chain = CertificateDer::pem_slice_iter(cert_pem).collect::<Result<Vec<_>, _>>();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    let chain = chain.ok_or_else(|| TlsError(format!("{cert} holds no PEM certificate")))?;
    let secret = PrivateKeyDer::from_pem_slice(key_pem)
        .map_err(|_| TlsError(format!("{key} holds no unencrypted PEM private key")))?;

    let mut config = ServerConfig::builder_with_provider(crate::base::crypto::provider())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, secret))
        .map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                TlsError(format!("{key} is not the key of {cert}"))
            }
            error => TlsError(format!("cannot use {cert} with {key}: {error}")),
        })?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}
