//! The files kept for one name from one authority: the account, and the certificate with its key.

use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use instant_acme::AccountCredentials;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use url::Url;
use x509_cert::Certificate;
use x509_cert::der::Decode;

pub(super) struct Shelf {
    folder: PathBuf,
    account: PathBuf,
    /// One file with its key, so that both change at once.
    certificate: PathBuf,
}

impl Shelf {
    /// Each authority has a folder, so that a trial's certificate is not served in earnest.
    pub(super) fn open(data: &Path, directory: &Url, name: &str) -> anyhow::Result<Shelf> {
        let authority = directory.host_str().context("--acme-directory names no host")?;
        let folder = data.join("acme").join(authority);
        let mut private = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        let made = private.recursive(true).create(&folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        let certificate = folder.join(format!("{name}.pem"));
        Ok(Shelf { account: folder.join("account.json"), certificate, folder })
    }

    pub(super) fn certificate_file(&self) -> &Path {
        &self.certificate
    }

    /// A file that cannot be read counts as none, since it can be had again.
    pub(super) fn validity(&self) -> Option<Range<SystemTime>> {
        let der = CertificateDer::from_pem_file(&self.certificate).ok()?;
        let validity = Certificate::from_der(&der).ok()?.tbs_certificate.validity;
        Some(validity.not_before.to_system_time()..validity.not_after.to_system_time())
    }

    pub(super) fn keep_certificate(&self, pem: &str) -> anyhow::Result<()> {
        self.replace(&self.certificate, pem.as_bytes())
    }

    pub(super) fn account(&self) -> Option<AccountCredentials> {
        serde_json::from_slice(&fs::read(&self.account).ok()?).ok()
    }

    pub(super) fn keep_account(&self, account: &AccountCredentials) -> anyhow::Result<()> {
        self.replace(&self.account, &serde_json::to_vec(account)?)
    }

    /// The file appears whole or not at all, and only its owner can read it.
    fn replace(&self, file: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        let write = || {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            std::io::Result::Ok(draft.persist(file)?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", file.display()))
    }
}
