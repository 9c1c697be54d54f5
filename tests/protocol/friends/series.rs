//! Best-of matches.

use serde_json::json;

use super::{crash, create, follow, friend, has_games, pair};
use crate::support::TestServer;
use crate::{DRAWN, O_WINS, X_WINS};

#[tokio::test]
async fn marks_alternate_until_the_lead_cannot_be_caught() {
    let mut server = TestServer::start();
    for fields in [json!({ "best_of": 3 }), json!({ "best_of": 3, "days": 1 })] {
        let mut table = pair(&server, fields).await;
        let ada = table.x.id().to_owned();
        let start = json!({ "best_of": 3, "number": 1, "score": { "x": 0, "o": 0, "draws": 0 } });
        assert_eq!(table.state["series"], start);
        table.play(&X_WINS).await;
        assert!(table.state["next"].is_string() && table.state["series"]["over"].is_null());

        let mut table = follow(table).await;
        crash(&mut server, &mut table).await;
        let second = json!({ "best_of": 3, "number": 2, "score": { "x": 0, "o": 1, "draws": 0 } });
        assert!(table.both_see(|_| true).await["series"] == second && table.o.id() == ada);
        table.play(&O_WINS).await;
        let series = &table.state["series"];
        assert!(
            series["over"] == true && series["winner"] == ada && series["score"]["o"] == 2,
            "{series}"
        );
        assert!(table.state["next"].is_null());
        has_games(&server, &table.x, &[]).await;
    }
}

#[tokio::test]
async fn draws_count_as_games_so_a_match_may_be_won_by_one_or_end_level() {
    let server = TestServer::start();
    for (last, is_won) in [(&X_WINS[..], true), (&DRAWN, false)] {
        let mut table = pair(&server, json!({ "best_of": 3 })).await;
        for _ in 0..2 {
            table.play(&DRAWN).await;
            table = follow(table).await;
        }
        table.play(last).await;
        let series = &table.state["series"];
        assert!(series["number"] == 3 && series["over"] == true && table.state["next"].is_null());
        assert_eq!(series["winner"].as_str(), is_won.then(|| table.x.id()));
    }
}

#[tokio::test]
async fn a_resignation_loses_one_game_and_aborting_a_later_one_loses_the_match() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({ "best_of": 5 })).await;
    table.play(&[4, 0]).await;
    table.o.ok(table.message("resign")).await;
    let mut table = follow(table).await;
    table.x.ok(table.message("resign")).await;
    assert_eq!(table.result().await["reason"], "aborted");
    let series = &table.state["series"];
    assert!(
        series["over"] == true && series["winner"] == table.o.id() && table.state["next"].is_null()
    );

    let mut unbegun = pair(&server, json!({ "best_of": 5 })).await;
    unbegun.x.ok(unbegun.message("resign")).await;
    unbegun.result().await;
    assert!(unbegun.state["series"]["over"] == true && unbegun.state["series"]["winner"].is_null());
}

#[tokio::test]
async fn a_claim_wins_the_whole_match() {
    let server = TestServer::with(&["--grace", "50ms"]);
    let mut table = pair(&server, json!({ "best_of": 9 })).await;
    table.play(&[4, 0]).await;
    table.o.hang_up().await;
    table.x.sees("o", "gone").await;
    table.x.ok(table.message("claim")).await;
    let over = table.x.game("over").await;
    assert!(over["series"]["winner"] == table.x.id() && over["next"].is_null(), "{over}");
}

#[tokio::test]
async fn a_new_match_has_its_own_score_within_that_of_all_the_rematches() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({ "best_of": 3 })).await;
    table.play(&X_WINS).await;
    let mut table = follow(table).await;
    table.play(&O_WINS).await;
    let state = table.rematch().await.state;
    assert!(state["series"]["number"] == 1 && state["series"]["best_of"] == 3, "{state}");
    assert_eq!(state["series"]["score"], json!({ "x": 0, "o": 0, "draws": 0 }));
    assert_eq!(state["score"]["x"].as_u64().unwrap() + state["score"]["o"].as_u64().unwrap(), 2);
}

#[tokio::test]
async fn it_has_3_5_7_or_9_games_and_may_be_against_the_bot() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    for games in [0, 1, 2, 4, 11] {
        ada.refused("bad_message", create(json!({ "best_of": games }))).await;
    }
    ada.ok(create(json!({ "best_of": 7, "bot": "easy" }))).await;
    let first = ada.game("playing").await;
    ada.ok(crate::support::move_in(&first, 4)).await;
    ada.until("game", |game| game["moves"][1].is_number()).await;
    ada.ok(super::about("resign", &first)).await;
    let second = ada.until("game", |game| game["series"]["number"] == 2).await;
    assert!(second["x"]["bot"] == "easy" && second["series"]["score"]["x"] == 1, "{second}");
}
