//! Rolling across a new format, one node at a time. A debug build knows a made-up one if it is told to.

use serde_json::json;

use crate::cluster::{Cluster, timed};
use crate::support::{TestServer, history};
use crate::{X_WINS, command};

const FORMAT: &str = "SELECT version FROM noughts_format";

fn upgrade(node: &mut TestServer) {
    node.env = vec![("NOUGHTS_TRIAL_FORMAT".into(), "1".into())];
    node.restart();
}

fn stop(node: &mut TestServer) {
    node.terminate();
    assert!(node.wait_for_exit().success());
}

#[tokio::test]
async fn a_new_format_is_written_once_the_last_node_reads_it_and_play_never_stops() {
    let mut cluster = Cluster::start();
    let old: u32 = cluster.database.query(FORMAT).parse().unwrap();
    let mut table = cluster.game_between(1, 2, timed(600)).await;
    for (node, &cell) in X_WINS[2..].iter().enumerate() {
        assert_eq!(cluster.database.query(FORMAT), old.to_string());
        stop(&mut cluster.nodes[node]);
        upgrade(&mut cluster.nodes[node]);
        // It takes a few rounds of every node's upkeep.
        cluster.outlast_a_clock(node, 2).await;
        table.x = cluster.nodes[node].resume(&table.x).await;
        table.o = cluster.nodes[(node + 1) % 3].resume(&table.o).await;
        table.play(&[cell]).await;
    }
    cluster.database.until(&format!("({FORMAT}) = {old} + 1")).await;
    cluster.outlast_a_clock(0, 2).await;
    table = table.rematch().await;
    table.play(&X_WINS).await;

    let formats = "SELECT count(DISTINCT get_byte(record, 0)) FROM games";
    assert_eq!(cluster.database.query(formats), "2");
    assert_eq!(history(&cluster.nodes[1], table.x.id()).await.len(), 2);
    let url = cluster.database.url();
    let old_node = command(&["serve", "--listen", "127.0.0.1:0", "--database", &url]).await;
    assert!(old_node.unwrap_err().contains("newer version"));
    assert_eq!(cluster.nodes.each_ref().map(|node| node.logged("ERROR")), [0; 3]);
}

#[tokio::test]
async fn an_old_node_that_may_come_back_holds_the_format_until_it_no_longer_can() {
    let mut cluster = Cluster::start();
    let old = cluster.database.query(FORMAT);
    cluster.links[0].stall();
    cluster.links[0].cut();
    for node in &mut cluster.nodes[1..] {
        stop(node);
        upgrade(node);
    }
    cluster.until_alive(2).await;
    cluster.outlast_a_clock(1, 2).await;
    assert_eq!(cluster.database.query(FORMAT), old);

    cluster.age_the_dead().await;
    cluster.database.until(&format!("({FORMAT}) > {old}")).await;
    cluster.links[0].resume();
    cluster.nodes[0].until_logged("upgrade it").await;
    assert_eq!(cluster.nodes[0].get("/healthz").await.status, 503);
    cluster.game_between(1, 2, json!({})).await.play(&X_WINS[2..]).await;
}
