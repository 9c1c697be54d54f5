//! Fills a server with one of each thing that it stores, and notes what it showed.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{friends, released};
use crate::checker::{get_as, printed, text};
use crate::release;
use crate::support::{Client, PushService, Table, TestServer, eventually, move_in};

pub(super) const X_WINS: &[i64] = &[0, 4, 1, 3, 2];
const O_WINS: &[i64] = &[0, 4, 1, 2, 8, 6];
const DRAWN: &[i64] = &[0, 1, 2, 4, 3, 5, 7, 6, 8];
const ULTIMATE: &[i64] = &[40, 30, 0, 10];
pub(super) const GOMOKU: &[i64] = &[112, 0, 113, 1, 114, 2, 115, 3, 116];

pub(super) struct Scene {
    /// The ids of finished games, by a name for each. They differ in variant and in how they ended.
    pub finished: Vec<(&'static str, String)>,
    shown: Value,
    rated: Table,
    gomoku: Table,
}

/// Notes each new player's token.
struct Cast(Vec<Value>);

impl Cast {
    async fn enter(&mut self, server: &TestServer, name: &str) -> Client {
        let hello = json!({ "name": name, "program": name == "Zoë" });
        let player = server.connect().await.hello(hello).await;
        self.0.push(json!({ "id": player.id(), "name": name, "token": player.token() }));
        player
    }

    async fn table(&mut self, server: &TestServer, names: [&str; 2], terms: Value) -> Table {
        let (x, o) = (self.enter(server, names[0]).await, self.enter(server, names[1]).await);
        Table::invite(x, o, terms).await
    }

    async fn waiting(&mut self, server: &TestServer, name: &str, mut terms: Value) -> Value {
        let mut host = self.enter(server, name).await;
        terms["type"] = json!("create");
        host.ok(terms).await;
        json!({ "invite": host.next("created").await["invite"], "state": host.game("waiting").await })
    }
}

impl Scene {
    /// The server is stopped in good order halfway, so that some games are archived and others not.
    pub(super) async fn set(server: &mut TestServer, location: [&str; 2]) -> Scene {
        let mut cast = Cast(Vec::new());
        let mut league = Vec::new();
        for name in ["Ada", "Bob", "Zoë", "李雷"] {
            league.push(cast.enter(server, name).await);
        }
        play_until_ranked(server, &league).await;
        let (ada, bob) = (&league[0], &league[1]);
        let mut finished = play_each_kind(server, ada, bob).await;

        let terms = json!({ "variant": "ultimate", "private": true, "clock": clock() });
        let mut ultimate = cast.table(server, ["Uma", "Ulf"], terms).await;
        ultimate.play(&ULTIMATE[..3]).await;
        ultimate.o.ok(ultimate.deal("offer", "draw")).await;
        ultimate.both_see(|game| game["offers"]["draw"] == "o").await;
        let terms = json!({ "variant": "gomoku", "starter": "alternate" });
        let mut gomoku = cast.table(server, ["Gil", "Gus"], terms).await;
        gomoku.play(&GOMOKU[..2]).await;
        let archived_invite = cast.waiting(server, "Hal", json!({ "private": true })).await;

        server.terminate();
        assert!(server.wait_for_exit().success());
        let push = PushService::start().await;
        if !release::is_first() {
            server.flags.extend(push.flags());
        }
        server.restart();

        let mut friends = None;
        if !release::is_first() {
            let (shown, opened) = friends::set(server, &push).await;
            friends = Some(shown);
            finished.push(("swap2", opened));
        }

        let mut leaver =
            Table::invite(server.resume(ada).await, server.player("Lee").await, json!({})).await;
        leaver.play(X_WINS).await;
        leaver.o.send(json!({ "type": "forget" })).await;
        leaver.o.next("forgotten").await;
        // Names come off the games in the background.
        let anonymous = async || {
            let game = server.game(&leaver.state["game"]).await;
            (game["o"]["name"] != "Lee").then_some(())
        };
        eventually("the name is gone", anonymous).await;

        let banned = server.player("Eve").await;
        let bans = [banned.id(), "192.0.2.7", "198.51.100.0/24", "2001:db8::/64"];
        for ban in bans {
            printed(released(TempDir::new().unwrap().path()).args(["ban", ban]).args(location));
        }
        let recent_invite =
            cast.waiting(server, "Hana", json!({ "variant": "4x5x4", "clock": clock() })).await;
        let against_the_bot = begin_against_the_bot(cast.enter(server, "Solo").await).await;
        gomoku.resume(server).await;
        let terms = json!({ "clock": clock() });
        let rated = Table::quick(server.resume(ada).await, server.resume(bob).await, terms).await;

        let mut pages =
            vec![page(server, format!("players/{}/games?limit=50", ada.id()), None).await];
        pages.push(page(server, format!("players/{}/games?limit=8", bob.id()), Some(bob)).await);
        let cursor = text(&pages[1]["body"]["next"]).to_owned();
        let older = format!("players/{}/games?limit=2&before={cursor}", bob.id());
        pages.push(page(server, older, Some(bob)).await);
        for player in &league {
            pages.push(page(server, format!("players/{}", player.id()), None).await);
        }
        for (_, game) in &finished {
            pages.push(page(server, format!("games/{game}?features=variants"), None).await);
        }
        if friends.is_some() {
            pages.push(page(server, "push".into(), None).await);
        }

        let mut shown = json!({
            "players": cast.0, "banned": banned.token(), "forgotten": leaver.o.token(), "bans": bans,
            "pages": pages, "finished": Value::from_iter(finished.clone()),
            "waiting": [archived_invite, recent_invite], "against_the_bot": against_the_bot,
            "in_play": [{ "state": ultimate.state, "rest": ULTIMATE[3..], "ends_by": "resigned" }],
        });
        if let Some(friends) = friends {
            shown["friends"] = friends;
        }
        Scene { finished, shown, rated, gomoku }
    }

