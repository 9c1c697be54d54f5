//! A node that stands still, and goes on later.

use rustix::process::Signal;
use serde_json::json;

use crate::X_WINS;
use crate::cluster::{Cluster, timed};

#[tokio::test]
async fn a_node_frozen_with_a_move_in_hand_blocks_nobody_and_contradicts_nothing() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(1, 2, json!({})).await;
    let mut stale = cluster.nodes[0].resume(&table.x).await;
    stale.drain().await;
    cluster.hold_commits();
    stale.send(table.step(8)).await;
    cluster.until_held(1).await;
    cluster.nodes[0].signal(Signal::STOP);
    // Its last try must be over, or that would land.
    let last_try = "SELECT max(at) FROM trips WHERE node = 1";
    cluster.database.until(&format!("({last_try}) < now() - interval '1s'")).await;
    cluster.release_commits();

    table.play(&X_WINS[2..]).await;
    cluster.until_alive(2).await;
    cluster.nodes[0].signal(Signal::CONT);
    stale.next("error").await;
    assert_eq!(stale.game("over").await, table.state);
    assert_eq!(cluster.agreed(&table.state["game"]).await, table.state);
    cluster.until_alive(3).await;
    cluster.game_between(0, 1, json!({})).await;
}

/// The idle timeout does not end a session that is in the middle of a statement.
#[tokio::test]
async fn a_frozen_node_s_stuck_session_is_ended_by_the_others() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(1, 2, json!({})).await;
    let mut stale = cluster.nodes[0].resume(&table.x).await;
    stale.drain().await;
    cluster.database.query(
        "CREATE SEQUENCE moves; ALTER SEQUENCE moves OWNER TO noughts;
         CREATE FUNCTION stick() RETURNS trigger LANGUAGE plpgsql
             AS $$BEGIN PERFORM pg_sleep(600) WHERE nextval('moves') = 1; RETURN NEW; END$$;
         CREATE TRIGGER stick BEFORE UPDATE ON games FOR EACH ROW WHEN (NEW.seq > OLD.seq)
             EXECUTE FUNCTION stick()",
    );
    stale.send(table.step(8)).await;
    let is_stuck = "datname = current_database() AND wait_event = 'PgSleep'";
    cluster
        .database
        .until(&format!("EXISTS (SELECT FROM pg_stat_activity WHERE {is_stuck})"))
        .await;
    cluster.nodes[0].signal(Signal::STOP);

    cluster.until_alive(2).await;
    for node in 1..3 {
        cluster.until_health(node, 200).await;
    }
    table.play(&X_WINS[2..]).await;
}

#[tokio::test]
async fn a_thawed_node_does_not_call_time_on_a_turn_that_the_others_started_again() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, timed(6)).await;
    cluster.nodes[0].signal(Signal::STOP);
    // It goes on just after the deadline that it remembers, so that it cannot tell that it stood still.
    tokio::join!(cluster.outlast_a_clock(1, 6), table.o.sees("x", "away"));
    cluster.nodes[0].signal(Signal::CONT);
    table.o.sees("x", "here").await;
    table.play(&X_WINS[2..]).await;
    assert_eq!(table.state["result"]["reason"], "line");
}

#[tokio::test]
async fn a_node_frozen_for_longer_than_its_mail_is_kept_starts_afresh() {
    let cluster = Cluster::start();
    let mut table = cluster.game_between(0, 1, json!({})).await;
    cluster.nodes[0].signal(Signal::STOP);
    let elsewhere = cluster.nodes[2].resume(&table.x).await;
    let mut frozen = std::mem::replace(&mut table.x, elsewhere);
    table.play(&X_WINS[2..4]).await;
    cluster.until_alive(2).await;
    cluster.age_the_dead().await;

    cluster.nodes[0].signal(Signal::CONT);
    frozen.closed().await;
    cluster.until_alive(3).await;
    table.resume(&cluster.nodes[0]).await;
    table.play(&X_WINS[4..]).await;
    assert_eq!(cluster.agreed(&table.state["game"]).await["moves"], json!(X_WINS));
    assert_eq!(cluster.nodes[0].logged("starts afresh"), 1);
}
