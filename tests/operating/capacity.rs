//! Each cap, reached beside a pair at play.

use futures::future::join_all;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::bystanders::Scene;
use crate::support::{Client, Table, eventually};

async fn idle_connections(scene: &Scene, count: usize) -> Vec<TcpStream> {
    join_all((0..count).map(|_| async { TcpStream::connect(scene.server.addr).await.unwrap() }))
        .await
}

async fn until_healthy(scene: &Scene) {
    let healthy = async || (scene.server.get("/healthz").await.status == 200).then_some(());
    eventually("there is room again", healthy).await;
}

async fn turned_away(mut client: Client, token: Option<&str>, code: &str) {
    client.refused(code, json!({ "type": "hello", "protocol": 1, "token": token })).await;
    assert_eq!(client.closed().await, Some(1013));
}

#[tokio::test]
async fn a_full_server_refuses_newcomers_and_lets_players_resume() {
    let scene = Scene::with(&["--max-sockets", "5"]).await;
    let server = &scene.server;
    let mut table = Table::open(server, json!({})).await;
    let idler = server.player("Idler").await;

    turned_away(server.connect().await, None, "unavailable").await;
    turned_away(server.connect().await, Some(idler.token()), "unavailable").await;
    // A player's id is public, and gains nothing without the secret.
    let mut forger = server.connect().await;
    let forged = format!("{}{}", table.x.id(), "0".repeat(24));
    forger.refused("bad_token", json!({ "type": "hello", "protocol": 1, "token": forged })).await;
    turned_away(forger, None, "unavailable").await;

    table.resume(server).await;
    table.play(&[4, 0]).await;
    drop(table);
    let hello = json!({ "type": "hello", "protocol": 1 });
    let welcome = async || {
        (server.connect().await.request(hello.clone()).await["type"] == "ok").then_some(())
    };
    eventually("a newcomer fits", welcome).await;
    scene.crossed(&["sockets"]).await;
}

#[tokio::test]
async fn sockets_by_address() {
    let scene = Scene::tight().await;
    let eve = Client::player(scene.door, "Eve").await;
    let _tabs = join_all((1..4).map(|_| Client::resume(scene.door, eve.token()))).await;
    turned_away(Client::connect(scene.door).await, Some(eve.token()), "rate_limited").await;
    scene.server.resume(&eve).await;
    scene.crossed(&["address_sockets"]).await;
}

#[tokio::test]
async fn sockets_by_player() {
    let scene = Scene::with(&[]).await;
    let eve = Client::player(scene.door, "Eve").await;
    let _tabs = join_all((1..16).map(|_| Client::resume(scene.door, eve.token()))).await;
    let hello = json!({ "type": "hello", "protocol": 1, "token": eve.token() });
    Client::connect(scene.door).await.refused("rate_limited", hello).await;
    scene.crossed(&[]).await;
}

#[tokio::test]
async fn connections_by_address() {
    let scene = Scene::without_proxy(&["--people-per-address", "1"]).await;
    let held = idle_connections(&scene, 10).await;
    assert_eq!(scene.server.get("/").await.expect(429, "error")["code"], "rate_limited");
    drop(held);
    until_healthy(&scene).await;
    scene.crossed(&["address_connections"]).await;
}

#[tokio::test]
async fn connections_by_forwarded_address() {
    let scene = Scene::tight().await;
    let _held = join_all((0..12).map(|_| Client::connect(scene.door))).await;
    let stream = TcpStream::connect(scene.door).await.unwrap();
    let refused = tokio_tungstenite::client_async("ws://localhost/ws", stream).await.unwrap_err();
    assert!(refused.to_string().contains("429"), "{refused}");
    scene.crossed(&["address_connections"]).await;
}

#[tokio::test]
async fn connections_in_all() {
    let scene = Scene::with(&["--max-sockets", "2"]).await;
    let held = idle_connections(&scene, 257).await;
    assert_eq!(scene.server.get("/").await.expect(503, "error")["code"], "unavailable");
    drop(held);
    until_healthy(&scene).await;
    scene.crossed(&["connections"]).await;
}

#[tokio::test]
async fn games_and_games_against_bots() {
    let scene = Scene::with(&["--max-games", "3", "--max-bot-games", "1"]).await;
    let [mut one, mut two, mut three] = [
        scene.server.player("One").await,
        scene.server.player("Two").await,
        scene.server.player("Three").await,
    ];
    one.ok(json!({ "type": "create", "bot": "easy" })).await;
    two.refused("unavailable", json!({ "type": "create", "bot": "easy" })).await;
    two.ok(json!({ "type": "create" })).await;
    three.refused("unavailable", json!({ "type": "create" })).await;
    scene.crossed(&[]).await;
}

#[tokio::test]
async fn uploads_at_once_and_by_size() {
    let scene = Scene::with(&[]).await;
    let too_long = scene.server.post("/api/records", vec![b' '; (1 << 20) + 1]).await;
    assert!(too_long.expect(413, "error")["message"].to_string().contains("1 MiB"));

    let mut held = idle_connections(&scene, 64).await;
    for stream in &mut held {
        let head =
            "POST /api/records HTTP/1.1\r\ncontent-length: 9\r\nexpect: 100-continue\r\n\r\n";
        stream.write_all(head.as_bytes()).await.unwrap();
        // The "100 Continue" says that this upload has its place.
        stream.read_u8().await.unwrap();
    }
    assert_eq!(scene.server.post("/api/records", "?").await.status, 503);
    scene.crossed(&["chores"]).await;
}

#[cfg(target_os = "linux")]
mod files {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    use super::*;

    #[tokio::test]
    async fn running_out_of_descriptors_does_not_stop_the_accept_loop() {
        let scene = Scene::with(&[]).await;
        let few = Rlimit { current: Some(40), maximum: Some(40) };
        prlimit(Some(Pid::from_raw(scene.server.pid() as i32).unwrap()), Resource::Nofile, few)
            .unwrap();
        let held = idle_connections(&scene, 60).await;
        scene.server.until_logged("cannot accept").await;
        drop(held);
        scene.server.player("Latecomer").await;
        scene.crossed(&[]).await;
    }

    #[test]
    fn the_soft_limit_is_raised_at_start() {
        let data = tempfile::tempdir().unwrap();
        let script =
            r#"ulimit -Sn 100 && ulimit -Hn 900 && exec "$0" serve --listen 0 --data "$1""#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_noughts")]).arg(data.path());
        let mut server = shell.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", server.id()));
        server.kill().and_then(|()| server.wait()).unwrap();
        let limits = limits.unwrap();
        let files = limits.lines().find_map(|line| line.strip_prefix("Max open files")).unwrap();
        assert_eq!(files.split_whitespace().collect::<Vec<_>>(), ["900", "900", "files"]);
    }
}
