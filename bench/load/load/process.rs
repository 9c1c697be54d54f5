//! A server's process, and what Linux counts about it.

use std::fs;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::machine::field;
use crate::usage::Usage;

/// Killed when dropped.
pub(crate) struct Process {
    child: Child,
    pub pid: u32,
    pub address: SocketAddr,
    /// From its start until it listened.
    pub start_up: Duration,
}

impl Process {
    /// Starts a server, and waits until it prints `listening on URL`.
    pub(crate) async fn start(mut command: Command, folder: &Path) -> Result<Process> {
        let (program, log) = (command.as_std().get_program().to_owned(), folder.join("log"));
        command.stderr(fs::File::options().create(true).append(true).open(&log)?);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true);
        let started = Instant::now();
        let mut child = command.spawn().with_context(|| format!("cannot start {program:?}"))?;
        let pid = child.id().context("no process id")?;
        let mut lines = BufReader::new(child.stdout.as_mut().context("no output")?).lines();
        while let Some(line) = lines.next_line().await? {
            if let Some(url) = line.strip_prefix("listening on ") {
                return Ok(Process {
                    child,
                    pid,
                    address: address(url)?,
                    start_up: started.elapsed(),
                });
            }
        }
        bail!("{program:?} ended before it listened: {}", fs::read_to_string(log)?)
    }

    /// Ends it without warning, as a crash does.
    pub(crate) async fn kill(&mut self) -> Result<()> {
        Ok(self.child.kill().await?)
    }

    /// Asks it to stop, and waits until it has.
    pub(crate) async fn stop(&mut self) -> Result<()> {
        Command::new("sh").args(["-c", &format!("kill {}", self.pid)]).status().await?;
        ensure!(self.child.wait().await?.success(), "the server failed to stop");
        Ok(())
    }

    pub(crate) fn usage(&self) -> Result<Usage> {
        Usage::of(self.pid)
    }

    pub(crate) fn resident_bytes(&self) -> Result<f64> {
        Ok(field(&fs::read_to_string(format!("/proc/{}/status", self.pid))?, "VmRSS:")? * 1024.0)
    }

    pub(crate) fn descriptors(&self) -> Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.pid))?.count())
    }
}

pub(crate) fn address(url: &str) -> Result<SocketAddr> {
    let host = url.trim().trim_start_matches("http://").trim_start_matches("ws://");
    let found = host.trim_end_matches("/ws").trim_end_matches('/').to_socket_addrs();
    found
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6))
        .context("expected http://HOST:PORT")
}
