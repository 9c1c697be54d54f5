//! The HTTP routes that need no finished game, and their refusals.

use serde_json::json;

use crate::NOBODY;
use crate::seats::host;
use crate::support::TestServer;

#[tokio::test]
async fn the_schemas_served_are_those_that_these_tests_hold_the_server_to() {
    let server = TestServer::start();
    assert_eq!(server.get("/api/schema").await.json(), noughts_protocol::schema());
    assert_eq!(server.get("/api/asyncapi").await.json(), noughts_protocol::asyncapi());
}

#[tokio::test]
async fn health_metrics_and_the_page_share_the_port() {
    let server = TestServer::start();
    assert_eq!(server.get("/healthz").await.status, 200);
    assert!(server.get("/metrics").await.text().contains("# TYPE "));
    for path in ["/", "/join/K7M2-QX9A", &format!("/game/{NOBODY}")] {
        let page = server.get(path).await;
        assert!(
            page.status == 200 && page.header("content-type").starts_with("text/html"),
            "{path}"
        );
    }
}

#[tokio::test]
async fn an_invite_is_looked_up_without_taking_the_seat() {
    let server = TestServer::start();
    let (mut host, created) = host(&server, json!({ "private": true })).await;
    let route = format!("/api/invites/{}", created["invite"].as_str().unwrap().to_lowercase());
    assert_eq!(server.get(&route).await.expect(200, "game"), host.game("waiting").await);
    assert!(
        server
            .get(&format!("{route}.svg"))
            .await
            .header("content-type")
            .starts_with("image/svg+xml")
    );
    host.ok(json!({ "type": "cancel" })).await;
}

#[tokio::test]
async fn a_board_is_worked_out_from_moves_or_from_a_psq_file() {
    let server = TestServer::start();
    let board = server.get("/api/board?variant=misere&moves=0,4,1,3,2").await.expect(200, "Board");
    assert!(board["board"] == "xxxoo...." && board["result"]["winner"] == "o", "{board}");
    assert_eq!(server.get("/api/board?moves=").await.expect(200, "Board")["turn"], "x");
    let psq = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,8,10\r\n-1\r\n";
    let replay = server.post("/api/records", psq).await.expect(200, "Replay");
    assert!(replay["variant"] == "gomoku" && replay["moves"] == json!([112, 113]), "{replay}");
    let refusal = server.post("/api/records", "b2\nb2").await.expect(400, "error");
    assert!(refusal["message"].as_str().unwrap().starts_with("Line 2: "), "{refusal}");
}

#[tokio::test]
async fn a_refusal_is_an_error_object() {
    let server = TestServer::start();
    let history = format!("players/{}/games", server.player("Ada").await.id());
    for (status, code, route) in [
        (404, "no_such_game", &*format!("games/{NOBODY}")),
        (404, "no_such_game", &format!("games/{NOBODY}.svg")),
        (404, "no_such_game", &format!("games/{NOBODY}.txt")),
        (404, "no_such_game", &format!("games/{NOBODY}/review")),
        (404, "no_such_game", "games/nonsense"),
        (404, "no_such_game", "invites/0000-0000"),
        (404, "no_such_player", &format!("players/{NOBODY}")),
        (404, "no_such_player", "players/nonsense/games"),
        (400, "bad_message", &format!("{history}?limit=many")),
        (400, "bad_message", &format!("{history}?before=%27--")),
        (400, "bad_variant", "leaderboard?variant=chess"),
        (400, "bad_variant", "board?variant=chess"),
        (400, "bad_message", "board?moves=one"),
        (400, "occupied", "board?moves=4,4"),
        (400, "off_board", "board?moves=9"),
    ] {
        assert_eq!(
            server.get(&format!("/api/{route}")).await.expect(status, "error")["code"],
            code,
            "{route}"
        );
    }
}

#[tokio::test]
async fn a_bad_size_is_refused_with_its_cause_wherever_it_is_given() {
    let server = TestServer::start();
    let mut ada = server.player("Ada").await;
    for (variant, cause) in [("21x5x3", "3 to 20"), ("2x5x3", "3 to 20"), ("4x5x6", "longer side")]
    {
        let mut refusals = Vec::new();
        for kind in ["seek", "create", "propose"] {
            refusals.push(
                ada.request(json!({ "type": kind, "game": NOBODY, "variant": variant })).await,
            );
        }
        for route in ["board", "leaderboard"] {
            refusals.push(
                server.get(&format!("/api/{route}?variant={variant}")).await.expect(400, "error"),
            );
        }
        assert!(refusals.iter().all(|refusal| refusal["code"] == "bad_variant"), "{refusals:?}");
        refusals.push(
            server
                .post("/api/records", format!("Variant: {variant}\na1"))
                .await
                .expect(400, "error"),
        );
        for refusal in refusals {
            assert!(refusal["message"].as_str().unwrap().contains(cause), "{variant}: {refusal}");
        }
    }
}

#[tokio::test]
async fn a_move_in_the_wrong_small_board_is_told_where_to_play() {
    let server = TestServer::start();
    for (moves, sentence) in [
        ("0,80", "The last move sends you to the top left board."),
        ("40,80", "The last move sends you to the centre board."),
        ("1,3,2,6,0,9", "That board is finished. Play in any open board."),
        ("1,3,2,6,0,80,9", "That board is finished. Play in the bottom right board."),
    ] {
        let refusal = server
            .get(&format!("/api/board?variant=ultimate&moves={moves}"))
            .await
            .expect(400, "error");
        assert_eq!([&refusal["code"], &refusal["message"]], ["wrong_board", sentence]);
    }
}
