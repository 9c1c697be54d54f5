//! What `docs/friends.md` promises, and the steps that its tests share.

mod blocks;
mod challenges;
mod chat;
mod expiry;
mod fair_play;
mod forget;
mod handover;
mod names;
mod one_game;
mod people;
mod proposals;
mod rankings;
mod series;
mod several;
mod slow;

use serde_json::{Value, json};

use crate::support::{Client, Response, Table, TestServer, eventually, noughts, request};

pub(crate) const DAY_MS: u64 = 24 * 3600 * 1000;

/// A socket with the feature `games` that says `hello` with these fields.
pub(crate) async fn greet(server: &TestServer, mut fields: Value) -> Client {
    fields["features"] = json!(["games"]);
    server.connect().await.hello(fields).await
}

pub(crate) async fn friend(server: &TestServer, name: &str) -> Client {
    greet(server, json!({ "name": name })).await
}

/// Another socket of this player, with the feature.
pub(crate) async fn back(server: &TestServer, player: &Client) -> Client {
    greet(server, json!({ "token": player.token() })).await
}

/// A request about the game that a state or a `created` names.
pub(crate) fn about(kind: &str, game: &Value) -> Value {
    json!({ "type": kind, "game": game["game"] })
}

pub(crate) fn with(mut message: Value, fields: Value) -> Value {
    message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    message
}

pub(crate) fn create(fields: Value) -> Value {
    with(json!({ "type": "create" }), fields)
}

pub(crate) fn take(created: &Value) -> Value {
    json!({ "type": "join", "invite": created["invite"] })
}

pub(crate) fn say(game: &Value, text: &str) -> Value {
    with(about("chat", game), json!({ "text": text }))
}

pub(crate) fn block(other: &Client) -> Value {
    json!({ "type": "block", "player": other.id() })
}

/// Gives the `created`. It drops whatever the host had not yet read.
pub(crate) async fn invite(host: &mut Client, fields: Value) -> Value {
    host.drain().await;
    host.ok(create(fields)).await;
    host.next("created").await
}

/// Gives the waiting state. It drops whatever the challenger had not yet read.
pub(crate) async fn challenge(from: &mut Client, to: &str, fields: Value) -> Value {
    from.drain().await;
    from.ok(with(create(fields), json!({ "opponent": to }))).await;
    from.until("game", |game| game["status"] == "waiting" && game["for"]["id"] == to).await
}

/// The next state of this game that has this status.
pub(crate) async fn sees(client: &mut Client, game: &Value, status: &str) -> Value {
    client.until("game", |state| state["game"] == game["game"] && state["status"] == status).await
}

/// Waits for this game to start, whatever other games the two have.
pub(crate) async fn seat(mut one: Client, mut other: Client, game: &Value) -> Table {
    sees(&mut other, game, "playing").await;
    let state = sees(&mut one, game, "playing").await;
    let (x, o) = if state["x"]["id"] == one.id() { (one, other) } else { (other, one) };
    Table { x, o, state }
}

/// The host is X unless the fields say otherwise.
pub(crate) async fn start(mut host: Client, mut guest: Client, fields: Value) -> Table {
    let created = invite(&mut host, fields).await;
    guest.ok(take(&created)).await;
    seat(host, guest, &created).await
}

/// Ada as X and Bob as O, both new and with the feature.
pub(crate) async fn pair(server: &TestServer, fields: Value) -> Table {
    start(friend(server, "Ada").await, friend(server, "Bob").await, fields).await
}

/// Goes on to the game that follows this one.
pub(crate) async fn follow(mut table: Table) -> Table {
    if table.state["next"].is_null() {
        table.both_see(|game| game["next"].is_string()).await;
    }
    seat(table.x, table.o, &json!({ "game": table.state["next"] })).await
}

/// Kills the server, starts it again, and brings both players back with the feature.
pub(crate) async fn crash(server: &mut TestServer, table: &mut Table) {
    server.restart();
    (table.x, table.o) = (back(server, &table.x).await, back(server, &table.o).await);
}

/// The ids in a list of ids, sorted.
pub(crate) fn sorted<'a>(ids: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    let mut ids: Vec<_> = ids.into_iter().map(|id| id.as_str().unwrap()).collect();
    ids.sort_unstable();
    ids
}

/// Asserts that a new socket is welcomed with just these games.
pub(crate) async fn has_games(server: &TestServer, player: &Client, games: &[&Value]) {
    let again = back(server, player).await;
    let listed = sorted(again.welcome["games"].as_array().unwrap());
    assert_eq!(listed, sorted(games.iter().map(|game| &game["game"])));
}

/// Asks `who` until the answer fits, since another node's news takes a moment.
pub(crate) async fn who(
    asker: &mut Client,
    name: Option<&str>,
    fits: impl Fn(&[Value]) -> bool,
) -> Vec<Value> {
    eventually("`who` gives a fitting answer", async || {
        asker.ok(json!({ "type": "who", "name": name })).await;
        let players = asker.next("players").await["players"].as_array().unwrap().clone();
        fits(&players).then_some(players)
    })
    .await
}

/// Runs an operator's command on the server's store, and gives what it prints.
pub(crate) fn operate(server: &TestServer, command: &[&str]) -> String {
    let mut run = noughts(&server.data());
    run.args(command);
    match server.flags.iter().position(|flag| flag == "--database") {
        Some(at) => run.args(&server.flags[at..at + 2]),
        None => run.arg("--data").arg(server.data()),
    };
    let output = run.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Gets a route with a token, or without.
pub(crate) async fn get_as(server: &TestServer, token: Option<&str>, path: &str) -> Response {
    let bearer = token.map(|token| format!("Bearer {token}"));
    let headers: Vec<_> = bearer.iter().map(|bearer| ("authorization", bearer.as_str())).collect();
    request(server.next_addr(), "GET", path, &headers, Vec::new()).await
}
