//! The engine at work, which is started again whenever it fails.

use std::time::Duration;

use noughts_protocol::Name;
use noughts_rules::{Position, Stage, Variant};
use tokio::time::timeout;

use super::repertoire::Board;
use crate::Error;
use crate::engine::{Engine, Turn};
use crate::model::Deed;

/// An engine is offered 1 s, so one that is silent for this long is stuck. Its start may take a minute.
const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Worker {
    command: String,
    /// Absent after a failure, until it is next needed.
    engine: Option<Engine>,
}

impl Worker {
    /// Also gives the name that the engine plays under unless it is given another.
    pub(super) fn start(command: &str) -> Result<(Worker, Option<Name>), Error> {
        let engine = Engine::start(command)?;
        let name = engine.name.clone();
        Ok((Worker { command: command.into(), engine: Some(engine) }, name))
    }

    pub(super) async fn declared(&mut self) -> Result<Option<Variant>, Error> {
        let mut engine = self.running()?;
        // Any answer, even a refusal, shows that it has started, so `ABOUT` needs only a short wait.
        let _ = engine.set_up(Variant::GOMOKU).await;
        Ok(self.engine.insert(engine).declared().await)
    }

    /// Asks a process of its own, so that neither a hang nor the new board disturbs a game in play.
    pub(super) async fn try_board(command: &str, (variant, opening): Board) -> Result<(), Error> {
        let mut worker = Worker { command: command.into(), engine: None };
        let turn =
            Turn { position: Position::new(variant), stage: Some(Stage::Three), clock: None };
        let tried = match opening {
            Some(_) => worker.play(&turn).await.map(drop),
            None => worker.set_up(variant).await,
        };
        worker.end().await;
        let asked = if opening.is_some() { " with SWAP2BOARD" } else { "" };
        tried.map_err(|why| Error::new(format!("The engine cannot play {variant}{asked}. {why}")))
    }

    pub(super) async fn end(self) {
        if let Some(engine) = self.engine {
            engine.end().await;
        }
    }

    /// Takes the engine, or starts one. Callers put it back only on success, so a failure ends its process.
    fn running(&mut self) -> Result<Engine, Error> {
        self.engine.take().map_or_else(|| Engine::start(&self.command), Ok)
    }

    async fn set_up(&mut self, variant: Variant) -> Result<(), Error> {
        let mut engine = self.running()?;
        engine.set_up(variant).await?;
        self.engine = Some(engine);
        Ok(())
    }

    pub(super) async fn play(&mut self, turn: &Turn) -> Result<Deed, Error> {
        // A process that is starting gets longer to answer than one that is asked for a move.
        if self.engine.is_none() {
            self.set_up(turn.position.variant()).await?;
        }
        let mut engine = self.running()?;
        let silent =
            |_| Error::new(format!("The engine gave no answer in {} s.", PATIENCE.as_secs()));
        let deed = timeout(PATIENCE, engine.choose(turn)).await.map_err(silent)??;
        self.engine = Some(engine);
        Ok(deed)
    }
}

#[cfg(all(test, unix))]
#[tokio::test]
async fn a_fresh_engine_is_told_of_each_board_once() {
    // It answers `BEGIN` with the column that counts the `START`s so far.
    let script = "n=0; while read -r word rest; do case $word in \
        START) n=$((n+1)); echo OK;; BEGIN) echo $n,0;; END) exit;; esac; done";
    let mut worker = Worker { command: shell_words::join(["sh", "-c", script]), engine: None };
    let turn = Turn { position: Position::new(Variant::GOMOKU), stage: None, clock: None };
    for starts in [1, 2] {
        assert_eq!(worker.play(&turn).await, Ok(Deed::Move(noughts_rules::Cell(starts))));
    }
    worker.end().await;
}
