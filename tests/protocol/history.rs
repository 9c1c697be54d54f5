//! Finished games: a player's history, records, pictures and reviews.

use serde_json::{Value, json};

use crate::X_WINS;
use crate::support::{Table, TestServer, eventually, request};

async fn finished(server: &TestServer, terms: Value, moves: &[i64]) -> Table {
    let mut table = Table::open(server, terms).await;
    table.play(moves).await;
    if table.state["status"] != "over" {
        table.o.ok(table.message("resign")).await;
        table.result().await;
    }
    table
}

#[tokio::test]
async fn history_is_paged_newest_first_and_a_cursor_outlasts_new_games_and_a_restart() {
    let mut server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let mut played = Vec::new();
    for _ in 0..5 {
        table.play(&X_WINS).await;
        played.insert(0, json!(table.id()));
        table = table.rematch().await;
    }
    let route = format!("/api/players/{}/games?limit=2", table.o.id());
    let mut pages = vec![server.get(&route).await.expect(200, "History")];
    table.play(&X_WINS).await;
    server.restart();
    while let Some(cursor) = pages.last().unwrap()["next"].as_str() {
        pages.push(server.get(&format!("{route}&before={cursor}")).await.expect(200, "History"));
    }
    let games = pages.iter().flat_map(|page| page["games"].as_array().unwrap());
    assert_eq!(games.map(|game| game["game"].clone()).collect::<Vec<_>>(), played);
    assert_eq!((pages.len(), &pages[0]["games"][0]["moves"]), (3, &json!(X_WINS)));
}

#[tokio::test]
async fn a_private_game_is_listed_only_with_the_player_s_own_token() {
    let server = TestServer::start();
    let table = finished(&server, json!({ "private": true }), &X_WINS).await;
    let route = format!("/api/players/{}/games", table.x.id());
    let with = async |token: &str| {
        let bearer = format!("Bearer {token}");
        request(server.next_addr(), "GET", &route, &[("authorization", &bearer)], Vec::new()).await
    };
    assert_eq!(with(table.x.token()).await.expect(200, "History")["games"][0]["game"], table.id());
    assert_eq!(server.get(&route).await.expect(200, "History")["games"], json!([]));
    let forged = format!("{}{}", table.x.id(), "0".repeat(24));
    for token in [server.player("Eve").await.token(), &forged] {
        assert!(!with(token).await.text().contains(table.id()));
    }
}

#[tokio::test]
async fn a_game_is_served_as_a_picture_and_as_a_record_that_uploads_again() {
    let server = TestServer::start();
    let table = finished(&server, json!({ "variant": "4x5x4" }), &[6, 19, 4]).await;
    let picture = server.get(&format!("/api/games/{}.svg", table.id())).await;
    assert!(picture.header("content-type").starts_with("image/svg+xml"));
    assert!(picture.text().starts_with("<svg") && picture.text().contains("X wins by resignation"));

    let record = server.get(&format!("/api/games/{}.txt", table.id())).await;
    assert!(record.header("content-type").starts_with("text/plain"));
    assert!(record.text().ends_with("Result: X wins by resignation\n\n1. b2 e4\n2. e1\n"));
    let replay = server.post("/api/records", record.body).await.expect(200, "Replay");
    assert_eq!([&replay["x"], &replay["o"]], ["Ada", "Bob"]);
    for field in ["variant", "board", "moves", "result"] {
        assert_eq!(replay[field], table.state[field]);
    }
}

#[tokio::test]
async fn a_solved_game_is_reviewed_exactly_once_it_is_over() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let route = format!("/api/games/{}/review", table.id());
    table.play(&[0, 1]).await;
    server.get(&route).await.expect(409, "error");
    table.play(&[4, 8, 6, 2, 3]).await;
    let review = server.get(&route).await.expect(200, "Review");
    let moves = review["moves"].as_array().unwrap();
    assert_eq!(
        moves[0],
        json!({ "cell": 0, "verdict": "best", "best": [0, 1, 2, 3, 4, 5, 6, 7, 8], "value": 0.0 })
    );
    assert!(moves[1]["verdict"] == "blunder" && moves[1]["best"] == json!([4]), "{review}");
    assert!(moves[1]["cell"] == 1 && moves[1]["value"] == 1.0, "{review}");
    assert!(moves.len() == 7 && moves[2..].iter().all(|judged| judged["verdict"] == "best"));
    assert!(review["exact"] == true && review["turning_point"] == 1, "{review}");
    assert!(review["summary"].as_str().unwrap().contains("b1"), "{review}");
}

#[tokio::test]
async fn the_engine_s_review_shows_progress_and_is_then_kept() {
    let server = TestServer::start();
    let moves = [112, 0, 113, 14, 114, 210, 115, 224, 116];
    let table = finished(&server, json!({ "variant": "gomoku" }), &moves).await;
    let route = format!("/api/games/{}/review", table.id());
    let hasty = format!("{route}?wait=false");
    // Each node makes its own estimate.
    let get = async |path| request(server.addr, "GET", path, &[], Vec::new()).await;
    assert_eq!(get(&hasty).await.expect(202, "ReviewProgress")["total"], moves.len());
    let ready = async || Some(get(&hasty).await).filter(|response| response.status != 202);
    let review = eventually("the review is ready", ready).await.expect(200, "Review");
    let judged = review["moves"].as_array().unwrap();
    assert!(review["exact"] == false && judged.iter().map(|judged| &judged["cell"]).eq(&moves));
    assert!(judged.iter().any(|judged| judged["verdict"] == "blunder"), "{review}");
    assert_eq!(get(&route).await.json(), review);
}
