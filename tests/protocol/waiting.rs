//! What the lobby, an invitation and a spectator are told of a game that waits.

use serde_json::{Value, json};

use crate::X_WINS;
use crate::friends::{about, back, challenge, friend, greet, invite, pair, sees, take};
use crate::support::{Client, TestServer};

async fn reader(server: &TestServer) -> Client {
    let mut reader = friend(server, "Reader").await;
    reader.ok(json!({ "type": "lobby" })).await;
    reader
}

/// Waits for a lobby whose open games are these, in this order, all by a host of this name.
async fn lists(reader: &mut Client, host: &str, games: &[&Value]) {
    let expected = Vec::from_iter(games.iter().map(|game| (game["game"].clone(), json!(host))));
    let entry = |open: &Value| (open["game"].clone(), open["x"]["name"].clone());
    let fits =
        |lobby: &Value| lobby["open"].as_array().unwrap().iter().map(entry).eq(expected.clone());
    reader.until("lobby", fits).await;
}

async fn watcher(server: &TestServer, created: &Value) -> Client {
    let mut watcher = friend(server, "Guest").await;
    watcher.ok(about("watch", created)).await;
    sees(&mut watcher, created, "waiting").await;
    watcher
}

async fn sees_name(client: &mut Client, game: &Value, field: &str, name: &str) {
    client
        .until("game", |state| state["game"] == game["game"] && state[field]["name"] == name)
        .await;
}

#[tokio::test]
async fn a_new_name_reaches_the_games_that_wait_and_is_stored_with_them() {
    let mut server = TestServer::start();
    let mut begun = pair(&server, json!({})).await;
    let live = invite(&mut begun.x, json!({})).await;
    let slow = invite(&mut begun.x, json!({ "days": 1 })).await;
    let private = invite(&mut begun.x, json!({ "private": true })).await;
    let sent = challenge(&mut begun.x, begun.o.id(), json!({})).await;
    let received = challenge(&mut begun.o, begun.x.id(), json!({})).await;
    let (mut reader, mut guest) = (reader(&server).await, watcher(&server, &private).await);
    let invitation = format!("/api/invites/{}", private["invite"].as_str().unwrap());

    for (name, by_hello) in [("Lovelace", false), ("Countess", true)] {
        match by_hello {
            true => drop(greet(&server, json!({ "token": begun.x.token(), "name": name })).await),
            false => begun.x.ok(json!({ "type": "rename", "name": name })).await,
        }
        sees_name(&mut begun.x, &slow, "x", name).await;
        sees_name(&mut guest, &private, "x", name).await;
        sees_name(&mut begun.o, &sent, "x", name).await;
        sees_name(&mut begun.o, &received, "for", name).await;
        lists(&mut reader, name, &[&live, &slow]).await;
        assert_eq!(server.get(&invitation).await.expect(200, "game")["x"]["name"], name);
    }
    assert_eq!(server.game(&begun.state["game"]).await["x"]["name"], "Ada");

    server.restart();
    let mut guest = back(&server, &guest).await;
    guest.ok(take(&private)).await;
    assert_eq!(sees(&mut guest, &private, "playing").await["x"]["name"], "Countess");
}

#[tokio::test]
async fn a_gone_host_s_games_leave_the_lobby_also_after_a_restart() {
    let mut server = TestServer::with(&["--grace", "200ms"]);
    let mut host = friend(&server, "Ada").await;
    let games =
        [&invite(&mut host, json!({})).await, &invite(&mut host, json!({ "days": 1 })).await];
    let mut first_reader = reader(&server).await;
    lists(&mut first_reader, "Ada", &games).await;
    host.hang_up().await;
    lists(&mut first_reader, "Ada", &[]).await;

    // A rename stores the games again, which must not leave them listed.
    host = greet(&server, json!({ "token": host.token(), "name": "Lovelace" })).await;
    lists(&mut first_reader, "Lovelace", &games).await;
    host.hang_up().await;
    lists(&mut first_reader, "Lovelace", &[]).await;

    host = back(&server, &host).await;
    lists(&mut first_reader, "Lovelace", &games).await;
    server.restart();
    let mut reader = reader(&server).await;
    lists(&mut reader, "Lovelace", &[]).await;
    let _host = back(&server, &host).await;
    lists(&mut reader, "Lovelace", &games).await;
}

#[tokio::test]
async fn whoever_watches_an_invitation_hears_that_its_seat_has_gone() {
    let server = TestServer::start();
    let (mut host, mut rival) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for fields in [json!({}), json!({ "private": true }), json!({ "private": true, "days": 1 })] {
        let taken = invite(&mut host, fields.clone()).await;
        let mut guest = watcher(&server, &taken).await;
        rival.ok(take(&taken)).await;
        assert_eq!(sees(&mut guest, &taken, "playing").await["o"]["name"], "Bob");

        let withdrawn = invite(&mut host, fields).await;
        let mut guest = watcher(&server, &withdrawn).await;
        host.ok(about("resign", &withdrawn)).await;
        assert_eq!(sees(&mut guest, &withdrawn, "over").await["result"]["reason"], "aborted");
    }
}

#[tokio::test]
async fn a_player_with_several_games_who_leaves_a_finished_one_is_reported_there_alone() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    let other = invite(&mut table.x, json!({ "private": true })).await;
    table.o.ok(take(&other)).await;
    table.play(&X_WINS).await;
    table.o.ok(table.message("leave")).await;
    let gone = table.x.until("presence", |seats| seats["o"] == "gone").await;
    assert_eq!(gone["game"], table.state["game"]);
    assert!(table.x.drain_of("presence").await.iter().all(|seats| seats["o"] == "here"));
}
