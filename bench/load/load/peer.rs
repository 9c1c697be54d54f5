//! The other servers, in `bench/peers`, and two players who speak one's protocol.

mod boardgameio;
mod bun;
mod colyseus;

use std::net::SocketAddr;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use tokio::process::Command;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

pub(crate) use self::boardgameio::BoardgameIo;
pub(crate) use self::bun::Bun;
pub(crate) use self::colyseus::Colyseus;
use crate::client::Client;
use crate::replay::Opponents;
use crate::state::DRAW;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../peers");
/// The `result` of a drawn game, in `rules.mjs`.
const DRAWN: u8 = 3;

pub(crate) fn node(script: &str) -> Command {
    run("node", script)
}

pub(crate) fn bun(script: &str) -> Command {
    let processor = if cfg!(target_arch = "aarch64") { "aarch64" } else { "x64" };
    run(&format!("{FOLDER}/node_modules/@oven/bun-linux-{processor}/bin/bun"), script)
}

/// A bare environment, so that no variable can switch on Redis, disk storage or a cloud mode.
fn run(program: &str, script: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("NODE_ENV", "production").arg(script).current_dir(FOLDER);
    command
}

/// A game of `rules.mjs`, where the move after the last begins the next game.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Game {
    board: [u8; 9],
    turn: u8,
    result: u8,
    /// Counted over all the room's games.
    ply: usize,
}

impl Game {
    fn after(ply: usize) -> Game {
        let (moves, mut board) = (&DRAW[..=(ply - 1) % DRAW.len()], [0; 9]);
        moves.iter().zip([1, 2].into_iter().cycle()).for_each(|(&cell, mark)| board[cell] = mark);
        match moves.len() == DRAW.len() {
            true => Game { board, turn: 1, result: DRAWN, ply },
            false => Game { board, turn: 1 + moves.len() as u8 % 2, result: 0, ply },
        }
    }
}

/// One player's end of a peer's protocol.
pub(crate) trait Seat: Send + Sync + Sized + 'static {
    fn request(&self, ply: usize, cell: usize) -> Message;
    /// Takes a frame into `game`, and gives the reply that it calls for, if any.
    fn read(&self, frame: Message, game: &mut Game) -> Result<Option<Message>>;
}

pub(crate) struct Player<S> {
    client: Client,
    seat: S,
    game: Game,
}

impl<S: Seat> Player<S> {
    async fn connect(server: SocketAddr, path: &str, seat: S) -> Result<Player<S>> {
        Ok(Player { client: Client::connect(server, path).await?, seat, game: Game::default() })
    }

    async fn hear(&mut self) -> Result<()> {
        match self.seat.read(self.client.frame().await?, &mut self.game)? {
            Some(reply) => self.client.send(reply).await,
            None => Ok(()),
        }
    }

    async fn next_move(&mut self) -> Result<&Game> {
        let ply = self.game.ply;
        while self.game.ply == ply {
            self.hear().await?;
        }
        Ok(&self.game)
    }
}

/// X, then O.
impl<S: Seat> Opponents for [Player<S>; 2] {
    async fn play(&mut self) -> Result<Instant> {
        let (ply, [x, o]) = (self[0].game.ply, self);
        let step = ply % DRAW.len();
        let (mover, opponent) = if step.is_multiple_of(2) { (x, o) } else { (o, x) };
        mover.client.send(mover.seat.request(ply, DRAW[step])).await?;
        let (early, arrived) = (opponent.next_move().await?, Instant::now());
        let (late, right) = (mover.next_move().await?, Game::after(ply + 1));
        ensure!([early, late] == [&right; 2], "expected {right:?}, got {early:?} and {late:?}");
        Ok(arrived)
    }

    async fn go_on(&mut self) -> Result<()> {
        Ok(())
    }

    async fn idle(&mut self) -> Result<()> {
        let [x, o] = self;
        let moved = tokio::select! { game = x.next_move() => game, game = o.next_move() => game };
        bail!("unexpected: {:?}", moved?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_draw_begins_again_after_its_last_move() {
        let drawn = Game { board: [2, 2, 1, 1, 1, 2, 2, 1, 1], turn: 1, result: DRAWN, ply: 9 };
        let begun = Game { board: [0, 0, 0, 0, 1, 0, 0, 0, 0], turn: 2, result: 0, ply: 10 };
        assert_eq!([Game::after(9), Game::after(10)], [drawn, begun]);
    }
}
