//! Finding people with `who`, hiding from it, and the record between two.

use serde_json::{Value, json};

use super::{back, friend, get_as, greet, pair, start, who};
use crate::support::TestServer;
use crate::{DRAWN, NOBODY, O_WINS, X_WINS};

fn names(players: &[Value]) -> Vec<&str> {
    players.iter().map(|player| player["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn past_opponents_come_first_online_or_not_and_then_whoever_is_here() {
    let mut server = TestServer::start();
    let mut table =
        start(friend(&server, "Ada").await, friend(&server, "Zoe").await, json!({})).await;
    table.play(&X_WINS).await;
    friend(&server, "Stranger").await;
    server.restart();
    let mut ada = back(&server, &table.x).await;
    let program = greet(&server, json!({ "name": "Abacus", "program": true })).await;
    let expected = [
        json!({ "id": table.o.id(), "name": "Zoe", "online": false, "met": true }),
        json!({ "id": program.id(), "name": "Abacus", "online": true, "program": true }),
    ];
    assert_eq!(who(&mut ada, None, |all| all.len() >= 2).await, expected);

    let _zoe = greet(&server, json!({ "token": table.o.token(), "name": "Zed" })).await;
    let all = who(&mut ada, None, |all| all[0]["online"] == true).await;
    assert_eq!(names(&all), ["Zed", "Abacus"]);
}

#[tokio::test]
async fn a_name_keeps_those_who_have_it_anywhere_in_any_case() {
    let server = TestServer::start();
    let mut table =
        start(friend(&server, "Ada").await, friend(&server, "Émile Zola").await, json!({})).await;
    table.play(&X_WINS).await;
    table.o.hang_up().await;
    let mut here = Vec::new();
    for name in ["ÉMILIE", "Ольга", "100% Bob"] {
        here.push(friend(&server, name).await);
    }
    who(&mut table.x, None, |all| all.len() == 4).await;
    for (typed, found) in [
        ("émil", &["Émile Zola", "ÉMILIE"][..]),
        (" zOLA ", &["Émile Zola"]),
        ("ЛЬГ", &["Ольга"]),
        ("%", &["100% Bob"]),
        ("_", &[]),
        ("q\0", &[]),
        ("Ada", &[]),
    ] {
        assert_eq!(names(&who(&mut table.x, Some(typed), |_| true).await), found, "{typed}");
    }
}

#[tokio::test]
async fn it_lists_fifty_and_tells_equal_names_apart() {
    let server = TestServer::start();
    let (mut ada, mut crowd) = (friend(&server, "Ada").await, Vec::new());
    for name in ["Sam"; 55].into_iter().chain(["Zoe"]) {
        crowd.push(friend(&server, name).await);
    }
    assert!(who(&mut ada, Some("zo"), |all| all.len() == 1).await[0]["tag"].is_null());
    let sams = who(&mut ada, Some("sam"), |all| all.len() >= 50).await;
    let mut tags = super::sorted(sams.iter().map(|sam| &sam["tag"]));
    tags.dedup();
    assert_eq!([sams.len(), tags.len()], [50; 2]);
}

#[tokio::test]
async fn it_names_a_public_game_in_play_and_no_private_one() {
    let server = TestServer::start();
    let (private, public) =
        (pair(&server, json!({ "private": true })).await, pair(&server, json!({})).await);
    let playing = |all: &[Value]| all.iter().filter(|it| it["game"] == public.id()).count();
    let all =
        who(&mut friend(&server, "Cy").await, None, |all| all.len() == 4 && playing(all) == 2)
            .await;
    assert!(!json!(all).to_string().contains(private.id()));
}

#[tokio::test]
async fn a_hidden_player_is_kept_from_strangers_until_they_say_otherwise() {
    let mut server = TestServer::start();
    let hidden = greet(&server, json!({ "name": "Shy", "hidden": true })).await;
    let mut table = start(hidden, friend(&server, "Bob").await, json!({ "private": true })).await;
    table.play(&X_WINS).await;
    server.restart();
    let (mut shy, mut bob) = (back(&server, &table.x).await, back(&server, &table.o).await);
    assert_eq!(shy.welcome["hidden"], true);
    let mut cy = friend(&server, "Cy").await;
    assert_eq!(names(&who(&mut cy, None, |all| !all.is_empty()).await), ["Bob"]);
    assert!(who(&mut cy, Some("Shy"), |_| true).await.is_empty());
    assert_eq!(who(&mut bob, Some("Shy"), |_| true).await[0]["met"], true);

    for (on, listed) in [(false, 2), (true, 1)] {
        shy.ok(json!({ "type": "hide", "on": on })).await;
        who(&mut cy, None, |all| all.len() == listed).await;
    }
    let shown = greet(&server, json!({ "token": shy.token(), "hidden": false })).await;
    assert!(shown.welcome["hidden"].is_null());
    who(&mut cy, None, |all| all.len() == 2).await;
}

#[tokio::test]
async fn the_record_between_two_counts_private_games_only_for_them() {
    let mut server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    for (fields, cells) in [
        (json!({}), &X_WINS[..]),
        (json!({ "days": 1 }), &DRAWN),
        (json!({ "variant": "misere" }), &O_WINS),
        (json!({ "private": true }), &O_WINS),
        (json!({}), &[]),
    ] {
        let mut table = start(ada, bob, fields).await;
        table.play(cells).await;
        if cells.is_empty() {
            table.x.ok(table.message("resign")).await;
        }
        (ada, bob) = (table.x, table.o);
    }
    let mut elsewhere = start(ada, friend(&server, "Cy").await, json!({})).await;
    elsewhere.play(&X_WINS).await;
    let (ada, cy) = (elsewhere.x, elsewhere.o);

    let path = |one: &str, other: &str| format!("/api/players/{one}/versus/{other}");
    for _before_and_after_a_restart in 0..2 {
        for (asker, losses) in [(None, 0), (Some(&cy), 0), (Some(&ada), 1), (Some(&bob), 1)] {
            let token = asker.map(|asker| asker.token());
            let variants = json!([
                { "variant": "classic", "wins": 1, "draws": 1, "losses": losses },
                { "variant": "misere", "wins": 1, "draws": 0, "losses": 0 },
            ]);
            let expected = json!({ "wins": 2, "draws": 1, "losses": losses, "variants": variants });
            assert_eq!(
                get_as(&server, token, &path(ada.id(), bob.id())).await.expect(200, "Versus"),
                expected
            );
            let other_side = get_as(&server, token, &path(bob.id(), ada.id())).await.json();
            assert!(other_side["losses"] == 2 && other_side["wins"] == losses, "{other_side}");
        }
        server.restart();
    }
    let none = json!({ "wins": 0, "draws": 0, "losses": 0, "variants": [] });
    assert_eq!(server.get(&path(bob.id(), cy.id())).await.expect(200, "Versus"), none);
    assert_eq!(
        server.get(&path(NOBODY, ada.id())).await.expect(404, "error")["code"],
        "no_such_player"
    );
    let forged = format!("{}{NOBODY}{NOBODY}", ada.id());
    get_as(&server, Some(&forged), &path(ada.id(), bob.id())).await.expect(401, "error");
}

#[tokio::test]
async fn blocking_a_hidden_stranger_does_not_show_where_they_are() {
    let server = TestServer::start();
    let hidden = super::greet(&server, json!({ "hidden": true })).await;
    let mut curious = super::friend(&server, "Cy").await;
    curious.ok(super::block(&hidden)).await;
    curious.ok(json!({ "type": "who" })).await;
    let listed = curious.next("players").await["players"][0].take();
    assert!(listed["blocked"] == true && listed["online"] == false, "{listed}");
}
