//! The real binary as a server, on a port and a data folder of its own.
//!
//! With `TEST_NODES=N` a server is N nodes on a PostgreSQL database, and each connection goes to the next.

use std::io::{BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Database, PATIENCE, Response, eventually, request};

/// The binary that is under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_noughts");

/// The binary, with `home` as its only source of settings.
pub fn noughts(home: &Path) -> Command {
    noughts_at(BINARY, home)
}

/// As `noughts`, for the binary of any release.
pub fn noughts_at(binary: &str, home: &Path) -> Command {
    launched_by(&[], binary, home)
}

fn launched_by(launcher: &[&str], binary: &str, home: &Path) -> Command {
    let words = [launcher, &[binary]].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("NOUGHTS_") || name == "RUST_LOG" || name == "PORT" {
            command.env_remove(name);
        }
    }
    command.env("NOUGHTS_HOME", home);
    command
}

/// A running `noughts serve`. It is killed on drop, and a failing test prints its log.
pub struct TestServer {
    pub addr: SocketAddr,
    /// Used at each start, so a test may change them before a restart.
    pub flags: Vec<String>,
    pub env: Vec<(String, String)>,
    /// A command that is given the server's command line, and becomes the server by `exec`.
    pub launcher: &'static [&'static str],
    binary: String,
    home: TempDir,
    process: Option<(Child, JoinHandle<()>)>,
    log: Arc<Mutex<Vec<String>>>,
    other_nodes: Vec<TestServer>,
    connections: AtomicUsize,
    database: Option<Database>,
}

impl TestServer {
    /// Without rate limits, since all of a test's clients share one address.
    pub fn start() -> TestServer {
        TestServer::with(&[])
    }

    /// With more flags, and without rate limits.
    pub fn with(flags: &[&str]) -> TestServer {
        TestServer::exactly(&[flags, &["--no-rate-limits"]].concat(), &[])
    }

    /// With just these flags and variables, besides `--data` and, unless given, `--listen`.
    pub fn exactly(flags: &[&str], env: &[(&str, &str)]) -> TestServer {
        let Ok(nodes) = std::env::var("TEST_NODES") else {
            return TestServer::one_process(flags, env);
        };
        let database = Database::empty();
        let url = database.url();
        let flags = [flags, &["--database", &url]].concat();
        let mut server = TestServer::one_process(&flags, env);
        // As behind a load balancer, every node gives out the same links.
        let public_url = server.url();
        let flags = [&flags[..], &["--public-url", &public_url]].concat();
        let others = (1..nodes.parse().unwrap()).map(|_| TestServer::one_process(&flags, env));
        (server.other_nodes, server.database) = (others.collect(), Some(database));
        server
    }

    /// As `exactly`, whatever `TEST_NODES` says. A `--database` takes the place of `--data`.
    pub fn one_process(flags: &[&str], env: &[(&str, &str)]) -> TestServer {
        TestServer::stopped(BINARY, flags, env).started()
    }

    /// One process of this binary that has not run yet, so that a test can lay out its data first.
    pub fn stopped(binary: &str, flags: &[&str], env: &[(&str, &str)]) -> TestServer {
        let mut flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
        let listen = flags.iter().position(|flag| flag == "--listen");
        let listen = listen.and_then(|at| flags.drain(at..at + 2).next_back());
        TestServer {
            addr: listen.as_deref().unwrap_or("127.0.0.1:0").parse().unwrap(),
            flags,
            env: env.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
            launcher: &[],
            binary: binary.into(),
            home: TempDir::new().unwrap(),
            process: None,
            log: Arc::default(),
            other_nodes: Vec::new(),
            connections: AtomicUsize::new(0),
            database: None,
        }
    }

    pub fn started(mut self) -> TestServer {
        self.try_start().unwrap_or_else(|status| panic!("the server ended with {status}"));
        self
    }

    pub fn data(&self) -> PathBuf {
        self.home.path().join("data")
    }

    /// All the bytes of the store's files.
    pub fn stored(&self) -> Vec<u8> {
        let folder = self.database.as_ref().map_or_else(|| self.data(), Database::folder);
        let files = std::fs::read_dir(folder).unwrap();
        // PostgreSQL makes and removes files as it runs.
        let read =
            |file: std::io::Result<std::fs::DirEntry>| match std::fs::read(file.unwrap().path()) {
                Err(why) if why.kind() == std::io::ErrorKind::NotFound => Vec::new(),
                bytes => bytes.unwrap(),
            };
        files.flat_map(read).collect()
    }

