//! That a run with `TEST_NODES` is what it claims to be.

use std::collections::HashSet;

use crate::support::TestServer;

#[test]
#[ignore = "needs PostgreSQL and TEST_NODES"]
fn connections_are_spread_over_nodes_of_one_database() {
    let nodes: usize = std::env::var("TEST_NODES").unwrap().parse().unwrap();
    let mut server = TestServer::start();
    assert_eq!((0..nodes).map(|_| server.next_addr()).collect::<HashSet<_>>().len(), nodes);
    server.kill();
    assert!(server.log().contains(&format!("joined node={nodes} ")), "{}", server.log());
}
