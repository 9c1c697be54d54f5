//! Invite links, prefixes and forwarded headers.

use std::net::SocketAddr;

use serde_json::json;

use crate::relay::Relay;
use crate::support::{Client, TestServer, request};

/// What the invite link of a game made through this address starts with.
async fn base_of_links(door: SocketAddr) -> String {
    let mut ada = Client::player(door, "Ada").await;
    ada.ok(json!({ "type": "create" })).await;
    let created = ada.next("created").await;
    let tail = format!("/join/{}", created["invite"].as_str().unwrap());
    created["url"].as_str().unwrap().strip_suffix(&tail).unwrap().into()
}

#[tokio::test]
async fn a_prefix_works_whether_or_not_the_proxy_strips_it() {
    let server = TestServer::with(&["--public-url", "https://example.org/games/ttt/"]);
    for prefix in ["", "/games/ttt"] {
        let door = Relay { prefix, ..Relay::default() }.to(server.addr).await;
        assert_eq!(base_of_links(door).await, "https://example.org/games/ttt");
        for path in ["/", "/join/K7M2-QX9A", "/healthz", "/api/leaderboard?variant=gomoku"] {
            assert_eq!(request(door, "GET", path, &[], Vec::new()).await.status, 200, "{path}");
        }
    }
    let bare = server.get("/games/ttt").await;
    assert_eq!((bare.status, bare.header("location")), (307, "/games/ttt/"));
    server.get("/games/tttx/").await.expect(404, "error");
}

#[tokio::test]
async fn forwarded_headers_count_from_a_trusted_proxy_only() {
    let mut relay = Relay::forwarding_for("203.0.113.9, 192.0.2.1");
    let said = [
        ("host", "inner"),
        ("x-forwarded-host", "example.org"),
        ("x-forwarded-proto", "https"),
        ("x-forwarded-prefix", "/ttt"),
    ];
    relay.headers.extend(said.map(|(name, value)| (name, value.into())));
    for (trusted, links, address) in [
        ("::1,127.0.0.0/8", "https://example.org/ttt", "address=192.0.2.1"),
        ("10.0.0.0/8", "http://inner", "address=127.0.0.1"),
    ] {
        let mut server = TestServer::with(&["--trusted-proxy", trusted]);
        assert_eq!(base_of_links(relay.clone().to(server.addr).await).await, links);
        server.kill();
        assert!(server.logged(address) > 0);
    }
}

#[tokio::test]
async fn the_qr_code_follows_the_link() {
    let server = TestServer::with(&["--public-url", "https://example.org/ttt"]);
    let mut ada = server.player("Ada").await;
    ada.ok(json!({ "type": "create" })).await;
    let invite = ada.next("created").await["invite"].take();
    let code = async |query| {
        server.get(&format!("/api/invites/{}.svg{query}", invite.as_str().unwrap())).await
    };
    let own = code("").await;
    assert_eq!((own.status, own.header("content-type")), (200, "image/svg+xml"));
    assert_eq!(own.body, code("?base=https://example.org/ttt/").await.body);
    assert_ne!(own.body, code("?base=https://example.net/ttt/").await.body);
    code("?base=javascript:alert(1)").await.expect(400, "error");
}
