//! A further process of the driver that starts games and sits in them.
//!
//! The limit on open files is for each process, so several can hold more sockets than one.

use std::net::SocketAddr;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::client::{Client, in_lanes};
use crate::pair::Pair;
use crate::replay::Replay;
use crate::state::State;

/// Of the games whose players hung up, one in this many is resumed by a check.
const SAMPLED: usize = 100;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Starts this many games, each with one move made.
    Start { games: usize, hang_up: bool },
    /// Fails if a socket was lost or a game has changed.
    Check,
}

/// Killed when dropped.
pub(crate) struct Holder {
    _process: Child,
    orders: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Holder {
    pub(crate) fn start(servers: &[SocketAddr]) -> Result<Holder> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--holder").args(servers.iter().map(|it| format!("--server=http://{it}")));
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let orders = process.stdin.take().context("no input")?;
        let answers = BufReader::new(process.stdout.take().context("no output")?).lines();
        Ok(Holder { _process: process, orders, answers })
    }

    /// Returns once it is carried out.
    pub(crate) async fn order(&mut self, order: Order) -> Result<()> {
        self.orders.write_all(format!("{}\n", serde_json::to_string(&order)?).as_bytes()).await?;
        self.answers.next_line().await?.map(drop).context("a holder of games failed")
    }
}

/// The holder's own side.
pub(crate) async fn serve(servers: &[SocketAddr]) -> Result<()> {
    let (seated, mut left) = (Replay::new()?, Vec::new());
    let mut orders = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = orders.next_line().await? {
        match serde_json::from_str(&line)? {
            Order::Start { games, hang_up } => {
                let start = async |number| {
                    let mut pair = Pair::open(servers, number).await?;
                    pair.play().await?;
                    if !hang_up {
                        seated.add(pair);
                        return Ok(None);
                    }
                    let is_sampled = number.is_multiple_of(SAMPLED);
                    Ok(is_sampled.then(|| (pair.seats[0].token.clone(), pair.game)))
                };
                left.extend(in_lanes(games, start).await?.into_iter().flatten());
            }
            Order::Check => {
                seated.check()?;
                let resume = async |number: usize| {
                    let ((token, game), server) = (&left[number], servers[number % servers.len()]);
                    let text = Client::hello(server, Some(token)).await?.next("game").await?;
                    State::parse(&text)?.check(game, 1, None)
                };
                in_lanes(left.len(), resume).await?;
            }
        }
        println!("done");
    }
    Ok(())
}