    /// Runs an operator's command on this server's store, and gives its output or else its error.
    pub fn operate(&self, words: &[&str]) -> Result<String, String> {
        let mut command = noughts(self.home.path());
        match &self.database {
            Some(database) => command.args(words).args(["--database", &database.url()]),
            None => command.args(words).arg("--data").arg(self.data()),
        };
        let (ran, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        if ran.status.success() { Ok(text(ran.stdout)) } else { Err(text(ran.stderr)) }
    }

    /// `http://ADDR`
    pub fn url(&self) -> String {
        format!("http://{}", self.addr)
    }

    pub fn pid(&self) -> u32 {
        self.process.as_ref().expect("the server runs").0.id()
    }

    /// Standard error so far, of every run.
    pub fn log(&self) -> String {
        let own = self.log.lock().unwrap().join("\n");
        self.other_nodes.iter().fold(own, |all, node| format!("{all}\n{}", node.log()))
    }

    /// The log's lines after the first `skipped`.
    pub fn log_from(&self, skipped: usize) -> Vec<String> {
        self.log.lock().unwrap()[skipped..].to_vec()
    }

    /// How many lines of the log contain `text`.
    pub fn logged(&self, text: &str) -> usize {
        self.log.lock().unwrap().iter().filter(|line| line.contains(text)).count()
    }

    pub async fn until_logged(&self, text: &str) {
        let has_it = async || (self.logged(text) > 0).then_some(());
        eventually(&format!("the log has {text:?}"), has_it).await;
    }

    /// `kill -9`, and waits for the end.
    pub fn kill(&mut self) {
        if let Some((child, _)) = &mut self.process {
            child.kill().unwrap();
            self.wait_for_exit();
        }
        self.other_nodes.iter_mut().for_each(TestServer::kill);
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_raw(self.pid() as i32).unwrap();
        rustix::process::kill_process(pid, signal).unwrap();
    }

    /// Sends SIGTERM and returns at once, so that clients can answer the server's goodbye.
    #[cfg(unix)]
    pub fn terminate(&self) {
        self.signal(rustix::process::Signal::TERM);
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let (child, _) = self.process.as_mut().expect("the server runs");
            if let Some(status) = child.try_wait().unwrap() {
                self.process.take().unwrap().1.join().unwrap();
                return status;
            }
            assert!(Instant::now() < deadline, "the server does not exit");
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Kills the server if it runs, and starts it on the same data and port.
    pub fn restart(&mut self) {
        self.kill();
        // Another test's connection may hold the port for a while.
        let deadline = Instant::now() + PATIENCE;
        while let Err(status) = self.try_start() {
            assert!(Instant::now() < deadline, "the server ended with {status}");
            thread::sleep(Duration::from_millis(250));
        }
        self.other_nodes.iter_mut().for_each(TestServer::restart);
    }

    /// Restarts on a store in which this statement has run.
    pub fn restart_after(&mut self, sql: &str) {
        self.kill();
        match &self.database {
            Some(database) => drop(database.query(sql)),
            None => {
                let store = rusqlite::Connection::open(self.data().join("noughts.db")).unwrap();
                // A server that was killed as it began a new move log needs SQLite's log to stay.
                store.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
                store.execute_batch(sql).unwrap();
            }
        }
        self.restart();
    }

    /// Restarts as if the service had run for about this many minutes more. The calendar stays.
    pub fn skip_minutes(&mut self, minutes: u64) {
        self.restart_after(&format!(
            "UPDATE service SET last_time = last_time + {}",
            minutes * 60_000
        ));
    }

    /// Starts the stopped server, or says how it exited instead.
    pub fn try_start(&mut self) -> Result<(), ExitStatus> {
        assert!(self.process.is_none(), "the server already runs");
        let is_node = self.flags.iter().any(|flag| flag == "--database");
        let data = (!is_node).then(|| ["--data".into(), self.data()]);
        let mut child = launched_by(self.launcher, &self.binary, self.home.path())
            .args(["serve", "--listen", &self.addr.to_string()])
            .args(data.into_iter().flatten())
            .args(&self.flags)
            .envs(self.env.clone())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = self.log.clone();
        let logger = each_line(child.stderr.take(), move |line| log.lock().unwrap().push(line));
        let (announce, announced) = mpsc::channel();
        each_line(child.stdout.take(), move |line| {
            if let Some(addr) = line.strip_prefix("listening on ") {
                announce.send(addr.split_once("://").unwrap().1.parse().unwrap()).ok();
            }
        });
        self.process = Some((child, logger));
        self.addr = announced.recv_timeout(PATIENCE).map_err(|_| self.wait_for_exit())?;
        Ok(())
    }

    /// The address of the node whose turn it is.
    pub fn next_addr(&self) -> SocketAddr {
        let turn = self.connections.fetch_add(1, Ordering::Relaxed) % (self.other_nodes.len() + 1);
        self.other_nodes.get(turn).unwrap_or(self).addr
    }

    /// A socket that has not said `hello`.
    pub async fn connect(&self) -> Client {
        Client::connect(self.next_addr()).await
    }

    /// A socket that has said `hello` with these fields, and knows all that the protocol has.
    pub async fn with_every_feature(&self, mut fields: Value) -> Client {
        fields["features"] = json!(["variants", "games"]);
        self.connect().await.hello(fields).await
    }

    /// A new player.
    pub async fn player(&self, name: &str) -> Client {
        Client::player(self.next_addr(), name).await
    }

    /// Another socket of the same player.
    pub async fn resume(&self, player: &Client) -> Client {
        Client::resume(self.next_addr(), player.token()).await
    }

    pub async fn get(&self, path: &str) -> Response {
        request(self.next_addr(), "GET", path, &[], Vec::new()).await
    }

    /// A game's state by HTTP.
    pub async fn game(&self, id: &Value) -> Value {
        self.get(&format!("/api/games/{}", id.as_str().unwrap())).await.expect(200, "game")
    }

    pub async fn post(&self, path: &str, body: impl Into<Vec<u8>>) -> Response {
        request(self.next_addr(), "POST", path, &[], body.into()).await
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let log = self.log.lock().unwrap();
            eprintln!("The server's log ends:\n{}", log[log.len().saturating_sub(30)..].join("\n"));
        }
    }
}

fn each_line(
    pipe: Option<impl Read + Send + 'static>,
    read: impl FnMut(String) + Send + 'static,
) -> JoinHandle<()> {
    thread::spawn(move || {
        BufReader::new(pipe.unwrap()).lines().map_while(Result::ok).for_each(read)
    })
}
