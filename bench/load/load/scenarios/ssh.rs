//! What players over ssh cost a server while they sit still.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use russh::client::{Config, Handle, Handler, Msg, connect};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelMsg};
use tokio::task::JoinSet;
use tokio::time::sleep;

use crate::client::in_lanes;
use crate::options::Options;
use crate::process::Process;
use crate::report::Report;
use crate::rig::{WARMING, noughts};

const PLAYERS: usize = 1000;
/// The server looks for a dropped link every 10 s, and the measure must include that.
const STRETCHES: u32 = 5;
/// Where they sit, the command that leads there, and a word of that screen.
const PLACES: [[&str; 3]; 2] =
    [["in a game", "play --bot easy --mark x", "Your"], ["in the lobby", "", "Quick"]];

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for [place, command, word] in PLACES {
        let folder = options.scratch()?;
        let mut serve = noughts(options, "--data", folder.path());
        serve.args(["--ssh-listen", "127.0.0.1:0"]);
        let server = Process::start(serve, folder.path()).await?;
        let log = std::fs::read_to_string(folder.path().join("log"))?;
        let address = log.split_once("serving ssh address=").context("no ssh port in the log")?.1;
        let address = address.split(' ').next().unwrap_or_default().parse()?;

        let (early, players) = (options.scaled(WARMING), options.scaled(PLAYERS));
        let mut seated = JoinSet::new();
        let mut seat = async |first: usize, count| {
            for player in
                in_lanes(count, |n| Player::arrive(address, first + n, command, word)).await?
            {
                seated.spawn(player.sit());
            }
            sleep(options.time).await;
            server.resident_bytes()
        };
        let before = seat(0, early).await?;
        let kilobytes = (seat(early, players).await? - before) / 1000.0 / players as f64;
        let (usage, time) = (server.usage()?, options.time * STRETCHES);
        sleep(time).await;
        let share = server.usage()?.since(usage).cpu_us / time.as_micros() as f64;
        ensure!(seated.try_join_next().is_none(), "a player {place} was cut off");
        report.target("Memory a player, KB", place, kilobytes, 300.0);
        report.target("CPU for all, % of a core", place, 100.0 * share, 2.0);
    }
    Ok(())
}

/// Someone with a key of their own, on a terminal of 80x24.
struct Player {
    _connection: Handle<Trusting>,
    channel: Channel<Msg>,
}

impl Player {
    async fn arrive(
        server: SocketAddr,
        number: usize,
        command: &str,
        word: &str,
    ) -> Result<Player> {
        let mut seed = [0; 32];
        seed[..8].copy_from_slice(&(number as u64).to_le_bytes());
        let key = Arc::new(PrivateKey::from(Ed25519Keypair::from_seed(&seed)));
        let mut connection = connect(Arc::new(Config::default()), server, Trusting).await?;
        let (user, key) = (format!("Player{number}"), PrivateKeyWithHashAlg::new(key, None));
        ensure!(connection.authenticate_publickey(user, key).await?.success(), "a key is refused");
        let mut channel = connection.channel_open_session().await?;
        channel.request_pty(false, "xterm", 80, 24, 0, 0, &[]).await?;
        channel.exec(false, command).await?;
        let mut screen = String::new();
        while !screen.contains(word) {
            match channel.wait().await {
                Some(ChannelMsg::Data { data }) => screen += &String::from_utf8_lossy(&data),
                Some(_) => {}
                None => bail!("the visit ended with {screen:?}"),
            }
        }
        Ok(Player { _connection: connection, channel })
    }

    /// Reads whatever is drawn, until the server ends the visit.
    async fn sit(mut self) {
        while self.channel.wait().await.is_some() {}
    }
}

struct Trusting;

impl Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}
