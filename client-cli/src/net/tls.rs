//! TLS with the platform's roots and the user's own certificates.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{CertificateError, ClientConfig, RootCertStore};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use url::Host;

use super::stream::Stream;
use crate::{Address, Error};

pub(super) struct Tls {
    own_roots: Vec<CertificateDer<'static>>,
    /// Made on first use, since reading the platform's roots would slow every start.
    config: OnceLock<Result<Arc<ClientConfig>, rustls::Error>>,
}

impl Tls {
    pub(super) fn new(ca_cert: Option<&Path>) -> Result<Tls, Error> {
        let mut own_roots = Vec::new();
        if let Some(path) = ca_cert {
            let unusable = |why: &dyn std::fmt::Display| {
                Error::new(format!("Cannot use the certificate in {}: {why}.", path.display()))
            };
            for certificate in CertificateDer::pem_file_iter(path).map_err(|why| unusable(&why))? {
                let certificate = certificate.map_err(|why| unusable(&why))?;
                RootCertStore::empty().add(certificate.clone()).map_err(|why| unusable(&why))?;
                own_roots.push(certificate);
            }
            if own_roots.is_empty() {
                return Err(unusable(&"the file holds none in PEM form"));
            }
        }
        Ok(Tls { own_roots, config: OnceLock::new() })
    }

    pub(super) async fn secure(
        &self,
        address: &Address,
        tcp: TcpStream,
    ) -> Result<Box<dyn Stream>, String> {
        let name = match address.host.clone() {
            Host::Domain(name) => ServerName::try_from(name).map_err(|why| why.to_string())?,
            Host::Ipv4(ip) => ip.into(),
            Host::Ipv6(ip) => ip.into(),
        };
        let config = self.config.get_or_init(|| self.configure()).clone();
        let connector = TlsConnector::from(config.map_err(|why| why.to_string())?);
        Ok(Box::new(connector.connect(name, tcp).await.map_err(explain)?))
    }

    fn configure(&self) -> Result<Arc<ClientConfig>, rustls::Error> {
        let platform = rustls_native_certs::load_native_certs().certs;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = noughts_trust::verifier(&provider, platform, self.own_roots.clone(), true);
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let builder = builder.dangerous().with_custom_certificate_verifier(verifier);
        Ok(Arc::new(builder.with_no_client_auth()))
    }
}

fn explain(error: io::Error) -> String {
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        // A signer who only shares a name with a trusted one, such as `localhost`, fails on the signature.
        Some(rustls::Error::InvalidCertificate(
            CertificateError::UnknownIssuer
            | CertificateError::BadSignature
            | CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
        )) => "its certificate is not signed by anyone this computer trusts; \
             if you trust the signer, pass their certificate with --ca-cert"
            .into(),
        Some(rustls::Error::InvalidCertificate(why)) => format!("its certificate is bad: {why}"),
        Some(rustls::Error::InvalidMessage(_)) => "it does not speak TLS; try http://".into(),
        _ => format!("the TLS handshake failed: {error}"),
    }
}