    /// Gives all that the server has shown.
    pub(super) async fn make_last_moves(mut self) -> Value {
        let in_play = self.shown["in_play"].as_array_mut().unwrap();
        self.gomoku.play(&GOMOKU[2..5]).await;
        in_play.push(json!({ "state": self.gomoku.state, "rest": GOMOKU[5..], "ends_by": "line" }));
        self.rated.play(&DRAWN[..5]).await;
        in_play.push(json!({ "state": self.rated.state, "rest": DRAWN[5..], "ends_by": "full" }));
        self.shown
    }
}

/// The longest increment, so that a few moves take each side's time far from where it began.
fn clock() -> Value {
    json!({ "initial_ms": 600_000, "increment_ms": 60_000 })
}

async fn page(server: &TestServer, route: String, owner: Option<&Client>) -> Value {
    let (path, token) = (format!("/api/{route}"), owner.map(Client::token));
    let response = get_as(server, &path, token).await;
    assert_eq!(response.status, 200, "{response:?}");
    json!({ "path": path, "token": token, "body": response.json() })
}

async fn play_until_ranked(server: &TestServer, league: &[Client]) {
    let pairs = [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)];
    let results = [DRAWN, X_WINS, DRAWN, DRAWN, O_WINS].into_iter().cycle();
    for ((one, other), moves) in pairs.into_iter().cycle().zip(results).take(200) {
        let (one, other) = (server.resume(&league[one]).await, server.resume(&league[other]).await);
        Table::quick(one, other, json!({})).await.play(moves).await;
        let ranked = server.get("/api/leaderboard?variant=classic").await.json();
        if ranked["players"].as_array().unwrap().len() == league.len() {
            return;
        }
    }
    panic!("the ratings do not settle");
}

async fn play_each_kind(
    server: &TestServer,
    x: &Client,
    o: &Client,
) -> Vec<(&'static str, String)> {
    let sit =
        async |terms| Table::invite(server.resume(x).await, server.resume(o).await, terms).await;
    let mut drawn = sit(json!({})).await;
    drawn.play(DRAWN).await;
    let mut finished = vec![("drawn", drawn.id().to_owned())];
    let mut rematch = drawn.rematch().await;
    rematch.play(O_WINS).await;
    finished.push(("rematch", rematch.id().into()));

    for (name, terms, moves, resigns) in [
        ("misere", json!({ "variant": "misere", "private": true }), X_WINS, false),
        ("gomoku", json!({ "variant": "gomoku", "clock": clock() }), GOMOKU, false),
        ("ultimate", json!({ "variant": "ultimate" }), ULTIMATE, true),
        ("aborted", json!({ "variant": "6x7x4" }), &[20], true),
    ] {
        let mut table = sit(terms).await;
        table.play(moves).await;
        if resigns {
            table.o.ok(table.message("resign")).await;
            table.result().await;
        }
        finished.push((name, table.id().into()));
    }
    finished
}

async fn begin_against_the_bot(mut player: Client) -> Value {
    player.ok(json!({ "type": "create", "bot": "adaptive", "variant": "5x5x4" })).await;
    let state = player.game("playing").await;
    player.ok(move_in(&state, 12)).await;
    player.until("game", |game| game["moves"][1].is_number()).await
}
