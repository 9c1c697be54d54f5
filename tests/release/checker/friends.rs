//! What is stored since 0.2.0 is all there: slow games, people, openings, push and tournaments.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::server::assert_same_game;
use super::{assert_holds, printed, text};
use crate::support::{Client, Cup, Table, TestServer, eventually, move_in, noughts};

pub(super) async fn assert_whole(server: &TestServer, location: [&str; 2], shown: &Value) {
    a_match_goes_on_with_its_chat_and_push(server, &shown["match"]).await;
    a_proposal_can_be_taken(server, &shown["proposal"]).await;
    an_opening_goes_on(server, &shown["opening"]).await;
    a_player_has_their_keys_blocks_and_challenge(server, &shown["particular"]).await;
    a_tournament_goes_on(server, &shown["tournament"]).await;
    let reports = printed(noughts(TempDir::new().unwrap().path()).arg("reports").args(location));
    assert!(reports.contains(text(&shown["report"])), "{reports}");
}

/// `game` has the last `state`, and the tokens of `x` and `o`.
async fn sit_down(server: &TestServer, game: &Value, mark: &str) -> (Client, Value) {
    let mut player = server.with_every_feature(json!({ "token": game[mark] })).await;
    let state = player.until("game", |state| state["game"] == game["state"]["game"]).await;
    assert_same_game(&state, &game["state"]);
    (player, state)
}

async fn table(server: &TestServer, game: &Value) -> Table {
    let ((x, state), (o, _)) =
        (sit_down(server, game, "x").await, sit_down(server, game, "o").await);
    Table { x, o, state }
}

async fn a_match_goes_on_with_its_chat_and_push(server: &TestServer, game: &Value) {
    let (mut x, state) = sit_down(server, game, "x").await;
    assert!(state["due_in_ms"].as_u64() > Some(2 * 24 * 3_600_000), "{state}");
    assert_holds("a line of chat", &x.next("chat").await, &game["chat"]);
    x.ok(move_in(&state, 1)).await;
    // O is away and subscribed, at a service that this server does not post to.
    let found = async || {
        let counted = "noughts_pushes_total{outcome=\"not_allowed\"} 1";
        server.get("/metrics").await.text().contains(counted).then_some(())
    };
    eventually("the subscription is read", found).await;

    x.ok(json!({ "type": "resign", "game": state["game"] })).await;
    let last = x.game("over").await;
    assert_holds(
        "the match",
        &last["series"],
        &json!({ "over": true, "winner": state["o"]["id"] }),
    );
    assert!(last["o"]["rating_change"].is_number(), "{last}");
}

async fn a_proposal_can_be_taken(server: &TestServer, game: &Value) {
    let mut x = server.with_every_feature(json!({ "token": game["x"] })).await;
    x.ok(game["proposed"].clone()).await;
    let rematch = x.until("game", |state| state["variant"] == game["proposed"]["variant"]).await;
    assert_eq!(rematch["status"], "playing");
}

async fn an_opening_goes_on(server: &TestServer, game: &Value) {
    let mut table = table(server, game).await;
    table.x.ok(json!({ "type": "choose", "game": table.id(), "take": "o" })).await;
    let chooser = json!(table.x.id());
    table.both_see(|state| state["o"]["id"] == chooser && state["opened"]["stones"] == 5).await;
}

async fn a_player_has_their_keys_blocks_and_challenge(server: &TestServer, player: &Value) {
    let first = server.with_every_feature(json!({ "token": player["token"] })).await;
    assert_holds("the first key", &first.welcome, &player["welcome"]);
    let mut again = server.with_every_feature(json!({ "token": player["second_token"] })).await;
    assert_holds("the second key", &again.welcome, &player["welcome"]);
    assert_same_game(&again.game("waiting").await, &player["challenge"]);
    again.ok(json!({ "type": "join", "game": player["challenge"]["game"] })).await;
    again.game("playing").await;
}

async fn a_tournament_goes_on(server: &TestServer, game: &Value) {
    let organiser = server.with_every_feature(json!({ "token": game["organiser"] })).await;
    let mut cup = Cup { id: text(&game["state"]["tournament"]).into(), organiser };
    assert_holds("the tournament", &cup.read(server).await, &game["standing"]);
    cup.order("follow").await;
    table(server, game).await.play(&[1, 3, 2]).await;
    cup.until(|state| state["status"] == "over").await;
    assert_eq!(cup.audit(server).await, 2);
}
