//! `forget` removes all that several games have added.

use serde_json::json;

use super::{
    about, back, block, challenge, create, friend, greet, has_games, invite, pair, say, start,
    take, who, with,
};
use crate::X_WINS;
use crate::support::{PushService, TestServer, eventually};

#[tokio::test]
async fn it_waits_for_the_end_of_a_slow_game_too() {
    let mut server = TestServer::start();
    let table = pair(&server, json!({ "days": 1 })).await;
    server.restart();
    server.resume(&table.x).await.refused("already_playing", json!({ "type": "forget" })).await;
}

#[tokio::test]
async fn invites_challenges_keys_codes_chat_and_the_place_in_lists_all_go() {
    let mut server = TestServer::start();
    let mut table = pair(&server, json!({ "days": 1, "rated": true })).await;
    table.x.ok(say(&table.state, "from Ada")).await;
    table.o.ok(say(&table.state, "from Bob")).await;
    table.play(&X_WINS).await;
    table.x.ok(table.message("propose")).await;
    let (game, mut ada, mut bob) = (table.state, table.x, table.o);
    let created = invite(&mut ada, json!({ "days": 1 })).await;
    let sent = challenge(&mut ada, bob.id(), json!({ "days": 1 })).await;
    let received = challenge(&mut bob, ada.id(), json!({ "days": 1 })).await;
    let mut cy = friend(&server, "Cy").await;
    cy.ok(block(&ada)).await;
    let mut codes = Vec::new();
    for _ in 0..2 {
        ada.ok(json!({ "type": "handover" })).await;
        codes.push(ada.next("handover").await["code"].take());
    }
    let mut phone = greet(&server, json!({ "handover": codes[0] })).await;

    ada.ok(json!({ "type": "forget" })).await;
    phone.next("forgotten").await;
    let ended = [bob.next("cancelled").await, bob.next("cancelled").await];
    assert_eq!(
        super::sorted(ended.iter().map(|it| &it["game"])),
        super::sorted([&sent["game"], &received["game"]])
    );
    for _before_and_after_a_restart in 0..2 {
        for secret in
            [json!({ "token": phone.token(), "name": "Ada" }), json!({ "handover": codes[1] })]
        {
            let hello = with(json!({ "type": "hello", "protocol": 1 }), secret);
            server.connect().await.refused("bad_token", hello).await;
        }
        has_games(&server, &bob, &[]).await;
        let (mut bob, mut cy) = (back(&server, &bob).await, back(&server, &cy).await);
        for asker in [&mut bob, &mut cy] {
            who(asker, None, |all| all.iter().all(|it| it["id"] != ada.id())).await;
        }
        for request in [take(&created), about("propose", &game)] {
            assert_eq!(bob.request(request).await["type"], "error");
        }
        bob.refused("no_such_player", create(json!({ "opponent": ada.id() }))).await;
        bob.ok(about("watch", &game)).await;
        let lines = bob.drain_of("chat").await;
        assert!(lines.len() == 1 && lines[0]["text"] == "from Bob", "{lines:?}");
        assert!(!server.get("/api/leaderboard").await.text().contains(ada.id()));
        server
            .get(&format!("/api/players/{}/versus/{}", ada.id(), bob.id()))
            .await
            .expect(404, "error");
        server.restart();
    }
}

/// PostgreSQL keeps dead rows until its own vacuum, so this is about a data folder.
#[tokio::test]
async fn the_name_the_chat_the_reports_and_the_subscription_are_in_no_file() {
    const TRACES: [&str; 5] =
        ["Zebulon Quux", "my own words", "his complaint", "her complaint", "his-endpoint"];
    for restarts_first in [false, true] {
        let service = PushService::start().await;
        let mut server =
            TestServer::one_process(&service.flags().each_ref().map(String::as_str), &[]);
        let (host, guest) = (friend(&server, TRACES[0]).await, friend(&server, "Bystander").await);
        let mut table = start(host, guest, json!({ "days": 1, "rated": true })).await;
        table.x.ok(say(&table.state, TRACES[1])).await;
        table.play(&X_WINS).await;
        table.x.ok(with(table.message("report"), json!({ "text": TRACES[2] }))).await;
        table.o.ok(with(table.message("report"), json!({ "text": TRACES[3] }))).await;
        table.x.ok(service.browser(TRACES[4]).notify()).await;
        let declined = challenge(&mut table.o, table.x.id(), json!({ "days": 1 })).await;
        table.x.ok(about("turn_down", &declined)).await;
        challenge(&mut table.o, table.x.id(), json!({ "days": 1 })).await;
        invite(&mut table.x, json!({ "days": 1 })).await;
        if restarts_first {
            super::crash(&mut server, &mut table).await;
        }
        let found = || {
            let stored = String::from_utf8_lossy(&server.stored()).to_lowercase();
            assert!(stored.contains("bystander"));
            Vec::from_iter(
                TRACES.into_iter().filter(|trace| stored.contains(&trace.to_lowercase())),
            )
        };
        assert_eq!(found(), TRACES);
        table.x.ok(json!({ "type": "forget" })).await;
        eventually("no file holds a trace", async || found().is_empty().then_some(())).await;
    }
}
