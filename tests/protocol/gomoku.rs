//! Exactly five, and the swap2 opening.

use serde_json::{Value, json};

use crate::support::{Client, Cup, Table, TestServer, move_in};

const STONES: [i64; 5] = [112, 113, 127, 0, 224];

async fn table(server: &TestServer, mut terms: Value) -> Table {
    (terms["variant"], terms["opening"]) = (json!("exact5"), json!("swap2"));
    let (ada, bob) = (
        server.with_every_feature(json!({ "name": "Ada" })).await,
        server.with_every_feature(json!({ "name": "Bob" })).await,
    );
    Table::invite(ada, bob, terms).await
}

fn choice(game: &Value, take: &str) -> Value {
    json!({ "type": "choose", "game": game["game"], "take": take })
}

/// Has whoever is to act in the opening do so, and keeps the table's seats as the state has them.
async fn act(table: &mut Table, message: Value) {
    let seq = table.state["seq"].clone();
    let actor =
        if table.state["opening"]["by"] == table.x.id() { &mut table.x } else { &mut table.o };
    actor.ok(message).await;
    if table.both_see(|game| game["seq"] != seq).await["x"]["id"].clone() != table.x.id() {
        std::mem::swap(&mut table.x, &mut table.o);
    }
}

async fn lay(table: &mut Table, cells: &[i64]) {
    for &cell in cells {
        act(table, table.step(cell)).await;
    }
}

async fn take(table: &mut Table, take: &str) {
    act(table, choice(&table.state, take)).await;
}

#[tokio::test]
async fn each_way_through_swap2_seats_the_players_as_chosen() {
    let server = TestServer::start();
    for (takes, x) in
        [(&["o"][..], "Ada"), (&["x"], "Bob"), (&["two", "x"], "Ada"), (&["two", "o"], "Bob")]
    {
        let mut table = table(&server, json!({})).await;
        assert_eq!(table.state["opening"], json!({ "by": table.x.id(), "stage": "three" }));
        lay(&mut table, &STONES[..3]).await;
        assert_eq!(table.state["opening"], json!({ "by": table.o.id(), "stage": "choose" }));
        take(&mut table, takes[0]).await;
        if let Some(again) = takes.get(1) {
            assert_eq!(table.state["opening"], json!({ "by": table.o.id(), "stage": "two" }));
            lay(&mut table, &STONES[3..]).await;
            assert_eq!(
                table.state["opening"],
                json!({ "by": table.x.id(), "stage": "choose_again" })
            );
            table.x.refused("not_allowed", choice(&table.state, "two")).await;
            take(&mut table, again).await;
        }
        let state = &table.state;
        assert!(
            state["x"]["name"] == x && state["turn"] == "o" && state["opening"].is_null(),
            "{state}"
        );
        assert_eq!(state["opened"], json!({ "rule": "swap2", "stones": 1 + 2 * takes.len() }));
        table.play(&[50, 51]).await;
    }
}

#[tokio::test]
async fn an_opening_refuses_what_is_out_of_place_and_outlasts_a_crash() {
    let mut server = TestServer::start();
    let mut table = table(&server, json!({ "clock": { "initial_ms": 60_000 } })).await;
    table.x.refused("not_allowed", choice(&table.state, "x")).await;
    let first = table.step(STONES[0]);
    lay(&mut table, &STONES[..1]).await;
    table.o.refused("not_your_turn", table.step(5)).await;
    table.x.refused("not_allowed", table.deal("offer", "takeback")).await;
    lay(&mut table, &STONES[1..3]).await;
    table.x.ok(first.clone()).await;
    table.x.refused("not_your_turn", choice(&table.state, "x")).await;
    table.o.refused("not_allowed", table.step(5)).await;
    assert!(table.state["clock"]["running"].is_null());
    take(&mut table, "two").await;
    table.o.ok(choice(&table.state, "two")).await;
    lay(&mut table, &STONES[3..4]).await;
    assert_eq!(table.state["clock"]["running"], "o");

    server.restart();
    table.x = server.with_every_feature(json!({ "token": table.x.token() })).await;
    table.o = server.with_every_feature(json!({ "token": table.o.token() })).await;
    table.both_see(|game| game["opening"]["stage"] == "two").await;
    lay(&mut table, &STONES[4..]).await;
    take(&mut table, "o").await;
    // Ada is now O, and what she did as X still stands.
    table.o.ok(first).await;
    table.o.ok(choice(&table.state, "o")).await;
    table.o.refused("not_allowed", choice(&table.state, "x")).await;
    table.o.refused("not_allowed", table.deal("offer", "takeback")).await;
}

