//! One test's database in a PostgreSQL, owned by a user without special rights.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::eventually;
use super::postgres::{Postgres, tell};

pub struct Database {
    pub postgres: Arc<Postgres>,
    name: String,
}

/// An open transaction, which ends on drop.
pub struct Held(Child);

impl Database {
    pub fn empty() -> Database {
        Database::within(Postgres::shared(), "")
    }

    /// `options` are those of `CREATE DATABASE`.
    pub fn within(postgres: Arc<Postgres>, options: &str) -> Database {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let name = format!("test{}", MADE.fetch_add(1, Ordering::Relaxed));
        postgres.query("postgres", &format!("CREATE DATABASE {name} OWNER noughts {options}"));
        Database { postgres, name }
    }

    pub fn url(&self) -> String {
        self.url_through(self.postgres.addr)
    }

    pub fn url_through(&self, proxy: SocketAddr) -> String {
        format!("postgres://noughts:{}@{proxy}/{}", Postgres::PASSWORD, self.name)
    }

    /// Rows as lines, with `|` between values.
    pub fn query(&self, sql: &str) -> String {
        self.postgres.query(&self.name, sql)
    }

    /// Waits until this SQL condition holds.
    pub async fn until(&self, condition: &str) {
        let holds = async || (self.query(&format!("SELECT {condition}")) == "t").then_some(());
        eventually(condition, holds).await;
    }

    /// Runs a statement that takes a lock, and keeps the lock.
    pub fn hold(&self, statement: &str) -> Held {
        let mut psql = self.postgres.psql(&self.name);
        let mut session = psql.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        tell(&mut session, &format!("BEGIN; SELECT count(*) FROM ({statement}) AS locked;"));
        Held(session)
    }

    /// Waits until this many sessions wait for a lock.
    pub async fn until_blocked(&self, sessions: usize) {
        let blocked = "datname = current_database() AND wait_event_type = 'Lock'";
        self.until(&format!("count(*) >= {sessions} FROM pg_stat_activity WHERE {blocked}")).await;
    }

    /// All that it holds, as plain SQL.
    pub fn dump(&self) -> String {
        let output = self.postgres.client("pg_dump", &self.name).arg("-O").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        // An older psql does not know these commands.
        let is_guard =
            |line: &str| line.starts_with("\\restrict") || line.starts_with("\\unrestrict");
        let dump = String::from_utf8(output.stdout).unwrap();
        dump.split_inclusive('\n').filter(|line| !is_guard(line)).collect()
    }

    pub fn from_dump(dump: &Path) -> Database {
        let database = Database::empty();
        let mut psql = database.postgres.psql(&database.name);
        let output = psql.args(["-c", "SET ROLE noughts", "-f"]).arg(dump).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        database
    }

    /// The folder of its files, with everything written out.
    pub fn folder(&self) -> PathBuf {
        self.query("CHECKPOINT");
        let oid = self.query("SELECT oid FROM pg_database WHERE datname = current_database()");
        self.postgres.data.join("base").join(oid)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let drop = format!("DROP DATABASE {} (FORCE)", self.name);
        // A synchronous standby may have stopped already, and the commit would wait for it.
        let alone = "SET synchronous_commit = local";
        self.postgres.psql("postgres").args(["-c", alone, "-c", &drop]).output().ok();
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.wait().ok();
    }
}
