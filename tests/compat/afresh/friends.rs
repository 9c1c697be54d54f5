//! One of each thing that is stored since 0.2.0, as `checker/friends.rs` reads it.

use futures::future::join_all;
use serde_json::{Value, json};

use super::scene::{GOMOKU, X_WINS};
use crate::support::{Client, Cup, PushService, Table, TestServer};

const REPORT: &str = "He keeps humming";

/// Gives what was shown, and the id of a finished game that needs the record's second format.
pub(super) async fn set(server: &TestServer, push: &PushService) -> (Value, String) {
    let shown = json!({
        "tournament": tournament(server).await,
        "match": slow_match(server, push).await,
        "proposal": proposal(server).await,
        "opening": opening(server).await,
        "particular": particular_player(server).await,
        "report": REPORT,
    });
    (shown, finished_opening(server).await)
}

async fn named(server: &TestServer, name: &str) -> Client {
    server.with_every_feature(json!({ "name": name })).await
}

async fn table(server: &TestServer, terms: Value) -> Table {
    Table::invite(named(server, "Nia").await, named(server, "Ned").await, terms).await
}

fn noted(table: &Table) -> Value {
    json!({ "state": table.state, "x": table.x.token(), "o": table.o.token() })
}

/// In its second game, with X to move and a game behind.
async fn slow_match(server: &TestServer, push: &PushService) -> Value {
    let mut first = table(server, json!({ "days": 3, "best_of": 3, "rated": true })).await;
    first.play(X_WINS).await;
    let mut second = Table::seat(first.x, first.o).await;
    second.play(&[0, 4, 8, 2]).await;
    second.o.ok(json!({ "type": "chat", "game": second.id(), "text": "À demain" })).await;
    second.x.ok(json!({ "type": "report", "game": second.id(), "text": REPORT })).await;
    second.o.ok(push.browser("kept").notify()).await;
    let mut shown = noted(&second);
    shown["chat"] = second.x.next("chat").await;
    shown
}

async fn proposal(server: &TestServer) -> Value {
    let mut table = table(server, json!({ "days": 1 })).await;
    table.play(X_WINS).await;
    let proposed = json!({ "type": "propose", "game": table.id(), "variant": "misere", "days": 2 });
    table.o.ok(proposed.clone()).await;
    json!({ "x": table.x.token(), "proposed": proposed })
}

/// The first player has laid these stones.
async fn swap2(server: &TestServer, stones: &[i64]) -> Table {
    let mut table = table(server, json!({ "variant": "exact5", "opening": "swap2" })).await;
    lay(&mut table, stones).await;
    table
}

async fn lay(table: &mut Table, stones: &[i64]) {
    for &cell in stones {
        let (step, ply) = (table.step(cell), table.ply());
        let is_first = table.state["opening"]["by"] == table.x.id();
        (if is_first { &mut table.x } else { &mut table.o }).ok(step).await;
        table.both_see(|game| game["moves"][ply] == cell).await;
    }
}

async fn choose(table: &mut Table, take: &str) {
    table.o.ok(json!({ "type": "choose", "game": table.id(), "take": take })).await;
    table.both_see(|game| game["opening"]["stage"] != "choose").await;
}

/// The first player has yet to choose a side.
async fn opening(server: &TestServer) -> Value {
    let mut table = swap2(server, &GOMOKU[..3]).await;
    choose(&mut table, "two").await;
    lay(&mut table, &GOMOKU[3..5]).await;
    noted(&table)
}

async fn finished_opening(server: &TestServer) -> String {
    let mut table = swap2(server, &GOMOKU[..3]).await;
    choose(&mut table, "o").await;
    table.play(&GOMOKU[3..]).await;
    table.id().into()
}

/// Hidden, with a block, two keys, an unused sign-in code and a challenge to answer.
async fn particular_player(server: &TestServer) -> Value {
    let mut kit = server.with_every_feature(json!({ "name": "Kit", "hidden": true })).await;
    // A player without a game would be deleted in time.
    let mut pest = named(server, "Pest").await;
    pest.ok(json!({ "type": "create", "days": 14 })).await;
    kit.ok(json!({ "type": "block", "player": pest.id() })).await;
    let mut code = async || {
        kit.ok(json!({ "type": "handover" })).await;
        kit.next("handover").await["code"].take()
    };
    let second = server.with_every_feature(json!({ "handover": code().await })).await;
    // This one is only there to be read past, since it lapses by the calendar.
    code().await;
    let challenge = json!({ "type": "create", "opponent": kit.id(), "days": 7 });
    named(server, "Cal").await.ok(challenge).await;
    json!({
        "challenge": kit.game("waiting").await,
        "token": kit.token(), "second_token": second.token(),
        "welcome": { "player": kit.welcome["player"], "hidden": true, "blocked": [pest.id()] },
    })
}

/// A round robin of two, in the second of its games.
async fn tournament(server: &TestServer) -> Value {
    let mut cup = Cup::organise(server, json!({ "rated": true })).await;
    let mut entrants = [cup.entrant(server, "Tia").await, cup.entrant(server, "Tom").await];
    cup.order("begin").await;
    join_all(entrants.iter_mut().map(|entrant| Cup::play(entrant, 1))).await;
    let [one, other] = entrants;
    let mut table = Table::seat(one, other).await;
    table.play(&X_WINS[..2]).await;
    let mut shown = noted(&table);
    (shown["organiser"], shown["standing"]) =
        (json!(cup.organiser.token()), cup.read(server).await);
    // It has this server's port.
    shown["standing"].as_object_mut().unwrap().remove("url");
    shown
}
