//! `serve --domain`, against Debian's pebble on loopback. Run by .ci/suites/domain.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the other tests of operating use the rest")]
mod relay;

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde_json::json;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::relay::{Relay, connect_tls, issue_certificate};
use crate::support::{Client, PATIENCE, Table, TestServer, eventually, noughts, request};

/// Pebble can neither report a port that it chose, nor be told of ours later.
fn free_port() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

struct Authority {
    process: Child,
    folder: TempDir,
    /// Its own certificate for HTTPS.
    own: CertificateDer<'static>,
    address: SocketAddr,
    management: SocketAddr,
    /// What it takes for the name's port 80.
    front: SocketAddr,
}

impl Authority {
    /// Its certificates last this many seconds.
    async fn start(life: u32) -> Authority {
        let folder = TempDir::new().unwrap();
        let (own, [address, management, front]) =
            (issue_certificate(folder.path()), [(); 3].map(|()| free_port()));
        let config = json!({"pebble": {
            "listenAddress": address, "managementListenAddress": management,
            "certificate": "cert.pem", "privateKey": "key.pem",
            "httpPort": front.port(), "certificateValidityPeriod": life,
        }});
        fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
        let authority = Authority {
            process: Authority::spawn(&folder),
            folder,
            own,
            address,
            management,
            front,
        };
        authority.ready().await;
        authority
    }

    fn spawn(folder: &TempDir) -> Child {
        let mut pebble = Command::new("pebble");
        pebble.args(["-config", "config.json"]).current_dir(folder).stdout(Stdio::null());
        // Else it sleeps and refuses at random.
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        pebble.kill_on_drop(true).spawn().unwrap()
    }

    async fn ready(&self) {
        for port in [self.address, self.management] {
            eventually("pebble listens", async || connect_tls(port, &self.own).await.ok()).await;
        }
    }

    /// What the certificates that it issues in this run lead back to.
    async fn root(&self) -> CertificateDer<'static> {
        let door = Relay { trust: Some(self.own.clone()), ..Relay::default() };
        let pem = request(door.to(self.management).await, "GET", "/roots/0", &[], Vec::new()).await;
        CertificateDer::from_pem_slice(&pem.body).unwrap()
    }

    fn flags(&self, front: SocketAddr) -> [String; 3] {
        let directory = format!("--acme-directory=https://localhost:{}/dir", self.address.port());
        ["--domain=localhost".into(), format!("--http-listen={front}"), directory]
    }

    fn trust(&self) -> (&'static str, String) {
        ("SSL_CERT_FILE", self.folder.path().join("cert.pem").display().to_string())
    }

    fn server(&self) -> TestServer {
        let (flags, (name, file)) = (self.flags(self.front), self.trust());
        TestServer::one_process(&flags.each_ref().map(String::as_str), &[(name, &file)])
    }

    /// The first error of a server that gets no certificate.
    async fn complaint(&self, front: SocketAddr) -> String {
        let home = TempDir::new().unwrap();
        let mut serve = Command::from(noughts(home.path()));
        serve
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(self.flags(front))
            .envs([self.trust()]);
        let mut server = serve.stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut lines = BufReader::new(server.stderr.take().unwrap()).lines();
        loop {
            let line = tokio::time::timeout(PATIENCE, lines.next_line()).await;
            let line = line.unwrap().unwrap().unwrap();
            if !line.contains("INFO") {
                return line;
            }
        }
    }
}

async fn served(server: &TestServer, root: &CertificateDer<'static>) -> Option<Vec<u8>> {
    let stream = connect_tls(server.addr, root).await.ok()?;
    Some(stream.get_ref().1.peer_certificates()?[0].to_vec())
}

#[tokio::test]
async fn a_certificate_is_got_once_and_kept_across_a_restart() {
    let mut authority = Authority::start(90 * 86_400).await;
    let (mut server, root) = (authority.server(), authority.root().await);
    let door = Relay { trust: Some(root.clone()), ..Relay::default() }.to(server.addr).await;
    let mut ada = Client::player(door, "Ada").await;
    ada.ok(json!({"type": "create", "private": true})).await;
    let url = ada.next("created").await["url"].take();
    assert!(url.as_str().unwrap().starts_with("https://localhost/join/"), "{url}");

    let plain = async |path| request(authority.front, "GET", path, &[], Vec::new()).await;
    assert_eq!(plain("/join/A?b").await.header("location"), "https://localhost/join/A?b");
    assert_eq!(plain("/.well-known/acme-challenge/guess").await.status, 404);
    for file in ["localhost.pem", "account.json"] {
        let kept = fs::metadata(server.data().join("acme/localhost").join(file)).unwrap();
        assert_eq!(kept.permissions().mode() & 0o077, 0);
    }

    let first = served(&server, &root).await.unwrap();
    authority.process.kill().await.unwrap();
    server.restart();
    assert_eq!(served(&server, &root).await.unwrap(), first);

    // Started again, the authority no longer knows the account.
    authority.process = Authority::spawn(&authority.folder);
    authority.ready().await;
    fs::write(server.data().join("acme/localhost/localhost.pem"), "damaged").unwrap();
    server.restart();
    assert!(served(&server, &authority.root().await).await.is_some());
}

#[tokio::test]
async fn it_is_renewed_while_a_game_goes_on() {
    let authority = Authority::start(18).await;
    let (server, root) = (authority.server(), authority.root().await);
    let first = served(&server, &root).await.unwrap();
    let door = Relay { trust: Some(root.clone()), ..Relay::default() }.to(server.addr).await;
    let (ada, bob) = (Client::player(door, "Ada").await, Client::player(door, "Bob").await);
    let mut table = Table::quick(ada, bob, json!({})).await;
    table.play(&[0, 3]).await;
    let renewed = async || {
        // Reading answers the server's pings.
        for seat in [&mut table.x, &mut table.o] {
            seat.ok(json!({"type": "ping"})).await;
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        served(&server, &root).await.filter(|now| *now != first)
    };
    eventually("another certificate is served", renewed).await;
    table.play(&[1, 4, 2]).await;
}

#[tokio::test]
async fn each_failure_says_what_is_wrong() {
    let mut authority = Authority::start(90 * 86_400).await;
    let says = |line: String, text: &str| assert!(line.contains(text), "{line}");
    let elsewhere = "127.0.0.1:0".parse().unwrap();
    says(authority.complaint(elsewhere).await, "cannot reach port 80 of localhost");

    let _other = TestServer::with(&["--listen", &authority.front.to_string()]);
    says(authority.complaint(elsewhere).await, "another server answers on port 80");
    says(authority.complaint(authority.front).await, "That port must be free");

    authority.process.kill().await.unwrap();
    says(
        authority.complaint(elsewhere).await,
        "trying again in 3m: cannot reach https://localhost",
    );
}
