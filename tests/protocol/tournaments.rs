//! Tournaments.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::NOBODY;
use crate::support::{Cup, Table, TestServer};

fn column(state: &Value, field: &str) -> Value {
    state["standings"].as_array().unwrap().iter().map(|line| line[field].clone()).collect()
}

#[tokio::test]
async fn a_round_robin_goes_on_after_a_crash_and_its_results_stay() {
    let mut server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({ "rated": true })).await;
    let mut entrants =
        [cup.entrant(&server, "=1+1").await, cup.entrant(&server, "Zoë; \"B\"").await];
    let before = cup.until(|state| state["entrants"] == 2).await;
    assert_eq!(before["url"], format!("{}/tournament/{}", server.url(), cup.id));
    assert!(before["rounds"] == 2 && before["longest_ms"].as_u64() > Some(2_400_000), "{before}");
    cup.order("begin").await;
    join_all(entrants.iter_mut().map(|entrant| Cup::play(entrant, 1))).await;

    server.restart();
    for entrant in &mut entrants {
        *entrant = Cup::greet(&server, json!({ "token": entrant.token() })).await;
        assert_eq!(entrant.welcome["tournaments"], json!([cup.id]));
        assert_eq!(entrant.welcome["url"], server.url() + "/");
    }
    entrants[0].ok(cup.message("follow")).await;
    join_all(entrants.iter_mut().map(|entrant| Cup::play(entrant, 1))).await;
    let over = entrants[0].until("tournament", |state| state["status"] == "over").await;
    assert_eq!([column(&over, "points"), column(&over, "rank")], [json!([2, 2]), json!([1, 2])]);

    server.restart();
    assert_eq!((cup.audit(&server).await, cup.read(&server).await), (2, over));
    let table = server.get(&format!("/api/tournaments/{}.csv", cup.id)).await;
    let rows =
        Vec::from_iter(table.text().lines().skip(1).map(|row| row.rsplit_once(',').unwrap().0));
    assert_eq!(rows, ["1,\"'=1+1\",2,2,1,0,1,4", "2,\"Zoë; \"\"B\"\"\",2,2,1,0,1,4"]);
    assert!(table.header("content-type").starts_with("text/csv"));
    let profile = server.get(&format!("/api/players/{}", entrants[0].id())).await.json();
    assert_eq!(profile["ratings"][0]["games"], 2);
    let path = format!("/api/tournaments/{}/games?player={}&from=1", cup.id, entrants[0].id());
    assert_eq!(server.get(&path).await.json()["games"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn an_arena_takes_a_latecomer_and_ends_by_itself() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({ "format": "arena", "minutes": 0.1 })).await;
    let mut early = [cup.entrant(&server, "Ada").await, cup.entrant(&server, "Bob").await];
    cup.order("begin").await;
    let games = cup.until(|state| state["games"][0].is_string()).await;
    assert!(games["ends_in_ms"].is_number() && games["minutes"] == 0.1, "{games}");
    cup.organiser.ok(json!({ "type": "enter", "tournament": cup.id, "bot": "easy" })).await;
    let mut late = cup.entrant(&server, "Cy").await;
    cup.until(|state| state["ends_in_ms"] == 0).await;
    join_all(early.iter_mut().chain([&mut late]).map(|entrant| Cup::play(entrant, 1))).await;
    cup.until(|state| state["status"] == "over").await;
    assert_eq!(cup.audit(&server).await, 2);
}

