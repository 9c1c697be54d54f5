//! Several games at once, and the limits on them.

use serde_json::{Value, json};

use super::{
    about, back, challenge, create, friend, has_games, invite, pair, say, seat, sees, sorted,
    start, take,
};
use crate::support::{Client, Table, TestServer, move_in};

fn seek(variant: &str) -> Value {
    json!({ "type": "seek", "variant": variant, "bot": "none" })
}

async fn play_bot(player: &mut Client) -> Value {
    player.drain().await;
    player.ok(create(json!({ "bot": "easy" }))).await;
    player.until("game", |game| game["status"] == "playing" && game["o"]["bot"] == "easy").await
}

#[tokio::test]
async fn an_invite_stands_while_its_sender_plays_watches_seeks_and_is_away() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    assert_eq!(ada.welcome["games"], json!([]));
    assert!(ada.welcome["features"].as_array().unwrap().contains(&json!("games")));
    let created = invite(&mut ada, json!({ "private": true })).await;
    let against_bot = play_bot(&mut ada).await;
    let others = pair(&server, json!({})).await;
    for request in [others.message("watch"), seek("gomoku"), json!({ "type": "cancel" })] {
        ada.ok(request).await;
    }
    let live = start(ada, friend(&server, "Cy").await, json!({})).await;
    let mut ada = live.x;
    ada.hang_up().await;

    let mut bob = friend(&server, "Bob").await;
    bob.ok(take(&created)).await;
    has_games(&server, &ada, &[&created, &against_bot, &live.state]).await;
    seat(back(&server, &ada).await, bob, &created).await.play(&[4, 0]).await;
}

#[tokio::test]
async fn every_socket_hears_of_every_game_and_may_move_in_it() {
    let server = TestServer::start();
    let mut first = pair(&server, json!({})).await;
    let mut second =
        start(back(&server, &first.x).await, friend(&server, "Cy").await, json!({})).await;
    sees(&mut first.x, &second.state, "playing").await;
    first.x.ok(second.step(4)).await;
    second.both_see(|game| game["moves"] == json!([4])).await;
    second.x.ok(first.step(8)).await;
    first.both_see(|game| game["moves"] == json!([8])).await;
    let heard = second.o.drain().await;
    assert!(heard.iter().all(|message| message["game"] != first.id()), "{heard:?}");
}

#[tokio::test]
async fn a_new_seek_or_bot_game_ends_the_old_one() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let (old, new) = (play_bot(&mut ada).await, play_bot(&mut ada).await);
    assert_eq!(server.game(&old["game"]).await["status"], "over");
    for variant in ["gomoku", "misere"] {
        ada.ok(seek(variant)).await;
    }
    has_games(&server, &ada, &[&new]).await;
    ada.ok(json!({ "type": "lobby" })).await;
    ada.until("lobby", |lobby| lobby["seeks"] == json!([{ "variant": "misere", "count": 1 }]))
        .await;
}

#[tokio::test]
async fn a_seek_that_finds_a_person_ends_the_bot_game_only_if_that_was_a_quick_match() {
    let server = TestServer::start();
    for was_quick in [false, true] {
        let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
        let quick = json!({ "type": "seek", "bot_after_ms": 0 });
        ada.ok(if was_quick { quick } else { create(json!({ "bot": "easy" })) }).await;
        let against_bot = ada.game("playing").await;
        ada.ok(seek("classic")).await;
        has_games(&server, &ada, &[&against_bot]).await;
        bob.ok(seek("classic")).await;
        let found = bob.game("playing").await;
        has_games(&server, &ada, &[&found, &against_bot][..if was_quick { 1 } else { 2 }]).await;
    }
}

#[tokio::test]
async fn a_seek_that_finds_the_bot_ends_the_other_bot_game() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    play_bot(&mut ada).await;
    ada.ok(json!({ "type": "seek", "bot_after_ms": 1 })).await;
    let found = ada.until("game", |game| game["quick"] == true).await;
    has_games(&server, &ada, &[&found]).await;
}

#[tokio::test]
async fn a_join_that_comes_too_late_costs_no_bot_game() {
    let server = TestServer::start();
    let (taken, mut cy) = (pair(&server, json!({})).await, friend(&server, "Cy").await);
    let against_bot = play_bot(&mut cy).await;
    cy.refused("seat_taken", taken.message("join")).await;
    cy.ok(move_in(&against_bot, 4)).await;
}

#[tokio::test]
async fn there_is_one_quick_match_against_a_person_and_other_games_beside_it() {
    let server = TestServer::start();
    let mut table =
        Table::quick(friend(&server, "Ada").await, friend(&server, "Bob").await, json!({})).await;
    table.x.refused("already_playing", seek("gomoku")).await;
    let created = invite(&mut table.x, json!({})).await;
    has_games(&server, &table.x, &[&table.state, &created]).await;
}

