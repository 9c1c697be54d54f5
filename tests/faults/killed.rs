//! A server that was killed in the middle of a game, and the files that it left.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::database;
use crate::support::{Table, TestServer, eventually, noughts};

pub(crate) const MOVES: usize = 6;

pub(crate) struct Crash {
    pub server: TestServer,
    pub state: Value,
    pub database: PathBuf,
    pub log: PathBuf,
    pub index: PathBuf,
    pub moves: PathBuf,
    /// The log's length after each rename.
    pub ends: Vec<usize>,
}

impl Crash {
    pub(crate) async fn new() -> Crash {
        Crash::of(TestServer::start()).await
    }

    /// Each move is followed by a rename, which takes both into the database's log.
    pub(crate) async fn of(server: TestServer) -> Crash {
        let mut table = Table::open(&server, json!({ "variant": "gomoku" })).await;
        let mut ends = Vec::new();
        for cell in 0..MOVES {
            table.play(&[cell as _]).await;
            table.x.ok(json!({ "type": "rename", "name": format!("Ada {}", cell + 1) })).await;
            ends.push(
                fs::metadata(database(&server).with_extension("db-wal")).unwrap().len() as usize
            );
        }
        Crash { ends, ..Crash::now(server, table) }
    }

    pub(crate) fn now(mut server: TestServer, table: Table) -> Crash {
        server.kill();
        let database = database(&server);
        let [log, index, moves] =
            ["db-wal", "db-shm", "db-moves"].map(|extension| database.with_extension(extension));
        Crash { state: table.state, server, database, log, index, moves, ends: Vec::new() }
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.server.data()).unwrap().map(|file| file.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    pub(crate) fn run(&self, line: &str) -> Output {
        let data = self.server.data();
        let mut command = noughts(data.parent().unwrap());
        command.current_dir(data.parent().unwrap()).args(line.split(' '));
        command.stdin(Stdio::null()).output().unwrap()
    }

    /// The log is read on a thread of its own, which may lag behind the server's start.
    pub(crate) async fn assert_warned(&self, saying: &str, times: usize) {
        eventually(saying, async || (self.server.logged(saying) == times).then_some(())).await;
    }

    /// Every way into the folder fails with these words and changes no byte. Gives the server's.
    pub(crate) fn assert_refused(&mut self, saying: &str) -> String {
        let before = self.files();
        assert_eq!(self.server.try_start().unwrap_err().code(), Some(1), "{saying}");
        let log = self.server.log();
        let said = log.lines().last().unwrap();
        assert!(said.contains(saying), "{log}");
        for line in [
            "host --listen 127.0.0.1:0 --data data",
            "backup copy.db --data data",
            "restore data/noughts.db --data elsewhere",
            "ban 192.0.2.7 --data data",
            "ban --list --data data",
            "unban 192.0.2.7 --data data",
            // The folder is read first, so nothing is dialled.
            "migrate --from data --to postgres://noughts@127.0.0.1:0/noughts",
        ] {
            let output = self.run(line);
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() == Some(1) && said.contains(saying), "{line}: {said}");
        }
        assert!(self.files() == before, "the folder was changed");
        said.into()
    }

    pub(crate) async fn moves_after_a_restart(&mut self) -> usize {
        self.server.restart();
        self.server.game(&self.state["game"]).await["moves"].as_array().unwrap().len()
    }

    /// How many of them the restarted server has.
    pub(crate) async fn renames(&self) -> usize {
        let player = format!("/api/players/{}", self.state["x"]["id"].as_str().unwrap());
        let name = self.server.get(&player).await.json()["name"].take();
        name.as_str().unwrap().strip_prefix("Ada ").unwrap().parse().unwrap()
    }
}

pub(crate) fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}
