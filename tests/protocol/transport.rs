//! Frames, `ref`, the order of answers, and the ways in which the server closes a socket.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::support::TestServer;

#[tokio::test]
async fn a_bad_message_gets_an_error_and_leaves_the_socket_open() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    let nested = format!("{{\"type\":{}", "[".repeat(4000));
    for text in ["", "hello", "[]", "null", "{}", "{\"type\":5}", "{\"type\":\"dance\"}", &nested] {
        ada.send_frame(Message::text(text)).await;
        assert_eq!(ada.next("error").await["code"], "bad_message", "{text}");
    }
    assert!(ada.drain().await.is_empty());
}

#[tokio::test]
async fn unknown_fields_are_ignored_and_null_means_absent() {
    let server = TestServer::start();
    let mut ada = server.connect().await.hello(json!({ "token": null, "mood": "fine" })).await;
    ada.ok(json!({ "type": "create", "variant": null, "clock": null, "stakes": [1] })).await;
    let game = ada.game("waiting").await;
    assert!(game["variant"] == "classic" && game["clock"].is_null(), "{game}");
}

#[tokio::test]
async fn each_ref_is_answered_once_in_the_order_sent() {
    let server = TestServer::start();
    let mut ada = server.connect().await;
    let requests = [
        (json!({ "type": "hello", "protocol": 1, "ref": "r".repeat(64) }), "ok"),
        (json!({ "type": "create", "ref": 0 }), "ok"),
        (json!({ "type": "dance", "ref": -1 }), "error"),
        (json!({ "type": "cancel", "ref": "2" }), "ok"),
        (json!({ "type": "cancel", "ref": "" }), "error"),
        (json!({ "type": "ping", "ref": u64::MAX }), "ok"),
    ];
    for (request, _) in &requests {
        ada.send(request.clone()).await;
    }
    ada.send(json!({ "type": "seek" })).await;
    let mut answers = ada.drain().await;
    answers.retain(|message| message["type"] == "ok" || message["type"] == "error");
    let answers: Vec<_> =
        answers.iter().map(|m| (&m["ref"], m["type"].as_str().unwrap())).collect();
    assert_eq!(answers, requests.each_ref().map(|(request, answer)| (&request["ref"], *answer)));
}

#[tokio::test]
async fn before_hello_only_the_form_of_a_message_is_judged() {
    let server = TestServer::start();
    let mut socket = server.connect().await;
    for (code, message) in [
        ("unsupported_protocol", json!({ "type": "hello", "protocol": 2, "name": 5 })),
        ("bad_message", json!({ "type": "hello" })),
        ("bad_message", json!({ "type": "move" })),
        ("hello_first", json!({ "type": "ping" })),
        ("hello_first", json!({ "type": "seek", "variant": "chess" })),
        ("hello_first", json!({ "type": "rename", "name": "" })),
        ("hello_first", json!({ "type": "watch", "game": "?" })),
        ("bad_name", json!({ "type": "hello", "protocol": 1, "name": "", "token": "?" })),
        ("bad_token", json!({ "type": "hello", "protocol": 1, "token": "?" })),
    ] {
        socket.refused(code, message).await;
    }
    let mut ada = socket.hello(json!({})).await;
    ada.refused("not_allowed", json!({ "type": "hello", "protocol": 1 })).await;
}

#[tokio::test]
async fn rate_limited_comes_before_every_other_code() {
    let server = TestServer::exactly(&[], &[]);
    let mut ada = server.player("Ada").await;
    for _ in 0..5000 {
        let answer = ada.request(json!({ "type": "hello", "protocol": 2 })).await;
        if answer["code"] != "unsupported_protocol" {
            return assert_eq!(answer["code"], "rate_limited");
        }
    }
    panic!("no limit was met");
}

#[tokio::test]
async fn a_message_over_4_kib_closes_with_1009() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    let ping_of = |bytes: usize| Message::text(format!("{:bytes$}", r#"{"type":"ping"}"#));
    ada.send_frame(ping_of(4096)).await;
    ada.next("pong").await;
    ada.send_frame(ping_of(4097)).await;
    assert_eq!(ada.closed().await, Some(1009));
}

#[tokio::test]
async fn a_binary_frame_closes_with_1003() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    ada.send_frame(Message::binary(&br#"{"type":"ping"}"#[..])).await;
    assert_eq!(ada.closed().await, Some(1003));
}

#[tokio::test]
async fn no_hello_in_10_s_closes_with_1008() {
    let server = TestServer::start();
    let start = Instant::now();
    assert_eq!(server.connect().await.closed().await, Some(1008));
    assert!(start.elapsed() >= Duration::from_secs(9));
}
