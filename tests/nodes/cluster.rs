//! Three nodes, each with its own link to their database.

use serde_json::{Value, json};

use crate::support::{Client, Database, Postgres, Proxy, Table, TestServer, eventually};

pub(crate) struct Cluster {
    pub nodes: [TestServer; 3],
    pub links: [Proxy; 3],
    pub database: Database,
}

pub(crate) fn node(url: &str, flags: &[&str]) -> TestServer {
    TestServer::one_process(&[&["--database", url, "--no-rate-limits"], flags].concat(), &[])
}

/// The terms of a game with this much on each clock.
pub(crate) fn timed(seconds: u64) -> Value {
    json!({ "clock": { "initial_ms": seconds * 1000 } })
}

/// The state without a rematch offer or a wait, which come and go at one `seq`.
pub(crate) fn lasting(mut game: Value) -> Value {
    game.as_object_mut()
        .unwrap()
        .retain(|field, _| field != "offers" && field != "claimable_in_ms");
    game
}

impl Cluster {
    pub(crate) fn start() -> Cluster {
        Cluster::on(Database::empty(), &[])
    }

    /// With a PostgreSQL that the test may crash.
    pub(crate) fn apart() -> Cluster {
        Cluster::on(Database::within(Postgres::own(), ""), &[])
    }

    pub(crate) fn on(database: Database, flags: &[&str]) -> Cluster {
        let links = [(); 3].map(|()| Proxy::to_postgres(database.postgres.addr));
        let nodes = links.each_ref().map(|link| node(&database.url_through(link.addr), flags));
        Cluster { nodes, links, database }
    }

    /// A game with X on one node and O on another, in which each has made the first move of `X_WINS`.
    pub(crate) async fn game_between(&self, x: usize, o: usize, terms: Value) -> Table {
        let (x, o) = (self.nodes[x].player("Ada").await, self.nodes[o].player("Bob").await);
        let mut table = Table::invite(x, o, terms).await;
        table.play(&crate::X_WINS[..2]).await;
        table
    }

    pub(crate) async fn spectator(&self, node: usize, table: &Table) -> Client {
        let mut spectator = self.nodes[node].player("Fan").await;
        spectator.ok(table.message("watch")).await;
        spectator
    }

    /// Returns once a clock of this length has run out in a new game on this node.
    pub(crate) async fn outlast_a_clock(&self, node: usize, seconds: u64) {
        let mut witness = self.game_between(node, node, timed(seconds)).await;
        assert_eq!(witness.result().await["reason"], "timeout");
    }

    /// Promises every row to a node that does not exist. The others can still read and decide.
    pub(crate) fn hold_commits(&self) {
        self.set_dibs("dibs_node = 0, dibs_rank = 99, dibs_time = 1e15");
    }

    /// Waits until this many nodes have decided something that they cannot commit.
    pub(crate) async fn until_held(&self, nodes: usize) {
        let held = "FROM last_trips JOIN trips USING (serial) WHERE node = id AND verdicts ~ 'b'";
        self.database.until(&format!("count(*) >= {nodes} {held}")).await;
    }

    pub(crate) fn release_commits(&self) {
        self.set_dibs("dibs_node = NULL");
    }

    fn set_dibs(&self, values: &str) {
        self.database.query(&format!("UPDATE games SET {values}; UPDATE players SET {values}"));
    }

    /// Waits until this many nodes count as alive.
    pub(crate) async fn until_alive(&self, nodes: usize) {
        self.database.until(&format!("count(*) = {nodes} FROM nodes WHERE stage = 'alive'")).await;
    }

    /// Skips the time for which the dead may still come back.
    pub(crate) async fn age_the_dead(&self) {
        self.database.query("UPDATE nodes SET trouble_time = -30000 WHERE stage > 'alive'");
        self.database.until("bool_and(stage = 'alive' OR stage >= 'closed') FROM nodes").await;
    }

    pub(crate) async fn until_health(&self, node: usize, status: u16) {
        let has_it =
            async || (self.nodes[node].get("/healthz").await.status == status).then_some(());
        eventually(&format!("/healthz of node {node} is {status}"), has_it).await;
    }

    /// A game at rest, which every node must give alike.
    pub(crate) async fn agreed(&self, game: &Value) -> Value {
        let first = lasting(self.nodes[0].game(game).await);
        for node in &self.nodes[1..] {
            assert_eq!(lasting(node.game(game).await), first);
        }
        first
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.nodes.iter_mut().for_each(TestServer::kill);
        let logged = |text| self.nodes.iter().any(|node| node.logged(text) > 0);
        assert!(std::thread::panicking() || !logged(Postgres::PASSWORD) && !logged("panic"));
    }
}
