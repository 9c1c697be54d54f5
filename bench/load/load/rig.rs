//! A server of any kind with its players, measured the same way.

use std::fmt;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::sleep;

use crate::client::{Client, in_lanes};
use crate::commits::Commits;
use crate::options::{Options, name_of};
use crate::pair::Pair;
use crate::peer;
use crate::process::Process;
use crate::relay::Script;
use crate::replay::{Replay, Rhythm, Sample};
use crate::usage::Usage;

/// How often Noughts pings a socket.
pub(crate) const PING_EVERY: Duration = Duration::from_secs(5);
/// Games or players seated before memory is first weighed, so that code that is loaded on first
/// use is not charged to the others.
pub(crate) const WARMING: usize = 20;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Contender {
    /// Public games, opened and joined
    Noughts,
    /// Quick matches, which change ratings
    NoughtsRated,
    /// As `noughts`, with the binary named by --baseline
    Baseline,
    /// Bare tokio-tungstenite, which answers each frame with what Noughts would send
    Relay,
    /// Bun, with a synced SQLite commit before moves are shown
    BunDurable,
    /// Bun, storing nothing
    Bun,
    /// The same, with pings as frequent as those of Noughts
    BunPinging,
    /// Colyseus, with state sent as schema patches
    Colyseus,
    /// Colyseus, with state sent as plain broadcasts
    ColyseusPlain,
    /// boardgame.io, storing nothing
    Boardgameio,
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name_of(*self))
    }
}

pub(crate) struct Rig {
    contender: Contender,
    pub replay: Replay,
    rhythm: Rhythm,
    /// The servers that were started here.
    pub processes: Vec<Process>,
    pub addresses: Vec<SocketAddr>,
    /// The id in the script that was recorded from Noughts.
    recorded_game: String,
    seated: usize,
    pub folder: TempDir,
}

/// One stretch of play.
pub(crate) struct Window {
    pub play: Sample,
    pub seconds: f64,
    pub usage: Usage,
    pub commits: Commits,
}

impl Window {
    pub(crate) fn a_move(&self, total: f64) -> f64 {
        total / self.play.moves
    }
}

/// `noughts serve` as shipped, with only the rate limits lifted.
pub(crate) fn noughts(options: &Options, store_flag: &str, store: impl AsRef<Path>) -> Command {
    serve(&options.noughts, store_flag, store)
}

fn serve(binary: &Path, store_flag: &str, store: impl AsRef<Path>) -> Command {
    let mut command = Command::new(binary);
    command.env_clear().args(["serve", "--listen", "127.0.0.1:0", "--no-rate-limits", store_flag]);
    command.arg(store.as_ref());
    command
}

impl Rig {
    /// Has no server yet.
    pub(crate) fn empty(options: &Options, contender: Contender) -> Result<Rig> {
        Ok(Rig {
            contender,
            replay: Replay::new()?,
            rhythm: options.rhythm,
            processes: Vec::new(),
            addresses: Vec::new(),
            recorded_game: String::new(),
            seated: 0,
            folder: options.scratch()?,
        })
    }

    pub(crate) async fn start(options: &Options, contender: Contender) -> Result<Rig> {
        let mut rig = Rig::empty(options, contender)?;
        match contender {
            Contender::Noughts | Contender::NoughtsRated => rig.start_noughts(options).await?,
            Contender::Baseline => {
                let binary = options.baseline.as_deref().context("no --baseline is named")?;
                rig.launch(serve(binary, "--data", rig.folder.path())).await?;
            }
            Contender::Relay => {
                let (script, file) = (rig.record(options).await?, rig.file("script"));
                std::fs::write(&file, serde_json::to_vec(&script)?)?;
                let mut command = Command::new(std::env::current_exe()?);
                command.arg("--relay").arg(file);
                rig.launch(command).await?;
            }
            Contender::BunDurable | Contender::Bun | Contender::BunPinging => {
                let mut command = peer::bun("bun-server.mjs");
                command.arg(format!("--frame={}", rig.record(options).await?.bytes_a_move()));
                if contender == Contender::BunDurable {
                    command.arg("--store").arg(rig.file("bun.db"));
                } else if contender == Contender::BunPinging {
                    command.arg(format!("--ping={}", PING_EVERY.as_millis()));
                }
                rig.launch(command).await?;
            }
            Contender::Colyseus | Contender::ColyseusPlain => {
                rig.launch(peer::node("colyseus-server.mjs")).await?
            }
            Contender::Boardgameio => rig.launch(peer::node("boardgameio-server.mjs")).await?,
        }
        Ok(rig)
    }

    /// What Noughts sends in a game, for a server that is to send as much.
    async fn record(&mut self, options: &Options) -> Result<Script> {
        self.start_noughts(options).await?;
        let script = Script::record(self.address()).await?;
        self.kill().await?;
        self.recorded_game = script.game.clone();
        Ok(script)
    }