#[tokio::test]
async fn its_games_take_no_help_and_are_lost_rather_than_aborted() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({ "private": true })).await;
    let mut ada = cup.entrant(&server, "Ada").await;
    cup.organiser.ok(json!({ "type": "enter", "tournament": cup.id, "bot": "easy" })).await;
    cup.order("begin").await;
    let game =
        ada.until("game", |game| game[game["turn"].as_str().unwrap()]["name"] == "Ada").await;
    assert!(game["tournament"] == cup.id && game["private"] == true, "{game}");
    let about =
        |kind: &str, what: &str| json!({ "type": kind, "game": game["game"], "what": what });
    for request in [about("hint", ""), about("offer", "takeback")] {
        ada.refused("not_allowed", request).await;
    }
    let mut older = server.resume(&ada).await;
    older.refused("already_playing", json!({ "type": "create" })).await;
    ada.ok(json!({ "type": "create", "bot": "easy" })).await;
    ada.ok(about("resign", "")).await;
    let over = ada.game("over").await;
    assert!(over["game"] == game["game"] && over["result"]["winner"].is_string(), "{over}");
    for request in [about("offer", "rematch"), about("propose", "")] {
        ada.refused("not_allowed", request).await;
    }
    let record = server.get(&format!("/api/games/{}.txt", game["game"].as_str().unwrap())).await;
    let read_back = server.post("/api/records", record.body).await.expect(200, "Replay");
    assert_eq!(read_back["result"], over["result"]);
    assert_eq!(column(&cup.until(|state| state["played"] == 1).await, "id")[0], "bot-easy");
}

#[tokio::test]
async fn a_players_other_windows_follow_what_they_organise_or_enter() {
    let server = TestServer::start();
    let cup = Cup::organise(&server, json!({ "private": true })).await;
    for (request, name) in [
        (Cup::plan(json!({ "name": "Lunch", "private": true })), "Lunch"),
        (cup.message("enter"), "Class 7b"),
    ] {
        let mut desk = Cup::greet(&server, json!({ "name": "Ada" })).await;
        let mut phone = Cup::greet(&server, json!({ "token": desk.token() })).await;
        let mut older = server.resume(&desk).await;
        desk.ok(request).await;
        let state = phone.next("tournament").await;
        assert_eq!(state["name"], name);
        let mut bob = Cup::greet(&server, json!({ "name": "Bob" })).await;
        bob.ok(json!({ "type": "enter", "tournament": state["tournament"] })).await;
        let has_bob =
            |state: &Value| column(state, "name").as_array().unwrap().contains(&json!("Bob"));
        phone.until("tournament", has_bob).await;
        assert_eq!(older.drain_of("tournament").await, [] as [Value; 0]);
    }
}

#[tokio::test]
async fn finishing_aborts_the_games_in_play() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({})).await;
    let (ada, bob) = (cup.entrant(&server, "Ada").await, cup.entrant(&server, "Bob").await);
    cup.order("begin").await;
    let mut table = Table::seat(ada, bob).await;
    table.play(&[0, 1]).await;
    cup.order("finish").await;
    assert_eq!(table.result().await["reason"], "aborted");
    assert_eq!(cup.until(|state| state["status"] == "over").await["played"], 0);
    cup.order("finish").await;
    cup.organiser.refused("not_allowed", cup.message("begin")).await;
}

#[tokio::test]
async fn the_standings_follow_who_enters_leaves_is_renamed_or_is_deleted() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({})).await;
    let (mut ada, mut bob) = (cup.entrant(&server, "Ada").await, cup.entrant(&server, "Bob").await);
    let (mut cy, mut dee) =
        (cup.entrant(&server, "Cy").await, cup.entrant(&server, "Dee Secret").await);
    ada.ok(cup.message("enter")).await;
    ada.ok(json!({ "type": "rename", "name": "Bob" })).await;
    let twins =
        cup.until(|state| column(state, "name") == json!(["Bob", "Bob", "Cy", "Dee Secret"])).await;
    assert_eq!(column(&twins, "tag"), json!([ada.id()[..4], bob.id()[..4], null, null]));

    let remove = json!({ "type": "withdraw", "tournament": cup.id, "player": cy.id() });
    bob.refused("not_allowed", remove.clone()).await;
    cup.organiser.ok(remove).await;
    cy.until("tournament", |state| state["left"] == "removed").await;
    cy.refused("not_allowed", cup.message("enter")).await;
    bob.ok(cup.message("withdraw")).await;
    dee.ok(json!({ "type": "forget" })).await;
    cup.until(|state| column(state, "id") == json!([ada.id()])).await;
    cup.organiser.refused("not_allowed", cup.message("begin")).await;
    bob.ok(cup.message("enter")).await;
    ada.hang_up().await;
    cup.until(|state| column(state, "out") == json!(["away", null])).await;
    for _ in 0..3 {
        assert_eq!(column(&cup.read(&server).await, "id"), json!([ada.id(), bob.id()]));
    }
}

