//! Chat that is there on return, and reports.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::{about, back, friend, operate, pair, say, with};
use crate::support::TestServer;
use crate::{NOBODY, X_WINS};

fn texts(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["text"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_line_to_an_absent_opponent_comes_on_each_way_into_the_game_after_a_crash_too() {
    let mut server = TestServer::start();
    for fields in [json!({}), json!({ "days": 1 })] {
        let mut table = pair(&server, fields).await;
        table.o.hang_up().await;
        table.x.ok(say(&table.state, " <b>are you there?</b> ")).await;
        let line = table.x.next("chat").await;
        assert!(line["text"] == "<b>are you there?</b>" && line["from"]["name"] == "Ada", "{line}");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
        assert!(line["at_ms"].as_u64().unwrap().abs_diff(now) < 600_000, "{line}");

        server.restart();
        let mut bob = back(&server, &table.o).await;
        assert_eq!(bob.drain_of("chat").await, std::slice::from_ref(&line));
        for kind in ["join", "watch"] {
            bob.ok(table.message(kind)).await;
            assert_eq!(bob.drain_of("chat").await, std::slice::from_ref(&line), "{kind}");
        }
    }
}

#[tokio::test]
async fn the_players_last_fifty_lines_are_kept_for_the_players_alone() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    let said: Vec<_> = (0..55).map(|number| format!("line {number}")).collect();
    for (number, text) in said.iter().enumerate() {
        let line = say(&table.state, text);
        if number % 2 == 0 { &mut table.x } else { &mut table.o }.ok(line).await;
    }
    let mut fan = friend(&server, "Fan").await;
    fan.ok(table.message("watch")).await;
    fan.ok(say(&table.state, "from the stands")).await;
    let own = fan.until("chat", |line| line["spectator"] == true).await;
    assert!(own["at_ms"].is_null());

    for _before_and_after_a_restart in 0..2 {
        assert_eq!(texts(&back(&server, &table.x).await.drain_of("chat").await), said[5..]);
        server.restart();
    }
    let mut fan = back(&server, &fan).await;
    fan.ok(table.message("watch")).await;
    assert!(fan.drain_of("chat").await.is_empty());
}

#[tokio::test]
async fn a_finished_slow_game_keeps_its_chat_and_takes_more() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.o.ok(say(&table.state, "good luck")).await;
    table.play(&X_WINS).await;
    server.restart();
    back(&server, &table.x).await.ok(say(&table.state, "good game")).await;
    server.restart();
    let mut bob = back(&server, &table.o).await;
    bob.ok(table.message("watch")).await;
    assert_eq!(texts(&bob.drain_of("chat").await), ["good luck", "good game"]);
}

#[tokio::test]
async fn a_game_s_players_and_spectators_may_report_it() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    table.o.ok(say(&table.state, "rude words")).await;
    let report = table.message("report");
    let of_length = |length| with(report.clone(), json!({ "text": "é".repeat(length) }));
    table.x.refused("bad_message", of_length(1001)).await;
    table.x.refused("no_such_game", about("report", &json!({ "game": NOBODY }))).await;
    for request in [of_length(1000), with(report.clone(), json!({ "text": "second\0\n\u{1b}[2J" }))]
    {
        table.x.ok(request).await;
    }
    let mut fan = friend(&server, "Fan").await;
    assert_eq!(fan.request(report.clone()).await["type"], "error");
    fan.ok(table.message("watch")).await;
    fan.ok(report).await;

    let kept = operate(&server, &["reports"]);
    for part in [table.id(), "Ada", "Bob", "rude words", "second", fan.id()] {
        assert!(kept.contains(part), "{part} is not in {kept}");
    }
    assert!(!kept.contains(['é', '\u{1b}']), "{kept}");
    table.play(&X_WINS).await;
    table.o.ok(json!({ "type": "forget" })).await;
    assert!(!operate(&server, &["reports"]).contains(table.id()));
}
