//! One order from an ACME authority, and what to do about each way in which it fails.

use std::time::Duration;

use anyhow::{Context, anyhow};
use futures::FutureExt;
use futures::future::BoxFuture;
use hyper::body::Bytes;
use hyper::{Request, header};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use instant_acme::{
    Account, AuthorizationStatus, BodyWrapper, BytesResponse, ChallengeType, Error, HttpClient,
    Identifier, NewAccount, NewOrder, Order, OrderStatus, Problem, RetryPolicy,
};
use rustls::{ClientConfig, RootCertStore};
use url::Url;

use super::front::Front;
use super::shelf::Shelf;

const ORDER_TIME: Duration = Duration::from_secs(120);
const POLLING: RetryPolicy = RetryPolicy::new().timeout(ORDER_TIME);
const USER_AGENT: &str = concat!("noughts/", env!("CARGO_PKG_VERSION"));

/// A new key and its certificate chain, as PEM.
pub(super) async fn certify(
    directory: &Url,
    name: &str,
    shelf: &Shelf,
    front: &Front,
) -> anyhow::Result<String> {
    let whole = async { complete(place(directory, name, shelf).await?, front).await };
    let outcome = tokio::time::timeout(ORDER_TIME, whole).await;
    let outcome = outcome.with_context(|| format!("{directory} took over 2 minutes"))?;
    outcome.map_err(|why| match why.downcast() {
        Ok(Error::Api(problem)) => explain(&problem, name, front),
        Ok(Error::Other(cause)) => anyhow!(cause).context(format!("cannot reach {directory}")),
        Ok(other) => anyhow!("{directory} does not answer as an ACME authority: {other}"),
        Err(why) => why,
    })
}

/// With the kept account, or a new one if the authority knows none.
async fn place(directory: &Url, name: &str, shelf: &Shelf) -> anyhow::Result<Order> {
    let (https, names) = (Https::new()?, [Identifier::Dns(name.into())]);
    let (order, builder) =
        (NewOrder::new(&names), || Account::builder_with_http(Box::new(https.clone())));
    if let Some(credentials) = shelf.account() {
        match builder().from_credentials(credentials).await?.new_order(&order).await {
            Err(Error::Api(problem)) if kind(&problem) == "accountDoesNotExist" => {}
            placed => return Ok(placed?),
        }
    }
    let new =
        NewAccount { contact: &[], terms_of_service_agreed: true, only_return_existing: false };
    let (account, credentials) = builder().create(&new, directory.to_string(), None).await?;
    shelf.keep_account(&credentials)?;
    Ok(account.new_order(&order).await?)
}

async fn complete(mut order: Order, front: &Front) -> anyhow::Result<String> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await.context("the order lacks the name")??;
    if authorization.status == AuthorizationStatus::Pending {
        let challenge = authorization.challenge(ChallengeType::Http01);
        let mut challenge = challenge.context("the authority offers no proof by HTTP")?;
        front.show(&challenge.token, challenge.key_authorization().as_str());
        challenge.set_ready().await?;
    }
    let status = order.poll_ready(&POLLING).await;
    if !matches!(status, Ok(OrderStatus::Ready)) {
        // The challenge has the cause, where the order says only that it failed.
        let mut authorizations = order.authorizations();
        let mut failed = authorizations.next().await.context("the order lacks the name")??;
        let cause = failed.refresh().await?.challenges.iter().find_map(|it| it.error.clone());
        let cause = cause.map(Error::Api).or(status.err());
        return Err(cause.map_or_else(|| anyhow!("the authority refused the order"), Into::into));
    }
    let key = order.finalize().await?;
    Ok(format!("{}\n{key}", order.poll_certificate(&POLLING).await?))
}

fn kind(problem: &Problem) -> &str {
    problem.r#type.as_deref().and_then(|urn| urn.rsplit(':').next()).unwrap_or_default()
}

fn explain(problem: &Problem, name: &str, front: &Front) -> anyhow::Error {
    let here = front.address;
    let meaning = match kind(problem) {
        "dns" => format!("{name} has no address in the DNS; give it this machine's"),
        "connection" => format!(
            "the authority cannot reach port 80 of {name}; check that the name has this machine's \
             address, and that the firewall and the router let that port through to {here}"
        ),
        "unauthorized" | "incorrectResponse" => format!(
            "another server answers on port 80 of {name}; that name and port must lead to {here}"
        ),
        "caa" => format!("a CAA record in the DNS forbids this authority for {name}"),
        "rateLimited" => "the authority has been asked too often, and only waiting helps".into(),
        _ => format!("the authority will not certify {name}"),
    };
    anyhow!("{meaning}. It said: {:?}", problem.detail.as_deref().unwrap_or(kind(problem)))
}

/// The library's own client would bring HTTP/2 and a second way to find the platform's roots.
#[derive(Clone)]
struct Https(Client<HttpsConnector<HttpConnector>, BodyWrapper<Bytes>>);

impl Https {
    fn new() -> anyhow::Result<Https> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds everywhere"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        let tls = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls).https_only();
        Ok(Https(Client::builder(TokioExecutor::new()).build(connector.enable_http1().build())))
    }
}

impl HttpClient for Https {
    fn request(
        &self,
        mut request: Request<BodyWrapper<Bytes>>,
    ) -> BoxFuture<'static, Result<BytesResponse, Error>> {
        request
            .headers_mut()
            .insert(header::USER_AGENT, header::HeaderValue::from_static(USER_AGENT));
        let answer = self.0.request(request);
        async { answer.await.map(Into::into).map_err(|why| Error::Other(why.into())) }.boxed()
    }
}
