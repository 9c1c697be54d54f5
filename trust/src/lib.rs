//! Checking a TLS server's certificate against the platform's roots and the user's own.
//!
//! The rules of the public web refuse much of what `openssl` makes by default, and `psql` and `curl`
//! take: a server's certificate that is marked as an authority, is of version 1, or has its name
//! only in the subject. These pass here, but only on the word of a root that the user named.

mod homemade;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use self::homemade::Homemade;

/// Trusts the `platform`'s roots and the user's `own`. Without `check_name`, what the user's own
/// roots vouch for is good for any host. That never holds for the platform's, which sign for anyone.
pub fn verifier(
    provider: &CryptoProvider,
    platform: Vec<CertificateDer<'static>>,
    own: Vec<CertificateDer<'static>>,
    check_name: bool,
) -> Arc<dyn ServerCertVerifier> {
    let (mut own_roots, mut all_roots) = (RootCertStore::empty(), RootCertStore::empty());
    own_roots.add_parsable_certificates(own.iter().cloned());
    all_roots.add_parsable_certificates(own.iter().cloned().chain(platform));
    let algorithms = provider.signature_verification_algorithms;
    Arc::new(Verifier { own, own_roots, all_roots, check_name, algorithms })
}

#[derive(Debug)]
struct Verifier {
    own: Vec<CertificateDer<'static>>,
    own_roots: RootCertStore,
    all_roots: RootCertStore,
    check_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let algorithms = self.algorithms.all;
        let leads_to = |roots| {
            let leaf = ParsedCertificate::try_from(leaf)?;
            verify_server_cert_signed_by_trust_anchor(&leaf, roots, intermediates, now, algorithms)
        };
        let homemade = Homemade::read(leaf).ok();
        let is_own = match &homemade {
            Some(homemade) if self.own.contains(leaf) => {
                homemade.check_use(now)?;
                true
            }
            Some(homemade) if homemade.is_unfit_for_the_web() => {
                homemade.check_signer(&self.own_roots, algorithms)?;
                homemade.check_use(now)?;
                true
            }
            _ => leads_to(&self.own_roots).is_ok(),
        };
        if !is_own {
            leads_to(&self.all_roots)?;
        }

        // A limit on the names that an authority may sign is not held against a subject's name.
        let is_unlimited = || {
            self.own_roots.roots.iter().all(|root| root.name_constraints.is_none())
                && intermediates
                    .iter()
                    .all(|link| Homemade::read(link).is_ok_and(|link| !link.limits_names()))
        };
        let is_named = || homemade.is_some_and(|leaf| leaf.names(name)) && is_unlimited();
        if !(is_own && (!self.check_name || is_named())) {
            let leaf = ParsedCertificate::try_from(leaf);
            verify_server_name(&leaf.map_err(|_| CertificateError::NotValidForName)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(leaf).is_ok() {
            return crypto::verify_tls12_signature(message, leaf, signed, &self.algorithms);
        }
        let scheme = self.algorithms.mapping.iter().find(|(scheme, _)| *scheme == signed.scheme);
        let algorithms = scheme.map_or(&[][..], |(_, algorithms)| algorithms);
        homemade::has_signed(&Homemade::read(leaf)?.key()?, message, signed.signature(), algorithms)
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(leaf).is_ok() {
            return crypto::verify_tls13_signature(message, leaf, signed, &self.algorithms);
        }
        let key = Homemade::read(leaf)?.key()?;
        crypto::verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
