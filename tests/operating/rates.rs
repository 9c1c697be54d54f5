//! Each rate, crossed beside a pair at play.

use serde_json::{Value, json};

use crate::bystanders::Scene;
use crate::relay::Relay;
use crate::support::{Client, Response, Table, TestServer, eventually, request};

/// Sends `count` copies at once. The first `burst` must pass, and a later one must be refused.
async fn overdo(client: &mut Client, message: Value, burst: usize, count: usize, what: &str) {
    for number in 0..count {
        let mut message = message.clone();
        message["ref"] = json!(format!("copy {number}"));
        client.send(message).await;
    }
    let refusal = client.until("error", |error| error["code"] == "rate_limited").await;
    let number: usize = refusal["ref"].as_str().unwrap()["copy ".len()..].parse().unwrap();
    let sentence = refusal["message"].as_str().unwrap();
    assert!(number >= burst, "{refusal}");
    let seconds = refusal["retry_after_ms"].as_u64().unwrap().div_ceil(1000);
    assert_eq!(sentence, format!("Too many {what}. Try again in {seconds} s."));
}

/// Repeats a request, whose first `burst` answers must have `status`, until it is limited.
async fn overask(burst: usize, status: u16, mut ask: impl AsyncFnMut() -> Response) {
    for _ in 0..burst {
        assert_eq!(ask().await.status, status);
    }
    let refusal =
        eventually("429", async || Some(ask().await).filter(|it| it.status != status)).await;
    assert_eq!(refusal.expect(429, "error")["code"], "rate_limited");
    let wait = refusal.expect(429, "error")["retry_after_ms"].as_u64().unwrap();
    assert_eq!(refusal.header("retry-after").parse(), Ok(wait.div_ceil(1000).max(1)));
}

async fn get(scene: &Scene, path: &str) -> Response {
    request(scene.door, "GET", path, &[], Vec::new()).await
}

async fn bot_game(client: &mut Client) -> Value {
    client.ok(json!({ "type": "create", "bot": "easy" })).await;
    client.game("playing").await["game"].take()
}

#[tokio::test]
async fn a_class_of_sixty_behind_one_address_notices_no_limit() {
    let server = TestServer::exactly(&[], &[]);
    let lesson = async || {
        for path in ["/", "/", "/api/leaderboard", "/api/leaderboard"] {
            assert_eq!(server.get(path).await.status, 200);
        }
        let mut table = Table::open(&server, json!({})).await;
        let second_tabs = (server.resume(&table.x).await, server.resume(&table.o).await);
        for pupil in [&mut table.x, &mut table.o] {
            pupil.refused("no_such_game", json!({ "type": "join", "invite": "0000-0000" })).await;
        }
        for _ in 0..3 {
            table.x.ok(json!({ "type": "chat", "game": table.id(), "text": "good luck" })).await;
            table.play(&[0, 3, 1, 4, 2]).await;
            assert_eq!(server.get(&format!("/api/games/{}/review", table.id())).await.status, 200);
            table = table.rematch().await;
        }
        (table, second_tabs)
    };
    let _everyone = futures::future::join_all((0..30).map(|_| lesson())).await;
    assert!(!server.get("/metrics").await.text().contains("noughts_limited_total"));
}

#[tokio::test]
async fn messages_on_a_socket() {
    let scene = Scene::with(&[]).await;
    let mut eve = Client::player(scene.door, "Eve").await;
    overdo(&mut eve, json!({ "type": "ping" }), 199, 1000, "messages").await;
    let allowed =
        async || (eve.request(json!({ "type": "ping" })).await["type"] == "ok").then_some(());
    eventually("the socket may speak again", allowed).await;
    scene.crossed(&["messages"]).await;
}

#[tokio::test]
async fn messages_from_an_address_do_not_stop_its_moves() {
    let scene = Scene::without_proxy(&["--people-per-address", "2"]).await;
    let mut eve = scene.server.player("Eve").await;
    let message = json!({ "type": "lobby", "on": false });
    overdo(&mut eve, message, 90, 195, "messages from your address").await;
    scene.crossed(&["address_messages"]).await;
}

#[tokio::test]
async fn chat_counts_across_a_players_sockets() {
    let scene = Scene::with(&[]).await;
    let mut eve = Client::player(scene.door, "Eve").await;
    let line = json!({ "type": "chat", "game": bot_game(&mut eve).await, "text": "buy now" });
    let what = "chat lines and changes of name";
    overdo(&mut eve, line.clone(), 10, 40, what).await;
    overdo(&mut Client::resume(scene.door, eve.token()).await, line, 0, 10, what).await;
    scene.crossed(&["chat"]).await;
}

