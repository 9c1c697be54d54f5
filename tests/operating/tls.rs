//! The server's own TLS.

use std::fs;
use std::path::Path;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::command;
use crate::relay::{Relay, connect_tls, issue_certificate};
use crate::support::{Client, PATIENCE, Table, TestServer, eventually, noughts};

fn flags(folder: &Path) -> [String; 2] {
    ["cert", "key"].map(|part| format!("--tls-{part}={}/{part}.pem", folder.display()))
}

fn serve(folder: &Path) -> TestServer {
    TestServer::with(&flags(folder).each_ref().map(String::as_str))
}

#[tokio::test]
async fn a_game_over_tls_outlives_a_bad_renewal_and_a_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let old = issue_certificate(folder.path());
    let server = serve(folder.path());
    let door = Relay { trust: Some(old.clone()), ..Relay::default() }.to(server.addr).await;
    let (mut ada, bob) = (Client::player(door, "Ada").await, Client::player(door, "Bob").await);
    ada.ok(json!({ "type": "create" })).await;
    let url = ada.next("created").await["url"].take();
    assert!(url.as_str().unwrap().starts_with(&format!("https://{door}/join/")), "{url}");
    let mut table = Table::quick(ada, bob, json!({})).await;
    table.play(&[0, 3]).await;

    // Half a renewal: the new certificate beside the old key.
    let renewal = tempfile::tempdir().unwrap();
    let new = issue_certificate(renewal.path());
    let install = |file| fs::copy(renewal.path().join(file), folder.path().join(file)).unwrap();
    install("cert.pem");
    server.until_logged("is not the key of").await;
    connect_tls(server.addr, &old).await.unwrap();

    install("key.pem");
    eventually("the new one is served", async || connect_tls(server.addr, &new).await.ok()).await;
    assert!(connect_tls(server.addr, &old).await.is_err());
    table.play(&[1, 4, 2]).await;
    assert_eq!(table.state["result"]["winner"], "x");
}

#[tokio::test]
async fn plain_http_is_told_to_use_tls_and_a_slow_handshake_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    issue_certificate(folder.path());
    let server = serve(folder.path());
    let mut slow = TcpStream::connect(server.addr).await.unwrap();
    slow.write_all(&[0x16, 0x03]).await.unwrap();
    assert!(server.get("/").await.expect(400, "error")["message"].to_string().contains("https://"));
    assert!(tokio::time::timeout(PATIENCE, slow.read_u8()).await.unwrap().is_err());
}

#[tokio::test]
async fn files_saved_on_windows_work() {
    let folder = tempfile::tempdir().unwrap();
    let root = issue_certificate(folder.path());
    for file in ["cert.pem", "key.pem"].map(|file| folder.path().join(file)) {
        let lines: Vec<_> = fs::read_to_string(&file).unwrap().lines().map(String::from).collect();
        fs::write(file, format!("\u{feff}{}", lines.join("\r\n"))).unwrap();
    }
    let server = serve(folder.path());
    connect_tls(server.addr, &root).await.unwrap();
}

#[test]
fn unusable_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, [cert, key]) = (folder.path(), flags(folder.path()));
    let start = || command(&["serve", "--listen", "0", &cert, &key], folder);
    start().fails(1, "cannot read");
    issue_certificate(folder);
    fs::write(folder.join("key.pem"), "secret").unwrap();
    start().fails(1, "key.pem holds no unencrypted PEM private key");
    fs::write(folder.join("cert.pem"), "").unwrap();
    start().fails(1, "cert.pem holds no PEM certificate");
    command(&["serve", &cert], folder).fails(2, "--tls-key");
}

#[test]
fn the_terminal_client_speaks_wss_and_explains_a_certificate_that_it_does_not_trust() {
    let folder = tempfile::tempdir().unwrap();
    issue_certificate(folder.path());
    let server = serve(folder.path());
    let mut play = noughts(folder.path());
    play.args([
        "play",
        "--bot",
        "easy",
        "--server",
        &format!("wss://localhost:{}", server.addr.port()),
    ]);
    let refused = play.output().unwrap();
    let reason = String::from_utf8_lossy(&refused.stderr);
    assert!(refused.status.code() == Some(1) && reason.contains("certificate"), "{refused:?}");

    let trusting = play.arg("--ca-cert").arg(folder.path().join("cert.pem")).output().unwrap();
    assert!(trusting.status.success(), "{trusting:?}");
    assert!(String::from_utf8_lossy(&trusting.stdout).contains("Easy bot"), "{trusting:?}");
}
