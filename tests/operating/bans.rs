//! `noughts ban`, `noughts unban` and `--no-chat`.

use serde_json::json;

use crate::bystanders::Scene;
use crate::command;
use crate::relay::Relay;
use crate::support::{Client, Table, TestServer, request};

async fn is_thrown_out(client: &mut Client) {
    assert!(client.next("error").await["message"].to_string().contains("banned"));
    assert_eq!(client.closed().await, Some(1008));
}

#[tokio::test]
async fn a_players_ban_holds_at_once_and_after_a_restart_until_lifted() {
    let mut server = TestServer::start();
    let data = server.data();
    let mut table = Table::open(&server, json!({})).await;
    let mut other_tab = server.resume(&table.x).await;
    let (id, token) = (table.x.id().to_owned(), table.x.token().to_owned());
    let hello = json!({ "type": "hello", "protocol": 1, "token": token });

    let page = format!("{}/player/{}", server.url(), id.to_uppercase());
    assert_eq!(command(&["ban", &page], &data).succeeds(), format!("banned {id}\n"));
    server.connect().await.refused("not_allowed", hello.clone()).await;
    is_thrown_out(&mut table.x).await;
    is_thrown_out(&mut other_tab).await;
    table.o.until("presence", |presence| presence["x"] == "away").await;
    assert!(command(&["ban", &id], &data).succeeds().contains("already"));

    server.restart();
    server.connect().await.refused("not_allowed", hello).await;
    command(&["unban", &id], &data).succeeds();
    table.resume(&server).await;
    table.play(&[4]).await;
    command(&["unban", &id], &data).fails(1, "there is no ban");
}

#[tokio::test]
async fn an_addresses_ban_covers_its_range_and_nobody_else() {
    let scene = Scene::with(&[]).await;
    let data = scene.server.data();
    let from = async |address| Relay::forwarding_for(address).to(scene.server.addr).await;
    let page = async |door| request(door, "GET", "/", &[], Vec::new()).await.status;
    for (typed, inside, outside) in [
        ("192.0.2.7", "192.0.2.7", "192.0.2.8"),
        ("198.51.100.77/24", "198.51.100.200", "198.51.101.1"),
        ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
    ] {
        let (inside, outside) = (from(inside).await, from(outside).await);
        let mut eve = Client::player(inside, "Eve").await;
        command(&["ban", typed], &data).succeeds();
        assert_eq!((page(inside).await, page(outside).await), (403, 200));
        is_thrown_out(&mut eve).await;
    }
    let listed = command(&["ban", "--list"], &data).succeeds();
    assert_eq!(listed, "192.0.2.7\n198.51.100.0/24\n2001:db8::/64\n");
    command(&["unban", "2001:db8::1"], &data).succeeds();
    Client::player(from("2001:db8::2").await, "Eve").await;
    scene.crossed(&[]).await;
}

#[tokio::test]
async fn a_ban_can_be_made_while_the_server_is_down() {
    let mut server = TestServer::start();
    server.kill();
    command(&["ban", "127.0.0.1"], &server.data()).succeeds();
    server.restart();
    server.get("/ws").await.expect(403, "error");
    assert_eq!(server.get("/healthz").await.status, 200);
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let server = TestServer::start();
    command(&["ban", "Eve"], &server.data()).fails(2, "a player's id");
    command(&["ban", "000000000000"], &server.data()).fails(1, "there is no player");
    assert_eq!(command(&["ban", "--list"], &server.data()).succeeds(), "");
    let elsewhere = server.data().join("elsewhere");
    command(&["ban", "192.0.2.7"], &elsewhere).fails(1, "there is no database at");
    assert!(!elsewhere.exists());
}

#[tokio::test]
async fn chat_can_be_turned_off() {
    let server = TestServer::with(&["--no-chat"]);
    let mut table = Table::open(&server, json!({})).await;
    assert_eq!(table.x.welcome["no_chat"], true);
    table
        .x
        .refused("not_allowed", json!({ "type": "chat", "game": table.id(), "text": "hi" }))
        .await;
    assert!(table.o.drain_of("chat").await.is_empty());
}
