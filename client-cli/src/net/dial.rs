//! Opening a connection, plain or with TLS, to whichever of a name's addresses answers.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, select_ok};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use url::Host;

use super::socket::Socket;
use super::stream::Stream;
use super::tls::Tls;
use crate::means::{Means, Reach};
use crate::{Address, Error};

/// The longest wait for a connection with its handshakes.
const CONNECT_TIME: Duration = Duration::from_secs(8);
/// The head start that each of a name's addresses has on the next.
const STAGGER: Duration = Duration::from_millis(150);
const MAX_ADDRESSES: usize = 8;

pub(crate) type Locate = Arc<dyn Fn() -> BoxFuture<'static, Result<Address, Error>> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Dialer {
    locate: Locate,
    way: Way,
}

#[derive(Clone)]
enum Way {
    Network(Arc<Tls>),
    /// Connections that the program around the client makes.
    Given(Arc<dyn Fn() -> Box<dyn Stream> + Send + Sync>),
}

impl Dialer {
    /// A visitor gets their one server, wherever they asked to go.
    pub(super) fn new(locate: Locate, means: &Means) -> Result<Dialer, Error> {
        Ok(match &means.reach {
            Reach::Machine(machine) => {
                Dialer { locate, way: Way::Network(Arc::new(Tls::new(machine.ca_cert())?)) }
            }
            Reach::OneServer(dialer, _) => dialer.clone(),
        })
    }

    pub(crate) fn given<S: AsyncRead + AsyncWrite + Send + Unpin + 'static>(
        address: Address,
        connect: impl Fn() -> S + Send + Sync + 'static,
    ) -> Dialer {
        let locate = Arc::new(move || std::future::ready(Ok(address.clone())).boxed());
        Dialer { locate, way: Way::Given(Arc::new(move || Box::new(connect()))) }
    }

    pub(crate) async fn address(&self) -> Result<Address, Error> {
        (self.locate)().await
    }

    pub(crate) async fn socket(&self) -> Result<Socket, Error> {
        let address = (self.locate)().await?;
        let why = match self.socket_at(&address).await {
            Ok(socket) => return Ok(socket),
            Err(why) => why,
        };
        // This computer's server may have quit with its client just after it was found.
        match (self.locate)().await {
            Ok(successor) if successor != address => self.socket_at(&successor).await,
            _ => Err(why),
        }
    }

    async fn socket_at(&self, address: &Address) -> Result<Socket, Error> {
        let stream = self.stream_at(address).await?;
        within_time(address, Socket::open(address.clone(), stream)).await
    }

    pub(super) async fn stream(&self) -> Result<(Address, Box<dyn Stream>), Error> {
        let address = (self.locate)().await?;
        let stream = self.stream_at(&address).await?;
        Ok((address, stream))
    }

    async fn stream_at(&self, address: &Address) -> Result<Box<dyn Stream>, Error> {
        let tls = match &self.way {
            Way::Network(tls) => tls,
            Way::Given(connect) => return Ok(connect()),
        };
        // Boxed, since a handshake's state would stay part of every idle connection.
        let dialling = Box::pin(async {
            let tcp = connect(address.via.as_deref().unwrap_or(address)).await?;
            if address.secure { tls.secure(address, tcp).await } else { Ok(Box::new(tcp) as _) }
        });
        within_time(address, dialling).await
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

#[cfg(test)]
mod tests {
    use tokio::net::TcpListener;

    use super::*;

    #[tokio::test]
    async fn a_server_that_quits_as_it_is_dialled_gives_way_to_its_successor() {
        let quitting = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let successor = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let found = [&quitting, &successor].map(|it| Address::from(it.local_addr().unwrap()));
        let wanted = found[1].clone();
        tokio::spawn(async move {
            drop(quitting.accept().await);
            tokio_tungstenite::accept_async(successor.accept().await.unwrap().0).await.unwrap()
        });
        let found = std::sync::Mutex::new(found.into_iter());
        let locate = move || std::future::ready(Ok(found.lock().unwrap().next().unwrap())).boxed();
        let socket = Dialer::new(Arc::new(locate), &crate::Options::default().into())
            .unwrap()
            .socket()
            .await
            .unwrap();
        assert_eq!(socket.address, wanted);
    }
}
