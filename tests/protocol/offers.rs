//! Draws, takebacks, rematches and the series score.

use serde_json::json;

use crate::support::{Table, TestServer};
use crate::{DRAWN, O_WINS, X_WINS};

async fn after(server: &TestServer, moves: &[i64]) -> Table {
    let mut table = Table::open(server, json!({})).await;
    table.play(moves).await;
    table
}

#[tokio::test]
async fn a_draw_is_agreed_by_accepting_or_by_offers_that_cross() {
    let server = TestServer::start();
    for answer in ["accept", "offer"] {
        let mut table = after(&server, &[4, 0]).await;
        table.o.refused("not_allowed", table.deal("accept", "draw")).await;
        table.x.ok(table.deal("offer", "draw")).await;
        table.both_see(|game| game["offers"] == json!({ "draw": "x" })).await;
        table.x.refused("not_allowed", table.deal("accept", "draw")).await;
        table.o.refused("not_allowed", table.deal("accept", "takeback")).await;
        table.o.ok(table.deal(answer, "draw")).await;
        assert_eq!(table.result().await, json!({ "reason": "agreed" }));
        assert!(table.state["score"]["draws"] == 1 && table.state["offers"].is_null());
    }
}

#[tokio::test]
async fn an_offer_is_declined_withdrawn_or_cleared_by_a_move() {
    let server = TestServer::start();
    for what in ["draw", "takeback"] {
        for way in ["declined", "withdrawn", "moved"] {
            let mut table = after(&server, &[4, 0]).await;
            let decline = table.deal("decline", what);
            table.o.ok(table.deal("offer", what)).await;
            table.both_see(|game| game["offers"][what] == "o").await;
            match way {
                "declined" => table.x.ok(decline.clone()).await,
                "withdrawn" => table.o.ok(decline.clone()).await,
                _ => table.x.ok(table.step(8)).await,
            }
            table.both_see(|game| game["offers"].is_null()).await;
            table.x.refused("not_allowed", table.deal("accept", what)).await;
            table.x.refused("not_allowed", decline).await;
        }
    }
}

#[tokio::test]
async fn a_takeback_undoes_the_asker_s_last_move_and_any_reply() {
    let server = TestServer::start();
    for made in [&[4, 0, 8][..], &[4, 0, 8, 2]] {
        let mut table = after(&server, made).await;
        table.x.ok(table.deal("offer", "takeback")).await;
        table.o.ok(table.deal("accept", "takeback")).await;
        let game = table.both_see(|game| game["moves"] == json!([4, 0])).await;
        assert!(game["board"] == "o...x...." && game["turn"] == "x" && game["offers"].is_null());
    }
    let mut table = after(&server, &[4]).await;
    table.o.refused("not_allowed", table.deal("offer", "takeback")).await;
}

#[tokio::test]
async fn a_move_is_stale_after_a_takeback_but_not_after_an_offer() {
    let server = TestServer::start();
    let mut table = after(&server, &[4]).await;
    let answer_to_the_centre = table.step(0);
    table.x.ok(table.deal("offer", "takeback")).await;
    table.o.ok(table.deal("accept", "takeback")).await;
    table.both_see(|game| game["moves"] == json!([])).await;
    table.play(&[8]).await;
    table.o.refused("stale_move", answer_to_the_centre).await;
    table.x.ok(table.deal("offer", "draw")).await;
    table.o.ok(table.step(4)).await;
}

#[tokio::test]
async fn a_rematch_follows_the_starter_rule_and_carries_the_terms_and_the_score() {
    let server = TestServer::start();
    let clock = json!({ "initial_ms": 600_000, "increment_ms": 2000 });
    // After each game: who is X in the next, and its score as x, o and draws.
    for (starter, series) in [
        (
            "winner",
            [("Ada", [1, 0, 0]), ("Ada", [1, 0, 1]), ("Bob", [1, 1, 1]), ("Bob", [2, 1, 1])],
        ),
        (
            "alternate",
            [("Bob", [0, 1, 0]), ("Ada", [1, 0, 1]), ("Bob", [1, 1, 1]), ("Ada", [1, 2, 1])],
        ),
    ] {
        let terms = json!({ "starter": starter, "private": true, "clock": clock });
        let mut table = Table::open(&server, terms).await;
        for (moves, (starts, [x, o, draws])) in
            [&X_WINS[..], &DRAWN, &O_WINS, &X_WINS].into_iter().zip(series)
        {
            table.play(moves).await;
            table = table.rematch().await;
            let game = &table.state;
            assert_eq!(game["x"]["name"], starts, "{starter}");
            assert_eq!(game["score"], json!({ "x": x, "o": o, "draws": draws }), "{starter}");
            assert!(game["private"] == true && game["clock"]["x_ms"] == 600_000, "{game}");
        }
    }
}

#[tokio::test]
async fn a_rematch_is_offered_only_once_over_and_may_be_declined() {
    let server = TestServer::start();
    let mut table = after(&server, &[]).await;
    table.x.refused("not_allowed", table.deal("offer", "rematch")).await;
    table.play(&X_WINS).await;
    table.x.ok(table.deal("offer", "rematch")).await;
    table.both_see(|game| game["offers"]["rematch"] == "x").await;
    table.o.ok(table.deal("decline", "rematch")).await;
    table.both_see(|game| game["offers"].is_null()).await;
    table.o.refused("not_allowed", table.deal("accept", "rematch")).await;
}

#[tokio::test]
async fn a_rematch_offer_lapses_when_its_maker_goes_elsewhere() {
    let server = TestServer::with(&["--grace", "100ms"]);
    for way in ["leave", "seek", "create", "hang up"] {
        let mut table = after(&server, &X_WINS).await;
        table.x.ok(table.deal("offer", "rematch")).await;
        table.both_see(|game| game["offers"]["rematch"] == "x").await;
        match way {
            "hang up" => table.x.hang_up().await,
            kind => table.x.ok(table.message(kind)).await,
        }
        table.o.until("game", |game| game["offers"].is_null()).await;
        table.o.refused("not_allowed", table.deal("accept", "rematch")).await;
    }
}