#[tokio::test]
async fn public_ones_are_in_the_lobby_of_clients_that_can_enter() {
    let server = TestServer::start();
    Cup::organise(&server, json!({ "private": true })).await;
    let mut cup = Cup::organise(&server, json!({ "format": "arena" })).await;
    let (mut reader, mut older) = (cup.entrant(&server, "Ada").await, server.player("Bob").await);
    reader.ok(json!({ "type": "lobby" })).await;
    let listed = reader.until("lobby", |lobby| lobby["tournaments"][0]["entrants"] == 1).await;
    assert!(
        listed["tournaments"][0]["minutes"] == 20.0 && listed["tournaments"][1].is_null(),
        "{listed}"
    );
    older.ok(json!({ "type": "lobby" })).await;
    assert!(older.next("lobby").await["tournaments"].is_null());
    for request in [cup.message("enter"), cup.message("follow"), Cup::plan(json!({}))] {
        older.refused("not_allowed", request).await;
    }
    reader.ok(json!({ "type": "follow", "tournament": cup.id, "on": false })).await;
    reader.drain().await;
    cup.order("finish").await;
    reader.until("lobby", |lobby| lobby["tournaments"].is_null()).await;
    assert_eq!(reader.drain_of("tournament").await, [Value::Null; 0]);
}

#[tokio::test]
async fn bad_requests_name_their_cause() {
    let server = TestServer::start();
    let mut cup = Cup::organise(&server, json!({})).await;
    let bot = |level| json!({ "type": "enter", "tournament": cup.id, "bot": level });
    let mut ada = cup.entrant(&server, "Ada").await;
    for request in [cup.message("begin"), cup.message("finish"), bot("easy")] {
        ada.refused("not_allowed", request).await;
    }
    for (code, request) in [
        ("bad_message", Cup::plan(json!({ "format": "swiss" }))),
        ("bad_name", Cup::plan(json!({ "name": "\u{2800}" }))),
        ("bad_name", Cup::plan(json!({ "name": "a".repeat(61) }))),
        ("bad_variant", Cup::plan(json!({ "variant": "chess" }))),
        ("bad_clock", Cup::plan(json!({ "clock": null }))),
        ("bad_clock", Cup::plan(json!({ "format": "arena", "minutes": 361 }))),
        ("bad_level", bot("clever")),
        ("not_allowed", bot("adaptive")),
        ("not_allowed", cup.message("withdraw")),
        ("no_such_game", json!({ "type": "follow", "tournament": NOBODY })),
        ("no_such_game", json!({ "type": "enter", "tournament": "class" })),
        ("no_such_player", json!({ "type": "withdraw", "tournament": cup.id, "player": NOBODY })),
        ("bad_message", json!({ "type": "wall", "games": vec![NOBODY; 13] })),
    ] {
        cup.organiser.refused(code, request).await;
    }
    for end in ["", ".csv", ".svg", "/games", ".pdf"] {
        let missing = server.get(&format!("/api/tournaments/{NOBODY}{end}")).await;
        assert_eq!(missing.expect(404, "error")["code"], "no_such_game");
    }
    for path in [format!("/api/tournaments/{}.svg", cup.id), "/api/qr.svg".into()] {
        assert_eq!(server.get(&path).await.header("content-type"), "image/svg+xml");
        server.get(&format!("{path}?base=nowhere")).await.expect(400, "error");
    }
}
