//! Metrics and logs.

use serde_json::{Value, json};

use crate::sample;
use crate::support::{Table, TestServer, eventually, request};

#[tokio::test]
async fn metrics_count_what_happened() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[0, 3, 1]).await;
    table.o.refused("occupied", table.step(0)).await;
    let metrics = server.get("/metrics").await;
    for (name, value) in [
        ("noughts_sockets", 2.0),
        ("noughts_connections", 3.0),
        ("noughts_games", 1.0),
        ("noughts_moves_total", 3.0),
        ("noughts_move_seconds_count", 3.0),
        ("noughts_refusals_total{code=\"occupied\"}", 1.0),
        ("noughts_http_responses_total{status=\"101\"}", 2.0),
    ] {
        assert_eq!(sample(metrics.text(), name), value, "{name}");
    }
    for name in ["noughts_commit_seconds_count", "noughts_queue_wait_seconds_count"] {
        assert!(sample(metrics.text(), name) >= 3.0, "{name}");
    }
    drop(table);
    let empty = async || {
        server.get("/metrics").await.text().contains("\nnoughts_sockets 0\n").then_some(())
    };
    eventually("no socket is counted", empty).await;
}

#[tokio::test]
async fn metrics_can_move_to_their_own_address() {
    let server = TestServer::with(&["--metrics-listen", "127.0.0.1:0"]);
    let announced =
        async || server.log().split_once("metrics on http://")?.1.split_once('/')?.0.parse().ok();
    let address = eventually("the address is logged", announced).await;
    let _ada = server.player("Ada").await;
    let get = async |path| request(address, "GET", path, &[], Vec::new()).await;
    assert_eq!(sample(get("/metrics").await.text(), "noughts_sockets"), 1.0);
    assert_eq!((get("/healthz").await.status, get("/ws").await.status), (200, 404));
    assert_eq!(server.get("/metrics").await.status, 404);
}

#[tokio::test]
async fn json_logs_have_spans_by_socket_and_game_and_never_a_token() {
    let mut server = TestServer::with(&["--log", "trace", "--log-format", "json"]);
    let mut table = Table::open(&server, json!({})).await;
    table.resume(&server).await;
    table.play(&[0, 3, 1, 4, 2]).await;
    server.kill();

    let log = server.log();
    let events: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spans: Vec<&Value> =
        events.iter().filter_map(|event| event["spans"].as_array()).flatten().collect();
    let of_x = |span: &&Value| span["name"] == "socket" && span["player"] == table.x.id();
    assert_eq!(spans.iter().copied().find(of_x).expect(&log)["address"], "127.0.0.1");
    assert!(spans.iter().any(|span| span["name"] == "game" && span["id"] == table.id()), "{log}");
    assert!(!log.contains(&table.x.token()[12..]));
}
