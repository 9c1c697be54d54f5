//! Rated games between friends, and who is on the leaderboard.

use serde_json::{Value, json};

use super::{DAY_MS, create, friend, operate, pair, start};
use crate::support::{Client, Table, TestServer, eventually};
use crate::{O_WINS, X_WINS};

/// The ids of the ranked, and of the provisional.
async fn board(server: &TestServer) -> [Vec<String>; 2] {
    let board = server.get("/api/leaderboard?variant=classic").await.expect(200, "Leaderboard");
    let id = |rank: &Value| rank["id"].as_str().unwrap().to_owned();
    ["players", "provisional"].map(|list| board[list].as_array().unwrap().iter().map(id).collect())
}

/// Why the player's first rating is not ranked, or null.
async fn unlisted(server: &TestServer, player: &str) -> Value {
    let profile = server.get(&format!("/api/players/{player}")).await.expect(200, "Profile");
    profile["ratings"][0]["unlisted"].clone()
}

async fn rated(host: Client, guest: Client, cells: &[i64]) -> Table {
    let mut table = start(host, guest, json!({ "rated": true })).await;
    table.play(cells).await;
    table
}

#[tokio::test]
async fn friends_may_choose_a_rated_game_which_lists_them_as_provisional() {
    for fields in [json!({ "rated": true }), json!({ "rated": true, "days": 1, "private": true })] {
        let server = TestServer::start();
        let mut table = pair(&server, fields).await;
        table.x.refused("not_allowed", create(json!({ "rated": true, "bot": "easy" }))).await;
        table.play(&O_WINS[..2]).await;
        table.x.refused("not_allowed", table.deal("offer", "takeback")).await;
        assert!(board(&server).await.iter().all(Vec::is_empty));
        table.play(&O_WINS[2..]).await;
        assert_eq!(["x", "o"].map(|mark| &table.state[mark]["rating_change"]), [-162, 162]);
        assert_eq!(board(&server).await, [vec![], vec![table.o.id(), table.x.id()]]);
    }
}

#[tokio::test]
async fn games_of_fewer_than_five_moves_count_once_a_day_for_a_pair() {
    async fn resigned(host: Client, guest: Client, counts: bool) -> Table {
        let mut table = rated(host, guest, &X_WINS[..4]).await;
        table.o.ok(table.message("resign")).await;
        table.result().await;
        assert_eq!(table.state["x"]["rating_change"].is_number(), counts, "{}", table.state);
        table
    }
    let mut server = TestServer::start();
    let mut table =
        resigned(friend(&server, "Ada").await, friend(&server, "Bob").await, true).await;
    table = resigned(table.o, table.x, false).await;
    super::crash(&mut server, &mut table).await;
    table = resigned(table.o, table.x, false).await;
    table = rated(table.x, table.o, &X_WINS).await;
    assert!(table.state["x"]["rating_change"].is_number());
    table = resigned(table.x, friend(&server, "Cy").await, true).await;
    let profile =
        server.get(&format!("/api/players/{}", table.x.id())).await.expect(200, "Profile");
    assert_eq!(profile["ratings"][0]["games"], 3);
}

#[tokio::test]
async fn a_settled_rating_is_ranked_from_the_third_opponent_on() {
    let server = TestServer::start();
    let mut table =
        rated(friend(&server, "Ada").await, friend(&server, "Bob").await, &X_WINS).await;
    assert!(unlisted(&server, table.x.id()).await.is_null());
    for _ in 0..25 {
        table = rated(table.o, table.x, &X_WINS).await;
    }
    assert!(table.state["x"]["rating"].is_number() && table.state["x"]["provisional"].is_null());
    let id = table.x.id().to_owned();
    for name in ["Cy", "Di"] {
        let [ranked, provisional] = board(&server).await;
        assert!(ranked.is_empty() && provisional.contains(&id));
        assert_eq!(unlisted(&server, &id).await, "few_opponents");
        table = rated(table.x, friend(&server, name).await, &X_WINS).await;
    }
    let [ranked, provisional] = board(&server).await;
    assert!(ranked == [&*id] && provisional.len() == 3 && !provisional.contains(&id));
    assert!(unlisted(&server, &id).await.is_null());

    operate(&server, &["ban", &id]);
    eventually("the banned is unranked", async || board(&server).await[0].is_empty().then_some(()))
        .await;
    assert_eq!(board(&server).await[1], provisional);
}

#[tokio::test]
async fn a_banned_player_is_not_listed_until_the_ban_is_lifted() {
    let server = TestServer::start();
    let table = rated(friend(&server, "Ada").await, friend(&server, "Bob").await, &X_WINS).await;
    let (ada, bob) = (table.x.id(), table.o.id());
    for (command, listed) in [("ban", vec![bob]), ("unban", vec![ada, bob])] {
        operate(&server, &[command, ada]);
        eventually(command, async || (board(&server).await[1] == listed).then_some(())).await;
    }
}

#[tokio::test]
async fn a_player_without_a_rated_game_for_90_days_is_told_that_this_is_why_they_are_not_listed() {
    let mut server = TestServer::start();
    let table = rated(friend(&server, "Ada").await, friend(&server, "Bob").await, &X_WINS).await;
    // Which also brings the ratings from the move log into their table.
    assert_eq!(board(&server).await.concat().len(), 2);
    for (days, reason, listed) in [(89, Value::Null, 2), (2, "inactive".into(), 0)] {
        server.restart_after(&format!(
            "UPDATE standings SET rated_ms = rated_ms - {}",
            days * DAY_MS
        ));
        assert_eq!(unlisted(&server, table.x.id()).await, reason);
        assert_eq!(board(&server).await.concat().len(), listed);
    }
}
