//! A real PostgreSQL on a free port, run by `postgres.sh`.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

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
