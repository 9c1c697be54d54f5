//! `--domain`: a certificate that is got and renewed by ACME, as a file that the server follows.

mod authority;
mod front;
mod shelf;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, SystemTime};

use anyhow::{Context, ensure};
use clap::Args;
use noughts_server::{Config, TlsFiles};
use tokio::time::sleep;
use url::{Host, Url};

use self::front::Front;
use self::shelf::Shelf;
use crate::home;
use crate::serve::parse_listen;

const LETS_ENCRYPT: &str = "https://acme-v02.api.letsencrypt.org/directory";
/// Doubled after each failure, this stays within Let's Encrypt's five failures an hour.
const FIRST_WAIT: Duration = Duration::from_secs(180);
/// Also between looks at the calendar, which may be set meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Args)]
#[command(next_help_heading = "Certificate")]
pub(crate) struct DomainArgs {
    /// Serve HTTPS on port 443 under this name, with a certificate that is got and renewed by itself
    ///
    /// The name must lead to this machine, and port 80 be open too. It agrees to the authority's terms.
    #[arg(long, env = "NOUGHTS_DOMAIN", value_name = "NAME", value_parser = parse_domain)]
    #[arg(conflicts_with = "tls_cert")]
    domain: Option<String>,
    /// Where that name's port 80 arrives [default: port 80 of the address in --listen]
    #[arg(long, env = "NOUGHTS_HTTP_LISTEN", value_name = "ADDR", value_parser = parse_listen)]
    #[arg(requires = "domain")]
    http_listen: Option<SocketAddr>,
    /// Ask this ACME authority [default: Let's Encrypt]
    #[arg(long, env = "NOUGHTS_ACME_DIRECTORY", value_name = "URL", requires = "domain")]
    acme_directory: Option<Url>,
}

pub(crate) struct Domain {
    name: String,
    directory: Url,
    shelf: Shelf,
    front: Front,
}

impl DomainArgs {
    pub(crate) fn usual_listen(&self) -> Option<SocketAddr> {
        self.domain.as_ref().map(|_| (Ipv4Addr::UNSPECIFIED, 443).into())
    }

    /// Starts answering on port 80, and makes `config` use the certificate that is to come.
    pub(crate) async fn open(self, config: &mut Config) -> anyhow::Result<Option<Domain>> {
        let Some(name) = self.domain else { return Ok(None) };
        let directory = self.acme_directory.map_or_else(|| LETS_ENCRYPT.parse(), Ok)?;
        let data =
            if config.database.is_some() { home::server_data()? } else { config.data.clone() };
        let shelf = Shelf::open(&data, &directory, &name)?;
        config.tls = Some(TlsFiles::new(shelf.certificate_file(), shelf.certificate_file()));
        let own_url = format!("https://{name}").parse()?;
        let public_url = config.public_url.get_or_insert(own_url).to_string().parse()?;
        let address = self.http_listen.unwrap_or((config.listen.ip(), 80).into());
        let front = Front::open(address, &public_url).await.with_context(|| {
            format!(
                "--domain cannot listen on {address}, where the certificate authority calls. \
                 That port must be free, and takes root or CAP_NET_BIND_SERVICE; \
                 --http-listen names another to which it is forwarded"
            )
        })?;
        Ok(Some(Domain { name, directory, shelf, front }))
    }
}

impl Domain {
    /// Resolves once there is a certificate that has not expired.
    pub(crate) async fn certified(&self) {
        if self.shelf.validity().is_none_or(|valid| valid.end < SystemTime::now()) {
            tracing::info!("not serving until there is a certificate for {}", self.name);
            self.insist().await;
        }
    }

    /// Renews the certificate whenever a third of its life is left.
    pub(crate) async fn keep_certified(self) {
        loop {
            match self.until_renewal() {
                Some(wait) => sleep(wait.min(LONGEST_WAIT)).await,
                None => self.insist().await,
            }
        }
    }

    fn until_renewal(&self) -> Option<Duration> {
        let valid = self.shelf.validity()?;
        let life = valid.end.duration_since(valid.start).ok()?;
        (valid.end - life / 3).duration_since(SystemTime::now()).ok()
    }

    /// Exiting would have a supervisor ask again at once, and the authority then lock the name out.
    async fn insist(&self) {
        let (name, mut wait) = (&self.name, FIRST_WAIT);
        tracing::info!("asking {} for a certificate for {name}", self.directory);
        while let Err(why) = self.renew().await {
            let again = humantime::format_duration(wait);
            tracing::error!("no new certificate for {name}; trying again in {again}: {why:#}");
            sleep(wait).await;
            wait = (wait * 2).min(LONGEST_WAIT);
        }
        tracing::info!("got a certificate for {name}");
    }

    async fn renew(&self) -> anyhow::Result<()> {
        let pem = authority::certify(&self.directory, &self.name, &self.shelf, &self.front).await?;
        self.shelf.keep_certificate(&pem)?;
        let wrong_clock = "the one just issued is nearly over, so this machine's clock is wrong";
        ensure!(self.until_renewal().is_some(), wrong_clock);
        Ok(())
    }
}

fn parse_domain(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let name = text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches(['/', '.']);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    match Host::parse(name) {
        Ok(Host::Domain(name)) if name.chars().all(is_plain) => Ok(name),
        _ => Err("expected one name such as example.org, with no port, path or wildcard"),
    }
}

#[cfg(test)]
#[test]
fn a_domain_is_read_as_people_type_it() {
    for typed in ["example.org", " Example.ORG. ", "https://example.org/"] {
        assert_eq!(parse_domain(typed).unwrap(), "example.org");
    }
    assert_eq!(parse_domain("bücher.example").unwrap(), "xn--bcher-kva.example");
    for wrong in ["", "192.0.2.1", "*.example.org", "example.org:443", "a.org/b", "a.org,b.org"] {
        assert!(parse_domain(wrong).is_err(), "{wrong}");
    }
}
