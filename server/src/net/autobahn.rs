//! An echo on the server's own socket layer, for the Autobahn suite to test.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::Request;
use serde_json::{Map, Value, json};
use tokio::sync::watch;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::socket::Handler;
use super::{accept, connection, upgrade};
use crate::hub::Text;
use crate::service::Outgoing;

/// The cases that send binary messages.
const BINARY: &[&str] = &["1.2.", "9.8."];
/// The cases that send messages over 4 KiB.
const TOO_LONG: &[&str] = &[
    "1.1.6", "1.1.7", "1.1.8", "1.2.6", "1.2.7", "1.2.8", "9.1.", "9.2.", "9.3.", "9.4.", "9.5.",
    "9.6.", "10.1.1",
];

#[derive(Default)]
struct Echo(VecDeque<Utf8Bytes>);

impl Handler for Echo {
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }

    fn receive(&mut self, text: Utf8Bytes, _: Instant) {
        self.0.push_back(text);
    }

    fn poll_next(&mut self, _: &mut Context<'_>) -> Poll<Outgoing> {
        self.0.pop_front().map_or(Poll::Pending, |text| {
            Poll::Ready(Outgoing::Text(Text::from_fn(move || text.to_string())))
        })
    }

    fn greeted(&self) -> bool {
        true
    }

    fn is_owed_greeting(&self) -> bool {
        false
    }

    fn report_lag(&mut self, _: Duration) {}
}

async fn serve_echo(listener: tokio::net::TcpListener) {
    let stopping = watch::Sender::new(false);
    loop {
        let (stream, _) = accept::next(&listener).await;
        stream.set_nodelay(true).unwrap();
        let answer = |request: Request<_>| async {
            let (response, upgrade) = upgrade::handshake(&mut request.map(Body::new)).unwrap();
            tokio::spawn(async {
                let mut socket = upgrade::take_over(upgrade, None).await.unwrap();
                let ending = socket.converse(&mut Echo::default()).await;
                socket.close(ending).await;
            });
            response
        };
        tokio::spawn(connection::serve_http(Box::new(stream), stopping.subscribe(), answer));
    }
}

#[tokio::test]
#[ignore = "needs wstest on the PATH: run .ci/suites/autobahn"]
async fn autobahn_finds_only_the_stated_limits() {
    let listener = accept::listen((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    tokio::spawn(serve_echo(listener));

    let folder = tempfile::tempdir().unwrap();
    let spec =
        json!({ "outdir": ".", "servers": [{ "agent": "echo", "url": url }], "cases": ["*"] });
    std::fs::write(folder.path().join("spec.json"), spec.to_string()).unwrap();
    let mut wstest = tokio::process::Command::new("wstest");
    wstest.args(["--mode", "fuzzingclient", "--spec", "spec.json"]).current_dir(&folder);
    let output = wstest.output().await.expect("wstest runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    // wstest exits with 0 whatever it finds.
    let index = std::fs::read(folder.path().join("index.json")).unwrap();
    let cases: Map<String, Value> =
        serde_json::from_value(serde_json::from_slice::<Value>(&index).unwrap()["echo"].take())
            .unwrap();
    let mut tally = BTreeMap::<&str, Vec<&str>>::new();
    for (case, result) in &cases {
        tally.entry(judge(case, result)).or_default().push(case);
    }
    for (verdict, cases) in &tally {
        println!("{verdict}: {}", cases.len());
    }
    assert_eq!(cases.len(), 517);
    assert_eq!(tally.get("FAILED"), None);
}

fn judge<'a>(case: &str, result: &'a Value) -> &'a str {
    let among = |cases: &[&str]| {
        cases.iter().any(|&name| case == name || name.ends_with('.') && case.starts_with(name))
    };
    let behavior = result["behavior"].as_str().unwrap();
    let closed_well = matches!(result["behaviorClose"].as_str(), Some("OK" | "INFORMATIONAL"));
    match result["remoteCloseCode"].as_u64() {
        Some(1003) if among(BINARY) => "text only",
        Some(1009) if among(TOO_LONG) => "size limit",
        _ if behavior == "UNIMPLEMENTED" && among(&["12.", "13."]) => "no compression",
        _ if closed_well && matches!(behavior, "OK" | "NON-STRICT" | "INFORMATIONAL") => behavior,
        _ => "FAILED",
    }
}