#[tokio::test]
async fn new_players_by_address_and_by_ipv6_64() {
    let scene = Scene::tight().await;
    let from = async |address| Relay::forwarding_for(address).to(scene.server.addr).await;
    let first = Client::player(from("2001:db8::1").await, "Eve").await;
    Client::player(from("2001:db8::2").await, "Eve").await;
    Client::player(from("2001:db8::3").await, "Eve").await;
    let mut fourth = Client::connect(from("2001:db8::ffff:4").await).await;
    fourth.refused("rate_limited", json!({ "type": "hello", "protocol": 1 })).await;
    fourth.hello(json!({ "token": first.token() })).await;
    Client::player(from("2001:db8:0:1::1").await, "Neighbour").await;
    scene.crossed(&["new_players"]).await;
}

#[tokio::test]
async fn new_games_by_player() {
    let scene = Scene::with(&[]).await;
    let mut eve = Client::player(scene.door, "Eve").await;
    overdo(&mut eve, json!({ "type": "create" }), 30, 100, "new games").await;
    Client::player(scene.door, "Neighbour").await.ok(json!({ "type": "create" })).await;
    scene.crossed(&["player_games"]).await;
}

#[tokio::test]
async fn new_games_by_address() {
    let scene = Scene::tight().await;
    let mut eve = Client::player(scene.door, "Eve").await;
    overdo(&mut eve, json!({ "type": "create" }), 20, 30, "new games from your address").await;
    scene.crossed(&["address_games"]).await;
}

#[tokio::test]
async fn wrong_invites_count_on_sockets_and_over_http_and_right_ones_do_not() {
    let scene = Scene::tight().await;
    let mut host = scene.server.player("Host").await;
    host.ok(json!({ "type": "create", "private": true })).await;
    let invite = host.next("created").await["invite"].take();
    let right = format!("/api/invites/{}", invite.as_str().unwrap());
    let mut eve = Client::player(scene.door, "Eve").await;
    for _ in 0..4 {
        eve.ok(json!({ "type": "join", "invite": invite })).await;
        assert_eq!(get(&scene, &right).await.status, 200);
    }

    eve.refused("already_playing", json!({ "type": "create" })).await;
    eve.refused("no_such_game", json!({ "type": "join", "invite": "0000-0000" })).await;
    overask(1, 404, async || get(&scene, "/api/invites/0000-0001").await).await;
    // Else the answer would still tell a right guess from a wrong one.
    assert_eq!(get(&scene, &right).await.status, 429);
    eve.refused("rate_limited", json!({ "type": "join", "invite": invite })).await;
    scene.crossed(&["wrong_invites"]).await;
}

#[tokio::test]
async fn hints_by_player() {
    let scene = Scene::with(&[]).await;
    let mut eve = Client::player(scene.door, "Eve").await;
    let hint = json!({ "type": "hint", "game": bot_game(&mut eve).await });
    overdo(&mut eve, hint, 10, 40, "hints").await;
    scene.crossed(&["hints"]).await;
}

#[tokio::test]
async fn reviews_by_address_count_each_game_once() {
    let scene = Scene::tight().await;
    let review = async |game: u32| get(&scene, &format!("/api/games/{game:012}/review")).await;
    for _ in 0..12 {
        assert_eq!(review(0).await.status, 404);
    }
    let mut games = 1..;
    overask(9, 404, async || review(games.next().unwrap()).await).await;
    scene.crossed(&["bot_work"]).await;
}

#[tokio::test]
async fn http_requests_stop_neither_health_checks_nor_sockets() {
    let scene = Scene::tight().await;
    overask(30, 200, async || get(&scene, "/").await).await;
    assert_eq!(get(&scene, "/healthz").await.status, 200);
    Client::player(scene.door, "Neighbour").await;
    scene.crossed(&["requests"]).await;
}

#[tokio::test]
async fn uploads_by_address() {
    let scene = Scene::tight().await;
    overask(3, 400, async || request(scene.door, "POST", "/api/records", &[], b"?".into()).await)
        .await;
    scene.crossed(&["address_chores"]).await;
}

#[tokio::test]
async fn new_connections_by_address() {
    let scene = Scene::without_proxy(&["--people-per-address", "1"]).await;
    overask(38, 200, async || scene.server.get("/healthz").await).await;
    scene.crossed(&["connects"]).await;
}
