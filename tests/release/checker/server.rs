//! A server on a release's data has all that the release showed, and play goes on.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{assert_holds, friends, items, printed, text};
use crate::support::{
    Client, PATIENCE, Response, Table, TestServer, eventually, history, move_in, noughts, request,
};

/// `location` is the flag that leads an operator's command to the server's data.
pub(super) async fn assert_whole(mut server: TestServer, location: [&str; 2], shown: &Value) {
    assert_same_pages(&server, shown).await;
    // The first start may have rewritten the data, so the rest is checked after a second.
    server.restart();
    assert_same_pages(&server, shown).await;

    assert_records_follow_from_the_games(&server, shown).await;
    for player in items(&shown["players"]) {
        let client = sign_in(&server, shown, player).await;
        assert_eq!(client.welcome["player"]["name"], player["name"]);
    }
    for (code, token) in [("not_allowed", &shown["banned"]), ("bad_token", &shown["forgotten"])] {
        let hello = json!({ "type": "hello", "protocol": 1, "token": text(token) });
        server.connect().await.refused(code, hello).await;
    }
    let bans =
        printed(noughts(TempDir::new().unwrap().path()).args(["ban", "--list"]).args(location));
    for ban in items(&shown["bans"]) {
        assert!(bans.lines().any(|line| line.starts_with(text(ban))), "no {ban} in {bans}");
    }

    // Before other games end, so that one which took an old game's id would show in the pages.
    Table::open(&server, json!({})).await.play(&[4]).await;
    assert_same_pages(&server, shown).await;

    for waiting in items(&shown["waiting"]) {
        take_the_seat(&server, shown, waiting).await;
    }
    for game in items(&shown["in_play"]) {
        play_to_the_end(&server, shown, game).await;
    }
    play_on_against_the_bot(&server, shown, &shown["against_the_bot"]).await;
    if let Some(friends) = shown.get("friends") {
        friends::assert_whole(&server, location, friends).await;
    }
}

async fn assert_same_pages(server: &TestServer, shown: &Value) {
    for page in items(&shown["pages"]) {
        let path = text(&page["path"]);
        let response = get_as(server, path, page["token"].as_str()).await;
        assert_holds(path, &response.json(), &page["body"]);
    }
}

/// The first release kept no record between players, so the upgrade must have counted their games.
async fn assert_records_follow_from_the_games(server: &TestServer, shown: &Value) {
    let mut counted = 0;
    for (own, other) in items(&shown["players"])
        .iter()
        .flat_map(|own| items(&shown["players"]).iter().map(move |other| (own, other)))
    {
        let (id, token) = (text(&own["id"]), own["token"].as_str());
        let games =
            get_as(server, &format!("/api/players/{id}/games?limit=50"), token).await.json();
        let mut expected = json!({ "wins": 0, "draws": 0, "losses": 0 });
        for (game, (mine, theirs)) in games["games"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|game| [(game, ("x", "o")), (game, ("o", "x"))])
        {
            if game[mine]["id"] == id && game[theirs]["id"] == other["id"] {
                let kind = game["result"]["winner"]
                    .as_str()
                    .map_or("draws", |winner| if winner == mine { "wins" } else { "losses" });
                expected[kind] = json!(expected[kind].as_u64().unwrap() + 1);
                counted += 1;
            }
        }
        let path = format!("/api/players/{id}/versus/{}", text(&other["id"]));
        assert_holds(&path, &get_as(server, &path, token).await.json(), &expected);
    }
    assert!(counted > 0, "the release's players never met");
}

pub(crate) async fn get_as(server: &TestServer, path: &str, token: Option<&str>) -> Response {
    let bearer = token.map(|token| format!("Bearer {token}"));
    let headers: Vec<_> = bearer.iter().map(|bearer| ("authorization", &**bearer)).collect();
    request(server.addr, "GET", path, &headers, Vec::new()).await
}

async fn sign_in(server: &TestServer, shown: &Value, seat: &Value) -> Client {
    let player = items(&shown["players"]).iter().find(|player| player["id"] == seat["id"]);
    let client = Client::resume(server.addr, text(&player.unwrap()["token"])).await;
    assert_eq!(client.id(), seat["id"]);
    client
}

