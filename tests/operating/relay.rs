//! Lets the plain test client speak as another address, under a prefix, or over TLS.

use std::net::SocketAddr;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{self, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

/// What is changed in the first request of each connection.
#[derive(Clone, Default)]
pub(crate) struct Relay {
    pub prefix: &'static str,
    /// Each replaces any header of its name.
    pub headers: Vec<(&'static str, String)>,
    /// Speak TLS to `localhost`, trusting only this.
    pub trust: Option<CertificateDer<'static>>,
    /// Connect from this loopback address.
    pub source: Option<[u8; 4]>,
}

impl Relay {
    pub(crate) fn forwarding_for(address: &str) -> Relay {
        Relay { headers: vec![("x-forwarded-for", address.into())], ..Relay::default() }
    }

    /// The address to use in place of `target`, until the test ends.
    pub(crate) async fn to(self, target: SocketAddr) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let relay = self.clone();
                tokio::spawn(async move {
                    let far = connect(target, relay.source).await?;
                    match &relay.trust {
                        Some(root) => relay.carry(near, secure(far, root).await?).await,
                        None => relay.carry(near, far).await,
                    }
                });
            }
        });
        address
    }

    async fn carry(
        &self,
        near: TcpStream,
        mut far: impl AsyncRead + AsyncWrite + Unpin,
    ) -> io::Result<()> {
        near.set_nodelay(true)?;
        let (mut near, mut head) = (BufReader::new(near), String::new());
        while near.read_line(&mut head).await? > "\r\n".len() {}
        let replaced = |line: &str| {
            self.headers
                .iter()
                .any(|(name, _)| line.to_lowercase().starts_with(&format!("{name}:")))
        };
        let head = head.replacen(" /", &format!(" {}/", self.prefix), 1);
        let kept = head.trim_end().lines().filter(|line| !replaced(line)).map(String::from);
        let added = self.headers.iter().map(|(name, value)| format!("{name}: {value}"));
        let head = kept.chain(added).collect::<Vec<_>>().join("\r\n") + "\r\n\r\n";
        far.write_all(head.as_bytes()).await?;
        io::copy_bidirectional(&mut near, &mut far).await.map(drop)
    }
}

async fn connect(target: SocketAddr, source: Option<[u8; 4]>) -> io::Result<TcpStream> {
    let socket = TcpSocket::new_v4()?;
    source.map_or(Ok(()), |source| socket.bind((source, 0).into()))?;
    let stream = socket.connect(target).await?;
    stream.set_nodelay(true).map(|()| stream)
}

pub(crate) async fn connect_tls(
    target: SocketAddr,
    root: &CertificateDer<'static>,
) -> io::Result<TlsStream<TcpStream>> {
    secure(connect(target, None).await?, root).await
}

async fn secure(
    stream: TcpStream,
    root: &CertificateDer<'static>,
) -> io::Result<TlsStream<TcpStream>> {
    let mut roots = RootCertStore::empty();
    roots.add(root.clone()).unwrap();
    #[allow(deprecated, reason = "ring is the one provider in the build")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let connector = TlsConnector::from(Arc::new(config));
    connector.connect("localhost".try_into().unwrap(), stream).await
}

/// Writes a new self-signed `cert.pem` and `key.pem` for `localhost` into the folder.
pub(crate) fn issue_certificate(folder: &std::path::Path) -> CertificateDer<'static> {
    let issued = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    std::fs::write(folder.join("cert.pem"), issued.cert.pem()).unwrap();
    std::fs::write(folder.join("key.pem"), issued.signing_key.serialize_pem()).unwrap();
    issued.cert.der().clone()
}
