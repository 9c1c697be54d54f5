//! A node that is killed, or stopped in good order.

use serde_json::json;

use crate::X_WINS;
use crate::cluster::{Cluster, timed};
use crate::support::{Database, move_in};

#[tokio::test]
async fn a_killed_node_s_player_plays_on_elsewhere_at_once() {
    let mut cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, timed(600)).await;
    // No heartbeat is ever late here, so it takes the closed connection to show the death.
    cluster.database.query(
        "CREATE FUNCTION early() RETURNS trigger LANGUAGE plpgsql
             AS $$BEGIN NEW.at = NEW.at + '1 hour'; RETURN NEW; END$$;
         CREATE TRIGGER early BEFORE INSERT ON trips FOR EACH ROW EXECUTE FUNCTION early()",
    );
    cluster.database.until("bool_and(at > now() + '1 minute') FROM last_trips").await;
    cluster.nodes[0].kill();
    table.x = cluster.nodes[2].resume(&table.x).await;
    table.play(&X_WINS[2..]).await;
    cluster.until_alive(2).await;
    assert_eq!(table.state["moves"], json!(X_WINS));
}

#[tokio::test]
async fn no_clock_is_charged_for_the_gap() {
    let mut cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, timed(4)).await;
    cluster.nodes[0].kill();
    table.o.sees("x", "away").await;
    cluster.outlast_a_clock(1, 4).await;
    let held = cluster.nodes[2].game(&table.state["game"]).await;
    assert!(held["clock"]["x_ms"] == 4000 && held["clock"]["running"].is_null(), "{held}");
    table.x = cluster.nodes[2].resume(&table.x).await;
    table.play(&X_WINS[2..]).await;
    assert_eq!(table.state["result"]["reason"], "line");
}

#[tokio::test]
async fn a_killed_node_s_seeks_vanish_and_its_bots_move_again() {
    let mut cluster = Cluster::on(Database::empty(), &["--bot-think", "1s"]);
    let [doomed, survivor, _] = &mut cluster.nodes;
    let (mut seeker, mut ada) = (doomed.player("Seeker").await, doomed.player("Ada").await);
    let mut reader = survivor.player("Reader").await;
    seeker.ok(json!({ "type": "seek", "bot": "none" })).await;
    reader.ok(json!({ "type": "lobby" })).await;
    reader.until("lobby", |lobby| lobby["seeks"][0]["count"] == 1).await;
    ada.ok(json!({ "type": "create", "variant": "ultimate", "bot": "master" })).await;
    let start = ada.game("playing").await;
    reader.ok(json!({ "type": "watch", "game": start["game"] })).await;
    ada.ok(move_in(&start, 40)).await;
    doomed.kill();

    reader.until("game", |game| game["moves"][1].is_number()).await;
    reader.until("lobby", |lobby| lobby["seeks"] == json!([]) && lobby["online"] == 1).await;
    reader.ok(json!({ "type": "seek", "bot": "none" })).await;
    reader.ok(json!({ "type": "cancel" })).await;
}

#[tokio::test]
async fn a_clock_runs_out_in_a_game_that_nobody_is_connected_to() {
    let mut cluster = Cluster::on(Database::empty(), &["--grace", "500ms"]);
    let table = cluster.game_between(0, 0, timed(2)).await;
    cluster.nodes[0].kill();
    // Asking a node about the game might be what ends it.
    cluster.database.until("EXISTS (SELECT FROM games WHERE NOT unfinished)").await;
    let game = cluster.nodes[2].game(&table.state["game"]).await;
    assert_eq!(game["result"], json!({ "winner": "o", "reason": "timeout" }));
}

#[tokio::test]
async fn a_rolling_restart_loses_no_game_and_no_invite() {
    let mut cluster = Cluster::start();
    let mut host = cluster.nodes[0].player("Host").await;
    host.ok(json!({ "type": "create", "private": true })).await;
    let created = host.next("created").await;
    let mut table = cluster.game_between(0, 0, timed(600)).await;
    for (node, &cell) in X_WINS[2..].iter().enumerate() {
        cluster.nodes[node].terminate();
        assert_eq!([table.x.closed().await, table.o.closed().await], [Some(1012); 2]);
        assert!(cluster.nodes[node].wait_for_exit().success());
        table.resume(&cluster.nodes[(node + 1) % 3]).await;
        table.play(&[cell]).await;
        cluster.nodes[node].restart();
    }
    assert_eq!(cluster.agreed(&table.state["game"]).await["moves"], json!(X_WINS));
    let mut friend = cluster.nodes[1].player("Friend").await;
    friend.ok(json!({ "type": "join", "invite": created["invite"] })).await;
    assert_eq!(friend.game("playing").await["game"], created["game"]);
}
