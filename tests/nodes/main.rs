//! Several nodes on a real PostgreSQL, any of which may fail. Run by `.ci/suites/nodes`.

#[path = "../support/mod.rs"]
mod support;

mod checker;
mod cluster;
mod connecting;
mod crowd;
mod database_faults;
mod deaths;
mod failover;
mod fault_run;
mod freezes;
mod hold_ups;
mod migrate;
mod notices;
mod one_service;
mod races;
mod starting;
mod tournaments;
mod upgrades;

use std::process::Stdio;

const X_WINS: [i64; 5] = [0, 4, 1, 3, 2];

/// Runs `noughts` to its end, and gives what it printed: as an error if it exited with 1.
async fn command(args: &[&str]) -> Result<String, String> {
    let home = tempfile::tempdir().unwrap();
    let mut command = tokio::process::Command::from(support::noughts(home.path()));
    command.args(args).env("NOUGHTS_LOG", "trace").stdin(Stdio::null()).kill_on_drop(true);
    let output = tokio::time::timeout(support::PATIENCE, command.output()).await.unwrap().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!said.contains(support::Postgres::PASSWORD), "{said}");
    match output.status.code() {
        Some(0) => Ok(said),
        Some(1) => Err(said),
        _ => panic!("{}: {said}", output.status),
    }
}
