//! Games of days a move.

use serde_json::{Value, json};

use super::{DAY_MS, about, back, crash, create, friend, has_games, invite, pair, seat, take};
use crate::X_WINS;
use crate::support::{TestServer, eventually};

fn due(state: &Value) -> u64 {
    state["due_in_ms"].as_u64().unwrap()
}

#[tokio::test]
async fn it_has_1_to_14_days_and_neither_a_clock_nor_a_bot() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let clock = json!({ "initial_ms": 60_000 });
    for fields in
        [json!({ "days": 0 }), json!({ "days": 15 }), json!({ "days": 1, "clock": clock })]
    {
        ada.refused("bad_clock", create(fields)).await;
    }
    ada.refused("not_allowed", create(json!({ "days": 1, "bot": "easy" }))).await;
    for days in [1, 14] {
        let created = invite(&mut ada, json!({ "days": days })).await;
        let waiting = ada.game("waiting").await;
        assert!(waiting["days"] == days && waiting["due_in_ms"].is_null(), "{waiting}");
        ada.refused("not_allowed", about("add_bot", &created)).await;
    }
}

#[tokio::test]
async fn the_two_need_never_be_there_together_and_the_server_may_die_between_moves() {
    let mut server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let created = invite(&mut ada, json!({ "days": 3, "private": true })).await;
    server.restart();
    let mut bob = friend(&server, "Bob").await;
    bob.ok(take(&created)).await;
    for (ply, cell) in X_WINS.into_iter().enumerate() {
        server.restart();
        let mut mover = back(&server, [&ada, &bob][ply % 2]).await;
        assert_eq!(mover.welcome["games"], json!([created["game"]]));
        let state = mover.game("playing").await;
        assert_eq!(state["moves"], json!(X_WINS[..ply]));
        assert!((3 * DAY_MS - DAY_MS / 24..=3 * DAY_MS).contains(&due(&state)), "{state}");
        mover.ok(crate::support::move_in(&state, cell)).await;
    }
    server.restart();
    has_games(&server, &bob, &[]).await;
    let history = format!("/api/players/{}/games", bob.id());
    let history = super::get_as(&server, Some(bob.token()), &history).await.expect(200, "History");
    let game = &history["games"][0];
    assert!(
        game["result"]["winner"] == "x" && game["days"] == 3 && game["due_in_ms"].is_null(),
        "{game}"
    );
}

#[tokio::test]
async fn a_move_s_time_runs_on_over_a_restart_and_begins_anew_only_with_a_move() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.play(&[4, 0]).await;
    let id = table.state["game"].clone();
    let has_run = async || Some(due(&server.game(&id).await)).filter(|&left| left < DAY_MS - 2000);
    let before = eventually("two seconds have run", has_run).await;
    // A stored change that is no move.
    table.x.ok(table.deal("offer", "draw")).await;
    crash(&mut server, &mut table).await;
    let after = due(table.both_see(|_| true).await);
    assert!(after <= before + 500, "{before} became {after}");

    table.play(&[8]).await;
    assert!(due(&table.state) > DAY_MS - 2000, "{}", table.state);
}

#[tokio::test]
async fn absence_gives_no_claim_and_no_bot() {
    let server = TestServer::with(&["--grace", "50ms"]);
    let mut slow = pair(&server, json!({ "days": 1 })).await;
    slow.play(&[4, 0, 8]).await;
    // A usual game between the same two shows when the grace is over.
    let (ada, bob) = (back(&server, &slow.x).await, back(&server, &slow.o).await);
    let mut usual = super::start(ada, bob, json!({})).await;
    slow.o.hang_up().await;
    usual.o.hang_up().await;
    let id = usual.state["game"].clone();
    slow.x.until("presence", |presence| presence["game"] == id && presence["o"] == "gone").await;

    slow.x.refused("not_allowed", slow.message("claim")).await;
    assert_eq!(slow.x.request(slow.message("add_bot")).await["type"], "error");
    let state = server.game(&slow.state["game"]).await;
    assert!(state["status"] == "playing" && state["claimable_in_ms"].is_null(), "{state}");
}

#[tokio::test]
async fn it_is_in_the_lobby_while_it_waits_for_a_creator_who_is_not_gone_and_never_live() {
    let server = TestServer::with(&["--grace", "50ms"]);
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let created = invite(&mut ada, json!({ "days": 2, "rated": true, "best_of": 3 })).await;
    bob.ok(json!({ "type": "lobby" })).await;
    let is_listed = |lobby: &Value| lobby["open"][0]["game"] == created["game"];
    let listed = bob.until("lobby", is_listed).await["open"][0].take();
    assert!(listed["days"] == 2 && listed["rated"] == true && listed["best_of"] == 3, "{listed}");
    ada.hang_up().await;
    bob.until("lobby", |lobby| lobby["open"] == json!([])).await;
    let ada = back(&server, &ada).await;
    bob.until("lobby", is_listed).await;

    bob.ok(about("join", &created)).await;
    let mut slow = seat(ada, bob, &created).await;
    let usual = pair(&server, json!({})).await;
    let has_usual = |lobby: &Value| lobby["live"].to_string().contains(usual.id());
    let lobby = slow.o.until("lobby", has_usual).await;
    assert!(!lobby.to_string().contains(slow.id()), "{lobby}");
}

#[tokio::test]
async fn it_can_be_watched_and_read_while_neither_player_is_there() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.play(&[4]).await;
    server.restart();
    assert_eq!(server.game(&table.state["game"]).await["moves"], json!([4]));
    let mut fan = friend(&server, "Fan").await;
    fan.ok(table.message("watch")).await;
    back(&server, &table.o).await.ok(table.step(0)).await;
    fan.until("game", |game| game["moves"] == json!([4, 0])).await;
}

#[tokio::test]
async fn a_damaged_one_does_not_lock_its_players_out() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    let sound = super::invite(&mut table.x, json!({ "days": 1 })).await;
    // A clean stop moves the games into their rows.
    server.terminate();
    server.wait_for_exit();
    server.restart_after("UPDATE games SET record = substr(record, 1, 9) WHERE number = (SELECT min(number) FROM games)");
    super::has_games(&server, &table.x, &[&sound]).await;
}
