//! Sockets that come back, linger or die without a word.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Client, Proxy, Table, TestServer};

#[tokio::test]
async fn a_late_goodbye_does_not_unseat_a_player_who_is_back() {
    let server = TestServer::with(&["--grace", "100ms"]);
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    let second_socket = server.resume(&table.o).await;
    std::mem::replace(&mut table.o, second_socket).hang_up().await;

    // A player at another game, who leaves later, shows when the grace has run out.
    let mut witness = Table::open(&server, json!({})).await;
    witness.o.hang_up().await;
    witness.x.sees("o", "gone").await;

    assert!(
        table
            .x
            .drain_of("presence")
            .await
            .iter()
            .all(|presence| presence["o"] != "away" && presence["o"] != "gone")
    );
    table.x.refused("not_allowed", table.message("claim")).await;
    table.play(&[8, 2]).await;
}

#[tokio::test]
async fn a_wrong_token_does_not_harm_the_right_one() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4]).await;
    table.o.hang_up().await;
    let (token, mut socket) = (table.o.token().to_owned(), server.connect().await);
    let (start, last) = token.split_at(token.len() - 1);
    for wrong in [start.to_owned(), format!("{start}{}", if last == "0" { 1 } else { 0 })] {
        let hello = json!({ "type": "hello", "protocol": 1, "token": wrong, "name": "Eve" });
        socket.refused("bad_token", hello).await;
    }
    table.o = socket.hello(json!({ "token": token })).await;
    assert!(table.o.welcome["game"] == table.id() && table.o.welcome["player"]["name"] == "Bob");
    table.play(&[0]).await;
}

#[tokio::test]
async fn a_link_that_dies_silently_is_closed_while_a_quiet_one_lives_on_its_pongs() {
    let server = TestServer::start();
    let proxy = Proxy::to(server.addr);
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 0]).await;
    let last_word = Instant::now();
    table.o = Client::resume(proxy.addr, table.o.token()).await;
    proxy.stall();
    table.x.sees("o", "away").await;
    assert!(last_word.elapsed() >= Duration::from_secs(14));
    proxy.resume();
    assert_eq!(table.o.closed().await, Some(1008));
    table.o = server.resume(&table.o).await;
    table.play(&[8, 2]).await;
}

#[tokio::test]
async fn a_move_whose_answer_was_lost_is_sent_again_and_lands_once() {
    let server = TestServer::start();
    let proxy = Proxy::to(server.addr);
    let mut table = Table::open(&server, json!({})).await;
    let (step, mut cut_off) = (table.step(4), Client::resume(proxy.addr, table.x.token()).await);
    cut_off.send(step.clone()).await;
    let landed = table.both_see(|game| game["moves"][0] == 4).await.clone();
    proxy.cut();
    assert_eq!(cut_off.closed().await, None);
    Client::resume(proxy.addr, table.x.token()).await.ok(step).await;
    assert_eq!(server.game(&landed["game"]).await, landed);
}
