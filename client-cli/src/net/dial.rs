//! Opening a connection, plain or with TLS, to whichever of a name's addresses answers.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, select_ok};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use url::Host;

use super::Socket;
use super::tls::Tls;
use crate::{Address, Error};

/// The longest wait for a connection with its handshakes.
const CONNECT_TIME: Duration = Duration::from_secs(8);
/// The head start that each of a name's addresses has on the next.
const STAGGER: Duration = Duration::from_millis(150);
const MAX_ADDRESSES: usize = 8;

pub(crate) type Locate = Arc<dyn Fn() -> BoxFuture<'static, Result<Address, Error>> + Send + Sync>;

pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

#[derive(Clone)]
pub(crate) struct Dialer {
    locate: Locate,
    tls: Arc<Tls>,
}

impl Dialer {
    pub(crate) fn new(locate: Locate, ca_cert: Option<&Path>) -> Result<Dialer, Error> {
        Ok(Dialer { locate, tls: Arc::new(Tls::new(ca_cert)?) })
    }

    pub(crate) async fn socket(&self) -> Result<Socket, Error> {
        let (address, stream) = self.stream().await?;
        within_time(&address, Socket::open(address.clone(), stream)).await
    }

    pub(super) async fn stream(&self) -> Result<(Address, Box<dyn Stream>), Error> {
        let address = (self.locate)().await?;
        let stream = within_time(&address, async {
            let tcp = connect(address.via.as_deref().unwrap_or(&address)).await?;
            if address.secure {
                self.tls.secure(&address, tcp).await
            } else {
                Ok(Box::new(tcp) as _)
            }
        })
        .await?;
        Ok((address, stream))
    }
}

async fn within_time<T>(
    address: &Address,
    step: impl Future<Output = Result<T, String>>,
) -> Result<T, Error> {
    let outcome = timeout(CONNECT_TIME, step).await.unwrap_or(Err("it does not answer".into()));
    outcome.map_err(|why| Error::new(format!("Cannot reach {address}: {why}.")))
}

async fn connect(address: &Address) -> Result<TcpStream, String> {
    let port = address.port;
    let places: Vec<SocketAddr> = match &address.host {
        Host::Ipv4(ip) => vec![(*ip, port).into()],
        Host::Ipv6(ip) => vec![(*ip, port).into()],
        // Many hosts files give this name only one of its two addresses.
        Host::Domain(name) if name == "localhost" => {
            vec![(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()]
        }
        Host::Domain(name) => lookup_host((name.as_str(), port))
            .await
            .into_iter()
            .flatten()
            .take(MAX_ADDRESSES)
            .collect(),
    };
    if places.is_empty() {
        return Err("no host of that name was found".into());
    }
    let attempts = places.into_iter().zip(0..).map(|(place, turn)| {
        Box::pin(async move {
            sleep(STAGGER * turn).await;
            let tcp = TcpStream::connect(place).await?;
            tcp.set_nodelay(true)?;
            io::Result::Ok(tcp)
        })
    });
    select_ok(attempts).await.map(|(tcp, _)| tcp).map_err(|why| match why.kind() {
        ErrorKind::ConnectionRefused | ErrorKind::AddrNotAvailable => {
            "the connection was refused, so no server is running there".into()
        }
        _ => why.to_string(),
    })
}
