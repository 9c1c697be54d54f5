//! Playing each variant to its end, and every way in which a move is refused.

use serde_json::json;

use crate::seats::host;
use crate::support::{Table, TestServer};
use crate::{DRAWN, NOBODY, O_WINS, X_WINS};

const ULTIMATE_WIN: [i64; 17] = [64, 48, 73, 66, 37, 39, 46, 57, 1, 12, 28, 3, 10, 30, 19, 75, 55];

#[tokio::test]
async fn each_move_pushes_the_whole_game_to_every_socket() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let mut second_socket = server.resume(&table.x).await;
    second_socket.ok(table.step(0)).await;
    assert_eq!(table.both_see(|game| game["moves"][0] == 0).await["turn"], "o");
    for cell in &X_WINS[1..] {
        let seq = table.state["seq"].as_u64();
        table.play(&[*cell]).await;
        assert!(table.state["seq"].as_u64() > seq);
    }
    let expected = json!({
        "type": "game", "game": table.id(), "seq": table.state["seq"], "variant": "classic",
        "rows": 3, "cols": 3, "status": "over", "starter": "winner",
        "x": table.x.welcome["player"], "o": table.o.welcome["player"],
        "board": "xxxoo....", "moves": X_WINS, "ended_at_ms": table.state["ended_at_ms"],
        "result": { "winner": "x", "reason": "line", "line": [0, 1, 2] },
        "score": { "x": 1, "o": 0, "draws": 0 },
    });
    assert_eq!(table.state, expected);
    assert_eq!(second_socket.game("over").await, expected);
    assert_eq!(server.game(&expected["game"]).await, expected);
    assert_eq!(server.resume(&table.o).await.welcome["last_game"], table.id());
}

#[tokio::test]
async fn every_variant_ends_by_its_own_rules() {
    let server = TestServer::start();
    let line = |winner, line: &[u16]| json!({ "winner": winner, "reason": "line", "line": line });
    for (asked, (name, rows, cols), moves, result) in [
        ("classic", ("classic", 3, 3), &O_WINS[..], line("o", &[2, 4, 6])),
        ("classic", ("classic", 3, 3), &DRAWN, json!({ "reason": "full" })),
        ("3x3x3", ("classic", 3, 3), &[1, 4, 2, 5, 3, 7, 6, 8, 0], line("x", &[0, 1, 2, 3, 6])),
        ("misere", ("misere", 3, 3), &X_WINS, line("o", &[0, 1, 2])),
        ("4x5x4", ("4x5x4", 4, 5), &[4, 0, 8, 1, 12, 2, 16], line("x", &[4, 8, 12, 16])),
        ("20x20x3", ("20x20x3", 20, 20), &[399, 0, 379, 1, 359], line("x", &[359, 379, 399])),
        (
            "15x15x5",
            ("gomoku", 15, 15),
            &[0, 30, 1, 32, 2, 34, 4, 36, 5, 38, 3],
            line("x", &[0, 1, 2, 3, 4, 5]),
        ),
        ("ultimate", ("ultimate", 9, 9), &ULTIMATE_WIN, line("x", &[0, 3, 6])),
    ] {
        let mut table = Table::open(&server, json!({ "variant": asked })).await;
        table.play(moves).await;
        let game = &table.state;
        assert!(game["variant"] == name && game["rows"] == rows && game["cols"] == cols, "{game}");
        assert_eq!(game["board"].as_str().unwrap().len(), rows * cols);
        assert_eq!((&game["result"], &game["turn"]), (&result, &json!(null)), "{asked}");
    }
}

#[tokio::test]
async fn ultimate_says_where_to_play_and_refuses_other_boards() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({ "variant": "ultimate" })).await;
    assert!(table.state["boards"] == "........." && table.state["target"].is_null());
    table.play(&[1]).await;
    assert_eq!(table.state["target"], 1);
    table.o.refused("occupied", table.step(1)).await;
    let refusal = table.o.request(table.step(80)).await;
    assert_eq!(refusal["code"], "wrong_board");
    assert_eq!(refusal["message"], "The last move sends you to the top board.");
    table.play(&[3, 2, 6, 0]).await;
    assert!(table.state["boards"] == "x........" && table.state["target"].is_null());
    table.o.refused("wrong_board", table.step(9)).await;
    table.play(&[80]).await;
}

#[tokio::test]
async fn a_move_is_refused_with_the_first_code_that_fits_and_changes_nothing() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&X_WINS[..2]).await;
    let id = table.id().to_owned();
    let step =
        |ply: u64, cell: i64| json!({ "type": "move", "game": id, "ply": ply, "cell": cell });
    let mut stranger = server.player("Eve").await;
    stranger
        .refused("no_such_game", json!({ "type": "move", "game": NOBODY, "ply": 0, "cell": 0 }))
        .await;
    stranger.refused("not_a_player", step(0, 0)).await;
    table.o.refused("not_your_turn", step(7, 99)).await;
    table.o.refused("not_your_turn", step(0, 0)).await;
    for ply in [0, 1, 3, 4, u64::MAX] {
        table.x.refused("stale_move", step(ply, 99)).await;
    }
    for cell in [-1, 9, 65_537, i64::MAX] {
        table.x.refused("off_board", step(2, cell)).await;
    }
    table.x.refused("occupied", step(2, 4)).await;
    assert_eq!(server.game(&json!(id)).await, table.state);

    table.play(&X_WINS[2..]).await;
    table.x.refused("game_over", step(9, 99)).await;
    stranger.refused("not_a_player", step(5, 8)).await;
    for message in [table.message("resign"), table.message("claim"), table.deal("offer", "draw")] {
        table.o.refused("game_over", message).await;
    }
}

#[tokio::test]
async fn a_waiting_game_is_not_started() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({ "mark": "o" })).await;
    let game = &created["game"];
    host.refused("not_started", json!({ "type": "move", "game": game, "ply": 3, "cell": 99 }))
        .await;
    host.refused("not_started", json!({ "type": "offer", "game": game, "what": "draw" })).await;
    host.refused("not_started", json!({ "type": "claim", "game": game })).await;
}

#[tokio::test]
async fn repeating_one_s_own_move_sends_the_game_again_to_the_sender_only() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let first = table.step(X_WINS[0]);
    for moves in X_WINS.chunks(2) {
        table.play(moves).await;
        table.x.drain().await;
        table.o.drain().await;
        table.x.ok(first.clone()).await;
        assert_eq!(table.x.next("game").await, table.state);
        assert!(table.o.drain_of("game").await.is_empty());
    }
    table.x.ok(json!({ "type": "create", "bot": "easy" })).await;
    table.x.ok(first).await;
}

#[tokio::test]
async fn resigning_aborts_until_each_side_has_moved() {
    let server = TestServer::start();
    let aborted = json!({ "reason": "aborted" });
    for (made, result, wins) in [
        (0, &aborted, 0),
        (1, &aborted, 0),
        (2, &json!({ "winner": "x", "reason": "resigned" }), 1),
    ] {
        let mut table = Table::open(&server, json!({})).await;
        table.play(&X_WINS[..made]).await;
        table.o.ok(table.message("resign")).await;
        assert_eq!(table.result().await, *result);
        assert_eq!(table.state["score"], json!({ "x": wins, "o": 0, "draws": 0 }));
    }
}