    /// Starts Noughts on whatever is in the rig's folder.
    pub(crate) async fn start_noughts(&mut self, options: &Options) -> Result<()> {
        self.launch(noughts(options, "--data", self.folder.path())).await
    }

    pub(crate) async fn launch(&mut self, command: Command) -> Result<()> {
        let process = Process::start(command, self.folder.path()).await?;
        self.addresses.push(process.address);
        self.processes.push(process);
        Ok(())
    }

    /// Kills the servers, and lets their players go.
    pub(crate) async fn kill(&mut self) -> Result<()> {
        for mut process in self.processes.drain(..) {
            process.kill().await?;
        }
        (self.addresses, self.replay) = (Vec::new(), Replay::new()?);
        Ok(())
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.addresses[0]
    }

    /// A pair that the caller drives. On the relay, `number` names its room.
    pub(crate) async fn pair(&self, number: usize) -> Result<Pair> {
        if self.contender != Contender::Relay {
            return Pair::open(&self.addresses, number).await;
        }
        let enter = async || Client::connect(self.address(), &format!("/{number}")).await;
        Ok(Pair::new([enter().await?, enter().await?], self.recorded_game.clone()))
    }

    pub(crate) async fn seat(&mut self, games: usize) -> Result<()> {
        if self.contender == Contender::NoughtsRated {
            let pairs = Pair::matched(self.address(), games).await?;
            pairs.into_iter().for_each(|pair| self.replay.add(pair));
        } else {
            in_lanes(games, |number| self.seat_one(self.seated + number)).await?;
        }
        self.seated += games;
        Ok(())
    }

    async fn seat_one(&self, number: usize) -> Result<()> {
        use Contender::*;
        let (replay, server) = (&self.replay, self.address());
        match self.contender {
            Noughts | NoughtsRated | Baseline | Relay => replay.add(self.pair(number).await?),
            BunDurable | Bun | BunPinging => {
                replay.add(peer::Bun::open(server, number, &self.recorded_game).await?)
            }
            Colyseus => replay.add(peer::Colyseus::open(server, "patched").await?),
            ColyseusPlain => replay.add(peer::Colyseus::open(server, "plain").await?),
            Boardgameio => replay.add(peer::BoardgameIo::open(server).await?),
        }
        Ok(())
    }

    /// The growth in resident memory for each socket that is seated in a game and then sits still.
    pub(crate) async fn seat_and_weigh(&mut self, options: &Options, games: usize) -> Result<f64> {
        self.seat(options.scaled(WARMING)).await?;
        sleep(options.warm_up / 3).await;
        let before = self.processes[0].resident_bytes()?;
        self.seat(games).await?;
        sleep(options.time).await;
        self.replay.check()?;
        Ok((self.processes[0].resident_bytes()? - before) / (2 * games) as f64)
    }

    /// Sets all who are seated playing.
    pub(crate) fn play(&self, moves_a_second: Option<usize>) {
        self.replay.play(moves_a_second, self.rhythm);
    }

    /// Seats games, sets them playing, and measures them once they are warm.
    pub(crate) async fn run(
        &mut self,
        options: &Options,
        games: usize,
        moves_a_second: Option<usize>,
    ) -> Result<Window> {
        self.seat(games).await?;
        self.play(moves_a_second);
        sleep(options.warm_up).await;
        self.measure(options.time).await
    }

    pub(crate) async fn measure(&mut self, time: Duration) -> Result<Window> {
        let commits_before = self.commits().await?;
        self.replay.sample()?;
        let (usage_before, started) = (self.usage()?, Instant::now());
        sleep(time).await;
        let play = self.replay.sample()?;
        let (usage, seconds) = (self.usage()?.since(usage_before), started.elapsed());
        let commits = self.commits().await?.since(commits_before);
        self.require_progress(play.stalled).await?;
        Ok(Window { play, seconds: seconds.as_secs_f64(), usage, commits })
    }

    /// A game that made no move in a short window is slow or stuck; a long wait tells which.
    pub(crate) async fn require_progress(&mut self, mut stalled: usize) -> Result<()> {
        if stalled > 0 {
            sleep(Duration::from_secs(10)).await;
            stalled = self.replay.sample()?.stalled;
        }
        ensure!(stalled == 0, "{stalled} games of {} stalled", self.contender);
        Ok(())
    }

    pub(crate) fn usage(&self) -> Result<Usage> {
        let add = |sum: Usage, process: &Process| Ok(sum.plus(process.usage()?));
        self.processes.iter().try_fold(Usage::default(), add)
    }

    pub(crate) async fn commits(&self) -> Result<Commits> {
        let mut sum = Commits::default();
        if matches!(self.contender, Contender::Noughts | Contender::NoughtsRated) {
            for process in &self.processes {
                sum = sum.plus(Commits::of(process.address).await?);
            }
        }
        Ok(sum)
    }
}
