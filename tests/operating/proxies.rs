//! The unit and the proxy set-ups of docs/operating.md, run with the real programs by .ci/suites/proxies.

#[path = "../support/mod.rs"]
mod support;

mod relay;

use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::relay::{Relay, connect_tls, issue_certificate};
use crate::support::{Client, Table, TestServer, eventually, noughts, request};

const PREFIX: &str = "/games/ttt";

/// The manual's first block in this language, with each of its example values replaced.
/// Under a prefix it is changed as the manual says.
fn documented(language: &str, prefix: &str, values: &[(&str, &str)]) -> String {
    let manual = include_str!("../../docs/operating.md");
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    let (block, _) = rest.split_once("```").unwrap();
    let rows = manual.lines().filter(|row| !prefix.is_empty() && row.contains(PREFIX));
    let block =
        rows.fold(block.to_owned(), |block, row| match Vec::from_iter(row.split('`'))[..] {
            [_, whole, _, prefixed, _] if row.starts_with('|') => block.replace(whole, prefixed),
            _ => block,
        });
    values.iter().fold(block, |block, (example, real)| {
        assert!(block.contains(example), "the {language} block lacks {example}");
        block.replace(example, real)
    })
}

/// Stopped by SIGTERM, so that it takes its workers along.
struct Proxy(Child);

impl Drop for Proxy {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).ok();
        self.0.wait().ok();
    }
}

fn nginx(folder: &Path, prefix: &str, front: SocketAddr, server: SocketAddr) -> Command {
    let here = folder.to_str().unwrap();
    let (listen, server) = (format!("listen {front}"), server.to_string());
    let site = documented(
        "nginx",
        prefix,
        &[("listen 443", &listen), ("/etc/ssl/noughts", here), ("127.0.0.1:7333", &server)],
    );
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"));
    let config = format!(
        "daemon off; pid pid; events {{}} http {{ access_log off; {} {site} }}",
        scratch.concat()
    );
    fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut command = Command::new("nginx");
    command.args(["-p", here, "-e", "stderr", "-c", "nginx.conf"]);
    command
}

fn caddy(folder: &Path, prefix: &str, front: SocketAddr, server: SocketAddr) -> Command {
    let opening =
        format!("localhost:{} {{\n\tbind 127.0.0.1\n\ttls cert.pem key.pem", front.port());
    let site = documented(
        "caddyfile",
        prefix,
        &[("example.org {", &opening), ("127.0.0.1:7333", &server.to_string())],
    );
    let options = "{\n\tadmin off\n\tauto_https off\n\tlog {\n\t\tlevel error\n\t}\n}\n";
    fs::write(folder.join("Caddyfile"), format!("{options}{site}")).unwrap();
    let mut command = Command::new("caddy");
    command
        .arg("run")
        .current_dir(folder)
        .envs([("XDG_DATA_HOME", folder), ("XDG_CONFIG_HOME", folder)]);
    command
}

async fn serves_noughts(
    proxy: fn(&Path, &str, SocketAddr, SocketAddr) -> Command,
    prefix: &'static str,
) {
    let folder = tempfile::tempdir().unwrap();
    let root = issue_certificate(folder.path());
    // Neither proxy can report a port that it chose itself.
    let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
    let front = reserved.local_addr().unwrap();
    let host = format!("localhost:{}", front.port());
    let unit =
        documented("ini", prefix, &[("example.org", &host), ("127.0.0.1:7334", "127.0.0.1:0")]);
    let variables =
        unit.lines().filter_map(|line| line.strip_prefix("Environment=")?.split_once('='));
    let mut server = TestServer::exactly(&[], &variables.collect::<Vec<_>>());
    // Until now the server could have been given this port for one of its own.
    drop(reserved);
    let _proxy = Proxy(proxy(folder.path(), prefix, front, server.addr).spawn().unwrap());
    eventually("the proxy listens", async || connect_tls(front, &root).await.ok()).await;

    let mut relay = Relay::forwarding_for("192.0.2.1");
    relay.headers.push(("host", host.clone()));
    (relay.trust, relay.source) = (Some(root), Some([127, 0, 0, 2]));
    let site_root = relay.clone().to(front).await;
    let door = Relay { prefix, ..relay }.to(front).await;
    let get = async |door, path: &str| request(door, "GET", path, &[], Vec::new()).await;
    if prefix == PREFIX {
        assert_eq!(get(site_root, PREFIX).await.header("location"), "/games/ttt/");
    }
    assert_eq!(get(door, "/metrics").await.status, 404);

    let mut ada = Client::player(door, "Ada").await;
    ada.ok(json!({ "type": "create", "private": true })).await;
    let url = ada.next("created").await["url"].as_str().unwrap().to_owned();
    let path = url.strip_prefix(&format!("https://{host}{prefix}")).expect(&url);
    let page = get(door, path).await;
    let script = page.text().split('"').find(|link| link.ends_with(".js")).unwrap();
    assert_eq!(get(door, script.strip_prefix("..").unwrap()).await.status, 200);
    assert_eq!(get(door, "/ws").await.status, 426);

    let mut join = noughts(folder.path());
    join.args(["join", &url, "--plain", "--ca-cert"]).arg(folder.path().join("cert.pem"));
    join.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut terminal = tokio::process::Command::from(join).kill_on_drop(true).spawn().unwrap();
    terminal.stdin.take().unwrap().write_all(b"b2\n").await.unwrap();
    let game = ada.game("playing").await["game"].take();
    ada.ok(json!({ "type": "move", "game": game, "ply": 0, "cell": 0 })).await;
    ada.until("game", |game| game["moves"] == json!([0, 4])).await;
    assert!(terminal.wait().await.unwrap().success());

    let (bob, cy) = (Client::player(door, "Bob").await, Client::player(door, "Cy").await);
    let mut table = Table::quick(bob, cy, json!({})).await;
    table.play(&[0, 3, 1, 4, 2]).await;
    assert_eq!(get(door, &format!("/api/games/{}", table.id())).await.json()["status"], "over");
    server.terminate();
    assert_eq!(table.x.closed().await, Some(1012));
    assert!(server.wait_for_exit().success());
    assert_eq!(server.logged("address=127.0.0.2"), 3, "the real address, not the one claimed");
}

#[tokio::test]
async fn through_nginx() {
    serves_noughts(nginx, "").await;
    serves_noughts(nginx, PREFIX).await;
}

#[tokio::test]
async fn through_caddy() {
    serves_noughts(caddy, "").await;
    serves_noughts(caddy, PREFIX).await;
}

#[test]
fn systemd_accepts_the_unit() {
    let folder = tempfile::tempdir().unwrap();
    let unit = folder.path().join("noughts.service");
    fs::write(
        &unit,
        documented("ini", "", &[("/usr/local/bin/noughts", env!("CARGO_BIN_EXE_noughts"))]),
    )
    .unwrap();
    let verdict = Command::new("systemd-analyze").arg("verify").arg(unit).output().unwrap();
    // It only warns of a misspelt key.
    let remarks = String::from_utf8_lossy(&verdict.stderr);
    assert!(verdict.status.success() && !remarks.contains("noughts"), "{remarks}");
}
