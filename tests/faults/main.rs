//! Nothing that the network, a player or the machine does may cost a game.

#[path = "../support/mod.rs"]
mod support;

mod crashes;
mod damage;
mod databases;
#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(target_os = "linux")]
mod hung_disk;
mod killed;
mod links;
mod load;
mod move_log;
mod outages;
mod races;
mod slow_readers;
mod storage;

use std::path::PathBuf;

fn database(server: &support::TestServer) -> PathBuf {
    server.data().join("noughts.db")
}
