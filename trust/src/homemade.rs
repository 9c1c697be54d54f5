//! The checks on a certificate that rustls will not make, because the public web has none like it.

use rustls::pki_types::{
    CertificateDer, ServerName, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer,
    TrustAnchor, UnixTime,
};
use rustls::{CertificateError, RootCertStore};
use webpki::RawPublicKeyEntity;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_KP_SERVER_AUTH};
use x509_cert::der::{AnyRef, Decode, Encode, Tag};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, NameConstraints, SubjectAltName};
use x509_cert::{Certificate, Version};

type Algorithms<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

pub(crate) struct Homemade(Certificate);

impl Homemade {
    pub(crate) fn read(der: &CertificateDer<'_>) -> Result<Homemade, CertificateError> {
        Certificate::from_der(der).map(Homemade).map_err(bad_encoding)
    }

    pub(crate) fn key(&self) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
        let key = &self.0.tbs_certificate.subject_public_key_info;
        key.to_der().map(Into::into).map_err(bad_encoding)
    }

    /// `openssl x509 -req` makes version 1, and `openssl req -x509` marks everything as an authority.
    pub(crate) fn is_unfit_for_the_web(&self) -> bool {
        self.0.tbs_certificate.version == Version::V1
            || matches!(self.extension(), Ok(Some(BasicConstraints { ca: true, .. })))
    }

    pub(crate) fn limits_names(&self) -> bool {
        !matches!(self.extension::<NameConstraints>(), Ok(None))
    }

    /// One of the roots must have signed it directly. One with a limit on names does not count,
    /// since nothing here would keep to the limit.
    pub(crate) fn check_signer(
        &self,
        roots: &RootCertStore,
        algorithms: Algorithms,
    ) -> Result<(), CertificateError> {
        let body = self.0.tbs_certificate.to_der().map_err(bad_encoding)?;
        let is_signer = |root: &TrustAnchor| {
            let key = AnyRef::new(Tag::Sequence, &root.subject_public_key_info);
            key.and_then(|key| key.to_der()).is_ok_and(|key| {
                has_signed(&key.into(), &body, self.0.signature.raw_bytes(), algorithms)
            })
        };
        let mut unlimited = roots.roots.iter().filter(|root| root.name_constraints.is_none());
        unlimited.any(is_signer).then_some(()).ok_or(CertificateError::UnknownIssuer)
    }

    /// It must be in date, and not meant for something other than a server.
    pub(crate) fn check_use(&self, time: UnixTime) -> Result<(), CertificateError> {
        let validity = self.0.tbs_certificate.validity;
        let [not_before, not_after] = [validity.not_before, validity.not_after]
            .map(|date| UnixTime::since_unix_epoch(date.to_unix_duration()));
        if time < not_before {
            return Err(CertificateError::NotValidYetContext { time, not_before });
        }
        if time > not_after {
            return Err(CertificateError::ExpiredContext { time, not_after });
        }
        match self.extension()? {
            Some(ExtendedKeyUsage(uses)) if !uses.contains(&ID_KP_SERVER_AUTH) => {
                Err(CertificateError::InvalidPurpose)
            }
            _ => Ok(()),
        }
    }

    /// As in libpq: an address may be written as a name, and the subject's name counts unless there
    /// is an alternative name of the host's kind.
    pub(crate) fn names(&self, host: &ServerName<'_>) -> bool {
        let Ok(alternatives) = self.extension::<SubjectAltName>() else { return false };
        let alternatives = alternatives.map(|names| names.0).unwrap_or_default();
        let is_address = matches!(host, ServerName::IpAddress(_));
        let host = host.to_str();
        let wildcard = host.split_once('.').filter(|_| !is_address);
        let wildcard = wildcard.map(|(_, domain)| format!("*.{domain}"));
        let fits = |name: &[u8]| {
            let mut spellings = wildcard.as_deref().into_iter().chain([&*host]);
            spellings.any(|spelling| name.eq_ignore_ascii_case(spelling.as_bytes()))
        };
        let mut subject_counts = true;
        for alternative in &alternatives {
            match alternative {
                GeneralName::DnsName(name) if fits(name.as_bytes()) => return true,
                GeneralName::DnsName(_) => subject_counts &= is_address,
                GeneralName::IpAddress(_) => subject_counts &= !is_address,
                _ => {}
            }
        }
        let mut subject = self.0.tbs_certificate.subject.0.iter().flat_map(|part| part.0.iter());
        let common_name = subject.find(|part| part.oid == COMMON_NAME);
        subject_counts && common_name.is_some_and(|name| fits(name.value.value()))
    }

    fn extension<'a, T: Decode<'a> + AssociatedOid>(
        &'a self,
    ) -> Result<Option<T>, CertificateError> {
        let found = self.0.tbs_certificate.get().map_err(bad_encoding)?;
        Ok(found.map(|(_critical, extension)| extension))
    }
}

pub(crate) fn has_signed(
    key: &SubjectPublicKeyInfoDer<'_>,
    message: &[u8],
    signature: &[u8],
    algorithms: Algorithms,
) -> bool {
    RawPublicKeyEntity::try_from(key).is_ok_and(|key| {
        algorithms.iter().any(|&way| key.verify_signature(way, message, signature).is_ok())
    })
}

fn bad_encoding(_: x509_cert::der::Error) -> CertificateError {
    CertificateError::BadEncoding
}
