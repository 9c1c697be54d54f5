//! A database that goes away, for all nodes or for one.

use std::time::Duration;

use serde_json::json;

use crate::X_WINS;
use crate::cluster::{Cluster, node, timed};
use crate::support::{Database, Postgres, Proxy, Table};

#[tokio::test]
async fn a_crash_of_postgresql_means_unavailable_and_then_play_goes_on() {
    const CLOCK_SECONDS: u64 = 4;
    let cluster = Cluster::apart();
    let mut seeker = cluster.nodes[2].player("Seeker").await;
    seeker.ok(json!({ "type": "seek", "bot": "none" })).await;
    let mut table = cluster.game_between(0, 1, timed(CLOCK_SECONDS)).await;
    let mut fan = cluster.spectator(2, &table).await;
    cluster.database.postgres.crash();
    for node in 0..3 {
        cluster.until_health(node, 503).await;
    }
    table.x.refused("unavailable", table.step(8)).await;
    let hello = json!({ "type": "hello", "protocol": 1 });
    cluster.nodes[1].connect().await.refused("unavailable", hello).await;
    tokio::time::sleep(Duration::from_secs(CLOCK_SECONDS)).await;

    cluster.database.postgres.start();
    for node in 0..3 {
        cluster.until_health(node, 200).await;
    }
    table.play(&X_WINS[2..]).await;
    assert_eq!(fan.game("over").await["moves"], json!(X_WINS));
    let mut newcomer = cluster.nodes[0].player("Newcomer").await;
    newcomer.ok(json!({ "type": "seek", "bot": "none" })).await;
    Table::seat(seeker, newcomer).await;
}

#[tokio::test]
async fn a_player_who_stayed_connected_through_an_outage_is_here() {
    for is_taken_for_dead in [false, true] {
        let cluster = Cluster::on(Database::within(Postgres::own(), ""), &["--grace", "1s"]);
        let mut table = cluster.game_between(0, 1, json!({})).await;
        cluster.links[0].stall();
        cluster.database.postgres.crash();
        cluster.until_health(1, 503).await;
        cluster.database.postgres.start();
        cluster.until_health(1, 200).await;
        if is_taken_for_dead {
            cluster.until_alive(2).await;
        } else {
            // Its node is back later than the others, by more than the grace period.
            cluster.outlast_a_clock(1, 3).await;
            table.o.refused("not_allowed", table.message("claim")).await;
        }
        cluster.links[0].resume();
        cluster.until_health(0, 200).await;
        cluster.outlast_a_clock(0, 2).await;

        table.o.refused("not_allowed", table.message("claim")).await;
        assert_eq!(cluster.spectator(2, &table).await.next("presence").await["x"], "here");
        table.play(&X_WINS[2..]).await;
    }
}

#[tokio::test]
async fn no_node_is_taken_for_dead_when_the_database_has_kept_them_all_waiting() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    cluster.database.query("LOCK games; SELECT pg_sleep(8)");
    for node in 0..3 {
        cluster.until_health(node, 200).await;
    }
    cluster.outlast_a_clock(2, 2).await;
    table.play(&X_WINS[2..]).await;
    assert_eq!(cluster.nodes.each_ref().map(|node| node.logged("has gone")), [0; 3]);
}

#[tokio::test]
async fn a_node_that_cannot_catch_up_serves_no_older_game() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    cluster.links[0].stall();
    let elsewhere = cluster.nodes[2].resume(&table.x).await;
    let _stale = std::mem::replace(&mut table.x, elsewhere);
    table.play(&X_WINS[2..]).await;
    let path = format!("/api/games/{}", table.id());
    assert_eq!(cluster.nodes[0].get(&path).await.status, 503);
    cluster.until_health(0, 503).await;
    assert_eq!(cluster.nodes[0].get(&path).await.status, 503);
}

