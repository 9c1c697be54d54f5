//! Players and their tokens: `hello`, `rename` and `forget`.

use serde_json::json;

use crate::support::{Table, TestServer, eventually};
use crate::{NOBODY, X_WINS};

#[tokio::test]
async fn a_new_player_gets_an_id_a_token_and_if_need_be_a_name() {
    let server = TestServer::start();
    let (one, other) = (server.player(" 李 Ada ").await, server.player("李 Ada").await);
    assert_eq!(one.welcome["protocol"], 1);
    assert_eq!([&one, &other].map(|player| &player.welcome["player"]["name"]), ["李 Ada"; 2]);
    assert!(one.id() != other.id() && one.token() != other.token());
    assert!(one.welcome["game"].is_null() && one.welcome["last_game"].is_null());
    let unnamed = server.connect().await.hello(json!({})).await;
    assert_ne!(unnamed.welcome["player"]["name"], "");
}

#[tokio::test]
async fn a_token_is_that_player_again_renamed_if_a_name_is_given() {
    let mut server = TestServer::start();
    let ada = server.player("Ada").await;
    assert_eq!(server.resume(&ada).await.welcome, ada.welcome);
    server.connect().await.hello(json!({ "token": ada.token(), "name": "Countess" })).await;
    server.restart();
    let player = json!({ "id": ada.id(), "name": "Countess" });
    assert_eq!(server.resume(&ada).await.welcome["player"], player);
}

#[tokio::test]
async fn rename_counts_from_the_next_game_on() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    for name in ["", "a\u{202e}b", "a\nb", &"a".repeat(25)] {
        table.x.refused("bad_name", json!({ "type": "rename", "name": name })).await;
    }
    table.x.ok(json!({ "type": "rename", "name": "Countess" })).await;
    let player = json!({ "id": table.x.id(), "name": "Countess" });
    assert_eq!(table.x.next("renamed").await["player"], player);
    let profile = server.get(&format!("/api/players/{}", table.x.id())).await;
    assert_eq!(profile.expect(200, "Profile")["name"], "Countess");
    table.play(&X_WINS).await;
    assert_eq!(table.state["x"]["name"], "Ada");
    assert_eq!(table.rematch().await.state["x"], player);
}

#[tokio::test]
async fn a_program_stays_marked() {
    let server = TestServer::start();
    let program = server.connect().await.hello(json!({ "program": true })).await;
    let mut again = server.resume(&program).await;
    again.ok(json!({ "type": "create" })).await;
    assert_eq!(again.game("waiting").await["x"]["program"], true);
}

#[tokio::test]
async fn forget_deletes_the_player_for_good_but_not_during_a_game() {
    let mut server = TestServer::start();
    let mut table =
        Table::quick(server.player("Ada").await, server.player("Bob").await, json!({})).await;
    let mut second_socket = server.resume(&table.x).await;
    table.x.refused("already_playing", json!({ "type": "forget" })).await;
    table.play(&X_WINS).await;
    table.x.ok(json!({ "type": "forget" })).await;
    for socket in [&mut table.x, &mut second_socket] {
        socket.next("forgotten").await;
        socket.closed().await;
    }
    for _before_and_after_a_restart in 0..2 {
        let hello = json!({ "type": "hello", "protocol": 1, "token": table.x.token() });
        server.connect().await.refused("bad_token", hello).await;
        for route in ["", "/games"] {
            let gone = server.get(&format!("/api/players/{}{route}", table.x.id())).await;
            assert_eq!(gone.expect(404, "error")["code"], "no_such_player");
        }
        let kept = server.get(&format!("/api/players/{}/games", table.o.id())).await;
        assert_eq!(kept.expect(200, "History")["games"][0]["game"], table.id());
        let (game, name) = (&table.state["game"], &table.state["x"]["name"]);
        let nameless = async || (server.game(game).await["x"]["name"] != *name).then_some(());
        eventually("the name is off the game", nameless).await;
        server.restart();
    }
}

#[tokio::test]
async fn a_token_is_neither_stored_nor_logged() {
    let mut server = TestServer::exactly(&[], &[("NOUGHTS_LOG", "trace")]);
    let ada = server.player("Ada Lovelace").await;
    server.resume(&ada).await;
    server.kill();
    let stored = server.stored();
    let (stored, secret) = (String::from_utf8_lossy(&stored), &ada.token()[NOBODY.len()..]);
    assert!(stored.contains("Ada Lovelace") && !stored.contains(secret));
    assert!(!server.log().contains(secret));
}
