//! The database's primary dies under a playing crowd, and its synchronous standby takes over.

use rand::prelude::*;

use crate::checker::check;
use crate::cluster::{Cluster, node};
use crate::connecting::url_with;
use crate::crowd::Crowd;
use crate::support::{Database, Postgres, Proxy};

const PLAYERS: usize = 24;
const MOVES: usize = 150;

/// `before_the_kill` is done to each node's link to the primary.
async fn play_through_a_failover(before_the_kill: fn(&Proxy)) {
    let primary = Postgres::own();
    let database = Database::within(primary.clone(), "");
    let replication = Proxy::to(primary.addr);
    let standby = primary.synchronous_standby(replication.addr).await;
    let links = [(); 3].map(|()| Proxy::to(primary.addr));
    let hosts = [
        [links[0].addr, standby.addr],
        [links[1].addr, standby.addr],
        [standby.addr, links[2].addr],
    ];
    let urls = hosts.map(|hosts| url_with(&database, &hosts) + "?target_session_attrs=read-write");
    let nodes = urls.map(|url| node(&url, &[]));
    let mut cluster = Cluster { nodes, links, database };
    let addresses = cluster.nodes.each_ref().map(|node| node.addr);
    let crowd = Crowd::gather(PLAYERS, addresses, &mut StdRng::seed_from_u64(1));
    crowd.until_more_moves(MOVES).await;

    // The primary dies with a commit that the standby never gets, so nobody may have been shown it.
    replication.stall();
    let is_stuck = "wait_event = 'SyncRep' AND now() - query_start > '0.5 s'";
    cluster.database.until(&format!("count(*) > 0 FROM pg_stat_activity WHERE {is_stuck}")).await;
    cluster.links.iter().for_each(before_the_kill);
    primary.kill();
    replication.cut();
    for node in 0..cluster.nodes.len() {
        cluster.until_health(node, 503).await;
    }

    standby.promote();
    for node in 0..cluster.nodes.len() {
        cluster.until_health(node, 200).await;
    }
    crowd.until_more_moves(MOVES).await;
    let diaries = crowd.disperse().await;
    check(&cluster, &diaries).await;

    // A node that starts now knows only what the new primary holds.
    cluster.nodes[0].terminate();
    cluster.nodes[0].wait_for_exit();
    cluster.nodes[0].restart();
    check(&cluster, &diaries).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn nothing_is_lost_when_the_primary_is_killed() {
    play_through_a_failover(|_| {}).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn nothing_is_lost_when_the_primary_s_machine_falls_silent() {
    play_through_a_failover(Proxy::stall).await;
}