/// The new node knows nothing of the time that has passed, until an old one is back.
#[tokio::test]
async fn an_outage_is_not_charged_when_a_new_node_is_back_before_an_old_one() {
    const CLOCK_SECONDS: u64 = 3;
    let mut cluster = Cluster::on(Database::within(Postgres::own(), ""), &["--grace", "3s"]);
    let mut table = cluster.game_between(0, 0, timed(CLOCK_SECONDS)).await;
    cluster.links[1].stall();
    cluster.database.postgres.crash();
    [0, 2].into_iter().for_each(|node| cluster.nodes[node].kill());
    tokio::time::sleep(Duration::from_secs(2 * CLOCK_SECONDS + 1)).await;
    cluster.database.postgres.start();
    cluster.nodes[0].restart();
    cluster.links[1].resume();
    cluster.until_alive(2).await;
    cluster.until_health(1, 200).await;

    table.resume(&cluster.nodes[1]).await;
    table.play(&X_WINS[2..]).await;
}

#[tokio::test]
async fn a_node_whose_listening_connection_was_cut_catches_up_unasked() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    let mut fan = cluster.spectator(2, &table).await;
    table.o.until("presence", |presence| presence["watchers"] == 1).await;
    cluster.links[2].stall();
    cluster.links[2].cut();
    table.play(&X_WINS[2..]).await;
    table.o.until("presence", |presence| presence["watchers"] == 0).await;
    fan.refused("unavailable", json!({ "type": "create" })).await;

    cluster.links[2].resume();
    assert_eq!(fan.game("over").await, table.state);
    table.o.until("presence", |presence| presence["watchers"] == 1).await;
    cluster.until_health(2, 200).await;
}

/// Makes each `COMMIT` of a move wait for advisory lock 1.
const GATE: &str = "
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER gate AFTER UPDATE OF seq ON games INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION gate()";
const END_THE_COMMIT: &str = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
                              WHERE datname = current_database() AND wait_event = 'advisory'";

#[tokio::test]
async fn a_commit_whose_answer_was_lost_is_looked_up() {
    for lands in [true, false] {
        let cluster = Cluster::start();
        cluster.database.query(GATE);
        let mut table = cluster.game_between(0, 1, json!({})).await;
        let mut step = table.step(8);
        step["ref"] = json!("in doubt");
        let gate = cluster.database.hold("SELECT pg_advisory_xact_lock(1)");
        table.x.send(step).await;
        cluster.database.until_blocked(1).await;
        cluster.links[0].stall();
        cluster.links[0].cut();
        if !lands {
            assert_eq!(cluster.database.query(END_THE_COMMIT), "t");
        }
        drop(gate);
        cluster.until_health(0, 503).await;
        cluster.until_alive(2).await;

        cluster.links[0].resume();
        if lands {
            table.x.until("ok", |answer| answer["ref"] == "in doubt").await;
            table.both_see(|game| game["moves"] == json!([0, 4, 8])).await;
            table.play(&[2]).await;
        } else {
            assert_eq!(table.x.next("error").await["code"], "unavailable");
            table.play(&X_WINS[2..]).await;
        }
    }
}

#[tokio::test]
async fn nodes_follow_a_database_that_has_lost_its_last_commits() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    let kept = table.state.clone();
    let tables = ["trips", "mail", "games"];
    let copy = tables.map(|table| format!("CREATE TABLE old_{table} AS TABLE {table};")).concat();
    cluster.database.query(&format!("BEGIN ISOLATION LEVEL REPEATABLE READ; {copy} COMMIT"));
    table.play(&[8]).await;
    let put_back = |table| format!("DELETE FROM {table}; INSERT INTO {table} TABLE old_{table};");
    cluster.database.query(&format!("LOCK trips; {}", tables.map(put_back).concat()));

    assert_eq!([table.x.closed().await, table.o.closed().await], [Some(1012); 2]);
    table.resume(&cluster.nodes[0]).await;
    table.state = table.x.game("playing").await;
    assert_eq!(table.state, kept);
    table.play(&X_WINS[2..]).await;
}

#[tokio::test]
async fn a_node_keeps_out_of_a_database_that_was_made_anew() {
    let database = Database::empty();
    let link = Proxy::to(database.postgres.addr);
    let old = node(&database.url_through(link.addr), &[]);
    link.stall();
    link.cut();
    database.query("DROP OWNED BY noughts");
    let new = node(&database.url(), &[]);
    link.resume();
    old.until_logged("another service").await;
    assert_eq!(old.get("/healthz").await.status, 503);
    Table::open(&new, json!({})).await.play(&X_WINS).await;
    assert_eq!(database.query("SELECT last_value FROM node_ids"), "1");
}
