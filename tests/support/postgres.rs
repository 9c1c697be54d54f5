//! A real PostgreSQL on a free port, run by `postgres.sh`.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use super::eventually;

/// It stops on drop, or with the test's process.
pub struct Postgres {
    pub addr: SocketAddr,
    /// Self-signed for `localhost`, in PEM.
    pub certificate: String,
    pub(super) data: PathBuf,
    programs: PathBuf,
    script: Mutex<Child>,
}

impl Postgres {
    pub const PASSWORD: &str = "0pen-sesame";

    /// One for all the tests that do not crash it.
    pub fn shared() -> Arc<Postgres> {
        static SHARED: LazyLock<Arc<Postgres>> = LazyLock::new(Postgres::own);
        SHARED.clone()
    }

    pub fn own() -> Arc<Postgres> {
        Postgres::following("")
    }

    /// A copy of this one that streams from it through `link`, which must lead to `addr`.
    /// From now on each commit here waits until the copy has it.
    pub async fn synchronous_standby(&self, link: SocketAddr) -> Arc<Postgres> {
        let (host, port, password) = (link.ip(), link.port(), Postgres::PASSWORD);
        self.query("postgres", &format!("CREATE USER standby REPLICATION PASSWORD '{password}'"));
        // The backup would warn of the socket among the data.
        let standby = Postgres::following(&format!(
            "host={host} port={port} user=standby password={password} \
             options=-cclient_min_messages=error"
        ));
        // Set after the backup, or the copy would wait for a standby of its own once promoted.
        self.query("postgres", "ALTER SYSTEM SET synchronous_standby_names = '*'");
        self.query("postgres", "SELECT pg_reload_conf()");
        let state = || self.query("postgres", "SELECT sync_state FROM pg_stat_replication");
        eventually("the standby is synchronous", async || (state() == "sync").then_some(())).await;
        standby
    }

    fn following(primary: &str) -> Arc<Postgres> {
        // Held while the folder is made, so that no other test takes the port.
        let port = TcpListener::bind("127.0.0.1:0").unwrap();
        let addr = port.local_addr().unwrap();
        let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        let certificate = issued.cert.pem();
        let mut script = Command::new("bash")
            .args(["-c", include_str!("postgres.sh")])
            .env("PORT", addr.port().to_string())
            .env("CERTIFICATE", &certificate)
            .env("KEY", issued.signing_key.serialize_pem())
            .env("PASSWORD", Postgres::PASSWORD)
            .env("PRIMARY", primary)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let [programs, data] = [(); 2].map(|()| answer(&mut script).into());
        let postgres = Postgres { addr, certificate, data, programs, script: script.into() };
        drop(port);
        postgres.start();
        Arc::new(postgres)
    }

    pub fn start(&self) {
        self.order("start");
    }

    /// Stops it without a checkpoint, so that the next start recovers from its log.
    pub fn crash(&self) {
        self.order("crash");
    }

    /// `kill -9` for each of its processes, so that none says a word to its client.
    pub fn kill(&self) {
        self.order("kill");
    }

    /// Turns a standby into a primary, and waits until it takes writes.
    pub fn promote(&self) {
        self.order("promote");
    }

    /// Starts again with these PEM files for TLS, in place of `certificate`.
    pub fn present(&self, certificate: &Path, key: &Path) {
        self.crash();
        for (from, to) in [(certificate, "server.crt"), (key, "server.key")] {
            // Written over, so that the owner and the mode stay.
            std::fs::write(self.data.join(to), std::fs::read(from).unwrap()).unwrap();
        }
        self.start();
    }

    /// Rows as lines, with `|` between values.
    pub(super) fn query(&self, database: &str, sql: &str) -> String {
        let output = self.psql(database).args(["-c", sql]).output().unwrap();
        assert!(output.status.success(), "{sql}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    fn order(&self, order: &str) {
        let script = &mut *self.script.lock().unwrap();
        assert_eq!(tell(script, order), order);
    }

    /// A superuser's session, which prints bare values.
    pub(super) fn psql(&self, database: &str) -> Command {
        let mut psql = self.client("psql", database);
        psql.args(["-XAtq", "-vON_ERROR_STOP=1"]);
        psql
    }

    /// One of PostgreSQL's own programs, connected as a superuser.
    pub(super) fn client(&self, program: &str, database: &str) -> Command {
        let mut client = Command::new(self.programs.join(program));
        client.args(["-Uadmin", "-d", database, "-h"]).arg(&self.data);
        client.args(["-p", &self.addr.port().to_string()]);
        client
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes its input first.
        self.script.get_mut().map(Child::wait).ok();
    }
}

/// Sends a line, and gives the line that answers it.
pub(super) fn tell(child: &mut Child, line: &str) -> String {
    writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
    answer(child)
}

fn answer(child: &mut Child) -> String {
    let output = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    output.lines().next().expect("PostgreSQL is installed, and its programs work").unwrap()
}
