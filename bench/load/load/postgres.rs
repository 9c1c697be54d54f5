//! A PostgreSQL of the run's own, on loopback, with its default durability.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::client::PATIENCE;
use crate::cpu;
use crate::database::Database;
use crate::options::Options;

pub(crate) struct Postgres {
    programs: PathBuf,
    process: Child,
    pub address: SocketAddr,
    folder: TempDir,
}

pub(crate) struct Costs {
    pub cpu_us: f64,
    /// With each BEGIN and COMMIT.
    pub statements: f64,
    pub wal_bytes: f64,
}

impl Postgres {
    pub(crate) async fn start(options: &Options) -> Result<Postgres> {
        let programs = options.postgres.clone().or_else(newest_of_debian);
        let programs =
            programs.context("no PostgreSQL; name its programs' folder in --postgres")?;
        let folder = options.scratch()?;
        let init = ["--auth=trust", "--username=bench", "--encoding=UTF8", "--no-sync"];
        run_to_end(as_owner(&programs.join("initdb"), folder.path())?.args(init))?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let process = as_owner(&programs.join("postgres"), folder.path())?
            .args(["-h", "127.0.0.1", "-p", &port.to_string(), "-k", ""])
            .args(["-c", "shared_preload_libraries=pg_stat_statements"])
            .stderr(Stdio::null())
            .spawn()?;
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let (postgres, started) = (Postgres { programs, process, address, folder }, Instant::now());
        while let Err(error) = postgres.connect().await {
            ensure!(started.elapsed() < PATIENCE, "PostgreSQL does not answer: {error}");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        postgres.connect().await?.run("CREATE EXTENSION pg_stat_statements").await?;
        Ok(postgres)
    }

    /// An empty database. It replaces any of that name, whose upkeep would cost the next measure.
    pub(crate) async fn create(&self, name: &str) -> Result<Database> {
        let own = self.connect().await?;
        own.run(&format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)")).await?;
        own.run(&format!("CREATE DATABASE {name}")).await?;
        Database::connect(self.address, name).await
    }

    /// What all its databases have cost so far. `own` comes from [`Postgres::connect`].
    pub(crate) async fn costs(&self, own: &Database) -> Result<Costs> {
        let (pid, statements) = (self.process.id(), "SELECT sum(calls) FROM pg_stat_statements");
        // On another thread, since a search of all processes would hold up the players.
        let cpu_us = tokio::task::spawn_blocking(move || cpu::of_family(pid)).await??;
        Ok(Costs {
            cpu_us,
            statements: own.number(statements).await?,
            wal_bytes: own.number("SELECT pg_current_wal_insert_lsn() - '0/0'").await?,
        })
    }

    /// To a database that no node uses.
    pub(crate) async fn connect(&self) -> Result<Database> {
        Database::connect(self.address, "postgres").await
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // A kill would leave its children and its shared memory behind.
        let stopped = as_owner(&self.programs.join("pg_ctl"), self.folder.path())
            .and_then(|mut command| run_to_end(command.args(["stop", "--mode=immediate"])));
        if stopped.is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}

fn newest_of_debian() -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").ok()?;
    let programs = versions.filter_map(|version| Some(version.ok()?.path().join("bin")));
    programs.filter(|folder| folder.join("initdb").exists()).max()
}

/// PostgreSQL refuses to run as root, so root hands the folder to `nobody`.
fn as_owner(program: &Path, data: &Path) -> Result<Command> {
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

fn run_to_end(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