#[tokio::test]
async fn ratings_scores_and_the_next_start_follow_the_players_through_a_swap() {
    let server = TestServer::start();
    let mut table = table(&server, json!({ "rated": true, "starter": "alternate" })).await;
    lay(&mut table, &[0, 30, 1]).await;
    take(&mut table, "x").await;
    // Bob makes six, which is nothing, and Ada then five.
    table.play(&[31, 2, 32, 4, 33, 5, 100, 3]).await;
    assert_eq!(table.state["status"], "playing");
    table.play(&[34]).await;
    assert!(
        table.state["result"]["winner"] == "o"
            && table.state["o"]["rating_change"].as_i64() > Some(0)
    );
    let (id, ada) = (table.id().to_owned(), table.o.id().to_owned());
    let profile = async |features| {
        server.get(&format!("/api/players/{ada}?features={features}")).await.json()["ratings"]
            .take()
    };
    assert!(profile("variants").await[0]["variant"] == "exact5" && profile("").await == json!([]));
    for (ending, holds) in [
        ("txt", "Opening: swap2, 3 stones"),
        ("sgf", "PB[Bob]PW[Ada]RE[W+]"),
        ("psq", "2,Standard"),
        ("svg", "swap2 opening"),
    ] {
        assert!(
            server.get(&format!("/api/games/{id}.{ending}")).await.text().contains(holds),
            "{ending}"
        );
    }
    let review = server.get(&format!("/api/games/{id}/review")).await.expect(200, "Review");
    assert!(
        review["moves"][2]["opening"] == true && review["turning_point"].as_u64().unwrap() % 2 == 0,
        "{review}"
    );

    let mut table = table.rematch().await;
    assert!(table.state["x"]["name"] == "Bob" && table.state["score"]["o"] == 1, "{}", table.state);
    lay(&mut table, &STONES[..3]).await;
    take(&mut table, "x").await;
    assert!(table.state["x"]["name"] == "Ada" && table.state["score"]["x"] == 1, "{}", table.state);
}

/// Lays far-apart stones and takes `take`, until the sides are chosen.
async fn open_with(client: &mut Client, take: &str) -> Value {
    let mut game = client.game("playing").await;
    while let Some(stage) = game["opening"]["stage"].as_str() {
        if game["opening"]["by"] == client.id() {
            let free = game["board"].as_str().unwrap().find('.').unwrap() as i64;
            client
                .ok(match stage {
                    "choose" => choice(&game, take),
                    "choose_again" => choice(&game, "x"),
                    _ => move_in(&game, free),
                })
                .await;
        }
        game = client
            .until("game", |new| {
                new["game"] == game["game"] && new["seq"].as_u64() > game["seq"].as_u64()
            })
            .await;
    }
    game
}

