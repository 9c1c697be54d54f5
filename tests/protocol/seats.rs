//! Opening a game and taking its seats: `create`, `join` and `cancel`.

use serde_json::{Value, json};

use crate::support::{Client, Table, TestServer};
use crate::{NOBODY, X_WINS};

/// A new player, and the `created` of their waiting game.
pub(crate) async fn host(server: &TestServer, mut fields: Value) -> (Client, Value) {
    let mut host = server.player("Host").await;
    fields["type"] = json!("create");
    host.ok(fields).await;
    let created = host.next("created").await;
    (host, created)
}

pub(crate) fn join_by(field: &str, created: &Value) -> Value {
    json!({ "type": "join", field: created[field] })
}

#[tokio::test]
async fn create_gives_an_invite_then_a_waiting_game_and_both_again_on_return() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    ada.ok(json!({ "type": "create", "mark": "o", "private": true, "starter": "alternate" })).await;
    let mut again = server.resume(&ada).await;
    for socket in [&mut ada, &mut again] {
        let mut heard = socket.drain().await;
        heard.retain(|message| message["type"] != "presence");
        let [created, game] = &heard[..] else { panic!("{heard:?}") };
        let invite = created["invite"].as_str().unwrap();
        assert!(invite.len() == 9 && &invite[4..5] == "-" && invite == invite.to_uppercase());
        assert_eq!(created["url"], format!("{}/join/{invite}", server.url()));
        let expected = json!({
            "type": "game", "game": created["game"], "seq": game["seq"], "variant": "classic",
            "rows": 3, "cols": 3, "status": "waiting", "starter": "alternate", "private": true,
            "o": socket.welcome["player"], "board": ".........", "moves": [],
            "score": { "x": 0, "o": 0, "draws": 0 },
        });
        assert_eq!(*game, expected);
    }
    assert!(again.welcome["game"].is_string());
}

#[tokio::test]
async fn a_random_mark_is_sometimes_each() {
    let server = TestServer::start();
    let mut times_x = 0;
    for _ in 0..32 {
        let (mut host, _) = host(&server, json!({ "mark": "random" })).await;
        times_x += u32::from(host.game("waiting").await["x"].is_object());
    }
    assert!((1..32).contains(&times_x));
}

#[tokio::test]
async fn wrong_terms_are_refused_in_the_order_of_codes_even_during_a_game() {
    let server = TestServer::start();
    let mut table = Table::open(&server, json!({})).await;
    let short = json!({ "initial_ms": 999 });
    for kind in ["create", "seek"] {
        for (code, mut message) in [
            ("bad_message", json!({ "variant": 5, "clock": short })),
            ("bad_variant", json!({ "variant": "21x3x3", "clock": short, "bot": "?" })),
            ("bad_clock", json!({ "clock": short, "bot": "?" })),
            ("bad_clock", json!({ "clock": { "initial_ms": 10_800_001 } })),
            ("bad_clock", json!({ "clock": { "initial_ms": 1000, "increment_ms": 60_001 } })),
            ("bad_level", json!({ "bot": "?" })),
            ("already_playing", json!({})),
        ] {
            message["type"] = json!(kind);
            table.x.refused(code, message).await;
        }
    }
}

#[tokio::test]
async fn a_private_game_is_joined_only_by_its_invite_however_typed() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({ "private": true })).await;
    let mut bob = server.player("Bob").await;
    bob.refused("no_such_game", json!({ "type": "join", "invite": "0000-0000" })).await;
    bob.refused("no_such_game", json!({ "type": "join", "game": NOBODY })).await;
    bob.refused("bad_message", json!({ "type": "join" })).await;
    assert_eq!(bob.request(join_by("game", &created)).await["type"], "error");
    let invite = created["invite"].as_str().unwrap().to_lowercase();
    let typed = invite.replace('-', "").replace('0', "O").replace('1', "l");
    bob.ok(json!({ "type": "join", "invite": typed })).await;
    let game = host.game("playing").await;
    assert_eq!((&game["o"], &game["turn"]), (&bob.welcome["player"], &json!("x")));
    assert!(bob.drain_of("created").await.is_empty());
}

#[tokio::test]
async fn of_many_who_join_at_once_one_is_seated() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({})).await;
    let mut guests = futures::future::join_all((0..8).map(|_| server.player("Guest"))).await;
    let tries = guests.iter_mut().map(|guest| guest.request(join_by("game", &created)));
    let answers = futures::future::join_all(tries).await;
    assert_eq!(answers.iter().filter(|answer| answer["code"] == "seat_taken").count(), 7);
    let seated = &mut guests[answers.iter().position(|answer| answer["type"] == "ok").unwrap()];
    assert_eq!(host.game("playing").await["o"]["id"], seated.id());

    seated.drain().await;
    seated.ok(join_by("invite", &created)).await;
    assert_eq!(seated.game("playing").await["game"], created["game"]);
}

#[tokio::test]
async fn join_is_refused_in_the_order_of_codes() {
    let server = TestServer::start();
    let (mut busy, mut full) =
        (Table::open(&server, json!({})).await, Table::open(&server, json!({})).await);
    busy.x.refused("no_such_game", json!({ "type": "join", "game": NOBODY })).await;
    busy.x.refused("already_playing", full.message("join")).await;
    full.play(&X_WINS).await;
    let mut late = server.player("Late").await;
    late.refused("seat_taken", full.message("join")).await;
    let (mut host, created) = host(&server, json!({})).await;
    host.ok(json!({ "type": "cancel" })).await;
    late.refused("game_over", join_by("game", &created)).await;
}

#[tokio::test]
async fn cancel_aborts_a_waiting_game_and_is_too_late_once_it_starts() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({})).await;
    host.ok(json!({ "type": "cancel" })).await;
    assert_eq!(host.next("cancelled").await["game"], created["game"]);
    assert_eq!(host.game("over").await["result"], json!({ "reason": "aborted" }));
    host.refused("not_allowed", json!({ "type": "cancel" })).await;
    Table::open(&server, json!({}))
        .await
        .x
        .refused("not_allowed", json!({ "type": "cancel" }))
        .await;
}

#[tokio::test]
async fn a_successful_request_replaces_a_seek_a_waiting_game_or_a_bot_game() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    ada.ok(json!({ "type": "seek", "bot": "none" })).await;
    ada.ok(json!({ "type": "create" })).await;
    assert_eq!(ada.next("cancelled").await, json!({ "type": "cancelled", "replaced": true }));
    let waiting = ada.game("waiting").await;

    ada.refused("no_such_game", json!({ "type": "join", "game": NOBODY })).await;
    assert_eq!(server.resume(&ada).await.welcome["game"], waiting["game"]);

    ada.ok(json!({ "type": "create", "bot": "easy" })).await;
    assert_eq!(ada.next("cancelled").await["game"], waiting["game"]);
    let against_bot = ada.game("playing").await;

    let (_host, created) = host(&server, json!({})).await;
    ada.ok(join_by("invite", &created)).await;
    for replaced in [waiting, against_bot] {
        assert_eq!(server.game(&replaced["game"]).await["result"], json!({ "reason": "aborted" }));
    }
    assert_eq!(server.resume(&ada).await.welcome["game"], created["game"]);
}
