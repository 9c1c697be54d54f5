//! A peer's server and its official client, both in `bench/peers`.

use std::net::SocketAddr;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use crate::client::PATIENCE;
use crate::driver::Sample;

/// A bare environment, so that no variable can switch on Redis, disk storage or a cloud mode.
pub(crate) fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("NODE_ENV", "production").arg(script);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../peers"));
    command
}

/// `drive.mjs`, which answers each order with a sample.
pub(crate) struct PeerDriver {
    _process: Child,
    orders: ChildStdin,
    samples: Lines<BufReader<ChildStdout>>,
}

impl PeerDriver {
    pub(crate) fn start(peer: &str, server: SocketAddr) -> Result<PeerDriver> {
        let mut command = node("drive.mjs");
        command.arg(peer).arg(format!("http://{server}"));
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let orders = process.stdin.take().context("no input")?;
        let samples = BufReader::new(process.stdout.take().context("no output")?).lines();
        Ok(PeerDriver { _process: process, orders, samples })
    }

    pub(crate) async fn order(&mut self, order: Value) -> Result<Sample> {
        self.orders.write_all(format!("{order}\n").as_bytes()).await?;
        let line = timeout(5 * PATIENCE, self.samples.next_line()).await.context("no answer")??;
        Ok(serde_json::from_str(&line.context("the peer's driver failed")?)?)
    }
}
