//! A PostgreSQL of the run's own, on loopback, with its default durability.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::Options;
use crate::client::PATIENCE;
use crate::process::Usage;

pub(crate) struct Postgres {
    programs: PathBuf,
    process: Child,
    pub url: String,
    folder: TempDir,
}

impl Postgres {
    pub(crate) async fn start(options: &Options) -> Result<Postgres> {
        let programs = options.postgres.clone().or_else(debians);
        let programs =
            programs.context("no PostgreSQL; name its programs' folder in --postgres")?;
        let folder = options.scratch()?;
        let init = ["--auth=trust", "--username=bench", "--encoding=UTF8", "--no-sync"];
        output(owner_runs(&programs.join("initdb"), folder.path())?.args(init))?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let process = owner_runs(&programs.join("postgres"), folder.path())?
            .args(["-h", "127.0.0.1", "-p", &port.to_string(), "-k", ""])
            .args(["-c", "shared_preload_libraries=pg_stat_statements"])
            .stderr(Stdio::null())
            .spawn()?;
        let url = format!("postgres://bench@127.0.0.1:{port}/postgres?sslmode=disable");
        let (postgres, started) = (Postgres { programs, process, url, folder }, Instant::now());
        while let Err(error) = postgres.query("CREATE EXTENSION pg_stat_statements") {
            ensure!(started.elapsed() < PATIENCE, "PostgreSQL does not answer: {error}");
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(postgres)
    }

    /// All so far, with each BEGIN and COMMIT.
    pub(crate) fn statements(&self) -> Result<f64> {
        Ok(self.query("SELECT coalesce(sum(calls), 0) FROM pg_stat_statements")?.trim().parse()?)
    }

    /// The sum over its processes.
    pub(crate) fn usage(&self) -> Result<Usage> {
        let parent = f64::from(self.process.id());
        let is_child = |pid: &u32| {
            let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
            crate::process::field(&status, "PPid:").is_ok_and(|found| found == parent)
        };
        let all =
            fs::read_dir("/proc")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        let children = all.filter(is_child).filter_map(|pid| Usage::of(pid).ok());
        Ok(children.fold(Usage::of(self.process.id())?, |sum, child| sum.plus(child, 1.0)))
    }

    fn query(&self, sql: &str) -> Result<String> {
        output(Command::new(self.programs.join("psql")).args(["-XAtc", sql, &self.url]))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // A kill would leave its children and its shared memory behind.
        let stopped = owner_runs(&self.programs.join("pg_ctl"), self.folder.path())
            .and_then(|mut command| output(command.args(["stop", "--mode=immediate"])));
        if stopped.is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}

fn debians() -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").ok()?;
    let programs = versions.filter_map(|version| Some(version.ok()?.path().join("bin")));
    programs.filter(|folder| folder.join("initdb").exists()).max()
}

/// PostgreSQL refuses to run as root, so root hands the folder to `nobody`.
fn owner_runs(program: &Path, data: &Path) -> Result<Command> {
    let mut command = Command::new(program);
    command.current_dir("/").arg("-D").arg(data);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&fs::metadata("/proc/self")?) == 0 {
        use std::os::unix::process::CommandExt;
        const NOBODY: u32 = 65534;
        std::os::unix::fs::chown(data, Some(NOBODY), Some(NOBODY))?;
        command.uid(NOBODY).gid(NOBODY);
    }
    Ok(command)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