#[tokio::test]
async fn every_level_of_the_bot_plays_both_parts_of_the_opening() {
    let server = TestServer::with(&["--bot-think", "10ms"]);
    for level in ["easy", "medium", "hard", "master", "adaptive"] {
        for (mark, take) in [("x", "x"), ("o", "x"), ("o", "two")] {
            let mut ada = server.with_every_feature(json!({})).await;
            ada.ok(json!({ "type": "create", "variant": "gomoku", "opening": "swap2", "bot": level, "mark": mark })).await;
            let game = open_with(&mut ada, take).await;
            if game["o"]["bot"] == level && game["turn"] == "o" {
                ada.until("game", |new| new["turn"] == "x" && new["opening"].is_null()).await;
            }
            assert!(game["opened"]["stones"] == 5 || take != "two", "{game}");
        }
    }
}

#[tokio::test]
async fn a_tournament_counts_the_player_who_won_whatever_mark_they_took() {
    let server = TestServer::start();
    let mut organiser = server.with_every_feature(json!({})).await;
    organiser.ok(Cup::plan(json!({ "variant": "exact5", "opening": "swap2" }))).await;
    let id = organiser.next("tournament").await["tournament"].as_str().unwrap().to_owned();
    let mut cup = Cup { id, organiser };
    let (mut ada, mut bob) = (
        server.with_every_feature(json!({ "name": "Ada" })).await,
        server.with_every_feature(json!({ "name": "Bob" })).await,
    );
    for entrant in [&mut ada, &mut bob] {
        entrant.ok(cup.message("enter")).await;
    }
    Cup::greet(&server, json!({})).await.refused("not_allowed", cup.message("enter")).await;
    cup.order("begin").await;
    let mut first_players = Vec::new();
    for _ in 0..2 {
        let (game, _) = tokio::join!(open_with(&mut ada, "x"), open_with(&mut bob, "x"));
        first_players.push(game["o"]["name"].clone());
        bob.ok(json!({ "type": "resign", "game": game["game"] })).await;
        for entrant in [&mut ada, &mut bob] {
            entrant.game("over").await;
        }
    }
    let state = cup.until(|state| state["status"] == "over").await;
    assert!(
        state["standings"][0]["name"] == "Ada" && state["standings"][0]["points"] == 4,
        "{state}"
    );
    assert!(state["opening"] == "swap2" && first_players[0] != first_players[1]);
}

#[tokio::test]
async fn a_client_without_the_feature_never_meets_these_games() {
    let server = TestServer::start();
    let mut old = server.player("Old").await;
    for terms in
        [json!({ "variant": "exact5" }), json!({ "variant": "gomoku", "opening": "swap2" })]
    {
        let with = |mut message: Value| {
            message.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
            message
        };
        let (mut host, mut seeker) = (
            server.with_every_feature(json!({})).await,
            server.with_every_feature(json!({})).await,
        );
        host.ok(with(json!({ "type": "create", "days": 1 }))).await;
        seeker.ok(with(json!({ "type": "seek", "bot": "none" }))).await;
        assert_eq!(seeker.next("seeking").await["opening"], terms["opening"]);
        let game = host.game("waiting").await["game"].take();
        for kind in ["join", "watch"] {
            old.refused("not_allowed", json!({ "type": kind, "game": game })).await;
        }
        for kind in ["create", "seek"] {
            old.refused("not_allowed", with(json!({ "type": kind }))).await;
        }
        old.ok(json!({ "type": "seek", "variant": "gomoku", "bot": "none" })).await;
        old.ok(json!({ "type": "lobby" })).await;
        assert_eq!(old.next("lobby").await["seeks"], json!([{ "variant": "gomoku", "count": 1 }]));
        old.ok(json!({ "type": "lobby", "on": false })).await;

        let mut other = server.with_every_feature(json!({})).await;
        other.ok(with(json!({ "type": "seek" }))).await;
        assert_eq!(other.game("playing").await["opened"]["rule"], terms["opening"]);
        old.drain().await;
    }
    let mut new = server.with_every_feature(json!({})).await;
    new.refused("bad_variant", json!({ "type": "create", "opening": "swap2" })).await;
    new.refused("bad_variant", json!({ "type": "create", "variant": "gomoku", "opening": "pro" }))
        .await;
}