async fn take_the_seat(server: &TestServer, shown: &Value, waiting: &Value) {
    let mut host = sign_in(server, shown, &waiting["state"]["x"]).await;
    assert_eq!(host.next("created").await["invite"], waiting["invite"]);
    assert_holds("a waiting game", &host.game("waiting").await, &waiting["state"]);
    let mut guest = server.player("Guest").await;
    guest.ok(json!({ "type": "join", "invite": waiting["invite"] })).await;
    let mut table = Table::seat(host, guest).await;
    assert_eq!(table.id(), waiting["state"]["game"]);
    table.play(&[0]).await;
}

/// `game` has the last `state`, and the `rest` of the moves, after which X resigns if need be.
async fn play_to_the_end(server: &TestServer, shown: &Value, game: &Value) {
    let old = &game["state"];
    let (x, o) = (sign_in(server, shown, &old["x"]).await, sign_in(server, shown, &old["o"]).await);
    let mut table = Table::seat(x, o).await;
    assert_same_game(&table.state, old);
    let rated_before = rated_games(server, table.x.id()).await;

    let rest: Vec<i64> = items(&game["rest"]).iter().map(|cell| cell.as_i64().unwrap()).collect();
    if let Some(mark) = old["clock"]["running"].as_str() {
        let left = |state: &Value| state["clock"][format!("{mark}_ms")].as_i64().unwrap();
        let at_first = left(&table.state);
        let has_run = async || (left(&server.game(&old["game"]).await) < at_first).then_some(());
        eventually("the clock runs", has_run).await;
        table.play(&rest[..1]).await;
        assert_about(left(&table.state), at_first + old["clock"]["increment_ms"].as_i64().unwrap());
    } else {
        table.play(&rest[..1]).await;
    }
    table.play(&rest[1..]).await;
    if table.state["status"] != "over" {
        table.x.ok(table.message("resign")).await;
        table.result().await;
    }
    assert_eq!(table.state["result"]["reason"], game["ends_by"]);

    let is_listed =
        history(server, table.x.id()).await.iter().any(|game| game["game"] == table.id());
    assert_eq!(is_listed, old["private"] != true);
    let counted = rated_games(server, table.x.id()).await - rated_before;
    assert_eq!(counted, u64::from(old["rated"] == true));
}

/// All is as it was, but for waits and the reading of a clock that runs.
pub(super) fn assert_same_game(state: &Value, old: &Value) {
    let mut expected = old.clone();
    for wait in ["due_in_ms", "claimable_in_ms"] {
        expected.as_object_mut().unwrap().remove(wait);
    }
    if let Some(mark) = old["clock"]["running"].as_str() {
        let [now, then] = [state, old].map(|state| &state["clock"][format!("{mark}_ms")]);
        assert_about(now.as_i64().unwrap(), then.as_i64().unwrap());
        expected["clock"][format!("{mark}_ms")] = now.clone();
    }
    assert_holds("a game in play", state, &expected);
}

/// The increment in these games is longer than `PATIENCE`, so a reading that lost one is caught.
#[track_caller]
fn assert_about(reading: i64, expected: i64) {
    let off = u128::from(reading.abs_diff(expected));
    assert!(off < PATIENCE.as_millis(), "a clock shows {reading} ms, not about {expected}");
}

async fn rated_games(server: &TestServer, player: &str) -> u64 {
    let profile = server.get(&format!("/api/players/{player}")).await.json();
    profile["ratings"].as_array().unwrap().iter().map(|one| one["games"].as_u64().unwrap()).sum()
}

async fn play_on_against_the_bot(server: &TestServer, shown: &Value, old: &Value) {
    let mut player = sign_in(server, shown, &old["x"]).await;
    let state = player.game("playing").await;
    assert_same_game(&state, old);
    let free = text(&state["board"]).find('.').unwrap();
    player.ok(move_in(&state, free as i64)).await;
    let reply = items(&state["moves"]).len() + 1;
    player.until("game", |game| game["moves"][reply].is_number()).await;
}
