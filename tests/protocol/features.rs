//! Naming features, and being told when one may claim.

use serde_json::json;

use crate::support::{Table, TestServer};

#[tokio::test]
async fn the_server_names_all_its_features_and_ignores_unknown_ones() {
    let server = TestServer::start();
    for named in [json!(null), json!([]), json!(["telepathy", "variants"])] {
        let client = server.connect().await.hello(json!({ "features": named })).await;
        assert_eq!(client.welcome["features"], json!(["variants", "games"]));
    }
    let hello = json!({ "type": "hello", "protocol": 1, "features": "variants" });
    server.connect().await.refused("bad_message", hello).await;

    let table = Table::open(&server, json!({})).await;
    let path = format!("/api/games/{}?features=telepathy,variants", table.id());
    assert_eq!(server.get(&path).await.expect(200, "game"), table.state);
}

#[tokio::test]
async fn the_state_says_how_long_until_a_claim() {
    let server = TestServer::with(&["--grace", "10min"]);
    let ada = server.connect().await.hello(json!({ "features": ["variants"] })).await;
    let mut table = Table::invite(ada, server.player("Bob").await, json!({})).await;
    table.play(&[4, 0]).await;
    let mut fan = server.player("Fan").await;
    fan.ok(table.message("watch")).await;
    fan.drain().await;
    table.o.hang_up().await;

    let pushed = table.x.next("game").await;
    fan.sees("o", "away").await;
    assert!(
        fan.drain_of("game").await.is_empty(),
        "a socket without features expects no new state"
    );
    for state in [pushed, server.game(&table.state["game"]).await] {
        let waits = &state["claimable_in_ms"];
        assert!(
            (1..=600_000).contains(&waits["x"].as_u64().unwrap()) && waits["o"].is_null(),
            "{state}"
        );
    }
    let _back = server.resume(&table.o).await;
    assert_eq!(table.x.next("game").await, table.state);
}
