//! A server's process, and what Linux counts about it.

use std::fs;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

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

/// Time on a CPU, in user space and in the kernel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub cpu_us: f64,
    /// The part of the thread that writes to SQLite.
    pub store_us: f64,
    pub bots_us: f64,
    pub wake_ups: f64,
}

impl Usage {
    /// The sum over a process's living threads.
    fn of(pid: u32) -> Result<Usage> {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))?;
        // A thread may end while it is read.
        let each = threads.filter_map(|thread| Usage::of_thread(thread.ok()?.path()).ok());
        Ok(each.fold(Usage::default(), |sum, thread| sum.plus(thread, 1.0)))
    }

    fn of_thread(folder: PathBuf) -> Result<Usage> {
        let read = |file| fs::read_to_string(folder.join(file));
        let (cpu_us, name) = (field(&read("schedstat")?, "")? / 1000.0, read("comm")?);
        let if_named = |wanted| if name.trim() == wanted { cpu_us } else { 0.0 };
        let wake_ups = field(&read("status")?, "voluntary_ctxt_switches:")?;
        Ok(Usage { cpu_us, store_us: if_named("store"), bots_us: if_named("bot"), wake_ups })
    }

    pub(crate) fn plus(self, other: Usage, times: f64) -> Usage {
        Usage {
            cpu_us: self.cpu_us + other.cpu_us * times,
            store_us: self.store_us + other.store_us * times,
            bots_us: self.bots_us + other.bots_us * times,
            wake_ups: self.wake_ups + other.wake_ups * times,
        }
    }
}

/// The number that follows `name` at the start of a line.
pub(crate) fn field(text: &str, name: &str) -> Result<f64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    Ok(value.with_context(|| format!("no `{name}`"))?.parse()?)
}

pub(crate) fn address(url: &str) -> Result<SocketAddr> {
    let host = url.trim().trim_start_matches("http://").trim_start_matches("ws://");
    let found = host.trim_end_matches("/ws").trim_end_matches('/').to_socket_addrs();
    found
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6))
        .context("expected http://HOST:PORT")
}

pub(crate) fn hardware() -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo").context("the benchmark needs Linux")?;
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let load = fs::read_to_string("/proc/loadavg")?;
    Ok(format!(
        "{} cores of {}, Linux {}; the load before the run was {}",
        std::thread::available_parallelism()?,
        model.map_or("an unnamed CPU", |(_, name)| name),
        fs::read_to_string("/proc/sys/kernel/osrelease")?.trim(),
        field(&load, "")?,
    ))
}
