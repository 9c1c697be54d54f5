//! Ratings and the leaderboard.

use serde_json::{Value, json};

use crate::support::{Client, Table, TestServer};
use crate::{O_WINS, X_WINS};

async fn ratings(server: &TestServer, player: &Client) -> Value {
    server.get(&format!("/api/players/{}", player.id())).await.expect(200, "Profile")["ratings"]
        .take()
}

async fn leaders(server: &TestServer, variant: &str) -> Value {
    let response = server.get(&format!("/api/leaderboard?variant={variant}")).await;
    let mut board = response.expect(200, "Leaderboard");
    assert_eq!(board["variant"], variant);
    assert_eq!(board["players"], json!([]), "one opponent ranks nobody");
    board["provisional"].take()
}

async fn strangers(server: &TestServer) -> Table {
    Table::quick(server.player("Ada").await, server.player("Bob").await, json!({})).await
}

#[tokio::test]
async fn a_first_win_moves_both_ratings_once_as_glicko_2_says() {
    let mut server = TestServer::start();
    let mut table = strangers(&server).await;
    assert!(table.state["x"]["rating"].is_null());
    table.play(&X_WINS).await;
    assert_eq!(
        [&table.state["x"]["rating_change"], &table.state["o"]["rating_change"]],
        [162, -162]
    );
    for _before_and_after_restarts in 0..3 {
        for (player, rating) in [(&table.x, 1662), (&table.o, 1338)] {
            let expected = json!([{ "variant": "classic", "rating": rating, "deviation": 290, "provisional": true, "games": 1 }]);
            assert_eq!(ratings(&server, player).await, expected);
        }
        assert_eq!(leaders(&server, "classic").await[0]["rating"], 1662);
        server.restart();
    }
}

#[tokio::test]
async fn a_rated_game_and_its_rematch_allow_no_takeback() {
    let server = TestServer::start();
    let mut table = strangers(&server).await;
    for _ in 0..2 {
        table.play(&X_WINS[..3]).await;
        table.x.refused("not_allowed", table.deal("offer", "takeback")).await;
        table.play(&X_WINS[3..]).await;
        let winner_s = ratings(&server, &table.x).await;
        table = table.rematch().await;
        assert!(table.state["rated"] == true && table.state["o"]["provisional"] == true);
        assert_eq!(table.state["o"]["rating"], winner_s[0]["rating"]);
    }
}

#[tokio::test]
async fn aborted_and_invited_games_do_not_count() {
    let server = TestServer::start();
    let (mut aborted, mut invited) =
        (strangers(&server).await, Table::open(&server, json!({})).await);
    aborted.play(&[4]).await;
    aborted.o.ok(aborted.message("resign")).await;
    invited.play(&X_WINS).await;
    for player in [&aborted.x, &aborted.o, &invited.x, &invited.o] {
        assert_eq!(ratings(&server, player).await, json!([]));
    }
}

#[tokio::test]
async fn the_leaderboard_orders_ratings_marks_programs_and_tells_equal_names_apart() {
    let server = TestServer::start();
    let program = server.connect().await.hello(json!({ "name": "Sam", "program": true })).await;
    let program_id = program.id().to_owned();
    let mut table = Table::quick(program, server.player("Sam").await, json!({})).await;
    for round in 0..30 {
        let program_wins = round % 3 != 0;
        let x_wins = (table.x.id() == program_id) == program_wins;
        table.play(if x_wins { &X_WINS } else { &O_WINS }).await;
        table = table.rematch().await;
    }
    let board = leaders(&server, "classic").await;
    let [first, second] = &board.as_array().unwrap()[..] else { panic!("{board}") };
    assert!(first["id"] == program_id && first["program"] == true && second["program"].is_null());
    assert!(first["rating"].as_i64() > second["rating"].as_i64() && first["games"] == 30);
    assert!(first["tag"].is_string() && second["tag"].is_string() && first["tag"] != second["tag"]);
    assert_eq!(leaders(&server, "gomoku").await, json!([]));

    table.x.ok(table.message("resign")).await;
    table.x.ok(json!({ "type": "forget" })).await;
    let board = leaders(&server, "classic").await;
    assert!(
        board[0]["id"] == table.o.id() && board[0]["tag"].is_null() && board[1].is_null(),
        "{board}"
    );
}
