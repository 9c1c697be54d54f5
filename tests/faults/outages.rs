//! A server that stops, in good order or not, and starts again.

use std::time::Duration;

use serde_json::json;

use crate::support::{Table, TestServer};

#[cfg(unix)]
#[tokio::test]
async fn sigterm_closes_every_socket_with_1012_and_keeps_the_game() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    let (mut idle, mut nameless) = (server.player("Idle").await, server.connect().await);
    server.terminate();
    for socket in [&mut table.x, &mut table.o, &mut idle, &mut nameless] {
        assert_eq!(socket.closed().await, Some(1012));
    }
    assert!(server.wait_for_exit().success());
    server.restart();
    table.resume(&server).await;
    table.play(&[8]).await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_client_that_does_not_answer_cannot_hold_up_a_shutdown() {
    let mut server = TestServer::start();
    let proxy = crate::support::Proxy::to(server.addr);
    let _deaf = crate::support::Client::player(proxy.addr, "Deaf").await;
    proxy.stall();
    server.terminate();
    assert!(server.wait_for_exit().success());
}

#[tokio::test]
async fn an_outage_longer_than_the_clock_and_the_grace_costs_nobody_anything() {
    const CLOCK: Duration = Duration::from_secs(4);
    let mut server = TestServer::with(&["--grace", "4s"]);
    let mut table =
        Table::open(&server, json!({ "clock": { "initial_ms": CLOCK.as_millis() } })).await;
    table.play(&[4, 0, 8]).await;
    server.kill();
    tokio::time::sleep(CLOCK + Duration::from_millis(1100)).await;
    server.restart();

    table.x = server.resume(&table.x).await;
    assert_eq!(table.x.next("presence").await["o"], "away");
    let game = table.x.next("game").await;
    assert_eq!(game["moves"], json!([4, 0, 8]));
    assert_eq!(game["clock"]["x_ms"], table.state["clock"]["x_ms"]);
    assert!(game["clock"]["o_ms"] == 4000 && game["clock"]["running"].is_null(), "{game}");

    table.o = server.resume(&table.o).await;
    table.both_see(|game| game["clock"]["running"] == "o").await;
    table.play(&[2]).await;
}

#[tokio::test]
async fn after_a_restart_a_clock_waits_no_longer_than_the_grace() {
    let mut server = TestServer::with(&["--grace", "200ms"]);
    let mut table = Table::open(&server, json!({ "clock": { "initial_ms": 2000 } })).await;
    table.play(&[4, 0]).await;
    server.restart();
    let mut spectator = server.player("Fan").await;
    spectator.ok(table.message("watch")).await;
    assert_eq!(
        spectator.game("over").await["result"],
        json!({ "winner": "o", "reason": "timeout" })
    );
}

/// It is longer than a socket may be silent, and shorter than the clock, so no game's deadline is missed.
#[cfg(unix)]
#[tokio::test]
async fn a_process_that_is_stopped_for_a_while_charges_and_closes_nobody() {
    use rustix::process::Signal;
    const STOPPED: Duration = Duration::from_secs(16);
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "clock": { "initial_ms": 60_000 } })).await;
    table.play(&[4, 0]).await;
    server.signal(Signal::STOP);
    tokio::time::sleep(STOPPED).await;
    server.signal(Signal::CONT);
    let restarted = table.both_see(|game| game["clock"]["running"].is_null()).await;
    assert_eq!(restarted["clock"]["x_ms"], 60_000);
    table.play(&[8]).await;
}
