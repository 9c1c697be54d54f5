//! Requests on different nodes, each decided before its node hears of the other.

use serde_json::{Value, json};

use crate::X_WINS;
use crate::cluster::{Cluster, timed};
use crate::support::{Client, Table};

/// Gives the two answers. Neither node may commit until both are about to.
async fn race(cluster: &Cluster, entrants: [(&mut Client, Value); 2]) -> [Value; 2] {
    let [(one, first), (other, second)] = entrants;
    // What the nodes still have to say must not be taken for the racing commits.
    tokio::join!(one.drain(), other.drain());
    cluster.hold_commits();
    let release = async {
        cluster.until_held(2).await;
        cluster.release_commits();
    };
    let (first, second, ()) = tokio::join!(one.request(first), other.request(second), release);
    [first, second]
}

fn outcomes(answers: &[Value; 2]) -> [&str; 2] {
    let mut outcomes = answers.each_ref().map(|answer| answer["code"].as_str().unwrap_or("ok"));
    outcomes.sort_by_key(|&outcome| outcome != "ok");
    outcomes
}

fn seek(variant: &str) -> Value {
    json!({ "type": "seek", "variant": variant, "bot": "none" })
}

#[tokio::test]
async fn of_two_joins_one_takes_the_seat() {
    let cluster = Cluster::start();
    let [first, second, third] = &cluster.nodes;
    let mut host = first.player("Host").await;
    host.ok(json!({ "type": "create" })).await;
    let join = json!({ "type": "join", "invite": host.next("created").await["invite"] });
    let (mut bob, mut cy) = (second.player("Bob").await, third.player("Cy").await);
    let answers = race(&cluster, [(&mut bob, join.clone()), (&mut cy, join)]).await;
    assert_eq!(outcomes(&answers), ["ok", "seat_taken"]);
    let winner = if answers[0]["type"] == "ok" { bob } else { cy };
    Table::seat(host, winner).await.play(&X_WINS).await;
}

#[tokio::test]
async fn of_two_seeks_by_one_player_one_stands() {
    let cluster = Cluster::start();
    let mut here = cluster.nodes[0].player("Ada").await;
    let mut there = cluster.nodes[1].resume(&here).await;
    let answers =
        race(&cluster, [(&mut here, seek("classic")), (&mut there, seek("misere"))]).await;
    assert_eq!(outcomes(&answers), ["ok", "ok"]);
    let mut bob = cluster.nodes[2].player("Bob").await;
    bob.ok(json!({ "type": "lobby" })).await;
    let seeks = bob.next("lobby").await["seeks"].take();
    assert!(seeks[0]["count"] == 1 && seeks[1].is_null(), "{seeks}");
    bob.ok(seek(seeks[0]["variant"].as_str().unwrap())).await;
    assert_eq!(there.game("playing").await["game"], Table::seat(here, bob).await.id());
}

#[tokio::test]
async fn a_player_who_joins_two_games_sits_at_one() {
    let cluster = Cluster::start();
    let mut hosts = [cluster.nodes[2].player("Ada").await, cluster.nodes[2].player("Bob").await];
    let mut joins = Vec::new();
    for host in &mut hosts {
        host.ok(json!({ "type": "create" })).await;
        joins.push(json!({ "type": "join", "game": host.next("created").await["game"] }));
    }
    let mut here = cluster.nodes[0].player("Guest").await;
    let mut there = cluster.nodes[1].resume(&here).await;
    let answers =
        race(&cluster, [(&mut here, joins.remove(0)), (&mut there, joins.remove(0))]).await;
    assert_eq!(outcomes(&answers), ["ok", "already_playing"]);
}

#[tokio::test]
async fn of_two_moves_in_one_turn_one_stands() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    let mut twin = cluster.nodes[2].resume(&table.x).await;
    let [one, other] = [1, 8].map(|cell| table.step(cell));
    let answers = race(&cluster, [(&mut table.x, one), (&mut twin, other)]).await;
    assert_eq!(outcomes(&answers), ["ok", "not_your_turn"]);
    let cell = if answers[0]["type"] == "ok" { 1 } else { 8 };
    assert_eq!(cluster.agreed(&table.state["game"]).await["moves"], json!([0, 4, cell]));
}

#[tokio::test]
async fn crossing_rematch_offers_make_one_game() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    table.play(&X_WINS[2..]).await;
    let (first, offer) = (table.state["game"].clone(), table.deal("offer", "rematch"));
    let answers = race(&cluster, [(&mut table.x, offer.clone()), (&mut table.o, offer)]).await;
    assert_eq!(outcomes(&answers), ["ok", "ok"]);
    table = Table::seat(table.x, table.o).await;
    assert_eq!(cluster.agreed(&first).await["next"], table.id());
    table.x.ok(json!({ "type": "lobby" })).await;
    assert_eq!(table.x.next("lobby").await["live"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn of_a_move_and_a_timeout_one_stands() {
    let cluster = Cluster::start();
    for move_comes_first in [true, false] {
        // The first node watches the clock, and the move goes through the third.
        let mut table = cluster.game_between(0, 1, timed(2)).await;
        let mut twin = cluster.nodes[2].resume(&table.x).await;
        twin.drain().await;
        let step = table.step(8);
        let release = async {
            if move_comes_first {
                cluster.until_held(2).await;
                cluster.release_commits();
            } else {
                table.o.until("game", |game| game["status"] == "over").await;
                cluster.links[2].resume();
            }
        };
        if move_comes_first {
            cluster.hold_commits();
        } else {
            cluster.links[2].stall();
        }
        let (answer, ()) = tokio::join!(twin.request(step), release);
        let game = twin.game("over").await;
        assert_eq!(cluster.agreed(&game["game"]).await, game);
        // If the move stands, it is O whose time runs out.
        let outcome = (answer["code"].as_str(), &game["moves"], game["result"]["winner"].as_str());
        let moved = (None, &json!([0, 4, 8]), Some("x"));
        let late = (Some("game_over"), &json!([0, 4]), Some("o"));
        assert!(outcome == late || move_comes_first && outcome == moved, "{answer} {game}");
    }
}