#[tokio::test]
async fn fifty_games_are_the_most_and_a_seek_is_one() {
    let server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let bobs = invite(&mut bob, json!({})).await;
    let mut games = Vec::new();
    for _ in 0..49 {
        games.push(invite(&mut ada, json!({ "days": 1 })).await);
    }
    ada.ok(seek("misere")).await;
    ada.refused("not_allowed", create(json!({}))).await;
    ada.ok(json!({ "type": "cancel" })).await;
    ada.ok(create(json!({}))).await;

    let waiting = challenge(&mut bob, ada.id(), json!({})).await;
    let against_bot = create(json!({ "bot": "easy" }));
    for request in
        [create(json!({})), against_bot, take(&bobs), seek("classic"), about("join", &waiting)]
    {
        let answer = ada.request(request).await;
        assert!(
            answer["code"] == "not_allowed" && answer["message"].to_string().contains("50"),
            "{answer}"
        );
    }
    // Her own invite is counted already.
    bob.ok(take(&games[0])).await;
    ada.ok(about("resign", &games[1])).await;
    ada.ok(about("join", &waiting)).await;
}

#[tokio::test]
async fn a_welcome_brings_50_games_with_full_chat_and_10_challenges() {
    let mut server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let line = |number: usize| format!("{number:02}{}", "🙂".repeat(138));
    let mut games = Vec::new();
    for _ in 0..50 {
        let created = invite(&mut ada, json!({ "days": 3, "variant": "20x20x5" })).await;
        bob.ok(take(&created)).await;
        games.push(created);
    }
    ada.hang_up().await;
    for game in &games {
        for number in 0..50 {
            bob.ok(say(game, &line(number))).await;
        }
        bob.drain().await;
    }
    for _ in 0..10 {
        games.push(
            challenge(&mut friend(&server, "Cy").await, ada.id(), json!({ "days": 1 })).await,
        );
    }

    for _before_and_after_a_restart in 0..2 {
        let mut ada = back(&server, &ada).await;
        let listed = sorted(ada.welcome["games"].as_array().unwrap());
        assert_eq!(listed, sorted(games.iter().map(|game| &game["game"])));
        let heard = ada.drain().await;
        for (index, game) in games.iter().enumerate() {
            let of = |kind: &'static str| {
                heard.iter().filter(move |it| it["game"] == game["game"] && it["type"] == kind)
            };
            assert!(of("game").count() > 0 && of("presence").count() > 0, "game {index}");
            let lines: Vec<_> = of("chat").map(|chat| chat["text"].as_str().unwrap()).collect();
            let said = if index < 50 { 0..50 } else { 0..0 };
            assert!(
                lines == Vec::from_iter(said.map(line)),
                "game {index} has {} lines",
                lines.len()
            );
        }
        server.restart();
    }
}

#[tokio::test]
async fn a_waiting_game_comes_again_as_created_then_game_then_presence() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let invites = [invite(&mut ada, json!({})).await, invite(&mut ada, json!({ "days": 2 })).await];
    let heard = back(&server, &ada).await.drain().await;
    for created in &invites {
        let own: Vec<_> =
            heard.iter().filter(|message| message["game"] == created["game"]).collect();
        assert_eq!(own[0]["invite"], created["invite"]);
        assert_eq!([&own[1]["type"], &own[2]["type"]], ["game", "presence"]);
    }
}

#[tokio::test]
async fn a_rematch_offer_stands_while_its_maker_does_other_things() {
    let server = TestServer::start();
    let mut table = pair(&server, json!({})).await;
    table.play(&crate::X_WINS).await;
    table.x.ok(table.deal("offer", "rematch")).await;
    invite(&mut table.x, json!({})).await;
    play_bot(&mut table.x).await;
    table.o.ok(table.deal("accept", "rematch")).await;
    super::follow(table).await.play(&[4]).await;
}

#[tokio::test]
async fn a_player_can_read_their_unfinished_games_without_being_there() {
    let server = TestServer::start();
    let (mut ada, mut bob) = (friend(&server, "Ada").await, friend(&server, "Bob").await);
    let (live, slow) =
        (invite(&mut ada, json!({})).await, invite(&mut ada, json!({ "days": 1 })).await);
    let waiting = super::challenge(&mut bob, ada.id(), json!({})).await;
    let (path, token) = (format!("/api/players/{}/unfinished", ada.id()), ada.token().to_owned());
    drop(ada);
    let listed = super::get_as(&server, Some(&token), &path).await.expect(200, "History");
    let ids = listed["games"].as_array().unwrap().iter().map(|game| &game["game"]);
    assert_eq!(
        super::sorted(ids),
        super::sorted([&live, &slow, &waiting].map(|game| &game["game"]))
    );
    for stranger in [None, Some(bob.token())] {
        assert_eq!(super::get_as(&server, stranger, &path).await.status, 401);
    }
}
