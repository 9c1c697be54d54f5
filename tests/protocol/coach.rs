//! Analysis, verdicts, and reviews of games that the server does not hold.

use serde_json::{Value, json};

use crate::support::{Table, TestServer, request};

#[tokio::test]
async fn analysis_is_exact_where_the_game_is_solved_and_says_where_it_is_not() {
    let server = TestServer::start();
    let analysis = async |query: &str| {
        server.get(&format!("/api/analysis?{query}")).await.expect(200, "Analysis")
    };
    let solved = analysis("variant=classic&moves=4").await;
    let values = Vec::from_iter(
        solved["cells"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| (cell["cell"].as_u64().unwrap(), cell["value"].as_f64().unwrap())),
    );
    assert_eq!(
        values,
        [(0, 0.0), (2, 0.0), (6, 0.0), (8, 0.0), (1, -1.0), (3, -1.0), (5, -1.0), (7, -1.0)]
    );
    assert_eq!(solved["exact"], true);
    assert_eq!(analysis("moves=0,3,1,4,2").await, json!({ "exact": true, "cells": [] }));

    let three = analysis("variant=gomoku&moves=112,0,113,224,114,14").await;
    let best = &three["cells"][0];
    assert!(
        three["exact"] == false && [111, 115].map(Value::from).contains(&best["cell"]),
        "{three}"
    );
    assert!(best["value"] == 1.0 && best["proven"] == true && best["moves"] == 3, "{three}");
    for (query, code) in
        [("moves=4,4", "occupied"), ("variant=chess", "bad_variant"), ("moves=b2", "bad_message")]
    {
        assert_eq!(server.get(&format!("/api/analysis?{query}")).await.json()["code"], code);
    }
}

#[tokio::test]
async fn a_game_gets_the_same_review_by_its_id_and_by_its_moves() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    table.play(&[4, 1, 7]).await;
    table.o.ok(table.message("resign")).await;
    let held = server.get(&format!("/api/games/{}/review", table.id())).await.expect(200, "Review");
    assert!(held["turning_point"] == 1 && held["moves"][1]["value"] == 1.0, "{held}");
    assert_eq!(server.get("/api/review?moves=4,1,7&winner=x&reason=resigned").await.json(), held);
    assert_eq!(server.get("/api/review?moves=4,1,7").await.json()["turning_point"], 2);
    assert_eq!(server.get("/api/review?moves=4&opening_stones=4").await.status, 400);

    assert_eq!(
        server.get("/api/verdict?moves=4,1").await.expect(200, "ReviewedMove"),
        held["moves"][1]
    );
    assert_eq!(server.get("/api/verdict?moves=4,1,0,8,6,3").await.json()["lost"], true);
    assert_eq!(server.get("/api/verdict").await.status, 400);
}

#[tokio::test]
async fn an_upload_keeps_its_result_and_a_file_of_many_games_lists_them() {
    let server = TestServer::start();
    let upload = async |query: &str, file: &str| {
        request(server.addr, "POST", &format!("/api/records{query}"), &[], file.into()).await
    };
    for (stated, result) in [
        ("X wins", json!({ "winner": "x", "reason": "resigned" })),
        ("Draw", json!({ "reason": "agreed" })),
    ] {
        let replay = upload("", &format!("Result: {stated}\nb2 a1")).await.expect(200, "Replay");
        assert!(
            replay["result"] == result
                && replay["unexplained"] == true
                && replay["result_text"] == stated,
            "{replay}"
        );
    }
    let file = "(;GM[4];B[hh];W[hh])(;GM[4]PB[Ada];B[hh])(;GM[4]RU[Renju]RE[W+R];B[aa])";
    let listed = upload("", file).await.expect(200, "Replay");
    assert_eq!(
        (&listed["x"], &listed["games"][1]),
        (&json!("Ada"), &json!("Ada v O, gomoku, 1 move. Unfinished"))
    );
    assert_eq!(upload("?game=3", file).await.json()["unjudged"], "renju");
    for (number, why) in [(1, "already taken"), (4, "from 1 to 3"), (0, "from 1 to 3")] {
        assert!(upload(&format!("?game={number}"), file).await.text().contains(why));
    }
}
