//! Signing in on another device.

use serde_json::{Value, json};

use super::{back, friend, get_as, greet, pair};
use crate::NOBODY;
use crate::support::{Client, TestServer};

async fn code(player: &mut Client) -> String {
    player.ok(json!({ "type": "handover" })).await;
    player.next("handover").await["code"].as_str().unwrap().to_owned()
}

fn hello(field: &str, secret: &str) -> Value {
    json!({ "type": "hello", "protocol": 1, field: secret })
}

#[tokio::test]
async fn a_code_gives_a_second_key_once_and_both_keys_go_on_working() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1 })).await;
    table.x.ok(json!({ "type": "handover" })).await;
    let handover = table.x.next("handover").await;
    let code = handover["code"].as_str().unwrap();
    assert_eq!(handover["url"], format!("{}/#handover={code}", server.url()));
    assert!((500_000..=600_000).contains(&handover["expires_in_ms"].as_u64().unwrap()));
    assert!(table.o.drain_of("handover").await.is_empty());

    server.restart();
    let mut phone =
        greet(&server, json!({ "handover": format!(" {} ", code.to_uppercase()) })).await;
    assert!(phone.id() == table.x.id() && phone.token() != table.x.token());
    assert_eq!(phone.welcome["games"], json!([table.id()]));
    phone.ok(table.step(4)).await;
    for _before_and_after_a_restart in 0..2 {
        server.connect().await.refused("bad_token", hello("handover", code)).await;
        for device in [&phone, &table.x] {
            assert_eq!(back(&server, device).await.token(), device.token());
            let history = format!("/api/players/{}/games", phone.id());
            get_as(&server, Some(device.token()), &history).await.expect(200, "History");
        }
        server.restart();
    }
}

#[tokio::test]
async fn a_wrong_code_gets_nobody_in_and_spoils_no_right_one() {
    let server = TestServer::start();
    let mut ada = friend(&server, "Ada").await;
    let (right, mut socket) = (code(&mut ada).await, server.connect().await);
    for wrong in [format!("{}{NOBODY}", ada.id()), NOBODY.repeat(2), "nonsense".into()] {
        socket.refused("bad_token", hello("handover", &wrong)).await;
    }
    socket.refused("bad_token", hello("token", &right)).await;
    assert_eq!(socket.hello(json!({ "handover": right })).await.id(), ada.id());
}

#[tokio::test]
async fn of_several_who_try_one_code_at_once_one_gets_in() {
    let server = TestServer::start();
    let request = hello("handover", &code(&mut friend(&server, "Ada").await).await);
    let attempt = async |_| server.connect().await.request(request.clone()).await;
    let answers = futures::future::join_all((0..6).map(attempt)).await;
    let count =
        |field, value| answers.iter().filter(|answer: &&Value| answer[field] == value).count();
    assert_eq!([count("type", "ok"), count("code", "bad_token")], [1, 5], "{answers:?}");
}

#[tokio::test]
async fn the_ninth_code_ends_the_oldest() {
    let server = TestServer::start();
    let (mut ada, mut codes) = (friend(&server, "Ada").await, Vec::new());
    for _ in 0..9 {
        codes.push(code(&mut ada).await);
    }
    server.connect().await.refused("bad_token", hello("handover", &codes[0])).await;
    for code in &codes[1..] {
        server.connect().await.ok(hello("handover", code)).await;
    }
}

#[tokio::test]
async fn the_21st_further_key_ends_the_oldest_but_never_the_first() {
    let server = TestServer::start();
    let (mut ada, mut tokens) = (friend(&server, "Ada").await, Vec::new());
    for _ in 0..21 {
        let mut device = greet(&server, json!({ "handover": code(&mut ada).await })).await;
        tokens.push(device.token().to_owned());
        device.hang_up().await;
    }
    server.connect().await.refused("bad_token", hello("token", &tokens[0])).await;
    for token in [ada.token(), &tokens[1], &tokens[20]] {
        server.connect().await.ok(hello("token", token)).await;
    }
}

#[tokio::test]
async fn neither_a_code_nor_the_key_that_it_gives_is_stored_or_logged() {
    let mut server = TestServer::with(&["--log", "trace"]);
    let mut ada = friend(&server, "Ada Lovelace").await;
    let (used, unused) = (code(&mut ada).await, code(&mut ada).await);
    let phone = greet(&server, json!({ "handover": used })).await;
    server.kill();
    let kept = String::from_utf8_lossy(&server.stored()).into_owned() + &server.log();
    assert!(kept.contains("Ada Lovelace"));
    for secret in [&used, &unused, phone.token()] {
        assert!(!kept.contains(&secret[NOBODY.len()..]));
    }
}
